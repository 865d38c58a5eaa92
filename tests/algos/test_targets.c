/* What agents learn towards, on numbers that can be checked by hand. The networks here have no hidden layer. */
#include "base/maths.h"
#include "host/cases.h"

/* Holds the weights still, and makes an update due as soon as there is a step. */
#define STILL                                                                                                 \
    RAW_UNITS                                                                                                 \
    "learning_rate=0 critic_learning_rate=0 warmup_steps=0 update_interval=1 batch_size=32 epochs=1 "         \
    "lambda=1 n_step=3 unrolls_per_update=1 learn_entropy_weight=false entropy_weight=1e-12 epsilon_start=0 " \
    "epsilon_end=0 dueling=false"

typedef struct step {
    float reward;
    uint8_t end;
    float next_value, target; /* the first counts after a truncation or the last step */
} step;

typedef struct script {
    const char *gamma;
    int32_t count;
    step steps[3];
} script;

enum { GOES_ON, DIES, TIMES_OUT, BOTH };

static const script scripts[] = {
    {"0.9", 1, {{1, TIMES_OUT, 5, 5.5F}}},
    {"0.9", 1, {{1, DIES, 5, 1}}},
    {"0.9", 1, {{1, BOTH, 5, 1}}},
    {"1", 2, {{1, TIMES_OUT, 0, 1}, {100, DIES, 0, 100}}},
    {"0.5", 2, {{1, TIMES_OUT, 4, 3}, {51, DIES, 0, 51}}},
    {"0.5", 3, {{0, GOES_ON, 0, 0.5F}, {0, GOES_ON, 0, 1}, {1, GOES_ON, 2, 2}}},
    {"0.5", 3, {{1, GOES_ON, 0, 5}, {2, GOES_ON, 0, 8}, {4, GOES_ON, 16, 12}}},
    {"0.5", 2, {{1, GOES_ON, 0, 6}, {2, TIMES_OUT, 16, 10}}},
    {"0.5", 2, {{1, GOES_ON, 0, 2}, {2, DIES, 16, 2}}},
};

static void take_step(rlcore_agent *agent, const float *observation, float reward, const float *final, uint8_t end)
{
    float action[4];
    assert_ok(rlcore_agent_act(agent, 1, NULL, observation, action));
    assert_ok(rlcore_agent_observe(agent, 1, NULL, &reward, final, &end));
}

static double after_an_update(rlcore_agent *agent, const char *name)
{
    int32_t run;
    assert_ok(rlcore_agent_learn(agent, 1, RLCORE_NO_LIMIT, &run));
    assert_int_equal(run, 1);
    return metric(agent, name);
}

/* An agent whose every value is the observation itself, or NULL if it learns none. */
static rlcore_agent *create_transparent(rlcore_config *config)
{
    rlcore_agent *agent = create_agent(NULL, config);
    if (!learns_values(agent)) {
        rlcore_agent_destroy(agent);
        return NULL;
    }
    set_weights(agent, "", 0, NULL);
    if (has_setting(config, "dueling"))
        set_weights(agent, "q.weight", 3, (float[]){1, 1, 1});
    else
        set_weights(agent, "value.weight", 1, (float[]){1});
    return agent;
}

