# Each target installs what it lacks, so a fresh Debian machine needs only Rust, Node and make.

TARGET := $(abspath $(or $(CARGO_TARGET_DIR),target))
export CARGO_TARGET_DIR := $(TARGET)
export DUCKDB_LIB_DIR := $(TARGET)/duckdb
export PATH := $(PATH):$(TARGET)/tools/bin

CLI_PACKAGES := build-essential pkg-config
APP_PACKAGES := $(CLI_PACKAGES) libwebkit2gtk-4.1-dev librsvg2-dev
WINDOW_PACKAGES := webkit2gtk-driver xvfb xauth fonts-dejavu-core
TEST_PACKAGES := $(APP_PACKAGES) $(WINDOW_PACKAGES) python3 dbus gnome-keyring fonts-wqy-microhei
BENCH_PACKAGES := $(WINDOW_PACKAGES) python3 python3-venv

# `make run PROFILE=dev` builds several times faster, and runs slower.
PROFILE ?= release
# Where `make install` puts SAGE.
PREFIX ?= $(HOME)/.local
# The rows that `make bench` measures: all, or some of those in bench/run.py.
ROWS ?=

NODE_MODULES := node_modules/.package-lock.json
UI := ui/dist/index.html
VENV := $(TARGET)/bench/venv

.NOTPARALLEL:
.PHONY: run cli package install uninstall bench test lint test-rust test-ui test-window test-cases types pictures format
.PHONY: test-local-server debug-build release-build duckdb cli-tools app-tools test-tools

run: app-tools $(UI)
	cargo run --locked --profile $(PROFILE) -p sage-desktop

cli: cli-tools
	cargo build --locked --release -p sage-desktop -p sage-cli --bin sage-cli

package: release-build
	scripts/build-deb.sh $(TARGET)

install: release-build
	scripts/install-files.sh $(TARGET) $(PREFIX)

uninstall:
	scripts/install-files.sh --remove $(PREFIX)

bench: release-build $(VENV)/installed
	xvfb-run -a -s '-screen 0 1600x1000x24' $(VENV)/bin/python -B bench/run.py \
		--programs $(TARGET)/release --shared ../shared --keep $(TARGET)/bench $(ROWS)

test: lint test-rust test-ui test-window test-cases

lint: test-tools $(UI)
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	npm run --silent lint
	npm run --silent check

test-rust: test-tools $(UI)
	cargo test --locked --workspace -- $(if $(wildcard ../shared),--include-ignored --skip local_server --skip writing_process)

test-ui: $(NODE_MODULES)
	npm test --silent

test-window: debug-build
	xvfb-run -a -s '-screen 0 1600x1000x24' npm run --silent test:window

test-cases: debug-build
	scripts/check-cases.sh $(TARGET)/debug/sage-cli

# Not part of `make test`: it downloads a server and a model.
test-local-server: test-tools $(UI)
	scripts/check-local-server.sh $(TARGET)/local-server

# Rewrites ui/src/api.ts from the Rust types. `make test` fails while it is out of date.
types:
	SAGE_WRITE_TYPES=1 cargo test --locked -p sage-api --test typescript

# Takes the manual's pictures afresh.
pictures: debug-build
	xvfb-run -a -s '-screen 0 1600x1000x24' npm run --silent test:window -- jobs
	for job in first-answer safety-review efficacy monitoring auditor; do \
		cp "$(TARGET)/screenshots/job $$job.png" docs/pictures/$$job.png; done

format: $(NODE_MODULES)
	cargo fmt --all
	npm run --silent format

debug-build: test-tools $(UI)
	cargo build --locked --workspace

release-build: app-tools $(UI)
	cargo build --locked --release -p sage-desktop -p sage-cli

$(VENV)/installed: bench/requirements.txt
	@scripts/install-debian.sh $(BENCH_PACKAGES)
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet -r $<
	@touch $@

$(UI): $(NODE_MODULES) icons/icon.svg $(shell find ui -path ui/dist -prune -o -name node_modules -prune -o -type f -print)
	npm run --silent build

$(NODE_MODULES): package-lock.json
	npm ci --include=dev
	@touch $@

duckdb: $(NODE_MODULES)
	@scripts/install-duckdb.sh $(DUCKDB_LIB_DIR)

cli-tools: duckdb
	@scripts/install-debian.sh $(CLI_PACKAGES)

app-tools: duckdb
	@scripts/install-debian.sh $(APP_PACKAGES)

test-tools: duckdb
	@scripts/install-debian.sh $(TEST_PACKAGES)
	@cargo fmt --version >/dev/null 2>&1 || rustup component add rustfmt
	@cargo clippy --version >/dev/null 2>&1 || rustup component add clippy
	@command -v tauri-driver >/dev/null || cargo install tauri-driver --version 2.1.0 --locked --debug --root $(TARGET)/tools
