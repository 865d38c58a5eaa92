"""Self-play on PettingZoo environments."""

import math
from collections.abc import Callable

from ..agent import Agent
from ..config import Config
from ..errors import ArgumentError
from ..gym._loop import run
from ..gym._new_agent import FirstLook, Options, new_agent
from ..gym._sequences import Room
from ..gym.adapter import Adapter
from ..log import Log
from ._match import match_in
from ._seats import Games, Seats, seats_of
from ._self_play import SelfPlay


def make_agent(
    env: Games,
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
    """As rlcore.gym.make_agent(), for an environment or a list of them, each of which holds a match.

    The seats are the `possible_agents`, in order, which is also that of the setting `teams`. They must share spaces.
    """
    seats = seats_of(env)

    def look(seed: int | None) -> FirstLook:
        match = match_in(seats.envs[0], seats)
        match.restart(seed)
        views = list(match.waiting.values())
        return FirstLook(views[0].observation, next((view.info for view in views if "action_mask" in view.info), {}))

    settings = {"players": len(seats.names), "slots": len(seats.names) * len(seats.envs), **settings}
    _check_seats(Config(algorithm, **settings), seats)
    return new_agent(
        seats.spaces, look, algorithm, Options(action_mask, channels_last, room, threads, device), settings
    )


def train(
    agent: Agent,
    env: Games,
    steps: float | None = None,
    *,
    seconds: float = math.inf,
    progress: bool = True,
    log: Log | None = None,
    callback: Callable[[Agent], object] | None = None,
    channels_last: bool | None = None,
) -> None:
    """As rlcore.gym.train(), with the agent in every seat. A step is one seat's move.

    A seat that leaves early has its end with the match's. That is a truncation only if all who moved were truncated.
    """
    seats = seats_of(env)
    _check_seats(agent.config, seats)
    adapter = Adapter(*seats.spaces, channels_last=channels_last, trained=agent)
    run(agent, seats.envs, lambda seed: SelfPlay(seats, adapter, seed), steps, seconds, progress, log, callback)


def _check_seats(config: Config, seats: Seats) -> None:
    players, count = len(seats.names), len(seats.envs)
    if config["players"] != players:
        raise ArgumentError(f"the environment has {players} possible_agents, but players is {config['players']}")
    if config["slots"] < players * count:
        raise ArgumentError(f"{count} matches have {players * count} seats, but the setting slots is {config['slots']}")
