/* Short versions of `./dev scores teaching`. */
#include "support/checks.h"
#include "teaching.h"

static game_teaching_result run(game_teaching plan)
{
    game_teaching_result result;
    assert_ok(game_run_teaching(&plan, &result));
    assert_string_equal(result.first.advice, "");
    assert_string_equal(result.heir.advice, "");
    return result;
}

static void they_learn_with_nine_actions_in_ten_overridden(void **unused)
{
    (void)unused;
    assert_true(run((game_teaching){game_plain_trial(&game_orchard, "dqn", 20000), .overridden = 0.9F}).first.score >
                0.85);
    assert_true(run((game_teaching){game_plain_trial(&game_cave, "ppo", 300000), .overridden = 0.9F}).first.score >
                0.85);
}

static void only_a_teacher_opens_the_vault(void **unused)
{
    (void)unused;
    const game_trial trial = game_plain_trial(&game_vault, "ppo", 150000);
    game_teaching_result alone;
    assert_ok(game_run_teaching(&(game_teaching){.trial = trial}, &alone));
    assert_near(alone.first.score, 0, 0);
    const game_teaching_result taught = run((game_teaching){trial, .episodes = 20, .flaw = GAME_MISTAKEN});
    assert_true(taught.teacher < 0.6 && taught.taught < 0.7 && taught.first.score > 0.85);
}

static void a_clone_graduates_without_a_dip(void **unused)
{
    (void)unused;
    game_teaching plan = {game_plain_trial(&game_hovercraft, "bc", 0), .episodes = 20, .heir = "sac",
                          .heir_steps = 6000};
    plan.trial.checks = 6;
    const game_teaching_result result = run(plan);
    assert_true(result.taught > 0.9 && result.transferred > 0.9);
    for (int32_t i = 0; i < plan.trial.checks; i++) assert_true(result.heir.curve[i] > 0.8);
}

static void a_patch_brings_an_action_that_is_taken_up(void **unused)
{
    (void)unused;
    const game_teaching_result result = run((game_teaching){game_plain_trial(&game_battery, "ppo", 50000),
                                                            .heir = "ppo", .heir_steps = 50000, .patched = true});
    assert_true(result.first.score < 0.2 && result.heir.score > 0.85);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_learn_with_nine_actions_in_ten_overridden),
        cmocka_unit_test(only_a_teacher_opens_the_vault),
        cmocka_unit_test(a_clone_graduates_without_a_dip),
        cmocka_unit_test(a_patch_brings_an_action_that_is_taken_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
