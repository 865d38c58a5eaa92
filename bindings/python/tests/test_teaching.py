import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import rlcore
from numpy.typing import NDArray

SIGNS = rlcore.Spaces((1,), discrete_actions=(2,))
MIXED: dict[str, Any] = {"observation_shape": 2, "discrete_actions": 3, "action_low": -0.3, "action_high": 0.3}


def signs(count: int) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Observations, and the teacher's action for each."""
    observations = np.random.default_rng(0).choice([-1.0, 1.0], (count, 1))
    return observations, observations[:, 0] < 0


def same(first: rlcore.Episode, second: tuple[Any, ...]) -> bool:
    return all(np.array_equal(ours, theirs) for ours, theirs in zip(first, second, strict=True))


@pytest.mark.parametrize("algorithm", ["bc", "ppo", "dqn"])
@pytest.mark.parametrize("flipped", [False, True])
def test_an_agent_copies_what_it_is_shown(algorithm: str, flipped: bool) -> None:
    agent = rlcore.Agent(algorithm, observation_shape=1, discrete_actions=2, slots=4, hidden=16)
    observations, actions = signs(200)
    for rows in np.arange(200).reshape(-1, 2):
        agent.demonstrate(observations[rows], actions[rows] ^ flipped, slots=[3, 1])
        agent.observe([0, 0], terminated=True, slots=[3, 1])
        agent.learn()
    assert agent.metric("demonstrated_steps") == 200
    assert agent.policy().act([[-1], [1]]).ravel().tolist() == [not flipped, flipped]


def test_only_a_changed_action_counts_as_overridden() -> None:
    agent = rlcore.Agent("ppo", **MIXED, slots=3)
    with pytest.raises(rlcore.OrderError, match="slot 2"):
        agent.override([0, 0], slots=2)
    actions = agent.act(np.zeros((3, 2)))
    actions[1] = (actions[1, 0] + 1) % 3, 0.3
    agent.override(actions[::-1], slots=[2, 1, 0])
    agent.observe(np.zeros(3), terminated=True)
    assert (agent.metric("overridden_steps"), agent.metric("demonstrated_steps")) == (1, 0)


def test_a_transfer_follows_its_maps() -> None:
    source = rlcore.Agent("dqn", observation_shape=2, discrete_actions=2, seed=3)
    _, before = source.policy().act_with_scores([0.5, -1])
    heir = rlcore.Agent("dqn", observation_shape=2, extra_features=1, discrete_actions=3)
    refused: list[tuple[Any, str]] = [
        (([1, 0], None), "observation_map has 2 entries, but the agent has 3 inputs"),
        ((None, []), "action_map has 0 entries, but the agent has 3 options"),
        (([0.0, 1.0, -1.0], None), "must be a list of integers"),
        (([0, 2**32 + 1, -1], None), "out of range"),
        (([0, 1, 2], None), r"observation_map\[2\] is 2"),
    ]
    for maps, words in refused:
        with pytest.raises(rlcore.ArgumentError, match=words):
            heir.transfer(source, *maps)
    with pytest.raises(rlcore.ArgumentError, match="must be an Agent"):
        heir.transfer(source.policy())  # type: ignore[arg-type]
    heir.transfer(source, observation_map=(1, -1, 0), action_map=np.array([-1, 1, 0]))
    _, after = heir.policy().act_with_scores(heir.spaces.rows([-1, 7], features=[0.5]))
    assert before[0] != before[1]
    np.testing.assert_allclose(after[:0:-1], before, rtol=1e-4)

    wider = rlcore.Agent("dqn", observation_shape=3, discrete_actions=2)
    wider.transfer(source)
    np.testing.assert_allclose(wider.policy().act_with_scores([0.5, -1, 7])[1], before, rtol=1e-4)


def test_steps_become_episodes() -> None:
    recording = rlcore.Recording(SIGNS)
    recording.demonstrate([[1], [10]], [0, 1], slots=[0, 700])
    recording.observe([0.5, 5], terminated=[True, False], slots=[0, 700])
    recording.demonstrate([11], 0, slots=700)
    recording.observe(6, truncated=True, final_observations=[12], slots=700)
    for slots in (9, None):
        for value in (20, 21):
            recording.demonstrate([value], 1, slots=9)
            recording.observe(7, slots=9)
        recording.reset(slots)
    recording.demonstrate([30], 1, slots=9)
    assert (len(recording), recording.steps) == (4, 5)
    assert same(recording[0], ([[1]], [[0]], [0.5], True))
    assert same(recording[1], ([[10], [11], [12]], [[1], [0]], [5, 6], False))
    assert same(recording[-1], ([[20], [21]], [[1]], [7], False))
    with pytest.raises(IndexError, match="index is 4, but the recording has 4 episodes"):
        recording[4]


