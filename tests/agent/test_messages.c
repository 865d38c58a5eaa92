/* Remote actors and their messages, all in one process. */
#include "agent/agent.h"
#include "host/cases.h"
#include "host/counting.h"
#include "io/checksum.h"
#include "support/allocator.h"

#include <string.h>

/* Offsets from docs/contributing/formats.md. */
enum {
    VERSION_AT = 4,
    CHECKSUM_AT = 8,
    SIZE_AT = 16,
    FINGERPRINT_AT = 24,
    BODY_AT = 128,
    EVENTS_AT = 160,
    WEIGHTS_AT = 176
};

typedef struct message {
    int64_t size;
    char misalignment, bytes[16384];
} message;

static message weights_of(const rlcore_agent *learner)
{
    message packed;
    assert_ok(rlcore_agent_pack_weights(learner, packed.bytes, sizeof packed.bytes, &packed.size));
    return packed;
}

static message steps_of(rlcore_agent *actor)
{
    message packed;
    assert_ok(rlcore_agent_pack_steps(actor, packed.bytes, sizeof packed.bytes, &packed.size));
    return packed;
}

static rlcore_status give(rlcore_agent *receiver, message given)
{
    return (receiver->learner ? rlcore_agent_unpack_steps : rlcore_agent_unpack_weights)(receiver, given.bytes,
                                                                                         given.size);
}

static rlcore_agent *create_remote(rlcore_context *context, const rlcore_agent *learner, int32_t number)
{
    const message first = weights_of(learner);
    rlcore_agent *actor;
    assert_ok(rlcore_agent_create_remote_actor(context, rlcore_agent_config(learner), number, first.bytes, first.size,
                                               &actor));
    return actor;
}

static message resealed(message changed)
{
    memcpy(changed.bytes + SIZE_AT, &changed.size, 8);
    const uint64_t checksum = XXH64(changed.bytes + SIZE_AT, (size_t)changed.size - SIZE_AT, 0);
    memcpy(changed.bytes + CHECKSUM_AT, &checksum, 8);
    return changed;
}

static message with_word(message changed, int64_t offset, const void *word)
{
    memcpy(changed.bytes + offset, word, 4);
    return resealed(changed);
}

EVERY_FEATURE(a_remote_actor_gives_the_bits_of_an_in_process_one_without_allocating)
{
    assert_ok(rlcore_config_set_many(config, "actors=2 actor_queue=16 max_policy_lag=0"));
    counting_allocator counter = {0};
    rlcore_context *context = counting_context(&counter);
    rlcore_agent *near = create_agent(NULL, config), *far = create_agent(context, config);
    game locals[2], remotes[2];
    for (int32_t i = 0; i < 2; i++) {
        rlcore_agent *actor;
        assert_ok(rlcore_agent_create_actor(near, &actor));
        locals[i] = start_game(actor, (uint64_t)i);
        remotes[i] = start_game(create_remote(context, far, i), (uint64_t)i);
    }
    const int64_t allocations = counter.calls;
    for (int32_t round = 0; round < 12; round++) {
        assert_ok(rlcore_agent_set(near, "max_policy_lag", "0")); /* publishes, as packing does */
        const message weights = weights_of(far);
        for (int32_t i = 0; i < 2; i++) {
            assert_ok(give(remotes[i].agent, weights));
            const int32_t frames = round == 5 ? 30 : 3; /* once, the queue overflows */
            play(&locals[i], frames);
            play(&remotes[i], frames);
            assert_ok(give(far, steps_of(remotes[i].agent)));
        }
        assert_int_equal(learn_all(far), learn_all(near));
        assert_int_equal(state_hash(far), state_hash(near));
    }
    assert_true(metric(far, "updates") > 0 && metric(far, "dropped_steps") > 0);
    assert_int_equal(counter.calls, allocations);
    for (int32_t i = 0; i < 2; i++) {
        rlcore_agent_destroy(locals[i].agent);
        rlcore_agent_destroy(remotes[i].agent);
    }
    rlcore_agent_destroy(near);
    rlcore_agent_destroy(far);
    destroy_counting_context(context, &counter);
}

