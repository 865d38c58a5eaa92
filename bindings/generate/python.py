"""Writes the ctypes declarations of the Python package."""

import json

from .header import STATUS, Function, Header, Struct, Type

PATH = "bindings/python/rlcore/_c.py"

PREAMBLE = '''\
"""Every declaration of rlcore.h, without its prefix. Written by `python3 -m bindings.generate`: do not edit.

A function whose result is STATUS raises on failure. Any pointer but text is an address, and nothing checks it.
"""
# ruff: noqa: E501
# fmt: off

import ctypes as c
from typing import Final

from ._library import STATUS, declare
'''

SCALARS = {
    "void": "None",
    "uint8_t": "c.c_uint8",
    "int32_t": "c.c_int32",
    "int64_t": "c.c_int64",
    "uint64_t": "c.c_uint64",
    "float": "c.c_float",
    "double": "c.c_double",
}


def write(header: Header) -> str:
    constants = [f"{_short(name)}: Final = {json.dumps(value)}" for name, value in header.constants.items()]
    callbacks = [f"{_class_name(name)} = {_callback(header, callback)}" for name, callback in header.callbacks.items()]
    structs = [_struct(header, struct) for struct in header.structs.values()]
    functions = [_function(header, function) for function in header.functions]
    blocks = ["\n".join([PREAMBLE, *constants, *callbacks]), *structs, "\n".join(functions)]
    return "\n\n\n".join(blocks) + "\n"


def _short(name: str) -> str:
    return name[len("rlcore_") :]


def _class_name(name: str) -> str:
    return _short(name).title().replace("_", "")


def _type(header: Header, kind: Type) -> str:
    if kind.pointers:
        return "c.c_char_p" if (kind.name, kind.pointers) == ("char", 1) else "c.c_void_p"
    if kind.name in header.callbacks:
        return _class_name(kind.name)
    return SCALARS[header.aliases.get(kind.name, kind.name)]


def _signature(header: Header, result: str, function: Function) -> str:
    return ", ".join([result, *(_type(header, parameter.type) for parameter in function.parameters)])


def _callback(header: Header, callback: Function) -> str:
    return f"c.CFUNCTYPE({_signature(header, _type(header, callback.result), callback)})"


def _struct(header: Header, struct: Struct) -> str:
    lines = [f"class {_class_name(struct.name)}(c.Structure):", "    _fields_ = ("]
    for field in struct.fields:
        kind = _callback(header, field) if isinstance(field, Function) else _type(header, field.type)
        lines.append(f'        ("{field.name}", {kind}),')
    return "\n".join([*lines, "    )"])


def _function(header: Header, function: Function) -> str:
    result = "STATUS" if function.result == Type(STATUS) else _type(header, function.result)
    return f'{_short(function.name)} = declare("{function.name}", {_signature(header, result, function)})'
