"""The layout of observation and action rows, as NumPy sees it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._convert import as_array, numbers
from ._lists import EntityList, batch_shape_of, is_sequence, parse_lists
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
    entities: str = ""
    entity_choices: tuple[int, ...] = ()
    critic_features: int = 0
    critic_lists: int = 0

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
    def _observation_size(self) -> int:
        """0 where there are only lists."""
        return math.prod(self.observation_shape or (0,))

    @cached_property
    def _lists(self) -> tuple[EntityList, ...]:
        return parse_lists(self.entities)

    @cached_property
    def row_dtype(self) -> np.dtype[np.void]:
        """A whole observation row, with the fields "observation", "features" and "mask".

        List 0 of `entities` adds "count_0" and "entities_0" [room, floats], and so on.
        """
        padding = -self._observation_size % 4 if self.observation_type == "byte" else 0
        parts: list[tuple[str, type, tuple[int, ...]]] = [
            ("observation", self.observation_dtype, self.observation_shape or (0,)),
            ("padding", np.uint8, (padding,)),
            ("features", np.float32, (self.extra_features,)),
        ]
        for each in self._lists:
            parts += [(each.count_field, np.float32, ()), (each.entries_field, np.float32, (each.room, each.floats))]
        return np.dtype([*parts, ("mask", np.float32, (sum(self.discrete_actions) if self.action_mask else 0,))])

    def rows(
        self,
        observations: ArrayLike | None = None,
        features: ArrayLike | None = None,
        mask: ArrayLike | None = None,
        entities: Sequence[Any] | None = None,
    ) -> NDArray[np.void]:
        """Joins observations with their extra features, masks and lists, for any call that takes observations.

        `entities` has an item for each list: its [n, floats] entries, or for several observations a sequence of those.
        """
        for name, setting, part in (
            ("observations", "observation_shape", observations),
            ("features", "extra_features", features),
            ("mask", "action_mask", mask),
            ("entities", "entities", entities),
        ):
            if (part is not None) != bool(value := getattr(self, setting)):
                given = "missing" if part is None else "given"
                raise ArgumentError(f"{name} is {given}, but {setting} is {value!r}; see Spaces.rows()")
        lists = () if entities is None else entities
        if not is_sequence(lists) or len(lists) != len(self._lists):
            raise ArgumentError(f"entities must be a sequence with an item for each list of {self.entities}")
        if observations is None:
            rows = np.zeros(batch_shape_of(lists[0]) if len(lists) else (), self.row_dtype)
        else:
            values = numbers("observations", observations, self.observation_dtype)
            rows = np.zeros(self._batch_shape("observations", values), self.row_dtype)
            rows["observation"] = values
        for name, floats in (("features", features), ("mask", mask)):
            if floats is not None:
                rows[name] = numbers(name, floats, np.float32, rows[name].shape)
        for number, (layout, entries) in enumerate(zip(self._lists, lists, strict=True)):
            _write_list(f"entities[{number}]", layout, rows, entries)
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


def _write_list(name: str, layout: EntityList, rows: NDArray[np.void], given: Any) -> None:
    if not rows.ndim:
        layout.write(name, rows, (), given)
        return
    if not is_sequence(given) or len(given) != len(rows):
        raise ArgumentError(f"{name} must be a sequence with the entries of each of the {len(rows)} rows")
    for index, entries in enumerate(given):
        layout.write(f"{name}[{index}]", rows, (index,), entries)