EVERY_ALGORITHM(no_episode_is_spliced_by_lost_repeated_or_late_messages_or_by_a_new_actor,
                COUNTING_SETTINGS " actors=1 frame_stack=2 max_policy_lag=0")
{
    if (is_clone(config)) return;
    rlcore_agent *learner = create_agent(NULL, config);
    /* The twins share a number and their sequence numbers, as an actor does with one that replaces it. */
    counting twins[] = {{create_remote(NULL, learner, 0), rlc_random_seeded(1, 0), {0, 10000, 20000, 30000}},
                        {create_remote(NULL, learner, 0), rlc_random_seeded(2, 0), {5000, 15000, 25000, 35000}}};
    rlc_random random = rlc_random_seeded(3, 0);
    static message recent[2][3];
    int32_t checked = 0, accepted = 0, refused = 0;
    for (int32_t round = 0; round < 200; round++) {
        for (int32_t i = 0; i < 2; i++) {
            count_steps(&twins[i], 8);
            recent[i][round % 3] = steps_of(twins[i].agent);
        }
        for (int32_t i = rlc_random_below(&random, 3); i > 0 && round >= 2; i--) {
            const int32_t twin = rlc_random_below(&random, 4) == 0;
            const rlcore_status status = give(learner, recent[twin][rlc_random_below(&random, 3)]);
            if (status) assert_refused(status, RLCORE_ERROR_ORDER, "repeated or late");
            *(status ? &refused : &accepted) += 1;
        }
        do {
            run_one_piece(learner);
            checked += check_counted_steps(learner);
        } while (learner->intake.feed.waiting);
        learn_all(learner);
    }
    assert_true(accepted > 50 && refused > 30 && checked > 300);
    assert_int_equal(metric(learner, "steps"), 8 * accepted);
    assert_true(metric(learner, "dropped_steps") >= 8 * (190 - accepted));

    /* A new actor is not taken for a repeat. */
    rlcore_agent_destroy(twins[0].agent);
    twins[0].agent = create_remote(NULL, learner, 0);
    count_steps(&twins[0], 8);
    assert_ok(give(learner, steps_of(twins[0].agent)));
    for (int32_t i = 0; i < 2; i++) rlcore_agent_destroy(twins[i].agent);
    rlcore_agent_destroy(learner);
}

EVERY_ALGORITHM(steps_past_the_bound_on_lag_are_dropped, COUNTING_SETTINGS " actors=2 max_policy_lag=12")
{
    if (is_clone(config)) return;
    rlcore_agent *learner = create_agent(NULL, config);
    counting hosts[] = {{create_remote(NULL, learner, 0), rlc_random_seeded(1, 0), {0}},
                        {create_remote(NULL, learner, 1), rlc_random_seeded(2, 0), {0}}};
    for (int32_t round = 0; round < 200; round++) {
        assert_ok(give(hosts[0].agent, weights_of(learner)));
        if (round % 50 == 0) assert_ok(give(hosts[1].agent, weights_of(learner)));
        for (int32_t i = 0; i < 2; i++) {
            count_steps(&hosts[i], 5);
            assert_ok(give(learner, steps_of(hosts[i].agent)));
        }
        learn_all(learner);
        check_counted_steps(learner);
    }
    assert_in_range(metric(learner, "worst_policy_lag"), 6, 12);
    assert_true(metric(learner, "policy_lag") > 0 && metric(learner, "policy_lag") < 6);
    assert_in_range(metric(learner, "steps"), 1001, 1900);
    assert_true(metric(learner, "steps") + metric(learner, "dropped_steps") >= 2000);
    for (int32_t i = 0; i < 2; i++) rlcore_agent_destroy(hosts[i].agent);
    rlcore_agent_destroy(learner);
}

