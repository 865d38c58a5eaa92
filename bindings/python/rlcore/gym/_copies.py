"""One way to step an environment or a vector environment, whatever it does when an episode ends."""

from typing import Any, NamedTuple, TypeAlias

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from numpy.typing import NDArray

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
        self._env: Any = env
        self._adapter = adapter
        self._mode = _autoreset_mode(env) if isinstance(env, VectorEnv) else None
        self.count = count_of(env)
        self._actions = np.zeros((self.count, adapter.spaces.action_size), np.float32)
        self.rows = self._rows(*env.reset(seed=seed))

    def _rows(self, observations: Any, info: dict[str, Any]) -> NDArray[Any]:
        return self._adapter.rows(observations, info, self.count if self._mode else None).reshape(-1)

    def step(self, actions: NDArray[np.float32]) -> Outcome:
        # A copy that is about to reset ignores its action, and is sent its last one again.
        self._actions[slice(None) if self.slots is None else self.slots] = actions
        result = self._env.step(self._adapter.actions(self._actions if self._mode else self._actions[0]))
        observations, info = result[0], result[4]
        rewards = np.array(result[1]).reshape(self.count)
        terminated, truncated = (np.array(flags, np.bool_).reshape(self.count) for flags in result[2:4])
        rows, ended = self._rows(observations, info), terminated | truncated

        if self._mode is AutoresetMode.NEXT_STEP:
            return self._after_next_step(Outcome(rewards, terminated, truncated, rows, None), rows, ended)
        finals = rows.copy() if truncated.any() else None
        if self._mode is AutoresetMode.SAME_STEP:
            if finals is not None:
                self._read_finals(finals, truncated, info)
        elif ended.any():
            fresh = self._env.reset(options={"reset_mask": ended}) if self._mode else self._env.reset()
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

    def _read_finals(self, finals: NDArray[Any], truncated: NDArray[np.bool_], info: dict[str, Any]) -> None:
        final_info = info.get("final_info", {})
        for index in np.flatnonzero(truncated):
            own_info = {key: values[index] for key, values in final_info.items() if isinstance(values, np.ndarray)}
            finals[index] = self._adapter.rows(info["final_obs"][index], own_info)


def _autoreset_mode(env: VectorEnv) -> AutoresetMode:
    # The attribute comes first: vector environments of one class can share their metadata.
    declared = env.metadata.get("autoreset_mode", AutoresetMode.NEXT_STEP)
    return AutoresetMode(getattr(env.unwrapped, "autoreset_mode", declared))


def count_of(env: AnyEnv) -> int:
    return env.num_envs if isinstance(env, VectorEnv) else 1


def adapter_for(env: AnyEnv, action_mask: bool | None, channels_last: bool | None) -> Adapter:
    if isinstance(env, VectorEnv):
        spaces = env.single_observation_space, env.single_action_space
    else:
        spaces = env.observation_space, env.action_space
    return Adapter(*spaces, action_mask=action_mask, channels_last=channels_last)
