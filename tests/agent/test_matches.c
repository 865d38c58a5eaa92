/* The bookkeeping of matches, the pool of past selves, and difficulty. */
#include "agent/agent.h"
#include "host/cases.h"

#include <stdlib.h>
#include <string.h>

#define PAIR "observation_shape=1 discrete_actions=3 players=2 slots=2 "
#define EAGER_POOL "pool_interval=20 pool_size=4 rollout_steps=16 hidden=8 "

static float move(rlcore_agent *agent, int32_t slot)
{
    float action;
    assert_ok(rlcore_agent_act(agent, 1, &slot, &(float){(float)slot}, &action));
    return action;
}

static void report(rlcore_agent *agent, float first, float second, uint8_t end)
{
    assert_ok(rlcore_agent_observe_matches(agent, 1, NULL, (float[]){first, second}, (float[]){7, 8}, &end));
}

/* The higher option wins. */
static void play_matches(rlcore_agent *agent, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        const float first = move(agent, 0), lead = (first - move(agent, 1)) / 2;
        report(agent, lead, -lead, RLCORE_END_TERMINATED);
        learn_all(agent);
    }
}

static const rlc_row *stored_row(const rlcore_agent *agent, float observation)
{
    const rlc_pool *pool = agent->algorithm->source->pool(agent->learner);
    for (int32_t row = 0; row < pool->touched; row++)
        if (*(const float *)rlc_pool_observation(pool, row) == observation) return rlc_pool_row(pool, row);
    fail_test("no row holds %g", observation);
    return NULL;
}

static void rewards_add_up_and_the_end_reaches_the_loser(void **unused)
{
    (void)unused;
    for (uint8_t end = RLCORE_END_TERMINATED; end <= RLCORE_END_TRUNCATED; end++) {
        rlcore_agent *agent = make_agent(NULL, "dqn", PAIR RAW_UNITS);
        move(agent, 0);
        report(agent, 1, 100, RLCORE_END_NONE); /* the second seat has no move to credit yet */
        move(agent, 1);
        report(agent, -4, 3, end);
        assert_near(stored_row(agent, 0)->reward, -3, 0);
        assert_near(stored_row(agent, 1)->reward, 3, 0);
        assert_int_equal(stored_row(agent, 0)->end, end);
        assert_int_equal(stored_row(agent, 1)->end, end);
        if (end == RLCORE_END_TRUNCATED) assert_true(stored_row(agent, 7) != stored_row(agent, 8));
        rlcore_agent_destroy(agent);
    }
}

static void a_bad_report_is_refused_and_changes_nothing(void **unused)
{
    (void)unused;
    rlcore_agent *agent = make_agent(NULL, "ppo", PAIR "slots=4"), *alone = make_agent(NULL, "ppo", PAIR "players=1");
    move(agent, 0), move(agent, 1);
    const uint64_t before = state_hash(agent);
    const float rewards[4] = {0};
    const uint8_t ends[2] = {0}, cut = RLCORE_END_TRUNCATED;
    const rlcore_status bad = RLCORE_ERROR_ARGUMENT;
    assert_refused(rlcore_agent_observe(agent, 1, NULL, rewards, NULL, ends), bad, "rlcore_agent_observe_matches");
    assert_refused(rlcore_agent_observe_matches(alone, 1, NULL, rewards, NULL, ends), bad, "players is 1");
    assert_refused(rlcore_agent_observe_matches(agent, 3, NULL, rewards, NULL, ends), bad, "count is 3");
    assert_refused(rlcore_agent_observe_matches(agent, 1, &(int32_t){2}, rewards, NULL, ends), bad, "matches[0] is 2");
    assert_refused(rlcore_agent_observe_matches(agent, 2, (int32_t[]){1, 1}, rewards, NULL, ends), bad, "twice");
    assert_refused(rlcore_agent_observe_matches(agent, 1, NULL, (float[]){1, NAN}, NULL, ends), bad, "slot 1");
    assert_refused(rlcore_agent_observe_matches(agent, 1, NULL, rewards, NULL, &cut), bad, "final_observations");
    assert_int_equal(state_hash(agent), before);
    rlcore_policy *policy;
    assert_refused(rlcore_policy_create_from_pool(NULL, agent, 0, &policy), bad, "the pool has 0 members");
    rlcore_agent_destroy(alone);
    rlcore_agent_destroy(agent);
}

