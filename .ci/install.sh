#!/usr/bin/env bash
# Installs to a prefix outside the checkout, then builds and runs every example there as a user would.
# Usage: .ci/install.sh BUILD_FOLDER
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
prefix=$outside/prefix
meson setup "$1" --prefix "$prefix" --libdir lib -Dtools=enabled -Dtests=disabled -Dexamples=disabled \
    -Dbenchmarks=disabled >/dev/null
meson install -C "$1" --quiet
cp -r examples "$outside"
cd "$outside/examples"

export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
read -ra shared < <(pkg-config --cflags --libs rlcore)
read -ra static < <(pkg-config --static --cflags --libs rlcore)
LD_LIBRARY_PATH=$prefix/lib "$prefix/bin/rlcore" list presets >/dev/null

for example in *.c; do
    echo "$example"
    cc -O2 "$example" "${shared[@]}" -lm -pthread -o shared
    objdump -p shared | grep 'NEEDED *librlcore\.so\.[0-9]' >/dev/null
    LD_LIBRARY_PATH=$prefix/lib ./shared >/dev/null
    cc -O2 -static "$example" "${static[@]}" -o static
    ./static >/dev/null
done
