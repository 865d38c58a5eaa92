"""Action rows, turned into the members of a Gymnasium space."""

from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ..errors import ArgumentError

Decode = Callable[[NDArray[np.float32], NDArray[np.float32]], Any]


def option_ranges(space: spaces.Space[Any]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The first value and the number of values of each entry of a space of integers, flattened."""
    if isinstance(space, spaces.Discrete):
        first, counts = np.array(space.start), np.array(space.n)
    elif isinstance(space, spaces.MultiDiscrete):
        first, counts = space.start, space.nvec
    elif isinstance(space, spaces.Box):
        first, counts = space.low, space.high.astype(np.int64) - space.low + 1
    else:
        first, counts = np.zeros(space.shape or ()), np.full(space.shape or (), 2)
    return first.astype(np.int64).ravel(), counts.astype(np.int64).ravel()


class Actions:
    """Lays an action space out in a row: the choices of all its parts, then their continuous values."""

    def __init__(self, space: spaces.Space[Any]) -> None:
        self.options: list[int] = []
        self.low: list[float] = []
        self.high: list[float] = []
        self._decode = self._add(space, "the action space")

    def decode(self, rows: NDArray[np.float32]) -> Any:
        """One action for one row, or a vector environment's batch for [count] rows."""
        return self._decode(rows[..., : len(self.options)], rows[..., len(self.options) :])

    def _add(self, space: spaces.Space[Any], name: str) -> Decode:
        if isinstance(space, spaces.Tuple):
            parts = [self._add(part, f"{name}[{index}]") for index, part in enumerate(space.spaces)]
            return lambda *row: tuple(part(*row) for part in parts)
        if isinstance(space, spaces.Dict):
            named = {key: self._add(part, f"{name}[{key!r}]") for key, part in space.spaces.items()}
            return lambda *row: {key: part(*row) for key, part in named.items()}
        if isinstance(space, spaces.Box):
            if not space.is_bounded():
                raise ArgumentError(f"{name} is {space}, but a Box of actions needs finite bounds")
            return self._add_values(space) if np.issubdtype(space.low.dtype, np.floating) else self._add_choices(space)
        if isinstance(space, spaces.Discrete | spaces.MultiDiscrete | spaces.MultiBinary):
            return self._add_choices(space)
        raise unsupported(name, space)

    def _add_values(self, space: spaces.Box) -> Decode:
        columns = slice(len(self.low), len(self.low) + space.low.size)
        self.low += space.low.astype(np.float32).ravel().tolist()
        self.high += space.high.astype(np.float32).ravel().tolist()

        def decode(choices: NDArray[np.float32], values: NDArray[np.float32]) -> Any:
            action = values[..., columns].reshape(values.shape[:-1] + space.shape).astype(space.dtype)
            # Bounds of another precision moved when they were rounded.
            return action if space.dtype == np.float32 else np.clip(action, space.low, space.high)

        return decode

    def _add_choices(self, space: spaces.Space[Any]) -> Decode:
        first, counts = option_ranges(space)
        columns = slice(len(self.options), len(self.options) + counts.size)
        self.options += counts.tolist()

        def decode(choices: NDArray[np.float32], values: NDArray[np.float32]) -> Any:
            action = (choices[..., columns].astype(np.int64) + first).astype(space.dtype)
            action = action.reshape(choices.shape[:-1] + (space.shape or ()))
            return action[()] if isinstance(space, spaces.Discrete) else action

        return decode


def unsupported(name: str, space: object) -> ArgumentError:
    return ArgumentError(
        f"{name} is {space}, but a {type(space).__name__} has no fixed row; the spaces that work are Box, Discrete, "
        "MultiDiscrete and MultiBinary, and Tuples and Dicts of them"
    )
