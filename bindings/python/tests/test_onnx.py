import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import pytest
import rlcore
import rlcore.onnx

BOUNDS = {"action_low": (2, -0.1), "action_high": (6, 0.3)}
BYTES = {"observation_type": "byte", **BOUNDS}
CASES = [
    ("dqn", {"discrete_actions": 4, "dueling": True, "action_mask": True}),
    ("pqn", {"discrete_actions": 4, "action_mask": True}),
    ("ddpg", {**BOUNDS, "activation": "leaky_relu", "leaky_slope": 0.3, "frame_stack": 3}),
    ("td3", {**BOUNDS, "activation": "sigmoid", "hidden": ()}),
    ("sac", {**BOUNDS, "layer_norm": True, "extra_features": 2}),
    ("reinforce", {"discrete_actions": 3}),
    ("vpg", {**BOUNDS, "activation": "sigmoid"}),
    ("ppo", {**BOUNDS, "discrete_actions": (3, 2), "action_mask": True, "shared_network": True}),
    ("sac", {"action_low": (0.1, -1, 0), "action_high": (0.1, 1, 0)}),
    ("ppo", {"action_low": (0.1, -1, 0), "action_high": (0.1, 1, 0)}),
    ("ppo", {**BYTES, "observation_shape": (2, 37, 40), "torso": "shallow"}),
    ("impala", {**BYTES, "observation_shape": (3, 9, 12), "torso": "deep"}),
    ("ppo", {**BYTES, "observation_shape": (9, 7), "torso": "3x4s2p,4x1s3p", "frame_stack": 2}),
    ("ppo", {**BYTES, "observation_shape": (1, 5, 5), "torso": "4x2", "extra_features": 3}),
    ("td3", {**BOUNDS, "observation_shape": (2, 4, 4), "torso": "4x3p"}),
]


def random_inputs(spaces: rlcore.Spaces, random: np.random.Generator, spread: float) -> dict[str, Any]:
    shape = (32, *spaces.observation_shape)
    as_bytes = spaces.observation_type == "byte"
    inputs = {"observation": random.integers(256, size=shape) if as_bytes else random.normal(0.5, spread, shape)}
    if spaces.extra_features:
        inputs["features"] = random.normal(-1, spread, (32, spaces.extra_features))
    if spaces.action_mask:
        masks = [random.random((32, count)) for count in spaces.discrete_actions]
        inputs["mask"] = np.hstack([mask > mask.min(axis=1, keepdims=True) for mask in masks])
    return {name: values.astype(spaces.row_dtype[name].base) for name, values in inputs.items()}


def rows_of(spaces: rlcore.Spaces, inputs: dict[str, Any]) -> Any:
    return spaces.rows(inputs["observation"], inputs.get("features"), inputs.get("mask"))


def save_weights(path: Path, arrays: dict[str, Any]) -> None:
    """Writes a safetensors file."""
    header, size = {}, 0
    for name, array in arrays.items():
        header[name] = {"dtype": "F64", "shape": array.shape, "data_offsets": [size, size := size + array.nbytes]}
    text = json.dumps(header).encode()
    path.write_bytes(len(text).to_bytes(8, "little") + text + b"".join(array.tobytes() for array in arrays.values()))


@pytest.mark.parametrize("normalised", [False, True])
@pytest.mark.parametrize(("algorithm", "settings"), CASES)
def test_onnx_runtime_gives_the_same_actions(
    algorithm: str, settings: dict[str, Any], normalised: bool, tmp_path: Path
) -> None:
    random = np.random.default_rng(0)
    config = rlcore.Config(algorithm, **{"observation_shape": 5, "hidden": (16, 8), "slots": 32, **settings})
    config["normalise_observations"] = normalised
    if "replay_size" in config:
        config["replay_size"] = 1000
    policy = rlcore.Agent(config).policy()

    # A new policy hardly varies its actions, and its biases and normaliser do nothing.
    def drawn(name: str, array: Any) -> Any:
        if name in ("normaliser.scale", "value_units"):
            return random.uniform(1, 6, array.shape)
        return random.normal(0, 1 / np.sqrt(array[0].size) if array.ndim > 1 else 0.3, array.shape)

    arrays = {name: drawn(name, array) for name, array in policy.arrays().items()}
    save_weights(tmp_path / "weights", arrays)
    policy.import_weights(tmp_path / "weights")

    frames = [random_inputs(policy.spaces, random, 3) for _ in range(config["frame_stack"])]
    expected = [policy.act(rows_of(policy.spaces, frame)) for frame in frames][-1]
    inputs = frames[-1]
    if len(frames) > 1:
        inputs["observation"] = np.stack([frame["observation"] for frame in frames], axis=1)

    onnx.checker.check_model(rlcore.onnx.export(policy, tmp_path / "policy.onnx"), full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    (actions,) = onnxruntime.InferenceSession(tmp_path / "policy.onnx", options).run(["actions"], inputs)
    np.testing.assert_allclose(actions, expected, rtol=0, atol=1e-4)
    assert len(np.unique(expected, axis=0)) > 1


def test_the_bounds_are_exported(tmp_path: Path) -> None:
    policy = rlcore.Agent("ppo", observation_shape=1, hidden=(), **BOUNDS).policy()
    arrays = {f"policy.{name}": np.zeros(shape) for name, shape in (("action.weight", (2, 1)), ("log_std", 2))}
    arrays["policy.action.bias"] = np.array([100.0, -100.0])
    save_weights(tmp_path / "weights", arrays)
    assert policy.config["normalise_observations"]
    policy.import_weights(tmp_path / "weights")
    assert not policy.config["normalise_observations"]
    assert policy.arrays().keys() == arrays.keys()
    session = onnxruntime.InferenceSession(rlcore.onnx.export(policy).SerializeToString())
    (actions,) = session.run(None, {"observation": np.zeros((1, 1), np.float32)})
    assert actions.tolist() == policy.act([[0]]).tolist() == [[6, np.float32(-0.1)]]


def test_a_recurrent_policy_is_refused() -> None:
    with pytest.raises(rlcore.ArgumentError, match="lstm_size is 4"):
        rlcore.onnx.export(rlcore.Agent("ppo", observation_shape=1, discrete_actions=2, lstm_size=4).policy())
