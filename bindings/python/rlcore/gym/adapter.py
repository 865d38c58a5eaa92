"""Maps Gymnasium's spaces to the library's rows."""

import math
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ..errors import ArgumentError
from ..spaces import Spaces
from ._actions import Actions
from ._observations import Part, parts_of

MASK_KEY = "action_mask"


class Adapter:
    """Turns observations into rows and rows into actions, for a loop of your own.

    A sole image stays an image, with any other parts as its extra features. Otherwise the parts are flattened.
    """

    def __init__(
        self,
        observation_space: gymnasium.Space[Any],
        action_space: gymnasium.Space[Any],
        *,
        action_mask: bool | None = None,
        channels_last: bool | None = None,
    ) -> None:
        """
        `action_mask`: whether to obey the "action_mask" of a Dict observation, or else of `info`. None: if the Dict
        has one. `channels_last`: whether an image's last axis is its channels. None: if that axis is the shortest.
        """
        parts = list(parts_of(observation_space))
        self._mask_parts = [part for part in parts if part.keys[:1] == (MASK_KEY,)]
        parts = [part for part in parts if part not in self._mask_parts]
        if not parts:
            raise ArgumentError(f"the observation space is {observation_space}, which holds nothing to observe")
        images = [part for part in parts if part.is_image]
        self._main = images[0] if len(images) == 1 else None
        if len(parts) == 1 and parts[0].shape and not parts[0].one_hot:
            self._main = parts[0]
        self._others = [part for part in parts if part is not self._main]
        self._actions = Actions(action_space)

        others = sum(part.size for part in self._others)
        shape = self._main.shape if self._main else (others,)
        if channels_last is None:
            channels_last = shape[-1] < min(shape[-3:-1], default=0)
        self._channels_last = channels_last and len(shape) >= 3
        if self._channels_last:
            shape = (*shape[:-3], shape[-1], *shape[-3:-1])
        self._as_bytes = bool(self._main and (self._main.is_bytes or (self._main.is_image and self._main.is_binary)))
        self.spaces = Spaces(
            observation_shape=(math.prod(shape[:-2]), *shape[-2:]) if len(shape) > 3 else shape,
            observation_type="byte" if self._as_bytes else "float",
            extra_features=others if self._main else 0,
            discrete_actions=tuple(self._actions.options),
            action_low=tuple(self._actions.low),
            action_high=tuple(self._actions.high),
            action_mask=bool(self._mask_parts) if action_mask is None else action_mask,
        )

    def rows(self, observations: Any, info: Mapping[str, Any] | None = None, count: int | None = None) -> NDArray[Any]:
        """The row of one observation, or the [count] rows of a vector environment's."""
        batch = () if count is None else (count,)
        rows = np.zeros(batch, self.spaces.row_dtype)
        if self._main:
            rows["observation"] = self._main_values(self._main, observations, batch)
        if self._others:
            floats = np.concatenate([part.floats(observations, batch) for part in self._others], axis=-1)
            rows["features" if self._main else "observation"] = floats
        if self.spaces.action_mask:
            self._write_mask(rows["mask"], observations, info or {})
        return rows

    def actions(self, rows: NDArray[np.float32]) -> Any:
        """The action of one row, or a vector environment's actions for [count] rows."""
        return self._actions.decode(rows)

    def _main_values(self, part: Part, observations: Any, batch: tuple[int, ...]) -> NDArray[Any]:
        values = part.values(observations, batch)
        if self._as_bytes and part.is_binary:
            values = values.astype(np.uint8) * np.uint8(255)
        if self._channels_last:
            values = np.moveaxis(values, -1, -3)
        return values.reshape(batch + self.spaces.observation_shape)

    def _write_mask(self, mask: NDArray[np.float32], observations: Any, info: Mapping[str, Any]) -> None:
        batch = mask.shape[:-1]
        if self._mask_parts:
            parts = [part.values(observations, batch).reshape(*batch, -1) for part in self._mask_parts]
            mask[...] = _checked_mask(np.concatenate(parts, axis=-1), mask.shape)
            return
        mask[...] = 1  # where the environment gives none
        if MASK_KEY not in info:
            return
        # A vector environment says under "_key" which copies gave "key".
        given = np.broadcast_to(info.get("_" + MASK_KEY, True), batch)
        for index in np.ndindex(batch):
            if given[index]:
                own = info[MASK_KEY][index[0]] if batch else info[MASK_KEY]
                flat = np.concatenate([np.ravel(part) for part in own]) if isinstance(own, tuple) else np.ravel(own)
                mask[index] = _checked_mask(flat, mask.shape[-1:])


def _checked_mask(mask: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    if mask.shape != shape:
        raise ArgumentError(f"{MASK_KEY} has {mask.shape[-1]} entries, but the action space has {shape[-1]} options")
    return mask
