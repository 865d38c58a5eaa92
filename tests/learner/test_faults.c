/* Numbers that are finite going in, and overflow inside. */
#include "host/cases.h"
#include "host/game.h"

#include <math.h>

static void play_one_step_episodes(game *host, int32_t count, float reward, float spread)
{
    for (int32_t i = 0; i < count; i++) {
        float row[GAME_ROW_FLOATS], action[GAME_ACTION_FLOATS];
        draw_rows(host, 1, row);
        assert_ok(rlcore_agent_act(host->agent, 1, NULL, row, action));
        assert_ok(rlcore_agent_observe(host->agent, 1, NULL, &(float){reward + spread * (float)(i % 2)}, NULL,
                                       &(uint8_t){RLCORE_END_TERMINATED}));
    }
}

EVERY_ALGORITHM(a_diverging_update_is_discarded_and_the_agent_goes_on, RAW_UNITS "chunk_size=3")
{
    if (is_clone(config)) return;
    set_known(config, "normalise_advantages=false");
    game host = start_game(create_agent(NULL, config), 1);
    train(&host, 30);
    /* Enough to push every sound step out of the buffers. */
    assert_ok(rlcore_agent_reset(host.agent, GAME_SLOTS, NULL));
    play_one_step_episodes(&host, 2000, 1e30F, 1e30F);
    const uint64_t good = weights_hash(host.agent);
    const double updates = metric(host.agent, "updates");
    int32_t failures = 0, run = -1;
    for (; metric(host.agent, "due_updates") > 0; failures++) {
        assert_refused(rlcore_agent_learn(host.agent, RLCORE_NO_LIMIT, RLCORE_NO_LIMIT, &run), RLCORE_ERROR_NUMERIC,
                       "not finite");
        assert_int_equal(run, 0);
    }
    assert_true(failures > 0);
    assert_int_equal(metric(host.agent, "discarded_updates"), failures);
    assert_int_equal(metric(host.agent, "updates"), updates);
    assert_int_equal(weights_hash(host.agent), good);

    play_one_step_episodes(&host, 2000, 0, 1);
    assert_ok(rlcore_agent_learn(host.agent, 5, RLCORE_NO_LIMIT, NULL));
    assert_int_not_equal(weights_hash(host.agent), good);
    assert_true(metric(host.agent, "weight_norm") < 100 && metric(host.agent, "gradient_norm") < 100);
    rlcore_agent_destroy(host.agent);
}

EVERY_ALGORITHM(an_overflowing_output_is_refused_and_changes_nothing, RAW_UNITS "activation=relu")
{
    set_known(config, "critic_layer_norm=false");
    game host = start_game(create_agent(NULL, config), 1);
    train(&host, 30);
    const bool has_values = learns_values(host.agent);
    set_weights(host.agent, "weight", 3, (float[]){100, 100, 100});
    rlcore_policy *policy = create_policy(host.agent);
    const uint64_t before = state_hash(host.agent);
    const float rows[] = {0, 0, 0, 1e37F, 1e37F, 1e37F};
    float actions[2 * GAME_ACTION_FLOATS] = {77};
    assert_refused(rlcore_agent_act(host.agent, 2, (int32_t[]){0, 3}, rows, actions), RLCORE_ERROR_NUMERIC, "slot 3");
    assert_refused(rlcore_policy_act(policy, 2, NULL, rows, actions), RLCORE_ERROR_NUMERIC, "slot 1");
    assert_refused(rlcore_policy_act(policy, 1, NULL, rows + 3, actions), RLCORE_ERROR_NUMERIC, "slot 0");
    if (has_values)
        assert_refused(rlcore_agent_values(host.agent, 2, rows, (float[2]){0}), RLCORE_ERROR_NUMERIC,
                       "observations[1]");
    assert_true(actions[0] == 77);
    assert_int_equal(state_hash(host.agent), before);
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(host.agent);
}

EVERY_ALGORITHM(the_normalisers_keep_such_numbers_from_overflowing, "activation=relu")
{
    game host = start_game(create_agent(NULL, config), 1);
    train(&host, 30);
    assert_ok(rlcore_agent_reset(host.agent, GAME_SLOTS, NULL));
    assert_ok(rlcore_agent_act(host.agent, 1, NULL, (float[]){1e37F, -1e37F, 1e37F}, (float[GAME_ACTION_FLOATS]){0}));
    assert_ok(rlcore_agent_observe(host.agent, 1, NULL, &(float){1e30F}, NULL, &(uint8_t){RLCORE_END_TERMINATED}));
    train(&host, 30);
    assert_int_equal(metric(host.agent, "discarded_updates"), 0);
    assert_true(metric(host.agent, "weight_norm") < 100);
    rlcore_agent_destroy(host.agent);
}

/* 65 samples in batches of 64, one sample alone, and samples that are all equal. */
SOME_ALGORITHMS(standardising_few_or_equal_advantages_stays_finite, "normalise_advantages=true")
{
    const char *const sizes[] = {"rollout_steps=65 batch_size=64 episodes_per_update=65",
                                 "rollout_steps=1 episodes_per_update=1"};
    for (int32_t trial = 0; trial < 4; trial++) {
        set_known(config, sizes[trial / 2]);
        game host = start_game(create_agent(NULL, config), 1);
        set_weights(host.agent, "weight", 0, NULL);
        play_one_step_episodes(&host, trial / 2 ? 1 : 65, 0.1F, (float)(trial % 2));
        assert_true(learn_all(host.agent) > 0);
        assert_true(metric(host.agent, "weight_norm") < 1 && metric(host.agent, "gradient_norm") < 10);
        rlcore_agent_destroy(host.agent);
    }
}

SOME_ALGORITHMS(a_saturated_actor_still_updates, CONTINUOUS_ACTIONS)
{
    game host = start_game(create_agent(NULL, config), 1);
    set_weights(host.agent, "action.bias", 2, (float[]){100, -10});
    train(&host, 40);
    assert_true(isfinite(metric(host.agent, "weight_norm")));
    rlcore_agent_destroy(host.agent);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        case_test(a_diverging_update_is_discarded_and_the_agent_goes_on),
        case_test(an_overflowing_output_is_refused_and_changes_nothing),
        case_test(the_normalisers_keep_such_numbers_from_overflowing),
        case_test(standardising_few_or_equal_advantages_stays_finite),
        case_test(a_saturated_actor_still_updates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
