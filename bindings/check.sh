#!/usr/bin/env bash
# Lints and tests bindings on their real runtimes, against build/librlcore.so. Godot's links its own copy.
# Usage: bindings/check.sh [csharp|lua|love|godot]...
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

(($#)) || set -- csharp lua love
packages=()
for part; do
    case $part in
    csharp) packages+=(mono-mcs) ;;
    lua) packages+=(luajit lua-check) ;;
    love) packages+=(love xvfb xauth libgl1-mesa-dri) ;;
    godot) packages+=(unzip clang-tidy) ;;
    *) echo "check.sh: there is no \"$part\"; name csharp, lua, love or godot" >&2 && exit 2 ;;
    esac
done
./dev install "${packages[@]}"
if [[ $* != godot ]]; then
    [[ -f build/build.ninja ]] || meson setup build >/dev/null
    meson compile -C build rlcore:shared_library >/dev/null
fi
python3 -m bindings.generate --check
python3 bindings/check_quotes.py

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# The tests save under names that are not ASCII.
export LD_LIBRARY_PATH=$PWD/build LC_ALL=C.UTF-8
cd bindings

check_csharp() {
    local compile=(mcs -langversion:7 -warn:4 -warnaserror -optimize -nologo)
    local layer=(-unsafe -target:library '-recurse:RLCore/*.cs' -noconfig)
    cd csharp
    "${compile[@]}" "${layer[@]}" -out:"$work/RLCore.dll"
    "${compile[@]}" "${layer[@]}" -define:UNITY_IOS -out:"$work/Linked.dll"
    grep -q __Internal "$work/Linked.dll"
    "${compile[@]}" -r:"$work/RLCore.dll" sample/*.cs -out:"$work/Sample.exe"
    "${compile[@]}" -r:"$work/RLCore.dll" -unsafe tests/*.cs -out:"$work/Tests.exe"
    # As in a Unity player, the library is one file beside the game's code.
    cp "$LD_LIBRARY_PATH/librlcore.so" "$work"
    unset LD_LIBRARY_PATH
    mono "$work/Sample.exe" | tail -n 1
    mono "$work/Tests.exe" "$work"
}

check_lua() {
    cd lua
    luacheck --quiet --no-color .
    luajit sample.lua
    luajit tests/binding.lua "$work"
}

check_love() {
    cd lua
    XDG_DATA_HOME=$work xvfb-run --auto-servernum love tests/love
}

check_godot() {
    godot/check.sh
}

for part; do
    echo "== $part"
    ("check_$part")
done
