"""Checks that the pages' snippets in languages other than C and Python are quoted from files that the checks run."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGES = ("docs/csharp.md", "docs/lua.md", "docs/cpp.md", "docs/godot.md")
SOURCES = {
    "csharp": "bindings/csharp/**/*.cs",
    "lua": "bindings/lua/**/*.lua",
    "gdscript": "bindings/godot/**/*.gd",
    "cpp": "examples/cpp/*pp",
    "cmake": "examples/cpp/CMakeLists.txt",
    "meson": "examples/cpp/meson.build",
}


def unindented(text: str) -> str:
    return "".join(f"\n{line.strip()}" for line in text.splitlines()) + "\n"


def main() -> int:
    failures = 0
    for page in PAGES:
        text = (ROOT / page).read_text(encoding="utf-8")
        for snippet in re.finditer(rf"^```({'|'.join(SOURCES)})\n(.*?)^```$", text, re.MULTILINE | re.DOTALL):
            pattern, quote = SOURCES[snippet[1]], unindented(snippet[2])
            if not any(quote in unindented(path.read_text(encoding="utf-8")) for path in ROOT.glob(pattern)):
                line = text.count("\n", 0, snippet.start(2))
                print(f"{page}:{line}: the snippet is not in {pattern}", file=sys.stderr)
                failures += 1
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
