"""Gymnasium's Sequence spaces, as lists of entities."""

from collections.abc import Hashable, Mapping
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .._convert import integer
from .._lists import EntityList, is_sequence
from ..errors import ArgumentError
from ._observations import Part
from ._spaces import FIXED_SPACES, Keys, found_at, leaves, name_of

Room: TypeAlias = int | Mapping[Hashable, int] | None

USUAL_ROOM = 32
_MOST_ROOM = 1024


class ListPart:
    """A Sequence space, and the keys that lead to it."""

    def __init__(self, space: spaces.Sequence, keys: Keys) -> None:
        self.keys, self.name = keys, name_of("observation", keys)
        if not isinstance(space.feature_space, FIXED_SPACES):
            raise ArgumentError(
                f"the space of {self.name} is {space}, but a Sequence must be of Box, Discrete, MultiDiscrete or "
                "MultiBinary; flatten its entries into a Box"
            )
        self._entry = Part(space.feature_space, (), self.name)
        self.floats = self._entry.size
        self.meaning = f"a list of {self._entry.meaning}"

    def write(self, layout: EntityList, rows: NDArray[np.void], observations: Any) -> None:
        """A vector environment gives a tuple, with the sequence of each copy."""
        given = found_at(self.name, observations, self.keys)
        if rows.ndim and (not is_sequence(given) or len(given) != len(rows)):
            raise ArgumentError(f"{self.name} must have a sequence for each of the {len(rows)} copies")
        for index, entries in zip(np.ndindex(rows.shape), given if rows.ndim else [given], strict=True):
            if not is_sequence(entries):
                raise ArgumentError(f"{self.name} is {entries!r}, but its space is a Sequence")
            if len(entries) > layout.room:
                raise ArgumentError(
                    f"{self.name} has {len(entries)} entries, but has room for {layout.room}; give make_agent() more "
                    "as room, or raise a policy's setting entities"
                )
            if len(entries):
                layout.write(self.name, rows, index, self._entry.floats(entries, (len(entries),)))


def list_parts(space: spaces.Space[Any]) -> list[ListPart]:
    found = leaves("the space of observation", space, sequences=True)
    return [ListPart(leaf, keys) for leaf, keys in found if isinstance(leaf, spaces.Sequence)]


def rooms_of(lists: list[ListPart], room: Room) -> list[int]:
    """A mapping names a list by its key, or where it is nested by a tuple of keys."""
    if room is not None and not lists:
        raise ArgumentError(f"room is {room!r}, but the observation space has no Sequence")
    if not isinstance(room, Mapping):
        return [USUAL_ROOM if room is None else integer("room", room, 1, _MOST_ROOM)] * len(lists)
    rooms = dict.fromkeys((part.keys for part in lists), USUAL_ROOM)
    for key, entries in room.items():
        keys = key if isinstance(key, tuple) and (key,) not in rooms else (key,)
        if keys not in rooms:
            names = ", ".join(part.name for part in lists)
            raise ArgumentError(f"room has the key {key!r}, but the Sequence spaces are {names}")
        rooms[keys] = integer(f"room[{key!r}]", entries, 1, _MOST_ROOM)
    return list(rooms.values())
