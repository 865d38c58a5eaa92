"""The names that the built library reports: algorithms, settings, metrics, environments and presets."""

import ctypes
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from .facts import Line

TYPE, RANGE, CHANGEABLE = 0, 2, 3
SPACES = ("observation_shape", "observation_type", "extra_features", "discrete_actions", "action_low", "action_high")


class Library:
    """Calls functions by their names without the prefix. Handles are left for the process's end to free."""

    def __init__(self, path: Path) -> None:
        self.functions = ctypes.CDLL(str(path))

    def status(self, name: str, *arguments: object) -> int:
        return int(self.functions[f"rlcore_{name}"](*(x.encode() if isinstance(x, str) else x for x in arguments)))

    def call(self, name: str, *arguments: object) -> None:
        if self.status(name, *arguments):
            raise RuntimeError(f"rlcore_{name}: {self.text('last_error')}")

    def create(self, name: str, *arguments: object) -> ctypes.c_void_p:
        handle = ctypes.c_void_p()
        self.call(name, *arguments, ctypes.byref(handle))
        return handle

    def pointer(self, name: str, *arguments: object) -> ctypes.c_void_p:
        function = self.functions[f"rlcore_{name}"]
        function.restype = ctypes.c_void_p
        return ctypes.c_void_p(function(*arguments))

    def text(self, name: str, *arguments: object) -> str:
        pointer = self.pointer(name, *arguments)
        return ctypes.string_at(pointer).decode() if pointer else ""

    def written(self, name: str, *arguments: object) -> str:
        text = ctypes.create_string_buffer(8192)
        self.call(name, *arguments, text, len(text))
        return text.value.decode()

    def names(self, name: str, *arguments: object) -> Iterator[str]:
        index = count()
        return iter(lambda: self.text(name, *arguments, next(index)), "")


def limits(words: str) -> list[str]:
    words = re.sub(r"2\^(\d+) - 1", lambda power: str(2 ** int(power[1]) - 1), words)
    found = re.search(r"from (\S+) to ([\d.e-]+)", words)
    return [f"from={found[1]}", f"to={found[2]}"] if found else []


def settings(rlcore: Library, config: ctypes.c_void_p) -> Iterator[Line]:
    for key in rlcore.names("config_key", config):
        kind, allowed, changeable = (
            rlcore.written("config_describe", config, key, f) for f in (TYPE, RANGE, CHANGEABLE)
        )
        facts = re.split(", | or ", allowed) if kind == "choice" else limits(allowed)
        yield (
            f"setting {rlcore.text('config_kind', config)}.{key}",
            [kind, *facts] + ["changeable"] * (changeable == "true"),
        )


def context_settings(rlcore: Library) -> Iterator[Line]:
    """A context has no table to list, but its refusals say what it takes."""
    context = rlcore.create("context_create", None)

    def allowed(key: str) -> list[str]:
        rlcore.status("context_set", context, key, "?")
        message = rlcore.text("last_error")
        return limits(message) or message.split("Known: ")[1].split(", ")

    return ((f"setting context.{key}", allowed(key)) for key in allowed("?"))


def agent_config(rlcore: Library, algorithm: str) -> ctypes.c_void_p:
    """With the first spaces that the algorithm takes."""
    for actions in ("discrete_actions=2", "action_low=-1 action_high=1"):
        config = rlcore.create("config_create", None, algorithm)
        rlcore.call("config_set_many", config, f"observation_shape=2 actors=1 {actions}")
        if not rlcore.status("agent_bytes_needed", None, config, ctypes.byref(ctypes.c_int64())):
            break
    return config


def algorithms(rlcore: Library) -> Iterator[Line]:
    for name in rlcore.names("algorithm_name"):
        config = agent_config(rlcore, name)
        agent = rlcore.create("agent_create", None, config)
        yield f"algorithm {name}", []
        yield from settings(rlcore, config)
        yield f"metrics {name}", list(rlcore.names("agent_metric_name", agent))
        yield (
            f"metrics {name} actor",
            list(rlcore.names("agent_metric_name", rlcore.create("agent_create_actor", agent))),
        )
    yield from settings(rlcore, rlcore.pointer("policy_config", rlcore.create("policy_create", None, agent)))


def environments(rlcore: Library) -> Iterator[Line]:
    config = rlcore.create("config_create", None, "ppo")
    for name in rlcore.names("env_name"):
        rlcore.call("env_write_spaces", rlcore.create("env_create", None, name, 1, ctypes.c_uint64(0)), config)
        yield f"environment {name}", [f"{key}={rlcore.written('config_get', config, key)}" for key in SPACES]


def presets(rlcore: Library) -> Iterator[Line]:
    agent, trainer = ctypes.c_void_p(), ctypes.c_void_p()
    for name in rlcore.names("preset_name"):
        rlcore.call("preset_load", None, name, ctypes.byref(agent), ctypes.byref(trainer))
        yield f"preset {name}", [rlcore.text("config_kind", agent), rlcore.written("config_get", trainer, "env")]
    made = rlcore.create("trainer_create", None, agent, trainer, None)
    yield "metrics trainer", list(rlcore.names("trainer_metric_name", made))


def lines(rlcore: Library) -> Iterator[Line]:
    yield from context_settings(rlcore)
    for kind in ("trainer", "network", "optimizer"):
        yield from settings(rlcore, rlcore.create(f"{kind}_config_create", None))
    yield from algorithms(rlcore)
    yield from environments(rlcore)
    yield from presets(rlcore)