/* Each step's value is put 1 below its right target, so the squared error is 1 whichever steps are drawn. */
static double critic_loss(rlcore_config *config, const script *played)
{
    const bool whole_episodes = has_setting(config, "max_episode_steps");
    const char *const counts[] = {"", "rollout_steps=1 unroll_length=1", "rollout_steps=2 unroll_length=2",
                                  "rollout_steps=3 unroll_length=3"};
    int32_t episodes = 1;
    for (int32_t t = 0; t < played->count - 1; t++) episodes += played->steps[t].end != GOES_ON;
    if (played->count < 1 || played->count >= RLC_COUNT_OF(counts)) fail_test("a script has 1 to 3 steps");
    set_known(config, counts[played->count]);
    if (whole_episodes)
        assert_ok(rlcore_config_set(config, "episodes_per_update", (char[]){(char)('0' + episodes), 0}));
    assert_ok(rlcore_config_set(config, "gamma", played->gamma));
    rlcore_agent *agent = create_transparent(config);
    if (!agent) return -1;

    const step *last = &played->steps[played->count - 1];
    for (const step *each = played->steps; each <= last; each++)
        take_step(agent, &(float){each->target - 1}, each->reward, &each->next_value,
                  each == last && whole_episodes && !each->end ? TIMES_OUT : each->end);
    if (!last->end && !whole_episodes) take_step(agent, &last->next_value, 0, NULL, GOES_ON);
    double loss = after_an_update(agent, "updates");
    if (rlcore_agent_metric(agent, "value_loss", &loss) && rlcore_agent_metric(agent, "critic_loss", &loss))
        loss = metric(agent, "loss");
    rlcore_agent_destroy(agent);
    return loss;
}

/* Algorithms differ in factors of 2, and in summing or averaging, so the loss is set against plain errors of 1. */
static void check_script(rlcore_config *config, const script *played, float unit_reward)
{
    const step unit = {unit_reward, DIES, 0, 1};
    const double want = critic_loss(config, &(script){"0", played->count, {unit, unit, unit}});
    if (want < 0) return;
    assert_true(want >= 0.5 && want <= 2);
    assert_near(critic_loss(config, played), want, 1e-4);
}

EVERY_ALGORITHM(every_critic_has_the_right_targets, "observation_shape=1 hidden=")
{
    set_known(config, STILL);
    for (int32_t i = 0; i < RLC_COUNT_OF(scripts); i++) check_script(config, &scripts[i], 1);
}

EVERY_ALGORITHM(rewards_are_scaled_and_then_clipped, "observation_shape=1 hidden= reward_scale=4 reward_clip=6")
{
    set_known(config, STILL);
    check_script(config, &(script){"0.5", 2, {{-9, GOES_ON, 0, -4}, {1, DIES, 0, 4}}}, 0.25F);
}

EVERY_ALGORITHM(values_are_in_the_hosts_units_through_both_normalisers,
                "observation_shape=1 hidden= gamma=0 reward_scale=2")
{
    /* 48 steps fill two blocks of the normalisers' windows, so only the second counts. */
    set_known(config, STILL " rollout_steps=48 unroll_length=48 episodes_per_update=48 normalise_observations=true "
                            "normalise_rewards=true");
    for (int32_t centred = 0; centred < 2; centred++) {
        assert_ok(rlcore_config_set(config, "centre_returns", centred ? "true" : "false"));
        rlcore_agent *agent = create_transparent(config);
        if (!agent) return;
        for (int32_t i = 0; i < 48; i++) take_step(agent, &(float){i % 2 ? 90.0F : 110.0F}, i % 2 ? 1 : 7, NULL, DIES);
        after_an_update(agent, "updates");
        /* The inputs are 0, 1 and, once clipped, 10 deviations out. */
        float values[3];
        assert_ok(rlcore_agent_values(agent, 3, (float[]){100, 110, 900}, values));
        /* The rewards' mean is 4, their deviation 3 and their root mean square 5. The mean was a running one. */
        const double size = values[1] - values[0];
        assert_near(values[0], centred ? 4 : 0, 1e-5);
        assert_near(size, centred ? 3 : 5, centred ? 0.1 : 1e-5);
        assert_near(values[2], values[0] + 10 * size, 1e-4);
        rlcore_agent_destroy(agent);
    }
}

static void the_policy_gradient_weighs_each_step_by_its_return(void **unused)
{
    (void)unused;
    /* Returns 2 and 2 and then, in the next episode, 100. Each action had probability 1/2. */
    rlcore_agent *agent = make_agent(
        NULL, "reinforce",
        RAW_UNITS "observation_shape=1 discrete_actions=2 gamma=0.5 episodes_per_update=2 normalise_advantages=false");
    const float zero = 0;
    take_step(agent, &zero, 1, NULL, GOES_ON);
    take_step(agent, &zero, 2, &(float){16}, TIMES_OUT);
    take_step(agent, &zero, 100, NULL, DIES);
    assert_near(after_an_update(agent, "policy_loss"), RLC_LOG_2 * 104 / 3, 1e-4);
    rlcore_agent_destroy(agent);
}

