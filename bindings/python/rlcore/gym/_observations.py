"""The parts of a Gymnasium observation, each turned into the numbers that a row holds."""

import math
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ..errors import ArgumentError
from ._spaces import Keys, describe_choices, leaves, member, name_of, option_ranges


class Part:
    """A space that is no Tuple, Dict or Sequence, and the keys that lead to it."""

    def __init__(self, space: spaces.Space[Any], keys: Keys, root: str = "observation") -> None:
        self.keys, self.name = keys, name_of(root, keys)
        self.shape: tuple[int, ...] = space.shape or ()
        self.one_hot = option_ranges(space) if isinstance(space, spaces.Discrete | spaces.MultiDiscrete) else None
        self.size = int(self.one_hot[1].sum()) if self.one_hot else math.prod(self.shape)
        self.is_image = not self.one_hot and len(self.shape) >= 2
        # The library divides bytes by 255, which would all but erase a board of small numbers.
        self.is_bytes = isinstance(space, spaces.Box) and space.dtype == np.uint8 and bool((space.high == 255).all())
        self.is_binary = isinstance(space, spaces.MultiBinary) or space.dtype == np.bool_
        kind = "bytes" if self.is_bytes else "bits" if self.is_binary else "numbers"
        self.meaning = describe_choices(space) if self.one_hot else f"{kind} of shape {self.shape}"
        self._exact_dtype: type[np.generic] | None = None
        if self.one_hot:
            self._exact_dtype = np.int64
        elif self.is_binary:
            self._exact_dtype = np.bool_
        elif space.dtype == np.uint8:
            self._exact_dtype = np.uint8

    def values(self, observations: Any, batch: tuple[int, ...]) -> NDArray[Any]:
        """[*batch, *shape]"""
        values = member(self.name, observations, self.keys, batch + self.shape)
        if self._exact_dtype is None or values.dtype == self._exact_dtype:
            return values
        with np.errstate(invalid="ignore"):
            cast = values.astype(self._exact_dtype)
        if (lost := cast != values).any():
            raise ArgumentError(
                f"{self.name} holds {values[lost][0]!s} as {values.dtype}, which its space's {cast.dtype} cannot hold; "
                "correct the space or the observation"
            )
        return cast

    def floats(self, observations: Any, batch: tuple[int, ...]) -> NDArray[Any]:
        """[*batch, size]"""
        values = self.values(observations, batch).reshape(*batch, -1)
        if not self.one_hot:
            return values / np.float32(255) if self.is_bytes else values
        first, counts = self.one_hot
        indices = values - first
        if (outside := (indices < 0) | (indices >= counts)).any():
            raise ArgumentError(f"{self.name} holds {values[outside][0]}, which is outside its space")
        floats = np.zeros((*batch, self.size), np.float32)
        np.put_along_axis(floats, indices + (counts.cumsum() - counts), 1, axis=-1)
        return floats


def observation_parts(space: spaces.Space[Any]) -> list[Part]:
    found = leaves("the space of observation", space, sequences=True)
    return [Part(leaf, keys) for leaf, keys in found if not isinstance(leaf, spaces.Sequence)]
