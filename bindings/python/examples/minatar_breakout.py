"""Trains a convolutional DQN agent on MinAtar's Breakout, and scores fresh episodes. Needs `pip install minatar`."""

import argparse
import time

import gymnasium
import minatar.gym
import rlcore.gym


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    seed = parser.parse_args().seed

    minatar.gym.register_envs()
    # v0 has all six actions, as in MinAtar's own results. The limit ends a game that a good player would never lose.
    env = gymnasium.vector.SyncVectorEnv([lambda: gymnasium.make("MinAtar/Breakout-v0", max_episode_steps=10_000)] * 32)
    agent = rlcore.gym.make_agent(
        env,
        "dqn",
        seed=seed,
        total_steps=500_000,
        torso="16x3",
        hidden=64,
        layer_norm=True,
        dueling=True,
        prioritised_replay=True,
        n_step=4,
        batch_size=64,
        update_interval=8,
        learning_rate=1e-3,
        learning_rate_end=0.2,
        warmup_steps=5000,
        epsilon_end=0.02,
        epsilon_duration=40_000,
    )
    rlcore.gym.train(agent, env)
    seconds = time.process_time()
    returns = rlcore.gym.evaluate(agent.policy(), env, episodes=100, seed=12345)
    print(f"{returns.mean():.2f} ± {returns.std():.2f} on {returns.size} fresh episodes, after {seconds:.0f} s of CPU")


if __name__ == "__main__":
    main()
