"""Safetensors files, through the library's own reader."""

import ctypes
from functools import partial

import numpy as np
from numpy.typing import NDArray

from . import _c
from ._convert import Path, listed, path_text
from ._handle import Handle, created


class File(Handle):
    def __init__(self, source: Path | bytes) -> None:
        self._source = source  # bytes are not copied
        if isinstance(source, bytes):
            self._own(created(_c.file_open_memory, None, source, len(source)), _c.file_destroy)
        else:
            self._own(created(_c.file_open, None, path_text(source)), _c.file_destroy)

    def arrays(self) -> dict[str, NDArray[np.float32]]:
        return {name: self._array(name.encode()) for name in listed(partial(self._call, _c.file_array_name))}

    def _array(self, name: bytes) -> NDArray[np.float32]:
        kind, rank, shape = ctypes.c_char_p(), ctypes.c_int32(), (ctypes.c_int64 * _c.FILE_MAX_RANK)()
        self._call(_c.file_array_shape, name, ctypes.byref(kind), ctypes.byref(rank), shape)
        values = np.empty(shape[: rank.value], np.float32)
        self._call(_c.file_read, name, values.size, values.ctypes)
        return values
