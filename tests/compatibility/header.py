"""What abidiff does not see in the headers: constants, and whether the library still takes an older, shorter table."""

import ctypes
import faulthandler
import mmap
import re
from collections.abc import Callable, Iterator

from bindings.generate.header import Function, Type, Variable, parse

from .facts import ROOT, Line
from .library import Library

libc = ctypes.CDLL(None)
libc.aligned_alloc.restype = ctypes.c_void_p
allocate = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64, ctypes.c_int32)(
    lambda _, size, alignment: libc.aligned_alloc(ctypes.c_size_t(alignment), ctypes.c_size_t(size))
)
succeed = ctypes.CFUNCTYPE(ctypes.c_int32)(lambda: 0)
spaces = ctypes.c_char_p(b"observation_shape=1 discrete_actions=2")
out = ctypes.byref(ctypes.c_void_p())

# For each table: its required fields, and a call that hands it to the library.
TABLES: dict[str, tuple[dict[str, "ctypes._CData"], Callable[[Library, ctypes.c_void_p], int]]] = {
    "rlcore_allocator": (
        {"allocate": allocate, "release": succeed},
        lambda rlcore, table: rlcore.status("context_create", table, out),
    ),
    "rlcore_job_system": (
        {"enqueue": succeed, "wait": succeed},
        lambda rlcore, table: rlcore.status("context_set_job_system", rlcore.create("context_create", None), table),
    ),
    "rlcore_env_callbacks": (
        {"spaces": spaces, "create": succeed, "reset": succeed, "step": succeed},
        lambda rlcore, table: rlcore.status("env_create_custom", None, table, 1, ctypes.c_uint64(0), out),
    ),
}


def spelled(field: Variable | Function) -> str:
    def of_type(kind: Type) -> str:
        return "const_" * kind.const + kind.name + "*" * kind.pointers

    if isinstance(field, Variable):
        return of_type(field.type)
    return f"{of_type(field.result)}({','.join(spelled(each) for each in field.parameters)})"


def accepted_sizes(rlcore: Library, name: str, fields: tuple[Variable | Function, ...]) -> Iterator[int]:
    """Tries the table cut off after each field. It ends at an unreadable page, so reading past its size crashes."""
    required, hand_over = TABLES[name]
    pages = mmap.mmap(-1, 2 * mmap.PAGESIZE)
    end = ctypes.addressof(ctypes.c_char.from_buffer(pages)) + mmap.PAGESIZE
    if libc.mprotect(ctypes.c_void_p(end), ctypes.c_size_t(mmap.PAGESIZE), 0):
        raise OSError("cannot protect a page")
    layout = [(field.name, ctypes.c_int32 if spelled(field) == "int32_t" else ctypes.c_void_p) for field in fields]
    for length in range(1, len(fields) + 1):
        kind = type(name, (ctypes.Structure,), {"_fields_": layout[:length]})
        table = kind(size=ctypes.sizeof(kind), **{k: ctypes.cast(v, ctypes.c_void_p) for k, v in required.items()})
        start = ctypes.c_void_p(end - table.size)
        ctypes.memmove(start, ctypes.byref(table), table.size)
        if not hand_over(rlcore, start):
            yield table.size


def lines(rlcore: Library) -> Iterator[Line]:
    faulthandler.enable()
    for path in sorted((ROOT / "include/rlcore").glob("*.h")):
        text = path.read_text("utf-8")
        for name, value in re.findall(r"^#define (RLCORE_\w+) +([^\s]+)", text, re.MULTILINE):
            if not name.endswith("_API"):
                varies = name.startswith("RLCORE_VERSION") and name != "RLCORE_VERSION_MAJOR"
                yield f"constant {name}", [] if varies else [value]

    public = ROOT / "include/rlcore/rlcore.h"
    header = parse(public)
    for name in [*header.aliases, *header.handles, *header.callbacks]:
        if name in public.read_text("utf-8"):  # the reader names callbacks that are spelled out in place
            yield f"type {name}", []
    for name, struct in header.structs.items():
        yield f"table {name}", [f"size={size}" for size in accepted_sizes(rlcore, name, struct.fields)]
        for place, field in enumerate(struct.fields):
            yield f"field {name}.{field.name}", [f"place={place}", spelled(field)]
