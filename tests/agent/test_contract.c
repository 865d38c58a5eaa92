/* The rules of act, observe and reset, and of metrics and changeable settings. */
#include "host/cases.h"
#include "host/game.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const float rows[GAME_SLOTS * 3], no_rewards[GAME_SLOTS];
static const uint8_t no_ends[GAME_SLOTS];

static rlcore_status act(rlcore_agent *agent, int32_t slot)
{
    float action[GAME_ACTION_FLOATS];
    return rlcore_agent_act(agent, 1, &slot, rows, action);
}

static rlcore_status observe(rlcore_agent *agent, int32_t slot, float reward, uint8_t end)
{
    return rlcore_agent_observe(agent, 1, &slot, &reward, end == RLCORE_END_TRUNCATED ? rows : NULL, &end);
}

EVERY_ALGORITHM(a_call_out_of_turn_names_its_slot, "")
{
    rlcore_agent *agent = create_agent(NULL, config);
    assert_refused(observe(agent, 2, 0, 0), RLCORE_ERROR_ORDER, "slot 2");
    for (uint8_t end = 1; end <= 3; end++) {
        assert_ok(act(agent, 3));
        assert_refused(act(agent, 3), RLCORE_ERROR_ORDER, "slot 3");
        assert_ok(observe(agent, 3, 0, end));
        assert_refused(observe(agent, 3, 0, 0), RLCORE_ERROR_ORDER, "slot 3");
    }
    assert_ok(act(agent, 0));
    assert_ok(rlcore_agent_reset(agent, GAME_SLOTS, NULL));
    assert_refused(observe(agent, 0, 0, 0), RLCORE_ERROR_ORDER, "slot 0");
    assert_ok(act(agent, 0));
    assert_int_equal(metric(agent, "episodes"), 3);
    assert_int_equal(metric(agent, "steps"), 5);
    rlcore_agent_destroy(agent);
}

/* Plays the same episodes with each reward in `parts` calls. */
static uint64_t play_in_parts(const rlcore_config *config, int32_t parts, uint8_t last_end)
{
    rlcore_agent *agent = create_agent(NULL, config);
    for (int32_t step = 1; step <= 60; step++) {
        assert_ok(act(agent, 1));
        for (int32_t part = 1; part <= parts; part++)
            assert_ok(observe(agent, 1, (float)(step % 5) / (float)parts, step % 5 || part < parts ? 0 : last_end));
        learn_all(agent);
    }
    assert_true(metric(agent, "updates") > 0);
    assert_near(metric(agent, "episode_return"), 10, 0);
    assert_near(metric(agent, "episode_length"), 5, 0);
    const uint64_t hash = state_hash(agent);
    rlcore_agent_destroy(agent);
    return hash;
}

EVERY_ALGORITHM(rewards_add_up_and_both_flags_mean_terminated, "")
{
    if (is_clone(config)) return;
    const uint64_t plain = play_in_parts(config, 1, RLCORE_END_TERMINATED);
    assert_int_equal(play_in_parts(config, 4, RLCORE_END_TERMINATED), plain);
    assert_int_equal(play_in_parts(config, 1, RLCORE_END_TERMINATED | RLCORE_END_TRUNCATED), plain);
    assert_int_not_equal(play_in_parts(config, 1, RLCORE_END_TRUNCATED), plain);
}

EVERY_ALGORITHM(the_last_characters_death_is_counted_at_once, "slots=1 reward_scale=7")
{
    if (is_clone(config)) return;
    rlcore_agent *agent = create_agent(NULL, config);
    assert_ok(act(agent, 0));
    assert_ok(observe(agent, 0, -1, RLCORE_END_TERMINATED));
    assert_int_equal(metric(agent, "episodes"), 1);
    assert_int_equal(metric(agent, "buffered_steps"), 1);
    assert_near(metric(agent, "episode_return"), -1, 0);

    /* An abandoned episode leaves nothing to the next, and the mean is of the last 100. */
    for (int32_t episode = 1; episode <= 100; episode++) {
        assert_ok(act(agent, 0));
        assert_ok(observe(agent, 0, 1000, RLCORE_END_NONE));
        assert_ok(rlcore_agent_reset(agent, 1, NULL));
        assert_ok(act(agent, 0));
        assert_ok(observe(agent, 0, (float)episode, RLCORE_END_TERMINATED));
    }
    assert_int_equal(metric(agent, "episodes"), 101);
    assert_near(metric(agent, "episode_return"), 50.5, 0);
    rlcore_agent_destroy(agent);
}

