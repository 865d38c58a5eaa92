/* What holds of advice whatever it says. The findings themselves are in defaults/test_slips.c. */
#include "base/maths.h"
#include "host/cases.h"
#include "host/game.h"
#include "learner/watch/trend.h"
#include "support/allocator.h"

#include <string.h>

enum { SLOTS = 16, LONG_ENOUGH = 20000 };

#define UNPAID_GAME "observation_shape=2 discrete_actions=2 hidden=8 slots=16 "

/* Sound but for its rewards, which are all 0. */
static void play_frame(rlcore_agent *agent, rlc_random *random)
{
    float rows[2 * SLOTS], actions[SLOTS];
    for (int32_t i = 0; i < 2 * SLOTS; i++) rows[i] = rlc_random_float(random);
    assert_ok(rlcore_agent_act(agent, SLOTS, NULL, rows, actions));
    assert_ok(rlcore_agent_observe(agent, SLOTS, NULL, (float[SLOTS]){0}, NULL, (uint8_t[SLOTS]){0}));
}

static void play_with_limits(rlcore_agent *agent, int32_t updates, int32_t microseconds)
{
    rlc_random random = rlc_random_seeded(1, 0);
    for (int32_t frame = 1; frame <= LONG_ENOUGH / SLOTS; frame++) {
        play_frame(agent, &random);
        if (frame % 64 == 0) assert_ok(rlcore_agent_learn(agent, updates, microseconds, NULL));
    }
}

static const char *finding_of(rlcore_agent *agent, const char *kind)
{
    const char *finding;
    for (int32_t i = 0; (finding = rlcore_agent_advice(agent, i)); i++)
        if (strstr(finding, kind) == finding) return finding;
    return NULL;
}

static int32_t advised_limit(rlcore_agent *agent, const char *words_before)
{
    const char *finding = finding_of(agent, "Learning starved:"), *at = finding ? strstr(finding, words_before) : NULL;
    if (!at) fail_test("no limit is advised: %s", finding ? finding : "there is no finding");
    return (int32_t)strtol(at + strlen(words_before), NULL, 10);
}

static void the_advised_limits_keep_up(void **unused)
{
    (void)unused;
    static const char *const kinds[][2] = {{"ppo", ""}, {"impala", ""}, {"dqn", "update_interval=8"}};
    for (int32_t i = 0; i < 2 * RLC_COUNT_OF(kinds); i++) {
        const bool timed = i % 2;
        int32_t limit = 1;
        for (int32_t attempt = 0; attempt < 2; attempt++) {
            rlcore_agent *agent = make_agent(NULL, kinds[i / 2][0], UNPAID_GAME "%s", kinds[i / 2][1]);
            play_with_limits(agent, timed ? RLCORE_NO_LIMIT : limit, timed ? limit : RLCORE_NO_LIMIT);
            if (attempt)
                assert_null(finding_of(agent, "Learning starved:"));
            else
                limit = advised_limit(agent, timed ? "a budget of " : "a max_updates of ");
            rlcore_agent_destroy(agent);
        }
    }
}

typedef enum list_slip { SOUND, EMPTY, INTEGERS, UNFILLED, GLITCH, HUGE_UNITS, LIST_SLIPS } list_slip;

/* A map that never changes, beside a list. The agent is paid for naming the side of its first entry. */
static void play_with_list(rlcore_agent *agent, list_slip slip)
{
    rlc_random random = rlc_random_seeded(1, 0);
    for (int32_t step = 0; step < 17000; step++) {
        float row[6] = {1, slip == EMPTY ? 0 : 2}, action;
        for (int32_t i = 2; i < 6; i++) row[i] = (slip == HUGE_UNITS ? 1e4F : 2) * (rlc_random_float(&random) - 0.5F);
        for (int32_t i = 3; i < 6 && slip == UNFILLED; i += 2) row[i] = 0;
        for (int32_t i = 3; i < 6 && slip == INTEGERS; i += 2) memcpy(row + i, &(int32_t){1 + step}, sizeof(float));
        if (slip == GLITCH && step == 9000) row[5] = 1e9F;
        assert_ok(rlcore_agent_act(agent, 1, NULL, row, &action));
        assert_ok(
            rlcore_agent_observe(agent, 1, NULL, &(float){action == (row[2] > 0)}, NULL, &(uint8_t){step % 7 == 0}));
    }
}

static void slips_inside_a_list_are_named(void **unused)
{
    (void)unused;
    static const char *const findings[LIST_SLIPS] = {"Frozen",
                                                     "Empty list: list 0",
                                                     "Integer inputs: float 1 of list 0 has",
                                                     "Constant inputs: float 1 of list 0 has",
                                                     "Input outliers: float 1 of list 0 was",
                                                     "Large inputs: float 0 of list 0 and float 1"};
    for (list_slip slip = SOUND; slip < LIST_SLIPS; slip++) {
        rlcore_agent *agent =
            make_agent(NULL, "ppo",
                       "observation_shape=4 observation_type=byte entities=2x2 discrete_actions=2 hidden=4 "
                       "entity_width=16 normalise_observations=%s",
                       slip == HUGE_UNITS ? "false" : "true");
        play_with_list(agent, slip);
        for (list_slip kind = SOUND; kind < LIST_SLIPS; kind++)
            if ((finding_of(agent, findings[kind]) != NULL) != (kind == SOUND ? slip == EMPTY : kind == slip))
                fail_test("slip %d is misjudged as to \"%s\"", slip, findings[kind]);
        rlcore_agent_destroy(agent);
    }
}

