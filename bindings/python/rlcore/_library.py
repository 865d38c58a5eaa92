"""Loads the C library that the package carries, and turns its statuses into exceptions."""

import ctypes
from collections.abc import Callable
from importlib import resources
from typing import Any, Final

from .errors import error_for

STATUS: Final = object()

# A CDLL releases the GIL for the length of each call.
_library = ctypes.CDLL(str(resources.files(__package__) / "librlcore.so"))
_last_error = ctypes.CFUNCTYPE(ctypes.c_char_p)(("rlcore_last_error", _library))


def _raise_on_failure(status: int) -> None:
    if status:
        raise error_for(status)(_last_error().decode(errors="replace"))


def declare(name: str, result: Any, *parameters: Any) -> Callable[..., Any]:
    function = _library[name]
    function.argtypes = parameters
    function.restype = _raise_on_failure if result is STATUS else result
    return function
