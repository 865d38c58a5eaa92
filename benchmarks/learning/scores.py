#!/usr/bin/env python3
"""Trains presets over a range of seeds, prints a Markdown table, and judges each preset by its rule.

Examples:
  scores.py                                  every preset, on as many seeds as its rule names
  scores.py 'classic-*' --jobs 2             two runs at a time; timings are then less exact
  scores.py ppo-cartpole --first-seed 500 --seeds 30 --set learning_rate=1e-3
  scores.py --quick                          the short, seeded part that CI runs
"""

from __future__ import annotations

import argparse
import fnmatch
import json
import math
import os
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

# Presets are tuned on seeds below this one.
FIRST_SEED = 1000
QUICK_SEEDS = 3
# OpenBLAS's idle workers spin at the start, which would show in the times.
ONE_THREAD = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
QUICK_PRESETS = [
    "dqn-cartpole",
    "reinforce-cartpole",
    "vpg-cartpole",
    "impala-cartpole",
    "ppo-cartpole",
    "ddpg-pendulum",
    "td3-pendulum",
    "sac-pendulum",
    "classic-vpg",
    "classic-reinforce-batch",
]


@dataclass(frozen=True)
class Run:
    score: float  # the return that the preset's mark is on
    mark: float
    reached: bool
    steps: int
    seconds: float  # of the whole process, evaluation included


@dataclass(frozen=True)
class Rule:
    """`needed` of `seeds` runs must reach the mark; with None, their median must."""

    seeds: int
    needed: int | None = None
    judged: bool = True

    def needed_of(self, count: int) -> int | None:
        """The same share of another number of runs, rounded down so that three runs are not held to more than ten."""
        return None if self.needed is None else max(1, self.needed * count // self.seeds)

    def describe(self, count: int) -> str:
        needed = self.needed_of(count)
        return "median" if needed is None else f"{needed} of {count}"

    def holds(self, runs: list[Run]) -> bool:
        needed = self.needed_of(len(runs))
        if needed is None:
            return statistics.median(run.score for run in runs) >= runs[0].mark
        return sum(run.reached for run in runs) >= needed


# The first pattern that matches a preset gives its rule. The marks are in the presets.
RULES = {
    "classic-dqn-soft": Rule(10),
    "classic-dqn-hard": Rule(10, 7),
    "classic-ddpg": Rule(3, 3),
    "classic-reinforce": Rule(10, 8),
    "classic-reinforce-batch": Rule(10),
    "classic-vpg": Rule(10, 9),
    "classic-impala": Rule(10),
    "bench-dqn": Rule(5, judged=False),  # fixed work for timing; its last weights swing from seed to seed
    "bench-*": Rule(5),
    "impala-catch-pixels": Rule(3, 3),
    "ppo-cartpole-memory": Rule(5, 4),
    "*": Rule(10, 9),
}


def rule_of(preset: str) -> Rule:
    return next(rule for pattern, rule in RULES.items() if fnmatch.fnmatchcase(preset, pattern))


def output_of(command: list[str]) -> list[str]:
    try:
        done = subprocess.run(command, capture_output=True, text=True, check=False, env=ONE_THREAD)
    except OSError as error:
        sys.exit(f"cannot run {command[0]}: {error.strerror}. Build it with ./dev build, or give --program.")
    if done.returncode:
        sys.exit(f"{' '.join(command)} ended with code {done.returncode}\n{done.stderr}")
    return done.stdout.splitlines()


def train(program: str, preset: str, seed: int, settings: list[str]) -> Run:
    start = time.perf_counter()
    lines = output_of([program, "train", preset, "--seed", str(seed), "--json", *(f"--set={s}" for s in settings)])
    seconds = time.perf_counter() - start
    result = json.loads(lines[-1])
    if result["mark"] is None:
        sys.exit(f"{preset} has no mark to be judged by")
    score = result[result["mark_on"]]
    return Run(-math.inf if score is None else score, result["mark"], result["reached"], result["env_steps"], seconds)


def choose_presets(program: str, patterns: list[str]) -> list[str]:
    known = [line.split()[0] for line in output_of([program, "list", "presets"])]
    for pattern in patterns:
        if not fnmatch.filter(known, pattern):
            sys.exit(f"no preset matches {pattern}; there are {', '.join(known)}")
    return [preset for preset in known if any(fnmatch.fnmatchcase(preset, pattern) for pattern in patterns)]


def format_return(value: float) -> str:
    return f"{value:.2f}" if abs(value) < 10 else f"{value:.1f}"


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_runs(preset: str, runs: list[Run], rule: Rule) -> None:
    scores = [run.score for run in runs]
    print_row(
        f"`{preset}`",
        f"{runs[0].mark:g}",
        format_return(statistics.median(scores)),
        f"{format_return(min(scores))} to {format_return(max(scores))}",
        f"{statistics.median(run.steps for run in runs):,.0f}",
        f"{statistics.median(run.seconds for run in runs):.2f}",
        f"{max(run.seconds for run in runs):.2f}",
        f"{sum(run.reached for run in runs)} of {len(runs)}",
        f"{rule.describe(len(runs))}: {'met' if rule.holds(runs) else '**missed**'}" if rule.judged else "none",
    )


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not 1 or more")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("presets", nargs="*", help="names, or patterns such as 'ppo-*' (default: all)")
    parser.add_argument("--seeds", type=positive, help="runs of each preset (default: as many as its rule names)")
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED, help="default: %(default)s")
    parser.add_argument("--jobs", type=positive, default=1, help="runs at a time (default: 1)")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="passed to every run")
    parser.add_argument("--quick", action="store_true", help="a few seeds of the fast presets, with no threads")
    parser.add_argument("--program", default=str(Path(__file__).resolve().parents[2] / "build" / "rlcore"))
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    presets = choose_presets(arguments.program, arguments.presets or (QUICK_PRESETS if arguments.quick else ["*"]))
    settings = (["actor_mode=turns"] if arguments.quick else []) + arguments.set

    headings = ["preset", "mark", "median return", "spread", "steps", "seconds", "slowest", "reached", "rule"]
    print_row(*headings)
    print_row(*["---"] * len(headings))
    all_met = True
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for preset in presets:
            rule = rule_of(preset)
            count = arguments.seeds or (QUICK_SEEDS if arguments.quick else rule.seeds)
            seeds = range(arguments.first_seed, arguments.first_seed + count)
            runs = list(pool.map(train, [arguments.program] * count, [preset] * count, seeds, [settings] * count))
            print_runs(preset, runs, rule)
            all_met &= rule.holds(runs) or not rule.judged
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
