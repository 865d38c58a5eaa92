"""Notices when something else resets or steps an environment, which Gymnasium gives no way to ask."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from gymnasium.vector import SyncVectorEnv

from ..errors import OrderError


class Watch:
    """Until stop(), each environment's reset() and step() have stand-ins. The first call of one ends the watch."""

    def __init__(self, envs: Sequence[object], refusal: str | None = None) -> None:
        """With a `refusal`, such a call raises that, and does not reach the environment."""
        self.touched = False
        self._refusal = refusal
        layers = {id(layer): layer for env in envs for layer in _layers(env)}
        self._stand_ins = [_StandIn(self, layer, name) for layer in layers.values() for name in ("reset", "step")]

    def notice(self) -> None:
        if self._refusal and self._stand_ins:
            raise OrderError(self._refusal)
        self.touched = True
        self.stop()

    def stop(self) -> None:
        while self._stand_ins:
            self._stand_ins.pop().leave()


def _layers(env: object) -> Iterator[object]:
    inner = getattr(env, "unwrapped", env)
    yield from (env, inner, *(inner.envs if isinstance(inner, SyncVectorEnv) else ()))


class _StandIn:
    def __init__(self, watch: Watch, owner: object, name: str) -> None:
        self._watch, self._attributes, self._name = watch, vars(owner), name
        self._method: Callable[..., Any] = getattr(owner, name)
        self._was_attribute = name in self._attributes
        self._attributes[name] = self

    def __call__(self, *arguments: object, **keywords: object) -> Any:
        self._watch.notice()
        return self._method(*arguments, **keywords)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle or a deep copy of the environment is not watched."""
        return partial, (self._method,)

    def leave(self) -> None:
        if self._attributes.get(self._name) is not self:
            return
        if self._was_attribute:
            self._attributes[self._name] = self._method
        else:
            del self._attributes[self._name]