static void a_stale_step_counts_by_its_ratio_until_the_policy_has_moved_its_way(void **unused)
{
    (void)unused;
    for (int32_t trial = 0; trial < 4; trial++) {
        const int32_t weighted = trial / 2, likelier = trial % 2;
        rlcore_agent *agent =
            make_agent(NULL, "reinforce",
                       RAW_UNITS "observation_shape=1 discrete_actions=2 hidden= "
                                 "episodes_per_update=1 normalise_advantages=false importance_weights=%d",
                       weighted);
        float action, logits[2] = {0};
        assert_ok(rlcore_agent_act(agent, 1, NULL, &(float){0}, &action));
        assert_ok(rlcore_agent_observe(agent, 1, NULL, &(float){1}, NULL, &(uint8_t){DIES}));
        /* From 1/2 to 3/4 or 1/4. */
        logits[(int)action] = likelier ? logf(3) : -logf(3);
        set_weights(agent, "action.bias", 2, logits);
        const double weight = !weighted ? 1 : likelier ? 0 : 0.5;
        assert_near(after_an_update(agent, "policy_loss"), -weight * log(likelier ? 0.75 : 0.25), 1e-5);
        rlcore_agent_destroy(agent);
    }
}

static void dqn_widens_gaps_below_the_best_allowed_value(void **unused)
{
    (void)unused;
    rlcore_agent *agent =
        make_agent(NULL, "dqn",
                   RAW_UNITS "observation_shape=1 discrete_actions=3 action_mask=true hidden= "
                             "dueling=false action_gap=0.25 loss=mse warmup_steps=0 update_interval=1");
    set_weights(agent, "", 0, NULL);
    set_weights(agent, "q.weight", 3, (float[]){1, 3, 100});
    assert_ok(rlcore_agent_act(agent, 1, NULL, (float[]){1, 1, 1, 0}, &(float){0}));
    assert_ok(rlcore_agent_override(agent, 1, NULL, &(float){0}));
    assert_ok(rlcore_agent_observe(agent, 1, NULL, &(float){5}, NULL, &(uint8_t){DIES}));
    assert_near(after_an_update(agent, "loss"), pow(1 - (5 - 0.25 * (3 - 1)), 2), 1e-4);
    rlcore_agent_destroy(agent);
}

static void pqn_blends_rewards_with_the_best_allowed_values_and_widens_gaps(void **unused)
{
    (void)unused;
    rlcore_agent *agent = make_agent(NULL, "pqn",
                                     RAW_UNITS "observation_shape=1 discrete_actions=3 action_mask=true hidden= "
                                               "dueling=false gamma=0.5 lambda=0.25 action_gap=0.5 rollout_steps=2");
    set_weights(agent, "", 0, NULL);
    set_weights(agent, "q.weight", 3, (float[]){1, 2, 100});
    /* The third option is never allowed, so Q(s, .) is s and 2 s, and V(s) is 2 s. */
    const float rows[][4] = {{1, 1, 1, 0}, {4, 1, 1, 0}, {8, 1, 1, 0}}, rewards[] = {3, 6};
    const double last_return = 6 + 0.5 * 16, returns[] = {3 + 0.5 * (0.75 * 8 + 0.25 * last_return), last_return};
    double loss = 0, shortfalls = 0;
    for (int32_t t = 0; t < 2; t++) {
        float action;
        do { /* the first step takes the worse option, so that there is a gap to widen */
            if (t == 0) assert_ok(rlcore_agent_reset(agent, 1, NULL));
            assert_ok(rlcore_agent_act(agent, 1, NULL, rows[t], &action));
        } while (t == 0 && action != 0);
        assert_ok(rlcore_agent_observe(agent, 1, NULL, &rewards[t], rows[t + 1], &(uint8_t){t ? TIMES_OUT : GOES_ON}));
        const double q = (action + 1) * rows[t][0], shortfall = 2 * rows[t][0] - q;
        loss += pow(q - (returns[t] - 0.5 * shortfall), 2) / 4;
        shortfalls += shortfall;
    }
    assert_true(shortfalls > 0);
    assert_near(after_an_update(agent, "loss"), loss, 1e-4);
    rlcore_agent_destroy(agent);
}