static void a_stalled_actors_unfinished_unroll_is_not_learned_from(void **unused)
{
    (void)unused;
    rlcore_agent *learner = make_agent(NULL, "impala",
                                       "observation_shape=1 discrete_actions=2 hidden=4 actors=1 "
                                       "unroll_length=5 unrolls_per_update=1 max_policy_lag=1");
    rlcore_agent *actor = create_remote(NULL, learner, 0);
    /* The learner's own slot makes two updates in between. */
    rlcore_agent *const players[] = {actor, learner, learner, learner, actor};
    for (int32_t turn = 0; turn < RLC_COUNT_OF(players); turn++) {
        for (int32_t step = 0; step < 4; step++) {
            assert_ok(rlcore_agent_act(players[turn], 1, NULL, &(float){0}, &(float){0}));
            assert_ok(rlcore_agent_observe(players[turn], 1, NULL, &(float){0}, NULL, &(uint8_t){0}));
        }
        assert_ok(give(learner, steps_of(actor)));
        learn_all(learner);
    }
    assert_int_equal(metric(learner, "updates"), 2);
    assert_int_equal(metric(learner, "buffered_steps"), 1);
    assert_int_equal(metric(learner, "dropped_steps"), 3 + 4);
    rlcore_agent_destroy(actor);
    rlcore_agent_destroy(learner);
}

static message mutated(message changed, rlc_random *random, bool repaired)
{
    static const uint32_t words[] = {0,          1,          4,          5,          0x7FFFFFFF,
                                     0xFFFFFFFF, 0x7F800000, 0x3F800000, 0x3F000000, 0x7F7FFFFF};
    const int32_t first = repaired ? BODY_AT : 0;
    const int32_t at = first + rlc_random_below(random, (int32_t)changed.size - first);
    switch (rlc_random_below(random, 8)) {
    case 0: changed.size = at; break;
    case 1: memset(changed.bytes + changed.size++, 0, 1); break;
    case 2:
    case 3: changed.bytes[at] = (char)(changed.bytes[at] ^ 1 << rlc_random_below(random, 8)); break;
    default: memcpy(changed.bytes + at / 4 * 4, &words[rlc_random_below(random, RLC_COUNT_OF(words))], 4);
    }
    return repaired ? resealed(changed) : changed;
}

/* One learner and its actor see every mutation, and another pair only those that were accepted. */
EVERY_FEATURE(a_mutated_message_is_refused_and_changes_nothing_or_is_safe_to_use)
{
    assert_ok(rlcore_config_set_many(config, "actors=1 actor_queue=16"));
    rlcore_agent *learner = create_agent(NULL, config), *spared = create_agent(NULL, config);
    rlcore_agent *actor = create_remote(NULL, learner, 0), *spared_actor = create_remote(NULL, learner, 0);
    rlc_random random = rlc_random_seeded(4, 0);
    const message first = weights_of(learner);
    int32_t refused = 0;
    for (int32_t round = 0; round < 6; round++) {
        game host = start_game(create_remote(NULL, spared, 0), (uint64_t)round);
        play(&host, 4);
        const message originals[] = {steps_of(host.agent), first};
        rlcore_agent *const pairs[][2] = {{learner, spared}, {actor, spared_actor}};
        for (int32_t i = 0; i < 40; i++) {
            const bool repaired = i >= 12;
            const message *original = &originals[i % 2], changed = mutated(*original, &random, repaired);
            if (changed.size == original->size && !memcmp(changed.bytes, original->bytes, (size_t)changed.size))
                continue;
            const rlcore_status status = give(pairs[i % 2][0], changed);
            assert_true(status == RLCORE_ERROR_FORMAT || (repaired && (!status || status == RLCORE_ERROR_ORDER)));
            if (!status) assert_ok(give(pairs[i % 2][1], changed));
            refused += status != RLCORE_OK;
        }
        const rlcore_status learned = rlcore_agent_learn(learner, RLCORE_NO_LIMIT, RLCORE_NO_LIMIT, NULL);
        assert_true(learned == RLCORE_OK || learned == RLCORE_ERROR_NUMERIC);
        assert_int_equal(rlcore_agent_learn(spared, RLCORE_NO_LIMIT, RLCORE_NO_LIMIT, NULL), learned);
        assert_int_equal(state_hash(learner), state_hash(spared));
        assert_int_equal(weights_hash(actor), weights_hash(spared_actor));
        rlcore_agent_destroy(host.agent);
    }
    assert_true(refused > 60);
    rlcore_agent *const all[] = {actor, spared_actor, learner, spared};
    for (int32_t i = 0; i < RLC_COUNT_OF(all); i++) rlcore_agent_destroy(all[i]);
}

