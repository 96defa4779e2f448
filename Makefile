.PHONY: build test test-rust lint lint-rust

build:
	cargo build --release --locked -p sov

test: test-rust

test-rust:
	cargo test --workspace --locked

lint: lint-rust

lint-rust:
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings
