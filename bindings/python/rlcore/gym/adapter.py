"""Maps Gymnasium's spaces to the library's rows."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Dict, Tuple
from numpy.typing import NDArray

from .._convert import numbers
from ..agent import Agent
from ..errors import ArgumentError
from ..policy import Policy
from ..spaces import Spaces
from ._actions import Actions, action_parts
from ._images import check_channels_are_clear, ends_with_channels, look_like_codes
from ._infos import Info, entries
from ._masks import MASK_ADVICE, MASK_KEY, Masks
from ._observations import Part, observation_parts
from ._record import Record, check_same_spaces, in_recorded_order, meanings
from ._sequences import Room, list_parts, rooms_of
from ._spaces import Keys, children


class Adapter:
    """Turns observations into rows and rows into actions, for a loop of your own.

    A sole image stays an image, with any other parts as its extra features. Otherwise the parts are flattened.
    Each Sequence becomes a list of entities.
    `spaces` has the settings for a new agent, and `description` its `space_description`.
    """

    def __init__(
        self,
        observation_space: gymnasium.Space[Any],
        action_space: gymnasium.Space[Any],
        *,
        action_mask: bool | None = None,
        channels_last: bool | None = None,
        small_codes: bool = False,
        room: Room = None,
        trained: Agent | Policy | None = None,
    ) -> None:
        """
        `action_mask`: whether to obey the "action_mask" of a Dict observation, or else of `info`. None: if the Dict
        has one, and one in `info` is refused.
        `channels_last`: whether an image's last axis is its channels. None: the end that is shortest.
        `small_codes`: whether a sole Box(0, 255) goes as floats, and not as bytes, which are divided by 255.
        `room`: the most entries of each Sequence, as one number or by key. None: 32, or what `trained` has.
        `trained`: lay rows out as this agent or policy knows them, matching parts by name, or refuse the spaces.
        """
        parts, choices = observation_parts(observation_space), action_parts(action_space)
        self._mask_parts = {part.keys: part for part in parts if part.keys[:1] == (MASK_KEY,)}
        self._mask_space = children(observation_space).get(MASK_KEY) if self._mask_parts else None
        parts = [part for part in parts if part.keys not in self._mask_parts]
        lists = list_parts(observation_space)
        if not parts and not lists:
            raise ArgumentError(f"the observation space is {observation_space}, which holds nothing to observe")
        self._main = _main_part(parts)
        shape = self._main.shape if self._main else (sum(part.size for part in parts),) if parts else ()

        record = None if trained is None else Record.parse(trained.space_description)
        if record:
            parts, choices = in_recorded_order(parts, record.observation), in_recorded_order(choices, record.action)
            lists = in_recorded_order(lists, record.observation)
        self._lists, rooms = lists, rooms_of(lists, room)
        if trained is not None:
            if room is None and len(trained.spaces._lists) == len(lists):
                rooms = [each.room for each in trained.spaces._lists]
            small_codes = trained.spaces.observation_type == "float"
            action_mask, channels_last = _options_of(trained, record, shape, action_mask, channels_last)
        if channels_last is None and self._main:
            check_channels_are_clear(self._main)
            channels_last = ends_with_channels(shape)
        self._channels_last = bool(channels_last) and len(shape) >= 3
        if self._channels_last:
            shape = (*shape[:-3], shape[-1], *shape[-3:-1])
        main = self._main
        self._as_bytes = bool(main and ((main.is_bytes and not small_codes) or (main.is_image and main.is_binary)))
        self._others = [part for part in parts if part is not main]
        self._actions = Actions(action_space, choices)
        self._masks = Masks(self._actions)
        ignores_masks = action_mask is not None and not action_mask
        self._reads_info = bool(self._actions.options) and not ignores_masks and not self._mask_parts
        self.spaces = Spaces(
            observation_shape=(math.prod(shape[:-2]), *shape[-2:]) if len(shape) > 3 else shape,
            observation_type="byte" if self._as_bytes else "float",
            extra_features=sum(part.size for part in self._others) if main else 0,
            discrete_actions=tuple(self._actions.options),
            action_low=tuple(self._actions.low),
            action_high=tuple(self._actions.high),
            action_mask=bool(self._mask_parts) if action_mask is None else action_mask,
            entities=",".join(f"{most}x{part.floats}" for most, part in zip(rooms, lists, strict=True)),
        )
        own_record = Record(meanings(parts) | meanings(lists), meanings(choices), self._channels_last, ignores_masks)
        self.description = own_record.text()
        if trained is not None:
            # Gymnasium's spaces do not tell these.
            chosen = {
                key: getattr(trained.spaces, key) for key in ("entity_choices", "critic_features", "critic_lists")
            }
            self.spaces = replace(self.spaces, **chosen)
            check_same_spaces(trained.spaces, self.spaces, record, own_record, choices)

    def rows(self, observations: Any, info: Info | None = None, count: int | None = None) -> NDArray[Any]:
        """The row of one observation, or the [count] rows of a vector environment's."""
        batch = () if count is None else (count,)
        rows = np.zeros(batch, self.spaces.row_dtype)
        if self._main:
            rows["observation"] = self._main_values(self._main, observations, batch)
        if self._others:
            floats = np.concatenate([part.floats(observations, batch) for part in self._others], axis=-1)
            rows["features" if self._main else "observation"] = floats
        for part, layout in zip(self._lists, self.spaces._lists, strict=True):
            part.write(layout, rows, observations)
        if self._reads_info:
            masks = entries(info or {}, MASK_KEY, count)
            if self.spaces.action_mask:
                self._masks.write(rows.reshape(-1)["mask"], masks)
            elif any(mask is not None for mask in masks):
                raise ArgumentError(f"the environment gave an action mask, but none was expected; {MASK_ADVICE}")
        elif self._mask_space is not None and self.spaces.action_mask:
            self._masks.write(rows.reshape(-1)["mask"], self._observed_masks(self._mask_space, observations, batch))
        return rows

    def actions(self, rows: NDArray[np.float32]) -> Any:
        """The action of one row, or a vector environment's actions for [count] rows."""
        rows = numbers("rows", rows, np.float32)
        self._actions.check(rows)
        return self._actions.decode(rows)

    def action_rows(self, actions: Any, count: int | None = None, *, clip: bool = False) -> NDArray[np.float32]:
        """The row of one action, or the [count] rows of a vector environment's, for demonstrate() and override().

        A value within a thousandth of its range outside its bounds is clipped. With `clip`, any finite one is.
        """
        return self._actions.encode(actions, () if count is None else (count,), clip)

    def _sees_codes(self, observations: Any, count: int | None, normalised: bool) -> bool:
        main, batch = self._main, () if count is None else (count,)
        return bool(main and main.is_bytes and look_like_codes(main.values(observations, batch), main.size, normalised))

    def _main_values(self, part: Part, observations: Any, batch: tuple[int, ...]) -> NDArray[Any]:
        values = part.values(observations, batch)
        if self._as_bytes and part.is_binary:
            values = values.astype(np.uint8) * np.uint8(255)
        if self._channels_last:
            values = np.moveaxis(values, -1, -3)
        return values.reshape(batch + self.spaces.observation_shape)

    def _observed_masks(self, space: gymnasium.Space[Any], observations: Any, batch: tuple[int, ...]) -> Any:
        """A mask for each copy."""
        parts, count = self._mask_parts, math.prod(batch)
        arrays = {keys: part.values(observations, batch).reshape(count, -1) for keys, part in parts.items()}
        if (MASK_KEY,) in arrays:
            return arrays[MASK_KEY,]
        return [_mask_of(index, arrays, space, (MASK_KEY,), self._actions.space) for index in range(count)]


def _options_of(
    trained: Agent | Policy,
    record: Record | None,
    shape: tuple[int, ...],
    action_mask: bool | None,
    channels_last: bool | None,
) -> tuple[bool | None, bool | None]:
    """`action_mask` and `channels_last`, filled in as far as the training has settled them."""
    ignores_masks = False
    if record:
        if len(shape) >= 3 and channels_last not in (None, record.channels_last):
            raise ArgumentError(f"channels_last is {channels_last}, but was {record.channels_last} in training")
        ignores_masks, channels_last = record.ignores_masks, record.channels_last
    elif isinstance(trained, Policy) or trained.metric("steps"):
        # Weights without a record have only their settings to go by.
        ignores_masks, channels_last = True, ends_with_channels(shape) if channels_last is None else channels_last
    if action_mask is None and (trained.spaces.action_mask or ignores_masks):
        action_mask = trained.spaces.action_mask
    return action_mask, channels_last


def _mask_of(
    index: int,
    arrays: Mapping[Keys, NDArray[Any]],
    space: gymnasium.Space[Any],
    keys: Keys,
    actions: gymnasium.Space[Any] | None,
) -> Any:
    if not isinstance(space, Dict | Tuple):
        return arrays[keys][index]
    targets = children(actions) if actions is not None else {}
    own = {
        key: _mask_of(index, arrays, child, (*keys, key), targets.get(key)) for key, child in children(space).items()
    }
    # A Dict space has to name its members, even where the names mean nothing to the actions.
    return own if isinstance(space, Dict) and own.keys() & targets.keys() else list(own.values())


def _main_part(parts: list[Part]) -> Part | None:
    if len(parts) == 1 and parts[0].shape and not parts[0].one_hot:
        return parts[0]
    images = [part for part in parts if part.is_image]
    return images[0] if len(images) == 1 else None