static void an_empty_final_mask_travels(void **unused)
{
    (void)unused;
    rlcore_agent *learner = make_agent(
        NULL, "dqn", "observation_shape=1 discrete_actions=2 action_mask=true hidden=4 actors=1 actor_queue=4");
    rlcore_agent *actor = create_remote(NULL, learner, 0);
    assert_ok(rlcore_agent_act(actor, 1, NULL, (float[]){0, 0, 1}, &(float){0}));
    assert_ok(rlcore_agent_observe(actor, 1, NULL, &(float){2}, (float[]){1, 0, 0}, &(uint8_t){RLCORE_END_TRUNCATED}));
    assert_ok(give(learner, steps_of(actor)));
    learn_all(learner);
    assert_int_equal(metric(learner, "episodes"), 1);
    rlcore_agent_destroy(actor);
    rlcore_agent_destroy(learner);
}

static void each_flaw_in_steps_is_named(void **unused)
{
    (void)unused;
    rlcore_agent *learner = make_agent(NULL, "impala",
                                       "observation_shape=1 discrete_actions=3 action_mask=true hidden=4 "
                                       "actors=1 actor_queue=4");
    rlcore_agent *actor = create_remote(NULL, learner, 0);
    for (int32_t episode = 0; episode < 2; episode++) {
        assert_ok(rlcore_agent_act(actor, 1, NULL, (float[]){0.5F, 0, 1, 0}, &(float){0}));
        assert_ok(rlcore_agent_observe(actor, 1, NULL, &(float){2}, NULL, &(uint8_t){RLCORE_END_TERMINATED}));
    }
    const message good = steps_of(actor);
    enum { ACT = EVENTS_AT, END = ACT + 44, AGAIN = END + 28 };
    assert_int_equal(good.size, AGAIN + 44 + 28);
    const struct {
        int32_t offset;
        const void *word;
        const char *reason;
    } flaws[] = {
        {0, "RLCW", "not a message of steps"},
        {VERSION_AT, &(int32_t){1}, "version 1"},
        {VERSION_AT, &(int32_t){3}, "version 3"},
        {BODY_AT, &(int32_t){1}, "the actor's number is 1"},
        {BODY_AT + 4, &(int32_t){5}, "the number of events is 5"},
        {BODY_AT + 4, &(int32_t){3}, "28 bytes too many"},
        {END, &(int32_t){6}, "kind is 6"},
        {END, &(int32_t){5}, "an override's log-probability"},
        {ACT + 4, &(int32_t){1}, "slot is 1"},
        {END + 8, &(float){INFINITY}, "reward is"},
        {ACT + 16, &(int32_t){-1}, "updates is -"},
        {ACT + 20, &(float){3}, "an option is 3"},
        {ACT + 20, &(float){1.5F}, "choice 0 is 1.5"},
        {ACT + 20, &(float){2}, "choice 0 is 2"},
        {ACT + 24, &(float){NAN}, "decision[1]"},
        {ACT + 28, &(float){NAN}, "observations[0][0]"},
        {ACT + 36, &(float){0}, "allows no option"},
        {END + 16, &(int32_t){-1}, "the episode's return"},
        {END + 24, &(int32_t){0}, "the episode's length is 0"},
        {AGAIN, &(int32_t){1}, "an episode that has ended"},
    };
    for (int32_t i = 0; i < RLC_COUNT_OF(flaws); i++)
        assert_refused(give(learner, with_word(good, flaws[i].offset, flaws[i].word)), RLCORE_ERROR_FORMAT,
                       flaws[i].reason);
    assert_refused(rlcore_agent_unpack_steps(learner, good.bytes, 50), RLCORE_ERROR_FORMAT, "ends too early");
    assert_refused(rlcore_agent_unpack_steps(learner, good.bytes, 200), RLCORE_ERROR_FORMAT, "size is 200");
    assert_refused(give(learner, with_word(good, ACT + 12, &(int32_t){7})), RLCORE_ERROR_ORDER, "of update 7");

    rlcore_agent *local;
    assert_ok(rlcore_agent_create_actor(learner, &local));
    assert_refused(give(learner, good), RLCORE_ERROR_ORDER, "an in-process actor has that number");
    assert_refused(give(local, weights_of(learner)), RLCORE_ERROR_ARGUMENT, "actor is an in-process actor");
    rlcore_agent_destroy(local);

    assert_ok(give(learner, good));
    assert_ok(rlcore_agent_act(actor, 1, NULL, (float[]){0, 1, 1, 1}, &(float){0}));
    const message next = steps_of(actor);
    assert_refused(give(learner, next), RLCORE_ERROR_ORDER, "learn first");
    learn_all(learner);
    assert_ok(give(learner, next));
    assert_int_equal(metric(learner, "episode_return"), 2);
    rlcore_agent_destroy(actor);
    rlcore_agent_destroy(learner);
}

