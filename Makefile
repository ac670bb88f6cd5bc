# The chores of clport. Those that need system packages install what is missing, and say so first.
#
#   make                     build target/release/clport and the other commands
#   make demo                build, and run a bundled example
#   make install PREFIX=DIR  install, with the programs in DIR/bin
#   make dist                write a release archive to dist/
#   make test                run the linters and the tests
#   make test-full           the same with every program built every way, and a check of the release archive
#   make test-sanitize       the runtime's tests under ThreadSanitizer and AddressSanitizer (part of test-full)
#   make test-soak           a million rounds of allocating, launching and freeing (part of test-full)
#   make format, make docs   reformat the sources; regenerate docs/diagnostics.md and docs/calls.md

PREFIX ?= $(HOME)/.local
TARGET := $(abspath $(or $(CARGO_TARGET_DIR),target))
export CARGO_TARGET_DIR := $(TARGET)

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
RELEASE := clport-$(VERSION)-$(shell uname -m)-linux
STAGE := $(TARGET)/stage/$(RELEASE)

C_FILES = $(shell find exporter runtime examples crates/clport/parts crates/clport/selftest crates/fuzz/src tests/nvidia tests/stand_ins -type f | grep -E '\.(c|cpp|h|cl|clh|cu|cuh)$$')

.PHONY: build demo stage install dist test-setup test-nvidia-setup lint test test-sanitize test-soak test-full format docs
.NOTPARALLEL:

build:
	@scripts/setup build
	cargo build --release --locked

demo:
	@scripts/setup demo
	cargo build --release --locked
	"$(TARGET)/release/clport" devices
	"$(TARGET)/release/clport" run examples/mandelbrot.cu

stage:
	@scripts/setup build
	scripts/stage "$(STAGE)"

install: stage
	scripts/install "$(STAGE)" "$(PREFIX)" "$(DESTDIR)"

dist: stage
	mkdir -p dist
	tar -C "$(TARGET)/stage" --sort=name --owner=0 --group=0 --numeric-owner -cJf dist/$(RELEASE).tar.xz $(RELEASE)

test-setup:
	@scripts/setup test

test-nvidia-setup: test-setup
	@scripts/setup nvidia

lint: test-setup
	cargo fmt --all --check
	@clang-format-19 --dry-run -Werror $(C_FILES)
	cargo clippy --workspace --all-targets --locked -- -D warnings
	@# The build keeps what -Wall -Wextra said about our C++, and here any of it is an error.
	@! grep . "$(TARGET)/parts/warnings"

test: lint
	cargo test --workspace --locked --no-fail-fast -- $(TEST_FLAGS)
	printf '%s\n' pocl intel | xargs -P2 -IDRIVER \
	    scripts/with-driver DRIVER runtime/tests/run.sh "$(TARGET)/parts/root/lib/libclport_runtime.a"

test-sanitize: test-setup
	scripts/with-driver pocl runtime/tests/sanitize.sh thread
	scripts/with-driver pocl runtime/tests/sanitize.sh address

test-soak: test-setup
	cargo build --locked
	SOAK_ROUNDS=1000000 scripts/with-driver pocl runtime/tests/run.sh "$(TARGET)/parts/root/lib/libclport_runtime.a" soak

test-full: TEST_FLAGS = --include-ignored
test-full: test-nvidia-setup test test-sanitize test-soak dist
	scripts/with-driver pocl scripts/check-release dist/$(RELEASE).tar.xz

format:
	cargo fmt --all
	@clang-format-19 -i $(C_FILES)

docs:
	UPDATE_DOCS=1 cargo test --package clport --test diagnostics --test calls -- the_manual
