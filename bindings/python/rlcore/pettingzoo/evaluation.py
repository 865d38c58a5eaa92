"""Scores a policy against an opponent on a PettingZoo environment."""

from collections.abc import Callable, Collection, Hashable, Mapping
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._convert import integer, seed_value
from ..errors import ArgumentError
from ..gym.adapter import Adapter
from ..gym.evaluation import _STEP_LIMIT
from ..policy import Policy
from ._match import match_in
from ._seats import Games, seats_of
from .player import Player

Script: TypeAlias = Callable[[Hashable, Any, Mapping[str, Any]], Any]


def evaluate(
    policy: Policy,
    env: Games,
    episodes: int = 100,
    *,
    opponent: Policy | Script | None = None,
    seats: Collection[Hashable] | None = None,
    seed: int = 0,
    time_limit: int = _STEP_LIMIT,
    channels_last: bool | None = None,
) -> NDArray[np.float64]:
    """The returns of a copy of `policy` in whole matches, of at most `time_limit` steps of the (first) environment.

    It takes each seat in turn, or else all the `seats` that are named, for their mean return. The `opponent` plays the
    others: a policy, a function like Player.act(), or by default legal moves at random.
    """
    table, seed = seats_of(env), seed_value(seed)
    returns, limit = np.zeros(integer("episodes", episodes, 1)), integer("time_limit", time_limit, 1)
    if seats is not None and (isinstance(seats, str) or not len(seats)):
        raise ArgumentError(f"seats is {seats!r}, but must list some of {table.names}")
    named = sorted({table.number_of(name) for name in seats or ()})
    players, random = [Player(policy, env, seed=seed, channels_last=channels_last)], np.random.default_rng(seed)
    script: Script
    if isinstance(opponent, Policy):
        players.append(Player(opponent, env, seed=int(random.integers(2**63)), channels_last=channels_last))
        script = players[1].act
    elif opponent is None:
        script = partial(_random_move, players[0]._adapter, random)
    elif callable(opponent):
        script = opponent
    else:
        raise ArgumentError(f"opponent is {opponent!r}, but must be a Policy, a function or None")

    match = match_in(table.envs[0], table)
    for episode in range(returns.size):
        own = named or [episode % len(table.names)]
        match.restart(None if episode else seed)
        for player in players:
            player.reset()
        for _ in range(limit):
            actions = {
                seat: (players[0].act if seat in own else script)(table.names[seat], *view)
                for seat, view in match.waiting.items()
            }
            returns[episode] += match.step(actions)[own].mean()
            if not match.waiting:
                break
    return returns


def _random_move(
    adapter: Adapter, random: np.random.Generator, name: Hashable, observation: Any, info: Mapping[str, Any]
) -> Any:
    spaces = adapter.spaces
    draws = random.random(sum(spaces.discrete_actions))
    parts = np.split(draws, np.cumsum(spaces.discrete_actions, dtype=np.int64))[:-1]
    if spaces.action_mask or spaces.entity_choices:
        row = adapter.rows(observation, info)
        draws[np.flatnonzero(row["mask"] == 0)] = -1
        for own, number in zip(parts, spaces.entity_choices, strict=False):
            if number >= 0:
                entries = spaces._lists[number]
                own[len(own) - entries.room + int(row[entries.count_field]) :] = -1
    choices = [own.argmax() for own in parts]
    return adapter.actions(np.array([*choices, *random.uniform(spaces.action_low, spaces.action_high)], np.float32))
