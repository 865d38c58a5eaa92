/* The public replay and rollout buffers. An action here is its observation negated. */
#include "base/random.h"
#include "support/allocator.h"

#include <math.h>

enum { DRAWS = 300, ROOM = 64 };

typedef struct drawn {
    float observations[DRAWS], actions[DRAWS], rewards[DRAWS], discounts[DRAWS], next[DRAWS];
} drawn;

typedef struct taken {
    int32_t count;
    float observations[ROOM], actions[ROOM], log_probabilities[ROOM], rewards[ROOM], next[ROOM];
    uint8_t ends[ROOM];
} taken;

/* A truncation's final observation is the step's own plus 1. */
static void replay_step(rlcore_replay *replay, int32_t slot, float observation, float reward, uint8_t end)
{
    assert_ok(rlcore_replay_act(replay, slot, &observation, &(float){-observation}));
    assert_ok(rlcore_replay_observe(replay, slot, reward, &(float){observation + 1}, end));
}

static void rollout_step(rlcore_rollout *rollout, int32_t slot, float observation, uint8_t end)
{
    assert_ok(rlcore_rollout_act(rollout, slot, &observation, &(float){-observation}, observation / 4));
    assert_ok(rlcore_rollout_observe(rollout, slot, observation, NULL, RLCORE_END_NONE));
    assert_ok(rlcore_rollout_observe(rollout, slot, observation, &(float){observation + 1}, end));
}

static rlcore_status sample(const rlcore_replay *replay, int32_t count, int32_t n_step, float gamma, drawn *out)
{
    rlcore_random *random;
    assert_ok(rlcore_random_create(NULL, 1, 0, &random));
    const rlcore_status status = rlcore_replay_sample(replay, random, count, n_step, gamma, out->observations,
                                                      out->actions, out->rewards, out->discounts, out->next);
    rlcore_random_destroy(random);
    return status;
}

static rlcore_status take(rlcore_rollout *rollout, int32_t capacity, taken *out)
{
    assert_ok(rlcore_rollout_size(rollout, &out->count));
    return rlcore_rollout_take(rollout, capacity, out->observations, out->actions, out->log_probabilities, out->rewards,
                               out->ends, out->next);
}

static void no_transition_crosses_a_reset(void **unused)
{
    (void)unused;
    rlcore_replay *replay;
    assert_ok(rlcore_replay_create(NULL, 20, 2, 1, 1, &replay));
    const float observations[] = {1, 2, 10, 11};
    for (int32_t i = 0; i < 8; i++)
        replay_step(replay, i % 2, observations[i / 2] + 20.0F * (float)(i % 2), 0,
                    i / 2 == 1 ? RLCORE_END_TRUNCATED : RLCORE_END_NONE);
    int32_t size;
    assert_ok(rlcore_replay_size(replay, &size));
    assert_int_equal(size, 6);
    drawn got;
    assert_ok(sample(replay, DRAWS, 1, 0.9F, &got));
    uint32_t seen = 0;
    for (int32_t i = 0; i < DRAWS; i++) {
        assert_true(got.next[i] == got.observations[i] + 1 && got.actions[i] == -got.observations[i]);
        assert_near(got.discounts[i], 0.9F, 0);
        seen |= 1U << (int)got.observations[i];
    }
    assert_int_equal(seen, 1U << 1 | 1U << 2 | 1U << 10 | 1U << 21 | 1U << 22 | 1U << 30);
    rlcore_replay_destroy(replay);
}

static void no_window_crosses_the_rings_seam(void **unused)
{
    (void)unused;
    rlcore_replay *replay;
    assert_ok(rlcore_replay_create(NULL, 4, 1, 1, 1, &replay));
    for (int32_t t = 1; t <= 7; t++) replay_step(replay, 0, (float)t, (float)t, RLCORE_END_NONE);
    drawn got;
    assert_ok(sample(replay, DRAWS, 3, 1, &got));
    uint32_t sums = 0;
    for (int32_t i = 0; i < DRAWS; i++) sums |= 1U << (int)got.rewards[i];
    assert_int_equal(sums, 1U << (3 + 4 + 5) | 1U << (4 + 5 + 6) | 1U << (5 + 6) | 1U << 6);
    rlcore_replay_destroy(replay);
}

