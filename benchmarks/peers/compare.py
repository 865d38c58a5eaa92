"""Runs rlcore and its peers in turn, and prints medians, spreads and ratios. `./dev bench` sets it up."""

import argparse
import importlib.metadata
import importlib.util
import json
import os
import re
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build"
FIXED_WORK = ["bench-sac", "bench-td3", "bench-ppo"]
TO_THE_MARK = ["dqn-cartpole", "ppo-cartpole", "sac-pendulum"]
FIRST_SEED = 2001


@dataclass
class Contender:
    """A command that takes a seed last and ends its output with a line of JSON, and what its runs gave."""

    name: str
    command: list[str]
    threads: int = 1
    figure: str = "train_seconds"
    seconds: list[float] = field(default_factory=list)
    returns: list[float] = field(default_factory=list)

    def run(self, seed: int) -> None:
        limits = {f"{library}_NUM_THREADS": str(self.threads) for library in ("OMP", "MKL", "OPENBLAS")}
        start = time.perf_counter()
        output = output_of([*self.command, str(seed)], limits)
        result = {"wall_seconds": time.perf_counter() - start, **json.loads(output.splitlines()[-1])}
        self.seconds.append(result[self.figure])
        if self.figure != "action_seconds":
            self.returns.append(result["eval_return"])

    def median(self) -> float:
        return statistics.median(self.seconds)

    def cells(self) -> str:
        scale, unit = (1e6, "µs") if self.figure == "action_seconds" else (1, "s")
        low, middle, high = (scale * each for each in (min(self.seconds), self.median(), max(self.seconds)))
        final = f"{statistics.median(self.returns):.0f}" if self.returns else ""
        return f"{middle:.3g} {unit} ({low:.3g} to {high:.3g}) | {final}"


@dataclass
class Contest:
    title: str
    ours: Contender
    peers: list[Contender]  # the fastest counts
    target: float
    peer_seeds: int

    def run(self, seeds: int) -> None:
        for turn in range(seeds):
            for contender in [self.ours, *(self.peers if turn < self.peer_seeds else [])]:
                contender.run(FIRST_SEED + turn)

    def best_peer(self) -> Contender:
        return min(self.peers, key=Contender.median)

    def ratio(self) -> float:
        return self.best_peer().median() / self.ours.median()

    def row(self) -> str:
        peer = self.best_peer()
        verdict = f"{self.target:g}x" + ("" if self.ratio() >= self.target else ", missed")
        return (
            f"| {self.title} | {self.ours.cells()} | {peer.name} | {peer.cells()} | {self.ratio():.1f}x | {verdict} |"
        )