EVERY_FEATURE(a_slot_acts_the_same_in_any_company_and_order)
{
    /* A falling epsilon would move on between the calls. */
    set_known(config, "epsilon_start=0.3 epsilon_end=0.3");
    game together = start_game(create_agent(NULL, config), 1), apart = start_game(create_agent(NULL, config), 1);
    train(&together, 30);
    train(&apart, 30);
    const int32_t width = apart.spaces->row_bytes / 4, size = apart.spaces->action_size;
    for (int32_t step = 0; step < 3; step++) {
        float seen[GAME_SLOTS * GAME_ROW_FLOATS], want[GAME_SLOTS * GAME_ACTION_FLOATS], got[GAME_ACTION_FLOATS];
        draw_rows(&together, GAME_SLOTS, seen);
        assert_ok(rlcore_agent_act(together.agent, GAME_SLOTS, NULL, seen, want));
        assert_ok(rlcore_agent_observe(together.agent, GAME_SLOTS, NULL, no_rewards, NULL, no_ends));
        for (int32_t slot = GAME_SLOTS - 1; slot >= 0; slot--) {
            assert_ok(rlcore_agent_act(apart.agent, 1, &slot, seen + slot * width, got));
            assert_ok(observe(apart.agent, slot, 0, RLCORE_END_NONE));
            assert_memory_equal(got, want + slot * size, sizeof(float) * (size_t)size);
        }
    }
    rlcore_agent_destroy(apart.agent);
    rlcore_agent_destroy(together.agent);
}

/* In each call the first row is good, so a call that went ahead row by row would show. */
static void refuse_bad_acts(rlcore_agent *agent, const float *good, const float *spoilt)
{
    const rlcore_status bad = RLCORE_ERROR_ARGUMENT;
    float actions[2 * GAME_ACTION_FLOATS] = {77};
    assert_refused(rlcore_agent_act(NULL, 1, NULL, good, actions), bad, "agent is NULL");
    assert_refused(rlcore_agent_act(agent, 1, NULL, NULL, actions), bad, "observations is NULL");
    assert_refused(rlcore_agent_act(agent, 1, NULL, good, NULL), bad, "actions is NULL");
    assert_refused(rlcore_agent_act(agent, -1, NULL, good, actions), bad, "count is -1");
    assert_refused(rlcore_agent_act(agent, 5, NULL, good, actions), bad, "count is 5");
    assert_refused(rlcore_agent_act(agent, 2, (int32_t[]){0, 4}, good, actions), bad, "slot 4");
    assert_refused(rlcore_agent_act(agent, 2, (int32_t[]){0, -1}, good, actions), bad, "slot -1");
    assert_refused(rlcore_agent_act(agent, 2, (int32_t[]){1, 1}, good, actions), bad, "slot 1 is named twice");
    assert_refused(rlcore_agent_act(agent, 2, (int32_t[]){0, 3}, good, actions), RLCORE_ERROR_ORDER, "slot 3");
    assert_refused(rlcore_agent_act(agent, 1, NULL, (const char *)good + 1, actions), bad, "aligned");
    assert_refused(rlcore_agent_act(agent, 2, NULL, spoilt, actions), bad, "observations[1]");
    assert_ok(rlcore_agent_act(agent, 0, NULL, NULL, NULL));
    assert_true(actions[0] == 77);
}

