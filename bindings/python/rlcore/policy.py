"""A frozen copy of what an agent needs to act."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _c
from ._convert import Path, integer, path_text, saved_bytes, seed_value, slot_list, text
from ._decider import Decider
from ._file import File
from ._handle import created, created_from
from .env import Env
from .errors import ArgumentError
from .spaces import Spaces


class Policy(Decider):
    """Weights, normaliser and bounds. It takes the best action unless `sample` is set.

    Call reset() at the end of every episode if it has an LSTM or stacks frames.
    """

    _c_config = _c.policy_config
    _c_act = _c.policy_act
    _c_reset = _c.policy_reset
    _c_set = _c.policy_set
    _c_hash = _c.policy_weights_hash
    _c_description = _c.policy_space_description
    _c_set_description = _c.policy_set_space_description
    _c_load_memory = _c.policy_load_memory
    _c_destroy = _c.policy_destroy

    def __init__(self) -> None:
        raise TypeError("a Policy comes from Agent.policy(), Trainer.policy() or Policy.load()")

    @classmethod
    def _of(cls, pointer: int) -> Self:
        return cls.__new__(cls)._start(pointer)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Reads a policy file, or the policy in an agent's checkpoint."""
        return cls._of(created(_c.policy_load, None, path_text(path)))

    def copy(self) -> Self:
        """The same weights and settings, with fresh slots."""
        return self._of(created_from(self, _c.policy_copy))

    def set(self, **settings: object) -> None:
        """As an agent's. `entities` can give the lists other room, which changes `spaces` and resets every slot."""

        def change_all(_: int) -> None:
            try:
                Decider.set(self, **settings)
            finally:
                if any(key.lower().removesuffix("_") == "entities" for key in settings):
                    self._spaces = Spaces.of(self.config)

        self._call(change_all)

    def act_with_scores(
        self, observations: ArrayLike, slots: ArrayLike | None = None
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """As act(), with a score for every discrete option: Q-values for DQN and PQN, otherwise probabilities."""
        spaces = self._spaces
        rows, batch = spaces._readable("observations", observations)
        count = integer("the count", math.prod(batch))
        actions = np.empty((*batch, spaces.action_size), np.float32)
        scores = np.empty((*batch, sum(spaces.discrete_actions)), np.float32)
        arguments = (count, slot_list(slots, count), rows.ctypes, actions.ctypes, scores.ctypes)
        self._call(self._with_rows_of, spaces, _c.policy_act_with_scores, *arguments)
        return actions, scores

    def evaluate(self, env: Env, episodes: int = 100, seed: int = 0) -> NDArray[np.float64]:
        """The returns of whole episodes on fresh copies of a built-in environment.

        With several players, it takes each seat in turn against each of `env.opponents` in turn.
        """
        if not isinstance(env, Env):
            raise ArgumentError(f"env is {env!r}, but must be an rlcore.Env; for Gymnasium see rlcore.gym.evaluate()")
        returns = np.empty(integer("episodes", episodes, 1, 1_000_000))
        arguments = (returns.size, seed_value(seed), returns.ctypes)
        self._call(lambda policy: env._call(partial(_c.policy_evaluate, None, policy), *arguments))
        return returns

    def save(self, path: Path) -> None:
        self._call(_c.policy_save, path_text(path))

    def to_bytes(self) -> bytes:
        return saved_bytes(partial(self._call, _c.policy_save_memory))

    def arrays(self) -> dict[str, NDArray[np.float32]]:
        """Copies of the weights and the normaliser, with the names and layouts that they have in a file.

        DQN and PQN also have `value_units`, an offset and a size: an output q is a return of offset + size * q.
        """
        with File(self.to_bytes()) as file:
            return file.arrays()

    def import_weights(self, path: Path, names: Mapping[str, str] | None = None) -> None:
        """Takes weights from any safetensors file. `names` maps our layers or arrays to the file's.

        A file without a normaliser turns `normalise_observations` off.
        """
        pairs = text("names", " ".join(f"{ours}={theirs}" for ours, theirs in (names or {}).items()))
        with File(path) as file:
            self._call(lambda policy: file._call(partial(_c.policy_import, policy), pairs))