static void a_rollout_comes_out_segment_after_segment(void **unused)
{
    (void)unused;
    rlcore_rollout *rollout;
    assert_ok(rlcore_rollout_create(NULL, 20, 3, 1, 1, &rollout));
    rollout_step(rollout, 2, 30, RLCORE_END_NONE);
    rollout_step(rollout, 0, 1, RLCORE_END_NONE);
    rollout_step(rollout, 1, 20, RLCORE_END_TERMINATED | RLCORE_END_TRUNCATED);
    rollout_step(rollout, 0, 2, RLCORE_END_TRUNCATED);
    rollout_step(rollout, 0, 10, RLCORE_END_NONE);
    rollout_step(rollout, 0, 11, RLCORE_END_NONE);
    taken got;
    assert_ok(take(rollout, ROOM, &got));
    assert_int_equal(got.count, 4);
    assert_memory_equal(got.observations, ((float[]){20, 1, 2, 10}), 4 * sizeof(float));
    assert_memory_equal(got.next + 1, ((float[]){2, 3, 11}), 3 * sizeof(float));
    assert_memory_equal(got.ends, ((uint8_t[]){1, 0, 2, 2}), 4);

    /* The steps that were open go on. */
    rollout_step(rollout, 2, 31, RLCORE_END_TERMINATED);
    rollout_step(rollout, 0, 12, RLCORE_END_NONE);
    assert_ok(take(rollout, 3, &got));
    assert_memory_equal(got.observations, ((float[]){30, 31, 11}), 3 * sizeof(float));
    assert_ok(take(rollout, 0, &got));
    rlcore_rollout_destroy(rollout);
}

static void a_rollout_keeps_to_its_capacity(void **unused)
{
    (void)unused;
    rlc_random random = rlc_random_seeded(1, 0);
    for (int32_t trial = 0; trial < 600; trial++) {
        const int32_t capacity = 1 + trial % 12, slots = 1 + trial % 5;
        rlcore_rollout *rollout;
        assert_ok(rlcore_rollout_create(NULL, capacity, slots, 1, 1, &rollout));
        float clocks[] = {0, 1000, 2000, 3000, 4000};
        for (int32_t step = 0; step < 80; step++) {
            const int32_t slot = rlc_random_below(&random, slots), end = rlc_random_below(&random, 3 + trial % 23);
            rollout_step(rollout, slot, clocks[slot]++, (uint8_t)(end < 3 ? end : 0));
            if (rlc_random_below(&random, 15)) continue;
            taken got;
            assert_ok(take(rollout, capacity, &got));
            for (int32_t i = 0; i < got.count; i++) {
                const float seen = got.observations[i];
                assert_true(got.actions[i] == -seen && got.log_probabilities[i] == seen / 4);
                assert_near(got.rewards[i], 2 * seen, 0);
                if (got.ends[i] != RLCORE_END_TERMINATED) assert_near(got.next[i], seen + 1, 0);
                if (!got.ends[i]) assert_true(i + 1 < got.count && got.observations[i + 1] == seen + 1);
            }
        }
        rlcore_rollout_destroy(rollout);
    }
}

