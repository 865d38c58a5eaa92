from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import pytest
import rlcore
import rlcore.gym
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from rlcore.gym import Adapter

PAIR = spaces.Box(-9, 9, (2,))
CHOICE = spaces.Discrete(2)


class Targets(gymnasium.Env[Any, Any]):
    """Pays for choosing the highest of some numbers."""

    def __init__(self, most: int, stack: bool = False) -> None:
        self.most, self.stack = most, stack
        self.observation_space = spaces.Sequence(spaces.Box(0, 1, (1,)), stack=stack)
        self.action_space = spaces.Discrete(most)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self.values = self.np_random.random((self.np_random.integers(1, self.most + 1), 1), np.float32)
        return self.values if self.stack else tuple(self.values), {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        return self.values[:0] if self.stack else (), float(action == self.values.argmax()), False, True, {}


@pytest.mark.parametrize(("mode", "stack"), list(zip(AutoresetMode, [False, True, True], strict=True)))
def test_a_choice_among_entries_is_learned_and_holds_with_more_room(
    mode: AutoresetMode, stack: bool, tmp_path: Path
) -> None:
    env = SyncVectorEnv([lambda: Targets(4, stack)] * 8, autoreset_mode=mode)
    agent = rlcore.gym.make_agent(env, "ppo", room=4, entity_choices=0, total_steps=2000, gamma=0)
    rlcore.gym.train(agent, env, progress=False)
    agent.policy().save(tmp_path / "policy")
    policy = rlcore.Policy.load(tmp_path / "policy")
    assert rlcore.gym.evaluate(policy, env).mean() > 0.85
    with pytest.raises(rlcore.ArgumentError, match=r"discrete_actions is \(4,\)"):
        rlcore.gym.evaluate(policy, Targets(8))
    policy.set(entities="8x1")
    assert rlcore.gym.evaluate(policy, Targets(8)).mean() > 0.7


def test_nested_sequences_become_lists_beside_the_other_parts() -> None:
    inner = spaces.Tuple([CHOICE, spaces.Sequence(spaces.Discrete(3, start=1))])
    space = spaces.Dict(far=spaces.Sequence(spaces.Box(-9, 9, (1, 2)), stack=True), near=inner, own=PAIR)
    adapter = Adapter(space, CHOICE, room={"far": 2, ("near", 1): 1})
    assert (adapter.spaces.observation_shape, adapter.spaces.entities) == ((4,), "2x2,1x3")
    row = adapter.rows({"far": np.float32([[[5, 6]]]), "near": (1, (3,)), "own": [7, 8]})
    assert np.frombuffer(row.tobytes(), np.float32).tolist() == [0, 1, 7, 8, 1, 5, 6, 0, 0, 1, 0, 0, 1]
    assert Adapter(space, CHOICE).spaces.entities == "32x2,32x3"


def test_a_policy_matches_lists_by_name() -> None:
    listed = spaces.Sequence(PAIR)
    first = Adapter(spaces.Dict([("foes", listed), ("friends", listed)]), CHOICE, room={"foes": 3})
    agent = rlcore.Agent("ppo", entities=first.spaces.entities, discrete_actions=2)
    agent.space_description = first.description
    policy, seen = agent.policy(), {"foes": ([1, 2],), "friends": ()}
    swapped = Adapter(spaces.Dict([("friends", listed), ("foes", listed)]), CHOICE, trained=policy)
    assert swapped.rows(seen).tobytes() == first.rows(seen).tobytes()
    with pytest.raises(rlcore.ArgumentError, match=r"\['foes'\] was a list of numbers of shape \(2,\) in training"):
        Adapter(spaces.Dict(coins=listed, friends=listed), CHOICE, trained=policy)


@pytest.mark.parametrize(
    ("seen", "message"),
    [
        (np.zeros((3, 2)), r"observation\['foes'\] has 3 entries, but has room for 2; give make_agent"),
        (np.zeros((1, 3)), r"observation\['foes'\] has the shape \(1, 3\), but its space says \(1, 2\)"),
        (None, "is None, but its space is a Sequence"),
    ],
)
def test_a_sequence_that_does_not_fit_is_refused(seen: Any, message: str) -> None:
    with pytest.raises(rlcore.ArgumentError, match=message):
        Adapter(spaces.Dict(foes=spaces.Sequence(PAIR)), CHOICE, room=2).rows({"foes": seen})


@pytest.mark.parametrize(
    ("space", "room", "message"),
    [
        (spaces.Sequence(spaces.Dict(at=PAIR)), None, "flatten its entries into a Box"),
        (spaces.Sequence(PAIR), 0, "room is 0, but must be an integer from 1 to 1024"),
        (spaces.Dict(foes=spaces.Sequence(PAIR)), {"foe": 1}, r"key 'foe', but .* are observation\['foes'\]"),
        (PAIR, 5, "has no Sequence"),
    ],
)
def test_a_space_or_room_that_cannot_work_is_refused(space: Any, room: Any, message: str) -> None:
    with pytest.raises(rlcore.ArgumentError, match=message):
        Adapter(space, CHOICE, room=room)


def test_the_arena_gives_the_rows_of_the_library() -> None:
    env, native = gymnasium.make("rlcore/Arena-v0"), rlcore.Env("Arena-v0")
    adapter = Adapter(env.observation_space, env.action_space, trained=rlcore.Agent("ppo", **native.settings).policy())
    observation = env.reset(seed=3)[0]
    assert len(observation["chasers"]) != len(observation["pickups"])
    assert adapter.rows(observation) == native.reset(int(np.random.default_rng(3).integers(2**63)))[0]
