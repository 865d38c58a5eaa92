import subprocess
import sys
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium
import minari
import numpy as np
import pytest
import rlcore.gym
import rlcore.minari
from gymnasium import spaces
from minari.data_collector import EpisodeBuffer

# Minari asks for an author, a link and so on.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(autouse=True)
def datasets_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))


class Sampler(gymnasium.Env[Any, Any]):
    """Episodes of three steps, which keeps all that it showed and was told."""

    def __init__(self, observation_space: Any, action_space: Any, mask: Callable[[int], Any] | None = None) -> None:
        self.observation_space, self.action_space, self.mask = observation_space, action_space, mask
        self.shown: list[Any] = []
        self.told: list[Any] = []

    def show(self) -> tuple[Any, dict[str, Any]]:
        self.shown.append(self.observation_space.sample())
        return self.shown[-1], {"action_mask": self.mask(len(self.told))} if self.mask else {}

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        self.observation_space.seed(seed)
        self.shown, self.told = [], []
        return self.show()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        self.told.append(action)
        observation, info = self.show()
        return observation, len(self.told), False, len(self.told) == 3, info


def collect(env: Any, choose: Callable[[Any], Any], episodes: int = 1, **options: Any) -> Any:
    collector = minari.DataCollector(env, **options)
    for seed in range(episodes):
        (observation, _), ends = collector.reset(seed=seed), [False]
        while not any(ends):
            observation, _, *ends, _ = collector.step(choose(observation))
    return collector.create_dataset("tiny-v0")


def from_buffers(*buffers: dict[str, Any]) -> tuple[Any, rlcore.Agent]:
    """Observations count up from 0, and each action is a float64 from -0.1 to 0.1."""
    env = Sampler(spaces.Box(0, 9, (1,)), spaces.Box(-0.1, 0.1, (1,), np.float64))
    usual = {"actions": np.zeros((3, 1)), "terminations": [False] * 3, "truncations": [False] * 3}
    episodes = [
        EpisodeBuffer(observations=np.arange(4.0)[:, None], rewards=[1, 2, 3], **usual | own) for own in buffers
    ]
    dataset = minari.create_dataset_from_buffers(
        "tiny-v0", episodes, observation_space=env.observation_space, action_space=env.action_space
    )
    return dataset, rlcore.gym.make_agent(env, "bc")


def test_an_agent_learns_cartpole_from_a_dataset() -> None:
    env = gymnasium.make("CartPole-v1", max_episode_steps=200)
    dataset = collect(env, lambda observation: int(observation @ [0.1, 0.5, 10, 2] > 0), episodes=4)
    agent = rlcore.gym.make_agent(env, "bc")
    recording = rlcore.minari.read("tiny-v0", agent)
    assert (len(recording), recording.steps) == (4, dataset.total_steps)
    assert np.array_equal(recording[3].observations, dataset[3].observations)
    assert rlcore.gym.evaluate(agent.policy(), env, episodes=5).mean() < 100
    agent.add_recording(recording)
    agent.learn()
    assert rlcore.gym.evaluate(agent.policy(), env, episodes=5).mean() > 180


def test_nested_spaces_are_laid_out_as_the_agent_knows_them() -> None:
    seen = {"view": spaces.Box(0, 255, (5, 4, 3), np.uint8), "at": spaces.Tuple([spaces.Discrete(3, start=1)])}
    done = {
        "push": spaces.Box(-2, 2, (2,)),
        "pick": spaces.Tuple([spaces.Discrete(3, start=-1), spaces.MultiBinary(2), spaces.MultiDiscrete([2, 4])]),
        "gear": spaces.Box(5, 7, (), np.int64),
    }
    env = Sampler(spaces.Dict(OrderedDict(seen)), spaces.Dict(OrderedDict(done), seed=1))
    reordered = Sampler(*(spaces.Dict(OrderedDict(reversed(parts.items()))) for parts in (seen, done)))
    agent = rlcore.gym.make_agent(reordered, "bc")
    recording = rlcore.minari.read(collect(env, lambda _: env.action_space.sample()), agent)
    agent.add_recording(recording)

    adapter, (episode,) = rlcore.gym.Adapter(env.observation_space, env.action_space, trained=agent), recording
    assert np.array_equal(episode.observations, np.stack([adapter.rows(each) for each in env.shown]))
    for row, action in zip(episode.actions, env.told, strict=True):
        np.testing.assert_equal(adapter.actions(row), action)
        assert np.array_equal(adapter.action_rows(action), row)
    assert episode.rewards.tolist() == [1, 2, 3]


