# `make demo` and `make test` need only Python 3.11+ and Rust. Each sets up what it uses.
SHELL := bash
PYTHON ?= python3
BIN := .venv/bin
PROTOC ?= .tools/protoc/bin
STUBS ?= python
RUST := Cargo.toml Cargo.lock $(shell find rust/core rust/bindings -type f)

export PYO3_PYTHON := $(abspath $(BIN))/python

.PHONY: demo test test-integrations lint stubs dist bench fuzz

demo: .venv/.built
	@rm -f demo.db demo.db-*
	$(BIN)/unseen demo --db demo.db
	$(BIN)/unseen report --db demo.db -o demo-report.html

test: .venv/.built .venv/.test
	cargo test --locked -p unseen-core
	$(BIN)/pytest

test-integrations: .venv/.built .venv/.test dist .tools/inspect/.made .tools/lm-eval/.made
	for harness in inspect lm-eval; do \
		.tools/$$harness/bin/pip install --quiet --force-reinstall --no-deps dist/*.whl && \
		.tools/$$harness/bin/pip install --quiet dist/*.whl || exit; \
	done
	$(BIN)/pytest tests/installed

dist: .venv/.made .tools/build/.made
	rm -rf dist
	.tools/build/bin/maturin sdist --out dist
	.tools/build/bin/maturin build --release --locked --out dist

# This also needs buf on the PATH.
lint: .venv/.built .venv/.lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest --mypy-config-file pyproject.toml --allowlist <(echo unseen._core.__all__) unseen._core
	$(BIN)/lint-imports
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings
	buf lint
	buf breaking --against tests/data/released-protos.binpb
	rm -rf .tools/stubs && mkdir -p .tools/stubs && $(MAKE) stubs STUBS=.tools/stubs
	diff -r -x __init__.py -x __pycache__ -x '*.proto' .tools/stubs/unseen/v1 python/unseen/v1

bench: .venv/.built .venv/.bench
	$(BIN)/python benchmarks/peer.py
	$(BIN)/python benchmarks/service_throughput.py
	$(BIN)/python benchmarks/eval_overhead.py

# This also needs cargo-fuzz.
FUZZ_SECONDS ?= 600
fuzz: .venv/.built .venv/.test
	$(BIN)/python rust/fuzz/seed.py
	for target in reply instance; do \
		cargo fuzz run --fuzz-dir rust/fuzz --sanitizer none $$target -- \
			-max_total_time=$(FUZZ_SECONDS) -max_len=1000 -timeout=20 || exit; \
	done
	$(BIN)/python -m tests.support.bundles $(FUZZ_SECONDS)

stubs: $(PROTOC)/protoc-gen-mypy
	PATH="$(abspath $(PROTOC)):$$PATH" python -m grpc_tools.protoc -I protos \
		--python_out=$(STUBS) --grpc_python_out=$(STUBS) \
		--mypy_out=quiet:$(STUBS) --mypy_grpc_out=quiet:$(STUBS) protos/unseen/v1/*.proto

# Makes the environment $(1), with a pip that knows dependency groups.
define environment
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"unseen needs Python 3.11 or later: name one, as in make PYTHON=python3.12")'
	$(PYTHON) -m venv $(1)
	$(1)/bin/python -m pip install --quiet 'pip>=25.1'
endef

.venv/.made:
	$(call environment,.venv)
	@touch $@

.venv/.built: .venv/.made pyproject.toml $(RUST)
	@command -v cargo >/dev/null || { echo "unseen needs Rust: see https://rustup.rs"; exit 1; }
	@echo "Building unseen. The first time takes a few minutes."
	$(BIN)/pip install --quiet --editable '.[anthropic,postgres,report]'
	@touch $@

.venv/.test .venv/.lint .venv/.bench: .venv/.%: .venv/.made pyproject.toml
	$(BIN)/pip install --quiet --group $*
	@touch $@

.tools/protoc/bin/protoc-gen-mypy:
	$(call environment,.tools/protoc)
	.tools/protoc/bin/pip install --quiet --group stubs

# One environment for a dependency group, as the harnesses are large and may conflict.
.tools/%/.made: pyproject.toml
	$(call environment,$(@D))
	$(@D)/bin/pip install --quiet --group $*
	@touch $@
