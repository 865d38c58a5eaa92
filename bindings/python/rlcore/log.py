"""A folder's metrics.csv and its TensorBoard events."""

import ctypes
from collections.abc import Mapping
from functools import partial

import numpy as np

from . import _c
from ._convert import Path, integer, numbers, path_text, text
from ._handle import Handle, created
from .agent import Agent
from .errors import ArgumentError


class Log(Handle):
    """Each write reaches both files before it returns."""

    def __init__(self, folder: Path, resume_at: int | None = None) -> None:
        """Starts a log, or goes on with the folder's after dropping what it holds past the step `resume_at`."""
        if resume_at is None:
            self._own(created(_c.log_create, None, path_text(folder)), _c.log_destroy)
        else:
            self._own(created(_c.log_resume, None, path_text(folder), _step("resume_at", resume_at)), _c.log_destroy)

    def write(self, step: int, values: Mapping[str, float]) -> None:
        names = (ctypes.c_char_p * len(values))(*(text("a name", name) for name in values))
        row = numbers("values", list(values.values()), np.float64, (len(names),))
        self._call(_c.log_write, _step("step", step), len(names), names, row.ctypes)

    def write_agent(self, agent: Agent) -> None:
        """Logs all of an agent's metrics, at its own count of steps."""
        if not isinstance(agent, Agent):
            raise ArgumentError(f"agent is {agent!r}, but must be an Agent")
        self._call(lambda log: agent._call(partial(_c.log_agent, log)))


def _step(name: str, step: int) -> int:
    return integer(name, step, 0, 2**63 - 1)
