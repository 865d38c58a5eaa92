#!/usr/bin/env bash
# Runs the tests and reports the line coverage of the library and the program, also as build-coverage/report/index.html.
# Usage: coverage.sh [MESON TEST OPTION]...
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
work=build-coverage

./dev install gcovr
# -Og keeps each line's own count, and the tests that learn still finish quickly.
[[ -f $work/build.ninja ]] || CC=gcc meson setup "$work" -Db_coverage=true -Doptimization=g -Dtools=enabled \
    -Dtests=enabled -Dexamples=disabled -Dbenchmarks=disabled >/dev/null
ninja -C "$work" --quiet
find "$work" -name '*.gcda' -delete
status=0
meson test -C "$work" --print-errorlogs "$@" || status=$?
mkdir -p "$work/report"
gcovr --root . "$work" --filter src/ --filter tools/ --txt --html-details "$work/report/index.html" --print-summary
exit "$status"
