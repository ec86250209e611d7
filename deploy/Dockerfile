# Build from the repository's root: docker build -f deploy/Dockerfile -t unseen .

FROM rust:1.95-slim-bookworm AS rust

FROM python:3.11-slim-bookworm AS build
RUN apt-get update \
    && apt-get install -y --no-install-recommends gcc libc6-dev \
    && rm -rf /var/lib/apt/lists/*
COPY --from=rust /usr/local/cargo /usr/local/cargo
COPY --from=rust /usr/local/rustup /usr/local/rustup
ENV CARGO_HOME=/usr/local/cargo RUSTUP_HOME=/usr/local/rustup PATH=/usr/local/cargo/bin:$PATH
WORKDIR /src
COPY . .
RUN python -m venv /opt/unseen && /opt/unseen/bin/pip install --no-cache-dir ".[postgres,report]"

FROM python:3.11-slim-bookworm
COPY --from=build /opt/unseen /opt/unseen
RUN install -d -o 10001 -g 10001 /data
ENV PATH=/opt/unseen/bin:$PATH UNSEEN_DB=/data/unseen.db MPLCONFIGDIR=/tmp/matplotlib
USER 10001:10001
WORKDIR /data
EXPOSE 50051 8080 9090
ENTRYPOINT ["unseen"]
CMD ["serve", "--listen", "0.0.0.0:50051", "--http", "0.0.0.0:8080", "--metrics", "0.0.0.0:9090"]
