"""Learns Atari Pong from its pixels with PQN, on two cores. Needs `pip install ale-py`.

It stops once the last 100 training games average +18, and then plays fresh ones. It exits with 1 if time runs out.
"""

import argparse
import sys
import time

import rlcore.gym
from ale_py.vector_env import AtariVectorEnv

MARK = 18
STEPS_PER_ROW = 51_200


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    started = time.perf_counter()

    # Observations are the last four frames, grey and 84 by 84. A step lasts four frames.
    env = AtariVectorEnv("pong", num_envs=32, num_threads=options.threads)
    agent = rlcore.gym.make_agent(
        env,
        "pqn",
        seed=options.seed,
        threads=options.threads,
        torso="16x8s4,32x4s2",
        hidden=256,
        initialiser="he",
        gamma=0.99,
        rollout_steps=1024,
        epochs=2,
        weight_decay=0,
        tau=1,
        action_gap=0.8,
        learning_rate=5e-4,
        epsilon_end=0.005,
        epsilon_duration=250_000,
        **{"lambda": 0.75},
    )
    print("| game | steps | minutes | return |\n| --- | --- | --- | --- |")
    while (minutes := (time.perf_counter() - started) / 60) < options.minutes and agent.metric("episode_return") < MARK:
        rlcore.gym.train(agent, env, STEPS_PER_ROW, progress=False)
        minutes = (time.perf_counter() - started) / 60
        print(
            f"| pong | {agent.metric('steps'):.0f} | {minutes:.1f} | {agent.metric('episode_return'):.1f} |", flush=True
        )

    reached = agent.metric("episode_return") >= MARK and minutes <= options.minutes
    score = rlcore.gym.evaluate(agent.policy(), env, episodes=32, seed=12345).mean()
    print(f"\n{'Reached' if reached else 'Missed'} +{MARK} in {minutes:.1f} minutes; {score:.1f} on 32 fresh games")
    return 0 if reached else 1


if __name__ == "__main__":
    sys.exit(main())
