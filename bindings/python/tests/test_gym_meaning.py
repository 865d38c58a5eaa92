"""The adapter takes numbers for what they mean, and a policy remembers that."""

import pickle
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import pytest
import rlcore
import rlcore.gym
from gymnasium import spaces
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete

TWO = Discrete(2)


class Quiz(gymnasium.Env):
    """Shows `show(answer)`, and pays `score(action, answer)` for one action."""

    def __init__(
        self, seen: spaces.Space, actions: spaces.Space = TWO, show: Any = None, score: Any = np.equal
    ) -> None:
        self.observation_space, self.action_space, self.score = seen, actions, score
        self.show = show or (lambda answer: seen.sample())
        seen.seed(0)

    def reset(self, *, seed: int | None = None, options: object = None) -> Any:
        super().reset(seed=seed)
        self.answer = int(self.np_random.integers(2))
        return self.show(self.answer), {}

    def step(self, action: Any) -> Any:
        return self.show(self.answer), float(self.score(action, self.answer)), True, False, {}


def taught(env: Quiz, steps: int = 1500, **settings: Any) -> rlcore.Agent:
    agent = rlcore.gym.make_agent(env, "ppo", **{"hidden": 16, "rollout_steps": 128, "epochs": 4, **settings})
    rlcore.gym.train(agent, env, steps, progress=False)
    return agent


@pytest.mark.parametrize(
    ("space", "value", "message"),
    [
        (Box(0, 255, (2,), np.uint8), [0.8, 0], "holds 0.8 as float64, which its space's uint8 cannot hold"),
        (Box(0, 255, (2,), np.uint8), [256, 0], "holds 256"),
        (Box(0, 255, (2,), np.uint8), [-1, 0], "holds -1"),
        (Box(0, 255, (2,), np.uint8), [np.nan, 0], "holds nan"),
        (Box(0, 1, (2,), np.uint8), [0.8, 0], "holds 0.8"),
        (Dict(a=Box(0, 255, (1,), np.uint8), b=TWO), {"a": [0.8], "b": 0}, r"observation\['a'\] holds 0.8"),
        (Discrete(3), 1.5, "holds 1.5"),
        (MultiBinary([1, 2]), [[0.5, 1]], "holds 0.5"),
        (MultiBinary([1, 2]), [[2, 1]], "holds 2"),
        (Box(0, 1, (1,)), [1j], "complex128"),
        (Box(0, 1, (1,)), ["1"], "must hold real numbers"),
        (Box(0, 1, (1,)), [None], "must hold real numbers"),
        (Dict(a=TWO), {"b": 0}, r"observation\['a'\] is missing"),
    ],
)
def test_no_observation_is_cast_with_loss(space: spaces.Space, value: object, message: str) -> None:
    with pytest.raises(rlcore.ArgumentError, match=message):
        rlcore.gym.Adapter(space, TWO).rows(value)


def test_whole_numbers_of_another_type_are_accepted() -> None:
    assert rlcore.gym.Adapter(Box(0, 255, (2,), np.uint8), TWO).rows([255.0, 3])["observation"].tolist() == [255, 3]


def test_no_action_is_cast_with_loss() -> None:
    for row in ([0.8], [2], [-1]):
        with pytest.raises(rlcore.ArgumentError, match="no option's index"):
            rlcore.gym.Adapter(TWO, TWO).actions(np.array(row, np.float32))
    with pytest.raises(rlcore.ArgumentError, match="cannot tell apart"):
        rlcore.gym.Adapter(TWO, Box(1e9, 1e9 + 1, (1,), np.float64))


def pinned(dtype: type) -> Box:
    return Box(np.array([0.1, -1], dtype), np.array([0.1, 1], dtype), dtype=dtype)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_adapter_passes_equal_bounds_on(dtype: type) -> None:
    adapter = rlcore.gym.Adapter(TWO, pinned(dtype))
    assert adapter.spaces.action_low[0] == adapter.spaces.action_high[0]
    assert adapter.actions(np.array(adapter.spaces.action_high, np.float32)).tolist() == [dtype(0.1), 1]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_an_action_with_equal_bounds_is_constant(dtype: type) -> None:
    env = Quiz(TWO, pinned(dtype), score=lambda action, answer: action[0] == dtype(0.1))
    agent = taught(env, 300)
    assert agent.metric("updates") > 0
    assert agent.metric("episode_return") == rlcore.gym.evaluate(agent.policy(), env, 5).mean() == 1


