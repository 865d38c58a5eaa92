#!/usr/bin/env bash
# Checks on the built libraries. Each prints what breaks its rule.
# Usage: symbols.sh CHECK ROOT STATIC_LIBRARY SHARED_LIBRARY
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C
check=$1 root=$2 static=$3 shared=$4

declared() {
    ${CC:-cc} -E -P "$root/include/rlcore/rlcore.h" | tr '\n' ' ' | grep -oE '\brlcore_\w+\(' | tr -d '(' | sort -u
}

# The names of a shared library's functions and data, without their versions.
defined_by() {
    nm -D --defined-only "$1" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort -u
}

# Without the preprocessor, which would need MPI's headers.
declared_for_mpi() {
    grep '^RLCORE_API' "$root/include/rlcore/rlcore_mpi.h" | grep -oE '\brlcore_\w+\(' | tr -d '(' | sort -u
}

# The names in a version script, with any wildcards and repeats.
listed_in() {
    grep -oE '\brlcore_[^; ]*;' "$root/$1" | tr -d ';' | sort
}

# The shared library exports the declared functions, and nothing else. The version scripts name each of them once.
check_exports() {
    comm -3 <(declared) <(defined_by "$shared")
    comm -3 <(declared) <(listed_in src/rlcore.map) | sed 's|$| (rlcore.map and its header disagree)|'
    comm -3 <(declared_for_mpi) <(listed_in mpi/rlcore_mpi.map) | sed 's|$| (rlcore_mpi.map and its header disagree)|'
}

# The smaller library exports what its version script lists, shared and static.
check_policy_exports() {
    comm -3 <(listed_in policy/rlcore_policy.map) <(defined_by "$shared")
    comm -3 <(listed_in policy/rlcore_policy.map) <(nm -g --defined-only "$static" | awk 'NF == 3 && $3 !~ /^rlc_/ { print $3 }' | sort)
}

# Each function of a version script, as NAME@@NODE.
versions_in() {
    awk '/^RLCORE_/ { node = $1 } /^ *rlcore_.*;/ { sub(/;/, "", $1); print $1 "@@" node }' "$root/$1" | sort
}

versions_of_shared() {
    nm -D --defined-only "$shared" | awk '$2 != "A" { print $3 }' | sort
}

# A function that slipped into a released node would let a program start on a library that lacks it.
# Each value is the cksum of the node's lines from versions_in.
declare -A released=([RLCORE_1]=976776205 [RLCORE_1.1]=898193446 [RLCORE_MPI_1]=2436317926)

# Each node inherits from the one before, and only the last may still be open.
check_nodes_in() {
    local node parent previous="" sum
    while read -r node parent; do
        [[ $parent == "$previous" ]] || echo "$1: $node must inherit from \"$previous\""
        [[ -z $previous || -v released[$previous] ]] || echo "$1: $previous has a successor, so list it as released"
        read -r sum _ < <(versions_in "$1" | grep "@@$node\$" | cksum)
        [[ ${released[$node]:-$sum} == "$sum" ]] || echo "$1: $node is released, and has changed. New functions go into a new node."
        previous=$node
    done < <(awk '/^RLCORE_/ { node = $1 } /^}/ { gsub(/[};]/, ""); print node, $1 }' "$root/$1")
}

check_versions() {
    comm -3 <(versions_in src/rlcore.map) <(versions_of_shared)
    check_nodes_in src/rlcore.map
    check_nodes_in mpi/rlcore_mpi.map
}

check_policy_versions() {
    comm -13 <(versions_in src/rlcore.map) <(versions_of_shared) | sed 's|$| (librlcore has it in another node)|'
}

# A program that links statically meets no name without a prefix.
check_prefixes() {
    nm -g --defined-only "$static" | awk 'NF == 3 && $3 !~ /^(rlcore_|rlc_)/'
}

# No writable data, except for each thread's own.
check_globals() {
    objdump -t "$static" | awk '/ O (\.data|\.bss|\*COM\*)/ && !/ O \.data\.rel\.ro/'
}

# Results would differ between C libraries if anything but the environments used more of libm than its exact
# functions. Nor may the library end the process, print, or read the locale's or the C library's random state.
check_imports() {
    local maths
    maths=$(defined_by "$(${CC:-cc} -print-file-name=libm.so.6)" | grep -vxE '(sqrt|fma|round|ceil|copysign)f?')
    grep -qx exp <<<"$maths"
    nm -A -u "$static" | awk -v maths="${maths//$'\n'/ }" '
        BEGIN { split(maths, names); for (i in names) inexact[names[i]] = 1 }
        ($NF in inexact && $1 !~ /:src_envs_/) || $NF ~ /^(abort|_?exit|stdout|stderr|puts|printf|setlocale|s?rand)$/'
}

# OpenBLAS would start its threads as the library loads. Only a compiler without TLS descriptors needs the loader.
check_needs() {
    local allowed='^lib(c|m|dl|pthread)[.]'
    ${CC:-cc} -mtls-dialect=gnu2 -E - </dev/null &>/dev/null || allowed+='|^ld-'
    objdump -p "$shared" | awk -v allowed="$allowed" '$1 == "NEEDED" && $2 !~ allowed'
}

# The compiled code of some test uses each declared function.
check_tested() {
    comm -23 <(declared) <(find "$(dirname "$static")/tests" -name '*.o' -exec nm -u {} + | awk '{ print $NF }' | sort -u)
}

# An empty list would pass every check.
declared | grep -x rlcore_version >/dev/null
found=$("check_$check")
[[ -z $found ]] || { echo "$found" && exit 1; }
