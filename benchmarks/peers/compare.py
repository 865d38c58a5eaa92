"""Runs rlcore and its peers in turn, and prints medians, spreads and ratios. `./dev bench` sets it up."""

import argparse
import importlib.metadata
import importlib.util
import os
import re
import statistics
import sys
from pathlib import Path

from contest import FIRST_SEED, Contender, Contest, output_of, paired_ratio

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build"
FIXED_WORK = ["bench-sac", "bench-td3", "bench-ppo"]
TO_THE_MARK = ["dqn-cartpole", "ppo-cartpole", "sac-pendulum"]
SCALED_WORK = [("bench-crowd", ""), ("bench-sac", "hidden=256,256 batch_size=256 total_steps=2000")]
LEAST_GAIN, MOST_UNSHARED = 1.6, 0.08
PACKAGES = ("rltools", "stable_baselines3", "torch", "mkl", "rejax", "gymnax", "jax", "sbx-rl")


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
        *(Contest(f"`{name}`", rlcore(name), rltools(name), 2, seeds) for name in FIXED_WORK),
        *(
            Contest(f"`{name}`, two cores", rlcore(name, 2), rltools(name) + rltools(name, 2), 3, seeds)
            for name in FIXED_WORK
        ),
    ]


def against_jax(seeds: int) -> list[Contest]:
    def crowd(title: str, cores: int, target: float) -> Contest:
        peer = Contender("rejax", [sys.executable, str(HERE / "rejax_ppo.py"), str(cores)], cores)
        return Contest(title, rlcore("bench-crowd", cores), [peer], target, seeds)

    sbx = Contender("SBX", [sys.executable, str(HERE / "sbx_sac.py")])
    return [
        crowd("`bench-crowd`", 1, 3),
        crowd("`bench-crowd`, two cores", 2, 5),
        Contest("`bench-sac`", rlcore("bench-sac"), [sbx], 3, min(seeds, 3)),
    ]


def print_scaling(threads: int, seeds: int) -> None:
    """The unshared part is the time that several threads spend outside their shared jobs, over one thread's time."""
    print(f"| work | 1 thread | {threads} threads | gain | unshared |\n" + "| --- " * 5 + "|")
    for preset, settings in SCALED_WORK:
        one, many = (
            Contender("rlcore", [str(BUILD / "benchmarks/bench_threads"), preset, settings, str(count)])
            for count in (1, threads)
        )
        for seed in range(FIRST_SEED, FIRST_SEED + seeds):
            one.run(seed)
            many.run(seed)
        gain = paired_ratio(one, many)
        unshared = statistics.median(
            (shared["train_seconds"] - shared["shared_seconds"]) / alone["train_seconds"]
            for alone, shared in zip(one.results, many.results, strict=True)
        )
        print(
            f"| `{f'{preset} {settings}'.strip()}` | {one.median():.3g} s | {many.median():.3g} s "
            f"| {gain:.2f}x{'' if gain >= LEAST_GAIN else ', missed'} "
            f"| {unshared:.1%}{'' if unshared < MOST_UNSHARED else ', missed'} |",
            flush=True,
        )
    print()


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
    versions = [f"{each.name} {each.version}" for each in importlib.metadata.distributions() if each.name in PACKAGES]
    openblas = output_of(["pkg-config", "--modversion", "openblas"]).strip()
    tools = [output_of([tool, "--version"]).splitlines()[0] for tool in (str(BUILD / "rlcore"), "c++")]
    return "; ".join([f"{cpu}, {os.cpu_count()} cores", *tools, f"OpenBLAS {openblas}", *sorted(versions)])


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--only", choices=["peak", "threads", "rltools", "jax", "action", "sb3"], help="run one part")
    parser.add_argument("--seeds", type=int, choices=range(1, 100), metavar="N", default=3, help="runs of each (3)")
    parser.add_argument("--sb3-seeds", type=int, choices=range(1, 100), metavar="N", help="fewer for the slow peer")
    parser.add_argument(
        "--threads", type=int, choices=range(2, 65), metavar="N", default=2, help="to set against 1 (2)"
    )
    options = parser.parse_args()

    contests = against_rltools(options.seeds) if options.only in (None, "rltools") else []
    contests += against_jax(options.seeds) if options.only in (None, "jax") else []
    contests += one_action(options.seeds) if options.only in (None, "action") else []
    contests += against_sb3(options.sb3_seeds or options.seeds) if options.only in (None, "sb3") else []
    print(describe_machine(), end="\n\n")
    if options.only in (None, "peak"):
        print(output_of([str(BUILD / "benchmarks/bench_updates")], {"OPENBLAS_NUM_THREADS": "1"}), flush=True)
    if options.only in (None, "threads"):
        print_scaling(options.threads, options.seeds)
    if contests:
        print("| work | rlcore | return | fastest peer | its time | return | ratio | target |\n" + "| --- " * 8 + "|")
    for contest in contests:
        contest.run()
        print(contest.row(), flush=True)


if __name__ == "__main__":
    main()