@pytest.mark.parametrize("shape", [(10, 10, 10), (8, 8, 12), (12, 8, 8), (4, 10, 10, 10)])
def test_an_ambiguous_image_is_refused(shape: tuple[int, ...]) -> None:
    with pytest.raises(rlcore.ArgumentError, match=r"ambiguous.*pass channels_last"):
        rlcore.gym.make_agent(Quiz(MultiBinary(shape)), "ppo")


def test_the_channels_are_named_once() -> None:
    env = Quiz(Box(0, 255, (3, 3, 3), np.uint8))
    policy = taught(env, 1, channels_last=True).policy()
    image = env.observation_space.sample()
    row = rlcore.gym.Adapter(env.observation_space, TWO, trained=policy).rows(image)
    assert np.array_equal(row["observation"], np.moveaxis(image, 2, 0))
    with pytest.raises(rlcore.ArgumentError, match="channels_last is False, but was True in training"):
        rlcore.gym.evaluate(policy, env, channels_last=False)


def board(answer: int, wall: int = 0) -> Any:
    codes = np.ones((5, 5, 1), np.uint8)
    codes[0], codes[2, 2] = wall, 1 + answer
    return codes


BOARD = Box(0, 255, (5, 5, 1), np.uint8)


@pytest.mark.parametrize(
    ("env", "settings"),
    [
        (Quiz(BOARD, show=board), {}),
        (Quiz(BOARD, show=board), {"torso": "4x3"}),
        (Quiz(BOARD, show=lambda answer: board(answer, wall=255)), {}),
        (
            Quiz(Box(0, 255, (2,), np.uint8), show=lambda answer: [1, 0] if answer else [0, 1]),
            {"normalise_observations": False},
        ),
        (Quiz(Dict(a=BOARD, b=BOARD), show=lambda answer: {"a": board(0), "b": board(answer)}), {}),
    ],
)
def test_small_codes_learn(env: Quiz, settings: dict[str, Any]) -> None:
    assert rlcore.gym.evaluate(taught(env, learning_rate=3e-3, **settings).policy(), env, 20).mean() == 1


def test_pictures_stay_bytes() -> None:
    picture = Box(0, 255, (64, 64), np.uint8)
    for env, settings in [
        (Quiz(picture), {}),
        (Quiz(picture, show=lambda answer: np.zeros((64, 64), np.uint8)), {}),
        (Quiz(BOARD, show=board), {"observation_type": "byte"}),
    ]:
        assert taught(env, 1, **settings).spaces.observation_type == "byte"


def named_quiz(step: int) -> Quiz:
    """Asks for "say" to be "cue". Every part has the same size, and a `step` of -1 reverses their order."""
    return Quiz(
        Dict([("cue", TWO), ("decoy", TWO)][::step]),
        Dict([("say", TWO), ("shrug", TWO)][::step]),
        lambda answer: {"cue": answer, "decoy": 1 - answer},
        lambda action, answer: action["say"] == answer and action["shrug"] == 0,
    )


