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
LISTS = {"entities": "5x3,2x1", "entity_width": 16}
TARGETS = {**LISTS, "discrete_actions": (2, 3, 7, 5), "entity_choices": (1, -1, 0, 0)}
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
    ("pqn", {"discrete_actions": 4, "lstm_size": 8, "dueling": True, "action_mask": True}),
    ("sac", {**BOUNDS, **LISTS, "observation_shape": ()}),
    ("td3", {**BOUNDS, **LISTS, "entity_attention": 1, "frame_stack": 2, "extra_features": 1}),
    ("dqn", {**LISTS, "discrete_actions": 5, "entity_choices": 0, "action_mask": True}),
    ("dqn", {**LISTS, "discrete_actions": 3, "entity_choices": 1, "observation_shape": (), "extra_features": 2}),
    ("ppo", {**BOUNDS, **TARGETS, "entity_attention": 4}),
    ("ppo", {**BOUNDS, **TARGETS, "action_mask": True, "lstm_size": 8, "frame_stack": 2}),
    ("ppo", {**BOUNDS, **LISTS, "extra_features": 3, "critic_features": 1, "critic_lists": 1}),
    ("ppo", {**BOUNDS, **LISTS, "extra_features": 1, "critic_features": 1, "critic_lists": 2}),
    ("impala", {**BYTES, **TARGETS, "observation_shape": (1, 5, 5), "torso": "4x2", "extra_features": 3}),
]


def random_rows(spaces: rlcore.Spaces, random: np.random.Generator) -> Any:
    rows = np.zeros(32, spaces.row_dtype)
    shape, as_bytes = rows["observation"].shape, spaces.observation_type == "byte"
    rows["observation"] = random.integers(256, size=shape) if as_bytes else random.normal(0.5, 3, shape)
    rows["features"] = random.normal(-1, 3, rows["features"].shape)
    for number in range(spaces.entities.count("x")):
        counts, entries = rows[f"count_{number}"], rows[f"entities_{number}"]
        counts[:] = random.permutation(32) % (entries.shape[1] + 1)
        entries[:] = random.normal(0.5, 3, entries.shape)
        entries[np.arange(entries.shape[1]) >= counts[:, np.newaxis]] = np.nan
    first = 0
    for choice, count in enumerate(spaces.discrete_actions if spaces.action_mask else ()):
        present = np.full(32, count)
        if spaces.entity_choices and (number := spaces.entity_choices[choice]) >= 0:
            present += rows[f"count_{number}"].astype(int) - rows[f"entities_{number}"].shape[1]
        mask = random.random((32, count)) < 0.6
        mask[present > 0, random.integers(present[present > 0])] = True
        rows["mask"][:, first : (first := first + count)] = mask
    return rows


def session_of(model: onnx.ModelProto) -> Any:
    onnx.checker.check_model(model, full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


def inputs_from(session: Any, frames: list[Any], stack: int, memory: Any) -> dict[str, Any]:
    """`features` leaves out those of a critic, which are the last."""
    inputs = {}
    for each in session.get_inputs():
        if each.name == "memory":
            inputs["memory"] = memory
        elif each.name == "observation" and stack > 1:
            latest = (frames[:1] * stack + frames)[-stack:]
            inputs["observation"] = np.stack([frame["observation"] for frame in latest], axis=1)
        else:
            values = frames[-1][each.name]
            inputs[each.name] = np.ascontiguousarray(values[:, : each.shape[1]] if each.name == "features" else values)
    return inputs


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
        if name.endswith((".scale", "value_units")):
            return random.uniform(1, 6, array.shape)
        return random.normal(0, 1 / np.sqrt(array[0].size) if array.ndim > 1 else 0.3, array.shape)

    arrays = {name: drawn(name, array) for name, array in policy.arrays().items()}
    save_weights(tmp_path / "weights", arrays)
    policy.import_weights(tmp_path / "weights")

    if policy.spaces.entity_choices:
        policy.set(entities="7x3,4x1")

    has_scores = bool(policy.spaces.discrete_actions)
    rlcore.onnx.export(policy, tmp_path / "policy.onnx", scores=has_scores)
    session = session_of(onnx.load(tmp_path / "policy.onnx"))
    names = [each.name for each in session.get_outputs()]
    frames, memory = [], np.zeros((32, 2 * config["lstm_size"]), np.float32)
    for _ in range(3):
        frames.append(rows := random_rows(policy.spaces, random))
        actions, scores = policy.act_with_scores(rows) if has_scores else (policy.act(rows), None)
        inputs = inputs_from(session, frames, config["frame_stack"], memory)
        outputs = dict(zip(names, session.run(None, inputs), strict=True))
        np.testing.assert_allclose(outputs["actions"], actions, rtol=0, atol=1e-4)
        if scores is not None:
            np.testing.assert_allclose(outputs["scores"], scores, rtol=1e-4, atol=1e-4)
        assert len(np.unique(actions, axis=0)) > 1
        memory = outputs.get("next_memory", memory)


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


def test_a_model_asks_only_for_what_the_policy_reads() -> None:
    critics = {"extra_features": 3, "critic_features": 1, "critic_lists": 1}
    policy = rlcore.Agent("ppo", **BOUNDS, **LISTS, **critics, lstm_size=4).policy()
    session = session_of(rlcore.onnx.export(policy))
    shapes = {each.name: each.shape[1:] for each in session.get_inputs()}
    assert shapes == {"features": [2], "count_0": [], "entities_0": [5, 3], "memory": [8]}
    assert [each.name for each in session.get_outputs()] == ["actions", "next_memory"]
    with pytest.raises(rlcore.ArgumentError, match="no discrete_actions to score"):
        rlcore.onnx.export(policy, scores=True)
