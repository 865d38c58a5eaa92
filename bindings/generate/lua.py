"""Writes the declarations that LuaJIT's FFI reads."""

import json

from .header import Function, Header, Struct, Type, Variable

PATH = "bindings/lua/rlcore/c.lua"

PREAMBLE = """\
-- Every declaration of rlcore.h. Written by `python3 -m bindings.generate`: do not edit.
-- luacheck: no max line length
local ffi = require("ffi")
"""


def write(header: Header) -> str:
    declarations = [
        *(f"typedef {scalar} {name};" for name, scalar in header.aliases.items()),
        *(f"typedef struct {name} {name};" for name in header.handles),
        *(f"typedef {_member(callback)};" for callback in header.callbacks.values()),
        *(_struct(struct) for struct in header.structs.values()),
        *(f"{_function(function, function.name)};" for function in header.functions),
    ]
    constants = [
        f"    {name.removeprefix('RLCORE_')} = {json.dumps(value)}," for name, value in header.constants.items()
    ]
    module = ["return {", '    library = ffi.load("rlcore"),', *constants, "}"]
    return "\n".join([PREAMBLE, "ffi.cdef([[", *declarations, "]])", "", *module, ""])


def _typed(kind: Type, name: str) -> str:
    return f"{'const ' * kind.const}{kind.name} {'*' * kind.pointers}{name}"


def _function(function: Function, name: str) -> str:
    parameters = ", ".join(_member(parameter) for parameter in function.parameters)
    return f"{_typed(function.result, name)}({parameters or 'void'})"


def _member(member: Variable | Function) -> str:
    return _function(member, f"(*{member.name})") if isinstance(member, Function) else _typed(member.type, member.name)


def _struct(struct: Struct) -> str:
    fields = [f"    {_member(field)};" for field in struct.fields]
    return "\n".join([f"typedef struct {struct.name} {{", *fields, f"}} {struct.name};"])
