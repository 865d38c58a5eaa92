"""Times whole updates on a GPU beside one CPU core, and IMPALA's beside eager PyTorch on that GPU. See `./dev gpu`.

It exits with 1 if IMPALA's update is under 30 times as fast as on one core, or slower than PyTorch's in float32.
"""

import argparse
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import NamedTuple

import torch
from networks import Deep
from torch import Tensor

LEAST_GAIN_OVER_A_CORE = 30
UNROLLS, LENGTH, ACTIONS = 32, 20, 5  # with the value, as many outputs as Deep has
BUDGET_MICROSECONDS = 2000
WARM_UP_ROUNDS = 3

FRAMES = f"observation_shape=4,84,84 observation_type=byte discrete_actions={ACTIONS} activation=relu"
VECTORS = "observation_shape=17 action_low=-1,-1,-1 action_high=1,1,1 batch_size=256 warmup_steps=300"
IMPALA = (
    "impala",
    f"{FRAMES} {Deep.settings} shared_network=true slots={UNROLLS} unrolls_per_update={UNROLLS} unroll_length={LENGTH}",
)
OTHERS = {
    "DQN, shallow torso, batch 32": (
        "dqn",
        f"{FRAMES} torso=shallow hidden=512 batch_size=32 replay_size=2000 epsilon_start=0.05",
    ),
    "PPO, shallow torso, batch 256": (
        "ppo",
        f"{FRAMES} torso=shallow hidden=512 shared_network=true slots=64 rollout_steps=1024 batch_size=256",
    ),
    **{f"SAC, {n} x {n}, batch 256": ("sac", f"{VECTORS} hidden={n},{n}") for n in (64, 256, 1024)},
}


class Timing(NamedTuple):
    update: float
    longest_call: float = 0
    act: float = 0


class Agent:
    """An agent in a process of its own."""

    def __init__(self, running: ExitStack, program: str, work: tuple[str, str], device: str) -> None:
        command = [program, *work, device, "1"]
        process = running.enter_context(
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        )
        assert process.stdin and process.stdout
        self.requests, self.replies = process.stdin, process.stdout
        self.device = self.replies.readline().strip()
        if not self.device:
            sys.exit(1)  # it has said why

    def update(self, budget: int = 0) -> Timing:
        print(budget, file=self.requests, flush=True)
        return Timing(*map(float, self.replies.readline().split()))


def impala_loss(outputs: Tensor, actions: Tensor, old_log_probabilities: Tensor, rewards: Tensor) -> Tensor:
    values, log_policy = outputs[..., ACTIONS], outputs[:-1, :, :ACTIONS].log_softmax(-1)
    taken = log_policy.gather(-1, actions).squeeze(-1)
    with torch.no_grad():
        ratios = (taken - old_log_probabilities).exp().clamp(max=1)
        errors, traces = ratios * (rewards + 0.99 * values[1:] - values[:-1]), 0.99 * ratios
        corrections = [torch.zeros_like(values[0])]
        for t in reversed(range(LENGTH)):
            corrections.append(errors[t].addcmul(traces[t], corrections[-1]))
        targets = values + torch.stack(corrections[::-1])
        advantages = ratios * (rewards + 0.99 * targets[1:] - values[:-1])
    entropy = -(log_policy.exp() * log_policy).sum()
    return -(taken * advantages).sum() + 0.25 * (values[:-1] - targets[:-1]).square().sum() - 0.01 * entropy


def pytorch_update(layout: torch.memory_format, tf32: bool) -> Callable[[], Timing]:
    """Its frames are already one batch in pinned memory, where rlcore has to gather them."""
    network = Deep().to("cuda", memory_format=layout)
    optimizer = torch.optim.Adam(network.parameters(), lr=1e-5, fused=True)
    frames = torch.randint(256, ((LENGTH + 1) * UNROLLS, 4, 84, 84), dtype=torch.uint8)
    frames = frames.contiguous(memory_format=layout).pin_memory()
    actions = torch.randint(ACTIONS, (LENGTH, UNROLLS, 1), device="cuda")
    old_log_probabilities, rewards = -torch.rand(2, LENGTH, UNROLLS, device="cuda")

    def update() -> Timing:
        torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = tf32
        start = time.perf_counter()
        outputs = network(frames.to("cuda", non_blocking=True) / 255).view(LENGTH + 1, UNROLLS, -1)
        optimizer.zero_grad()
        impala_loss(outputs, actions, old_log_probabilities, rewards).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 10)
        optimizer.step()
        torch.cuda.synchronize()
        return Timing(time.perf_counter() - start)

    return update


def medians_in_turn(updates: list[Callable[[], Timing]], rounds: int, warm_up: int = WARM_UP_ROUNDS) -> list[Timing]:
    samples = [[update() for update in updates] for _ in range(warm_up + rounds)][warm_up:]
    return [Timing(*map(statistics.median, zip(*each, strict=True))) for each in zip(*samples, strict=True)]


def print_row(name: str, cpu: Timing, gpu: Timing) -> None:
    updates = f"{1e3 * cpu.update:.3g} | {1e3 * gpu.update:.3g} | {cpu.update / gpu.update:.3g}x"
    print(f"| {name} | {updates} | {1e3 * cpu.act:.2g} | {1e3 * gpu.act:.2g} |")


def compare_with_a_core(program: str, name: str, work: tuple[str, str], rounds: int) -> None:
    with ExitStack() as running:
        cpu, gpu = (Agent(running, program, work, device) for device in ("cpu", "cuda"))
        on_cpu, on_gpu = medians_in_turn([cpu.update, gpu.update], rounds)
        print_row(name, on_cpu, on_gpu)


def compare_impala(program: str, rounds: int) -> bool:
    layouts = (torch.contiguous_format, torch.channels_last)
    peers = [pytorch_update(layout, tf32) for tf32 in (False, True) for layout in layouts]
    with ExitStack() as running:
        cpu, gpu = (Agent(running, program, IMPALA, device) for device in ("cpu", "cuda"))
        (core,) = medians_in_turn([cpu.update], 3, warm_up=1)
        ours, *theirs = medians_in_turn([gpu.update, *peers], rounds)
        (budgeted,) = medians_in_turn([lambda: gpu.update(BUDGET_MICROSECONDS)], rounds)
    print_row("IMPALA, deep torso, 32 unrolls of 20", core, ours)
    exact, tf32 = min(theirs[:2]).update, min(theirs[2:]).update
    print(f"\nIMPALA on {gpu.device}, beside PyTorch {torch.__version__} in its faster layout:")
    print(f"  float32: {1e3 * exact:.3g} ms, {exact / ours.update:.2f} times rlcore's")
    print(f"  TF32:    {1e3 * tf32:.3g} ms, {tf32 / ours.update:.2f} times rlcore's")
    print(
        f"With a budget of {BUDGET_MICROSECONDS / 1e3:g} ms, its longest call is {1e3 * budgeted.longest_call:.3g} ms."
    )
    return core.update >= LEAST_GAIN_OVER_A_CORE * ours.update and ours.update <= exact


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the built bench_device")
    parser.add_argument("--rounds", type=int, default=21, choices=range(1, 1001), metavar="N")
    arguments = parser.parse_args()
    torch.backends.cudnn.benchmark = True
    print("| work | update on a core, ms | on the GPU | gain | act on a core, ms | on the GPU |")
    print("| --- " * 6 + "|")
    for name, work in OTHERS.items():
        compare_with_a_core(arguments.program, name, work, arguments.rounds)
    return 0 if compare_impala(arguments.program, arguments.rounds) else 1


if __name__ == "__main__":
    sys.exit(main())
