"""Reads the public header into plain data, for any writer.

It knows only the C that the ABI rules allow, and refuses the rest, so a declaration is never skipped silently.
"""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

SCALARS = ("void", "char", "uint8_t", "int32_t", "int64_t", "uint64_t", "float", "double")
STATUS = "rlcore_status"


class HeaderError(Exception):
    """The header holds something that no binding could express."""


@dataclass(frozen=True)
class Type:
    """`const char *const *` is Type("char", 2, const=True): `const` is that of the innermost value."""

    name: str
    pointers: int = 0
    const: bool = False


@dataclass(frozen=True)
class Variable:
    name: str
    type: Type


@dataclass(frozen=True)
class Function:
    """An exported function, a callback's typedef, or a callback in a table."""

    name: str
    result: Type
    parameters: tuple[Variable, ...]


@dataclass(frozen=True)
class Struct:
    name: str
    fields: tuple[Variable | Function, ...]


@dataclass
class Header:
    """Every declaration, in the header's order."""

    constants: dict[str, int | str] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)  # such as rlcore_status, and the scalar that it names
    handles: list[str] = field(default_factory=list)
    structs: dict[str, Struct] = field(default_factory=dict)
    callbacks: dict[str, Function] = field(default_factory=dict)
    functions: list[Function] = field(default_factory=list)

    def knows(self, name: str) -> bool:
        return any(name in names for names in (SCALARS, self.aliases, self.handles, self.structs, self.callbacks))


def parse(path: Path) -> Header:
    header = Header()
    text = _without_comments(path)
    for name, value in re.findall(r"^#define (RLCORE_\w+)(.*)$", text, re.MULTILINE):
        if name not in ("RLCORE_H", "RLCORE_API"):
            header.constants[name] = _constant(name, value.strip())
    text = re.sub(r"^#ifdef __cplusplus$.*?^#endif$", "", text, flags=re.MULTILINE | re.DOTALL)
    text = " ".join(re.sub(r"^#.*$", "", text, flags=re.MULTILINE).split())
    # A semicolon ends a declaration unless it is between braces.
    for declaration in filter(None, re.split(r" ?; ?(?![^{]*})", text)):
        _declare(header, declaration)
    return header


def _without_comments(path: Path) -> str:
    return re.sub(r"/\*.*?\*/", "", path.read_text(encoding="utf-8"), flags=re.DOTALL)


def _constant(name: str, value: str) -> int | str:
    if value == "INT32_MAX":
        return 2**31 - 1
    if match := re.fullmatch(r'"([^"\\]*)"', value):
        return match[1]
    if re.fullmatch(r"0|-?[1-9]\d*", value):
        return int(value)
    raise HeaderError(f"{name} is `{value}`, but a constant must be a decimal integer or plain text")


def _declare(header: Header, text: str) -> None:
    if match := re.fullmatch(r"RLCORE_API (.+?)\((.*)\)", text):
        header.functions.append(_function(header, match[1], match[2]))
    elif match := re.fullmatch(r"typedef struct (\w+) \1", text):
        header.handles.append(match[1])
    elif match := re.fullmatch(r"typedef struct (\w+) \{ (.*); \} \1", text):
        fields = tuple(each for line in match[2].split("; ") for each in _fields(header, line))
        header.structs[match[1]] = Struct(match[1], fields)
    elif match := re.fullmatch(r"typedef (int32_t) (\w+)", text):
        header.aliases[match[2]] = match[1]
    elif text.startswith("typedef ") and (callback := _callback(header, text.removeprefix("typedef "))):
        header.callbacks[callback.name] = callback
    else:
        raise HeaderError(f"cannot read `{text}`")


def _callback(header: Header, text: str) -> Function | None:
    match = re.fullmatch(r"(.+?)\(\*(\w+)\)\((.*)\)", text)
    return _function(header, match[1] + match[2], match[3]) if match else None


def _fields(header: Header, text: str) -> list[Variable | Function]:
    if callback := _callback(header, text):
        return [callback]
    first, *others = text.split(", ")
    variable = _variable(header, first)
    return [variable, *(_variable(header, f"{variable.type.name} {name}") for name in others)]


def _function(header: Header, head: str, parameters: str) -> Function:
    named = _variable(header, head)
    # A comma ends a parameter unless it is between parentheses.
    texts = [] if parameters == "void" else re.split(r",(?![^(]*\))", parameters)
    return Function(named.name, named.type, tuple(_parameter(header, named.name, text.strip()) for text in texts))


def _parameter(header: Header, function: str, text: str) -> Variable:
    """A callback that is spelled out in place gets a typedef of its own, so that writers meet only named types."""
    callback = _callback(header, text)
    if not callback:
        return _variable(header, text)
    name = f"rlcore_{function.removeprefix('rlcore_')}_{callback.name}"
    if header.knows(name):
        raise HeaderError(f"`{text}` needs a typedef, since the name {name} is taken")
    header.callbacks[name] = replace(callback, name=name)
    return Variable(callback.name, Type(name))


def _variable(header: Header, text: str) -> Variable:
    match = re.fullmatch(r"(const )?(\w+) ((?:\*(?:const )?)*)(\w+)", text)
    if not match or not header.knows(match[2]):
        raise HeaderError(f"cannot read `{text}`: a type must be the header's own or one of {', '.join(SCALARS)}")
    kind = Type(match[2], match[3].count("*"), const=bool(match[1]))
    if not kind.pointers and (kind.name in header.handles or kind.name in header.structs):
        raise HeaderError(f"`{text}` passes a struct by value")
    return Variable(match[4], kind)
