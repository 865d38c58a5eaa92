"""One way to step an environment or a vector environment, whatever it does when an episode ends."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from numpy.typing import NDArray

from ..agent import Agent
from ._infos import Info, entries
from ._mask_method import mask_method
from ._masks import MASK_KEY
from .adapter import Adapter

AnyEnv: TypeAlias = gymnasium.Env[Any, Any] | VectorEnv


class Outcome(NamedTuple):
    """The arguments of Agent.observe()."""

    rewards: NDArray[Any]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    finals: NDArray[Any] | None
    slots: NDArray[np.int32] | None


class Copies:
    """`rows` are the observations that wait for an action, and `slots` are their copies, or None for all."""

    slots: NDArray[np.int32] | None = None

    def __init__(self, env: AnyEnv, adapter: Adapter, seed: int) -> None:
        self.env: Any = env
        self.adapter = adapter
        self._mode = _autoreset_mode(env) if isinstance(env, VectorEnv) else None
        self.count = count_of(env)
        self._actions = np.zeros((self.count, adapter.spaces.action_size), np.float32)
        self._batch = batch_of(env)
        self._ask_for_masks = mask_method(env) if adapter._reads_info else None
        self.rows = self._rows(*env.reset(seed=seed))

    def restart(self) -> None:
        """Starts a new episode in every copy."""
        self.rows, self.slots = self._rows(*self.env.reset()), None

    def advance(self, agent: Agent) -> int:
        steps = len(self.rows)
        agent.observe(*self.step(agent.act(self.rows, self.slots)))
        return steps

    def _rows(self, observations: Any, info: Info, over: bool = False) -> NDArray[Any]:
        """`over`: every copy has terminated, so there are no moves to ask about."""
        if self._ask_for_masks and not over:
            masks = zip(entries(info, MASK_KEY, self._batch), self._ask_for_masks(), strict=True)
            info = [{MASK_KEY: asked if given is None else given} for given, asked in masks]
        return self.adapter.rows(observations, info, self._batch).reshape(-1)

    def step(self, actions: NDArray[np.float32]) -> Outcome:
        # A copy that is about to reset ignores its action, and is sent its last one again.
        self._actions[slice(None) if self.slots is None else self.slots] = actions
        result = self.env.step(self.adapter._actions.decode(self._actions if self._mode else self._actions[0]))
        observations, info = result[0], result[4]
        rewards = np.array(result[1]).reshape(self.count)
        terminated, truncated = (np.array(flags, np.bool_).reshape(self.count) for flags in result[2:4])
        over = self._mode is not AutoresetMode.SAME_STEP and bool(terminated.all())
        rows, ended = self._rows(observations, info, over), terminated | truncated

        if self._mode is AutoresetMode.NEXT_STEP:
            return self._after_next_step(Outcome(rewards, terminated, truncated, rows, None), rows, ended)
        finals = rows.copy() if truncated.any() else None
        if self._mode is AutoresetMode.SAME_STEP:
            if finals is not None:
                self._read_finals(finals, truncated, info)
        elif ended.any():
            fresh = self.env.reset(options={"reset_mask": ended}) if self._mode else self.env.reset()
            rows[ended] = self._rows(*fresh)[ended]
        self.rows = rows
        return Outcome(rewards, terminated, truncated, finals, None)

    def _after_next_step(self, outcome: Outcome, rows: NDArray[Any], ended: NDArray[np.bool_]) -> Outcome:
        """A copy whose episode ends spends the next step on resetting, which is no part of any episode."""
        acted = self.slots
        self.slots = np.flatnonzero(~ended).astype(np.int32) if ended.any() else None
        self.rows = rows if self.slots is None else rows[self.slots]
        if acted is None:
            return outcome
        return Outcome(outcome.rewards[acted], outcome.terminated[acted], outcome.truncated[acted], rows[acted], acted)

    def _read_finals(self, finals: NDArray[Any], truncated: NDArray[np.bool_], info: Info) -> None:
        final_info = (
            info.get("final_info", {}) if isinstance(info, Mapping) else entries(info, "final_info", self.count)
        )
        observations, masks = entries(info, "final_obs", self.count), entries(final_info, MASK_KEY, self.count)
        for index in np.flatnonzero(truncated):
            finals[index] = self.adapter.rows(observations[index], {MASK_KEY: masks[index]})


def _autoreset_mode(env: VectorEnv) -> AutoresetMode:
    # The attribute comes first: vector environments of one class can share their metadata.
    declared = env.metadata.get("autoreset_mode", AutoresetMode.NEXT_STEP)
    return AutoresetMode(getattr(env.unwrapped, "autoreset_mode", declared))


def batch_of(env: AnyEnv) -> int | None:
    return env.num_envs if isinstance(env, VectorEnv) else None


def count_of(env: AnyEnv) -> int:
    return batch_of(env) or 1


def spaces_of(env: AnyEnv) -> tuple[gymnasium.Space[Any], gymnasium.Space[Any]]:
    """The observation space and the action space of one copy."""
    if isinstance(env, VectorEnv):
        return env.single_observation_space, env.single_action_space
    return env.observation_space, env.action_space
