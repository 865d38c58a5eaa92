"""Trains presets over a range of seeds, prints a Markdown table, and judges each preset by its rule.

A run that reaches its mark must also draw no finding from rlcore_agent_advice.

Examples:
  ./dev scores '*'                     every preset, on as many seeds as its rule names
  ./dev scores 'classic-*' --jobs 2    two runs at a time; timings are then less exact
  ./dev scores ppo-cartpole --first-seed 500 --seeds 30 --set learning_rate=1e-3
  ./dev scores --quick                 the short, seeded part that CI runs

Other tables, each with its own --help:
  ./dev scores games                   the defaults on small games in raw units
  ./dev scores matches                 self-play on Connect Four and the duel
  ./dev scores hold                    whether the defaults keep a skill as training goes on
  ./dev scores crowds                  the defaults with thousands of slots, and with actors
  ./dev scores gym                     the defaults on MuJoCo and LunarLander, through rlcore.gym

With no arguments at all, it runs every preset and then the games.
"""

from __future__ import annotations

import fnmatch
import json
import math
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from harness import BUILD, format_return, format_verdict, make_parser, output_of, print_headings, print_row, run_cells

QUICK_SEEDS = 3
QUICK_PRESETS = [
    "dqn-cartpole",
    "reinforce-cartpole",
    "vpg-cartpole",
    "impala-cartpole",
    "ppo-cartpole",
    "pqn-cartpole",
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
    advice: list[str]  # the findings that it printed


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
        if any(run.advice and run.reached for run in runs):
            return False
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
    "ppo-cartpole-memory": Rule(20, 18),  # its steps vary tenfold from seed to seed
    "ppo-connect-four": Rule(1, 1),  # minutes long; `./dev scores matches` runs more seeds
    "ppo-sumo": Rule(5, 4),
    "ppo-arena": Rule(3),
    "*": Rule(10, 9),
}


def rule_of(preset: str) -> Rule:
    return next(rule for pattern, rule in RULES.items() if fnmatch.fnmatchcase(preset, pattern))


def train(program: str, preset: str, seed: int, settings: list[str]) -> Run:
    start = time.perf_counter()
    lines = output_of([program, "train", preset, "--seed", str(seed), "--json", *(f"--set={s}" for s in settings)])
    seconds = time.perf_counter() - start
    result = json.loads(lines[-1])
    if result["mark"] is None:
        sys.exit(f"{preset} has no mark to be judged by")
    score = result[result["mark_on"]]
    advice = [line for line in lines if line.startswith("Advice: ")]
    if advice:
        print(f"{preset} seed {seed}: {advice[0]}", file=sys.stderr)
    return Run(
        -math.inf if score is None else score, result["mark"], result["reached"], result["env_steps"], seconds, advice
    )


def choose_presets(program: str, patterns: list[str]) -> list[str]:
    known = [line.split()[0] for line in output_of([program, "list", "presets"])]
    for pattern in patterns:
        if not fnmatch.filter(known, pattern):
            sys.exit(f"no preset matches {pattern}; there are {', '.join(known)}")
    return [preset for preset in known if any(fnmatch.fnmatchcase(preset, pattern) for pattern in patterns)]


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
        f"{rule.describe(len(runs))}: {format_verdict(rule.holds(runs))}" if rule.judged else "none",
    )


def main(options: list[str]) -> bool:
    parser = make_parser("", __doc__, seeds=None, jobs=1)
    parser.add_argument("presets", nargs="*", help="names, or patterns such as 'ppo-*' (default: all)")
    parser.add_argument("--quick", action="store_true", help="a few seeds of the fast presets, with no threads")
    parser.add_argument("--program", default=str(BUILD / "rlcore"))
    arguments = parser.parse_args(options)
    presets = choose_presets(arguments.program, arguments.presets or (QUICK_PRESETS if arguments.quick else ["*"]))
    settings = (["actor_mode=turns"] if arguments.quick else []) + arguments.set

    def seeds_for(preset: str) -> range:
        count = arguments.seeds or (QUICK_SEEDS if arguments.quick else rule_of(preset).seeds)
        return range(arguments.first_seed, arguments.first_seed + count)

    def run(preset: str, seed: int) -> Run:
        return train(arguments.program, preset, seed, settings)

    print_headings("preset", "mark", "median return", "spread", "steps", "seconds", "slowest", "reached", "rule")
    all_met = True
    seeds = {preset: seeds_for(preset) for preset in presets}
    for preset, runs in run_cells(ThreadPoolExecutor(arguments.jobs), run, seeds):
        rule = rule_of(preset)
        print_runs(preset, runs, rule)
        all_met &= rule.holds(runs) or not rule.judged
    return all_met
