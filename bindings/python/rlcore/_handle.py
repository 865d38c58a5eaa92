"""The lifetime of a C handle, and the rule that one thread at a time uses it."""

import ctypes
import threading
import weakref
from collections.abc import Callable
from typing import Any, Self

from . import _c
from ._convert import integer, output, text
from .errors import OrderError


class Cell:
    """A pointer, apart from its Handle so that it can be destroyed once that is gone."""

    def __init__(self, kind: str, pointer: int, destroy: Callable[[int], object] | None, parent: "Cell | None") -> None:
        self.kind = kind
        self.pointer: int | None = pointer
        self.destroy = destroy
        self.children: list[Cell] = []
        # What is borrowed is a part of its parent, and is busy whenever that is.
        self.lock: threading.RLock = parent.lock if parent and not destroy else threading.RLock()
        if parent:
            parent.children = [child for child in parent.children if child.pointer] + [self]

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        # Acquiring inside the `try` leaves no moment at which Ctrl-C could keep the lock held.
        try:
            if not self.lock.acquire(False):
                raise OrderError(f"this {self.kind} is in use by another thread")
            if self.pointer is None:
                raise OrderError(f"this {self.kind} is closed")
            return function(self.pointer, *arguments)
        finally:
            try:  # noqa: SIM105
                self.lock.release()
            except RuntimeError:
                pass  # another thread holds it

    def close(self) -> None:
        if self.pointer is not None:
            self.call(self._release)

    def _release(self, pointer: int) -> None:
        for child in self.children:
            child.close()
        self.pointer = None
        if self.destroy:
            self.destroy(pointer)


def _collect(cell: Cell, *needed: "Handle | None") -> None:
    """Takes the handles that it `needed` only to keep them alive until now."""
    if cell.destroy:
        cell.close()
    else:
        cell.pointer = None  # without the lock, which its parent may be holding


class Handle:
    """An object of the C library. It is freed by close(), at the end of a `with` block, or when it is collected."""

    _cell: Cell

    def _own(
        self,
        pointer: int,
        destroy: Callable[[int], object] | None,
        parent: "Handle | None" = None,
        needs: "Handle | None" = None,
    ) -> None:
        """Both others are kept from collection, but only closing `parent` closes this too."""
        self._cell = Cell(type(self).__name__, pointer, destroy, parent._cell if parent else None)
        self._call = self._cell.call
        # At exit, a daemon thread could still be using it.
        weakref.finalize(self, _collect, self._cell, parent, needs).atexit = False

    def _read(self, kind: type[Any], function: Callable[..., object], *arguments: object) -> Any:
        return output(kind, self._call, function, *arguments)

    def close(self) -> None:
        """Frees the object now. Closing it again does nothing, and any other use raises OrderError."""
        self._cell.close()

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError(f"a {type(self).__name__} cannot be pickled or copied")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class Context(Handle):
    """The threads and the device of one agent. It has to be that agent's parent."""

    def __init__(self, threads: int, device: str) -> None:
        self.pointer = created(_c.context_create, None)
        self._own(self.pointer, _c.context_destroy)
        self._call(_c.context_set, b"threads", b"%d" % integer("threads", threads))
        self._call(_c.context_set, b"device", text("device", device))


def created(create: Callable[..., object], *arguments: object) -> int:
    """The handle that `create(*arguments, out)` makes."""
    return int(output(ctypes.c_void_p, create, *arguments))


def created_from(source: Handle, create: Callable[..., object], *arguments: object) -> int:
    """The handle that `create(context, source, *arguments, out)` makes."""
    return int(source._call(lambda pointer: created(create, None, pointer, *arguments)))
