"""The built-in environments."""

import ctypes
from dataclasses import asdict
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _c
from ._convert import integer, listed, numbers, seed_value, text
from ._handle import Handle, created
from .config import Config
from .spaces import Spaces


class Step(NamedTuple):
    """What followed a step. After `observations` come the arguments of Agent.observe() or observe_matches()."""

    observations: NDArray[Any]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    final_observations: NDArray[Any]


class Env(Handle):
    """Copies of a built-in environment, such as `Env("CartPole-v1", 8)`, that step together.

    With several `players`, a copy is a match. Observations, actions and rewards then have an axis of seats as well.
    """

    def __init__(self, name: str, count: int = 1, seed: int = 0) -> None:
        self._count = integer("count", count)
        self._own(created(_c.env_create, None, text("name", name), self._count, seed_value(seed)), _c.env_destroy)
        config = Config("ppo")
        self._call(lambda env: config._call(partial(_c.env_write_spaces, env)))
        self._spaces = Spaces.of(config)
        self._players = self._get(_c.ENV_PLAYERS)
        self._seat_axis = (self._players,) if self._players > 1 else ()

    def _get(self, fact: int) -> int:
        return int(self._read(ctypes.c_int32, _c.env_get, fact))

    @property
    def name(self) -> str:
        return str(self._call(_c.env_kind).decode())

    @property
    def count(self) -> int:
        return self._count

    @property
    def players(self) -> int:
        return self._players

    @property
    def opponents(self) -> list[str]:
        """The fixed opponents that Policy.evaluate() plays against, if there are several players."""
        return listed(partial(self._call, _c.env_opponent_name))

    @property
    def spaces(self) -> Spaces:
        return self._spaces

    @property
    def settings(self) -> dict[str, Any]:
        """The spaces, `slots` and any `players`, as in `Agent("ppo", **env.settings)`."""
        players = {"players": self._players} if self._players > 1 else {}
        return {**asdict(self._spaces), "slots": self._count * self._players, **players}

    @property
    def frames_per_second(self) -> int:
        return self._get(_c.ENV_FRAMES_PER_SECOND)

    @property
    def time_limit(self) -> int | None:
        """Steps after which an episode is truncated, or None."""
        steps = self._get(_c.ENV_TIME_LIMIT)
        return None if steps == _c.NO_LIMIT else steps

    @time_limit.setter
    def time_limit(self, steps: int | None) -> None:
        self._call(_c.env_set_time_limit, _c.NO_LIMIT if steps is None else integer("time_limit", steps))

    def reset(self, seed: int | None = None) -> NDArray[Any]:
        """Starts an episode in every copy, and returns [count] observations."""
        if seed is not None:
            self._call(_c.env_seed, seed_value(seed))
        observations = self._spaces._blank(self._count, *self._seat_axis)
        self._call(_c.env_reset_matches, self._players, observations.ctypes)
        return observations

    def movers(self) -> NDArray[np.bool_]:
        """[count, players]: the seats that have a move. np.flatnonzero() of it gives their slots."""
        moving = np.zeros((self._count, self._players), np.bool_)
        for index, seats in enumerate(moving):
            self._call(_c.env_get_movers, index, seats.ctypes)
        return moving

    def step(self, actions: ArrayLike) -> Step:
        """Takes [count, action_size] actions. A copy whose episode ends starts its next one at once."""
        shape = (self._count, *self._seat_axis)
        rows = numbers("actions", actions, np.float32, (*shape, self._spaces.action_size))
        rewards, ends = np.empty(shape, np.float32), np.empty(self._count, np.uint8)
        observations, finals = self._spaces._blank(*shape), self._spaces._blank(*shape)
        self._call(_c.env_step, rows.ctypes, rewards.ctypes, finals.ctypes, ends.ctypes, observations.ctypes)
        return Step(observations, rewards, (ends & _c.END_TERMINATED) > 0, (ends & _c.END_TRUNCATED) > 0, finals)

    def get_state(self, index: int = 0) -> NDArray[np.float64]:
        state = np.empty(self._get(_c.ENV_STATE_SIZE))
        self._call(_c.env_get_state, integer("index", index), state.ctypes)
        return state

    def set_state(self, state: ArrayLike, index: int = 0) -> NDArray[Any]:
        """Puts the running episode of one copy in `state`, and returns its observation."""
        values = numbers("state", state, np.float64, (self._get(_c.ENV_STATE_SIZE),))
        observation = self._spaces._blank(*self._seat_axis)
        self._call(_c.env_set_state, integer("index", index), values.ctypes, observation.ctypes)
        return observation

    def render(self, index: int = 0) -> NDArray[np.uint8]:
        """Draws one copy as [height, width, 3] RGB."""
        frame = np.empty((self._get(_c.ENV_FRAME_HEIGHT), self._get(_c.ENV_FRAME_WIDTH), 3), np.uint8)
        self._call(_c.env_render, integer("index", index), frame.ctypes)
        return frame


def environments() -> dict[str, str]:
    """Each built-in environment's name, and a line on it."""
    return dict(zip(listed(_c.env_name), listed(_c.env_summary), strict=True))
