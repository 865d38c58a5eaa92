/* A setting that would have no effect is refused, unless it comes from a preset or a saved file. */
#include "base/config.h"
#include "base/maths.h"
#include "host/cases.h"

#include <string.h>

#define CHOICE "discrete_actions=2 "
#define AMOUNT "action_low=0 action_high=1 "

static const rlcore_status bad = RLCORE_ERROR_ARGUMENT;

/* Destroys the config. */
static rlcore_status try_agent(rlcore_config *config)
{
    rlcore_agent *agent;
    set_known(config, "observation_shape=1 replay_size=100");
    const rlcore_status forecast = rlcore_agent_bytes_needed(NULL, config, &(int64_t){0});
    const rlcore_status status = rlcore_agent_create(NULL, config, &agent);
    assert_int_equal(forecast, status);
    rlcore_agent_destroy(agent);
    rlcore_config_destroy(config);
    return status;
}

static void an_agent_refuses_a_setting_until_what_it_needs_is_set(void **unused)
{
    (void)unused;
    static const struct {
        const char *algorithm, *idle, *words, *remedy;
    } cases[] = {
        {"dqn", CHOICE "momentum=0.9", "momentum is \"0.9\", but has no effect unless optimizer is sgd",
         "optimizer=sgd"},
        {"dqn", CHOICE "optimizer=sgd beta1=0.5", "optimizer is adam or optimizer is adamw", "optimizer=adamw"},
        {"dqn", CHOICE "beta2=0.5 optimizer=rmsprop", "beta2", "optimizer=adam"},
        {"dqn", CHOICE "optimizer=sgd optimizer_eps=0.1", "optimizer is not sgd", "optimizer=rmsprop"},
        {"dqn", CHOICE "rmsprop_decay=0.5", "rmsprop_decay", "optimizer=rmsprop"},
        {"dqn", CHOICE "eps_inside_root=true", "eps_inside_root", "optimizer=rmsprop"},
        {"dqn", CHOICE "huber_delta=2", "loss is huber", "loss=huber"},
        {"dqn", CHOICE "priority_alpha=1", "priority_alpha", "prioritised_replay=true"},
        {"dqn", CHOICE "priority_beta=1", "priority_beta", "prioritised_replay=true"},
        {"dqn", CHOICE "epsilon_decay=0.99", "epsilon_decay", "epsilon_schedule=exponential"},
        {"dqn", CHOICE "epsilon_unit=episodes", "epsilon_duration is not 0", "epsilon_duration=9"},
        {"dqn", CHOICE "leaky_slope=0.2", "leaky_slope", "activation=leaky_relu"},
        {"ppo", CHOICE "leaky_slope=0.2", "leaky_slope", "critic_activation=leaky_relu"},
        {"ppo", CHOICE "learning_rate_schedule=exponential", "learning_rate_end is not 1", "learning_rate_end=0.1"},
        {"ppo", CHOICE "learning_rate_end=0 learning_rate_half_life=5", "half_life", "learning_rate_half_life=0"},
        {"ppo", CHOICE "critic_hidden=8 shared_network=true", "shared_network is false", "shared_network=false"},
        {"impala", CHOICE "critic_activation=sigmoid lstm_size=4", "lstm_size is 0", "critic_activation=relu"},
        {"vpg", CHOICE "baseline=mean critic_learning_rate=1", "baseline is value", "baseline=value"},
        {"vpg", CHOICE "baseline=mean critic_layer_norm=true", "critic_layer_norm", "baseline=value"},
        {"vpg", CHOICE "baseline=mean lambda=0.5", "lambda", "baseline=value"},
        {"td3", AMOUNT "noise_theta=0.5", "noise_theta", "noise_type=ornstein_uhlenbeck"},
        {"sac", AMOUNT "learn_entropy_weight=false target_entropy=1", "target_entropy", "learn_entropy_weight=true"},
    };
    for (int32_t i = 0; i < RLC_COUNT_OF(cases); i++) {
        assert_refused(try_agent(make_config(NULL, cases[i].algorithm, "%s", cases[i].idle)), bad, cases[i].words);
        assert_ok(try_agent(make_config(NULL, cases[i].algorithm, "%s %s", cases[i].idle, cases[i].remedy)));
    }
}

