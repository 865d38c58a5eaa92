/* How actions are drawn: their spread, their bounds and their masks. */
#include "host/cases.h"
#include "host/game.h"

#include <float.h>
#include <math.h>

enum { DRAWS = 3000 };

/* Two slots' two continuous values, step after step. */
typedef struct draws {
    float at[DRAWS][4];
} draws;

static void draw(rlcore_agent *agent, uint8_t end, draws *out)
{
    const float zeros[6] = {0};
    for (int32_t i = 0; i < DRAWS; i++) {
        assert_ok(rlcore_agent_act(agent, 2, NULL, zeros, out->at[i]));
        assert_ok(rlcore_agent_observe(agent, 2, NULL, zeros, NULL, (uint8_t[]){end, end}));
    }
}

/* Of two columns about the centres of their bounds, the second `lag` steps later. */
static double covariance(const draws *drawn, int32_t a, int32_t b, int32_t lag)
{
    double sum = 0;
    for (int32_t i = 0; i + lag < DRAWS; i++)
        sum += (drawn->at[i][a] - (a % 2 ? 0.0 : 4.0)) * (drawn->at[i + lag][b] - (b % 2 ? 0.0 : 4.0));
    return sum / (DRAWS - lag);
}

static double correlation(const draws *drawn, int32_t a, int32_t b, int32_t lag)
{
    return covariance(drawn, a, b, lag) / sqrt(covariance(drawn, a, a, 0) * covariance(drawn, b, b, 0));
}

static void check_independent(const draws *drawn, double deviation_in_half_ranges)
{
    for (int32_t a = 0; a < 4; a++) {
        const double deviation = deviation_in_half_ranges * (a % 2 ? 10 : 2);
        assert_near(sqrt(covariance(drawn, a, a, 0)), deviation, 0.05 * deviation);
        assert_near(correlation(drawn, a, a, 1), 0, 0.07);
        for (int32_t b = 0; b < a; b++) assert_near(correlation(drawn, a, b, 0), 0, 0.07);
    }
}

SOME_ALGORITHMS(noise_is_centred_scaled_and_independent, CONTINUOUS_ACTIONS)
{
    if (is_clone(config)) return;
    set_known(config, "warmup_steps=0 noise=0.1 initial_deviation=0.1");
    rlcore_agent *agent = create_agent(NULL, config);
    set_weights(agent, "weight", 0, NULL);
    set_weights(agent, "bias", 0, NULL);
    if (has_setting(config, "target_entropy")) set_weights(agent, "log_std.bias", 2, (float[]){-2.3F, -2.3F});
    static draws drawn;
    draw(agent, RLCORE_END_TERMINATED, &drawn);
    check_independent(&drawn, 0.1);
    rlcore_agent_destroy(agent);
}

SOME_ALGORITHMS(the_warm_up_covers_the_whole_range, CONTINUOUS_ACTIONS " warmup_steps=1e6")
{
    rlcore_agent *agent = create_agent(NULL, config);
    static draws drawn;
    draw(agent, RLCORE_END_NONE, &drawn);
    check_independent(&drawn, 1 / sqrt(3));
    rlcore_agent_destroy(agent);
}

/* Option 0 is the best, so one in three of the random actions looks like it. */
SOME_ALGORITHMS(random_actions_are_kept_up_for_the_same_share_of_steps,
                "epsilon_hold=9 epsilon_start=0.3 epsilon_end=0.3 dueling=false")
{
    enum { STEPS = 60000 };
    set_known(config, "warmup_steps=0");
    rlcore_agent *agent = create_agent(NULL, config);
    set_weights(agent, "", 0, NULL);
    set_weights(agent, "q.bias", 1, (float[]){1});
    const float zeros[3] = {0};
    float action, last = 0;
    double others = 0, runs = 0;
    for (int32_t i = 0; i < STEPS; i++) {
        assert_ok(rlcore_agent_act(agent, 1, NULL, zeros, &action));
        assert_ok(rlcore_agent_observe(agent, 1, NULL, zeros, NULL, &(uint8_t){RLCORE_END_NONE}));
        others += action != 0;
        runs += action != 0 && action != last;
        last = action;
    }
    assert_near(others / STEPS, 0.2, 0.015);
    assert_near(others / runs, 5.1, 0.3);
    rlcore_agent_destroy(agent);
}

SOME_ALGORITHMS(drifting_noise_lasts_until_the_episode_ends,
                "warmup_steps=0 noise=0.1 noise_type=ornstein_uhlenbeck noise_theta=0.2")
{
    rlcore_agent *agent = create_agent(NULL, config);
    set_weights(agent, "", 0, NULL);
    static draws drawn;
    draw(agent, RLCORE_END_TERMINATED, &drawn);
    check_independent(&drawn, 0.1);
    draw(agent, RLCORE_END_NONE, &drawn);
    assert_near(correlation(&drawn, 1, 1, 1), 0.8, 0.05);
    assert_near(sqrt(covariance(&drawn, 1, 1, 0)), 1 / sqrt(1 - 0.8 * 0.8), 0.15);
    rlcore_agent_destroy(agent);
}

