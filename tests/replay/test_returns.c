/* The return functions on numbers that can be checked by hand. */
#include "support/checks.h"

#include <math.h>

static const float zeros[3], ones[] = {1, 1, 1};
static const uint8_t no_ends[3];

static void a_time_limit_is_not_death(void **unused)
{
    (void)unused;
    const float worth = 5;
    for (uint8_t end = 1; end <= 3; end++) {
        float got[5];
        assert_ok(rlcore_discounted_returns(1, ones, &end, &worth, 0.9F, &got[0]));
        assert_ok(rlcore_gae(1, ones, &end, zeros, &worth, 0.9F, 0.5F, &got[1]));
        assert_ok(rlcore_n_step_targets(1, ones, &end, &worth, 0.9F, 3, &got[2]));
        assert_ok(rlcore_vtrace(1, ones, &end, zeros, &worth, ones, 0.9F, 1, 1, 1, &got[3], &got[4]));
        for (int32_t i = 0; i < 5; i++) assert_near(got[i], end == RLCORE_END_TRUNCATED ? 5.5 : 1, 1e-6);
    }
}

static void a_truncation_stops_every_trace(void **unused)
{
    (void)unused;
    const float rewards[] = {1, 100};
    const uint8_t ends[] = {RLCORE_END_TRUNCATED, RLCORE_END_TERMINATED};
    float got[2], advantages[2];
    assert_ok(rlcore_gae(2, rewards, ends, zeros, zeros, 1, 1, got));
    assert_near(got[0], 1, 0);
    assert_ok(rlcore_discounted_returns(2, rewards, ends, NULL, 1, got));
    assert_near(got[0], 1, 0);
    assert_ok(
        rlcore_vtrace(2, rewards, ends, (float[]){2, 50}, (float[]){4, 50}, ones, 0.5F, 1, 1, 1, got, advantages));
    assert_near(got[0], 3, 0);
    assert_near(advantages[0], 1, 0);
}

static void an_unrolls_last_reward_counts(void **unused)
{
    (void)unused;
    const float rewards[] = {0, 0, 1}, next_values[] = {0, 0, 2}, want[] = {0.5F, 1, 2};
    float got[3], advantages[3];
    assert_ok(rlcore_vtrace(3, rewards, no_ends, zeros, next_values, ones, 0.5F, 1, 1, 1, got, advantages));
    assert_memory_equal(got, want, sizeof want);
    assert_ok(rlcore_gae(3, rewards, no_ends, zeros, next_values, 0.5F, 1, got));
    assert_memory_equal(got, want, sizeof want);
}

static void an_n_step_target_is_discounted_n_times(void **unused)
{
    (void)unused;
    const float want[] = {[RLCORE_END_NONE] = 5, [RLCORE_END_TERMINATED] = 2, [RLCORE_END_TRUNCATED] = 6};
    for (uint8_t end = 0; end < 3; end++) {
        float got[3];
        assert_ok(
            rlcore_n_step_targets(3, (float[]){1, 2, 4}, (uint8_t[]){0, end, 0}, (float[]){16, 16, 16}, 0.5F, 3, got));
        assert_near(got[0], want[end], 0);
    }
}

static void bad_input_is_refused_before_anything_is_written(void **unused)
{
    (void)unused;
    const rlcore_status bad = RLCORE_ERROR_ARGUMENT;
    const float infinite[] = {0, INFINITY};
    float out[] = {7, 7};
    assert_refused(rlcore_discounted_returns(-1, ones, no_ends, NULL, 1, out), bad, "count is -1");
    assert_refused(rlcore_discounted_returns(2, NULL, no_ends, NULL, 1, out), bad, "rewards is NULL");
    assert_refused(rlcore_discounted_returns(2, ones, NULL, NULL, 1, out), bad, "ends is NULL");
    assert_refused(rlcore_discounted_returns(2, ones, no_ends, NULL, 1, NULL), bad, "returns is NULL");
    assert_refused(rlcore_discounted_returns(2, infinite, no_ends, NULL, 1, out), bad, "rewards[1]");
    assert_refused(rlcore_discounted_returns(2, ones, (uint8_t[]){0, 4}, NULL, 1, out), bad, "ends[1] is 4");
    assert_refused(rlcore_discounted_returns(2, ones, no_ends, infinite, 1, out), bad, "next_values[1]");
    assert_refused(rlcore_discounted_returns(2, ones, no_ends, NULL, NAN, out), bad, "gamma");
    assert_refused(rlcore_gae(2, ones, no_ends, NULL, ones, 1, 1, out), bad, "values is NULL");
    assert_refused(rlcore_gae(2, ones, no_ends, ones, NULL, 1, 1, out), bad, "next_values is NULL");
    assert_refused(rlcore_gae(2, ones, no_ends, ones, ones, 1, 1.5F, out), bad, "lambda is 1.5");
    assert_refused(rlcore_n_step_targets(2, ones, no_ends, ones, 1, 0, out), bad, "n_step is 0");
    assert_refused(rlcore_n_step_targets(2, ones, no_ends, ones, 1, 1001, out), bad, "from 1 to 1000");
    assert_refused(rlcore_vtrace(2, ones, no_ends, ones, ones, (float[]){1, -1}, 1, 1, 1, 1, out, out), bad, "-1");
    assert_refused(rlcore_vtrace(2, ones, no_ends, ones, ones, ones, 1, 1, -1, 1, out, out), bad, "clip_rho");
    assert_refused(rlcore_vtrace(2, ones, no_ends, ones, ones, ones, 1, 1, 1, 1, out, NULL), bad, "advantages");
    assert_ok(rlcore_gae(0, ones, no_ends, ones, ones, 1, 1, out));
    assert_true(out[0] == 7 && out[1] == 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_time_limit_is_not_death),
        cmocka_unit_test(a_truncation_stops_every_trace),
        cmocka_unit_test(an_unrolls_last_reward_counts),
        cmocka_unit_test(an_n_step_target_is_discounted_n_times),
        cmocka_unit_test(bad_input_is_refused_before_anything_is_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