#define SMALL_TD3 "observation_shape=3 " CONTINUOUS_ACTIONS " slots=4 hidden=4 actors=1 warmup_steps=8 replay_size=99"

static void weights_must_be_sound_new_and_for_the_same_settings(void **unused)
{
    (void)unused;
    rlcore_agent *learner = make_agent(NULL, "td3", SMALL_TD3), *other;
    game host = start_game(create_remote(NULL, learner, 0), 1);
    const message old = weights_of(learner);
    play(&host, 10);
    const message steps = steps_of(host.agent);
    assert_refused(give(learner, with_word(steps, EVENTS_AT + 20, &(float){1.5F})), RLCORE_ERROR_FORMAT,
                   "action is 1.5");
    assert_ok(give(learner, steps));
    assert_true(learn_all(learner) > 0);
    const message good = weights_of(learner);
    assert_refused(give(host.agent, with_word(good, WEIGHTS_AT + 8, &(float){NAN})), RLCORE_ERROR_FORMAT,
                   "weight 2 is");
    assert_refused(give(host.agent, with_word(good, BODY_AT + 24, &(float){2})), RLCORE_ERROR_FORMAT, "epsilon is 2");
    assert_refused(give(host.agent, with_word(good, BODY_AT + 36, (uint8_t[]){0, 2, 0, 0})), RLCORE_ERROR_FORMAT,
                   "normalises is 2");
    assert_refused(give(host.agent, with_word(good, BODY_AT + 36, (uint8_t[]){0, 0, 2, 0})), RLCORE_ERROR_FORMAT,
                   "epsilon_hold is 2");
    assert_refused(give(host.agent, with_word(good, BODY_AT + 40, &(float){NAN})), RLCORE_ERROR_FORMAT, "units");
    assert_refused(give(host.agent, with_word(good, BODY_AT + 44, &(float){0})), RLCORE_ERROR_FORMAT, "units");
    assert_ok(give(host.agent, good));
    assert_ok(give(host.agent, good));
    assert_refused(give(host.agent, old), RLCORE_ERROR_ORDER, "the actor has newer ones");
    assert_int_equal(metric(host.agent, "updates"), metric(learner, "updates"));

    static const char *const changes[][3] = {
        {"ddpg", "", "algorithm is \"ddpg\" here"},    {"td3", "hidden=5", "hidden is \"5\" here"},
        {"td3", "action_high=6,11", "action_high is"}, {"td3", "activation=tanh", "activation is"},
        {"td3", "slots=2", "slots is \"2\" here"},
    };
    for (int32_t i = 0; i < RLC_COUNT_OF(changes); i++) {
        rlcore_config *config = make_config(NULL, changes[i][0], SMALL_TD3 " %s", changes[i][1]);
        assert_refused(rlcore_agent_create_remote_actor(NULL, config, 0, good.bytes, good.size, &other),
                       RLCORE_ERROR_FORMAT, changes[i][2]);
        other = create_agent(NULL, config);
        assert_refused(give(other, steps), RLCORE_ERROR_FORMAT, changes[i][2]);
        rlcore_agent_destroy(other);
        rlcore_config_destroy(config);
    }
    rlcore_agent_destroy(host.agent);
    rlcore_agent_destroy(learner);
}

