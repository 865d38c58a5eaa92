#!/usr/bin/env bash
# Runs the tests and the benchmark on a real GPU, from the folder that `./dev gpu pack` makes.
# Usage: run.sh [tests|sanitizer|benchmark]...
# All need NVIDIA's driver and cuBLAS. The second also needs compute-sanitizer, and the third PyTorch.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
export RLCORE_TEST_GPU=1 RLCORE_REFERENCE_DIR=$PWD LD_LIBRARY_PATH=$PWD${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

run_tests() {
    local program
    for program in ./test_*; do "$program"; done
}

# test_device_faults is left out, since it makes the GPU fail on purpose.
run_sanitizer() {
    local tool program sanitize=(compute-sanitizer --error-exitcode 1)
    for tool in memcheck initcheck racecheck synccheck; do
        for program in ./test_device_{reference,networks}; do "${sanitize[@]}" --tool "$tool" "$program"; done
    done
    for program in ./test_reference_updates ./test_device_learning; do "${sanitize[@]}" --leak-check full "$program"; done
}

run_benchmark() {
    python3 gpu.py ./bench_device
}

(($#)) || set -- tests sanitizer benchmark
for part; do
    echo "== $part"
    "run_$part"
done
