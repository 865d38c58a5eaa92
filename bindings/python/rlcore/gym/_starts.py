"""The observation bounds and starting states of the built-in environments, as their Gymnasium namesakes have them."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ..errors import ArgumentError

Range = tuple[Sequence[float], Sequence[float]]


class Start(NamedTuple):
    """The options that reset() takes, with their defaults, and the range of states that they give."""

    options: dict[str, float]
    range: Callable[..., Range]


def _within(*highs: float) -> Range:
    return [-high for high in highs], highs


def _cube(radius: float) -> Start:
    return Start({"low": -radius, "high": radius}, lambda low, high: ([low] * 4, [high] * 4))


_EDGE, _FALLEN = 2.4, math.radians(12)
_CARTPOLE = _within(2 * _EDGE, math.inf, 2 * _FALLEN, math.inf)
_VALLEY = [-1.2, -0.07], [0.6, 0.07]
_VALLEY_FLOOR = Start({"low": -0.6, "high": -0.4}, lambda low, high: ([low, 0], [high, 0]))

BOUNDS: dict[str, Range] = {
    "CartPole-v0": _CARTPOLE,
    "CartPole-v1": _CARTPOLE,
    "CartPoleNoVelocity-v1": _within(2 * _EDGE, 2 * _FALLEN),
    "Pendulum-v1": _within(1, 1, 8),
    "MountainCar-v0": _VALLEY,
    "MountainCarContinuous-v0": _VALLEY,
    "Acrobot-v1": _within(1, 1, 1, 1, 4 * math.pi, 9 * math.pi),
    "bsuite/Cartpole": ([-2, -math.inf, -1, -1, -math.inf, 0], [2, math.inf, 1, 1, math.inf, math.inf]),
    "bsuite/Catch": ([0], [1]),
    "CatchPixels-v0": ([0], [255]),
    "Arena-v0": ([0, 0], [800, 600]),
}

# Where there are lists: the key and the entries' bounds of each. The rest of the observation has the key "own".
LISTS: dict[str, dict[str, Range]] = {"Arena-v0": {"chasers": _within(800, 600), "pickups": _within(800, 600)}}

STARTS = {
    "CartPole-v0": _cube(0.05),
    "CartPole-v1": _cube(0.05),
    "CartPoleNoVelocity-v1": _cube(0.05),
    "Pendulum-v1": Start({"x_init": math.pi, "y_init": 1}, _within),
    "MountainCar-v0": _VALLEY_FLOOR,
    "MountainCarContinuous-v0": _VALLEY_FLOOR,
    "Acrobot-v1": _cube(0.1),
}


def start_range(name: str, options: Mapping[str, Any]) -> Range | None:
    """The lowest and the highest starting state, or None for an environment that chooses its own."""
    defaults = STARTS[name].options if name in STARTS else {}
    if unknown := [key for key in options if key not in defaults]:
        raise ArgumentError(f"{name} has no reset option {unknown[0]!r}; it takes {' and '.join(defaults) or 'none'}")
    if not defaults:
        return None
    try:
        low, high = STARTS[name].range(*(float(options.get(key, default)) for key, default in defaults.items()))
    except (TypeError, ValueError):
        raise ArgumentError(f"the reset options are {options}, but each must be one number") from None
    if any(least > most for least, most in zip(low, high, strict=True)):
        raise ArgumentError(f"the reset options are {options}, which give a lower bound above its upper bound")
    return low, high
