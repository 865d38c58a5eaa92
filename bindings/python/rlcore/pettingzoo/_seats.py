"""Checks that one agent can play every seat of some environments. What PettingZoo calls an agent is a seat here."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple, TypeAlias

import gymnasium
from pettingzoo import AECEnv, ParallelEnv

from ..errors import ArgumentError

Game: TypeAlias = "AECEnv[Any, Any, Any] | ParallelEnv[Any, Any, Any]"
Games: TypeAlias = "Game | Sequence[Game]"

_MOST_PLAYERS = 8


class Seats(NamedTuple):
    envs: list[Game]
    names: list[Hashable]
    spaces: tuple[gymnasium.Space[Any], gymnasium.Space[Any]]  # of observations and of actions

    def number_of(self, name: Hashable) -> int:
        if name not in self.names:
            raise ArgumentError(f"there is no agent {name!r}; the possible_agents are {self.names}")
        return self.names.index(name)


def seats_of(env: Games) -> Seats:
    envs = list(env) if isinstance(env, Sequence) else [env]
    if not envs or not all(isinstance(each, AECEnv | ParallelEnv) for each in envs):
        raise ArgumentError(f"env is {env!r}, but must be PettingZoo's AECEnv or ParallelEnv, or a list of them")
    if len({id(each.unwrapped) for each in envs}) < len(envs):
        raise ArgumentError("env lists an environment twice, but each match needs its own")
    names = _names(envs[0])
    if not 2 <= len(names) <= _MOST_PLAYERS:
        raise ArgumentError(f"the environment has {len(names)} possible_agents, but must have 2 to {_MOST_PLAYERS}")
    spaces = envs[0].observation_space(names[0]), envs[0].action_space(names[0])
    for index, each in enumerate(envs):
        if _names(each) != names:
            raise ArgumentError(f"env[{index}] has the possible_agents {_names(each)}, but env[0] has {names}")
        for name in names:
            own = each.observation_space(name), each.action_space(name)
            for kind, space, first in zip(("observation", "action"), own, spaces, strict=True):
                if space != first:
                    raise ArgumentError(
                        f"the {kind} space of {name!r}{f' in env[{index}]' if index else ''} is {space}, but that of "
                        f"{names[0]!r} is {first}; one network plays every seat, so pad them to be the same"
                    )
    return Seats(envs, names, spaces)


def _names(env: Game) -> list[Hashable]:
    if not hasattr(env, "possible_agents"):
        raise ArgumentError("the environment has no possible_agents, but its seats must be known in advance")
    return list(env.possible_agents)
