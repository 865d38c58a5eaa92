#include "base/maths.h"
#include "base/random.h"
#include "support/checks.h"

#include <float.h>
#include <string.h>

enum { TRIALS = 200000 };

#define assert_close(got, want) assert_near((got), (want), 1e-13 * fabs(want))

/* Either sign, with every size from 1e-12 to `largest` equally likely on a logarithmic scale. */
static double any_size(rlc_random *random, double largest)
{
    const double size = largest * pow(1e-12 / largest, rlc_random_double(random));
    return rlc_random_below(random, 2) ? size : -size;
}

static void functions_match_libm(void **unused)
{
    (void)unused;
    rlc_random random = rlc_random_seeded(1, 0);
    for (int32_t trial = 0; trial < TRIALS; trial++) {
        const double x = any_size(&random, 700), wide = exp(1400 * rlc_random_double(&random) - 700);
        const double near_one = 1 + any_size(&random, 0.9), exponent = any_size(&random, 5);
        assert_close(rlc_exp(x), exp(x));
        assert_close(rlc_tanh(x), tanh(x));
        assert_close(rlc_log(wide), log(wide));
        assert_close(rlc_log(near_one), log(near_one));
        assert_close(rlc_pow(near_one, exponent), pow(near_one, exponent));
    }
}

static void edges_are_exact(void **unused)
{
    (void)unused;
    assert_true(rlc_exp(0) == 1 && rlc_exp(-701) == 0 && rlc_exp(-INFINITY) == 0 && rlc_exp(701) == INFINITY);
    assert_true(isnan(rlc_exp(NAN)) && isnan(rlc_tanh(NAN)));
    assert_true(rlc_log(1) == 0);
    assert_close(rlc_log(DBL_MIN), log(DBL_MIN));
    assert_close(rlc_log(DBL_MAX), log(DBL_MAX));
    assert_true(rlc_tanh(0) == 0 && rlc_tanh(1000) == 1 && rlc_tanh(-INFINITY) == -1);
    assert_true(rlc_pow(0, 0) == 1 && rlc_pow(0, 2) == 0 && rlc_pow(1, 1e15) == 1 && rlc_pow(0.9, 1e15) == 0);
}

static void the_first_non_finite_value_is_found(void **unused)
{
    (void)unused;
    enum { COUNT = 37 };
    static const float finite[] = {0, FLT_MAX, -FLT_MAX, FLT_TRUE_MIN}, others[] = {NAN, INFINITY, -INFINITY};
    uint8_t storage[1 + COUNT * sizeof(float)], *unaligned = storage + 1;
    for (int32_t i = 0; i < COUNT; i++) memcpy(unaligned + i * sizeof(float), &finite[i % 4], sizeof(float));
    assert_int_equal(rlc_find_non_finite(unaligned, COUNT), -1);
    for (int32_t i = COUNT - 1; i >= 0; i--) {
        memcpy(unaligned + i * sizeof(float), &others[i % 3], sizeof(float));
        assert_int_equal(rlc_find_non_finite(unaligned, COUNT), i);
        assert_int_equal(rlc_find_non_finite(unaligned, i), -1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_match_libm),
        cmocka_unit_test(edges_are_exact),
        cmocka_unit_test(the_first_non_finite_value_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