static void a_past_selfs_steps_are_not_learned_from(void **unused)
{
    (void)unused;
    rlcore_agent *agent = make_agent(NULL, "ppo", PAIR EAGER_POOL "pool_share=1");
    play_matches(agent, 3);
    const double before = metric(agent, "steps");
    play_matches(agent, 100);
    assert_near(metric(agent, "steps") - before, 100, 0);
    rlcore_agent_destroy(agent);
}

static void no_past_self_displaces_the_agent_from_a_persons_table(void **unused)
{
    (void)unused;
    rlcore_agent *agent = make_agent(NULL, "ppo", PAIR EAGER_POOL "pool_share=1");
    for (int32_t match = 0; match < 100; match++) {
        move(agent, match % 2);
        report(agent, 1, -1, RLCORE_END_TERMINATED);
        learn_all(agent);
    }
    assert_near(metric(agent, "steps"), 100, 0);
    assert_true(metric(agent, "pool_members") > 1);
    assert_near(metric(agent, "rating"), 0, 0);
    rlcore_agent_destroy(agent);
}

static void a_past_self_plays_a_whole_team(void **unused)
{
    (void)unused;
    rlcore_agent *agent = make_agent(NULL, "ppo", PAIR EAGER_POOL "players=4 slots=4 teams=0,1,0,1 pool_share=1");
    uint32_t seen = 0;
    for (int32_t match = 0; match < 40; match++) {
        for (int32_t seat = 0; seat < 4; seat++) move(agent, seat);
        assert_ok(rlcore_agent_observe_matches(agent, 1, NULL, (float[4]){0}, NULL, &(uint8_t){RLCORE_END_TERMINATED}));
        seen |= 1U << agent->seating->matches[0].past_seats;
    }
    assert_int_equal(seen & ~1U, 1U << 0x5 | 1U << 0xA);
    rlcore_agent_destroy(agent);
}

static double mean_option(rlcore_policy *policy, const char *temperature)
{
    assert_ok(rlcore_policy_set(policy, "sample", strcmp(temperature, "1") == 0 ? "true" : "false"));
    assert_ok(rlcore_policy_set(policy, "temperature", temperature));
    double sum = 0;
    for (int32_t i = 0; i < 2000; i++) {
        float action;
        assert_ok(rlcore_policy_act(policy, 1, NULL, &(float){0}, &action));
        sum += action;
    }
    return sum / 2000;
}

static void check_that_the_rating_travels(rlcore_agent *agent)
{
    enum { ROOM = 1 << 20 };
    void *bytes = malloc(ROOM);
    int64_t size;
    rlcore_policy *policy;
    assert_ok(rlcore_agent_save_memory(agent, 0, bytes, ROOM, &size));
    assert_ok(rlcore_policy_load_memory(NULL, bytes, size, &policy));
    free(bytes);
    for (int32_t adopts = 0; adopts < 2; adopts++) {
        rlcore_agent *heir = create_agent(NULL, rlcore_agent_config(agent));
        assert_ok(adopts ? rlcore_agent_adopt_policy(heir, policy) : rlcore_agent_transfer(heir, agent, NULL, NULL));
        assert_near(metric(heir, "rating"), metric(agent, "rating"), 0);
        rlcore_agent_destroy(heir);
    }
    rlcore_policy_destroy(policy);
}

static void members_are_exported_with_ratings_that_follow_their_strength(void **unused)
{
    (void)unused;
    rlcore_agent *agent = make_agent(
        NULL, "ppo", PAIR EAGER_POOL "pool_interval=500 pool_share=0.5 rollout_steps=64 learning_rate=0.002");
    play_matches(agent, 100);
    rlc_past_selves_rate(&agent->seating->pool, agent->seating->pool.members, 1000); /* a jackpot */
    play_matches(agent, 4000);
    assert_near(metric(agent, "pool_members"), 4, 0);
    double ratings[2], options[2];
    for (int32_t i = 0; i < 2; i++) {
        rlcore_policy *member;
        assert_ok(rlcore_policy_create_from_pool(NULL, agent, 3 * i, &member));
        assert_ok(rlcore_config_get_number(rlcore_policy_config(member), "rating", &ratings[i]));
        options[i] = mean_option(member, "1");
        rlcore_policy_destroy(member);
    }
    assert_near(ratings[0], 1200, 0);
    assert_near(options[0], 1, 0.1);
    assert_true(ratings[1] > 1300 && options[1] > 1.7);
    check_that_the_rating_travels(agent);
    rlcore_agent_destroy(agent);
}

