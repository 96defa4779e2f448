.PHONY: bench build test test-rust lint lint-rust

build:
	cargo build --release --locked -p sov

test: test-rust

test-rust:
	cargo test --workspace --locked

lint: lint-rust

lint-rust:
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings

# `make bench ROWS="generate search"` runs only the rows whose names hold one of those words.
bench:
	cargo build --release --locked -p sov -p sov-worldgen --bin sov --example exact_noise
	cargo build --release --locked --manifest-path bench/Cargo.toml --target-dir target/bench
	RUSTFLAGS="-C target-cpu=native" cargo build --release --locked \
		--manifest-path bench/quick/Cargo.toml --target-dir target/bench-native
	target/bench/release/sov-bench $(ROWS)
