"""Trains each algorithm, with only the spaces and slots set, on the small games that it accepts, and judges the scores.

A score is 0 for random play and 1 for the game's script, and a cell is the median over the seeds. The mark is 0.85 on
every small game; VPG and REINFORCE need it on three quarters of a half. In the arena PPO and PQN need 0.9.
No run may draw a finding from rlcore_agent_advice at any time.

Variants:
  base            16 slots
  slots-1         1 slot; the same marks
  slots-256       256 slots and four times the steps; the same marks
  rewards-small   rewards times 0.001; within 0.1 of base, which is run too
  rewards-large   rewards times 1,000; the same
  inputs          inputs times 0.01, plus 100; the same

Choose settings on the tuning half, with seeds below 1000. The reporting half tells how they do on unseen games.

Examples:
  ./dev scores games                   the reporting half and the arena
  ./dev scores games --variants all
  ./dev scores games --half tuning --algorithms ppo dqn --first-seed 0 --set gamma=0.98
"""

from __future__ import annotations

import argparse
import itertools
import json
import math
import statistics
import sys
from collections.abc import Iterator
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

MARK = 0.85
ARENA_MARK = 0.9
ARENA_STEPS = 2_000_000
MOST_CHANGE = 0.1
DIVERGED = 3  # the runner's exit code
HALVES = {"tuning": ["tuning"], "reporting": ["reporting", "arena"], "all": ["tuning", "reporting", "arena"]}
ANY_ACTIONS = ("discrete", "continuous", "mixed")


@dataclass(frozen=True)
class Algorithm:
    steps: int
    actions: tuple[str, ...]
    share: float = 1  # of a half's games, on which it must reach the mark
    plays_arena: bool = False


ALGORITHMS = {
    "ppo": Algorithm(300_000, ANY_ACTIONS, plays_arena=True),
    "pqn": Algorithm(300_000, ("discrete",), plays_arena=True),
    "impala": Algorithm(500_000, ANY_ACTIONS),
    "vpg": Algorithm(500_000, ANY_ACTIONS, share=0.75),
    "reinforce": Algorithm(500_000, ANY_ACTIONS, share=0.75),
    "dqn": Algorithm(60_000, ("discrete",)),
    "sac": Algorithm(20_000, ("continuous",)),
    "td3": Algorithm(20_000, ("continuous",)),
    "ddpg": Algorithm(20_000, ("continuous",)),
}


@dataclass(frozen=True)
class Variant:
    slots: int = 16
    steps_factor: int = 1
    units: tuple[str, ...] = ()  # the runner's options; a change of units is judged against base


VARIANTS = {
    "base": Variant(),
    "slots-1": Variant(slots=1),
    "slots-256": Variant(slots=256, steps_factor=4),
    "rewards-small": Variant(units=("--reward-factor", "0.001")),
    "rewards-large": Variant(units=("--reward-factor", "1000")),
    "inputs": Variant(units=("--input-factor", "0.01", "--input-shift", "100")),
}


@dataclass(frozen=True)
class Game:
    name: str
    half: str
    actions: str

    @property
    def is_arena(self) -> bool:
        return self.half == "arena"

    def is_played_by(self, algorithm: Algorithm) -> bool:
        return algorithm.plays_arena if self.is_arena else self.actions in algorithm.actions

    def is_learned(self, score: float) -> bool:
        return score >= (ARENA_MARK if self.is_arena else MARK)


@dataclass(frozen=True)
class Cell:
    variant: str
    algorithm: str
    game: Game


def choose_games(arguments: argparse.Namespace) -> list[Game]:
    listed = map(json.loads, output_of([arguments.program, "list"]))
    known = [Game(each["name"], each["half"], each["actions"]) for each in listed]
    if not arguments.games:
        return [game for game in known if game.half in HALVES[arguments.half]]
    names = [game.name for game in known]
    for name in arguments.games:
        if name not in names:
            sys.exit(f"there is no game {name}; there are {', '.join(names)}")
    return [game for game in known if game.name in arguments.games]


def choose_variants(names: list[str]) -> list[str]:
    if "all" in names:
        return list(VARIANTS)
    needs_base = any(VARIANTS[name].units for name in names)
    return [name for name in VARIANTS if name in names or (name == "base" and needs_base)]


