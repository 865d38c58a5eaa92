from typing import Any

import numpy as np
import pytest
import rlcore

TARGETS = {"entities": "3x2,1x1", "discrete_actions": 3, "entity_choices": 0}


def test_a_row_has_the_layout_of_the_library() -> None:
    spaces = rlcore.Spaces((1,), "byte", 1, (2,), action_mask=True, entities="2x2,1x1")
    row = spaces.rows(np.uint8([9]), [5], [0, 1], entities=[[[1, 2]], [[3]]])
    assert row.tobytes() == bytes([9, 0, 0, 0]) + np.float32([5, 1, 1, 2, 0, 0, 1, 3, 0, 1]).tobytes()


@pytest.mark.parametrize(
    ("first", "second", "counts"),
    [
        ([], [], 0),
        ([[1, 2], [3, 4]], [[5]], 2),
        (np.ones((0, 2)), [], 0),
        ([[]], [[]], [0]),
        ([[], [[1, 2]]], [[], []], [0, 1]),
        ((np.ones((3, 2)), np.ones((1, 2))), np.ones((2, 1, 1)), [3, 1]),
        (np.ones((2, 3, 2)), [[], []], [3, 3]),
    ],
)
def test_lists_alone_tell_one_row_from_several(first: Any, second: Any, counts: Any) -> None:
    agent = rlcore.Agent("ppo", **TARGETS, slots=2)
    rows = agent.spaces.rows(entities=[first, second])
    assert rows["count_0"].tolist() == counts
    assert (agent.act(rows)[..., 0] < np.maximum(counts, 1)).all()


@pytest.mark.parametrize(
    ("entities", "message"),
    [
        (None, "entities is missing, but entities is '3x2,1x1'"),
        ([[[], []]], "an item for each list of 3x2,1x1"),
        ([[[]], [[], []]], r"entities\[0\] must be a sequence with the entries of each of the 2 rows"),
        ([[[], []], [[], [[1], [2]]]], r"entities\[1\]\[1\] has 2 entries, but has room for 1"),
        ([[[[1, 2, 3]], []], [[], []]], r"entities\[0\]\[0\] has the shape \(1, 3\), but must have \(entries, 2\)"),
    ],
)
def test_lists_that_do_not_fit_are_refused(entities: Any, message: str) -> None:
    with pytest.raises(rlcore.ArgumentError, match=message):
        rlcore.Spaces((1,), entities="3x2,1x1").rows([[0], [1]], entities=entities)


def test_a_policy_takes_more_room() -> None:
    policy = rlcore.Agent("dqn", **TARGETS).policy()
    few = policy.spaces.rows(entities=[[[1, 2], [-3, 4]], []])
    scores = policy.act_with_scores(few)[1]
    with pytest.raises(rlcore.ArgumentError, match="unknown"):
        policy.set(entities="40x2,1x1", later=1)
    assert policy.spaces.discrete_actions == (40,)
    wider = policy.act_with_scores(policy.spaces.rows(entities=[[[1, 2], [-3, 4]], []]))[1]
    assert wider.shape == (40,)
    assert np.array_equal(wider[:3], scores)
    with pytest.raises(rlcore.ArgumentError, match="not a list of"):
        policy.act(few)


def test_room_that_changes_while_rows_are_read_is_noticed() -> None:
    policy = rlcore.Agent("dqn", **TARGETS).policy()
    rows = policy.spaces.rows(entities=[[], []])

    class Meddler:
        def __array__(self, *_: object, **__: object) -> Any:
            policy.set(entities="1000x2,1x1")
            return rows

    with pytest.raises(rlcore.OrderError, match="changed the setting entities"):
        policy.act(Meddler())


def test_the_arena_goes_into_recordings_and_transfers() -> None:
    env = rlcore.Env("Arena-v0", 2)
    agent, recording = rlcore.Agent("ppo", **env.settings), rlcore.Recording(env)
    rows = env.reset()
    recording.demonstrate(rows, actions := agent.act(rows))
    step = env.step(actions)
    recording.observe(step.rewards, False, True, step.observations)
    assert rows["count_0"].any()
    assert recording[1].observations[0] == rows[1]

    heir = rlcore.Agent("ppo", **TARGETS, extra_features=1)
    heir.transfer(rlcore.Agent("ppo", **TARGETS), observation_map=[-1])
