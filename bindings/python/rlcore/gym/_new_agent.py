"""Makes an agent for a pair of Gymnasium's spaces, looking at a first observation where they leave something open."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import partial
from typing import Any, NamedTuple

import gymnasium

from ..agent import Agent
from ..config import Config
from ._infos import Info, entries
from ._loop import env_seed
from ._masks import MASK_KEY
from ._sequences import Room
from .adapter import Adapter


class FirstLook(NamedTuple):
    """What a reset gave."""

    observations: Any
    info: Info
    batch: int | None = None
    mask_method: object = None


class Options(NamedTuple):
    """The keywords of make_agent() that are not settings."""

    action_mask: bool | None
    channels_last: bool | None
    room: Room
    threads: int
    device: str


def new_agent(
    spaces: tuple[gymnasium.Space[Any], gymnasium.Space[Any]],
    look: Callable[[int | None], FirstLook],
    algorithm: str | Config,
    options: Options,
    settings: Mapping[str, object],
) -> Agent:
    config, action_mask = Config(algorithm, **settings), options.action_mask
    adapter_with = partial(Adapter, *spaces, channels_last=options.channels_last, room=options.room)
    adapter = adapter_with(action_mask=action_mask)
    small_codes = "observation_type" in settings and config["observation_type"] == "float"
    may_be_codes = "observation_type" not in settings and adapter.spaces.observation_type == "byte"
    may_mask = action_mask is None and adapter._reads_info
    if may_be_codes or may_mask:
        # What is seen decides the layout, which has to be the same in each run with this seed.
        observations, info, batch, mask_method = look(env_seed(config, 0) if may_be_codes else None)
        if may_be_codes:
            small_codes = adapter._sees_codes(observations, batch, config["normalise_observations"])
        if may_mask and (mask_method or any(mask is not None for mask in entries(info, MASK_KEY, batch))):
            action_mask = True
    adapter = adapter_with(action_mask=action_mask, small_codes=small_codes)
    agent = Agent(algorithm, threads=options.threads, device=options.device, **{**asdict(adapter.spaces), **settings})
    agent.space_description = adapter.description
    return agent
