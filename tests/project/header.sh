#!/usr/bin/env bash
# The public header compiles cleanly on its own as C99 and as C++11, and keeps to the ABI's types.
# Usage: header.sh ROOT
set -euo pipefail
cd "$1"

flags=(-Iinclude -fsyntax-only -Wall -Wextra -Wundef -Wconversion -pedantic-errors -Werror)
twice=$'#include <rlcore/rlcore.h>\n#include <rlcore/rlcore.h>'
${CC:-cc} -std=c99 -Wstrict-prototypes "${flags[@]}" -x c - <<<"$twice"
# Declaring a function again with C linkage is an error unless it had that already.
${CXX:-c++} -std=c++11 "${flags[@]}" -x c++ - <<<"$twice"$'\nextern "C" const char *rlcore_version(void);'

code=$(${CC:-cc} -E -dD -Iinclude include/rlcore/rlcore.h | awk '/^# [0-9]/ { ours = /include\/rlcore/; next } ours')
grep -q rlcore_version <<<"$code"
if grep -E '\b(bool|_Bool|int|long|short|unsigned|size_t|enum|inline)\b|\.\.\.|#define \w+\(' <<<"$code"; then
    echo "The lines above use what the ABI rules out"
    exit 1
fi
