"""The loop of train(), with its limits, reports and callback, for Gymnasium and PettingZoo alike."""

import math
import time
from collections.abc import Callable, Sequence

import numpy as np

from .._advice import log_new
from .._bar import Bar
from ..agent import Agent
from ..config import Config
from ..errors import ArgumentError
from ..log import Log
from ._pause import Episodes, pause, resume
from ._watch import Watch

_ADVICE_STEPS = 1000
_LOG_ENTRIES = 200
_LOG_SECONDS = 10


def run(
    agent: Agent,
    envs: Sequence[object],
    start: Callable[[int], Episodes],
    steps: float | None,
    seconds: float,
    progress: bool,
    log: Log | None,
    callback: Callable[[Agent], object] | None,
) -> None:
    """`start` begins episodes in `envs` from a seed, unless the last call's can go on."""
    config, first = agent.config, int(agent.metric("steps"))
    up_to_total = steps is None
    if steps is None:
        steps = max(config["total_steps"] - first, 0) if seconds == math.inf else math.inf
    if not (steps >= 0 and seconds >= 0):
        raise ArgumentError(f"steps is {steps} and seconds is {seconds}, but each must be 0 or more")
    if paused := resume(agent, envs):
        episodes = paused.episodes
        steps -= 0 if up_to_total else paused.surplus
    else:
        episodes = start(env_seed(config, first))
        agent.reset()
    agent.space_description = agent.space_description or episodes.adapter.description

    # In a game that one side wins, the mean return is 0 however well it is played.
    score = "rating" if config["players"] > 1 else "episode_return"
    bar = Bar(first, score.removeprefix("episode_")) if progress else None
    started = logged_at = time.perf_counter()
    taken, logged, advised, share = 0, 0, 0, float(steps <= 0 or not seconds)
    try:
        while share < 1:
            taken += episodes.advance(agent)
            agent.learn()
            now = time.perf_counter()
            share = max(taken / steps, (now - started) / seconds)
            if share >= 1 or taken - advised >= _ADVICE_STEPS:
                agent._advised, advised = log_new(agent.advice(), agent._advised, bar), taken
            if bar and bar.is_due(share):
                bar.show(share, agent.metric("steps"), agent.metric(score))
            if log and (taken - logged >= steps / _LOG_ENTRIES or now - logged_at >= _LOG_SECONDS):
                log.write_agent(agent)
                logged, logged_at = taken, now
            if callback and _call_back(callback, agent, envs, episodes):
                break
        pause(agent, envs, episodes, max(taken - steps, 0))
        if log and logged != taken:
            log.write_agent(agent)
    finally:
        if bar:
            bar.show(share, agent.metric("steps"), agent.metric(score), last=True)


def _call_back(callback: Callable[[Agent], object], agent: Agent, envs: Sequence[object], episodes: Episodes) -> object:
    slot_calls = agent._slot_calls
    watch = Watch(envs, "train() has episodes running in this environment; give its callback another to play in")
    try:
        result = callback(agent)
    finally:
        watch.stop()
    if agent._slot_calls != slot_calls:
        episodes.restart()
        agent.reset()
    return result


def env_seed(config: Config, steps: int) -> int:
    # Some environments take only 31 bits, and add each copy's index.
    return int(np.random.SeedSequence([config["seed"], steps]).generate_state(1)[0]) >> 2
