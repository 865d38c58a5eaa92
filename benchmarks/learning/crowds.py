"""Checks that the defaults solve CartPole with thousands of slots, and with actors on threads.

A run stops when its policy clears 475, or at its limit of steps, and is then scored on 100 fresh episodes. The median
run must score 475.
"""

from __future__ import annotations

import json
import math
import statistics
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from harness import (
    BUILD,
    add_filter,
    format_return,
    format_verdict,
    make_parser,
    output_of,
    positive,
    print_headings,
    print_row,
    run_cells,
    seeds_of,
)

MARK = 475


@dataclass(frozen=True)
class Crowd:
    algorithm: str
    settings: str
    most_steps: int


# With 4,096 slots, one whole episode in each already takes 2,048,000 steps.
CROWDS = [
    Crowd("dqn", "slots=4096", 4_000_000),
    Crowd("ppo", "slots=4096", 10_000_000),
    Crowd("pqn", "slots=4096", 10_000_000),
    Crowd("impala", "slots=4096", 10_000_000),
    Crowd("dqn", "actors=8", 500_000),
    Crowd("ppo", "actors=8", 1_000_000),
    Crowd("pqn", "actors=8", 1_000_000),
    Crowd("impala", "actors=8", 1_000_000),
    Crowd("impala", "actors=2 slots=16", 1_000_000),
]


@dataclass(frozen=True)
class Run:
    score: float
    steps: int


def main(options: list[str]) -> bool:
    parser = make_parser("crowds", __doc__)
    add_filter(parser, "--algorithms", (crowd.algorithm for crowd in CROWDS))
    parser.add_argument("--steps", type=positive, help="the limit of every run (default: each row's own)")
    parser.add_argument("--program", default=str(BUILD / "rlcore"))
    arguments = parser.parse_args(options)

    def limit_of(crowd: Crowd) -> int:
        return arguments.steps or crowd.most_steps

    def train(crowd: Crowd, seed: int) -> Run:
        settings = [*crowd.settings.split(), f"max_steps={limit_of(crowd)}", *arguments.set]
        command = [arguments.program, "train", "--algorithm", crowd.algorithm, "--env", "CartPole-v1", "--json"]
        command += ["--seed", str(seed), "--until-return", str(MARK), *(f"--set={each}" for each in settings)]
        result = json.loads(output_of(command)[-1])
        return Run(-math.inf if result["eval_return"] is None else result["eval_return"], result["env_steps"])

    print_headings("algorithm", "settings", "median return", "spread", "steps", "limit", "solved", "rule")
    all_met = True
    seeds = {crowd: seeds_of(arguments) for crowd in CROWDS if crowd.algorithm in arguments.algorithms}
    for crowd, runs in run_cells(ThreadPoolExecutor(arguments.jobs), train, seeds):
        scores = [run.score for run in runs]
        met = statistics.median(scores) >= MARK
        print_row(
            crowd.algorithm,
            f"`{crowd.settings}`",
            format_return(statistics.median(scores)),
            f"{format_return(min(scores))} to {format_return(max(scores))}",
            f"{statistics.median(run.steps for run in runs):,.0f}",
            f"{limit_of(crowd):,}",
            f"{sum(score >= MARK for score in scores)} of {len(runs)}",
            format_verdict(met),
        )
        all_met &= met
    return all_met