static void refuse_bad_observations(rlcore_agent *agent, const float *spoilt)
{
    const rlcore_status bad = RLCORE_ERROR_ARGUMENT;
    const int32_t slots[] = {3, 2};
    const float ones[] = {1, 1};
    const uint8_t ends[] = {RLCORE_END_TERMINATED, RLCORE_END_TRUNCATED};
    assert_refused(rlcore_agent_observe(agent, 2, slots, NULL, NULL, no_ends), bad, "rewards is NULL");
    assert_refused(rlcore_agent_observe(agent, 2, slots, ones, NULL, NULL), bad, "ends is NULL");
    assert_refused(rlcore_agent_observe(agent, 2, slots, (float[]){1, NAN}, NULL, no_ends), bad, "reward of slot 2");
    assert_refused(rlcore_agent_observe(agent, 2, slots, (float[]){1, -INFINITY}, NULL, no_ends), bad, "slot 2");
    assert_refused(rlcore_agent_observe(agent, 2, slots, (float[]){1, FLT_MAX}, NULL, no_ends), bad, "overflows");
    assert_refused(rlcore_agent_observe(agent, 2, slots, ones, NULL, (uint8_t[]){1, 4}), bad, "end of slot 2 is 4");
    assert_refused(rlcore_agent_observe(agent, 2, slots, ones, NULL, ends), bad, "final_observations is NULL");
    assert_refused(rlcore_agent_observe(agent, 2, slots, ones, spoilt, ends), bad, "final_observations[1]");
    assert_refused(rlcore_agent_observe(agent, 2, (int32_t[]){3, 1}, ones, NULL, no_ends), RLCORE_ERROR_ORDER,
                   "slot 1");
    assert_refused(rlcore_agent_reset(agent, 2, (int32_t[]){3, 9}), bad, "slot 9");
    assert_ok(rlcore_agent_observe(agent, 0, NULL, NULL, NULL, NULL));
}

EVERY_FEATURE(a_refused_call_changes_nothing)
{
    game host = start_game(create_agent(NULL, config), 1);
    rlcore_agent *agent = host.agent;
    train(&host, 30);
    float good[2 * GAME_ROW_FLOATS] = {0}, spoilt[2 * GAME_ROW_FLOATS], actions[2 * GAME_ACTION_FLOATS];
    draw_rows(&host, 2, good);
    memcpy(spoilt, good, sizeof spoilt);
    spoilt[host.spaces->row_bytes / 4 + last_float(host.spaces)] = NAN;
    assert_ok(rlcore_agent_act(agent, 1, &(int32_t){2}, good, actions));
    assert_ok(observe(agent, 2, FLT_MAX, RLCORE_END_NONE));
    assert_ok(rlcore_agent_act(agent, 1, &(int32_t){3}, good, actions));
    assert_ok(rlcore_agent_reset(agent, 1, &(int32_t){1}));

    const uint64_t before = state_hash(agent);
    refuse_bad_acts(agent, good, spoilt);
    refuse_bad_observations(agent, spoilt);
    assert_int_equal(state_hash(agent), before);

    /* A final observation is read only where the end is a truncation. */
    assert_ok(rlcore_agent_observe(agent, 2, (int32_t[]){3, 2}, (float[]){0, -FLT_MAX}, spoilt, (uint8_t[]){2, 3}));
    train(&host, 30);
    rlcore_agent_destroy(agent);
}

SOME_ALGORITHMS(a_mask_must_allow_something, "discrete_actions=2 observation_shape=1 action_mask=true")
{
    rlcore_agent *agent = create_agent(NULL, config);
    float action;
    assert_refused(rlcore_agent_act(agent, 1, NULL, rows, &action), RLCORE_ERROR_ARGUMENT, "allows no option");
    assert_refused(rlcore_agent_act(agent, 1, NULL, (float[]){0, 1, 0.5F}, &action), RLCORE_ERROR_ARGUMENT, "0.5");
    rlcore_agent_destroy(agent);
}

/* Trains on episodes of two steps that are cut short, and whose final mask is `last` throughout. */
static uint64_t weights_after_truncations(const rlcore_config *config, float last)
{
    rlcore_agent *agent = create_agent(NULL, config);
    for (int32_t step = 0; step < 200; step++) {
        float action;
        assert_ok(rlcore_agent_act(agent, 1, NULL, (float[]){(float)(step % 2), 1, 1, 1}, &action));
        const uint8_t end = step % 2 ? RLCORE_END_TRUNCATED : RLCORE_END_NONE;
        assert_ok(rlcore_agent_observe(agent, 1, NULL, &action, (float[]){2, last, last, last}, &end));
        learn_all(agent);
    }
    assert_true(metric(agent, "updates") > 0);
    const uint64_t hash = weights_hash(agent);
    rlcore_agent_destroy(agent);
    return hash;
}

SOME_ALGORITHMS(an_empty_final_mask_counts_as_a_full_one, "discrete_actions=3 observation_shape=1 action_mask=true")
{
    if (is_clone(config)) return;
    assert_int_equal(weights_after_truncations(config, 0), weights_after_truncations(config, 1));
}

