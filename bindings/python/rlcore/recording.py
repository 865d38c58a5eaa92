"""Demonstrated episodes, kept apart from any agent."""

import ctypes
import math
import os
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _c
from ._convert import Path, flags, index_list, integer, numbers, path_text, saved_bytes, text
from ._handle import created, created_from
from ._pupil import Pupil
from .config import Config, change
from .errors import ArgumentError
from .spaces import Spaces

_SLOTS = 65536


class HasSpaces(Protocol):
    @property
    def spaces(self) -> Spaces: ...


class Episode(NamedTuple):
    """The arguments of Recording.add_episode(). Unless it `terminated`, it has one more observation than actions."""

    observations: NDArray[Any]
    actions: NDArray[np.float32]
    rewards: NDArray[np.float32]
    terminated: bool


class Recording(Pupil):
    """Episodes for Agent.add_recording(), filled by demonstrate() and observe() or by add_episode().

    len() counts its episodes, and an index gives a copy of one. One that has not ended counts as truncated.
    """

    _c_demonstrate = _c.recording_demonstrate
    _c_observe = _c.recording_observe

    def __init__(self, like: Spaces | HasSpaces, /) -> None:
        """An empty recording with these spaces, or those of an agent, a policy, an Env or another recording.

        It takes their `space_description` too.
        """
        spaces = getattr(like, "spaces", like)
        if not isinstance(spaces, Spaces):
            raise ArgumentError(f"like is {like!r}, but must be Spaces, or have them as an Agent or a Policy does")
        with Config._of(created(_c.policy_config_create, None)) as config:
            change(config, _c.config_set, asdict(spaces))
            self._start(created_from(config, _c.recording_create))
        self.space_description = getattr(like, "space_description", "")

    def _start(self, pointer: int) -> Self:
        self._own(pointer, _c.recording_destroy)
        self._spaces = Spaces.of(Config._copied(self, _c.recording_config))
        return self

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls.__new__(cls)._start(created(_c.recording_load, None, path_text(path)))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """As load(), from memory."""
        view = np.frombuffer(data, np.uint8)
        return cls.__new__(cls)._start(created(_c.recording_load_memory, None, view.ctypes, view.size))

    @property
    def spaces(self) -> Spaces:
        return self._spaces

    @property
    def space_description(self) -> str:
        """Any text on what the spaces mean. An agent or a recording that has another refuses this one."""
        return str(self._call(_c.recording_space_description).decode())

    @space_description.setter
    def space_description(self, description: str) -> None:
        self._call(_c.recording_set_space_description, text("space_description", description))

    @property
    def steps(self) -> int:
        """In all its episodes."""
        return self._size()[1]

    def __len__(self) -> int:
        return self._size()[0]

    def _size(self) -> tuple[int, int]:
        episodes = ctypes.c_int32()
        steps = self._read(ctypes.c_int64, _c.recording_size, ctypes.byref(episodes))
        return episodes.value, steps

    def __getitem__(self, index: int) -> Episode:
        count, index = len(self), integer("index", index)
        if not -count <= index < count:
            raise IndexError(f"index is {index}, but the recording has {count} episodes")
        # In one call, so that no other thread can lengthen the episode once its arrays are made.
        episode: Episode = self._call(self._episode, index % count)
        return episode

    def _episode(self, pointer: int, index: int) -> Episode:
        steps, end = ctypes.c_int32(), ctypes.c_uint8()
        _c.recording_episode_size(pointer, index, ctypes.byref(steps), ctypes.byref(end))
        terminated = end.value == _c.END_TERMINATED
        observations = self._spaces._blank(steps.value + (not terminated))
        actions = np.empty((steps.value, self._spaces.action_size), np.float32)
        rewards = np.empty(steps.value, np.float32)
        _c.recording_read_episode(pointer, index, observations.ctypes, actions.ctypes, rewards.ctypes)
        return Episode(observations, actions, rewards, terminated)

    def __iter__(self) -> Iterator[Episode]:
        return (self[index] for index in range(len(self)))

    def add_episode(self, observations: ArrayLike, actions: ArrayLike, rewards: ArrayLike, terminated: bool) -> None:
        """Adds a whole episode. One that was truncated needs its final observation too; any other's is dropped."""
        values = numbers("rewards", rewards, np.float32)
        if values.ndim != 1:
            raise ArgumentError(f"rewards has the shape {values.shape}, but must have one number for each step")
        steps, taken = integer("the count", values.size), self._spaces._action_rows(actions)
        if len(taken) != steps:
            raise ArgumentError(f"actions has {len(taken)} rows, but rewards has {steps}")
        rows, batch = self._spaces._readable("observations", observations)
        terminated = bool(flags("terminated", terminated, ()))
        if math.prod(batch) not in (steps + (not terminated), steps + 1):
            needed = f"{steps} or {steps + 1}" if terminated else f"{steps + 1}, with the final one"
            raise ArgumentError(f"observations has {math.prod(batch)} rows, but {steps} steps need {needed}")
        end = _c.END_TERMINATED if terminated else _c.END_TRUNCATED
        self._call(_c.recording_add_episode, steps, rows.ctypes, taken.ctypes, values.ctypes, end)

    def append(self, other: "Recording") -> None:
        """Adds all the episodes of `other`, which must have the same spaces."""
        if not isinstance(other, Recording):
            raise ArgumentError(f"other is a {type(other).__name__}, but must be a Recording; see add_episode()")
        self._call(lambda recording: other._call(partial(_c.recording_append, recording)))

    def reset(self, slots: ArrayLike | None = None) -> None:
        """Ends the episodes of `slots`, or of every slot, at their latest observations."""
        if slots is None:
            self._call(_c.recording_reset, _SLOTS, None)
        else:
            indices = index_list("slots", slots)
            self._call(_c.recording_reset, indices.size, indices.ctypes)

    def save(self, path: Path, *, append: bool = False) -> None:
        """Writes it, atomically. With `append`, its episodes follow those that the file has, if there is one."""
        name = path_text(path)
        if append and os.path.exists(name):
            with self.load(path) as whole:
                whole.append(self)
                whole.save(path)
        else:
            self._call(_c.recording_save, name)

    def to_bytes(self) -> bytes:
        return saved_bytes(partial(self._call, _c.recording_save_memory))

    def __reduce__(self) -> tuple[Callable[[bytes], Self], tuple[bytes]]:
        return self.from_bytes, (self.to_bytes(),)
