/* What reaches the network: stacked frames, bytes, standardised floats and an LSTM's memory. */
#include "agent/agent.h"
#include "host/cases.h"
#include "host/game.h"

#include <math.h>

/* A DQN whose three Q-values are its three inputs. */
static rlcore_agent *create_window(const char *settings)
{
    rlcore_agent *agent = make_agent(NULL, "dqn", RAW_UNITS "discrete_actions=3 hidden= replay_size=9 %s", settings);
    set_weights(agent, "q.bias", 0, NULL);
    set_weights(agent, "q.weight", 9, (float[]){1, 0, 0, 0, 1, 0, 0, 0, 1});
    return agent;
}

static void check_inputs(rlcore_policy *policy, int32_t slot, const void *row, float a, float b, float c)
{
    float action, inputs[3];
    assert_ok(rlcore_policy_act_with_scores(policy, 1, &slot, row, &action, inputs));
    assert_near(inputs[0], a, 1e-5);
    assert_near(inputs[1], b, 1e-5);
    assert_near(inputs[2], c, 1e-5);
}

static void a_stack_holds_only_its_own_slots_episode(void **unused)
{
    (void)unused;
    rlcore_agent *agent = create_window("observation_shape=1 frame_stack=3 slots=2");
    rlcore_policy *policy = create_policy(agent);
    check_inputs(policy, 1, &(float){1}, 1, 1, 1);
    check_inputs(policy, 1, &(float){2}, 1, 1, 2);
    check_inputs(policy, 0, &(float){7}, 7, 7, 7);
    check_inputs(policy, 1, &(float){3}, 1, 2, 3);
    check_inputs(policy, 1, &(float){4}, 2, 3, 4);
    assert_ok(rlcore_policy_reset(policy, 1, &(int32_t){1}));
    check_inputs(policy, 1, &(float){10}, 10, 10, 10);
    check_inputs(policy, 0, &(float){8}, 7, 7, 8);
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
}

static void bytes_are_scaled_and_extra_features_are_not_stacked(void **unused)
{
    (void)unused;
    typedef struct row {
        uint8_t pixel, padding[3];
        float speed;
    } row;
    rlcore_agent *agent = create_window("observation_shape=1 observation_type=byte extra_features=1 frame_stack=2");
    rlcore_policy *policy = create_policy(agent);
    check_inputs(policy, 0, &(row){255, {255, 255, 255}, -3}, 1, 1, -3);
    check_inputs(policy, 0, &(row){51, {0}, 4}, 1, 0.2F, 4);
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
}

static void a_policys_normaliser_is_frozen(void **unused)
{
    (void)unused;
    rlcore_agent *agent = create_window("observation_shape=3 normalise_observations=true");
    /* These fill three blocks of the window exactly. */
    for (int32_t i = 0; i < 16 + 32 + 64; i++) {
        assert_ok(rlcore_agent_act(agent, 1, NULL, (float[]){i % 2 ? 90 : 110, 1800, (float)(i % 2)}, &(float){0}));
        assert_ok(rlcore_agent_reset(agent, 1, NULL));
    }
    rlcore_policy *policy = create_policy(agent);
    for (int32_t i = 0; i < 1000; i++) check_inputs(policy, 0, (float[3]){0}, -10, 0, -1);
    check_inputs(policy, 0, (float[]){110, 1800, 0.5F}, 1, 0, 0);
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
}

/* With the weights held, a ratio other than 1 means that learning saw other frames, masks or memory than acting did. */
EVERY_FEATURE(ppo_replays_each_step_as_it_was_played)
{
    if (is_taught(config)) return;
    if (!has_setting(config, "clip_range")) return;
    set_known(config, "learning_rate=0 clip_range=1e-4 initialiser=he normalise_observations=false");
    game host = start_game(create_agent(NULL, config), 1);
    while (metric(host.agent, "updates") < 40) {
        play(&host, 1);
        assert_ok(rlcore_agent_learn(host.agent, 1, RLCORE_NO_LIMIT, NULL));
        assert_near(metric(host.agent, "clip_fraction"), 0, 0);
    }
    rlcore_agent_destroy(host.agent);
}

/* The same, since only ratios of 1 make the two forms of V-trace agree. */
EVERY_FEATURE(and_so_does_impala)
{
    if (is_taught(config)) return;
    if (!has_setting(config, "unclipped_vtrace")) return;
    set_known(config, "learning_rate=0 initialiser=he normalise_observations=false");
    game clipped = start_game(create_agent(NULL, config), 1);
    assert_ok(rlcore_config_set(config, "unclipped_vtrace", "true"));
    game unclipped = start_game(create_agent(NULL, config), 1);
    while (metric(clipped.agent, "updates") < 20) {
        play(&clipped, 1);
        play(&unclipped, 1);
        assert_int_equal(learn_all(clipped.agent), learn_all(unclipped.agent));
        const double want = metric(clipped.agent, "value_loss");
        assert_near(metric(unclipped.agent, "value_loss"), want, 1e-4 * want);
    }
    rlcore_agent_destroy(unclipped.agent);
    rlcore_agent_destroy(clipped.agent);
}

