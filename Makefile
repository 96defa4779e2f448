.PHONY: bench build check-platforms js test test-rust test-js lint lint-rust lint-js dist fuzz

build:
	cargo build --release --locked -p sov

js:
	node js/scripts/setup.js
	node js/scripts/build.js

test: test-rust test-js

test-rust:
	cargo test --workspace --locked
	cargo test -p sov-worldgen --no-default-features --test bare --locked

test-js: js
	node js/scripts/setup.js --browser
	node js/scripts/test.js

lint: lint-rust lint-js

lint-rust:
	for crate in . bench fuzz; do \
		cargo fmt --manifest-path $$crate/Cargo.toml --all --check && \
		cargo clippy --manifest-path $$crate/Cargo.toml --workspace --all-targets --locked \
			--target-dir target -- -D warnings || exit 1; \
	done
	cargo clippy -p sov-savefmt -p sov-worldgen --no-default-features --locked -- -D warnings
	cargo clippy -p sov-inspect --no-default-features --locked -- -D warnings
	! cargo tree -p sov-wasm -e normal --locked | grep -E ' (dejavu|tiny-skia) v'
	! cargo tree -p sov-worldgen --no-default-features -e normal --locked | grep -E ' (image|noise|toml) v'

lint-js: js
	cd js && npm run lint

check-platforms:
	node js/scripts/check-platforms.js

# `make bench ROWS="generate search"` runs only the rows whose names hold one of those words.
bench: js target/first-release/first-sov
	cargo build --release --locked --bin sov --example exact_noise --example time_crates
	cargo build --release --locked --manifest-path bench/Cargo.toml --target-dir target/bench
	RUSTFLAGS="-C target-cpu=native" cargo build --release --locked \
		--manifest-path bench/quick/Cargo.toml --target-dir target/bench-native
	target/bench/release/sov-bench $(ROWS)

# The first release, which some rows are measured against.
target/first-release/first-sov:
	mkdir -p $(@D)
	git archive e408bfb | tar -x -C $(@D)
	cd $(@D) && cargo build --release --locked -p sov --target-dir target
	cp $(@D)/target/release/sov $@

dist: build
	scripts/dist.sh

# Needs cargo-fuzz. `make fuzz SECONDS_EACH=60 TARGETS=rules` is a shorter run.
fuzz:
	fuzz/run.sh $(or $(SECONDS_EACH),600) $(TARGETS)
