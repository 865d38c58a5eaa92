"""Writes each binding's low-level declarations from the public header. Run it from the repository's root."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from . import csharp, lua, python
from .header import Header, HeaderError, parse

ROOT = Path(__file__).resolve().parents[2]

# Each generated file, and what writes its text.
WRITERS: dict[str, Callable[[Header], str]] = {
    csharp.PATH: csharp.write,
    lua.PATH: lua.write,
    python.PATH: python.write,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m bindings.generate", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is out of date")
    parser.add_argument("--root", type=Path, default=ROOT, help="the source tree to work on")
    options = parser.parse_args()
    try:
        header = parse(options.root / "include/rlcore/rlcore.h")
    except (HeaderError, OSError) as error:
        print(f"rlcore.h: {error}", file=sys.stderr)
        return 1

    stale = False
    for name, write in WRITERS.items():
        path, text = options.root / name, write(header).encode()
        if path.exists() and path.read_bytes() == text:
            continue
        if options.check:
            print(f"{name} does not match the header; run `{parser.prog}`", file=sys.stderr)
            stale = True
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text)
            print(f"wrote {name}")
    return int(stale)


if __name__ == "__main__":
    sys.exit(main())