#define REMEMBERING RAW_UNITS "observation_shape=2 action_low=-9 action_high=9 hidden= lstm_size=1 initialiser=he"

static float answer(rlcore_agent *agent, float first, float second, float reward, uint8_t end)
{
    const float row[] = {first, second};
    float action;
    assert_ok(rlcore_agent_act(agent, 1, NULL, row, &action));
    assert_ok(rlcore_agent_observe(agent, 1, NULL, &reward, row, &end));
    return action;
}

SOME_ALGORITHMS(memory_lasts_exactly_as_long_as_the_episode, REMEMBERING " initial_deviation=1e-6")
{
    rlcore_agent *agent = create_agent(NULL, config);
    set_weights(agent, "weight_ih", 8, (float[]){1, 1, 1, 1, 1, 1, 1, 1});
    set_weights(agent, "action.weight", 1, &(float){1});
    const float fresh = answer(agent, 1, 1, 0, RLCORE_END_NONE);
    for (uint8_t end = 0; end < 3; end++) {
        assert_true(fabsf(answer(agent, 1, 1, 0, end) - fresh) > 1e-2);
        if (!end) assert_ok(rlcore_agent_reset(agent, 1, NULL));
        assert_near(answer(agent, 1, 1, 0, RLCORE_END_NONE), fresh, 1e-4);
    }
    rlcore_agent_destroy(agent);
}

/* Each episode uses an input of its own, so that input's weights show whose loss reached it. */
SOME_ALGORITHMS(no_gradient_flows_into_the_episode_before, REMEMBERING)
{
    if (is_clone(config)) return;
    set_known(config, "optimizer=sgd learning_rate=0.1 max_gradient_norm=0 normalise_advantages=false epochs=1 "
                      "rollout_steps=4 unroll_length=4 unrolls_per_update=1");
    float weights[2][8];
    for (int32_t trial = 0; trial < 2; trial++) {
        rlcore_agent *agent = create_agent(NULL, config);
        answer(agent, 1, 0, 0, RLCORE_END_NONE);
        answer(agent, 1, 0, 1, RLCORE_END_TERMINATED);
        answer(agent, 0, 1, 0, RLCORE_END_NONE);
        answer(agent, 0, 1, trial ? 5 : -5, RLCORE_END_TERMINATED);
        assert_int_equal(learn_all(agent), 1);
        get_weights(agent, "weight_ih", 8, weights[trial]);
        rlcore_agent_destroy(agent);
    }
    for (int32_t i = 0; i < 8; i++) assert_int_equal(weights[0][i] == weights[1][i], i % 2 == 0);
}

/* The input alternates between -1 and 1, and from the second rollout on it is higher by less than its deviation. */
static float normaliser_mean_after_a_small_shift(int32_t episode_length)
{
    rlcore_agent *agent = make_agent(NULL, "ppo", "observation_shape=1 discrete_actions=2 hidden=4 rollout_steps=256");
    for (int32_t step = 1; step <= 2048; step++) {
        const float input = (step % 2 ? -1.0F : 1.0F) + (step > 260 ? 0.5F : 0);
        const uint8_t end = step % episode_length ? RLCORE_END_NONE : RLCORE_END_TERMINATED;
        assert_ok(rlcore_agent_act(agent, 1, NULL, &input, &(float){0}));
        assert_ok(rlcore_agent_observe(agent, 1, NULL, &(float){1}, NULL, &end));
        learn_all(agent);
    }
    const float mean = agent->learner->encoder.normal[0];
    rlcore_agent_destroy(agent);
    return mean;
}

static void the_normaliser_settles_until_it_has_seen_many_episodes(void **unused)
{
    (void)unused;
    assert_near(normaliser_mean_after_a_small_shift(1000), 0.5, 0.05);
    assert_near(normaliser_mean_after_a_small_shift(2), 0, 0.05);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stack_holds_only_its_own_slots_episode),
        cmocka_unit_test(bytes_are_scaled_and_extra_features_are_not_stacked),
        cmocka_unit_test(a_policys_normaliser_is_frozen),
        case_test(ppo_replays_each_step_as_it_was_played),
        case_test(and_so_does_impala),
        case_test(memory_lasts_exactly_as_long_as_the_episode),
        case_test(no_gradient_flows_into_the_episode_before),
        cmocka_unit_test(the_normaliser_settles_until_it_has_seen_many_episodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
