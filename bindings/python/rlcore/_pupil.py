"""What agents and recordings have in common."""

import math
from collections.abc import Callable
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from ._convert import end_list, integer, numbers, slot_list
from ._handle import Handle
from .errors import ArgumentError
from .spaces import Spaces


class Pupil(Handle):
    """Something that is shown steps, and told what followed them. Each subclass names its own C functions."""

    _c_demonstrate: ClassVar[Callable[..., object]]
    _c_observe: ClassVar[Callable[..., object]]
    _spaces: Spaces
    _slot_calls = 0

    def demonstrate(self, observations: ArrayLike, actions: ArrayLike, slots: ArrayLike | None = None) -> None:
        """In place of act(): someone worth imitating took these actions, one for each observation. observe() follows.

        `actions` is shaped as act() returns it. Where a row is a single number, its axis can be left out.
        """
        rows, batch = self._spaces._readable("observations", observations)
        count = integer("the count", math.prod(batch))
        taken = self._spaces._action_rows(actions)
        if len(taken) != count:
            raise ArgumentError(f"actions has {len(taken)} rows, but observations has {count}")
        self._call(self._c_demonstrate, count, slot_list(slots, count), rows.ctypes, taken.ctypes)
        self._slot_calls += 1

    def observe(
        self,
        rewards: ArrayLike,
        terminated: ArrayLike = False,
        truncated: ArrayLike = False,
        final_observations: ArrayLike | None = None,
        slots: ArrayLike | None = None,
    ) -> None:
        """Reports what followed each slot's action. Each argument has an entry per slot, or is one on its own.

        `final_observations` is read only where an episode was truncated, and can be None if none was.
        """
        values = numbers("rewards", rewards, np.float32)
        if values.ndim > 1:
            raise ArgumentError(f"rewards has the shape {values.shape}, but must have one number for each slot")
        count = integer("the count", values.size)
        ends = end_list(terminated, truncated, values.shape)
        finals = None
        if final_observations is not None:
            rows, batch = self._spaces._readable("final_observations", final_observations)
            if math.prod(batch) != count:
                raise ArgumentError(f"final_observations has {math.prod(batch)} rows, but rewards has {count}")
            finals = rows.ctypes
        self._call(self._c_observe, count, slot_list(slots, count), values.ctypes, finals, ends.ctypes)