def test_saved_weights_match_parts_by_name(tmp_path: Path) -> None:
    agent, reordered = taught(named_quiz(1), learning_rate=3e-3), named_quiz(-1)
    agent.save(tmp_path / "agent")
    agent.policy().save(tmp_path / "policy")
    resumed = rlcore.Agent.load(tmp_path / "agent")
    rlcore.gym.train(resumed, reordered, 200, progress=False)
    rlcore.gym.train(agent, named_quiz(1), 200, progress=False)
    assert resumed.weights_hash == agent.weights_hash
    for policy in (
        resumed.policy().copy(),
        rlcore.Policy.load(tmp_path / "agent"),
        rlcore.Policy.load(tmp_path / "policy"),
        pickle.loads(pickle.dumps(agent.policy())),
        pickle.loads(pickle.dumps(agent)).policy(),
    ):
        assert rlcore.gym.evaluate(policy, reordered, 10).mean() == 1
    with pytest.raises(rlcore.ArgumentError, match="another meaning"):
        taught(reordered, 0).adopt(agent.policy())


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [
        ((Dict(x=TWO), TWO), (Dict(y=TWO), TWO), r"observation\['y'\] was absent in training"),
        ((Dict({"0": TWO}), TWO), (spaces.Tuple([TWO]), TWO), r"observation\['0'\] was choices"),
        ((Discrete(4), TWO), (Box(0, 1, (4,)), TWO), r"is numbers of shape \(4,\)"),
        ((MultiDiscrete([2, 3]), TWO), (MultiDiscrete([3, 2]), TWO), r"among \[3, 2\]"),
        ((MultiDiscrete([2] * 70 + [3]), TWO), (MultiDiscrete([3] + [2] * 70), TWO), "a list with the hash"),
        ((Box(0, 1, (2, 5, 5)), TWO), (Box(0, 1, (5, 5, 2)), TWO), r"shape \(5, 5, 2\)"),
        ((TWO, TWO), (TWO, Discrete(2, start=1)), "action was .* from 0 in training, but is .* from 1"),
        ((TWO, Box(0, 1, (2, 3))), (TWO, Box(0, 1, (3, 2))), r"is values of shape \(3, 2\)"),
    ],
)
def test_the_same_sizes_with_another_meaning_are_refused(before: Any, after: Any, message: str) -> None:
    agent, env = taught(Quiz(*before), 0), Quiz(after[0], after[1], score=lambda action, answer: 1)
    policy = rlcore.Policy.from_bytes(agent.to_bytes())
    with pytest.raises(rlcore.ArgumentError, match=message):
        rlcore.gym.train(agent, env, 1)
    with pytest.raises(rlcore.ArgumentError, match=message):
        rlcore.gym.evaluate(policy, env)
    policy.space_description = ""
    assert rlcore.gym.evaluate(policy, env, 1) == [1]


@pytest.mark.parametrize("description", ["", '{"mine": 1}', "{"])
def test_weights_without_a_record_go_by_their_settings(description: str) -> None:
    env = Quiz(Box(0, 255, (3, 3, 3), np.uint8), show=lambda answer: np.ones((3, 3, 3)), score=lambda *_: 1)
    agent = taught(env, 1, channels_last=False, observation_type="byte")
    recorded, agent.space_description = agent.space_description, description
    assert rlcore.gym.evaluate(agent.policy(), env, 1) == [1]
    rlcore.gym.train(agent, env, 1, progress=False)
    assert agent.space_description == (description or recorded.replace('masks": false', 'masks": true'))


def test_a_record_from_a_newer_release_is_refused() -> None:
    policy = taught(Quiz(TWO), 0).policy()
    policy.space_description = policy.space_description.replace('"rlcore.gym": 1', '"rlcore.gym": 2')
    with pytest.raises(rlcore.FormatError, match="newer rlcore"):
        rlcore.gym.evaluate(policy, Quiz(TWO))


def test_the_record_of_this_release_stays_readable() -> None:
    env = Quiz(
        Dict(a=Box(0, 1, (2,)), b=MultiBinary(2), c=BOARD, d=MultiDiscrete([2, 3])), spaces.Tuple([TWO, Box(0, 1)])
    )
    assert taught(env, 0).space_description == (
        """{"rlcore.gym": 1, "observation": {"observation['a']": "numbers of shape (2,)", """
        """"observation['b']": "bits of shape (2,)", "observation['c']": "bytes of shape (5, 5, 1)", """
        """"observation['d']": "choices of shape (2,) among [2, 3] from 0"}, """
        """"action": {"action[0]": "choices of shape () among 2 from 0", "action[1]": "values of shape (1,)"}, """
        """"channels_last": true, "ignores_masks": false}"""
    )


def test_a_recording_of_other_spaces_of_equal_size_is_refused() -> None:
    def agent_for(name: str) -> rlcore.Agent:
        env: gymnasium.Env[Any, Any] = gymnasium.Env()
        env.observation_space = gymnasium.spaces.Dict({name: gymnasium.spaces.Box(0, 1, (2,))})
        env.action_space = gymnasium.spaces.Discrete(2)
        return rlcore.gym.make_agent(env, "bc", action_mask=False)

    recording = rlcore.Recording.from_bytes(rlcore.Recording(agent_for("speed").policy()).to_bytes())
    recording.add_episode([[0, 1]], [1], [0], terminated=True)
    agent_for("speed").add_recording(recording)
    with pytest.raises(rlcore.ArgumentError, match=r"'speed'.* in the recording, but .*'place'.* in the agent"):
        agent_for("place").add_recording(recording)
    recording.space_description = ""
    agent_for("place").add_recording(recording)
