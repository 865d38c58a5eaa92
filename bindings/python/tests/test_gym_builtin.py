from typing import Any

import gymnasium
import numpy as np
import pytest
import rlcore
import rlcore.gym
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers import RescaleObservation

pytestmark = pytest.mark.filterwarnings("ignore:.*is out of date")

ONE_PLAYER = [name for name in rlcore.environments() if rlcore.Env(name).players == 1]


@pytest.mark.filterwarnings(
    "error", "ignore:.*symmetric and normalized", "ignore:.*is out of date", "ignore:.*infinity"
)
@pytest.mark.parametrize("name", ONE_PLAYER)
def test_builtin_environments_pass_check_env(name: str) -> None:
    env = gymnasium.make(f"rlcore/{name.replace('/', '-')}", render_mode="rgb_array")
    assert env.spec.max_episode_steps == rlcore.Env(name).time_limit
    check_env(env.unwrapped)


def test_a_builtin_episode_ends_with_its_own_observation() -> None:
    env = gymnasium.make("rlcore/CartPole-v1")
    env.reset(seed=0)
    while not (step := env.step(1))[2]:
        pass
    assert abs(step[0][2]) > np.radians(12)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(1)


@pytest.mark.parametrize("name", [name for name in rlcore.environments() if name in gymnasium.registry])
def test_spaces_and_starts_are_the_namesakes(name: str) -> None:
    ours, theirs = gymnasium.make(f"rlcore/{name}"), gymnasium.make(name)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    choices = [{"x_init": 0.1, "y_init": 5}, {"y_init": 0}] if "Pendulum" in name else [{"low": -0.7, "high": -0.65}]
    for seed, options in enumerate([None, {}, *choices, *([] if "Pendulum" in name else [{"high": 0.2}])]):
        np.testing.assert_allclose(
            ours.reset(seed=seed, options=options)[0], theirs.reset(seed=seed, options=options)[0], atol=1e-6
        )
        action = theirs.action_space.sample()
        np.testing.assert_allclose(ours.step(action)[0], theirs.step(action)[0], atol=1e-5)


@pytest.mark.parametrize("name", ONE_PLAYER)
def test_observations_stay_within_their_bounds(name: str) -> None:
    env = gymnasium.make(f"rlcore/{name.replace('/', '-')}")
    env.reset(seed=0)
    env.action_space.seed(0)
    for _ in range(300):
        observation, _, terminated, truncated, _ = env.step(env.action_space.sample())
        assert observation in env.observation_space
        if terminated or truncated:
            assert env.reset()[0] in env.observation_space


def test_a_rescaled_pendulum_keeps_its_observations() -> None:
    env = RescaleObservation(gymnasium.make("rlcore/Pendulum-v1"), np.float32(-1), np.float32(1))
    np.testing.assert_allclose(env.reset(seed=1)[0] * [1, 1, 8], env.unwrapped.reset(seed=1)[0], atol=1e-5)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("Pendulum-v1", {"low": 0}, "no reset option 'low'; it takes x_init and y_init"),
        ("Pendulum-v1", {"y_init": 8.001}, "angular velocity is -8.001"),
        ("CartPole-v1", {"low": 1}, "lower bound above"),
        ("CartPole-v1", {"low": "near"}, "must be one number"),
        ("CartPole-v1", {"low": np.nan}, "must be finite"),
        ("bsuite-Catch", {"low": 0}, "it takes none"),
    ],
)
def test_options_that_cannot_be_honoured_change_nothing(name: str, options: dict[str, Any], message: str) -> None:
    env, spared = (gymnasium.make(f"rlcore/{name}") for _ in range(2))
    env.reset(seed=0)
    spared.reset(seed=0)
    with pytest.raises(rlcore.ArgumentError, match=message):
        env.reset(options=options)
    action = env.action_space.sample()
    assert np.array_equal(env.step(action)[0], spared.step(action)[0])


def test_games_of_several_players_are_not_offered() -> None:
    for name in rlcore.environments().keys() - ONE_PLAYER:
        assert f"rlcore/{name}" not in gymnasium.registry
        with pytest.raises(rlcore.ArgumentError, match="players, but Gymnasium has one"):
            rlcore.gym.BuiltinEnv(name)
