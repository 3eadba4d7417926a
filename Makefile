# Every target installs what it lacks: build tools into .tools, browsers and peers by apt. See the README.

PORT ?= 8080
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
TOOLS := $(CURDIR)/.tools
PYTHON_TOOLS := $(TOOLS)/venv/bin

# The machine's own Rust builds native code. The page may need another one that has the wasm target.
export PATH := $(TOOLS)/bin:$(PATH):$(TOOLS)/conda/bin
# With SIMD, memchr scans a large log several times faster. Every current browser has it.
# LLVM inlines any function that has one caller, which would drag cold code into the engine's first part (www/split).
WASM := env PATH="$(TOOLS)/bin:$(TOOLS)/rust/bin:$(TOOLS)/conda/bin:$(PATH)" OPSCOPE_SITE=none \
	CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="-Ctarget-feature=+simd128 -Cllvm-args=-inline-max-stacksize=128"
NATIVE := env OPSCOPE_SITE="$(CURDIR)/dist"

.PHONY: run build site test lint bench package wasm-tools python-tools
.NOTPARALLEL:

# The first compilation needs none of the other tools, so they are installed meanwhile.
run:
	.ci/install rust
	$(MAKE) wasm-tools node_modules & tools=$$!; \
	$(WASM) cargo build --locked --profile preview --target wasm32-unknown-unknown --features web --bin app --bin worker; \
	wait $$tools
	$(WASM) trunk serve --cargo-profile preview --port $(PORT)

build: site
	$(NATIVE) cargo build --locked --release

site: wasm-tools node_modules
	$(WASM) trunk build --release

test: site
	.ci/install browsers
	.ci/install mlir
	$(NATIVE) cargo test --locked
	node --test --test-concurrency=1 tests/browser/*.test.js

lint: wasm-tools node_modules python-tools
	cargo fmt --check
	npm run --silent lint
	$(PYTHON_TOOLS)/ruff format --check
	$(PYTHON_TOOLS)/ruff check
	$(PYTHON_TOOLS)/mypy
	OPSCOPE_SITE=none cargo clippy --locked --all-targets -- -D warnings
	$(WASM) cargo clippy --locked --all-features --target wasm32-unknown-unknown --bin app --bin worker -- -D warnings

# `make bench TABLES="round-trip log"` prints only those tables.
bench: build
	.ci/install browsers
	.ci/install bench
	node benches/run.js $(TABLES)

# The crate holds the built page, so that installing it needs only cargo. Git ignores that, hence --allow-dirty.
package: site python-tools
	cargo package --locked --allow-dirty --no-verify
	tar -czf target/package/opscope-site-$(VERSION).tar.gz -C dist .
	$(NATIVE) $(PYTHON_TOOLS)/maturin build --release --out target/package
	@ls target/package/*.crate target/package/*.tar.gz target/package/*.whl

wasm-tools:
	.ci/install wasm
	cargo fetch --locked

python-tools:
	.ci/install python

node_modules: package-lock.json
	.ci/install node
	npm ci --ignore-scripts
	touch $@