static void an_actor_follows_its_learner_in_normalising_or_not(void **unused)
{
    (void)unused;
    for (int32_t on = 0; on < 2; on++) {
        rlcore_agent *learner = make_agent(NULL, "td3", SMALL_TD3 " normalise_observations=%d", !on);
        rlcore_agent *actor = create_remote(NULL, learner, 0);
        game teacher = start_game(make_agent(NULL, "td3", SMALL_TD3 " normalise_observations=%d", on), 1);
        train(&teacher, 10);
        rlcore_policy *taught = create_policy(teacher.agent);
        assert_ok(rlcore_agent_adopt_policy(learner, taught));
        assert_ok(give(actor, weights_of(learner)));
        rlcore_policy *received = create_policy(actor);
        float actions[2][2];
        assert_ok(rlcore_policy_act(taught, 1, NULL, (float[]){1, 2, 3}, actions[0]));
        assert_ok(rlcore_policy_act(received, 1, NULL, (float[]){1, 2, 3}, actions[1]));
        assert_memory_equal(actions[0], actions[1], sizeof actions[0]);
        rlcore_policy_destroy(received);
        rlcore_policy_destroy(taught);
        rlcore_agent_destroy(teacher.agent);
        rlcore_agent_destroy(actor);
        rlcore_agent_destroy(learner);
    }
}

static uint32_t hash_of_text(const char *text)
{
    return (uint32_t)XXH64(text, strlen(text), 0);
}

static void weights_have_the_documented_layout(void **unused)
{
    (void)unused;
    rlcore_agent *learner = make_agent(NULL, "td3", SMALL_TD3 " hidden=2 normalise_observations=true reward_scale=4");
    set_weights(learner, "hidden.0.weight", 6, (float[]){1, 2, 3, 4, 5, 6});
    set_weights(learner, "bias", 1, (float[]){7});
    set_weights(learner, "action.weight", 4, (float[]){8, 9, 10, 11});
    const message packed = weights_of(learner);
    const float exploration[] = {1, 0.2F, 0.15F},
                weights[] = {1, 4, 2, 5, 3, 6, 7, 0, 8, 10, 9, 11, 7, 0, 0, 0, 0, 1, 1, 1};
    assert_int_equal(packed.size, WEIGHTS_AT + sizeof weights);
    assert_memory_equal(packed.bytes, "RLCW\2\0\0", 8);
    assert_memory_equal(packed.bytes + BODY_AT + 24, exploration, sizeof exploration);
    assert_memory_equal(packed.bytes + BODY_AT + 36, ((uint8_t[]){0, 1, 0, 0}), 4);
    assert_memory_equal(packed.bytes + BODY_AT + 40, ((float[]){0, 0.25F}), 8);
    assert_memory_equal(packed.bytes + BODY_AT - 4, &(int32_t){0}, 4);
    assert_memory_equal(packed.bytes + WEIGHTS_AT, weights, sizeof weights);
    static const char *const texts[] = {"td3", "3", "float", "0", "",     "2,-10", "6,10", "false", "",
                                        "",    "0", "0",     "1", "none", "2",     "relu", "0.01",  "false",
                                        "0",   "",  "32",    "0", "",     "4",     "256"};
    for (int32_t i = 0; i < RLC_COUNT_OF(texts); i++)
        if (memcmp(packed.bytes + FINGERPRINT_AT + 4 * i, &(uint32_t){hash_of_text(texts[i])}, 4) != 0)
            fail_test("word %d of the fingerprint is not the hash of \"%s\"", i, texts[i]);
    rlcore_agent_destroy(learner);
}