static void the_export_keeps_up_with_play_against_the_host(void **unused)
{
    (void)unused;
    rlcore_agent *agent = make_agent(NULL, "ppo", PAIR "hidden=8 rollout_steps=64 learning_rate=0.002");
    play_matches(agent, 8000);
    for (int32_t match = 0; match < 10000; match++) {
        const float reward = 1 - move(agent, 0); /* now the lowest option wins */
        report(agent, reward, -reward, RLCORE_END_TERMINATED);
        learn_all(agent);
    }
    rlcore_policy *policy = create_policy(agent);
    assert_true(mean_option(policy, "1") < 0.2);
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
}

static void after_a_reset_the_agent_itself_plays(void **unused)
{
    (void)unused;
    rlcore_agent *agent = make_agent(NULL, "ppo", PAIR EAGER_POOL "pool_share=1");
    play_matches(agent, 3);
    move(agent, 0), move(agent, 1);
    assert_ok(rlcore_agent_reset(agent, 1, NULL));
    const double before = metric(agent, "steps");
    play_matches(agent, 1);
    assert_near(metric(agent, "steps") - before, 2, 0);
    rlcore_agent_destroy(agent);
}

static void a_recording_refuses_an_end_that_misses_the_loser(void **unused)
{
    (void)unused;
    rlcore_agent *agent = make_agent(NULL, "bc", PAIR);
    rlcore_recording *recordings[2];
    char file[2048];
    int64_t size;
    const float zeros[2] = {0};
    const uint8_t ends[] = {RLCORE_END_TERMINATED, RLCORE_END_TERMINATED};
    assert_ok(rlcore_recording_create(NULL, rlcore_agent_config(agent), &recordings[0]));
    assert_ok(rlcore_recording_save_memory(recordings[0], file, sizeof file, &size));
    assert_ok(rlcore_recording_load_memory(NULL, file, size, &recordings[1]));
    for (int32_t i = 0; i < RLC_COUNT_OF(recordings); i++) {
        rlcore_recording *recording = recordings[i];
        assert_ok(rlcore_recording_demonstrate(recording, 2, NULL, zeros, zeros));
        assert_refused(rlcore_recording_observe(recording, 1, NULL, zeros, NULL, ends), RLCORE_ERROR_ARGUMENT,
                       "slot 1");
        assert_ok(rlcore_recording_observe(recording, 2, NULL, zeros, NULL, ends));
        rlcore_recording_destroy(recording);
    }
    rlcore_agent_destroy(agent);
}

SOME_ALGORITHMS(temperature_weakens_a_policy_by_degrees, PAIR "hidden=8 learning_rate=0.003")
{
    if (is_clone(config)) return;
    set_known(config, "rollout_steps=64 warmup_steps=50 batch_size=32 unroll_length=1 unrolls_per_update=32");
    rlcore_agent *agent = create_agent(NULL, config);
    play_matches(agent, 2000);
    rlcore_policy *policy = create_policy(agent);
    const double trained = mean_option(policy, "1"), warm = mean_option(policy, "5");
    assert_true(mean_option(policy, "0.2") >= trained && trained > warm + 0.03 && warm > 1.05);
    assert_near(mean_option(policy, "1000"), 1, 0.06);
    assert_refused(rlcore_policy_set(policy, "temperature", "-1"), RLCORE_ERROR_ARGUMENT, "temperature");
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rewards_add_up_and_the_end_reaches_the_loser),
        cmocka_unit_test(a_bad_report_is_refused_and_changes_nothing),
        cmocka_unit_test(a_past_selfs_steps_are_not_learned_from),
        cmocka_unit_test(no_past_self_displaces_the_agent_from_a_persons_table),
        cmocka_unit_test(a_past_self_plays_a_whole_team),
        cmocka_unit_test(members_are_exported_with_ratings_that_follow_their_strength),
        cmocka_unit_test(the_export_keeps_up_with_play_against_the_host),
        cmocka_unit_test(after_a_reset_the_agent_itself_plays),
        cmocka_unit_test(a_recording_refuses_an_end_that_misses_the_loser),
        case_test(temperature_weakens_a_policy_by_degrees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