static void a_burst_that_takes_several_calls_is_no_backlog(void **unused)
{
    (void)unused;
    rlcore_agent *agent =
        make_agent(NULL, "dqn", UNPAID_GAME "warmup_steps=8000 update_interval=400 updates_per_interval=100");
    rlc_random random = rlc_random_seeded(1, 0);
    for (int32_t step = 0; step < LONG_ENOUGH; step += SLOTS) {
        play_frame(agent, &random);
        for (int32_t updates = 1; updates;) {
            assert_ok(rlcore_agent_learn(agent, 1, RLCORE_NO_LIMIT, &updates));
            assert_null(finding_of(agent, "Learning starved:"));
        }
    }
    rlcore_agent_destroy(agent);
}

static void a_finding_outlasts_a_checkpoint_and_ends_with_its_cause(void **unused)
{
    (void)unused;
    rlcore_agent *agent = make_agent(NULL, "ppo", UNPAID_GAME), *loaded;
    play_with_limits(agent, RLCORE_NO_LIMIT, RLCORE_NO_LIMIT);
    int64_t size;
    assert_ok(rlcore_agent_save_memory(agent, 0, NULL, 0, &size));
    void *bytes = test_malloc((size_t)size);
    assert_ok(rlcore_agent_save_memory(agent, 0, bytes, size, &size));
    assert_ok(rlcore_agent_load_memory(NULL, bytes, size, &loaded));
    test_free(bytes);
    assert_non_null(finding_of(loaded, "No reward:"));
    assert_string_equal(finding_of(loaded, "No reward:"), finding_of(agent, "No reward:"));

    float action;
    assert_ok(rlcore_agent_act(loaded, 1, NULL, (float[2]){0}, &action));
    assert_ok(rlcore_agent_observe(loaded, 1, NULL, &(float){1}, NULL, &(uint8_t){RLCORE_END_TERMINATED}));
    assert_null(finding_of(loaded, "No reward:"));
    rlcore_agent_destroy(loaded);
    rlcore_agent_destroy(agent);
}

static void the_learner_speaks_for_its_actors(void **unused)
{
    (void)unused;
    rlcore_agent *learner = make_agent(NULL, "impala", UNPAID_GAME "actors=1"), *actor;
    assert_ok(rlcore_agent_create_actor(learner, &actor));
    rlc_random random = rlc_random_seeded(1, 0);
    for (int32_t step = 0; step < LONG_ENOUGH; step += SLOTS) play_frame(actor, &random);
    assert_non_null(finding_of(learner, "Not learning:"));
    for (int32_t step = 0; step < LONG_ENOUGH; step += SLOTS) {
        play_frame(actor, &random);
        learn_all(learner);
    }
    assert_null(finding_of(learner, "Not learning:"));
    assert_non_null(finding_of(learner, "No reward:"));
    assert_null(rlcore_agent_advice(actor, 0));
    assert_null(rlcore_agent_advice(learner, -1));
    assert_null(rlcore_agent_advice(NULL, 0));
    rlcore_agent_destroy(actor);
    rlcore_agent_destroy(learner);
}

static void a_schedule_that_is_extended_too_late_is_named(void **unused)
{
    (void)unused;
    rlcore_agent *agent = make_agent(NULL, "ppo", UNPAID_GAME "learning_rate_end=0 total_steps=%d", LONG_ENOUGH - 100);
    play_with_limits(agent, RLCORE_NO_LIMIT, RLCORE_NO_LIMIT);
    assert_null(finding_of(agent, "Schedule over:"));
    assert_ok(rlcore_agent_set(agent, "total_steps", "100000"));
    assert_non_null(finding_of(agent, "Schedule over:"));
    assert_ok(rlcore_agent_set(agent, "learning_rate_end", "0.5"));
    play_frame(agent, &(rlc_random){0});
    assert_null(finding_of(agent, "Schedule over:"));
    rlcore_agent_destroy(agent);
}

/* Long enough for the check that runs the value network, and in the middle of updates. */
EVERY_ALGORITHM(asking_allocates_nothing_and_changes_nothing, "frame_stack=2")
{
    uint64_t hashes[2];
    for (int32_t asks = 0; asks < 2; asks++) {
        counting_allocator counter = {0};
        rlcore_context *context = counting_context(&counter);
        game host = start_game(create_agent(context, config), 1);
        const int64_t calls = counter.calls;
        while (metric(host.agent, "steps") < 2500) {
            play(&host, 4);
            run_one_piece(host.agent);
            if (asks) (void)finding_of(host.agent, "every finding is looked at");
        }
        assert_int_equal(counter.calls, calls);
        hashes[asks] = state_hash(host.agent);
        rlcore_agent_destroy(host.agent);
        destroy_counting_context(context, &counter);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void an_early_dip_is_a_collapse_only_once_it_lasts(void **state)
{
    (void)state;
    rlc_trend trend = {0};
    for (int64_t step = 50; step <= 18000; step += 50) {
        rlc_trend_add(&trend, step > 1500 && step <= 4500 ? 120 : 30, step, 1);
        if (step <= 14000) assert_false(rlc_trend_collapsed(&trend));
    }
    assert_true(rlc_trend_collapsed(&trend));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_advised_limits_keep_up),
        cmocka_unit_test(slips_inside_a_list_are_named),
        cmocka_unit_test(a_burst_that_takes_several_calls_is_no_backlog),
        cmocka_unit_test(a_finding_outlasts_a_checkpoint_and_ends_with_its_cause),
        cmocka_unit_test(the_learner_speaks_for_its_actors),
        cmocka_unit_test(a_schedule_that_is_extended_too_late_is_named),
        cmocka_unit_test(an_early_dip_is_a_collapse_only_once_it_lasts),
        case_test(asking_allocates_nothing_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
