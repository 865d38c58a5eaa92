"""Runs `bench-sac` on SBX, on one core, and prints a line of JSON: sbx_sac.py SEED."""

import json
import os
import sys
import time

STEPS = 10_000
COMPILING_STEPS = 110  # the warm-up and the first updates, which are not timed


def main() -> None:
    # XLA has no setting for its threads, and starts one for each core that it may use.
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    from sb3 import OFF_POLICY, score
    from sbx import SAC

    seed = int(sys.argv[1])
    settings = {**OFF_POLICY, "ent_coef": "auto_0.5", "policy_kwargs": {"net_arch": [64, 64]}}
    model = SAC("MlpPolicy", "Pendulum-v1", seed=seed, **settings).learn(COMPILING_STEPS)
    start = time.perf_counter()
    model.learn(STEPS - COMPILING_STEPS, reset_num_timesteps=False)
    seconds = time.perf_counter() - start
    print(json.dumps({"train_seconds": seconds, "eval_return": score(model, "Pendulum-v1", 100, seed)}))


if __name__ == "__main__":
    main()
