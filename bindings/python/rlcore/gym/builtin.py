"""The built-in environments as Gymnasium environments."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Dict, Discrete, Sequence
from numpy.typing import NDArray

from ..env import Env, environments
from ..errors import ArgumentError
from ._starts import BOUNDS, LISTS, Range, start_range


class BuiltinEnv(gymnasium.Env[Any, Any]):
    """One copy of a built-in environment. As with Gymnasium's own, it is `gymnasium.make` that adds the time limit."""

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"]}  # noqa: RUF012

    def __init__(self, name: str, render_mode: str | None = None) -> None:
        if render_mode not in (None, "rgb_array"):
            raise ArgumentError(f'render_mode is {render_mode!r}, but must be None or "rgb_array"')
        self.render_mode = render_mode
        self._env = Env(name)
        if self._env.players > 1:
            raise ArgumentError(f"{name} has {self._env.players} players, but Gymnasium has one; see rlcore.Env")
        self._env.time_limit = None
        self._running = False
        self.metadata = {**self.metadata, "render_fps": self._env.frames_per_second}
        spaces = self._env.spaces
        low, high = (np.full(spaces.observation_shape, end, spaces.observation_dtype) for end in BOUNDS[self._env.name])
        self.observation_space = Box(low, high, dtype=spaces.observation_dtype)
        self._lists = LISTS.get(self._env.name, {})
        if self._lists:
            boxes = {key: Box(*np.array(bounds, np.float32)) for key, bounds in self._lists.items()}
            sequences = {key: Sequence(box, stack=True) for key, box in boxes.items()}
            self.observation_space = Dict({"own": self.observation_space, **sequences})
        if spaces.discrete_actions:
            self.action_space = Discrete(spaces.discrete_actions[0])
        else:
            self.action_space = Box(np.array(spaces.action_low, np.float32), np.array(spaces.action_high, np.float32))

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        states = start_range(self._env.name, options or {})
        if options and states:
            self._check_states(states)
        super().reset(seed=seed)
        self._running = True
        if states is None:
            return self._observation(self._env.reset(int(self.np_random.integers(2**63)))[0]), {}
        self._env.reset()
        return self._observation(self._env.set_state(self.np_random.uniform(*states))), {}

    def _observation(self, row: NDArray[Any]) -> Any:
        if not self._lists:
            return row
        layouts = zip(self._lists, self._env.spaces._lists, strict=True)
        lists = {key: row[each.entries_field][: int(row[each.count_field])] for key, each in layouts}
        return {"own": row["observation"], **lists}

    def _check_states(self, states: Range) -> None:
        """Tries both ends on another copy, so that a refusal neither depends on the draw nor ends the episode."""
        with Env(self._env.name) as trial:
            trial.reset()
            for state in states:
                try:
                    trial.set_state(state)
                except ArgumentError as error:
                    raise ArgumentError(f"the reset options allow a start that the task cannot take: {error}") from None

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self._running:
            raise gymnasium.error.ResetNeeded("no episode is running; call reset()")
        before = self._env.get_state() if self.render_mode else None
        step = self._env.step(np.reshape(action, (1, -1)))
        self._running = not step.terminated[0]
        if before is not None and not self._running:
            self._env.set_state(before)  # or render() would show the next episode, which has begun
        observations = step.observations if self._running else step.final_observations
        return self._observation(observations[0]), float(step.rewards[0]), not self._running, False, {}

    def render(self) -> Any:
        return self._env.render() if self.render_mode else None

    def close(self) -> None:
        self._env.close()


def register() -> None:
    for name in environments():
        with Env(name) as env:
            if env.players > 1:
                continue
            gymnasium.register(
                f"rlcore/{name.replace('/', '-')}",
                f"{__name__}:BuiltinEnv",
                max_episode_steps=env.time_limit,
                kwargs={"name": name},
            )
