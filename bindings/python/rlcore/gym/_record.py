"""What an agent's `space_description` records of the spaces that it was trained on."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Self, TypeVar

import numpy as np

from ..errors import ArgumentError, FormatError
from ..spaces import Spaces
from ._actions import ActionPart
from ._masks import MASK_ADVICE
from ._observations import Part
from ._sequences import ListPart

AnyPart = TypeVar("AnyPart", Part, ListPart, ActionPart)

_MARK = "rlcore.gym"
_VERSION = 1


@dataclass(frozen=True)
class Record:
    observation: dict[str, str]  # each part's name and meaning, in the row's order
    action: dict[str, str]
    channels_last: bool
    ignores_masks: bool

    def text(self) -> str:
        return json.dumps({_MARK: _VERSION, **asdict(self)})

    @classmethod
    def parse(cls, text: str) -> Self | None:
        """None if there is no text, or it is another program's."""
        if not text.startswith(f'{{"{_MARK}":'):
            return None
        try:
            fields = json.loads(text)
            if fields.pop(_MARK) == _VERSION:
                return cls(dict(fields.pop("observation")), dict(fields.pop("action")), **fields)
        except (ValueError, TypeError, KeyError):
            pass
        raise FormatError(f"the space_description is damaged, or from a newer rlcore: {text[:200]}")


def meanings(parts: Sequence[AnyPart]) -> dict[str, str]:
    return {part.name: part.meaning for part in parts}


def in_recorded_order(parts: Sequence[AnyPart], recorded: Mapping[str, str]) -> list[AnyPart]:
    places = {name: place for place, name in enumerate(recorded)}
    return sorted(parts, key=lambda part: places.get(part.name, len(places)))


def check_same_spaces(
    trained: Spaces, found: Spaces, recorded: Record | None, now: Record, choices: Sequence[ActionPart]
) -> None:
    """Refuses an environment's spaces, with the first few ways in which they differ from those that were trained on."""
    sizes, parts = list(_size_differences(trained, found)), []
    if recorded:
        # A choice among a list's entries has grown with any room that the policy was given since.
        owners = [part.name for part in choices for _ in part.counts]
        among_entries = {name for name, chosen in zip(owners, trained.entity_choices, strict=False) if chosen >= 0}
        actions = now.action | {name: recorded.action[name] for name in among_entries & recorded.action.keys()}
        parts = list(_part_differences(recorded.observation | recorded.action, now.observation | actions))
    if sizes or parts:
        advice = [] if sizes else ["to go by sizes alone, set space_description to ''"]
        raise ArgumentError("; ".join(sizes[:1] + parts[:4] + advice))


def _size_differences(trained: Spaces, found: Spaces) -> Iterator[str]:
    for key, theirs in asdict(found).items():
        ours = getattr(trained, key)
        # A bound comes back as the shortest text that gives the same float32.
        dtype = np.float32 if key in ("action_low", "action_high") else None
        if not np.array_equal(np.array(ours, dtype), np.array(theirs, dtype)):
            advice = f"; {MASK_ADVICE}" if key == "action_mask" else ""
            yield f"{key} is {ours}, but the environment has {theirs}{advice}"


def _part_differences(recorded: dict[str, str], found: dict[str, str]) -> Iterator[str]:
    for name in recorded | found:
        before, now = recorded.get(name, "absent"), found.get(name, "absent")
        if before != now:
            yield f"{name} was {before} in training, but is {now} in the environment"
