"""An agent with several players, in a loop of one's own."""

from typing import Any

import numpy as np
import pytest
import rlcore

HEAPS = np.eye(5, dtype=np.float32)


def nim_agent(**settings: Any) -> rlcore.Agent:
    return rlcore.Agent("ppo", observation_shape=5, discrete_actions=2, players=2, slots=32, hidden=16, **settings)


def test_nim_is_learned_and_temperature_weakens_a_past_self() -> None:
    """Each takes one or two of up to five stones, and the last stone wins."""
    agent, random, matches = nim_agent(), np.random.default_rng(0), np.arange(16)
    stones, seats = random.integers(1, 6, 16), np.zeros(16, np.int64)
    for _ in range(3000):
        stones -= 1 + agent.act(HEAPS[stones - 1], 2 * matches + seats)[:, 0].astype(np.int64)
        over = stones <= 0
        agent.observe_matches(np.outer(over * (1 - 2 * seats), [1, -1]), over)
        agent.learn()
        stones, seats = np.where(over, random.integers(1, 6, 16), stones), np.where(over, 0, 1 - seats)

    def wins(policy: rlcore.Policy) -> float:
        return float(np.mean([policy.act(HEAPS[3:])[:, 0] == [0, 1] for _ in range(200)]))

    members = int(agent.metric("pool_members"))
    oldest, newest = agent.policy_from_pool(0), agent.policy_from_pool(-1)
    assert newest.weights_hash == agent.policy_from_pool(members - 1).weights_hash
    assert newest.config["rating"] > oldest.config["rating"]
    assert wins(agent.policy()) > 0.8 and wins(newest) > 0.8
    newest.set(temperature=100)
    assert wins(newest) < 0.65
    for index in (members, -members - 1):
        with pytest.raises(rlcore.ArgumentError, match=f"index is {index}, but the pool has {members}"):
            agent.policy_from_pool(index)


@pytest.mark.parametrize("shape", [(2, 2, 5), (4, 5)])
def test_a_seat_that_has_not_acted_is_passed_over(shape: tuple[int, ...]) -> None:
    agent = nim_agent()
    agent.act(HEAPS[:2], [7, 2])
    agent.observe_matches([9, 1], matches=3)
    agent.observe_matches([[9, 2], [3, 9]], truncated=True, final_observations=np.zeros(shape), matches=[3, 1])
    assert (agent.metric("episodes"), agent.metric("episode_return")) == (2, 3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"rewards": 1}, r"rewards has the shape \(\)"),
        ({"rewards": [[1], [1]]}, r"must have \(2,\)"),
        ({"rewards": ["a", "b"]}, "real numbers"),
        ({"rewards": np.zeros((17, 2))}, "count is 17"),
        ({"terminated": [True, False]}, "terminated is bool of shape"),
        ({"truncated": True}, "final_observations"),
        ({"truncated": True, "final_observations": HEAPS[0]}, "has 1 rows, but rewards has 2"),
        ({"truncated": True, "final_observations": np.zeros((1, 2, 4))}, "final_observations has the shape"),
        ({"matches": [0, 1]}, "matches has 2 entries"),
        ({"matches": [16]}, r"matches\[0\] is 16"),
    ],
)
def test_wrong_arguments_are_refused(arguments: dict[str, Any], message: str) -> None:
    agent = nim_agent()
    agent.act(HEAPS[0])
    with pytest.raises(rlcore.ArgumentError, match=message):
        agent.observe_matches(**{"rewards": [1, -1], **arguments})


def test_one_player_and_several_refuse_each_others_calls() -> None:
    alone = rlcore.Agent("ppo", observation_shape=5, discrete_actions=2)
    with pytest.raises(rlcore.ArgumentError, match="players is 1"):
        alone.observe_matches([1])
    with pytest.raises(rlcore.ArgumentError, match="players is 1"):
        alone.policy_from_pool(-1)
    with pytest.raises(rlcore.Error, match="observe_matches"):
        nim_agent().observe(1)


@pytest.mark.parametrize("name", [name for name in rlcore.environments() if rlcore.Env(name).players > 1])
def test_built_in_games_have_an_axis_of_seats(name: str) -> None:
    env = rlcore.Env(name, 3)
    agent, observations = rlcore.Agent("ppo", **env.settings), env.reset()
    actions = np.zeros((3, env.players, env.spaces.action_size))
    while agent.metric("episodes") < 12:
        moving = env.movers()
        actions[moving] = agent.act(observations[moving], np.flatnonzero(moving))
        observations, *outcome = env.step(actions)
        agent.observe_matches(*outcome)
    assert np.array_equal(env.set_state(env.get_state(2), 2), observations[2])
    assert env.opponents[0] == "random" and agent.policy().evaluate(env, 2).shape == (2,)
    with pytest.raises(rlcore.ArgumentError, match="actions has the shape"):
        env.step(actions[:, 0])
