/* Short versions of `./dev scores solved`. */
#include "solved.h"
#include "support/checks.h"

static double weakness_after(const solved_game *rules, int64_t moves)
{
    solved_host host;
    double weakness = -1;
    assert_ok(solved_start(&host, rules, "ppo", 16, 0, ""));
    assert_ok(solved_train(&host, moves));
    assert_ok(solved_measure(&host, &weakness));
    assert_null(rlcore_agent_advice(host.agent, 0));
    rlcore_agent_destroy(host.agent);
    return weakness;
}

static void uniform_play_is_as_weak_as_theory_says(void **unused)
{
    (void)unused;
    assert_near(weakness_after(&solved_kuhn, 0), 11.0 / 24, 0.01);
    assert_near(weakness_after(&solved_hands, 0), 1.0 / 9, 0.01);
    assert_true(weakness_after(&solved_tic_tac_toe, 0) > 100);
}

static void tic_tac_toe_is_never_lost(void **unused)
{
    (void)unused;
    assert_near(weakness_after(&solved_signed_tic_tac_toe, 1000000), 0, 0);
}

static void bluffs_settle_into_a_mixed_strategy(void **unused)
{
    (void)unused;
    assert_true(weakness_after(&solved_kuhn, 800000) <= 0.02);
    assert_true(weakness_after(&solved_hands, 200000) <= 0.05);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uniform_play_is_as_weak_as_theory_says),
        cmocka_unit_test(tic_tac_toe_is_never_lost),
        cmocka_unit_test(bluffs_settle_into_a_mixed_strategy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
