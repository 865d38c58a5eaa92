"""The parts of a Gymnasium observation, each turned into the numbers that a row holds."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ..errors import ArgumentError
from ._actions import option_ranges, unsupported


class Part:
    """A space that is neither a Tuple nor a Dict, and the keys that lead to it."""

    def __init__(self, space: spaces.Space[Any], keys: tuple[str | int, ...]) -> None:
        self.keys = keys
        self.name = "observation" + "".join(f"[{key!r}]" for key in keys)
        if not isinstance(space, spaces.Box | spaces.Discrete | spaces.MultiDiscrete | spaces.MultiBinary):
            raise unsupported(f"the space of {self.name}", space)
        self.shape: tuple[int, ...] = space.shape or ()
        self.one_hot = option_ranges(space) if isinstance(space, spaces.Discrete | spaces.MultiDiscrete) else None
        self.size = int(self.one_hot[1].sum()) if self.one_hot else math.prod(self.shape)
        self.is_image = not self.one_hot and len(self.shape) >= 2
        # The library divides bytes by 255, which would all but erase a board of small numbers.
        self.is_bytes = isinstance(space, spaces.Box) and space.dtype == np.uint8 and bool((space.high == 255).all())
        self.is_binary = isinstance(space, spaces.MultiBinary) or space.dtype == np.bool_

    def values(self, observations: Any, batch: tuple[int, ...]) -> NDArray[Any]:
        for key in self.keys:
            observations = observations[key]
        values = np.asarray(observations)
        if values.shape != batch + self.shape:
            raise ArgumentError(f"{self.name} has the shape {values.shape}, but its space says {batch + self.shape}")
        return values

    def floats(self, observations: Any, batch: tuple[int, ...]) -> NDArray[Any]:
        """[*batch, size]"""
        values = self.values(observations, batch).reshape(*batch, -1)
        if not self.one_hot:
            return values / np.float32(255) if self.is_bytes else values
        first, counts = self.one_hot
        indices = values.astype(np.int64) - first
        if (outside := (indices < 0) | (indices >= counts)).any():
            raise ArgumentError(f"{self.name} holds {values[outside][0]}, which is outside its space")
        floats = np.zeros((*batch, self.size), np.float32)
        np.put_along_axis(floats, indices + (counts.cumsum() - counts), 1, axis=-1)
        return floats


def parts_of(space: spaces.Space[Any], keys: tuple[str | int, ...] = ()) -> Iterator[Part]:
    if isinstance(space, spaces.Tuple):
        for index, part in enumerate(space.spaces):
            yield from parts_of(part, (*keys, index))
    elif isinstance(space, spaces.Dict):
        for key, part in space.spaces.items():
            yield from parts_of(part, (*keys, key))
    else:
        yield Part(space, keys)
