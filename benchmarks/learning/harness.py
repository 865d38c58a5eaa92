"""What the tables of scores share: their options, running programs side by side, and Markdown."""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import TypeVar

Cell = TypeVar("Cell")
Result = TypeVar("Result")

# Presets and defaults are tuned on seeds below this one.
FIRST_SEED = 1000
# NumPy's idle OpenBLAS workers spin at the start, which would show in the times.
ONE_THREAD = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
BUILD = Path(__file__).resolve().parents[2] / "build"
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not 1 or more")
    return int(text)


def make_parser(
    command: str, description: str | None, *, seeds: int | None = 3, jobs: int = CORES
) -> argparse.ArgumentParser:
    """A parser with the options that every table has. With None for `seeds`, each row has its own number."""
    parser = argparse.ArgumentParser(
        prog=f"./dev scores {command}".strip(),
        description=description,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    usual = seeds or "as many as its rule names"
    parser.add_argument("--seeds", type=positive, default=seeds, help=f"runs of each case (default: {usual})")
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED, help="default: %(default)s")
    parser.add_argument("--jobs", type=positive, default=jobs, help="runs at a time (default: %(default)s)")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="passed to every run")
    return parser


def add_filter(parser: argparse.ArgumentParser, option: str, names: Iterable[str]) -> None:
    """An option that takes some of `names`, and stands for all of them when it is left out."""
    known = list(dict.fromkeys(names))
    parser.add_argument(option, nargs="+", choices=known, default=known, metavar="NAME", help=", ".join(known))


def seeds_of(arguments: argparse.Namespace) -> range:
    return range(arguments.first_seed, arguments.first_seed + arguments.seeds)


def output_of(command: list[str], tolerated: int | None = None) -> list[str]:
    """The lines that a program prints. A failure ends the script, but for the code `tolerated`, which gives none."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, check=False, env=ONE_THREAD)
    except OSError as error:
        sys.exit(f"cannot run {command[0]}: {error.strerror}. Build it with ./dev build, or give --program.")
    if not done.returncode:
        return done.stdout.splitlines()
    failure = f"{' '.join(command)} ended with code {done.returncode}\n{done.stderr}".rstrip()
    if done.returncode != tolerated:
        sys.exit(failure)
    print(failure, file=sys.stderr)
    return []


def run_cells(
    pool: Executor, run: Callable[[Cell, int], Result], seeds: Mapping[Cell, Sequence[int]]
) -> Generator[tuple[Cell, list[Result]], None, None]:
    """Queues every cell's runs at once, so that no core waits for a row's last, and yields the cells in order."""
    try:
        queued = {cell: [pool.submit(run, cell, seed) for seed in each] for cell, each in seeds.items()}
        for cell, runs in queued.items():
            yield cell, [each.result() for each in runs]
    finally:
        pool.shutdown(cancel_futures=True)


def enough_seeds(met: list[bool]) -> bool:
    """Whether a mark was met on four fifths of the seeds."""
    return sum(met) >= 0.8 * len(met)


def format_return(value: float) -> str:
    return f"{value:.2f}" if abs(value) < 10 else f"{value:.1f}"


def format_verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_headings(*headings: str) -> None:
    print_row(*headings)
    print_row(*["---"] * len(headings))
