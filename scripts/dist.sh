#!/bin/sh
# Packs a release build, with its completions and man pages, into dist/.
set -eu
cd "$(dirname "$0")/.."

sov=${CARGO_TARGET_DIR:-target}/release/sov
[ -f "$sov.exe" ] && sov=$sov.exe
name=$("$sov" --version | tr ' ' -)-$(rustc --print host-tuple)
folder=dist/$name

rm -rf "$folder"
mkdir -p "$folder/completions"
cp -R "$sov" README.md CHANGELOG.md LICENSE docs "$folder"
"$sov" completions bash >"$folder/completions/sov.bash"
"$sov" completions zsh >"$folder/completions/_sov"
"$sov" completions fish >"$folder/completions/sov.fish"
"$sov" completions powershell >"$folder/completions/_sov.ps1"
"$sov" manpages --quiet -o "$folder/man/man1"
tar -czf "$folder.tar.gz" -C dist "$name"
rm -r "$folder"
echo "$folder.tar.gz"
