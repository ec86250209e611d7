# `make demo` and `make test` need only Python 3.11+ and Rust. Each sets up what it uses.
SHELL := bash
PYTHON ?= python3
BIN := .venv/bin
PROTOC ?= .tools/protoc/bin
STUBS ?= python
HARNESSES := inspect lm-eval openenv ray verifiers
UV := .tools/build/bin/uv --quiet
RUST := Cargo.toml Cargo.lock $(shell find rust/core rust/bindings protos -type f)

export PYO3_PYTHON := $(abspath $(BIN))/python
# Tests start Python hundreds of times, and each start would compile all that it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-rust test-integrations test-installed harnesses lint stubs dist bench fuzz

demo: .venv/.built
	@rm -f demo.db demo.db-*
	$(BIN)/unseen demo --db demo.db
	$(BIN)/unseen report --db demo.db -o demo-report.html

test: .venv/.test test-rust
	$(BIN)/pytest --numprocesses auto --dist worksteal --durations 10

test-rust:
	cargo test --locked -p unseen-core

# Ray gives up if its agents take 15 s to start, so it waits until the other goals free the cores.
test-integrations: test-installed $(filter lint test,$(MAKECMDGOALS))
	$(BIN)/pytest tests/installed/test_ray.py

# The tests of one file stay together, as those that compile share a target folder.
test-installed: .venv/.test dist harnesses
	for harness in $(HARNESSES); do \
		$(UV) pip install --python .tools/$$harness --reinstall-package unseen dist/*.whl || exit; \
	done
	$(BIN)/pytest --numprocesses auto --dist loadfile --durations 10 --timeout 1800 \
		--ignore tests/installed/test_ray.py tests/installed

harnesses: $(HARNESSES:%=.tools/%/.made)

# Built for the same interpreter as the editable install, the wheel reuses what that compiled.
dist: .venv/.made .tools/build/.made
	rm -rf dist
	.tools/build/bin/maturin sdist --out dist
	.tools/build/bin/maturin build --release --locked --interpreter $(PYO3_PYTHON) --out dist

# This also needs buf on the PATH. At each release, once it passes, record that release's protos:
#   buf build --exclude-source-info -o tests/data/released-protos.binpb
lint: .venv/.lint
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

bench: .venv/.bench
	$(BIN)/python benchmarks/peer.py
	$(BIN)/python benchmarks/reading.py
	$(BIN)/python benchmarks/service_throughput.py
	$(BIN)/python benchmarks/eval_overhead.py

# This also needs cargo-fuzz.
FUZZ_SECONDS ?= 600
fuzz: .venv/.test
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
	$(BIN)/pip install --quiet --no-compile --editable '.[anthropic,parquet,postgres,report]'
	@touch $@

.venv/.test .venv/.lint .venv/.bench: .venv/.%: .venv/.built
	$(BIN)/pip install --quiet --no-compile --group $*
	@touch $@

.tools/protoc/bin/protoc-gen-mypy:
	$(call environment,.tools/protoc)
	.tools/protoc/bin/pip install --quiet --group stubs

.tools/build/.made: pyproject.toml
	$(call environment,$(@D))
	$(@D)/bin/pip install --quiet --group build
	@touch $@

# One environment for each harness, as they are large and may conflict.
.tools/%/.made: .tools/build/.made
	$(UV) venv --clear --python .tools/build/bin/python $(@D)
	$(UV) pip install --python $(@D) --group $*
	@touch $@
