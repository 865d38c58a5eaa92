"""Runs `bench-crowd` on rejax, compiled whole by JAX, and prints a line of JSON: rejax_ppo.py CORES SEED."""

import json
import os
import sys
import time

STEPS = 2_097_152


def main() -> None:
    # XLA has no setting for its threads, and starts one for each core that it may use.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(sys.argv[1])])
    import jax
    from rejax import PPO

    algorithm = PPO.create(
        env="CartPole-v1",
        agent_kwargs={"hidden_layer_sizes": (64, 64), "activation": "relu"},
        total_timesteps=STEPS,
        num_envs=256,
        num_steps=32,
        num_epochs=2,
        num_minibatches=8,
        learning_rate=1e-3,
        max_grad_norm=0.5,
        ent_coef=0.01,
        eval_freq=STEPS,
        skip_initial_evaluation=True,
    )
    key = jax.random.PRNGKey(int(sys.argv[2]))
    train = jax.jit(algorithm.replace(eval_callback=lambda *_: ()).train).lower(key).compile()
    start = time.perf_counter()
    state, _ = jax.block_until_ready(train(key))
    seconds = time.perf_counter() - start
    _, returns = algorithm.eval_callback(algorithm, state, key)
    print(json.dumps({"train_seconds": seconds, "eval_return": float(returns.mean())}))


if __name__ == "__main__":
    main()
