"""Checks that each algorithm, at its defaults and with 16 slots, keeps a skill when it trains on.

A run finds the steps that its policy needs to first reach the mark, on 100 fixed episodes with the best actions. It
trains on to ten times as many, and checks the policy at ten evenly spaced points. The median run must be at the mark
in nine of them. The table gives each seed's figures in turn.
"""

from __future__ import annotations

import json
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
    print_headings,
    print_row,
    run_cells,
    seeds_of,
)

CHECKS_NEEDED = 9


@dataclass(frozen=True)
class Task:
    env: str
    mark: float
    most_steps: int  # after which a run that has not reached the mark gives up


CARTPOLE = Task("CartPole-v1", 475, 1_000_000)
PENDULUM = Task("Pendulum-v1", -200, 100_000)
TASKS = {
    **dict.fromkeys(["dqn", "pqn", "ppo", "impala", "vpg", "reinforce"], CARTPOLE),
    **dict.fromkeys(["sac", "td3", "ddpg"], PENDULUM),
}


@dataclass(frozen=True)
class Run:
    needed: int | None
    later: list[float]  # mean returns; none if it never reached the mark


def main(options: list[str]) -> bool:
    parser = make_parser("hold", __doc__)
    add_filter(parser, "--algorithms", TASKS)
    parser.add_argument("--program", default=str(BUILD / "benchmarks" / "games" / "bench_hold"))
    arguments = parser.parse_args(options)

    def train(algorithm: str, seed: int) -> Run:
        task = TASKS[algorithm]
        command = [arguments.program, algorithm, task.env, str(task.mark), str(task.most_steps), str(seed)]
        return Run(**json.loads(output_of(command + arguments.set)[-1]))

    print_headings("algorithm", "task", "mark", "steps needed", "checks at the mark, of 10", "worst check", "rule")
    all_met = True
    seeds = dict.fromkeys(arguments.algorithms, seeds_of(arguments))
    for algorithm, runs in run_cells(ThreadPoolExecutor(arguments.jobs), train, seeds):
        task = TASKS[algorithm]
        held = [sum(score >= task.mark for score in run.later) for run in runs]
        met = statistics.median(held) >= CHECKS_NEEDED
        print_row(
            algorithm,
            task.env,
            f"{task.mark:g}",
            " / ".join("never" if run.needed is None else f"{run.needed:,}" for run in runs),
            " / ".join(map(str, held)),
            " / ".join(format_return(min(run.later)) if run.later else "none" for run in runs),
            format_verdict(met),
        )
        all_met &= met
    return all_met
