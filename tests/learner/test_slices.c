/* Under a time budget a large network's chunks and steps are cut into slices, which changes no result. */
#include "agent/agent.h"
#include "base/maths.h"
#include "host/harness.h"

enum { SLOTS = 4, MOST_ROW_FLOATS = 512 };

static const char *const cases[][2] = {
    {"dqn", "observation_shape=4,20,20 observation_type=byte discrete_actions=3 torso=16x3p,64x3s2 hidden=64 "
            "batch_size=12 chunk_size=6 warmup_steps=8 update_interval=4 replay_size=50"},
    {"ppo", "observation_shape=2,12,12 discrete_actions=3 torso=deep hidden=70 lstm_size=8 unroll_length=4 "
            "rollout_steps=12 epochs=1 batch_size=12"},
    {"td3", "observation_shape=3 action_low=-1 action_high=1 hidden=320,320 critic_layer_norm=false batch_size=96 "
            "shards=2 warmup_steps=8 update_interval=4 replay_size=50 policy_delay=1"},
};

static rlcore_agent *agent_with_an_update_due(int32_t index)
{
    rlcore_agent *agent = make_agent(NULL, cases[index][0], "slots=%d %s", SLOTS, cases[index][1]);
    rlc_random random = rlc_random_seeded(1, 0);
    while (metric(agent, "due_updates") == 0) {
        float rows[SLOTS * MOST_ROW_FLOATS], actions[SLOTS];
        rlc_random_normals(&random, RLC_COUNT_OF(rows), rows);
        assert_ok(rlcore_agent_act(agent, SLOTS, NULL, rows, actions));
        assert_ok(rlcore_agent_observe(agent, SLOTS, NULL, rows, NULL, (uint8_t[SLOTS]){0}));
    }
    return agent;
}

static uint64_t hash_of_a_whole_update(int32_t index)
{
    rlcore_agent *agent = agent_with_an_update_due(index);
    assert_ok(rlcore_agent_learn(agent, 1, RLCORE_NO_LIMIT, NULL));
    const uint64_t hash = state_hash(agent);
    rlcore_agent_destroy(agent);
    return hash;
}

typedef enum stage { FORWARD, BACKWARD, STEP, STAGES } stage;

static stage stage_of(const rlcore_agent *agent)
{
    const rlc_learner *learner = agent->learner;
    if (learner->driver.slices.done) return learner->driver.slices.next ? BACKWARD : FORWARD;
    return rlc_optimizer_is_stepping(learner->optimizers[0]) ? STEP : STAGES;
}

static void slices_add_up_to_the_whole(void **unused)
{
    (void)unused;
    for (int32_t index = 0; index < RLC_COUNT_OF(cases); index++) {
        rlcore_agent *agent = agent_with_an_update_due(index);
        int32_t pauses[STAGES + 1] = {0};
        while (metric(agent, "updates") == 0) {
            run_one_piece(agent);
            pauses[stage_of(agent)]++;
            /* A prediction must not disturb the paused tape. */
            assert_ok(rlcore_agent_values(agent, 1, (float[MOST_ROW_FLOATS]){0}, &(float){0}));
        }
        for (stage each = 0; each < STAGES; each++)
            if (pauses[each] < 2) fail_test("%s pauses %d times in stage %d", cases[index][0], pauses[each], each);
        assert_int_equal(state_hash(agent), hash_of_a_whole_update(index));
        rlcore_agent_destroy(agent);
    }
}

static rlcore_agent *reloaded(rlcore_agent *agent)
{
    enum { CAPACITY = 16 << 20 };
    char *bytes = malloc(CAPACITY);
    int64_t size;
    assert_ok(rlcore_agent_save_memory(agent, 0, bytes, CAPACITY, &size));
    rlcore_agent_destroy(agent);
    assert_ok(rlcore_agent_load_memory(NULL, bytes, size, &agent));
    free(bytes);
    return agent;
}

static void a_paused_update_goes_on_after_a_load_or_with_no_budget(void **unused)
{
    (void)unused;
    for (int32_t index = 0; index < RLC_COUNT_OF(cases); index++) {
        const uint64_t want = hash_of_a_whole_update(index);
        for (int32_t trial = 0; trial < 2 * STAGES; trial++) {
            rlcore_agent *agent = agent_with_an_update_due(index);
            for (int32_t seen = 0; seen < 2; seen += stage_of(agent) == (stage)(trial / 2)) {
                assert_true(metric(agent, "updates") == 0);
                run_one_piece(agent);
            }
            if (trial % 2) agent = reloaded(agent);
            assert_ok(rlcore_agent_learn(agent, 1, RLCORE_NO_LIMIT, NULL));
            assert_int_equal(state_hash(agent), want);
            rlcore_agent_destroy(agent);
        }
    }
}

static void adopting_a_policy_gives_a_paused_update_up(void **unused)
{
    (void)unused;
    for (stage wanted = 0; wanted < STAGES; wanted++) {
        rlcore_agent *agent = agent_with_an_update_due(0);
        rlcore_policy *policy = create_policy(agent);
        while (stage_of(agent) != wanted) run_one_piece(agent);
        assert_ok(rlcore_agent_adopt_policy(agent, policy));
        assert_int_equal(stage_of(agent), STAGES);
        rlcore_policy_destroy(policy);
        rlcore_agent_destroy(reloaded(agent));
    }
}

/* A loaded agent runs the pass again with the new value, so the one that was paused must too. */
static void a_setting_that_changes_in_a_paused_pass_still_resumes_exactly(void **unused)
{
    (void)unused;
    for (int32_t pieces = 1; pieces < 12; pieces++) {
        rlcore_agent *agent = agent_with_an_update_due(2);
        for (int32_t i = 0; i < pieces; i++) run_one_piece(agent);
        assert_ok(rlcore_agent_set(agent, "target_noise", "0.4"));
        rlcore_agent *twin = reloaded(agent);
        agent = agent_with_an_update_due(2);
        for (int32_t i = 0; i < pieces; i++) run_one_piece(agent);
        assert_ok(rlcore_agent_set(agent, "target_noise", "0.4"));
        assert_ok(rlcore_agent_learn(agent, 1, RLCORE_NO_LIMIT, NULL));
        assert_ok(rlcore_agent_learn(twin, 1, RLCORE_NO_LIMIT, NULL));
        assert_int_equal(weights_hash(agent), weights_hash(twin));
        rlcore_agent_destroy(twin);
        rlcore_agent_destroy(agent);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slices_add_up_to_the_whole),
        cmocka_unit_test(a_paused_update_goes_on_after_a_load_or_with_no_budget),
        cmocka_unit_test(a_setting_that_changes_in_a_paused_pass_still_resumes_exactly),
        cmocka_unit_test(adopting_a_policy_gives_a_paused_update_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
