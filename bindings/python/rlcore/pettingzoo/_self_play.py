"""Matches in which an agent plays every seat, side by side."""

from typing import Any

import numpy as np

from ..agent import Agent
from ..gym.adapter import Adapter
from ._match import match_in
from ._seats import Seats


class SelfPlay:
    def __init__(self, seats: Seats, adapter: Adapter, seed: int) -> None:
        self.adapter = adapter
        self._players = len(seats.names)
        self._matches = [match_in(env, seats) for env in seats.envs]
        for number, match in enumerate(self._matches):
            match.restart(seed + number)

    def restart(self) -> None:
        for match in self._matches:
            match.restart()

    def advance(self, agent: Agent) -> int:
        """One move in every match. Returns the steps that the agent counts as its own."""
        before, count = agent.metric("steps"), len(self._matches)
        moves = self._moves(agent)
        rewards = [match.step(own) for match, own in zip(self._matches, moves, strict=True)]
        terminated, truncated, finals = np.zeros(count, np.bool_), np.zeros(count, np.bool_), None
        for number, match in enumerate(self._matches):
            if match.waiting:
                continue
            views = match.final_views()
            (truncated if views else terminated)[number] = True
            for seat, view in (views or {}).items():
                finals = np.zeros((count, self._players), self.adapter.spaces.row_dtype) if finals is None else finals
                finals[number, seat] = self.adapter.rows(*view)
            match.restart()
        agent.observe_matches(rewards, terminated, truncated, finals)
        return int(agent.metric("steps") - before)

    def _moves(self, agent: Agent) -> list[dict[int, Any]]:
        movers = [(number, seat) for number, match in enumerate(self._matches) for seat in match.waiting]
        rows = np.zeros(len(movers), self.adapter.spaces.row_dtype)
        for index, (number, seat) in enumerate(movers):
            rows[index] = self.adapter.rows(*self._matches[number].waiting[seat])
        actions = agent.act(rows, [number * self._players + seat for number, seat in movers])
        moves: list[dict[int, Any]] = [{} for _ in self._matches]
        for (number, seat), action in zip(movers, actions, strict=True):
            moves[number][seat] = self.adapter._actions.decode(action)
        return moves