SOME_ALGORITHMS(an_episode_past_its_limit_is_learned_from_in_pieces, "max_episode_steps=3 episodes_per_update=1")
{
    rlcore_agent *agent = create_agent(NULL, config);
    for (int32_t step = 0; step < 10; step++) {
        assert_ok(act(agent, 1));
        assert_int_equal(learn_all(agent), step > 0 && step % 3 == 0);
        assert_ok(observe(agent, 1, 1, step < 9 ? RLCORE_END_NONE : RLCORE_END_TRUNCATED));
    }
    assert_int_equal(metric(agent, "buffered_steps"), 1);
    assert_int_equal(metric(agent, "dropped_steps"), 0);
    assert_int_equal(metric(agent, "episodes"), 1);
    assert_int_equal(metric(agent, "episode_return"), 10);
    rlcore_agent_destroy(agent);
}

EVERY_FEATURE(looking_at_an_agent_does_not_change_it)
{
    game host = start_game(create_agent(NULL, config), 1);
    train(&host, 30);
    const uint64_t before = state_hash(host.agent);
    int32_t count = 0;
    for (const char *name; (name = rlcore_agent_metric_name(host.agent, count)); count++)
        assert_true(isfinite(metric(host.agent, name)));
    assert_true(count > 4 && metric(host.agent, "gradient_norm") > 0 && metric(host.agent, "WEIGHT_NORM") > 0);
    assert_null(rlcore_agent_metric_name(host.agent, -1));
    assert_refused(rlcore_agent_metric(host.agent, "episode_retrun", &(double){0}), RLCORE_ERROR_ARGUMENT,
                   "episode_return");

    /* More rows than a chunk holds. */
    float seen[12 * GAME_ROW_FLOATS], values[12], last;
    draw_rows(&host, 12, seen);
    if (learns_values(host.agent)) {
        assert_ok(rlcore_agent_values(host.agent, 12, seen, values));
        assert_ok(rlcore_agent_values(host.agent, 1, seen + 11 * host.spaces->row_bytes / 4, &last));
        assert_near(values[11], last, 0);
    }
    assert_int_equal(state_hash(host.agent), before);
    rlcore_agent_destroy(host.agent);
}

EVERY_ALGORITHM(only_changeable_settings_change, "")
{
    game host = start_game(create_agent(NULL, config), 1);
    const char *key;
    for (int32_t i = 0; (key = rlcore_config_key(config, i)); i++) {
        char value[RLCORE_TEXT_CAPACITY], changeable[8];
        assert_ok(rlcore_config_get(rlcore_agent_config(host.agent), key, value, sizeof value));
        assert_ok(rlcore_config_describe(config, key, RLCORE_SETTING_CHANGEABLE, changeable, sizeof changeable));
        if (strcmp(changeable, "true") == 0)
            assert_ok(rlcore_agent_set(host.agent, key, value));
        else
            assert_refused(rlcore_agent_set(host.agent, key, value), RLCORE_ERROR_ARGUMENT, "cannot change");
    }
    assert_refused(rlcore_agent_set(host.agent, "learning_rat", "1"), RLCORE_ERROR_ARGUMENT, "learning_rate");
    assert_refused(rlcore_agent_set(host.agent, "learning_rate", "-1"), RLCORE_ERROR_ARGUMENT, "-1");

    assert_ok(rlcore_agent_set(host.agent, "Learning_Rate", "0"));
    if (has_setting(config, "critic_learning_rate"))
        assert_ok(rlcore_agent_set(host.agent, "critic_learning_rate", "0"));
    const double norm = metric(host.agent, "weight_norm");
    train(&host, 30);
    assert_near(metric(host.agent, "weight_norm"), norm, 0);
    assert_ok(rlcore_agent_set(host.agent, "learning_rate", "0.01"));
    train(&host, 30);
    assert_true(metric(host.agent, "weight_norm") != norm);
    rlcore_agent_destroy(host.agent);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        case_test(a_call_out_of_turn_names_its_slot),
        case_test(rewards_add_up_and_both_flags_mean_terminated),
        case_test(the_last_characters_death_is_counted_at_once),
        case_test(a_slot_acts_the_same_in_any_company_and_order),
        case_test(a_refused_call_changes_nothing),
        case_test(a_mask_must_allow_something),
        case_test(an_empty_final_mask_counts_as_a_full_one),
        case_test(an_episode_past_its_limit_is_learned_from_in_pieces),
        case_test(looking_at_an_agent_does_not_change_it),
        case_test(only_changeable_settings_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
