import os
import subprocess
import sys
from importlib import resources

import pytest
import rlcore

SMALL = {"observation_shape": 2, "discrete_actions": 2}

WITHOUT_A_GPU = """
import rlcore
print(rlcore.Agent("dqn", observation_shape=2, discrete_actions=2, hidden=(1024, 1024), replay_size=99).device)
rlcore.Trainer.preset("dqn-cartpole", device="cuda")
"""


def test_a_small_network_stays_on_the_cpu() -> None:
    assert rlcore.Agent("dqn", **SMALL).device == "cpu"
    with pytest.raises(ValueError, match='device "gpu"'):
        rlcore.Agent("dqn", device="gpu", **SMALL)


def test_without_a_gpu_auto_uses_the_cpu_and_cuda_says_why() -> None:
    hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    result = subprocess.run([sys.executable, "-c", WITHOUT_A_GPU], env=hidden, capture_output=True, text=True)
    packaged = (resources.files("rlcore") / "librlcore_cuda.so").is_file()
    assert result.stdout == "cpu\n"
    assert f'device is "cuda", but {"no GPU was found" if packaged else "librlcore_cuda.so"}' in result.stderr