def output_of(command: list[str], environment: dict[str, str] | None = None) -> str:
    return subprocess.run(
        command, env={**os.environ, **(environment or {})}, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def blas_flags() -> dict[str, list[str]]:
    flags = {
        "OpenBLAS": [
            "-DRL_TOOLS_BACKEND_ENABLE_OPENBLAS",
            *output_of(["pkg-config", "--cflags", "--libs", "openblas"]).split(),
        ]
    }
    for library in Path(sys.prefix, "lib").glob("libmkl_rt.so.*"):
        flags["MKL"] = [
            "-DRL_TOOLS_BACKEND_ENABLE_MKL",
            f"-I{sys.prefix}/include",
            str(library),
            f"-Wl,-rpath,{library.parent}",
        ]
    return flags


def build_rltools(preset: str, blas: str, flags: list[str]) -> str:
    spec = importlib.util.find_spec("rltools")
    if spec is None or spec.origin is None:
        sys.exit("The package rltools is missing: run ./dev bench")
    source, program = HERE / "rltools.cpp", Path(sys.prefix, "bin", f"rltools-{preset}-{blas}")
    if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
        headers = Path(spec.origin).parent / "external/rl_tools/include"
        choice = "-D" + preset.upper().replace("-", "_")
        options = ["-std=c++17", "-O3", "-march=native", "-ffast-math", "-DNDEBUG", choice, f"-I{headers}"]
        output_of(["c++", *options, str(source), "-o", str(program), *flags])
    return str(program)


def rlcore(preset: str, threads: int = 1, figure: str = "train_seconds") -> Contender:
    command = [str(BUILD / "rlcore"), "train", preset, "--json", "--threads", str(threads), "--seed"]
    return Contender("rlcore", command, threads, figure)


def rltools(preset: str, threads: int = 1, figure: str = "train_seconds") -> list[Contender]:
    suffix = "" if threads == 1 else f", {threads} threads"
    return [
        Contender(f"RLtools, {blas}{suffix}", [build_rltools(preset, blas, flags)], threads, figure)
        for blas, flags in blas_flags().items()
    ]


def against_rltools(seeds: int) -> list[Contest]:
    return [
        *(Contest(f"`{name}`", rlcore(name), rltools(name), 1.5, seeds) for name in FIXED_WORK),
        *(
            Contest(f"`{name}`, two cores", rlcore(name, 2), rltools(name) + rltools(name, 2), 2, seeds)
            for name in FIXED_WORK
        ),
    ]


def one_action(seeds: int) -> list[Contest]:
    ours = Contender("rlcore", [str(BUILD / "benchmarks/bench_action")], figure="action_seconds")
    return [Contest("one action, 3-64-64-1", ours, rltools("bench-ppo", figure="action_seconds"), 4, seeds)]


def against_sb3(seeds: int) -> list[Contest]:
    def peer(preset: str) -> list[Contender]:
        return [Contender("Stable-Baselines3", [sys.executable, str(HERE / "sb3.py"), preset])]

    # Fixed work takes the same time on any seed, and this peer takes minutes over it.
    return [
        *(Contest(f"`{name}`", rlcore(name), peer(name), 25, 1) for name in FIXED_WORK),
        *(
            Contest(f"`{name}` to its mark", rlcore(name, figure="wall_seconds"), peer(name), 50, seeds)
            for name in TO_THE_MARK
        ),
    ]


def describe_machine() -> str:
    cpu = re.findall(r"Model name:\s*(.*)", output_of(["lscpu"]))[0]
    packages = [
        each
        for each in importlib.metadata.distributions()
        if each.name in ("rltools", "stable_baselines3", "torch", "mkl")
    ]
    versions = sorted(f"{each.name} {each.version}" for each in packages)
    openblas = output_of(["pkg-config", "--modversion", "openblas"]).strip()
    tools = [output_of([tool, "--version"]).splitlines()[0] for tool in (str(BUILD / "rlcore"), "c++")]
    return "; ".join([f"{cpu}, {os.cpu_count()} cores", *tools, f"OpenBLAS {openblas}", *versions])


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--only", choices=["peak", "rltools", "action", "sb3"], help="run one part")
    parser.add_argument("--seeds", type=int, choices=range(1, 100), metavar="N", default=3, help="runs of each (3)")
    parser.add_argument("--sb3-seeds", type=int, choices=range(1, 100), metavar="N", help="fewer for the slow peer")
    options = parser.parse_args()

    contests = against_rltools(options.seeds) if options.only in (None, "rltools") else []
    contests += one_action(options.seeds) if options.only in (None, "action") else []
    contests += against_sb3(options.sb3_seeds or options.seeds) if options.only in (None, "sb3") else []
    print(describe_machine(), end="\n\n")
    if options.only in (None, "peak"):
        print(output_of([str(BUILD / "benchmarks/bench_updates")], {"OPENBLAS_NUM_THREADS": "1"}), flush=True)
    if contests:
        print("| work | rlcore | return | fastest peer | its time | return | ratio | target |\n" + "| --- " * 8 + "|")
    for contest in contests:
        contest.run(options.seeds)
        print(contest.row(), flush=True)


if __name__ == "__main__":
    main()
