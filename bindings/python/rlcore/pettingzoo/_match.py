"""One way to play a match, whether its seats move by turns or at once."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pettingzoo import AECEnv

from ..errors import ArgumentError
from ._seats import Game, Seats


class View(NamedTuple):
    """What a seat is shown."""

    observation: Any
    info: Mapping[str, Any]


class Match(ABC):
    """`waiting` has the seats that are to move now, and none once the match is over."""

    def __init__(self, env: Game, seats: Seats) -> None:
        self._env: Any = env
        self._seats = seats
        self.waiting: dict[int, View] = {}
        self._moved: dict[int, View] = {}  # what each seat saw before its latest move
        self._left: dict[int, View | None] = {}  # with a final view if the seat was truncated

    def restart(self, seed: int | None = None) -> None:
        self._moved, self._left = {}, {}
        self._reset(seed)
        if not self.waiting:
            raise ArgumentError("no agent is to move after the environment's reset()")

    def step(self, actions: Mapping[int, Any]) -> NDArray[np.float64]:
        """Takes an action for each waiting seat, and returns a reward for every seat."""
        self._moved |= self.waiting
        self._rewards = np.zeros(len(self._seats.names))
        self._step({self._seats.names[seat]: action for seat, action in actions.items()})
        return self._rewards

    def final_views(self) -> dict[int, View] | None:
        """Those of the seats that moved, if the match that is over counts as truncated.

        A match has one end for all seats. Where theirs differ it terminates, or being knocked out would seem harmless.
        """
        views = {seat: view for seat in self._moved if (view := self._left.get(seat))}
        return views if len(views) == len(self._moved) else None

    def _earn(self, rewards: Mapping[Hashable, float]) -> None:
        for name, reward in rewards.items():
            self._rewards[self._seats.number_of(name)] += reward

    def _leave(self, name: Hashable, view: View, terminated: bool) -> None:
        seat = self._seats.number_of(name)
        shown = self._moved.get(seat) if view.observation is None else view
        self._left.setdefault(seat, None if terminated else shown)

    @abstractmethod
    def _reset(self, seed: int | None) -> None: ...

    @abstractmethod
    def _step(self, actions: dict[Hashable, Any]) -> None: ...


class ByTurns(Match):
    def _reset(self, seed: int | None) -> None:
        self._env.reset(seed=seed)
        self._rewards = np.zeros(len(self._seats.names))
        self._find_mover()

    def _step(self, actions: dict[Hashable, Any]) -> None:
        self._move(*actions.values())
        self._find_mover()

    def _move(self, action: Any) -> None:
        self._env.step(action)
        # last() would tell a seat only at its next turn. These sum to the same.
        self._earn(self._env.rewards)

    def _find_mover(self) -> None:
        """A seat that is done has one more turn, in which it sees its end and passes."""
        self.waiting = {}
        while self._env.agents:
            name = self._env.agent_selection
            seat = self._seats.number_of(name)
            observation, _, terminated, truncated, info = self._env.last()
            if not (terminated or truncated):
                self.waiting = {seat: View(observation, info)}
                return
            self._leave(name, View(observation, info), terminated)
            self._move(None)
            if name in self._env.agents:
                raise ArgumentError(f"{name!r} is done, but is still among the environment's agents after step(None)")


class AtOnce(Match):
    def _reset(self, seed: int | None) -> None:
        self._find_movers(*self._env.reset(seed=seed))

    def _step(self, actions: dict[Hashable, Any]) -> None:
        observations, rewards, terminations, truncations, infos = self._env.step(actions)
        self._earn(rewards)
        for name in self._seats.names:
            if terminations.get(name) or truncations.get(name):
                self._leave(name, View(observations.get(name), infos.get(name, {})), terminations.get(name))
        self._find_movers(observations, infos)

    def _find_movers(self, observations: Mapping[Hashable, Any], infos: Mapping[Hashable, Any]) -> None:
        self.waiting = {}
        for name in self._env.agents:
            if (seat := self._seats.number_of(name)) not in self._left:
                if name not in observations:
                    raise ArgumentError(f"{name!r} is among the environment's agents, but was given no observation")
                self.waiting[seat] = View(observations[name], infos.get(name, {}))


def match_in(env: Game, seats: Seats) -> Match:
    return ByTurns(env, seats) if isinstance(env, AECEnv) else AtOnce(env, seats)
