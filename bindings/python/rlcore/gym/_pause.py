"""Keeps the running episodes between two calls of train(), so that short calls add up to a long one."""

import weakref
from collections.abc import Sequence
from typing import Protocol

from ..agent import Agent
from ._watch import Watch
from .adapter import Adapter


class Episodes(Protocol):
    """Those that are running in some environments."""

    adapter: Adapter

    def advance(self, agent: Agent) -> int:
        """Has the agent act and observe once, and returns its steps."""

    def restart(self) -> None: ...


class Pause:
    """`surplus` is the steps by which the last call overshot, as copies step together."""

    def __init__(self, agent: Agent, envs: Sequence[object], episodes: Episodes, surplus: float) -> None:
        self.envs, self.episodes, self.surplus = envs, episodes, surplus
        self.slot_calls = agent._slot_calls
        self.watch = Watch(envs)
        weakref.finalize(self, self.watch.stop)


_pauses: weakref.WeakKeyDictionary[Agent, Pause] = weakref.WeakKeyDictionary()


def pause(agent: Agent, envs: Sequence[object], episodes: Episodes, surplus: float) -> None:
    _pauses[agent] = Pause(agent, envs, episodes, surplus)


def resume(agent: Agent, envs: Sequence[object]) -> Pause | None:
    """The agent's pause, if that was on `envs`, and nothing else has played with any of them since."""
    paused = _pauses.pop(agent, None)
    if paused is None:
        return None
    paused.watch.stop()
    same = list(map(id, paused.envs)) == list(map(id, envs))
    intact = same and not paused.watch.touched and paused.slot_calls == agent._slot_calls
    return paused if intact else None
