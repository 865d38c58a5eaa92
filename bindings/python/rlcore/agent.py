"""The learning agent. You own the loop: act, observe, learn."""

import ctypes
import math
import time
from functools import cached_property, partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _c
from ._convert import (
    Path,
    as_array,
    end_list,
    index_list,
    integer,
    listed,
    microseconds,
    numbers,
    output,
    path_text,
    saved_bytes,
    slot_list,
    text,
)
from ._decider import Decider
from ._handle import Context, created, created_from
from ._pupil import Pupil
from .config import Config
from .errors import ArgumentError
from .policy import Policy
from .recording import Recording
from .snapshot import Snapshot

# Python sees Ctrl-C only between calls to C, so learning runs in slices of about this length.
_SLICE_SECONDS = 0.05


class Agent(Decider, Pupil):
    """An agent, such as `Agent("ppo", observation_shape=4, discrete_actions=2, slots=8)`. Its act() explores."""

    _c_config = _c.agent_config
    _c_act = _c.agent_act
    _c_demonstrate = _c.agent_demonstrate
    _c_observe = _c.agent_observe
    _c_reset = _c.agent_reset
    _c_set = _c.agent_set
    _c_hash = _c.agent_weights_hash
    _c_description = _c.agent_space_description
    _c_set_description = _c.agent_set_space_description
    _c_load_memory = _c.agent_load_memory
    _c_destroy = _c.agent_destroy
    _pace = 1  # updates in a slice

    _advised: frozenset[str] = frozenset()  # the kinds of finding that training has shown

    def __init__(
        self, algorithm: str | Config, /, *, threads: int = 1, device: str = "auto", **settings: object
    ) -> None:
        """`threads` share the work of learn(), and have no effect on its results.

        `device` is "cpu", "cuda", or "auto", which is the CPU in this release.
        """
        config, context = Config(algorithm, **settings), Context(threads, device)
        self._start(created(config._call, lambda pointer, out: _c.agent_create(context.pointer, pointer, out)), context)

    @classmethod
    def load(cls, path: Path, *, threads: int = 1, device: str = "auto") -> Self:
        """Reads a checkpoint. The slots are where they were: reset those whose episodes you cannot resume."""
        context = Context(threads, device)
        return cls.__new__(cls)._start(created(_c.agent_load, context.pointer, path_text(path)), context)

    @classmethod
    def from_bytes(cls, data: bytes, *, threads: int = 1, device: str = "auto") -> Self:
        """As load(), from memory."""
        return cls._from_bytes(data, Context(threads, device))

    @staticmethod
    def bytes_needed(algorithm: str | Config, /, **settings: object) -> int:
        """The bytes that such an agent would hold."""
        config = Config(algorithm, **settings)
        return int(config._call(lambda pointer: output(ctypes.c_int64, _c.agent_bytes_needed, None, pointer)))

    @property
    def device(self) -> str:
        """Where it computes: "cpu", or its GPU's name."""
        return str(self._call(_c.agent_device).decode())

    def override(self, actions: ArrayLike, slots: ArrayLike | None = None) -> None:
        """Tells which actions were really taken, between act() and observe(). They are learned from, and not imitated.

        An action that equals the slot's own changes nothing, so every slot can be reported on every step.
        """
        taken = self._spaces._action_rows(actions)
        count = integer("the count", len(taken))
        self._call(_c.agent_override, count, slot_list(slots, count), taken.ctypes)

    def observe_matches(
        self,
        rewards: ArrayLike,
        terminated: ArrayLike = False,
        truncated: ArrayLike = False,
        final_observations: ArrayLike | None = None,
        matches: ArrayLike | None = None,
    ) -> None:
        """In place of observe(), with several `players`: reports what followed to every seat of each match.

        `rewards` is [count, players], or [players] for one match, and each end is a match's. `final_observations` has a
        row for each reward. Slot `match * players + seat` is a seat; one that has not acted is passed over.
        """
        values, players = numbers("rewards", rewards, np.float32), self._players
        if values.ndim > 2 or values.shape[-1:] != (players,):
            raise ArgumentError(
                f"rewards has the shape {values.shape}, but must have {(players,)}, or a count before that; "
                "see the setting players"
            )
        count, ends = integer("the count", values.size // players), end_list(terminated, truncated, values.shape[:-1])
        finals = None
        if final_observations is not None:
            seen = as_array("final_observations", final_observations)
            row_axes = 0 if seen.dtype.kind == "V" else len(self._spaces.observation_shape)
            if seen.ndim == 2 + row_axes and seen.shape[:2] == (count, players):
                seen = seen.reshape(values.size, *seen.shape[2:])
            rows, batch = self._spaces._readable("final_observations", seen)
            if math.prod(batch) != values.size:
                raise ArgumentError(f"final_observations has {math.prod(batch)} rows, but rewards has {values.size}")
            finals = rows.ctypes
        which = None if matches is None else index_list("matches", matches, count).ctypes
        self._call(_c.agent_observe_matches, count, which, values.ctypes, finals, ends.ctypes)

    @cached_property
    def _players(self) -> int:
        return int(self.config["players"])

    def add_recording(self, recording: Recording) -> None:
        """Copies a recording's episodes into the demonstrations, which the setting `demonstration_size` limits."""
        if not isinstance(recording, Recording):
            raise ArgumentError(f"recording is {recording!r}, but must be a Recording")
        self._call(lambda agent: recording._call(partial(_c.agent_add_recording, agent)))

    def learn(self, max_updates: int | None = None, max_seconds: float = math.inf) -> int:
        """Runs the updates that are due, up to either limit, and returns how many it finished.

        Ctrl-C stops it between two updates, and the next call goes on from there.
        """
        limit = _c.NO_LIMIT if max_updates is None else integer("max_updates", max_updates)
        started = time.perf_counter()
        deadline, left, finished = started + max_seconds, max_seconds, 0
        while True:
            asked = min(self._pace, limit - finished)
            ran = int(self._read(ctypes.c_int32, _c.agent_learn, asked, microseconds(left)))
            finished += ran
            if ran < asked or finished >= limit:
                return finished
            now = time.perf_counter()
            self._pace = max(1, min(2 * ran, int(ran * _SLICE_SECONDS / (now - started + 1e-9))))
            started, left = now, deadline - now
            if self._has_actors:  # they can make updates due as fast as these run
                limit = min(limit, finished + int(self.metric("due_updates")))

    @cached_property
    def _has_actors(self) -> bool:
        return bool(self.config["actors"])

    def metric(self, name: str) -> float:
        """Reads one metric, such as "steps", "updates", "episodes" or "episode_return"."""
        return float(self._read(ctypes.c_double, _c.agent_metric, text("name", name)))

    def metrics(self) -> dict[str, float]:
        return {name: self.metric(name) for name in listed(partial(self._call, _c.agent_metric_name))}

    def advice(self) -> list[str]:
        """Findings about why this agent may not be learning, a sentence each. An actor has none."""
        return listed(partial(self._call, _c.agent_advice))

    def values(self, observations: ArrayLike) -> NDArray[np.float32]:
        """The predicted discounted return from each observation, taken as an episode's first."""
        rows, batch = self._spaces._readable("observations", observations)
        values = np.empty(batch, np.float32)
        self._call(_c.agent_values, integer("the count", values.size), rows.ctypes, values.ctypes)
        return values

    def policy(self) -> Policy:
        """A frozen copy of the current behaviour."""
        return Policy._of(created_from(self, _c.policy_create))

    def policy_from_pool(self, index: int) -> Policy:
        """A past self, with several `players`: 0 is the oldest, and -1 the newest of the metric `pool_members`.

        It samples, as it did in its matches. Its setting `rating` tells its strength, and `temperature` weakens it.
        """
        index = integer("index", index)
        if index < 0 and self._players > 1 and -index <= (members := int(self.metric("pool_members"))):
            index += members
        return Policy._of(created_from(self, _c.policy_create_from_pool, index))

    def adopt(self, policy: Policy) -> None:
        """Takes a policy's weights and normaliser, to train on from there."""
        if not isinstance(policy, Policy):
            raise ArgumentError(f"policy is {policy!r}, but must be a Policy")
        self._call(lambda agent: policy._call(partial(_c.agent_adopt_policy, agent)))

    def transfer(
        self, source: "Agent", observation_map: ArrayLike | None = None, action_map: ArrayLike | None = None
    ) -> None:
        """Carries what `source` has learned into this fresh agent, which can have other spaces or another algorithm.

        `observation_map` has the source's index, or -1, for each of this agent's inputs: the observation's values,
        flattened, then the extra features. `action_map` has the same for the options of each choice in turn, then the
        continuous values. None keeps the order of each, new ones last.
        """
        if not isinstance(source, Agent):
            raise ArgumentError(f"source is {source!r}, but must be an Agent")
        spaces = self._spaces
        inputs = spaces._observation_size + spaces.extra_features
        outputs = sum(spaces.discrete_actions) + len(spaces.action_low)
        maps = (
            _map("observation_map", observation_map, inputs, "inputs"),
            _map("action_map", action_map, outputs, "options and continuous values"),
        )
        self._call(lambda agent: source._call(partial(_c.agent_transfer, agent), *maps))

    def actor(self) -> Self:
        """An agent that acts and observes for this one on another thread; see the setting `actors`.

        It keeps its learner alive, and is closed with it.
        """
        actor = type(self).__new__(type(self))
        self._call(lambda learner: actor._start(created(_c.agent_create_actor, learner), parent=self))
        return actor

    def save(self, path: Path, *, replay: bool = True) -> None:
        """Writes a checkpoint, atomically. With its replay buffer, the loaded agent goes on with the same bits."""
        self._call(_c.agent_save_with, _save_flags(replay), path_text(path))

    def to_bytes(self, *, replay: bool = True) -> bytes:
        return saved_bytes(partial(self._call, _c.agent_save_memory, _save_flags(replay)))

    def snapshot(self, *, replay: bool = True) -> Snapshot:
        """Begins a checkpoint that is taken in slices, between which the agent can play and learn."""
        return Snapshot(self, _save_flags(replay))


def _save_flags(replay: bool) -> int:
    return 0 if replay else _c.SAVE_WITHOUT_REPLAY


def _map(name: str, entries: ArrayLike | None, length: int, counted: str) -> object:
    if entries is None:
        return None
    indices = index_list(name, entries)
    if indices.size != length:
        raise ArgumentError(f"{name} has {indices.size} entries, but the agent has {length} {counted}")
    return indices.ctypes
