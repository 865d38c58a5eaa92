"""Judges self-play on the built-in games. A mark has to be met on four fifths of the seeds.

Parts:
  connect-four  the preset wins 85% against negamax of depth 2 and 60% against depth 4, in at most 300 s on two threads
  duel          with PPO's defaults on Sumo, the last policy wins over half against the script and against each member
                of its pool, and the members' ratings order their tournament (a rank correlation of 0.9)
"""

from __future__ import annotations

import json
import statistics
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any

from harness import (
    BUILD,
    add_filter,
    enough_seeds,
    format_verdict,
    make_parser,
    output_of,
    print_headings,
    print_row,
    run_cells,
    seeds_of,
)

Run = dict[str, Any]
Row = tuple[dict[str, str], bool]


def judge_connect_four(run: Run) -> Row:
    cells = {name: f"{run[name]:.1%}" for name in ("negamax-2", "negamax-4")}
    return cells, run["negamax-2"] >= 0.85 and run["negamax-4"] >= 0.6


def ranks(values: list[float]) -> list[float]:
    return [sum((other < value) + (other == value) / 2 for other in values) for value in values]


def judge_duel(run: Run) -> Row:
    pool = run["pool"]
    least = min(member["last_wins"] for member in pool)
    order = statistics.correlation(*(ranks([member[key] for member in pool]) for key in ("rating", "points")))
    cells = {
        "script": f"{run['scripted']:.1%}",
        "hardest member": f"{least:.1%}",
        "the same, sampling": f"{min(member['sampling_wins'] for member in pool):.1%}",
        "rank correlation": f"{order:.2f}",
    }
    return cells, run["scripted"] > 0.5 and least > 0.5 and order >= 0.9


PARTS = {"connect-four": judge_connect_four, "duel": judge_duel}


def main(options: list[str]) -> bool:
    parser = make_parser("matches", __doc__, seeds=5, jobs=1)
    add_filter(parser, "--parts", PARTS)
    parser.add_argument("--program", default=str(BUILD / "benchmarks" / "self_play" / "bench_self_play"))
    arguments = parser.parse_args(options)

    def train(part: str, seed: int) -> Run:
        run: Run = json.loads(output_of([arguments.program, part, f"seed={seed}", *arguments.set])[-1])
        return run

    all_met, seeds = True, seeds_of(arguments)
    pool = ThreadPoolExecutor(arguments.jobs)
    with closing(run_cells(pool, train, dict.fromkeys(arguments.parts, seeds))) as finished:
        for part, runs in finished:
            rows = [PARTS[part](run) for run in runs]
            print_headings(f"{part}, seed", "steps", "CPU seconds", *rows[0][0], "mark")
            for seed, run, (cells, met) in zip(seeds, runs, rows, strict=True):
                print_row(
                    str(seed), f"{run['steps']:,}", f"{run['cpu_seconds']:.0f}", *cells.values(), format_verdict(met)
                )
            print()
            all_met &= enough_seeds([met for _, met in rows])
    return all_met
