"""The built-in environments as Gymnasium environments."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray

from ..env import Env, environments
from ..errors import ArgumentError


class BuiltinEnv(gymnasium.Env[NDArray[Any], Any]):
    """One copy of a built-in environment. As with Gymnasium's own, it is `gymnasium.make` that adds the time limit."""

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"]}  # noqa: RUF012

    def __init__(self, name: str, render_mode: str | None = None) -> None:
        if render_mode not in (None, "rgb_array"):
            raise ArgumentError(f'render_mode is {render_mode!r}, but must be None or "rgb_array"')
        self.render_mode = render_mode
        self._env = Env(name)
        self._env.time_limit = None
        self._running = False
        self.metadata = {**self.metadata, "render_fps": self._env.frames_per_second}
        spaces, largest = self._env.spaces, np.finfo(np.float32).max
        low, high = (0, 255) if spaces.observation_type == "byte" else (-largest, largest)
        self.observation_space = Box(low, high, spaces.observation_shape, spaces.observation_dtype)
        if spaces.discrete_actions:
            self.action_space = Discrete(spaces.discrete_actions[0])
        else:
            self.action_space = Box(np.array(spaces.action_low, np.float32), np.array(spaces.action_high, np.float32))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        super().reset(seed=seed)
        self._running = True
        return self._env.reset(int(self.np_random.integers(2**63)))[0], {}

    def step(self, action: Any) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
        if not self._running:
            raise gymnasium.error.ResetNeeded("no episode is running; call reset()")
        before = self._env.get_state() if self.render_mode else None
        step = self._env.step(np.reshape(action, (1, -1)))
        self._running = not step.terminated[0]
        if before is not None and not self._running:
            self._env.set_state(before)  # or render() would show the next episode, which has begun
        observations = step.observations if self._running else step.final_observations
        return observations[0], float(step.rewards[0]), not self._running, False, {}

    def render(self) -> Any:
        return self._env.render() if self.render_mode else None

    def close(self) -> None:
        self._env.close()


def register() -> None:
    for name in environments():
        with Env(name) as env:
            gymnasium.register(
                f"rlcore/{name.replace('/', '-')}",
                f"{__name__}:BuiltinEnv",
                max_episode_steps=env.time_limit,
                kwargs={"name": name},
            )