static void pqn_acts_and_ships_with_an_average_of_its_weights(void **unused)
{
    (void)unused;
    rlcore_agent *agent = make_agent(NULL, "pqn",
                                     RAW_UNITS "observation_shape=1 discrete_actions=2 hidden= dueling=false tau=0.25 "
                                               "optimizer=sgd learning_rate=0.1 rollout_steps=1 epochs=1");
    set_weights(agent, "", 0, NULL);
    float average[2] = {0}, latest[2], got[2], action;
    for (int32_t update = 0; update < 10; update++) {
        assert_ok(rlcore_agent_act(agent, 1, NULL, &(float){0}, &action));
        assert_ok(rlcore_agent_observe(agent, 1, NULL, &(float){1}, NULL, &(uint8_t){DIES}));
        assert_near(after_an_update(agent, "updates"), update + 1, 0);
        get_weights(agent, "policy_latest.q.bias", 2, latest);
        for (int32_t i = 0; i < 2; i++)
            average[i] += fmaxf(0.25F, 2 / (2.0F + (float)update)) * (latest[i] - average[i]);
    }
    assert_true(latest[0] + latest[1] > average[0] + average[1] + 0.05);
    rlcore_policy *policy = create_policy(agent);
    assert_ok(rlcore_policy_act_with_scores(policy, 1, NULL, &(float){0}, &action, got));
    for (int32_t i = 0; i < 2; i++) assert_near(got[i], average[i], 1e-5);

    assert_ok(rlcore_agent_adopt_policy(agent, policy));
    get_weights(agent, "policy_latest.q.bias", 2, latest);
    for (int32_t i = 0; i < 2; i++) assert_near(latest[i], average[i], 1e-5);

    /* AdamW's default would swamp a gradient. */
    char decay[16];
    assert_ok(rlcore_config_get(rlcore_agent_config(agent), "weight_decay", decay, sizeof decay));
    assert_string_equal(decay, "0");
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
}

static rlcore_agent *create_dqn(const char *settings)
{
    rlcore_config *config = make_config(NULL, "dqn", "observation_shape=1 discrete_actions=3 hidden= gamma=1");
    set_known(config, STILL);
    assert_ok(rlcore_config_set_many(config, settings));
    rlcore_agent *agent = create_agent(NULL, config);
    rlcore_config_destroy(config);
    set_weights(agent, "", 0, NULL);
    return agent;
}

static void double_q_chooses_online_and_values_by_the_target(void **unused)
{
    (void)unused;
    for (int32_t twice = 0; twice < 2; twice++) {
        rlcore_agent *agent = create_dqn(twice ? "double_q=true" : "double_q=false");
        set_weights(agent, "policy.q.weight", 2, (float[]){1, 2});
        set_weights(agent, "policy_target.q.weight", 2, (float[]){5, 3});
        take_step(agent, &(float){0}, 0, &(float){1}, TIMES_OUT);
        assert_near(after_an_update(agent, "loss"), twice ? 3 * 3 : 5 * 5, 1e-5);
        rlcore_agent_destroy(agent);
    }
}

static void the_targets_maximum_is_over_the_next_steps_allowed_options(void **unused)
{
    (void)unused;
    for (int32_t twice = 0; twice < 2; twice++) {
        rlcore_agent *agent = create_dqn(twice ? "action_mask=true double_q=true" : "action_mask=true double_q=false");
        set_weights(agent, "q.bias", 3, (float[]){0, 1, 100});
        take_step(agent, (float[]){0, 1, 0, 0}, 2, (float[]){0, 1, 1, 0}, TIMES_OUT);
        assert_near(after_an_update(agent, "loss"), (2 + 1) * (2 + 1), 1e-5);
        rlcore_agent_destroy(agent);
    }
}