static rlcore_status try_remote_actor(rlcore_context *context, void *learner)
{
    const message first = weights_of(learner);
    rlcore_agent *actor;
    const rlcore_status status =
        rlcore_agent_create_remote_actor(context, rlcore_agent_config(learner), 0, first.bytes, first.size, &actor);
    rlcore_agent_destroy(actor);
    return status;
}

static void sizes_hold_and_bad_arguments_are_refused(void **unused)
{
    (void)unused;
    const rlcore_status bad = RLCORE_ERROR_ARGUMENT;
    rlcore_agent *learner = make_agent(NULL, "td3", SMALL_TD3 " actor_queue=2"), *other;
    rlcore_agent *actor = create_remote(NULL, learner, 0), *loner = make_agent(NULL, "td3", SMALL_TD3 " actors=0");
    refuse_each_allocation(try_remote_actor, learner);
    for (int32_t step = 0; step < 2; step++) {
        assert_ok(rlcore_agent_act(actor, 4, NULL, (float[12]){0}, (float[8]){0}));
        assert_ok(rlcore_agent_observe(actor, 4, NULL, (float[4]){0}, NULL, (uint8_t[4]){0}));
    }
    int64_t weights_bytes, steps_bytes, size;
    assert_ok(rlcore_agent_message_sizes(learner, &weights_bytes, &steps_bytes));
    message first = weights_of(learner);
    assert_int_equal(first.size, weights_bytes);
    assert_refused(rlcore_agent_pack_steps(actor, first.bytes, steps_bytes - 1, &size), bad, "capacity is");
    assert_int_equal(size, steps_bytes);
    assert_int_equal(steps_of(actor).size, steps_bytes);
    assert_ok(give(learner, steps_of(actor)));

    assert_refused(rlcore_agent_pack_weights(learner, first.bytes, 9, &size), bad, "capacity is 9");
    assert_refused(rlcore_agent_pack_weights(learner, NULL, 9, &size), bad, "bytes is NULL");
    assert_refused(rlcore_agent_pack_weights(actor, first.bytes, 9999, &size), bad, "an actor cannot pack weights");
    assert_refused(rlcore_agent_pack_steps(learner, first.bytes, 9999, &size), bad, "actor is a learner");
    assert_refused(rlcore_agent_unpack_steps(learner, first.bytes, -1), bad, "size is -1");
    assert_refused(rlcore_agent_unpack_weights(NULL, first.bytes, first.size), bad, "actor is NULL");
    assert_refused(give(loner, first), bad, "actors is 0");
    assert_refused(rlcore_agent_message_sizes(loner, &size, &size), bad, "actors is 0");
    assert_refused(rlcore_agent_create_remote_actor(NULL, NULL, 0, first.bytes, first.size, &other), bad, "NULL");
    assert_refused(rlcore_agent_create_remote_actor(NULL, learner->config, 1, first.bytes, first.size, &other), bad,
                   "number is 1");
    rlcore_agent_destroy(loner);
    rlcore_agent_destroy(learner);
    rlcore_agent_destroy(actor);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        case_test(a_remote_actor_gives_the_bits_of_an_in_process_one_without_allocating),
        case_test(no_episode_is_spliced_by_lost_repeated_or_late_messages_or_by_a_new_actor),
        case_test(steps_past_the_bound_on_lag_are_dropped),
        cmocka_unit_test(a_stalled_actors_unfinished_unroll_is_not_learned_from),
        case_test(a_mutated_message_is_refused_and_changes_nothing_or_is_safe_to_use),
        cmocka_unit_test(an_empty_final_mask_travels),
        cmocka_unit_test(each_flaw_in_steps_is_named),
        cmocka_unit_test(weights_must_be_sound_new_and_for_the_same_settings),
        cmocka_unit_test(an_actor_follows_its_learner_in_normalising_or_not),
        cmocka_unit_test(weights_have_the_documented_layout),
        cmocka_unit_test(sizes_hold_and_bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
