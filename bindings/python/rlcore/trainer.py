"""The library's ready-made loop for the built-in environments, and its presets."""

import ctypes
from collections.abc import Callable, Iterator
from functools import partial
from typing import Self

from . import _c
from ._advice import log_new
from ._bar import Bar
from ._convert import Path, listed, path_text, text
from ._handle import Context, Handle, created
from .agent import Agent
from .config import Config, change
from .errors import OrderError
from .policy import Policy

# Python raises KeyboardInterrupt as a function begins, before any `try` of its own, and ctypes drops whatever a
# callback raises. A generator resumes inside its `try`. So the callback is next(), and `user` is a generator.
_NEXT = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.py_object, ctypes.c_void_p)(next)


class Trainer(Handle):
    """Trains in C, evaluates, keeps the best policy, and stops at a mark or a limit.

    Keywords are the agent's settings and the trainer's, as in `Trainer("ppo", env="CartPole-v1", max_steps=50_000)`.
    """

    def __init__(
        self, algorithm: str | Config, /, *, threads: int = 1, device: str = "auto", **settings: object
    ) -> None:
        self._create(
            Config(algorithm), Config._of(created(_c.trainer_config_create, None)), Context(threads, device), settings
        )

    @classmethod
    def preset(cls, name: str, /, *, threads: int = 1, device: str = "auto", **settings: object) -> Self:
        """A trainer with the settings of one of presets(), such as "dqn-cartpole"."""
        agent = ctypes.c_void_p()
        trainer = created(_c.preset_load, None, text("name", name), ctypes.byref(agent))
        return cls.__new__(cls)._create(
            Config._of(agent.value or 0), Config._of(trainer), Context(threads, device), settings
        )

    @classmethod
    def resume(cls, folder: Path, *, threads: int = 1, device: str = "auto") -> Self:
        """Goes on from the latest checkpoint of a recorded run."""
        context = Context(threads, device)
        return cls.__new__(cls)._start(created(_c.trainer_resume, context.pointer, path_text(folder), None), context)

    def _create(self, agent: Config, trainer: Config, context: Context, settings: dict[str, object]) -> Self:
        for key, value in settings.items():
            (trainer if key in trainer else agent)[key] = value
        configs = agent._cell.pointer, trainer._cell.pointer
        return self._start(created(_c.trainer_create, context.pointer, *configs, None), context)

    def _start(self, pointer: int, context: Context) -> Self:
        self._own(pointer, _c.trainer_destroy, context)
        self._running = False
        self._advised: frozenset[str] = frozenset()
        return self

    def record(self, folder: Path) -> None:
        """Writes settings, logs, checkpoints and the final policy to `folder`, from now on."""
        self._call(_c.trainer_record, path_text(folder))

    def run(self, *, progress: bool = True, callback: Callable[[Self], object] | None = None) -> str:
        """Trains, and returns what ended it: "mark", "steps", "updates", "episodes", "seconds" or "cancelled".

        `callback` is called about every 20 ms, and cancels by returning something true. Ctrl-C, or an exception in the
        callback, cancels too, and is raised once the policy and any checkpoint are in place. Run again to go on.
        Each kind of finding in `agent.advice()` goes once to the logger "rlcore", as a warning.
        """
        return str(self._call(self._run, Bar(self.metric("steps")) if progress else None, callback))

    def _run(self, pointer: int, bar: Bar | None, callback: Callable[[Self], object] | None) -> str:
        if self._running:
            raise OrderError("this Trainer is already running")
        failures: list[BaseException] = []

        def watch() -> Iterator[bool]:
            try:
                yield False
                while True:
                    self._show(bar)
                    yield bool(callback and callback(self))
            except BaseException as failure:
                failures.append(failure)
            while not isinstance(failures[0], GeneratorExit):
                yield True

        watcher = watch()
        next(watcher)
        try:
            self._running = True
            _c.trainer_run(pointer, ctypes.cast(_NEXT, _c.Progress), id(watcher))
        finally:
            self._running = False
            self._show(bar, last=True)
        if failures:
            raise failures[0]
        return str(_c.trainer_outcome(pointer).decode())

    def _show(self, bar: Bar | None, last: bool = False) -> None:
        findings = listed(partial(_c.agent_advice, self._call(_c.trainer_agent)))
        self._advised = log_new(findings, self._advised, bar)
        if bar and (last or bar.is_due(self.metric("progress"))):
            bar.show(self.metric("progress"), self.metric("steps"), self.metric("train_return"), last=last)

    def policy(self) -> Policy:
        """A copy of the policy that the latest run handed back."""
        return Policy._of(self._call(_copy_policy))

    @property
    def agent(self) -> Agent:
        """The trainer's own agent. Read it or change its settings, but leave acting to the trainer."""
        agent = Agent.__new__(Agent)
        self._call(lambda pointer: agent._start(_c.trainer_agent(pointer), parent=self, borrowed=True))
        return agent

    @property
    def config(self) -> Config:
        """A copy of the trainer's settings. The agent's are in `agent.config`."""
        return Config._copied(self, _c.trainer_config)

    def set(self, **settings: object) -> None:
        """Changes the trainer's changeable settings, such as a limit or the mark, between runs."""
        change(self, _c.trainer_set, settings)

    def metric(self, name: str) -> float:
        """Reads one metric, such as "steps", "train_return", "eval_return" or "reached"."""
        return float(self._read(ctypes.c_double, _c.trainer_metric, text("name", name)))

    def metrics(self) -> dict[str, float]:
        return {name: self.metric(name) for name in listed(partial(self._call, _c.trainer_metric_name))}

    def close(self) -> None:
        if self._running:
            raise OrderError("this Trainer is running; cancel the run before closing it")
        super().close()


def _copy_policy(trainer: int) -> int:
    policy = _c.trainer_policy(trainer)
    if not policy:
        raise OrderError("the trainer has no policy until a run has ended")
    return created(_c.policy_copy, None, policy)


def presets() -> dict[str, str]:
    """Each preset's name, and a line on it."""
    return dict(zip(listed(_c.preset_name), listed(_c.preset_summary), strict=True))
