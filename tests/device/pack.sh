#!/usr/bin/env bash
# Gathers what run.sh needs into a folder that can be copied to a machine with a GPU. Usage: pack.sh BUILD FOLDER
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
build=$1 folder=$2

rm -rf "$folder"
mkdir -p "$folder"
cp "$build"/tests/test_{device_{agents,faults,files,learning,networks,reference},reference_updates} \
    "$build"/benchmarks/pixels/bench_device "$build"/librlcore_cuda.so \
    tests/device/run.sh tests/reference/{ops,updates}.safetensors benchmarks/pixels/{gpu,networks}.py "$folder"
ldd "$folder/test_device_reference" | awk '/libcmocka|libjansson/ { print $3 }' | xargs cp -t "$folder"
