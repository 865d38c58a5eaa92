"""Self-play on PettingZoo's own games, and on a small one that leaves nothing to chance."""

from collections.abc import Callable
from typing import Any
from unittest.mock import Mock

import gymnasium
import numpy as np
import pettingzoo
import pytest
import rlcore
import rlcore.gym
from gymnasium.spaces import Box, Discrete, Sequence
from pettingzoo.utils.conversions import parallel_to_aec
from rlcore.pettingzoo import Player, evaluate, make_agent, train


class Relay(pettingzoo.ParallelEnv):
    """Seat i earns i + 1 in each of its `lives[i]` steps. Only the action that `info` allows is legal."""

    def __init__(self, lives: tuple[int, ...] = (1, 3, 2), cut: tuple[int, ...] = ()) -> None:
        self.metadata, self.render_mode = {"name": "relay"}, None
        self.possible_agents = [f"runner_{seat}" for seat in range(len(lives))]
        self.lives, self.cut = lives, cut

    def observation_space(self, name: str) -> gymnasium.Space[Any]:
        return Box(0, 9, (2,))

    def action_space(self, name: str) -> gymnasium.Space[Any]:
        return Discrete(3)

    def reset(self, seed: int | None = None, options: Any = None) -> Any:
        self.agents, self.time = self.possible_agents[:], 0
        return self.views()

    def views(self) -> Any:
        observations = {name: np.array([int(name[-1]), self.time], np.float32) for name in self.agents}
        return observations, {name: {"action_mask": np.arange(3) == self.time % 3} for name in self.agents}

    def step(self, actions: dict[str, int]) -> Any:
        assert all(actions[name] == self.time % 3 for name in self.agents)
        self.time += 1
        seats, (observations, infos) = {name: int(name[-1]) for name in self.agents}, self.views()
        self.agents = [name for name, seat in seats.items() if self.time < self.lives[seat]]
        cut = {name: name not in self.agents and seat in self.cut for name, seat in seats.items()}
        out = {name: name not in self.agents and not cut[name] for name in seats}
        return observations, {name: seat + 1 for name, seat in seats.items()}, out, cut, infos


both_kinds = pytest.mark.parametrize("kind", [lambda env: env, parallel_to_aec], ids=["parallel", "aec"])


def tic_tac_toe() -> Any:
    return pettingzoo.make("aec", "classic/tictactoe_v3")


def test_tic_tac_toe_is_learned_and_played() -> None:
    envs = [tic_tac_toe() for _ in range(16)]
    agent = make_agent(envs, "ppo")
    train(agent, envs, 30_000, progress=False)
    policy = rlcore.Policy.from_bytes(agent.policy().to_bytes())
    assert evaluate(policy, envs, 200).mean() > 0.5
    weak = agent.policy_from_pool(-1)
    weak.set(temperature=100)
    assert evaluate(policy, envs, 100, opponent=weak).mean() > 0.4

    env, player = envs[0], Player(weak, envs[0])
    env.reset()
    for name in env.agent_iter():
        observation, _, terminated, truncated, _ = env.last()
        assert not truncated  # which an illegal move would be
        env.step(None if terminated else player.act(name, observation))


@pytest.mark.parametrize("kind", ["aec", "parallel"])
def test_rock_paper_scissors_is_truncated_and_has_no_winner(kind: str, capsys: pytest.CaptureFixture[str]) -> None:
    env = pettingzoo.make(kind, "classic/rps_v2", max_cycles=5)
    agent = make_agent(env, "ppo", pool_share=0)
    train(agent, env, 100)
    assert "rating" in capsys.readouterr().err
    assert (agent.metric("episodes"), agent.metric("episode_length"), agent.metric("episode_return")) == (20, 5, 0)
    policy = agent.policy()
    policy.set(sample=False)
    scores = [evaluate(policy, env, 2, opponent=lambda *_, move=move: move) for move in range(3)]
    assert all(first == second for first, second in scores) and np.any(scores)


@both_kinds
@pytest.mark.parametrize(("cut", "truncated"), [((), False), ((1, 2), False), ((0, 1, 2), True)])
def test_seats_that_leave_early_keep_their_rewards_and_final_observations(
    kind: Callable[[Relay], Any], cut: tuple[int, ...], truncated: bool, monkeypatch: pytest.MonkeyPatch
) -> None:
    envs = [kind(Relay(cut=cut)) for _ in range(2)]
    agent = make_agent(envs, "ppo")
    monkeypatch.setattr(agent, "observe_matches", observe := Mock(wraps=agent.observe_matches))
    train(agent, envs, 12, progress=False)
    calls = [call.args for call in observe.call_args_list]
    assert np.sum([call[0] for call in calls], axis=0).tolist() == [[1, 6, 6]] * 2
    assert not np.any([call[1:3] for call in calls[:-1]])
    assert np.array_equal(calls[-1][1:3], [[not truncated] * 2, [truncated] * 2])
    if truncated:
        assert calls[-1][3]["observation"].tolist() == [[[0, 1], [1, 3], [2, 2]]] * 2
    assert (agent.metric("episodes"), agent.metric("episode_return")) == (6, pytest.approx(13 / 3))


