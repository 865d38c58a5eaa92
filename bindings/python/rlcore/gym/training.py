"""Training on a Gymnasium environment."""

import math
from collections.abc import Callable

from ..agent import Agent
from ..config import Config
from ..errors import ArgumentError
from ..log import Log
from ._copies import AnyEnv, Copies, batch_of, count_of, spaces_of
from ._loop import run
from ._mask_method import mask_method
from ._new_agent import FirstLook, Options, new_agent
from ._sequences import Room
from .adapter import Adapter


def make_agent(
    env: AnyEnv,
    algorithm: str | Config,
    /,
    *,
    action_mask: bool | None = None,
    channels_last: bool | None = None,
    room: Room = None,
    threads: int = 1,
    device: str = "auto",
    **settings: object,
) -> Agent:
    """An agent with the environment's spaces and a slot for each of its copies. See Adapter for the three options.

    It can reset the environment, to see whether that gives a mask, and whether its bytes are small codes, which then
    go as floats. `observation_type` overrides the latter.
    """

    def look(seed: int | None) -> FirstLook:
        observations, info = env.reset() if seed is None else env.reset(seed=seed)
        return FirstLook(observations, info, batch_of(env), mask_method(env))

    _check_one_player(Config(algorithm, **settings))
    options = Options(action_mask, channels_last, room, threads, device)
    return new_agent(spaces_of(env), look, algorithm, options, {"slots": count_of(env), **settings})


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
    config = agent.config
    _check_one_player(config)
    if config["slots"] < count_of(env):
        raise ArgumentError(f"the environment has {count_of(env)} copies, but the setting slots is {config['slots']}")
    adapter = Adapter(*spaces_of(env), channels_last=channels_last, trained=agent)
    run(agent, [env], lambda seed: Copies(env, adapter, seed), steps, seconds, progress, log, callback)


def _check_one_player(config: Config) -> None:
    if config["players"] > 1:
        raise ArgumentError(f"players is {config['players']}, but Gymnasium has one; see rlcore.pettingzoo")
