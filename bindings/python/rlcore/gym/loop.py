"""Training and evaluation on a Gymnasium environment."""

import math
import time
from collections.abc import Callable
from dataclasses import asdict

import numpy as np
from numpy.typing import NDArray

from .._bar import Bar
from .._convert import integer, seed_value
from ..agent import Agent
from ..config import Config
from ..errors import ArgumentError
from ..log import Log
from ..policy import Policy
from ..spaces import Spaces
from ._copies import AnyEnv, Copies, adapter_for, count_of
from .adapter import MASK_KEY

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
    **settings: object,
) -> Agent:
    """An agent with the environment's spaces and a slot for each of its copies. See Adapter for the two options.

    Unless `action_mask` is given, it resets the environment to see whether `info` has a mask.
    """
    spaces = adapter_for(env, action_mask, channels_last).spaces
    if action_mask is None and spaces.discrete_actions and MASK_KEY in env.reset()[1]:
        spaces = adapter_for(env, True, channels_last).spaces
    return Agent(algorithm, threads=threads, **{**asdict(spaces), "slots": count_of(env), **settings})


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

    It starts new episodes, seeded from the agent's seed and its steps so far. `callback` is called after every step of
    the environment, and stops the training by returning something true. After Ctrl-C the agent can be saved or go on.
    """
    config, first = agent.config, int(agent.metric("steps"))
    if steps is None:
        steps = max(config["total_steps"] - first, 0) if seconds == math.inf else math.inf
    if not (steps >= 0 and seconds >= 0):
        raise ArgumentError(f"steps is {steps} and seconds is {seconds}, but each must be 0 or more")
    if config["slots"] < count_of(env):
        raise ArgumentError(f"the environment has {count_of(env)} copies, but the setting slots is {config['slots']}")
    # Some environments take only 31 bits, and add each copy's index.
    seed = int(np.random.SeedSequence([config["seed"], first]).generate_state(1)[0]) >> 2
    copies = _copies_for(agent.spaces, env, seed, channels_last)
    agent.reset()

    bar = Bar(first) if progress else None
    started = logged_at = time.perf_counter()
    taken, logged, share = 0, 0, float(not steps or not seconds)
    try:
        while share < 1:
            taken += len(copies.rows)
            agent.observe(*copies.step(agent.act(copies.rows, copies.slots)))
            agent.learn()
            now = time.perf_counter()
            share = max(taken / steps, (now - started) / seconds)
            if bar and bar.is_due(share):
                bar.show(share, agent.metric("steps"), agent.metric("episode_return"))
            if log and (taken - logged >= steps / _LOG_ENTRIES or now - logged_at >= _LOG_SECONDS):
                log.write_agent(agent)
                logged, logged_at = taken, now
            if callback and callback(agent):
                break
        if log and logged != taken:
            log.write_agent(agent)
    finally:
        if bar:
            bar.show(share, agent.metric("steps"), agent.metric("episode_return"), last=True)


def evaluate(
    policy: Policy, env: AnyEnv, episodes: int = 100, *, seed: int = 0, channels_last: bool | None = None
) -> NDArray[np.float64]:
    """The returns of whole episodes, played by a copy of `policy`. The environment has to end them."""
    if not isinstance(policy, Policy):
        raise ArgumentError(f"policy is {policy!r}, but must be a Policy, such as agent.policy()")
    episodes = integer("episodes", episodes, 1)
    copies = _copies_for(policy.spaces, env, seed_value(seed), channels_last)
    # Each copy has a fixed share of the episodes. Taking the first ones to end would favour the short ones.
    returns, next_episode = np.zeros(episodes), np.arange(copies.count)
    with policy.copy() as player:
        player.set(slots=copies.count, seed=seed)
        while next_episode.min() < episodes:
            outcome = copies.step(player.act(copies.rows, copies.slots))
            slots = np.arange(copies.count) if outcome.slots is None else outcome.slots
            counted = next_episode[slots] < episodes
            returns[next_episode[slots[counted]]] += outcome.rewards[counted]
            ended = slots[outcome.terminated | outcome.truncated]
            next_episode[ended] += copies.count
            player.reset(ended)
    return returns


def _copies_for(spaces: Spaces, env: AnyEnv, seed: int, channels_last: bool | None) -> Copies:
    adapter = adapter_for(env, spaces.action_mask, channels_last)
    for key, theirs in asdict(adapter.spaces).items():
        ours = getattr(spaces, key)
        # A bound comes back as the shortest text that gives the same float32.
        dtype = np.float32 if key in ("action_low", "action_high") else None
        if not np.array_equal(np.array(ours, dtype), np.array(theirs, dtype)):
            raise ArgumentError(f"{key} is {ours}, but the environment has {theirs}")
    return Copies(env, adapter, seed)
