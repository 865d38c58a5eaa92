"""Times programs in turn on the same seeds, so that each ratio is of two runs that met the same machine."""

import json
import os
import statistics
import subprocess
import time
from dataclasses import dataclass, field

FIRST_SEED = 2001


def output_of(command: list[str], environment: dict[str, str] | None = None) -> str:
    return subprocess.run(
        command, env={**os.environ, **(environment or {})}, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


@dataclass
class Contender:
    """A command that takes a seed last and ends its output with a line of JSON, and what its runs gave."""

    name: str
    command: list[str]
    threads: int = 1
    figure: str = "train_seconds"
    results: list[dict[str, float]] = field(default_factory=list)

    def run(self, seed: int) -> None:
        limits = {f"{library}_NUM_THREADS": str(self.threads) for library in ("OMP", "MKL", "OPENBLAS")}
        start = time.perf_counter()
        output = output_of([*self.command, str(seed)], limits)
        self.results.append({"wall_seconds": time.perf_counter() - start, **json.loads(output.splitlines()[-1])})

    def seconds(self) -> list[float]:
        return [result[self.figure] for result in self.results]

    def median(self) -> float:
        return statistics.median(self.seconds())

    def cells(self) -> str:
        scale, unit = (1e6, "µs") if self.figure == "action_seconds" else (1, "s")
        low, middle, high = (scale * each for each in (min(self.seconds()), self.median(), max(self.seconds())))
        final = f"{statistics.median(each['eval_return'] for each in self.results):.0f}" if unit == "s" else "n/a"
        return f"{middle:.3g} {unit} ({low:.3g} to {high:.3g}) | {final}"


def paired_ratio(slower: Contender, faster: Contender) -> float:
    return statistics.median(a / b for a, b in zip(slower.seconds(), faster.seconds(), strict=False))


@dataclass
class Contest:
    title: str
    ours: Contender
    peers: list[Contender]  # the fastest counts
    target: float
    seeds: int

    def run(self) -> None:
        for turn in range(self.seeds):
            for contender in [self.ours, *self.peers]:
                contender.run(FIRST_SEED + turn)

    def row(self) -> str:
        peer = min(self.peers, key=Contender.median)
        ratio = paired_ratio(peer, self.ours)
        verdict = f"{self.target:g}x" + ("" if ratio >= self.target else ", missed")
        return f"| {self.title} | {self.ours.cells()} | {peer.name} | {peer.cells()} | {ratio:.1f}x | {verdict} |"
