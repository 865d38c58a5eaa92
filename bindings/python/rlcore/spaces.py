"""The layout of observation and action rows, as NumPy sees it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._convert import as_array, numbers
from .errors import ArgumentError


@dataclass(frozen=True)
class Spaces:
    """What an agent sees and does. Each field is the setting of that name."""

    observation_shape: tuple[int, ...]
    observation_type: str = "float"
    extra_features: int = 0
    discrete_actions: tuple[int, ...] = ()
    action_low: tuple[float, ...] = ()
    action_high: tuple[float, ...] = ()
    action_mask: bool = False

    @classmethod
    def of(cls, config: Mapping[str, Any]) -> Self:
        return cls(**{field.name: config[field.name] for field in fields(cls)})

    @cached_property
    def action_size(self) -> int:
        """Floats in an action row: the discrete choices, then the continuous values."""
        return len(self.discrete_actions) + len(self.action_low)

    @cached_property
    def observation_dtype(self) -> type[np.uint8] | type[np.float32]:
        return np.uint8 if self.observation_type == "byte" else np.float32

    @cached_property
    def row_dtype(self) -> np.dtype[np.void]:
        """A whole observation row, with the fields "observation", "features" and "mask"."""
        padding = -math.prod(self.observation_shape) % 4 if self.observation_type == "byte" else 0
        return np.dtype(
            [
                ("observation", self.observation_dtype, self.observation_shape),
                ("padding", np.uint8, (padding,)),
                ("features", np.float32, (self.extra_features,)),
                ("mask", np.float32, (sum(self.discrete_actions) if self.action_mask else 0,)),
            ]
        )

    def rows(
        self, observations: ArrayLike, features: ArrayLike | None = None, mask: ArrayLike | None = None
    ) -> NDArray[np.void]:
        """Joins observations with their extra features and action masks, for any call that takes observations."""
        values = numbers("observations", observations, self.observation_dtype)
        rows = np.zeros(self._batch_shape("observations", values), self.row_dtype)
        rows["observation"] = values
        for name, setting, part in (("features", "extra_features", features), ("mask", "action_mask", mask)):
            if (part is not None) != bool(getattr(self, setting)):
                given = "missing" if part is None else "given"
                raise ArgumentError(f"{name} is {given}, but {setting} is {getattr(self, setting)}; see Spaces.rows()")
            if part is not None:
                rows[name] = numbers(name, part, np.float32, rows[name].shape)
        return rows

    def _batch_shape(self, name: str, values: NDArray[Any]) -> tuple[int, ...]:
        shape = self.observation_shape
        if values.shape == shape:
            return ()
        if values.shape[1:] == shape:
            return values.shape[:1]
        raise ArgumentError(f"{name} has the shape {values.shape}, but must have {shape}, or a count before that")

    @cached_property
    def _is_plain(self) -> bool:
        """Whether a row is the observation and nothing else."""
        return self.row_dtype.itemsize == self.row_dtype["observation"].itemsize

    def _readable(self, name: str, observations: ArrayLike) -> tuple[NDArray[Any], tuple[int, ...]]:
        """Rows that C can read, and their count as a shape: () for one observation on its own."""
        array = as_array(name, observations)
        if array.dtype.kind == "V":
            if array.dtype != self.row_dtype or array.ndim > 1:
                raise ArgumentError(f"{name} is {array.dtype} of shape {array.shape}, not a list of {self.row_dtype}")
            array, batch = np.asarray(array, order="C"), array.shape
        elif self._is_plain:
            array = numbers(name, array, self.observation_dtype)
            batch = self._batch_shape(name, array)
        else:
            array = self.rows(array)
            batch = array.shape
        # NumPy sees no need to align bytes, but a row is aligned like a float.
        return array.copy() if array.itemsize != 4 and array.ctypes.data % 4 else array, batch

    def _action_rows(self, actions: ArrayLike) -> NDArray[np.float32]:
        """[count, action_size] for C to read, from that, from one row on its own, or from rows of one number each."""
        values, size = numbers("actions", actions, np.float32), self.action_size
        if values.ndim > 2 or (values.shape[-1:] != (size,) and (size > 1 or values.ndim == 2)):
            raise ArgumentError(
                f"actions has the shape {values.shape}, but must have {(size,)}, or a count before that"
            )
        return values.reshape(-1, size)

    def _blank(self, *count: int) -> NDArray[Any]:
        """Rows for C to write: plain observations if that is all that a row holds."""
        if self._is_plain:
            return np.zeros((*count, *self.observation_shape), self.observation_dtype)
        return np.zeros(count, self.row_dtype)
