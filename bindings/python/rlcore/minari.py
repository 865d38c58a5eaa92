"""Reads Minari's datasets as recordings."""

from collections.abc import Mapping
from typing import Any

import minari
import numpy as np

from .agent import Agent
from .errors import ArgumentError
from .gym._masks import MASK_KEY
from .gym.adapter import Adapter
from .policy import Policy
from .recording import Recording


def read(dataset: minari.MinariDataset | str, agent: Agent | Policy, *, clip_actions: bool = False) -> Recording:
    """The episodes of a dataset, or of the local one with that id, in the rows that `agent` knows.

    `agent` comes from rlcore.gym.make_agent() for the same environment. Action masks are taken from the observations or
    the infos; without any, every option counts as allowed. An episode that did not terminate counts as truncated.

    `clip_actions`: whether to clip actions however far outside their bounds, as many environments do. Those that are
    only a hair outside always are.
    """
    if not isinstance(dataset, minari.MinariDataset | str):
        raise ArgumentError(f"dataset is a {type(dataset).__name__}, but must be a MinariDataset or the id of one")
    if not isinstance(agent, Agent | Policy):
        raise ArgumentError(f"agent is a {type(agent).__name__}, but must be an Agent or a Policy")
    loaded = minari.load_dataset(dataset) if isinstance(dataset, str) else dataset
    adapter = Adapter(loaded.observation_space, loaded.action_space, trained=agent)
    recording = Recording(agent)
    for episode in loaded.iterate_episodes():
        try:
            _add(recording, adapter, episode, clip_actions)
        except ArgumentError as error:
            raise ArgumentError(f"in episode {episode.id} of {loaded.id}, {error}") from None
    return recording


def _add(recording: Recording, adapter: Adapter, episode: minari.EpisodeData, clip_actions: bool) -> None:
    steps = len(episode)
    if not steps:
        return
    masks = (episode.infos or {}).get(MASK_KEY) if adapter._reads_info else None
    infos = None if masks is None else [{MASK_KEY: mask} for mask in _each_mask(masks, steps + 1)]
    observations = adapter.rows(episode.observations, infos, steps + 1)
    actions = adapter.action_rows(episode.actions, steps, clip=clip_actions)
    # A dataset that was made from buffers can have an end in the middle of an episode.
    ends = (np.flatnonzero(np.logical_or(episode.terminations, episode.truncations)[:-1]) + 1).tolist()
    for first, end in zip([0, *ends], [*ends, steps], strict=True):
        part = slice(first, end)
        recording.add_episode(
            observations[first : end + 1], actions[part], episode.rewards[part], episode.terminations[end - 1]
        )


def _each_mask(masks: Any, count: int) -> list[Any]:
    """A mask for each observation. Minari stacks each part of a mask on its own."""
    if isinstance(masks, Mapping) and "_index_0" in masks:  # how a tuple comes back from HDF5
        masks = tuple(masks[f"_index_{index}"] for index in range(len(masks)))
    if isinstance(masks, tuple):
        return list(zip(*(_each_mask(part, count) for part in masks), strict=True))
    if isinstance(masks, Mapping):
        return [dict(zip(masks, parts, strict=True)) for parts in _each_mask(tuple(masks.values()), count)]
    if len(masks) != count:
        raise ArgumentError(f"infos has {len(masks)} action masks, but there are {count} observations")
    return list(masks)
