"""Lists of entities, as the setting `entities` lays them out in a row."""

import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._convert import numbers
from .errors import ArgumentError


class EntityList(NamedTuple):
    room: int
    floats: int  # in an entry
    count_field: str
    entries_field: str

    def write(self, name: str, rows: NDArray[np.void], index: tuple[int, ...], entries: ArrayLike) -> None:
        """Fills this list of one row from [n, floats] `entries`, which messages call `name`."""
        values = numbers(name, entries, np.float32)
        if values.shape != (0,) and values.shape[1:] != (self.floats,):
            raise ArgumentError(f"{name} has the shape {values.shape}, but must have (entries, {self.floats})")
        if len(values) > self.room:
            raise ArgumentError(
                f"{name} has {len(values)} entries, but has room for {self.room}; see the setting entities"
            )
        rows[self.count_field][index] = len(values)
        rows[self.entries_field][index][: len(values)] = values.reshape(-1, self.floats)


def parse_lists(entities: str) -> tuple[EntityList, ...]:
    texts = entities.split(",") if entities else []
    found = [re.fullmatch(r"\s*(\d+)\s*x\s*(\d+)\s*", text, re.IGNORECASE) for text in texts]
    if not all(found):
        raise ArgumentError(f"entities is {entities!r}, but must be like 24x3 or 20x4,8x2")
    return tuple(
        EntityList(int(each[1]), int(each[2]), f"count_{number}", f"entities_{number}")
        for number, each in enumerate(filter(None, found))
    )


def batch_shape_of(given: Any) -> tuple[int, ...]:
    """() for one row's entries, and (count,) for several rows'. An entry is never empty, and holds only numbers."""
    if isinstance(given, np.ndarray) and given.dtype != object:
        return given.shape[:1] if given.ndim > 2 else ()
    if not is_sequence(given) or not len(given) or not is_sequence(given[0]):
        return ()
    return (len(given),) if not len(given[0]) or is_sequence(given[0][0]) else ()


def is_sequence(value: object) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)
