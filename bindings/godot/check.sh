#!/usr/bin/env bash
# Builds the zip, and tests it on the real engine: $GODOT, or else godot on the path. Exports use the release template
# that the editor has installed, or $GODOT_TEMPLATE. Name parts to run only those, on the zip that is already there.
# Usage: bindings/godot/check.sh [package|quickstart|suites|editor|demo|exported|ticks|seeds]...
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

godot=$(command -v "${GODOT:-godot}") || { echo "check.sh: set GODOT to Godot 4.6 or later" >&2 && exit 1; }
here=$PWD/bindings/godot zip=$PWD/build-godot/rlcore-godot.zip work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Godot keeps its settings, caches and user:// in the scratch folder, where it must still find its templates.
mkdir "$work/godot"
ln -s "${XDG_DATA_HOME:-$HOME/.local/share}/godot/export_templates" "$work/godot"
engine=(timeout 900 env -i "PATH=$PATH" HOME="$work" XDG_DATA_HOME="$work" LC_ALL=C.UTF-8 GODOT_SILENCE_ROOT_WARNING=1)

fail() { echo "check.sh: $1" >&2 && exit 1; }

# run PROGRAM [OPTION]...: leaves its output in $work/log. Godot exits with 0 after a script's error or a leak.
run() {
    "${engine[@]}" "$1" --headless "${@:2}" &>"$work/log" || { cat "$work/log" && fail "Godot failed: $*"; }
    ! grep -E -A 3 "${forbidden:-ERROR|leaked}" "$work/log" || fail "Godot complained: $*"
}

# play PROGRAM [OPTION]...: as fast as the physics allows.
play() { run "$1" --no-header --fixed-fps 60 "${@:2}"; }

# unpack NAME: adds the zip to the project $work/NAME, as a user would.
unpack() {
    unzip -q "$zip" -d "$work/$1"
    # A headless Godot 4.6 crashes at exit in the run that discovers any extension's classes, so tell it beforehand.
    mkdir "$work/$1/.godot"
    echo res://addons/rlcore/rlcore.gdextension >"$work/$1/.godot/extension_list.cfg"
    run "$godot" --path "$work/$1" --import
}

make_tests() {
    [[ -d $work/tests ]] && return
    cp -r "$here/tests/project" "$work/tests"
    unpack tests
}

make_demo() {
    [[ -d $work/demo ]] && return
    mkdir "$work/demo"
    cp -r "$here"/demo/{cars,duel,shared} "$work/demo"
    cp -r "$here/tests/demo" "$work/demo/checks"
    sed 's|cars/cars.tscn|checks/main.tscn|' "$here/demo/project.godot" >"$work/demo/project.godot"
    unpack demo
}

# export_game NAME: makes $work/NAME-game/game.x86_64.
export_game() {
    sed "s|@GODOT_TEMPLATE@|${GODOT_TEMPLATE:-}|" "$here/tests/export_presets.cfg" >"$work/$1/export_presets.cfg"
    mkdir "$work/$1-game"
    run "$godot" --path "$work/$1" --export-release Linux "$work/$1-game/game.x86_64"
}

# run_suites PROGRAM [OPTION]...: the suites provoke errors, and judge them themselves.
run_suites() {
    # Freed memory is overwritten, so that a use of it shows.
    local engine=("${engine[@]}" GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.perturb=165)
    forbidden='SCRIPT ERROR|leaked' play "$@"
    grep '^tests: [1-9]' "$work/log"
}

# demo_check PROGRAM CHECK [NUMBER]...
demo_check() {
    local project=()
    [[ $1 != "$godot" ]] || project=(--path "$work/demo")
    play "$1" "${project[@]}" -- "${@:2}"
    grep -v -e '^WARNING' -e '^ *at: ' "$work/log"
}

check_package() {
    "$here/package.sh"
    local addon=build-godot/addons/rlcore
    ! objdump -p $addon/*.so $addon/*.dll | grep -E 'NEEDED|DLL Name' | grep -vE 'lib[cm]\.so|ld-linux|KERNEL32|msvcrt' ||
        fail "the extension needs the libraries above"
    [[ $(nm -D --defined-only --format=just-symbols $addon/*.so) == rlcore_godot_init ]] || fail "it exports too much"
    [[ $(objdump -p $addon/*.dll) == *rlcore_godot_init* ]] || fail "the DLL has no entry point"
    printf '%s\0' "$here"/src/{,*/}*.c | xargs -0 -I{} -P "$(getconf _NPROCESSORS_ONLN)" clang-tidy --quiet {} \
        -- -std=c11 -fno-caret-diagnostics -Iinclude -I"$here/src" -isystem build-godot
}

check_quickstart() {
    cp -r "$here/tests/quickstart" "$work"
    touch "$work/quickstart/project.godot"
    unpack quickstart
    (($(wc -l <"$work/quickstart/main.gd") < 40)) || fail "the script has 40 lines or more"
    play "$godot" --path "$work/quickstart" main.tscn
    # A straight line earns about -3.3, and standing still -50.
    awk '/^-[0-9]/ { sum += $1; count++ }
        END { print count " episodes played back, with a mean reward of " sum / count; exit sum / count < -4.5 }' "$work/log"
}

check_suites() {
    make_tests
    run_suites "$godot" --path "$work/tests"
}

check_editor() {
    make_tests
    run "$godot" --path "$work/tests" --editor -- --test-editor
    grep '^editor: passed' "$work/log"
}

check_demo() {
    make_demo
    demo_check "$godot" keyboard 1
    demo_check "$godot" laps 1 3 10
    demo_check "$godot" laps 1 0 300
    demo_check "$godot" reloads
    cp -r "$work/demo" "$work/trained"
    for scene in cars duel; do
        play "$godot" --path "$work/trained" "$scene/$scene.tscn" -- --train=5
        ! cmp -s "$work"/{demo,trained}/$scene/trained.safetensors || fail "--train saved no policy for $scene"
    done
}

check_exported() {
    make_tests
    export_game tests
    run_suites "$work/tests-game/game.x86_64"
    make_demo
    export_game demo
    demo_check "$work/demo-game/game.x86_64" race 1
    demo_check "$work/demo-game/game.x86_64" duels 1
    demo_check "$work/demo-game/game.x86_64" reloads
}

check_ticks() {
    make_demo
    # Where it is allowed, a real-time priority keeps other programs from taking the core in mid-tick.
    ! chrt --fifo 1 true 2>/dev/null || local engine=(chrt --fifo 1 "${engine[@]}")
    demo_check "$godot" ticks
}

# Only when named: the laps of the manual, on seeds that nothing else uses.
check_seeds() {
    make_demo
    for seed in {101..110}; do
        demo_check "$godot" laps "$seed" 3 10
        demo_check "$godot" laps "$seed" 0 300
    done
}

(($#)) || set -- package quickstart suites editor demo exported ticks
for part; do
    echo "-- $part"
    "check_$part"
done