@both_kinds
def test_evaluation_takes_each_seat_in_turn_or_the_named_ones(kind: Callable[[Relay], Any]) -> None:
    env = kind(Relay())
    policy = make_agent(env, "dqn").policy()
    assert evaluate(policy, env, 4).tolist() == [1, 6, 6, 1]
    assert evaluate(policy, env, 1, opponent=policy, seats=["runner_0", "runner_1"]) == [3.5]
    assert evaluate(policy, env, 2, time_limit=1)[1] <= 2
    with pytest.raises(rlcore.ArgumentError, match="there is no agent 'walker'"):
        evaluate(policy, env, seats=["walker"])
    with pytest.raises(rlcore.ArgumentError, match="info is missing"):
        Player(policy, env).act("runner_0", np.zeros(2))


def test_continuous_actions() -> None:
    class Throw(Relay):
        def action_space(self, name: str) -> gymnasium.Space[Any]:
            return Box(2, 3, (2,))

        def step(self, actions: dict[str, Any]) -> Any:
            assert all(self.action_space(name).contains(action) for name, action in actions.items())
            return super().step(dict.fromkeys(actions, self.time % 3))

    agent = make_agent(env := Throw(), "sac", hidden=8)
    train(agent, env, 60, progress=False)
    assert evaluate(agent.policy(), env, 1) == [1]


def test_short_calls_equal_a_long_one() -> None:
    def trained(*calls: int) -> bytes:
        envs = [tic_tac_toe() for _ in range(3)]
        agent = make_agent(envs, "ppo", pool_interval=100)
        for steps in calls:
            train(agent, envs[:], steps, progress=False)
        return agent.to_bytes()

    assert trained(1000) == trained(101, 499, 400)


def test_a_callback_cannot_play_in_the_running_matches() -> None:
    agent = make_agent(envs := [Relay(), Relay()], "ppo")
    with pytest.raises(rlcore.OrderError, match="give its callback another"):
        train(agent, envs, 10, progress=False, callback=lambda agent: evaluate(agent.policy(), envs[1]))
    train(agent, envs, 10, progress=False)


class Uneven(Relay):
    def action_space(self, name: str) -> gymnasium.Space[Any]:
        return Discrete(4 if name == "runner_2" else 3)


@pytest.mark.parametrize(
    ("env", "message"),
    [
        (Uneven(), r"action space of 'runner_2' is Discrete\(4\), but that of 'runner_0' is Discrete\(3\)"),
        ([Relay(), Uneven()], r"'runner_2' in env\[1\]"),
        ([Relay(), Relay((1, 1))], r"env\[1\] has the possible_agents"),
        (Relay((1,) * 9), "9 possible_agents, but must have 2 to 8"),
        (Relay((1,)), "1 possible_agents"),
        ([Relay()] * 2, "twice"),
        (pettingzoo.ParallelEnv(), "no possible_agents"),
        ([], "AECEnv or ParallelEnv"),
        (gymnasium.make("CartPole-v1"), "AECEnv or ParallelEnv"),
    ],
)
def test_what_one_agent_cannot_play_is_refused(env: Any, message: str) -> None:
    with pytest.raises(rlcore.ArgumentError, match=message):
        make_agent(env, "ppo")


def test_an_agent_is_refused_where_its_seats_do_not_fit() -> None:
    agent = make_agent(Relay(), "ppo")
    with pytest.raises(rlcore.ArgumentError, match="2 possible_agents, but players is 3"):
        train(agent, Relay((1, 1)))
    with pytest.raises(rlcore.ArgumentError, match="6 seats, but the setting slots is 3"):
        train(agent, [Relay(), Relay()])
    with pytest.raises(rlcore.ArgumentError, match=r"see rlcore\.pettingzoo"):
        rlcore.gym.train(agent, gymnasium.make("CartPole-v1"))


class HighCard(pettingzoo.ParallelEnv):
    """Each seat plays a card from its hand, and wins the difference. A card that it does not hold is an IndexError."""

    def __init__(self, seed: int) -> None:
        self.possible_agents, self.random = ["north", "south"], np.random.default_rng(seed)

    def observation_space(self, agent: str) -> Any:
        return Sequence(Box(0, 1, (1,)), stack=True)

    def action_space(self, agent: str) -> Any:
        return Discrete(4)

    def reset(self, seed: int | None = None, options: Any = None) -> Any:
        self.agents = self.possible_agents
        self.hands = {name: self.random.random((self.random.integers(1, 5), 1), np.float32) for name in self.agents}
        return self.hands, {}

    def step(self, actions: dict[str, int]) -> Any:
        lead = float(self.hands["north"][actions["north"], 0] - self.hands["south"][actions["south"], 0])
        self.agents = []
        return self.hands, {"north": lead, "south": -lead}, dict.fromkeys(self.hands, True), {}, {}


def test_seats_and_a_random_opponent_choose_among_the_entries_that_they_have() -> None:
    games = [HighCard(seed) for seed in range(4)]
    agent = make_agent(games, "ppo", room=4, entity_choices=0, total_steps=3000)
    train(agent, games, progress=False)
    assert evaluate(agent.policy(), games, 500).mean() > 0.1
