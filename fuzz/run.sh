#!/usr/bin/env bash
# Usage: run.sh SECONDS [v1|v2|repair|items|rules|profile]...
# Fuzzes each target for that long, starting from the fixtures. Findings land in fuzz/artifacts.
set -euo pipefail
cd "$(dirname "$0")"

seconds=$1
shift
(($#)) || set -- v1 v2 repair items rules profile

for target; do
  longest=16384
  case $target in
    v1) seeds=(../fixtures/frozen/v1-* ../fixtures/saves/good/v1*) ;;
    v2) seeds=(../fixtures/frozen/v2-*) ;;
    repair) seeds=(../fixtures/saves/{good,broken}) ;;
    items) seeds=(../fixtures/items) ;;
    rules) seeds=(../fixtures/state) ;;
    # A log's records span blocks of 32 KiB.
    profile) seeds=(../fixtures/profile) longest=40000 ;;
  esac
  mkdir -p "corpus/fuzz_$target"
  cp -R "${seeds[@]}" "corpus/fuzz_$target"
  # The parsers are safe Rust, so overflow checks and assertions stand in for a sanitizer.
  cargo fuzz run --sanitizer none --no-trace-compares --codegen-units 16 --release \
    --debug-assertions "fuzz_$target" -- -max_total_time="$seconds" -timeout=20 -max_len=$longest
done