static void a_replay_buffer_refuses_bad_input(void **unused)
{
    (void)unused;
    const rlcore_status bad = RLCORE_ERROR_ARGUMENT;
    const float one = 1, nan = NAN;
    rlcore_replay *replay;
    drawn got;
    assert_refused(rlcore_replay_create(NULL, 0, 1, 1, 1, &replay), bad, "capacity is 0");
    assert_refused(rlcore_replay_create(NULL, 1, -1, 1, 1, &replay), bad, "slots is -1");
    assert_refused(rlcore_replay_create(NULL, 1 << 28, 1, 1 << 20, 1, &replay), RLCORE_ERROR_MEMORY, "limit");
    assert_null(replay);
    assert_refused(rlcore_replay_act(NULL, 0, &one, &one), bad, "replay is NULL");
    assert_ok(rlcore_replay_create(NULL, 4, 2, 1, 1, &replay));
    assert_refused(sample(replay, 1, 1, 1, &got), RLCORE_ERROR_ORDER, "no complete transition");
    assert_refused(rlcore_replay_observe(replay, 1, 0, NULL, 0), RLCORE_ERROR_ORDER, "slot 1");
    assert_refused(rlcore_replay_act(replay, 2, &one, &one), bad, "slot is 2");
    assert_refused(rlcore_replay_act(replay, 1, &nan, &one), bad, "observation[0]");
    assert_refused(rlcore_replay_act(replay, 1, &one, NULL), bad, "action is NULL");
    assert_ok(rlcore_replay_act(replay, 1, &one, &one));
    assert_refused(rlcore_replay_act(replay, 1, &one, &one), RLCORE_ERROR_ORDER, "slot 1");
    assert_refused(rlcore_replay_observe(replay, 1, NAN, NULL, 0), bad, "reward");
    assert_refused(rlcore_replay_observe(replay, 1, 5, NULL, 4), bad, "is 4");
    assert_refused(rlcore_replay_observe(replay, 1, 5, NULL, RLCORE_END_TRUNCATED), bad, "final_observation is NULL");
    assert_ok(rlcore_replay_observe(replay, 1, 3, NULL, RLCORE_END_TERMINATED));
    assert_refused(sample(replay, -1, 1, 1, &got), bad, "count is -1");
    assert_refused(sample(replay, 1, 0, 1, &got), bad, "n_step is 0");
    assert_refused(sample(replay, 1, 1, 2, &got), bad, "gamma is 2");
    assert_refused(rlcore_replay_size(replay, NULL), bad, "size is NULL");
    assert_ok(sample(replay, 1, 1, 1, &got));
    assert_true(got.rewards[0] == 3 && got.discounts[0] == 0);
    rlcore_replay_destroy(replay);
}

static void a_rollout_buffer_refuses_bad_input(void **unused)
{
    (void)unused;
    const rlcore_status bad = RLCORE_ERROR_ARGUMENT;
    const float one = 1;
    rlcore_rollout *rollout;
    taken got;
    assert_refused(rlcore_rollout_create(NULL, 1, 1, 0, 1, &rollout), bad, "observation_size is 0");
    assert_refused(rlcore_rollout_create(NULL, INT32_MAX, 1, 1, 1, &rollout), bad, "capacity");
    assert_refused(rlcore_rollout_observe(NULL, 0, 0, NULL, 0), bad, "rollout is NULL");
    assert_ok(rlcore_rollout_create(NULL, 4, 1, 1, 1, &rollout));
    assert_refused(rlcore_rollout_act(rollout, 0, &one, &one, -INFINITY), bad, "log_probability");
    assert_refused(rlcore_rollout_observe(rollout, 0, 0, NULL, 0), RLCORE_ERROR_ORDER, "slot 0");
    rollout_step(rollout, 0, 1, RLCORE_END_NONE);
    rollout_step(rollout, 0, 2, RLCORE_END_TERMINATED);
    assert_refused(take(rollout, 1, &got), bad, "capacity is 1");
    assert_refused(rlcore_rollout_take(rollout, 2, NULL, NULL, NULL, NULL, NULL, NULL), bad, "observations is NULL");
    assert_ok(take(rollout, 2, &got));
    assert_int_equal(got.count, 2);
    rlcore_rollout_destroy(rollout);
}

static rlcore_status create_both(rlcore_context *context, void *unused)
{
    (void)unused;
    rlcore_replay *replay;
    rlcore_rollout *rollout = NULL;
    rlcore_status status = rlcore_replay_create(context, 8, 2, 3, 2, &replay);
    if (!status) status = rlcore_rollout_create(context, 8, 2, 3, 2, &rollout);
    rlcore_rollout_destroy(rollout);
    rlcore_replay_destroy(replay);
    return status;
}

static void any_allocation_can_fail(void **unused)
{
    refuse_each_allocation(create_both, unused);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_transition_crosses_a_reset),
        cmocka_unit_test(no_window_crosses_the_rings_seam),
        cmocka_unit_test(a_rollout_comes_out_segment_after_segment),
        cmocka_unit_test(a_rollout_keeps_to_its_capacity),
        cmocka_unit_test(a_replay_buffer_refuses_bad_input),
        cmocka_unit_test(a_rollout_buffer_refuses_bad_input),
        cmocka_unit_test(any_allocation_can_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
