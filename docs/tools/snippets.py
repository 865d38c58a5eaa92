"""Compiles and runs the C snippets in the pages, and checks that their links lead to files.

A snippet with a `main` is a whole program. Any other goes into snippet.c.in, which gives it a few handles. It can ask
for more with `<!-- given: C CODE -->` on the line before it; a `return;` there leaves it compiled but not run. A page's
snippets run in order, in one folder.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from pages import ROOT, written_pages

SNIPPET = re.compile(r"^(?:<!-- given: ([^\n]*) -->\n+)?```c\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# A typedef, an include or a static definition: one line, or as far as a closing brace that starts its line.
FILE_SCOPE = re.compile(r"^#include.*\n|^(?:static|typedef) (?:.*[;}](?: */\*.*)?\n|(?:.*\n)+?\}.*\n)", re.MULTILINE)
LINK = re.compile(r"\]\((?!\w+:)([^)#\s]+)[^)]*\)")
WARNINGS = ["-Wall", "-Werror", "-Wno-unused"]
TIMEOUT_SECONDS = 120


def program_of(code: str, given: str) -> str:
    if "int main(" in code:
        return code
    template = Path(__file__).with_name("snippet.c.in").read_text(encoding="utf-8")
    parts = {"DECLARATIONS": "".join(FILE_SCOPE.findall(code)), "GIVEN": given, "STATEMENTS": FILE_SCOPE.sub("", code)}
    return re.sub(r"@(\w+)@", lambda marker: parts[marker[1]], template)


def failure_of(program: str, compiler: list[str], library: Path, folder: Path) -> str | None:
    (folder / "snippet.c").write_text(program, encoding="utf-8")
    linking = [str(library), f"-Wl,-rpath,{library.parent}", "-lm", "-pthread"]
    build = [*compiler, *WARNINGS, f"-I{ROOT / 'include'}", "snippet.c", "-o", "snippet", *linking]
    for step, command in (("compile", build), ("run", ["./snippet"])):
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
        if result.returncode:
            return f"the snippet failed to {step}, with code {result.returncode}\n{result.stdout}{result.stderr}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", type=Path, default=ROOT / "build/librlcore.so", help="the shared library")
    parser.add_argument("compiler", nargs="*", default=["cc"], help="the compiler's command, after --")
    options = parser.parse_args()
    if not options.library.is_file():
        parser.error(f"{options.library} does not exist; run ./dev build, or give --library")

    count, failures = 0, []
    for page in written_pages():
        text, name = page.read_text(encoding="utf-8"), page.relative_to(ROOT)
        links = LINK.findall(re.sub(r"^```.*?^```", "", text, flags=re.MULTILINE | re.DOTALL))
        failures += [f"{name}: no file for the link to {link}" for link in links if not (page.parent / link).exists()]
        with tempfile.TemporaryDirectory() as folder:
            for snippet in SNIPPET.finditer(text):
                count += 1
                program = program_of(snippet[2], snippet[1] or "")
                if failure := failure_of(program, options.compiler, options.library.resolve(), Path(folder)):
                    line = text.count("\n", 0, snippet.start(2))
                    failures.append(f"{name}:{line}: {failure}")
    print(*failures, f"{count} snippets, {len(failures)} failures", sep="\n")
    return int(bool(failures) or count == 0)


if __name__ == "__main__":
    sys.exit(main())
