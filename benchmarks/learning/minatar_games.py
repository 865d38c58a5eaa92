"""Trains PQN on MinAtar's five games with one setting, and compares it with MinAtar's own DQN at 5M steps.

As in the published figures, a game has all six actions and repeats one in ten, and a return is the mean of the last 100
training episodes, exploration included. The median run must beat DQN on four games. A seed takes about 15 minutes.
"""

from __future__ import annotations

import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from harness import add_filter, format_verdict, make_parser, positive, print_headings, print_row, run_cells, seeds_of

# Read off the plots of Young and Tian (2019). The slowest emulator comes first, so that the jobs end together.
PUBLISHED_DQN = {"space_invaders": 44, "freeway": 50, "seaquest": 20, "asterix": 17, "breakout": 10}
GAMES_NEEDED = 4
COPIES = 64
POINTS = 20
SETTINGS = {
    "torso": "16x3",
    "hidden": 128,
    "initialiser": "he",
    "gamma": 0.99,
    "lambda": 0.75,
    "weight_decay": 0,
    "tau": 1,
    "epochs": 2,
    "batch_size": 256,
    "action_gap": 0.8,
    "learning_rate": 1e-3,
    "learning_rate_end": 0.05,
    "learning_rate_half_life": 0,
    "epsilon_end": 0.02,
}

Point = tuple[int, float, float]  # steps, minutes, return


def train(steps: int, overrides: list[str], game: str, seed: int) -> list[Point]:
    import minatar
    import numpy as np
    import rlcore

    started = time.perf_counter()
    copies = [minatar.Environment(game) for _ in range(COPIES)]
    for index, copy in enumerate(copies):
        copy.seed(seed * COPIES + index)
        copy.reset()
    height, width, channels = copies[0].state_shape()
    spaces = {"observation_shape": (channels, height, width), "observation_type": "byte", "discrete_actions": 6}
    settings = {**spaces, **SETTINGS, **dict(pair.split("=", 1) for pair in overrides)}
    agent = rlcore.Agent("pqn", slots=COPIES, seed=seed, total_steps=steps, **settings)

    curve = []
    for point in range(1, POINTS + 1):
        while agent.metric("steps") < steps * point / POINTS:
            lit = np.array([copy.state() for copy in copies]).transpose(0, 3, 1, 2)
            actions = agent.act(np.multiply(lit, 255, dtype=np.uint8, order="C")).astype(int).ravel().tolist()
            rewards, ended = zip(*(copy.act(action) for copy, action in zip(copies, actions, strict=True)), strict=True)
            agent.observe(rewards, ended)
            agent.learn()
            for index in np.flatnonzero(ended):
                copies[index].reset()
        curve.append((int(agent.metric("steps")), (time.perf_counter() - started) / 60, agent.metric("episode_return")))
    return curve


def main(options: list[str]) -> bool:
    parser = make_parser("minatar", __doc__, seeds=1)
    add_filter(parser, "--games", PUBLISHED_DQN)
    parser.add_argument("--steps", type=positive, default=5_000_000)
    arguments = parser.parse_args(options)

    print_headings("game", "steps", "minutes", "return")
    seeds = dict.fromkeys(arguments.games, seeds_of(arguments))
    finals = {}
    for game, curves in run_cells(
        ProcessPoolExecutor(arguments.jobs), partial(train, arguments.steps, arguments.set), seeds
    ):
        for points in zip(*curves, strict=True):
            steps, minutes, finals[game] = (statistics.median(column) for column in zip(*points, strict=True))
            print_row(game, f"{steps:.0f}", f"{minutes:.1f}", f"{finals[game]:.1f}")

    print()
    print_headings("game", "PQN", "published DQN", "rule")
    for game, score in finals.items():
        print_row(game, f"{score:.1f}", str(PUBLISHED_DQN[game]), format_verdict(score > PUBLISHED_DQN[game]))
    lost = sum(score <= PUBLISHED_DQN[game] for game, score in finals.items())
    return lost <= len(PUBLISHED_DQN) - GAMES_NEEDED
