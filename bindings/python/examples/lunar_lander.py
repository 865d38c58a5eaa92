"""Trains on Gymnasium's LunarLander-v3, and scores fresh episodes. Needs `pip install gymnasium[box2d]`."""

import argparse
import time

import gymnasium
import rlcore.gym

COPIES = {"ppo": 16, "sac": 8, "dqn": 4}
RECIPES = {
    "ppo": rlcore.Config(
        "ppo",
        total_steps=600_000,
        rollout_steps=4096,
        batch_size=128,
        epochs=8,
        gamma=0.999,
        lambda_=0.98,
        learning_rate=1e-3,
        learning_rate_end=0.1,
        entropy_weight=0.01,
        normalise_observations=True,
        normalise_rewards=True,
    ),
    "sac": rlcore.Config(
        "sac",
        total_steps=150_000,
        hidden=(64, 64),
        batch_size=128,
        learning_rate=1e-3,
        learning_rate_end=0.3,
        tau=0.01,
        n_step=3,
        warmup_steps=5000,
        replay_size=150_000,
    ),
    # The settings of RL Baselines3 Zoo, to compare with its score.
    "dqn": rlcore.Config(
        "dqn",
        total_steps=100_000,
        hidden=(256, 256),
        batch_size=128,
        learning_rate=6.3e-4,
        replay_size=50_000,
        warmup_steps=0,
        double_q=False,
        loss="huber",
        max_gradient_norm=10,
        tau=1,
        target_interval=250,
        epsilon_end=0.1,
        epsilon_duration=12_000,
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("algorithm", choices=RECIPES)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    env = gymnasium.make_vec("LunarLander-v3", COPIES[options.algorithm], continuous=options.algorithm == "sac")
    agent = rlcore.gym.make_agent(env, RECIPES[options.algorithm], seed=options.seed)
    rlcore.gym.train(agent, env)
    seconds = time.process_time()
    returns = rlcore.gym.evaluate(agent.policy(), env, episodes=100, seed=12345)
    print(f"{returns.mean():.1f} ± {returns.std():.1f} on {returns.size} fresh episodes, after {seconds:.0f} s of CPU")


if __name__ == "__main__":
    main()
