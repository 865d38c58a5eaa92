"""Action rows, turned into the members of a Gymnasium space and back."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ..errors import ArgumentError
from ._spaces import Keys, children, describe_choices, leaves, member, name_of, option_ranges

# The share of its range by which rounding may have put a value outside its bounds.
_HAIR = 1e-3


class ActionPart:
    """A space that is neither a Tuple nor a Dict. It has either `counts` of options, or bounds."""

    def __init__(self, space: spaces.Space[Any], keys: Keys) -> None:
        self.space, self.keys, self.name = space, keys, name_of("action", keys)
        self.shape: tuple[int, ...] = space.shape or ()
        self.first = self.counts = np.zeros(0, np.int64)
        self.low = self.high = np.zeros(0, np.float32)
        if isinstance(space, spaces.Box) and not space.is_bounded():
            raise ArgumentError(f"{name_of('the action space', keys)} is {space}, but needs finite bounds")
        if isinstance(space, spaces.Box) and np.issubdtype(space.low.dtype, np.floating):
            self.low, self.high = space.low.astype(np.float32).ravel(), space.high.astype(np.float32).ravel()
            if ((self.low == self.high) & (space.low != space.high).ravel()).any():
                raise ArgumentError(f"{self.name} has bounds that a float32 cannot tell apart; rescale it")
            self.meaning = f"values of shape {self.shape}"
        else:
            self.first, self.counts = option_ranges(space)
            self.meaning = describe_choices(space)

    def decode(self, columns: NDArray[np.float32]) -> Any:
        space, shape = self.space, columns.shape[:-1] + self.shape
        if isinstance(space, spaces.Box) and self.low.size:
            action = columns.reshape(shape).astype(space.dtype)
            # Bounds of another precision moved when they were rounded.
            return action if space.dtype == np.float32 else np.asarray(np.clip(action, space.low, space.high))
        action = (columns.astype(np.int64) + self.first).astype(space.dtype).reshape(shape)
        return action[()] if isinstance(space, spaces.Discrete) else action

    def encode(self, actions: Any, batch: tuple[int, ...], clip: bool) -> NDArray[Any]:
        """[*batch, columns]"""
        values = member(self.name, actions, self.keys, batch + self.shape).astype(np.float64)
        values = values.reshape(*batch, self.counts.size + self.low.size)
        if self.low.size:
            inside = np.clip(values, self.low, self.high)
            slack = _HAIR * (self.high.astype(np.float64) - self.low) + np.spacing(np.abs(self.high))
            wrong = ~np.isfinite(values) if clip else ~(np.abs(values - inside) <= slack)
        else:
            inside = values - self.first
            wrong = (inside != np.floor(inside)) | (inside < 0) | (inside >= self.counts)
        if wrong.any():
            raise ArgumentError(f"{self.name} holds {values[wrong][0]:g}, which is outside its space, {self.space}")
        return inside


def action_parts(space: spaces.Space[Any]) -> list[ActionPart]:
    return [ActionPart(*leaf) for leaf in leaves("the action space", space)]


class Actions:
    """Lays an action space out in a row: the choices of `parts`, in that order, then their continuous values."""

    def __init__(self, space: spaces.Space[Any], parts: list[ActionPart]) -> None:
        self.space, self.parts = space, parts
        self.options: list[int] = [count for part in parts for count in part.counts.tolist()]
        self.low: list[float] = [bound for part in parts for bound in part.low.tolist()]
        self.high: list[float] = [bound for part in parts for bound in part.high.tolist()]
        self._places: dict[Keys, tuple[ActionPart, slice]] = {}
        first = 0
        for part in sorted(parts, key=lambda part: bool(part.low.size)):
            size = part.counts.size + part.low.size
            self._places[part.keys] = part, slice(first, first + size)
            first += size

    def check(self, rows: NDArray[np.float32]) -> None:
        """For rows that need not come from an agent."""
        size = len(self.options) + len(self.low)
        if rows.shape[-1:] != (size,):
            raise ArgumentError(f"rows has the shape {rows.shape}, but an action row has {size} floats")
        choices = rows[..., : len(self.options)]
        if (wrong := (choices != np.floor(choices)) | (choices < 0) | (choices >= self.options)).any():
            raise ArgumentError(f"rows holds the choice {choices[wrong][0]!s}, which is no option's index")

    def encode(self, actions: Any, batch: tuple[int, ...], clip: bool) -> NDArray[np.float32]:
        rows = np.empty((*batch, len(self.options) + len(self.low)), np.float32)
        for part, columns in self._places.values():
            rows[..., columns] = part.encode(actions, batch, clip)
        return rows

    def decode(self, rows: NDArray[np.float32]) -> Any:
        """One action for one row, or a vector environment's batch for [count] rows."""
        return self._decode(self.space, (), rows)

    def _decode(self, space: spaces.Space[Any], keys: Keys, rows: NDArray[np.float32]) -> Any:
        if keys in self._places:
            part, columns = self._places[keys]
            return part.decode(rows[..., columns])
        members = {key: self._decode(child, (*keys, key), rows) for key, child in children(space).items()}
        return members if isinstance(space, spaces.Dict) else tuple(members.values())
