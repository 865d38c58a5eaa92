"""Judges overrides, demonstrations and transfers on the small games, with only the spaces and slots set.

Scores and steps are those of `./dev scores games`, and a cell is the median over the seeds.

Parts:
  override   the script or a random action replaces 90% of the actions; the mark is 0.85, for PPO with 5 times the steps
  clone      bc's score from 20 scripted episodes; 0.9 on three quarters of the games, in under 2 s each
  vault      20 scripted episodes of a game that random play never wins; 0.85
  clumsy     20 episodes from a teacher at 0.5, some of whose actions are random; 0.85
  mistaken   the same, from a teacher that is always wrong in some places
  patch      a transfer to more slots, inputs and actions: the old score, the lowest later one (0.8 of it), and the
             last (0.85)
  graduate   the same from bc, after 20 scripted episodes, to each algorithm
"""

from __future__ import annotations

import argparse
import itertools
import json
import statistics
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from games import ALGORITHMS, MARK, Game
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

VAULTS = [Game("vault", "teaching", "discrete"), Game("vault-glider", "teaching", "continuous")]
TAUGHT = ("--episodes", "20")
CLONE_MARK, CLONE_SHARE, CLONE_SECONDS = 0.9, 0.75, 2
KEPT_SHARE = 0.8
NOISE = 0.03  # in a score, which matters where the old one is near 0

Run = dict[str, Any]


def median(runs: list[Run], figure: Callable[[Run], float]) -> float:
    return statistics.median(map(figure, runs))


def judge_score(runs: list[Run]) -> tuple[str, bool]:
    score = median(runs, lambda run: run["score"])
    return f"{score:.2f}", score >= MARK


def judge_clone(runs: list[Run]) -> tuple[str, bool]:
    score, seconds = median(runs, lambda run: run["taught"]), median(runs, lambda run: run["teaching_seconds"])
    return f"{score:.2f} in {seconds:.1f} s", score >= CLONE_MARK and seconds < CLONE_SECONDS


def lowest(run: Run) -> float:
    return float(min(run["transferred"], *run["curve"]))


def judge_heir(runs: list[Run]) -> tuple[str, bool]:
    old, (last, learned) = median(runs, lambda run: run["first"]), judge_score(runs)
    kept = median(runs, lambda run: lowest(run) - min(KEPT_SHARE * run["first"], run["first"] - NOISE)) >= 0
    return f"{old:.2f}, {median(runs, lowest):.2f}, {last}", kept and learned


def steps(name: str, factor: int = 1) -> tuple[str, ...]:
    return "--steps", str(factor * ALGORITHMS[name].steps)


def heir(name: str) -> tuple[str, ...]:
    return "--heir", name, "--heir-steps", str(ALGORITHMS[name].steps), "--checks", "30"


@dataclass(frozen=True)
class Part:
    arguments: Callable[[str], tuple[str, ...]]  # from the row's algorithm
    judge: Callable[[list[Run]], tuple[str, bool]] = judge_score
    halves: tuple[str, ...] = ("tuning", "reporting")
    share: float = 1  # of the games, on which the mark must be met


EVERYWHERE = ("tuning", "reporting", "teaching")
PARTS = {
    "override": Part(lambda name: (name, "--overridden", "0.9", *steps(name, 5 if name == "ppo" else 1))),
    "clone": Part(lambda _: ("bc", *TAUGHT), judge_clone, ("tuning", "reporting", "arena"), CLONE_SHARE),
    "vault": Part(lambda name: (name, *TAUGHT, *steps(name)), halves=("teaching",)),
    "clumsy": Part(lambda name: (name, *TAUGHT, "--teacher", "clumsy", *steps(name)), halves=EVERYWHERE),
    "mistaken": Part(lambda name: (name, *TAUGHT, "--teacher", "mistaken", *steps(name)), halves=EVERYWHERE),
    "patch": Part(lambda name: (name, "--patched", "1", *steps(name), *heir(name)), judge_heir),
    "graduate": Part(lambda name: ("bc", *TAUGHT, *heir(name)), judge_heir, EVERYWHERE),
}


@dataclass(frozen=True)
class Cell:
    part: str
    algorithm: str
    game: Game


def train(arguments: argparse.Namespace, cell: Cell, alarms: list[str], seed: int) -> Run:
    options = [*PARTS[cell.part].arguments(cell.algorithm), "--seed", str(seed), *arguments.set]
    run: Run = json.loads(output_of([f"{arguments.folder}/bench_teaching", cell.game.name, *options])[-1])
    if run["advice"]:
        alarms.append(f"{cell.part}, {cell.algorithm} on {cell.game.name}, seed {seed}: {run['advice']}")
    return run


def list_cells(arguments: argparse.Namespace) -> list[Cell]:
    listed = map(json.loads, output_of([f"{arguments.folder}/bench_games", "list"]))
    games = [*(Game(each["name"], each["half"], each["actions"]) for each in listed), *VAULTS]
    return [
        Cell(part, name, game)
        for part in arguments.parts
        for name in (["bc"] if part == "clone" else arguments.algorithms)
        for game in games
        if game.half in PARTS[part].halves and (name == "bc" or game.is_played_by(ALGORITHMS[name]))
    ]


def main(options: list[str]) -> bool:
    parser = make_parser("teaching", __doc__)
    add_filter(parser, "--parts", PARTS)
    parser.add_argument("--algorithms", nargs="+", choices=ALGORITHMS, default=["dqn", "sac", "ppo"], metavar="NAME")
    parser.add_argument("--folder", default=str(BUILD / "benchmarks" / "games"), help="of the built runners")
    arguments = parser.parse_args(options)
    cells = list_cells(arguments)
    alarms: list[str] = []
    all_met = True
    seeds = dict.fromkeys(cells, seeds_of(arguments))
    pool = ThreadPoolExecutor(arguments.jobs)
    with closing(run_cells(pool, lambda cell, seed: train(arguments, cell, alarms, seed), seeds)) as finished:
        for part, table in itertools.groupby(finished, lambda each: each[0].part):
            games = list(dict.fromkeys(cell.game for cell in cells if cell.part == part))
            print_headings(part, *(game.name for game in games), "rule")
            for name, row in itertools.groupby(table, lambda each: each[0].algorithm):
                judged = {cell.game: PARTS[part].judge(runs) for cell, runs in row}
                texts = {game: text if passed else f"**{text}**" for game, (text, passed) in judged.items()}
                met = sum(passed for _, passed in judged.values()) >= PARTS[part].share * len(judged)
                print_row(name, *(texts.get(game, "") for game in games), format_verdict(met))
                all_met &= met
            print()
    print(f"Runs with a finding: {len(alarms)}", *sorted(alarms), sep="\n")
    return all_met and not alarms