static void a_saved_file_or_a_preset_may_hold_such_settings(void **unused)
{
    (void)unused;
    rlcore_config *idle = make_config(NULL, "dqn", CHOICE "momentum=0.9"), *config = make_config(NULL, "dqn", " ");
    char json[RLCORE_TEXT_CAPACITY];
    assert_ok(rlcore_config_get_json(idle, json, sizeof json, &(int32_t){0}));
    rlcore_config_destroy(idle);
    assert_ok(rlcore_config_set_json(config, json));
    assert_ok(rlcore_config_set(config, "momentum", "0.90"));
    assert_ok(try_agent(config));

    config = make_config(NULL, "dqn", CHOICE);
    assert_ok(rlcore_config_set_json(config, "{\"momentum\": 0.9}"));
    assert_refused(try_agent(config), bad, "momentum");

    for (int32_t i = 0; rlcore_preset_name(i); i++) {
        rlcore_config *trainer_config;
        assert_ok(rlcore_preset_load(NULL, rlcore_preset_name(i), &config, &trainer_config));
        assert_ok(rlcore_config_set_many(config, "optimizer=sgd learning_rate_end=1"));
        assert_ok(rlcore_config_set(trainer_config, "mark_on", "none"));
        assert_ok(rlc_check_needs(config));
        assert_ok(rlc_check_needs(trainer_config));
        rlcore_config_destroy(config);
        rlcore_config_destroy(trainer_config);
    }
}

static void a_live_agent_refuses_only_what_can_never_act(void **unused)
{
    (void)unused;
    rlcore_agent *agent = make_agent(NULL, "td3", "observation_shape=1 replay_size=100 " AMOUNT);
    assert_refused(rlcore_agent_set(agent, "noise_theta", "0.5"), bad, "noise_type is ornstein_uhlenbeck");
    double theta;
    assert_ok(rlcore_config_get_number(rlcore_agent_config(agent), "noise_theta", &theta));
    assert_near(theta, 0.15, 0);
    assert_ok(rlcore_agent_set(agent, "noise_theta", "0.15"));
    assert_ok(rlcore_agent_set(agent, "learning_rate_schedule", "exponential"));
    assert_ok(rlcore_agent_set(agent, "learning_rate_end", "0.5"));
    rlcore_agent_destroy(agent);
}

EVERY_ALGORITHM(a_policy_takes_only_its_own_kind_of_exploration, "")
{
    rlcore_agent *agent = create_agent(NULL, config);
    rlcore_policy *policy = create_policy(agent);
    const char *const keys[] = {"sample_epsilon", "sample_noise"}, *const defaults[] = {"0.05", "0.1"};
    const bool takes[] = {has_setting(config, "epsilon_end"), has_setting(config, "noise")};
    for (int32_t i = 0; i < 2; i++) {
        if (takes[i])
            assert_ok(rlcore_policy_set(policy, keys[i], "0.5"));
        else
            assert_refused(rlcore_policy_set(policy, keys[i], "0.5"), bad, "no effect unless algorithm is");
        char value[16];
        assert_ok(rlcore_config_get(rlcore_policy_config(policy), keys[i], value, sizeof value));
        assert_string_equal(value, takes[i] ? "0.5" : defaults[i]);
        assert_ok(rlcore_policy_set(policy, keys[i], defaults[i]));
    }
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
}

static void pqns_weight_decay_suits_its_optimizer_unless_it_is_set(void **unused)
{
    (void)unused;
    static const struct {
        const char *settings;
        double decay;
    } cases[] = {{"", 0.06}, {"weight_decay=0", 0}, {"optimizer=adam", 0}, {"optimizer=adam weight_decay=0.06", 0.06}};
    for (int32_t i = 0; i < RLC_COUNT_OF(cases); i++) {
        rlcore_config *config = make_config(NULL, "pqn", "observation_shape=1 " CHOICE "%s", cases[i].settings);
        rlcore_agent *agent = create_agent(NULL, config);
        double decay;
        assert_ok(rlcore_agent_set(agent, "tau", "0.01")); /* a change suits the settings again */
        assert_ok(rlcore_config_get_number(rlcore_agent_config(agent), "weight_decay", &decay));
        assert_near(decay, cases[i].decay, 0);
        rlcore_agent_destroy(agent);
        rlcore_config_destroy(config);
    }
}

