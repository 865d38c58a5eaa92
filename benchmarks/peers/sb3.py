"""Runs one workload on Stable-Baselines3, on one thread, and prints a line of JSON: sb3.py WORKLOAD SEED."""

import json
import math
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from stable_baselines3 import DQN, PPO, SAC, TD3
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.noise import NormalActionNoise

SMALL: dict[str, Any] = {"net_arch": [64, 64], "activation_fn": torch.nn.ReLU}
OFF_POLICY: dict[str, Any] = {"learning_rate": 1e-3, "batch_size": 100, "buffer_size": 10_000, "policy_kwargs": SMALL}
STEPS_BETWEEN_EVALUATIONS = 512


def falling(start: float) -> Callable[[float], float]:
    return lambda remaining: start * remaining


# Algorithm, environment, copies, steps, mark, settings. Those with a mark have the RL Baselines3 Zoo's settings.
WORKLOADS: dict[str, tuple[Any, str, int, int, float | None, dict[str, Any]]] = {
    "bench-sac": (SAC, "Pendulum-v1", 1, 10_000, None, {**OFF_POLICY, "ent_coef": "auto_0.5"}),
    "bench-td3": (
        TD3, "Pendulum-v1", 1, 10_000, None,
        {**OFF_POLICY, "action_noise": NormalActionNoise(np.zeros(1), np.full(1, 0.1))},
    ),
    "bench-ppo": (
        PPO, "Pendulum-v1", 4, 307_200, None,
        {
            "learning_rate": 1e-3, "n_steps": 1024, "batch_size": 256, "n_epochs": 2, "gamma": 0.9,
            "max_grad_norm": math.inf, "policy_kwargs": {**SMALL, "log_std_init": math.log(4)},  # torque runs to 2
        },
    ),
    "dqn-cartpole": (
        DQN, "CartPole-v1", 1, 50_000, 475,
        {
            "learning_rate": 2.3e-3, "batch_size": 64, "buffer_size": 100_000, "learning_starts": 1000,
            "target_update_interval": 10, "train_freq": 256, "gradient_steps": 128, "exploration_fraction": 0.16,
            "exploration_final_eps": 0.04, "policy_kwargs": {"net_arch": [256, 256]},
        },
    ),
    "ppo-cartpole": (
        PPO, "CartPole-v1", 8, 100_000, 475,
        {
            "n_steps": 32, "batch_size": 256, "n_epochs": 20, "gamma": 0.98, "gae_lambda": 0.8,
            "learning_rate": falling(1e-3), "clip_range": falling(0.2),
        },
    ),
    "sac-pendulum": (SAC, "Pendulum-v1", 1, 20_000, -200, {"learning_rate": 1e-3}),
}  # fmt: skip


def score(model: Any, env_name: str, episodes: int, seed: int) -> float:
    env = make_vec_env(env_name, episodes, seed=seed + 1_000_000)
    return float(evaluate_policy(model, env, episodes, deterministic=True)[0])


class StopAtMark(BaseCallback):
    """Stops once 10 episodes and then 100 reach the mark. The time that it takes is not held against the peer."""

    def __init__(self, env_name: str, mark: float | None, seed: int) -> None:
        super().__init__()
        self.env_name, self.mark, self.seed = env_name, mark, seed
        self.seconds = 0.0
        self.final: float | None = None

    def _on_step(self) -> bool:
        if self.mark is None or self.num_timesteps % STEPS_BETWEEN_EVALUATIONS:
            return True
        start = time.perf_counter()
        if score(self.model, self.env_name, 10, self.seed + self.num_timesteps) >= self.mark:
            confirmed = score(self.model, self.env_name, 100, self.seed)
            self.final = confirmed if confirmed >= self.mark else None
        self.seconds += time.perf_counter() - start
        return self.final is None


def main() -> None:
    algorithm, env_name, copies, steps, mark, settings = WORKLOADS[sys.argv[1]]
    seed = int(sys.argv[2])
    torch.set_num_threads(1)
    torch.distributions.Distribution.set_default_validate_args(False)
    model = algorithm("MlpPolicy", make_vec_env(env_name, copies, seed=seed), seed=seed, device="cpu", **settings)
    stop = StopAtMark(env_name, mark, seed)
    start = time.perf_counter()
    model.learn(steps, callback=stop)
    seconds = time.perf_counter() - start - stop.seconds
    final = score(model, env_name, 100, seed) if stop.final is None else stop.final
    print(json.dumps({"train_seconds": seconds, "eval_return": final}))


if __name__ == "__main__":
    main()
