"""Checks both pixel torsos against PyTorch from one weights file, then times a training update of each in turn.

    python benchmarks/pixels/compare.py build/benchmarks/pixels/bench_pixels

`./dev bench` installs what it needs in build-peers. It exits with 1 if a result differs, or if rlcore is under 1.7
times as fast on as many threads.
"""

import argparse
import ctypes
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import torch
from networks import Deep, Shallow
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import mse_loss

LEAST_SPEEDUP = 1.7
# Errors are relative to an array's norm. A ReLU or a max-pool within rounding of its kink can go either way, which
# moves gradients more than it moves outputs.
OUTPUT_TOLERANCE = 1e-5
GRADIENT_TOLERANCE = 1e-4
WARM_UP_ROUNDS = 3
SPIN_SECONDS = 0.05  # until the last library's idle threads have gone to sleep


def loaded(kind: type[Shallow | Deep], saved: dict[str, Tensor]) -> tuple[nn.Module, Tensor]:
    """The saved network and batch, both channels last."""
    network = kind()
    network.load_state_dict({name: saved[name] for name in network.state_dict()})
    return network.to(memory_format=torch.channels_last), saved["images"].view(-1, 84, 84, 4).permute(0, 3, 1, 2)


def run_backward(network: nn.Module, images: Tensor) -> Tensor:
    outputs = network(images)
    mse_loss(outputs, torch.ones_like(outputs)).backward()
    return outputs.detach()


def relative_error(got: Tensor, want: Tensor) -> float:
    return float((got - want).norm() / want.norm())


def largest_errors(network: nn.Module, images: Tensor, saved: dict[str, Tensor]) -> tuple[float, float]:
    """Those of the outputs and of the gradients, against PyTorch in double precision."""
    outputs = run_backward(network.double(), images.double())
    gradients = [relative_error(saved[f"gradient.{name}"], p.grad) for name, p in network.named_parameters()]
    return relative_error(saved["outputs"], outputs), float(torch.tensor(gradients).max())


Timing = list[float]  # an update's seconds, and then for rlcore those in shared jobs


def pytorch_update(network: nn.Module, images: Tensor, threads: int) -> Callable[[], Timing]:
    optimizer = torch.optim.Adam(network.parameters(), lr=1e-5, fused=True)

    def update() -> Timing:
        torch.set_num_threads(threads)
        start = time.perf_counter()
        optimizer.zero_grad()
        run_backward(network, images)
        optimizer.step()
        return [time.perf_counter() - start]

    return update


def rlcore_update(command: list[str], running: ExitStack) -> Callable[[], Timing]:
    program = running.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True))
    assert program.stdout
    program.stdout.readline()  # the file is ready

    def update() -> Timing:
        assert program.stdin and program.stdout
        print(file=program.stdin, flush=True)
        return [float(each) for each in program.stdout.readline().split()]

    return update


def time_in_turn(updates: list[Callable[[], Timing]], rounds: int) -> list[tuple[Timing, ...]]:
    """Each update runs twice in its turn, and the first run only takes the caches back."""

    def second_run(update: Callable[[], Timing]) -> Timing:
        time.sleep(SPIN_SECONDS)
        update()
        return update()

    samples = [[second_run(update) for update in updates] for _ in range(WARM_UP_ROUNDS + rounds)]
    return list(zip(*samples[WARM_UP_ROUNDS:], strict=True))


def median_ratio(slower: tuple[Timing, ...], faster: tuple[Timing, ...]) -> float:
    return statistics.median(a[0] / b[0] for a, b in zip(slower, faster, strict=True))


def compare(program: Path, kind: type[Shallow | Deep], threads: int, rounds: int, file: Path) -> bool:
    counts = (1, threads)
    with ExitStack() as running:
        updates = [rlcore_update([str(program), kind.settings, str(file), str(count)], running) for count in counts]
        saved = load_file(file)
        output_error, gradient_error = largest_errors(*loaded(kind, saved), saved)
        updates += [pytorch_update(*loaded(kind, saved), count) for count in counts]
        timings = time_in_turn(updates, rounds)
    print(f"{kind.settings}: outputs within {output_error:.1e}, gradients within {gradient_error:.1e}")
    met = output_error <= OUTPUT_TOLERANCE and gradient_error <= GRADIENT_TOLERANCE
    for count, ours, theirs in zip(counts, timings[:2], timings[2:], strict=True):
        our_time, their_time = (1e3 * statistics.median(each[0] for each in column) for column in (ours, theirs))
        print(f"  on {count}: rlcore {our_time:.1f} ms, PyTorch {their_time:.1f} ms: {median_ratio(theirs, ours):.2f}x")
        met &= median_ratio(theirs, ours) >= LEAST_SPEEDUP
    unshared = statistics.median((many[0] - many[1]) / one[0] for one, many in zip(*timings[:2], strict=True))
    print(f"  {threads} threads gain {median_ratio(timings[0], timings[1]):.2f}x; {unshared:.1%} is unshared")
    return met


def set_up_pytorch() -> None:
    torch.set_flush_denormal(True)
    # Left alone, glibc returns large blocks to the system, and PyTorch pays page faults in every update.
    trim_threshold, mmap_max = -1, -4
    libc = ctypes.CDLL(None)
    libc.mallopt(trim_threshold, 2**31 - 1)
    libc.mallopt(mmap_max, 0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path, help="the built bench_pixels")
    parser.add_argument("--rounds", type=int, default=15, choices=range(1, 1001), metavar="N")
    parser.add_argument("--threads", type=int, default=2, choices=range(2, 65), metavar="N", help="beside 1")
    arguments = parser.parse_args()
    set_up_pytorch()
    with tempfile.TemporaryDirectory() as folder:
        passed = [
            compare(
                arguments.program,
                kind,
                arguments.threads,
                arguments.rounds,
                Path(folder, f"{kind.__name__}.safetensors"),
            )
            for kind in (Shallow, Deep)
        ]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