def test_episodes_keep_their_bytes_features_and_masks() -> None:
    spaces = rlcore.Spaces((3,), "byte", extra_features=1, discrete_actions=(2,), action_mask=True)
    rows = spaces.rows(np.arange(9, dtype=np.uint8).reshape(3, 3), [[1], [2], [3]], [[1, 0], [0, 1], [1, 1]])
    recording = rlcore.Recording(spaces)
    recording.add_episode(rows, [0, 1], [1, 2], terminated=False)
    recording.add_episode(rows, [0, 1], [1, 2], terminated=True)
    assert same(recording[0], (rows, [[0], [1]], [1, 2], False))
    assert same(recording[1], (rows[:2], [[0], [1]], [1, 2], True))
    copy = rlcore.Recording(recording)
    for episode in recording:
        copy.add_episode(*episode)
    assert copy.to_bytes() == recording.to_bytes()
    with pytest.raises(rlcore.ArgumentError, match="mask forbids"):
        recording.add_episode(rows, [1, 1], [1, 2], terminated=True)


def test_a_file_grows_across_runs(tmp_path: Path) -> None:
    path = tmp_path / "é.safetensors"
    for run in range(3):
        recording = rlcore.Recording(SIGNS)
        recording.add_episode([[run]], [1], [run], terminated=True)
        recording.save(path, append=True)
    whole = rlcore.Recording.load(path)
    assert [episode.rewards[0] for episode in whole] == [0, 1, 2]
    assert len(recording) == 1 and whole.spaces == SIGNS
    assert pickle.loads(pickle.dumps(whole)).to_bytes() == path.read_bytes()

    with pytest.raises(rlcore.ArgumentError, match="observation_shape"):
        rlcore.Recording(rlcore.Env("CartPole-v1")).save(path, append=True)
    assert whole.to_bytes() == path.read_bytes()
    recording.save(path)
    assert len(rlcore.Recording.load(path)) == 1
    rlcore.Agent("bc", **MIXED).save(path)
    with pytest.raises(rlcore.FormatError, match="a recording is needed"):
        recording.save(path, append=True)


def test_a_trainer_clones_a_recording() -> None:
    env = rlcore.Env("CartPole-v0", 4)
    recording, observations = rlcore.Recording(env), env.reset()
    for _ in range(200):
        actions = (observations @ [0.1, 0.5, 10, 2] > 0).astype(np.float32)[:, None]
        recording.demonstrate(observations, actions)
        observations, *outcome = env.step(actions)
        recording.observe(*outcome)
    trainer = rlcore.Trainer("bc", env="CartPole-v0", max_updates=1500, final_episodes=10)
    with pytest.raises(rlcore.OrderError, match="recording"):
        trainer.run(progress=False)
    trainer.agent.add_recording(recording)
    trainer.run(progress=False)
    assert trainer.metric("eval_return") > 180


def test_wrong_sizes_never_reach_the_library() -> None:
    agent = rlcore.Agent("ppo", **MIXED, slots=2)
    recording, rows, actions = rlcore.Recording(agent), np.zeros((2, 2)), np.zeros((2, 2))
    calls: list[tuple[Any, tuple[Any, ...], str]] = [
        (agent.demonstrate, (rows, [0, 0]), "actions has 1 rows, but observations has 2"),
        (recording.demonstrate, (rows, np.zeros((2, 3))), r"actions has the shape \(2, 3\)"),
        (recording.demonstrate, (rows, actions, [0]), "slots has 1 entries"),
        (rlcore.Recording(SIGNS).demonstrate, ([[0], [0]], [[0, 1]]), r"actions has the shape \(1, 2\)"),
        (agent.override, (0,), r"actions has the shape \(\)"),
        (agent.override, (actions, [0]), "slots has 1 entries"),
        (recording.add_episode, (rows, actions, [0, 0], False), "2 steps need 3, with the final one"),
        (recording.add_episode, (rows[:1], actions, [0, 0], True), "2 steps need 2 or 3"),
        (recording.add_episode, (rows, actions[:1], [0, 0], True), "actions has 1 rows, but rewards has 2"),
        (recording.add_episode, (rows, actions, [[0, 0]], True), "one number for each step"),
        (recording.add_episode, (rows, actions, [0, 0], [False, True]), "terminated is bool of shape"),
        (recording.append, (agent,), "must be a Recording"),
        (agent.add_recording, ("play.safetensors",), "must be a Recording"),
        (agent.add_recording, (rlcore.Recording(SIGNS),), "observation_shape"),
        (rlcore.Recording, ("play.safetensors",), "must be Spaces"),
    ]
    for call, arguments, words in calls:
        with pytest.raises(rlcore.ArgumentError, match=words):
            call(*arguments)
    assert agent.metric("steps") == len(recording) == 0
    recording.close()
    with pytest.raises(rlcore.OrderError, match="Recording is closed"):
        agent.add_recording(recording)
