"""Plays a trained policy in a PettingZoo loop of your own."""

from collections.abc import Hashable, Mapping
from typing import Any

from .._convert import seed_value
from ..errors import ArgumentError
from ..gym.adapter import Adapter
from ..policy import Policy
from ._seats import Games, seats_of


class Player:
    """A copy of a policy, which can take any seats of one match. Its `policy` can be changed, as in `temperature`."""

    def __init__(self, policy: Policy, env: Games, *, seed: int = 0, channels_last: bool | None = None) -> None:
        if not isinstance(policy, Policy):
            raise ArgumentError(f"policy is {policy!r}, but must be a Policy, such as agent.policy()")
        self._seats = seats_of(env)
        self._adapter = Adapter(*self._seats.spaces, channels_last=channels_last, trained=policy)
        self.policy = policy.copy()
        self.policy.set(slots=len(self._seats.names), seed=seed_value(seed))

    def act(self, name: Hashable, observation: Any, info: Mapping[str, Any] | None = None) -> Any:
        """The action of the environment's agent `name`. It needs the `info` if the action mask is there."""
        adapter = self._adapter
        if info is None and adapter._reads_info and adapter.spaces.action_mask:
            raise ArgumentError("info is missing, but this environment's action mask is there")
        return adapter.actions(self.policy.act(adapter.rows(observation, info), self._seats.number_of(name)))

    def reset(self) -> None:
        """Forgets the last match, which matters to a policy that has an LSTM or stacks frames."""
        self.policy.reset()
