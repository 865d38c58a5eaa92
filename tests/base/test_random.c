#include "base/maths.h"
#include "base/random.h"
#include "support/allocator.h"

enum { DRAWS = 100000, BINS = 20 };

static float values[DRAWS + 1], others[DRAWS];

/* Pearson's statistic for 19 degrees of freedom passes 55 about twice in 100,000 times. */
static void assert_even(const int32_t *counts)
{
    const double expected = (double)DRAWS / BINS;
    double statistic = 0;
    for (int32_t bin = 0; bin < BINS; bin++)
        statistic += (counts[bin] - expected) * (counts[bin] - expected) / expected;
    assert_true(statistic < 55);
}

static void fill(uint64_t seed, uint64_t stream, bool normal, int32_t count, float *out)
{
    rlcore_random *random;
    assert_ok(rlcore_random_create(NULL, seed, stream, &random));
    assert_ok(normal ? rlcore_random_normal(random, count, out) : rlcore_random_uniform(random, count, out));
    rlcore_random_destroy(random);
}

static void the_generator_is_xoshiro256_plus_plus(void **unused)
{
    (void)unused;
    rlc_random random = {{1, 2, 3, 4}};
    static const uint64_t known[] = {41943041, 58720359, 3588806011781223, 3591011842654386};
    for (int32_t i = 0; i < RLC_COUNT_OF(known); i++) assert_int_equal(rlc_random_next(&random), known[i]);
}

static void draws_follow_their_distributions(void **unused)
{
    (void)unused;
    int32_t uniform[BINS] = {0}, normal[BINS] = {0}, below[BINS] = {0}, large[BINS] = {0}, beyond_three = 0;
    fill(1, 0, false, DRAWS, values);
    fill(1, 0, true, DRAWS, others);
    rlc_random random = rlc_random_seeded(1, 0);
    for (int32_t i = 0; i < DRAWS; i++) {
        assert_true(values[i] >= 0 && values[i] < 1);
        uniform[(int32_t)(values[i] * (double)BINS)]++;
        normal[(int32_t)(erfc(others[i] / sqrt(2)) / 2 * BINS)]++;
        beyond_three += fabsf(others[i]) > 3;
        below[rlc_random_below(&random, BINS)]++;
        large[(int64_t)rlc_random_below(&random, INT32_MAX) * BINS / INT32_MAX]++;
    }
    assert_even(uniform);
    assert_even(normal);
    assert_even(below);
    assert_even(large);
    assert_in_range(beyond_three, 200, 340);
}

static void the_largest_bits_stay_inside_the_range(void **unused)
{
    (void)unused;
    const rlc_random all_ones = {{0, 1, 1, UINT64_MAX}};
    rlc_random random[] = {all_ones, all_ones, all_ones, all_ones};
    assert_int_equal(rlc_random_next(&random[0]), UINT64_MAX);
    assert_true(rlc_random_float(&random[1]) < 1 && rlc_random_double(&random[2]) < 1);
    assert_int_equal(rlc_random_below(&random[3], INT32_MAX), INT32_MAX - 1);
}

static void seeds_repeat_and_streams_are_unrelated(void **unused)
{
    (void)unused;
    fill(5, 6, true, DRAWS, values);
    fill(5, 6, true, DRAWS, others);
    assert_memory_equal(values, others, sizeof others);
    static const uint64_t neighbours[][2] = {{5, 7}, {6, 6}, {6, 5}, {4, 7}};
    for (int32_t n = 0; n < RLC_COUNT_OF(neighbours); n++) {
        fill(neighbours[n][0], neighbours[n][1], true, DRAWS, others);
        double correlation = 0, next_correlation = 0;
        for (int32_t i = 0; i < DRAWS; i++) correlation += values[i] * others[i] / DRAWS;
        for (int32_t i = 1; i < DRAWS; i++) next_correlation += others[i - 1] * others[i] / DRAWS;
        assert_near(correlation, 0, 0.014);
        assert_near(next_correlation, 0, 0.014);
    }
}

static void an_odd_count_writes_no_more(void **unused)
{
    (void)unused;
    values[3] = 99;
    fill(1, 0, true, 3, values);
    assert_true(values[3] == 99);
}

static rlcore_status create_and_misuse(rlcore_context *context, void *unused)
{
    (void)unused;
    rlcore_random *random;
    RLC_TRY(rlcore_random_create(context, 0, 0, &random));
    assert_refused(rlcore_random_uniform(random, -1, values), RLCORE_ERROR_ARGUMENT, "count is -1");
    assert_refused(rlcore_random_normal(random, 1, NULL), RLCORE_ERROR_ARGUMENT, "values is NULL");
    assert_refused(rlcore_random_normal(NULL, 1, values), RLCORE_ERROR_ARGUMENT, "random is NULL");
    rlcore_random_destroy(random);
    rlcore_random_destroy(NULL);
    return RLCORE_OK;
}

static void bad_input_is_refused(void **unused)
{
    (void)unused;
    refuse_each_allocation(create_and_misuse, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_generator_is_xoshiro256_plus_plus),
        cmocka_unit_test(draws_follow_their_distributions),
        cmocka_unit_test(the_largest_bits_stay_inside_the_range),
        cmocka_unit_test(seeds_repeat_and_streams_are_unrelated),
        cmocka_unit_test(an_odd_count_writes_no_more),
        cmocka_unit_test(bad_input_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
