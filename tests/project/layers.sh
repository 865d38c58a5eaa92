#!/usr/bin/env bash
# Each folder includes only itself and the layers before it. Usage: layers.sh ROOT
set -euo pipefail
cd "$1"

layers=(base tensor nn optim replay io algos envs train)
status=0

# forbid FOLDER [LAYER]...
forbid() {
    local folder=$1 pattern='\.\./|src/' layer
    shift
    for layer; do pattern+="|$layer/"; done
    if grep -rnE --include='*.[ch]' "^ *# *include *[\"<]($pattern)" "$folder"; then
        echo "$folder must not include the above"
        status=1
    fi
}

for folder in src/*/; do
    [[ " ${layers[*]} " == *" $(basename "$folder") "* ]] || { echo "$folder is not a known layer" && status=1; }
done
for i in "${!layers[@]}"; do forbid "src/${layers[i]}" "${layers[@]:i+1}"; done
forbid src/envs tensor nn optim replay io algos
for folder in include tools mpi examples bindings; do
    if [[ -d $folder ]]; then forbid "$folder" "${layers[@]}"; fi
done
exit "$status"