static void a_trainer_refuses_a_mark_on_nothing(void **unused)
{
    (void)unused;
    rlcore_config *agent_config = make_config(NULL, "ppo", "hidden=4"), *config;
    rlcore_trainer *trainer;
    assert_ok(rlcore_trainer_config_create(NULL, &config));
    assert_ok(rlcore_config_set_many(config, "env=CartPole-v1 max_steps=10 final_episodes=1 mark=475"));
    assert_refused(rlcore_trainer_create(NULL, agent_config, config, NULL, &trainer), bad, "mark_on is not none");
    assert_ok(rlcore_config_set(config, "mark", "0"));
    assert_ok(rlcore_trainer_create(NULL, agent_config, config, NULL, &trainer));
    assert_ok(rlcore_trainer_set(trainer, "mark", "475"));
    assert_refused(rlcore_trainer_run(trainer, NULL, NULL), bad, "mark_on is not none");
    assert_ok(rlcore_trainer_set(trainer, "mark_on", "eval_return"));
    assert_ok(rlcore_trainer_run(trainer, NULL, NULL));
    assert_ok(rlcore_trainer_set(trainer, "mark_on", "none"));
    assert_ok(rlcore_trainer_run(trainer, NULL, NULL));
    rlcore_trainer_destroy(trainer);
    rlcore_config_destroy(config);
    rlcore_config_destroy(agent_config);
}

static void networks_and_optimizers_refuse_too(void **unused)
{
    (void)unused;
    rlcore_config *config;
    assert_ok(rlcore_network_config_create(NULL, &config));
    assert_ok(rlcore_config_set_many(config, "input_shape=1 leaky_slope=0.2"));
    assert_refused(rlcore_network_create(NULL, config, &(rlcore_network *){0}), bad, "activation is leaky_relu");
    rlcore_config_destroy(config);
    assert_ok(rlcore_optimizer_config_create(NULL, &config));
    assert_ok(rlcore_config_set(config, "momentum", "0.9"));
    assert_refused(rlcore_optimizer_create(NULL, config, &(rlcore_optimizer *){0}), bad, "optimizer is sgd");
    rlcore_config_destroy(config);
}

static void a_context_in_use_keeps_its_settings(void **unused)
{
    (void)unused;
    static const char *const cases[][3] = {
        {"threads", "1", "2"}, {"kernels", "auto", "portable"}, {"blas", "off", "large"}};
    for (int32_t i = 0; i < RLC_COUNT_OF(cases); i++) {
        const char *key = cases[i][0];
        rlcore_context *context;
        rlcore_policy *policy;
        assert_ok(rlcore_context_create(NULL, &context));
        rlcore_config *config = make_config(context, "ppo", "observation_shape=1 " CHOICE);
        rlcore_agent *agent = create_agent(context, config);
        assert_refused(rlcore_context_set(context, key, cases[i][2]), RLCORE_ERROR_ORDER, "context is in use");
        assert_ok(rlcore_context_set(context, key, cases[i][1]));
        assert_ok(rlcore_policy_create(context, agent, &policy));
        rlcore_agent_destroy(agent);
        assert_refused(rlcore_context_set(context, key, cases[i][2]), RLCORE_ERROR_ORDER, key);
        rlcore_policy_destroy(policy);
        assert_ok(rlcore_context_set(context, key, cases[i][2]));
        rlcore_config_destroy(config);
        rlcore_context_destroy(context);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_agent_refuses_a_setting_until_what_it_needs_is_set),
        cmocka_unit_test(a_saved_file_or_a_preset_may_hold_such_settings),
        cmocka_unit_test(a_live_agent_refuses_only_what_can_never_act),
        case_test(a_policy_takes_only_its_own_kind_of_exploration),
        cmocka_unit_test(pqns_weight_decay_suits_its_optimizer_unless_it_is_set),
        cmocka_unit_test(a_trainer_refuses_a_mark_on_nothing),
        cmocka_unit_test(networks_and_optimizers_refuse_too),
        cmocka_unit_test(a_context_in_use_keeps_its_settings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
