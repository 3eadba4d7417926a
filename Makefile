# Every target installs what it lacks: build tools into .tools, browsers and peers by apt.

PORT ?= 8080
TOOLS := $(CURDIR)/.tools

# The machine's own Rust builds native code. The page may need another one that has the wasm target.
export PATH := $(TOOLS)/bin:$(PATH):$(TOOLS)/conda/bin
WASM := env PATH="$(TOOLS)/bin:$(TOOLS)/conda/bin:$(PATH)" OPSCOPE_SITE=none
NATIVE := env OPSCOPE_SITE="$(CURDIR)/dist"

.PHONY: run build site test lint wasm-tools
.NOTPARALLEL:

run: wasm-tools node_modules
	$(WASM) trunk serve --release --port $(PORT)

build: site
	$(NATIVE) cargo build --locked --release

site: wasm-tools node_modules
	$(WASM) trunk build --release

test: site
	.ci/install browsers
	$(NATIVE) cargo test --locked
	node --test --test-concurrency=1 tests/browser/*.test.js

lint: wasm-tools node_modules
	cargo fmt --check
	npm run --silent lint
	OPSCOPE_SITE=none cargo clippy --locked --all-targets -- -D warnings
	$(WASM) cargo clippy --locked --all-features --target wasm32-unknown-unknown --bin app --bin worker -- -D warnings

wasm-tools:
	.ci/install wasm
	cargo fetch --locked

node_modules: package-lock.json
	.ci/install node
	npm ci --ignore-scripts
	touch $@