SOME_ALGORITHMS(an_output_past_the_bounds_gives_the_bound, "action_low=2,0.1 action_high=6,0.7")
{
    set_known(config, "warmup_steps=0 noise=0");
    rlcore_agent *agent = create_agent(NULL, config);
    set_weights(agent, "action.bias", 2, (float[]){100, -100});
    rlcore_policy *policy = create_policy(agent);
    float actions[4];
    assert_ok(rlcore_agent_act(agent, 1, NULL, (float[3]){0}, actions));
    assert_ok(rlcore_policy_act(policy, 1, NULL, (float[3]){0}, actions + 2));
    assert_memory_equal(actions, ((float[]){6, 0.1F, 6, 0.1F}), sizeof actions);
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
}

/* The game checks every action against its bounds. */
static void check_constant_values(rlcore_config *config)
{
    game host = start_game(create_agent(NULL, config), 1);
    train(&host, 150);
    for (int32_t i = 0; rlcore_agent_metric_name(host.agent, i); i++)
        assert_true(isfinite(metric(host.agent, rlcore_agent_metric_name(host.agent, i))));
    assert_int_equal(metric(host.agent, "discarded_updates"), 0);
    rlcore_policy *policy = create_policy(host.agent);
    for (int32_t sample = 0; sample < 2; sample++) {
        float row[GAME_ROW_FLOATS], action[GAME_ACTION_FLOATS];
        draw_rows(&host, 1, row);
        assert_ok(rlcore_policy_set(policy, "sample", sample ? "true" : "false"));
        assert_ok(rlcore_policy_act(policy, 1, NULL, row, action));
        assert_true(action[0] == 0.1F);
        check_actions(&host, 1, row, action);
    }
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(host.agent);
}

static void a_value_with_equal_bounds_is_constant(void **unused)
{
    (void)unused;
    for_some_algorithms("action_low=0.1,-1,0 action_high=0.1,1,0", check_constant_values);
    for_some_algorithms("action_low=0.1,-1e30 action_high=0.1,-1e30", check_constant_values);
}

/* The game's rewards ignore the actions. A log-probability taken on the rescaled action would show here. */
SOME_ALGORITHMS(learning_is_in_the_unit_range_whatever_the_bounds, CONTINUOUS_ACTIONS)
{
    if (is_clone(config)) return;
    const uint64_t want = trained_hash(NULL, config);
    assert_ok(rlcore_config_set_many(config, "action_low=-1,-1 action_high=1,1"));
    assert_int_equal(trained_hash(NULL, config), want);
}

SOME_ALGORITHMS(a_squashed_action_is_scaled_after_its_tanh, "action_low=-2 action_high=2 target_entropy=-1")
{
    rlcore_agent *agent = create_agent(NULL, config);
    set_weights(agent, "", 0, NULL);
    set_weights(agent, "action.bias", 1, &(float){1});
    rlcore_policy *policy = create_policy(agent);
    float action;
    assert_ok(rlcore_policy_act(policy, 1, NULL, (float[3]){0}, &action));
    assert_near(action, 1.5232, 1e-4);
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
}

SOME_ALGORITHMS(a_masked_option_is_never_chosen, "observation_shape=1 discrete_actions=3 action_mask=true")
{
    const bool values = has_setting(config, "epsilon_end");
    set_known(config, "warmup_steps=0 epsilon_start=0.4 epsilon_end=0.4 learning_rate=0 dueling=false");
    rlcore_agent *agent = create_agent(NULL, config);
    set_weights(agent, "", 0, NULL);
    set_weights(agent, values ? "q.bias" : "action.bias", 3, (float[]){0, 1, 100});
    rlcore_policy *policy = create_policy(agent);
    const float row[] = {0, 1, 1, 0}, want[2][3] = {{0.2689F, 0.7311F, 0}, {0, 1, -FLT_MAX}};
    float action, scores[3];
    assert_ok(rlcore_policy_act_with_scores(policy, 1, NULL, row, &action, scores));
    assert_near(action, 1, 0);
    for (int32_t i = 0; i < 3; i++) assert_near(scores[i], want[values][i], i < 2 ? 1e-4 : 0);

    assert_ok(rlcore_policy_set(policy, "sample", "true"));
    if (values) assert_ok(rlcore_policy_set(policy, "sample_epsilon", "0.4"));
    double counts[2][3] = {{0}};
    for (int32_t i = 0; i < DRAWS; i++) {
        assert_ok(rlcore_agent_act(agent, 1, NULL, row, &action));
        assert_ok(rlcore_agent_observe(agent, 1, NULL, &(float){0}, NULL, &(uint8_t){RLCORE_END_TERMINATED}));
        counts[0][(int)action]++;
        assert_ok(rlcore_policy_act(policy, 1, NULL, row, &action));
        counts[1][(int)action]++;
    }
    for (int32_t who = 0; who < 2; who++) {
        assert_near(counts[who][0] / DRAWS, values ? 0.2 : 0.2689, 0.03);
        assert_near(counts[who][2], 0, 0);
    }
    assert_ok(rlcore_agent_learn(agent, 1, RLCORE_NO_LIMIT, NULL));
    if (!values && !is_clone(config)) assert_near(metric(agent, "entropy"), 0.5822, 1e-4);
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        case_test(noise_is_centred_scaled_and_independent),
        case_test(the_warm_up_covers_the_whole_range),
        case_test(random_actions_are_kept_up_for_the_same_share_of_steps),
        case_test(drifting_noise_lasts_until_the_episode_ends),
        case_test(an_output_past_the_bounds_gives_the_bound),
        case_test(a_value_with_equal_bounds_is_constant),
        case_test(learning_is_in_the_unit_range_whatever_the_bounds),
        case_test(a_squashed_action_is_scaled_after_its_tanh),
        case_test(a_masked_option_is_never_chosen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
