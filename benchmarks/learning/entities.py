"""Judges lists of entities, with only the spaces and slots set.

A score is 0 for random play and 1 for the script's, and a cell is the median over the seeds.

Games:
  arena-lists  every chaser and pickup as a raw offset, in no order
  arena-few    trained with up to 10 of each kind, and scored with up to 20
  arena-team   one reward shared by three bots, whose critic sees the others
  targets      one choice among up to 30; the score is the share of right choices
"""

from __future__ import annotations

import argparse
import json
import statistics
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass

from harness import (
    BUILD,
    add_filter,
    format_verdict,
    make_parser,
    output_of,
    print_headings,
    print_row,
    run_cells,
    seeds_of,
)

MOST_SECONDS = 300
MOST_OVER_PLAIN, MOST_FOR_ROOM = 10, 1.2


@dataclass(frozen=True)
class Trial:
    game: str
    algorithm: str
    steps: int
    mark: float
    figure: str = "score"


TRIALS = [
    Trial("arena-lists", "ppo", 3_000_000, 0.9),
    Trial("arena-lists", "dqn", 500_000, 0.7),
    Trial("arena-few", "ppo", 3_000_000, 0.8),
    Trial("arena-team", "ppo", 3_000_000, 0.7),
    Trial("targets", "ppo", 500_000, 0.95, "policy"),
    Trial("targets", "dqn", 200_000, 0.95, "policy"),
]


def train(arguments: argparse.Namespace, trial: Trial, seed: int) -> tuple[float, float]:
    options = ["--steps", str(trial.steps), "--seed", str(seed), *arguments.set]
    run = json.loads(output_of([f"{arguments.folder}/games/bench_games", trial.game, trial.algorithm, *options])[-1])
    return run[trial.figure], run["seconds"]


def judge_acting(folder: str) -> bool:
    seconds = json.loads(output_of([f"{folder}/bench_entities"])[-1])
    print_headings("one action on 20 entries", "microseconds", "over plain")
    for name, each in seconds.items():
        print_row(name, f"{each * 1e6:.2f}", f"{each / seconds['plain']:.1f}")
    met = bool(
        seconds["room_20"] < MOST_OVER_PLAIN * seconds["plain"]
        and seconds["room_200"] <= MOST_FOR_ROOM * seconds["room_20"]
    )
    print(f"\nUnder {MOST_OVER_PLAIN} times plain, and {MOST_FOR_ROOM} times for room for 200: {format_verdict(met)}\n")
    return met


def main(options: list[str]) -> bool:
    parser = make_parser("entities", __doc__)
    add_filter(parser, "--games", (trial.game for trial in TRIALS))
    parser.add_argument("--folder", default=str(BUILD / "benchmarks"), help="of the built runners")
    arguments = parser.parse_args(options)
    all_met = judge_acting(arguments.folder)
    seeds = {trial: seeds_of(arguments) for trial in TRIALS if trial.game in arguments.games}
    pool = ThreadPoolExecutor(arguments.jobs)
    print_headings("game", "algorithm", "steps", "score", "each seed", "CPU seconds", "mark", "")
    with closing(run_cells(pool, lambda trial, seed: train(arguments, trial, seed), seeds)) as finished:
        for trial, runs in finished:
            score, seconds = (statistics.median(column) for column in zip(*runs, strict=True))
            met = score >= trial.mark and seconds <= MOST_SECONDS
            each = ", ".join(f"{run[0]:.3f}" for run in runs)
            cells = (f"{trial.steps:,}", f"{score:.2f}", each, f"{seconds:.0f}", str(trial.mark), format_verdict(met))
            print_row(trial.game, trial.algorithm, *cells)
            all_met &= met
    return all_met
