#!/usr/bin/env bash
# Makes build-godot/rlcore-godot.zip, and puts the same addon into the demo. It needs Debian or Ubuntu on x86-64.
# The engine is $GODOT, or else godot on the path. Usage: bindings/godot/package.sh [linux|windows]...
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
# shellcheck source=cross/prepare.sh
source cross/prepare.sh

work=$PWD/build-godot
addon=$work/addons/rlcore
library_alone=(-Dpolicy=false '-D'{blas,cuda,mpi,tools,examples,benchmarks,tests}'=disabled')
godot=$(command -v "${GODOT:-godot}") || { echo "package.sh: set GODOT to Godot 4.6 or later" >&2 && exit 1; }

# link COMPILER PLATFORM FILE [OPTION]...
link() {
    quietly ninja -C "$work/$2" librlcore.a
    "$1" -std=c11 -O2 -Wall -Wextra -Wshadow -Wmissing-prototypes -Wvla -Werror -shared -fPIC -fvisibility=hidden -s \
        -Iinclude -Ibindings/godot/src -isystem "$work" bindings/godot/src/{,*/}*.c "$work/$2/librlcore.a" \
        -o "$addon/$3" "${@:4}"
}

build_linux() {
    [[ -f $work/linux/build.ninja ]] || quietly meson setup "$work/linux" "${library_alone[@]}"
    # The library's own functions stay private, so that a game can also load another version of it.
    link "${CC:-cc}" linux librlcore_godot.so -lm -pthread -Wl,--exclude-libs,ALL,--no-undefined
}

build_windows() {
    ./dev install "${compilers[windows]}"
    configure_for windows "${library_alone[@]}"
    link x86_64-w64-mingw32-gcc windows rlcore_godot.dll -static
    cat /usr/share/doc/mingw-w64-common/copyright >"$addon/LICENSE.mingw-w64"
}

(($#)) || set -- linux windows
for platform; do
    [[ $platform =~ ^(linux|windows)$ ]] || { echo "package.sh: name linux or windows, not \"$platform\"" >&2 && exit 2; }
done
./dev install zip
rm -rf "$addon" "$work/rlcore-godot.zip" bindings/godot/demo/addons
mkdir -p "$addon"
(cd "$work" && quietly "$godot" --headless --dump-gdextension-interface)
for platform; do "build_$platform"; done
cp LICENSE bindings/python/LICENSE.* bindings/godot/rlcore.gdextension "$addon"
(cd "$work" && zip -qr rlcore-godot.zip addons)
cp -r "$work/addons" bindings/godot/demo
echo "$work/rlcore-godot.zip"
