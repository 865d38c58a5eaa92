"""Training on a Gymnasium environment."""

import math
import time
from collections.abc import Callable
from dataclasses import asdict

import numpy as np

from .._advice import log_new
from .._bar import Bar
from ..agent import Agent
from ..config import Config
from ..errors import ArgumentError
from ..log import Log
from ._copies import AnyEnv, Copies, batch_of, count_of, spaces_of
from ._infos import entries
from ._mask_method import mask_method
from ._masks import MASK_KEY
from ._pause import pause, resume
from ._watch import Watch
from .adapter import Adapter

_ADVICE_STEPS = 1000
_LOG_ENTRIES = 200
_LOG_SECONDS = 10


def make_agent(
    env: AnyEnv,
    algorithm: str | Config,
    /,
    *,
    action_mask: bool | None = None,
    channels_last: bool | None = None,
    threads: int = 1,
    device: str = "auto",
    **settings: object,
) -> Agent:
    """An agent with the environment's spaces and a slot for each of its copies. See Adapter for the two options.

    It can reset the environment, to see whether that gives a mask, and whether its bytes are small codes, which then
    go as floats. `observation_type` overrides the latter.
    """
    config, batch = Config(algorithm, **settings), batch_of(env)
    adapter = Adapter(*spaces_of(env), action_mask=action_mask, channels_last=channels_last)
    small_codes = "observation_type" in settings and config["observation_type"] == "float"
    may_be_codes = "observation_type" not in settings and adapter.spaces.observation_type == "byte"
    may_mask = action_mask is None and adapter._reads_info
    if may_be_codes or may_mask:
        # What is seen decides the layout, which has to be the same in each run with this seed.
        observations, info = env.reset(seed=_env_seed(config, 0)) if may_be_codes else env.reset()
        if may_be_codes:
            small_codes = adapter._sees_codes(observations, batch, config["normalise_observations"])
        if may_mask and (mask_method(env) or any(mask is not None for mask in entries(info, MASK_KEY, batch))):
            action_mask = True
    adapter = Adapter(*spaces_of(env), action_mask=action_mask, channels_last=channels_last, small_codes=small_codes)
    agent = Agent(
        algorithm, threads=threads, device=device, **{**asdict(adapter.spaces), "slots": count_of(env), **settings}
    )
    agent.space_description = adapter.description
    return agent


def train(
    agent: Agent,
    env: AnyEnv,
    steps: float | None = None,
    *,
    seconds: float = math.inf,
    progress: bool = True,
    log: Log | None = None,
    callback: Callable[[Agent], object] | None = None,
    channels_last: bool | None = None,
) -> None:
    """Trains for `steps` more steps, summed over copies, or `seconds`. With neither, up to the agent's `total_steps`.

    It goes on with the last call's episodes, so that short calls equal a long one. If anything else has played with the
    environment or the agent since, or after agent.reset(), it starts new ones, seeded from the agent's seed and steps.

    `callback` is called after every step of the environment, which it must not reset or step. It stops the training by
    returning something true. After Ctrl-C the agent can be saved or go on.

    Each kind of finding in agent.advice() goes once to the logger "rlcore", as a warning.
    """
    config, first = agent.config, int(agent.metric("steps"))
    up_to_total = steps is None
    if steps is None:
        steps = max(config["total_steps"] - first, 0) if seconds == math.inf else math.inf
    if not (steps >= 0 and seconds >= 0):
        raise ArgumentError(f"steps is {steps} and seconds is {seconds}, but each must be 0 or more")
    if config["slots"] < count_of(env):
        raise ArgumentError(f"the environment has {count_of(env)} copies, but the setting slots is {config['slots']}")
    adapter = Adapter(*spaces_of(env), channels_last=channels_last, trained=agent)
    if paused := resume(agent, env):
        copies = paused.copies
        steps -= 0 if up_to_total else paused.surplus
    else:
        copies = Copies(env, adapter, _env_seed(config, first))
        agent.reset()
    agent.space_description = agent.space_description or adapter.description

    bar = Bar(first) if progress else None
    started = logged_at = time.perf_counter()
    taken, logged, advised, share = 0, 0, 0, float(steps <= 0 or not seconds)
    try:
        while share < 1:
            taken += len(copies.rows)
            agent.observe(*copies.step(agent.act(copies.rows, copies.slots)))
            agent.learn()
            now = time.perf_counter()
            share = max(taken / steps, (now - started) / seconds)
            if share >= 1 or taken - advised >= _ADVICE_STEPS:
                agent._advised, advised = log_new(agent.advice(), agent._advised, bar), taken
            if bar and bar.is_due(share):
                bar.show(share, agent.metric("steps"), agent.metric("episode_return"))
            if log and (taken - logged >= steps / _LOG_ENTRIES or now - logged_at >= _LOG_SECONDS):
                log.write_agent(agent)
                logged, logged_at = taken, now
            if callback and _call_back(callback, agent, copies):
                break
        pause(agent, copies, max(taken - steps, 0))
        if log and logged != taken:
            log.write_agent(agent)
    finally:
        if bar:
            bar.show(share, agent.metric("steps"), agent.metric("episode_return"), last=True)


def _call_back(callback: Callable[[Agent], object], agent: Agent, copies: Copies) -> object:
    slot_calls = agent._slot_calls
    watch = Watch(copies.env, "train() has episodes running in this environment; give its callback another to play in")
    try:
        result = callback(agent)
    finally:
        watch.stop()
    if agent._slot_calls != slot_calls:
        copies.restart()
        agent.reset()
    return result


def _env_seed(config: Config, steps: int) -> int:
    # Some environments take only 31 bits, and add each copy's index.
    return int(np.random.SeedSequence([config["seed"], steps]).generate_state(1)[0]) >> 2