@pytest.mark.parametrize("form", ["flat", "tuple", "dict"])
def test_masks_come_from_the_infos(form: str) -> None:
    def mask(step: int) -> Any:
        first, second = np.int8([1, step % 2]), np.int8([1, 0, step // 2])
        return {"flat": np.r_[first, second], "tuple": (first, second), "dict": {"a": first, "b": second}}[form]

    choices = spaces.Discrete(2), spaces.Discrete(3)
    actions = spaces.Dict(a=choices[0], b=choices[1]) if form == "dict" else spaces.Tuple(choices)
    env = Sampler(spaces.Box(0, 1, (2,)), actions, mask)
    dataset = collect(env, lambda _: {"a": 0, "b": 0} if form == "dict" else (0, 0), record_infos=True)
    (episode,) = rlcore.minari.read(dataset, rlcore.gym.make_agent(env, "bc"))
    assert episode.observations["mask"].tolist() == [[1, step % 2, 1, 0, step // 2] for step in range(4)]
    (episode,) = rlcore.minari.read(dataset, rlcore.gym.make_agent(env, "bc", action_mask=False))
    assert episode.observations.shape == (4, 2)


def test_ends_are_kept() -> None:
    last, middle = [False, False, True], [False, True, False]
    recording = rlcore.minari.read(
        *from_buffers(
            {"terminations": last},
            {"truncations": last},
            {"terminations": last, "truncations": last},
            {},
            {"terminations": middle},
        )
    )
    terminated, truncated = ([0, 1, 2], [1, 2, 3], True), ([0, 1, 2, 3], [1, 2, 3], False)
    found = [(each.observations.ravel().tolist(), each.rewards.tolist(), each.terminated) for each in recording]
    assert found == [terminated, truncated, terminated, truncated, ([0, 1], [1, 2], True), ([2, 3], [3], False)]


def test_actions_are_clipped_by_a_hair_or_on_request() -> None:
    dataset, agent = from_buffers(*({"actions": np.array([[-0.1], [0.05], [most]])} for most in (0.10001, 0.5, np.nan)))

    def read(index: int, clip: bool = False) -> Any:
        chosen = dataset.filter_episodes(lambda episode: episode.id == index)
        return rlcore.minari.read(chosen, agent, clip_actions=clip)[0].actions.ravel().tolist()

    assert read(0) == read(1, clip=True) == np.float32([-0.1, 0.05, 0.1]).tolist()
    with pytest.raises(rlcore.ArgumentError, match=r"in episode 1 of tiny-v0, action holds 0\.5, which is outside"):
        read(1)
    with pytest.raises(rlcore.ArgumentError, match="action holds nan"):
        read(2, clip=True)


def test_what_does_not_fit_is_refused() -> None:
    dataset, agent = from_buffers({})
    with pytest.raises(rlcore.ArgumentError, match="observation_shape is"):
        rlcore.minari.read(dataset, rlcore.gym.make_agent(gymnasium.make("Pendulum-v1"), "bc"))
    with pytest.raises(rlcore.ArgumentError, match="must be a MinariDataset"):
        rlcore.minari.read([dataset[0]], agent)
    with pytest.raises(rlcore.ArgumentError, match="action holds 3, which is outside its space"):
        rlcore.gym.Adapter(spaces.Discrete(2), spaces.Discrete(2, start=1)).action_rows(3)


def test_nothing_else_imports_minari() -> None:
    script = "import sys, rlcore.gym, rlcore.onnx; sys.exit('minari' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