static void dueling_adds_centred_advantages_to_a_value(void **unused)
{
    (void)unused;
    rlcore_agent *agent = create_dqn("dueling=true");
    set_weights(agent, "q.bias", 3, (float[]){1, 2, 6});
    set_weights(agent, "state_value.bias", 1, (float[]){10});
    take_step(agent, &(float){0}, 11, NULL, DIES);
    assert_near(after_an_update(agent, "mean_q"), 13, 1e-5);
    assert_near(metric(agent, "loss"), 4, 1e-4);
    rlcore_agent_destroy(agent);
}

static void the_huber_loss_is_linear_past_delta(void **unused)
{
    (void)unused;
    for (int32_t wide = 0; wide < 2; wide++) {
        rlcore_agent *agent = create_dqn(wide ? "loss=huber huber_delta=4" : "loss=huber huber_delta=2");
        take_step(agent, &(float){0}, 3, NULL, DIES);
        assert_near(after_an_update(agent, "loss"), wide ? 4.5 : 4, 1e-5);
        rlcore_agent_destroy(agent);
    }
}

static void priorities_bias_the_draws_and_weights_undo_it(void **unused)
{
    (void)unused;
    for (int32_t beta = 0; beta < 2; beta++) {
        rlcore_agent *agent =
            create_dqn(beta ? "prioritised_replay=true priority_alpha=0.5 batch_size=20000 priority_beta=1"
                            : "prioritised_replay=true priority_alpha=0.5 batch_size=20000 priority_beta=0");
        take_step(agent, &(float){0}, 1, NULL, DIES);
        take_step(agent, &(float){0}, 4, NULL, DIES);
        assert_near(after_an_update(agent, "loss"), (1 + 16) / 2.0, 0.2);
        /* The priorities are now 1 and 2, and with beta 1 the weights are 1 and 1/2. */
        assert_near(after_an_update(agent, "loss"), (1 + 2 * 16 * (beta ? 0.5 : 1)) / 3, 0.2);
        rlcore_agent_destroy(agent);
    }
}

static void dqn_replays_the_newer_step_more_often(void **unused)
{
    (void)unused;
    for (int32_t recent = 0; recent < 2; recent++) {
        rlcore_agent *agent = create_dqn(recent ? "batch_size=20000" : "batch_size=20000 recent_replay=false");
        take_step(agent, &(float){0}, 0, NULL, DIES);
        take_step(agent, &(float){0}, 1, NULL, DIES);
        assert_near(after_an_update(agent, "loss"), recent ? 0.75 : 0.5, 0.02);
        rlcore_agent_destroy(agent);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        case_test(every_critic_has_the_right_targets),
        case_test(rewards_are_scaled_and_then_clipped),
        case_test(values_are_in_the_hosts_units_through_both_normalisers),
        cmocka_unit_test(the_policy_gradient_weighs_each_step_by_its_return),
        cmocka_unit_test(a_stale_step_counts_by_its_ratio_until_the_policy_has_moved_its_way),
        cmocka_unit_test(dqn_widens_gaps_below_the_best_allowed_value),
        cmocka_unit_test(pqn_blends_rewards_with_the_best_allowed_values_and_widens_gaps),
        cmocka_unit_test(pqn_acts_and_ships_with_an_average_of_its_weights),
        cmocka_unit_test(double_q_chooses_online_and_values_by_the_target),
        cmocka_unit_test(the_targets_maximum_is_over_the_next_steps_allowed_options),
        cmocka_unit_test(dueling_adds_centred_advantages_to_a_value),
        cmocka_unit_test(the_huber_loss_is_linear_past_delta),
        cmocka_unit_test(priorities_bias_the_draws_and_weights_undo_it),
        cmocka_unit_test(dqn_replays_the_newer_step_more_often),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
