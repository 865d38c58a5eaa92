"""Checks values on their way to C. ctypes would silently wrap an integer, and cut text at a zero byte."""

import ctypes
import itertools
import math
import operator
import os
from collections.abc import Callable
from typing import Any, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _c
from .errors import ArgumentError

Path = str | os.PathLike[str]
Scalar = TypeVar("Scalar", bound=np.generic)


def text(name: str, value: object) -> bytes:
    if not isinstance(value, str) or "\0" in value:
        raise ArgumentError(f"{name} is {value!r}, but must be a str without a zero character")
    return value.encode(errors="surrogateescape")


def path_text(path: Path) -> bytes:
    return text("path", os.fspath(path))


def integer(name: str, value: SupportsIndex, low: int = -(2**31), high: int = _c.NO_LIMIT) -> int:
    if not isinstance(value, int | np.integer) or not low <= operator.index(value) <= high:
        raise ArgumentError(f"{name} is {value!r}, but must be an integer from {low} to {high}")
    return operator.index(value)


def seed_value(seed: SupportsIndex) -> int:
    return integer("seed", seed, 0, 2**64 - 1)


def microseconds(max_seconds: float) -> int:
    if math.isnan(max_seconds):
        raise ArgumentError("max_seconds is nan, but must be a number")
    return math.ceil(min(max(1e6 * max_seconds, 0), _c.NO_LIMIT))


def as_array(name: str, values: ArrayLike) -> NDArray[Any]:
    try:
        return np.asarray(values)
    except ValueError as error:
        raise ArgumentError(f"{name} is not an array: {error}") from None


def numbers(name: str, values: ArrayLike, dtype: type[Scalar], shape: tuple[int, ...] | None = None) -> NDArray[Scalar]:
    """`values` as an array that C can read, copied only if it has to be. Bytes must come as bytes."""
    array = as_array(name, values)
    if array.dtype != dtype and (dtype is np.uint8 or array.dtype.kind not in "biuf"):
        wanted = "uint8" if dtype is np.uint8 else "real numbers"
        raise ArgumentError(f"{name} has the dtype {array.dtype}, but must hold {wanted}")
    if shape is not None and array.shape != shape:
        raise ArgumentError(f"{name} has the shape {array.shape}, but must have {shape}")
    result = np.asarray(array, dtype, order="C")
    return result if result.flags.aligned else result.copy()


def flags(name: str, values: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.bool_]:
    array = as_array(name, values)
    if array.shape not in (shape, ()) or (array.dtype.kind != "b" and not np.isin(array, (0, 1)).all()):
        raise ArgumentError(f"{name} is {array.dtype} of shape {array.shape}, but must be bools of shape {shape}")
    return array.astype(np.bool_, copy=False)


def index_list(name: str, values: ArrayLike, count: int | None = None) -> NDArray[np.int32]:
    """Always a copy, so that no other thread can change an index after C has checked it."""
    array = as_array(name, values)
    if array.ndim > 1 or (array.size and array.dtype.kind not in "iu"):
        raise ArgumentError(f"{name} is {array.dtype} of shape {array.shape}, but must be a list of integers")
    if count is not None and array.size != count:
        raise ArgumentError(f"{name} has {array.size} entries, but the call has {count} rows")
    indices = array.astype(np.int32)
    if array.dtype != np.int32 and (indices != array).any():
        raise ArgumentError(f"{name} holds {array[indices != array][0]}, which is out of range")
    return indices


def end_list(terminated: ArrayLike, truncated: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.uint8]:
    ends = np.zeros(shape, np.uint8)
    ends[flags("terminated", terminated, shape)] = _c.END_TERMINATED
    ends[flags("truncated", truncated, shape)] |= _c.END_TRUNCATED
    return ends


def slot_list(slots: ArrayLike | None, count: int) -> object:
    return None if slots is None else index_list("slots", slots, count).ctypes


def output(kind: type[Any], function: Callable[..., object], *arguments: object) -> Any:
    """Calls a function whose last parameter receives a `kind`, and returns that."""
    value = kind()
    function(*arguments, ctypes.byref(value))
    return value.value


def listed(name_at: Callable[[int], bytes | None]) -> list[str]:
    """The names of one of the library's lists, which end with NULL."""
    return [name.decode() for name in itertools.takewhile(bool, map(name_at, itertools.count())) if name]


def saved_bytes(save: Callable[..., object]) -> bytes:
    """Asks `save(bytes, capacity, size)` for the size, and then for the bytes."""
    size = output(ctypes.c_int64, save, None, 0)
    buffer = ctypes.create_string_buffer(size)
    output(ctypes.c_int64, save, buffer, size)
    return buffer.raw
