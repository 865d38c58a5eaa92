/* Settings fix the bits, however many threads share the work. */
#include "base/maths.h"
#include "base/workers.h"
#include "host/cases.h"
#include "host/game.h"

#include "agent/agent.h"

static const char *const thread_counts[] = {"2", "3", "8", "16"};

static rlcore_context *context_with(const char *threads)
{
    rlcore_context *context;
    assert_ok(rlcore_context_create(NULL, &context));
    assert_ok(rlcore_context_set(context, "threads", threads));
    return context;
}

static void check_every_thread_count(rlcore_config *config)
{
    set_known(config, is_clone(config) ? "batch_size=50" : ""); /* an LSTM clones 40 rows at a time */
    const uint64_t alone = trained_hash(NULL, config);
    for (int32_t i = 0; i < RLC_COUNT_OF(thread_counts); i++) {
        rlcore_context *context = context_with(thread_counts[i]);
        assert_int_equal(trained_hash(context, config), alone);
        assert_true(rlc_workers_shared_nanoseconds(context->workers) > 0);
        rlcore_context_destroy(context);
    }
}

static void small_agents_have_the_same_bits_on_any_threads(void **unused)
{
    (void)unused;
    for_every_algorithm("shards=5 chunk_size=2", check_every_thread_count);
    for_some_algorithms("shards=3 lstm_size=4 action_mask=true chunk_size=6", check_every_thread_count);
    for_some_algorithms("shards=4 prioritised_replay=true", check_every_thread_count);
}

static uint64_t train_on(const char *threads, const char *algorithm, const char *env, const char *pairs)
{
    rlcore_context *context = context_with(threads);
    rlcore_config *config = make_config(context, algorithm, "%s", pairs), *settings;
    rlcore_trainer *trainer;
    assert_ok(rlcore_trainer_config_create(context, &settings));
    assert_ok(rlcore_config_set(settings, "env", env));
    assert_ok(rlcore_config_set_many(settings, "max_updates=6 eval_every=0 final_episodes=1 time_limit=7"));
    assert_ok(rlcore_trainer_create(context, config, settings, NULL, &trainer));
    assert_ok(rlcore_trainer_run(trainer, NULL, NULL));
    const uint64_t hash = state_hash(rlcore_trainer_agent(trainer));
    rlcore_trainer_destroy(trainer);
    rlcore_config_destroy(settings);
    rlcore_config_destroy(config);
    rlcore_context_destroy(context);
    return hash;
}

/* Large enough for default shards, and for sharing out actions, environments, listings, products and convolutions. */
static void large_runs_have_the_same_bits_on_any_threads(void **unused)
{
    (void)unused;
    static const char *const runs[][3] = {
        {"ppo", "CartPole-v1", "slots=200 rollout_steps=2000 batch_size=1000 epochs=1 activation=relu"},
        {"pqn", "CartPole-v1", "slots=200 rollout_steps=1200 batch_size=400 epochs=1 frame_stack=2"},
        {"sac", "Pendulum-v1", "slots=70 hidden=192,130 batch_size=100 warmup_steps=70 update_interval=35"},
        {"dqn", "CatchPixels-v0", "slots=5 torso=16x8s4,16x4s2 hidden=40 batch_size=8 warmup_steps=5 replay_size=50"},
    };
    for (int32_t run = 0; run < RLC_COUNT_OF(runs); run++) {
        const uint64_t alone = train_on("1", runs[run][0], runs[run][1], runs[run][2]);
        for (int32_t i = 0; i < RLC_COUNT_OF(thread_counts); i++)
            assert_int_equal(train_on(thread_counts[i], runs[run][0], runs[run][1], runs[run][2]), alone);
    }
}

static void the_default_shards_grow_with_an_update(void **unused)
{
    (void)unused;
    static const struct {
        const char *settings;
        int32_t shards;
    } cases[] = {{"batch_size=64", 1},     {"batch_size=256", 2},           {"batch_size=1024", 8},
                 {"batch_size=65536", 16}, {"batch_size=1024 hidden=4", 1}, {"batch_size=1024 shards=3", 3}};
    for (int32_t i = 0; i < RLC_COUNT_OF(cases); i++) {
        rlcore_agent *agent = make_agent(NULL, "ppo", "observation_shape=4 discrete_actions=2 %s", cases[i].settings);
        assert_int_equal(agent->learner->shards, cases[i].shards);
        rlcore_agent_destroy(agent);
    }
}

static void a_fault_on_another_thread_discards_the_update(void **unused)
{
    (void)unused;
    rlcore_context *context = context_with("3");
    rlcore_agent *agent = make_agent(context, "ppo",
                                     RAW_UNITS "observation_shape=1 discrete_actions=2 rollout_steps=12 "
                                               "batch_size=12 shards=3");
    const uint64_t before = weights_hash(agent);
    for (int32_t step = 0; step < 12; step++) {
        assert_ok(rlcore_agent_act(agent, 1, NULL, &(float){0}, &(float){0}));
        assert_ok(rlcore_agent_observe(agent, 1, NULL, &(float){step == 7 ? 1e30F : 0}, NULL, &(uint8_t){1}));
    }
    assert_refused(rlcore_agent_learn(agent, RLCORE_NO_LIMIT, RLCORE_NO_LIMIT, NULL), RLCORE_ERROR_NUMERIC, "loss");
    assert_int_equal(weights_hash(agent), before);
    rlcore_agent_destroy(agent);
    rlcore_context_destroy(context);
}

static void a_policy_names_the_first_bad_slot_on_any_threads(void **unused)
{
    (void)unused;
    enum { SLOTS = 256 };
    rlcore_context *context = context_with("3");
    rlcore_agent *agent = make_agent(NULL, "dqn", RAW_UNITS "observation_shape=1 discrete_actions=2 slots=%d", SLOTS);
    set_weights(agent, "weight", 1, (float[]){1e10F});
    rlcore_policy *policy;
    assert_ok(rlcore_policy_create(context, agent, &policy));
    const float rows[SLOTS] = {[130] = 1e30F, [250] = 1e30F};
    float actions[SLOTS];
    assert_refused(rlcore_policy_act(policy, SLOTS, NULL, rows, actions), RLCORE_ERROR_NUMERIC, "slot 130 ");
    assert_true(rlc_workers_shared_nanoseconds(context->workers) > 0);
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
    rlcore_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        case_test(small_agents_have_the_same_bits_on_any_threads),
        cmocka_unit_test(large_runs_have_the_same_bits_on_any_threads),
        cmocka_unit_test(the_default_shards_grow_with_an_update),
        cmocka_unit_test(a_fault_on_another_thread_discards_the_update),
        cmocka_unit_test(a_policy_names_the_first_bad_slot_on_any_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
