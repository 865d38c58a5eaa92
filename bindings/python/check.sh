#!/usr/bin/env bash
# Builds the Python wheel and checks it as it is installed, in a virtual environment under build-python/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

work=$PWD/build-python
export PATH=$work/venv/bin:$PATH PIP_DISABLE_PIP_VERSION_CHECK=1

rm -rf "$work/venv" "$work/wheel"
python3 -m bindings.generate --check
python3 -m venv "$work/venv"
pip wheel --quiet --no-deps --config-settings setup-args=-Dwerror=true --wheel-dir "$work/wheel" .
wheel=$(echo "$work"/wheel/rlcore-*.whl)

# First with nothing beside it but what it asks for.
pip install --quiet "$wheel"
python -c 'import rlcore; rlcore.Agent("dqn", observation_shape=1, discrete_actions=2).act([0])'

pip install --quiet "${wheel}[gym,minari,onnx,pettingzoo]" --requirement bindings/python/tests/requirements.txt
mypy --config-file pyproject.toml
pytest --quiet
echo "The wheel is $wheel"
