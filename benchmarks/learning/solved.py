"""Judges PPO's defaults for self-play on games whose weakness is exact. A mark has to be met on 4 of 5 seeds.

Each run has 16 matches, and 10 s of one core.

Games:
  tic-tac-toe, signed-tic-tac-toe  the lines that the policy loses from either seat, in two encodings; the mark is 0
  kuhn                             the exploitability of the sampled policy; 0.02
  hands                            what a best reply wins in uneven rock, paper, scissors, over the largest stake; 0.05
"""

from __future__ import annotations

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from harness import (
    BUILD,
    enough_seeds,
    format_verdict,
    make_parser,
    output_of,
    print_headings,
    print_row,
    run_cells,
    seeds_of,
)

MARKS = {"tic-tac-toe": 0, "signed-tic-tac-toe": 0, "kuhn": 0.02, "hands": 0.05}


def main(options: list[str]) -> bool:
    parser = make_parser("solved", __doc__, seeds=5)
    parser.add_argument("--program", default=str(BUILD / "benchmarks" / "games" / "bench_solved"))
    arguments = parser.parse_args(options)

    def weakness(game: str, seed: int) -> float:
        lines = output_of([arguments.program, game, "ppo", "16", "10", str(seed), *arguments.set])
        return float(json.loads(lines[-1])["weakness"][-1])

    all_met, seeds = True, seeds_of(arguments)
    print_headings("game", *map(str, seeds), "mark")
    with closing(run_cells(ThreadPoolExecutor(arguments.jobs), weakness, dict.fromkeys(MARKS, seeds))) as finished:
        for game, figures in finished:
            met = enough_seeds([figure <= MARKS[game] for figure in figures])
            print_row(game, *(f"{figure:.2g}" for figure in figures), format_verdict(met))
            all_met &= met
    return all_met
