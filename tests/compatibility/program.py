"""The program's commands, their flags, and the keys of their JSON lines, all found by running it."""

import json
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .facts import Line


def mpi_lines(program: Path) -> Iterator[Line]:
    """From its help alone, since running it takes a launcher."""
    usage = subprocess.run([program, "--help"], capture_output=True, text=True, check=True).stdout
    yield "flags rlcore-mpi", sorted(set(re.findall(r"--[a-z-]+", usage)))


def lines(program: Path) -> Iterator[Line]:
    def run(*arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([program, *arguments], capture_output=True, text=True, check=False)

    overview = run("--help").stdout
    yield "flags", [flag for flag in ("--help", "--version") if not run(flag).returncode]
    for command in dict.fromkeys(re.findall(r"^  rlcore ([a-z]+)", overview, re.MULTILINE)):
        yield f"command {command}", []
        for flag in sorted(set(re.findall(r"--[a-z-]+", run(command, "--help").stdout))):
            tried = run(command, "--help", flag)
            if not tried.returncode or "needs a value" in tried.stderr:
                yield f"flag {command} {flag}", ["value" if tried.returncode else "switch"]
    yield "lists", [word for word in ("presets", "algorithms", "envs") if not run("list", word).returncode]

    with tempfile.TemporaryDirectory() as folder:
        short = ["--set", "max_steps=20", "--set", "time_limit=5", "--set", "final_episodes=1"]
        train = ["train", "--algorithm", "ppo", "--env", "CartPole-v1", "--out", folder, *short]
        for arguments in (train, ["eval", folder, "--episodes", "1"]):
            done = run(*arguments, "--json")
            if done.returncode:
                raise RuntimeError(done.stderr)
            for key, value in json.loads(done.stdout.splitlines()[-1]).items():
                yield f"json {arguments[0]}.{key}", [] if value is None else [type(value).__name__]
        yield "run folder", sorted(path.name for path in Path(folder).iterdir() if "tfevents" not in path.name)
