"""Walks and names the parts of Gymnasium's spaces."""

import hashlib
from collections.abc import Hashable, Iterator
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .._convert import as_array
from ..errors import ArgumentError

Keys: TypeAlias = tuple[Hashable, ...]

FIXED_SPACES = (spaces.Box, spaces.Discrete, spaces.MultiDiscrete, spaces.MultiBinary)

_LONGEST_LISTING = 64


def children(space: spaces.Space[Any]) -> dict[Any, spaces.Space[Any]]:
    """The members of a Dict by key, or of a Tuple by index. Any other space has none."""
    if isinstance(space, spaces.Dict):
        return space.spaces
    return dict(enumerate(space.spaces)) if isinstance(space, spaces.Tuple) else {}


def leaves(
    root: str, space: spaces.Space[Any], keys: Keys = (), *, sequences: bool = False
) -> Iterator[tuple[spaces.Space[Any], Keys]]:
    """Each part that is neither a Tuple nor a Dict, and the keys that lead to it. Messages call the whole `root`."""
    if isinstance(space, spaces.Tuple | spaces.Dict):
        for key, child in children(space).items():
            yield from leaves(root, child, (*keys, key), sequences=sequences)
    elif isinstance(space, FIXED_SPACES) or (sequences and isinstance(space, spaces.Sequence)):
        yield space, keys
    else:
        raise ArgumentError(
            f"{name_of(root, keys)} is {space}, but a {type(space).__name__} has no fixed row; the spaces that work "
            f"are Box, Discrete, MultiDiscrete and MultiBinary, {'Sequences of those, ' if sequences else ''}"
            "and Tuples and Dicts of them"
        )


def name_of(root: str, keys: Keys) -> str:
    # Files record these names, and the repr of a NumPy scalar depends on NumPy's version.
    return root + "".join(f"[{key.item() if isinstance(key, np.generic) else key!r}]" for key in keys)


def found_at(name: str, whole: Any, keys: Keys) -> Any:
    """What `keys` lead to in an observation or an action, which messages call `name`."""
    try:
        for key in keys:
            whole = whole[key]
    except (LookupError, TypeError):
        raise ArgumentError(f"{name} is missing, but its space has it") from None
    return whole


def member(name: str, whole: Any, keys: Keys, shape: tuple[int, ...]) -> NDArray[Any]:
    """The same, as numbers."""
    values = as_array(name, found_at(name, whole, keys))
    if values.shape != shape:
        raise ArgumentError(f"{name} has the shape {values.shape}, but its space says {shape}")
    if values.dtype.kind not in "biuf":
        raise ArgumentError(f"{name} has the dtype {values.dtype}, but must hold real numbers")
    return values


def option_ranges(space: spaces.Space[Any]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The first value and the number of values of each entry of a space of integers, flattened."""
    if isinstance(space, spaces.Discrete):
        first, counts = np.array(space.start), np.array(space.n)
    elif isinstance(space, spaces.MultiDiscrete):
        first, counts = space.start, space.nvec
    elif isinstance(space, spaces.Box):
        first, counts = space.low, space.high.astype(np.int64) - space.low + 1
    else:
        first, counts = np.zeros(space.shape or ()), np.full(space.shape or (), 2)
    return first.astype(np.int64).ravel(), counts.astype(np.int64).ravel()


def describe_choices(space: spaces.Space[Any]) -> str:
    """What a file records of a space of integers. A change to this text would refuse every saved policy."""
    first, counts = option_ranges(space)
    return f"choices of shape {space.shape or ()} among {_listing(counts)} from {_listing(first)}"


def _listing(numbers: NDArray[np.int64]) -> str:
    listed = numbers.tolist()
    if len(set(listed)) == 1:
        return str(listed[0])
    if len(listed) <= _LONGEST_LISTING:
        return str(listed)
    return f"a list with the hash {hashlib.sha256(str(listed).encode()).hexdigest()[:16]}"
