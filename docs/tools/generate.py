"""Writes docs/api.md from the header, and the pages' settings tables from the library's.

A table stands between `<!-- settings: NAME -->` and `<!-- end -->`. NAME is `trainer`, `shared` for the settings that
every algorithm has, or an algorithm for its own settings and the shared ones that it has another default for.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path
from statistics import mode

from pages import REFERENCE, ROOT, written_pages
from reference import reference

TABLE = re.compile(r"^(<!-- settings: (\S+) -->\n).*?^(?=<!-- end -->)", re.MULTILINE | re.DOTALL)


def listed(program: Path, *what: str) -> tuple[str, dict[str, str]]:
    """The heading of a table that `rlcore list` prints, and its rows by name."""
    output = subprocess.run([program, "list", *what, "--markdown"], check=True, stdout=subprocess.PIPE, text=True)
    lines = output.stdout.splitlines(keepends=True)
    return "".join(lines[:2]), {line.split("`")[1]: line for line in lines[2:]}


def settings_tables(program: Path) -> dict[str, str]:
    heading, trainer = listed(program, "settings", "trainer")
    algorithms = {name: listed(program, "settings", name)[1] for name in listed(program, "algorithms")[1]}
    every = list(algorithms.values())
    shared = {key: mode(rows[key] for rows in every) for key in every[0] if all(key in rows for rows in every)}
    tables = {"trainer": trainer, "shared": shared}
    for name, rows in algorithms.items():
        tables[name] = {key: row for key, row in rows.items() if row != shared.get(key)}
    return {name: heading + "".join(rows.values()) for name, rows in tables.items()}


def generated_pages(program: Path) -> dict[Path, str]:
    tables = settings_tables(program)
    texts = {page: page.read_text(encoding="utf-8") for page in written_pages()}
    placed = {name for text in texts.values() for _, name in TABLE.findall(text)}
    if odd := placed ^ set(tables):
        sys.exit(f"These settings tables are unknown, or stand on no page: {', '.join(sorted(odd))}")
    pages = {page: TABLE.sub(lambda match: match[1] + tables[match[2]], text) for page, text in texts.items()}
    return pages | {REFERENCE: reference(ROOT / "include/rlcore/rlcore.h", ROOT / "include/rlcore/rlcore_mpi.h")}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing, and fail if a page is out of date")
    parser.add_argument("--program", type=Path, default=ROOT / "build/tools/rlcore", help="the rlcore program")
    options = parser.parse_args()
    if not options.program.is_file():
        parser.error(f"{options.program} does not exist; run ./dev build, or give --program")

    pages = generated_pages(options.program.resolve())
    stale = [page for page, text in pages.items() if not page.exists() or page.read_text(encoding="utf-8") != text]
    for page in stale:
        if options.check:
            print(f"{page.relative_to(ROOT)} is out of date; run python3 docs/tools/generate.py")
        else:
            page.write_text(pages[page], encoding="utf-8")
            print(f"Wrote {page.relative_to(ROOT)}")
    return int(options.check and bool(stale))


if __name__ == "__main__":
    sys.exit(main())
