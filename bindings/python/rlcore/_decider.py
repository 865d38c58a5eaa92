"""What agents and policies have in common."""

import ctypes
import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._convert import index_list, integer, slot_list, text
from ._handle import Context, Handle, created
from .config import Config, change
from .errors import OrderError
from .spaces import Spaces

Function = Callable[..., object]


class Decider(Handle, ABC):
    """Something that turns observations into actions. Each subclass names its own C functions."""

    _c_config: ClassVar[Callable[..., int]]
    _c_act: ClassVar[Function]
    _c_reset: ClassVar[Function]
    _c_set: ClassVar[Function]
    _c_hash: ClassVar[Function]
    _c_description: ClassVar[Callable[..., bytes]]
    _c_set_description: ClassVar[Function]
    _c_load_memory: ClassVar[Function]
    _c_destroy: ClassVar[Function]
    _slot_calls = 0  # of act(), demonstrate() and reset(), by which a loop can tell that its episodes were disturbed

    def _start(self, pointer: int, parent: Handle | None = None, borrowed: bool = False) -> Self:
        self._own(pointer, None if borrowed else self._c_destroy, parent)
        self._spaces = Spaces.of(self.config)
        return self

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """As load(), from memory."""
        return cls._from_bytes(data, None)

    @classmethod
    def _from_bytes(cls, data: bytes, context: Context | None) -> Self:
        view = np.frombuffer(data, np.uint8)
        pointer = created(cls._c_load_memory, context.pointer if context else None, view.ctypes, view.size)
        return cls.__new__(cls)._start(pointer, context)

    @abstractmethod
    def to_bytes(self) -> bytes: ...

    def __reduce__(self) -> tuple[Callable[[bytes], Self], tuple[bytes]]:
        return self.from_bytes, (self.to_bytes(),)

    @property
    def config(self) -> Config:
        """A copy of the current settings. Change them with set()."""
        return Config._copied(self, self._c_config)

    @property
    def spaces(self) -> Spaces:
        return self._spaces

    @property
    def space_description(self) -> str:
        """Any text on what the spaces mean, which goes into copies and files. `rlcore.gym` writes and checks it."""
        return str(self._call(self._c_description).decode())

    @space_description.setter
    def space_description(self, description: str) -> None:
        self._call(self._c_set_description, text("space_description", description))

    @property
    def weights_hash(self) -> int:
        return int(self._read(ctypes.c_uint64, self._c_hash))

    def set(self, **settings: object) -> None:
        """Changes settings that are marked changeable, in order, up to the first that is refused."""
        change(self, self._c_set, settings)

    def act(self, observations: ArrayLike, slots: ArrayLike | None = None) -> NDArray[np.float32]:
        """Chooses [count, action_size] actions for [count] observations, or one row for one on its own.

        `slots` names the episode of each observation; None means 0 to count - 1.
        """
        spaces = self._spaces
        rows, batch = spaces._readable("observations", observations)
        count = math.prod(batch)
        actions = np.empty((*batch, spaces.action_size), np.float32)
        arguments = (integer("the count", count), slot_list(slots, count), rows.ctypes, actions.ctypes)
        self._call(self._with_rows_of, spaces, self._c_act, *arguments)
        self._slot_calls += 1
        return actions

    def _with_rows_of(self, pointer: int, spaces: Spaces, function: Function, *arguments: object) -> None:
        """C would read past the rows if a policy had been given more room since they were checked."""
        if spaces is not self._spaces:
            raise OrderError("another thread changed the setting entities during this call")
        function(pointer, *arguments)

    def reset(self, slots: ArrayLike | None = None) -> None:
        """Abandons the episodes of `slots`, or of every slot, and clears their memory."""
        if slots is None:
            self._call(self._c_reset, self.config["slots"], None)
        else:
            indices = index_list("slots", slots)
            self._call(self._c_reset, indices.size, indices.ctypes)
        self._slot_calls += 1