def train(arguments: argparse.Namespace, cell: Cell, alarms: list[str], seed: int) -> float:
    variant = VARIANTS[cell.variant]
    steps = variant.steps_factor * (ARENA_STEPS if cell.game.is_arena else ALGORITHMS[cell.algorithm].steps)
    options = ["--steps", str(steps), "--slots", str(variant.slots), "--seed", str(seed), *variant.units]
    lines = output_of([arguments.program, cell.game.name, cell.algorithm, *options, *arguments.set], DIVERGED)
    if not lines:
        return -math.inf
    if arguments.verbose:
        print(f"{cell.variant} {lines[-1]}\n", end="", file=sys.stderr)
    result = json.loads(lines[-1])
    if result["advice"]:
        alarms.append(f"{cell.variant}, {cell.algorithm} on {cell.game.name}, seed {seed}: {result['advice']}")
    return float(result["score"])


def meets_marks(algorithm: Algorithm, passed: dict[Game, bool]) -> bool:
    halves = [[ok for game, ok in passed.items() if game.half == half] for half in HALVES["all"]]
    return all(sum(half) >= algorithm.share * len(half) for half in halves)


def judge_row(
    variant: str, name: str, games: list[Game], scores: dict[Game, float], base: dict[Game, float]
) -> tuple[list[str], bool]:
    """A cell of text for each of `games`, and whether the row meets its rule."""
    texts = {game: f"{score:.2f}" for game, score in scores.items()}
    if VARIANTS[variant].units:
        changes = {game: score - base[game] for game, score in scores.items()}
        texts = {game: f"{text} ({changes[game]:+.2f})" for game, text in texts.items()}
        passed = {game: abs(change) <= MOST_CHANGE for game, change in changes.items()}
        met = all(passed.values())
    else:
        passed = {game: game.is_learned(score) for game, score in scores.items()}
        met = meets_marks(ALGORITHMS[name], passed)
    texts = {game: text if passed[game] else f"**{text}**" for game, text in texts.items()}
    return [texts.get(game, "") for game in games], met


def print_tables(games: list[Game], cells: list[Cell], medians: Iterator[float]) -> bool:
    """Prints a table for each variant, taking each cell's median when its turn comes. True if every row is met."""
    base: dict[str, dict[Game, float]] = {}
    all_met = True
    for index, (variant, table) in enumerate(itertools.groupby(cells, lambda cell: cell.variant)):
        if index:
            print()
        print_headings(variant, *(game.name for game in games), "rule")
        for name, row in itertools.groupby(table, lambda cell: cell.algorithm):
            scores = {cell.game: next(medians) for cell in row}
            if variant == "base":
                base[name] = scores
            texts, met = judge_row(variant, name, games, scores, base.get(name, {}))
            print_row(name, *texts, format_verdict(met))
            all_met &= met
    return all_met


def parse_arguments(options: list[str]) -> argparse.Namespace:
    parser = make_parser("games", __doc__)
    parser.add_argument("--half", choices=HALVES, default="reporting", help="all but tuning include the arena")
    parser.add_argument("--games", nargs="+", metavar="NAME", help="these games, in place of a half")
    add_filter(parser, "--algorithms", ALGORITHMS)
    parser.add_argument(
        "--variants", nargs="+", choices=[*VARIANTS, "all"], default=["base"], metavar="NAME", help="as above, or all"
    )
    parser.add_argument("--verbose", action="store_true", help="print each run to stderr as it finishes")
    parser.add_argument("--program", default=str(BUILD / "benchmarks" / "games" / "bench_games"))
    return parser.parse_args(options)


def main(options: list[str]) -> bool:
    arguments = parse_arguments(options)
    games = choose_games(arguments)
    seeds = {
        Cell(variant, name, game): seeds_of(arguments)
        for variant in choose_variants(arguments.variants)
        for name in arguments.algorithms
        for game in games
        if game.is_played_by(ALGORITHMS[name])
    }
    if not seeds:
        sys.exit("none of these algorithms plays any of these games")

    pool = ThreadPoolExecutor(arguments.jobs)
    alarms: list[str] = []
    with closing(run_cells(pool, lambda cell, seed: train(arguments, cell, alarms, seed), seeds)) as finished:
        met = print_tables(games, list(seeds), (statistics.median(runs) for _, runs in finished))
    print(f"\nRuns with a finding: {len(alarms)}", *sorted(alarms), sep="\n")
    return met and not alarms
