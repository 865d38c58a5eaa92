/* A trainer whose actors are remote, with messages that are carried by hand. */
#include "train/runs.h"

enum { ACTORS = 2, SLOTS = 4, OBSERVATION = 4, ROUNDS = 20 };

typedef struct outpost {
    rlcore_agent *actor;
    rlcore_env *env;
    float observations[SLOTS * OBSERVATION];
} outpost;

typedef struct carrier {
    outpost outposts[ACTORS];
    int32_t calls, failing_call;
    int64_t size;
    char bytes[16384];
} carrier;

static void play_rounds(outpost *self)
{
    float actions[SLOTS], rewards[SLOTS], finals[SLOTS * OBSERVATION];
    uint8_t ends[SLOTS];
    for (int32_t round = 0; round < ROUNDS; round++) {
        assert_ok(rlcore_agent_act(self->actor, SLOTS, NULL, self->observations, actions));
        assert_ok(rlcore_env_step(self->env, actions, rewards, finals, ends, self->observations));
        assert_ok(rlcore_agent_observe(self->actor, SLOTS, NULL, rewards, finals, ends));
    }
}

/* An actor gets weights just after its steps, so it plays with ones that have aged. */
static int32_t carry(void *user, rlcore_agent *learner)
{
    carrier *self = user;
    if (++self->calls == self->failing_call) return 7;
    outpost *next = &self->outposts[self->calls % ACTORS];
    play_rounds(next);
    assert_ok(rlcore_agent_pack_steps(next->actor, self->bytes, sizeof self->bytes, &self->size));
    assert_ok(rlcore_agent_unpack_steps(learner, self->bytes, self->size));
    assert_ok(rlcore_agent_pack_weights(learner, self->bytes, sizeof self->bytes, &self->size));
    assert_ok(rlcore_agent_unpack_weights(next->actor, self->bytes, self->size));
    return 0;
}

static rlcore_status run_remotely(rlcore_trainer *trainer, int32_t failing_call)
{
    const rlcore_agent *learner = rlcore_trainer_agent(trainer);
    carrier self = {.failing_call = failing_call};
    assert_ok(rlcore_agent_pack_weights(learner, self.bytes, sizeof self.bytes, &self.size));
    for (int32_t i = 0; i < ACTORS; i++) {
        outpost *each = &self.outposts[i];
        assert_ok(rlcore_agent_create_remote_actor(NULL, rlcore_agent_config(learner), i, self.bytes, self.size,
                                                   &each->actor));
        assert_ok(rlcore_env_create_like(NULL, rlcore_trainer_env(trainer), SLOTS, (uint64_t)i, &each->env));
        assert_ok(rlcore_env_reset(each->env, each->observations));
    }
    const rlcore_status status = rlcore_trainer_run_remote(trainer, carry, NULL, &self);
    for (int32_t i = 0; i < ACTORS; i++) {
        rlcore_agent_destroy(self.outposts[i].actor);
        rlcore_env_destroy(self.outposts[i].env);
    }
    return status;
}

static rlcore_trainer *cartpole_trainer(const char *agent_pairs, const char *trainer_pairs)
{
    rlcore_config *agent_config, *trainer_config;
    assert_ok(rlcore_preset_load(NULL, "impala-cartpole", &agent_config, &trainer_config));
    assert_ok(rlcore_config_set_many(agent_config, agent_pairs));
    assert_ok(rlcore_config_set_many(trainer_config, trainer_pairs));
    rlcore_trainer *trainer;
    assert_ok(rlcore_trainer_create(NULL, agent_config, trainer_config, NULL, &trainer));
    rlcore_config_destroy(agent_config);
    rlcore_config_destroy(trainer_config);
    return trainer;
}

static void it_learns_over_bytes_alone(void **unused)
{
    (void)unused;
    rlcore_trainer *trainer = cartpole_trainer("actors=2 slots=4 normalise_rewards=true entropy_weight=0.03", "");
    assert_ok(run_remotely(trainer, 0));
    assert_string_equal(rlcore_trainer_outcome(trainer), "mark");
    assert_true(metric(trainer, "eval_return") >= 475 && agent_metric(trainer, "policy_lag") > 0);
    assert_int_equal(metric(trainer, "steps"), agent_metric(trainer, "steps"));
    assert_int_equal(metric(trainer, "episodes"), agent_metric(trainer, "episodes"));
    assert_near(metric(trainer, "train_return"), agent_metric(trainer, "episode_return"), 1e-9);
    rlcore_trainer_destroy(trainer);
}

static void a_run_goes_on_after_a_failure_and_with_either_kind_of_actor(void **unused)
{
    (void)unused;
    rlcore_trainer *trainer = cartpole_trainer("actors=2 slots=4", "max_steps=800 actor_mode=turns mark_on=none");
    assert_refused(run_remotely(trainer, 4), RLCORE_ERROR_CALLBACK, "exchange callback returned 7");
    assert_int_equal(metric(trainer, "steps"), 3 * ROUNDS * SLOTS);
    run_to(trainer, "steps");
    assert_ok(rlcore_trainer_set(trainer, "max_steps", "1600"));
    assert_ok(run_remotely(trainer, 0));
    assert_int_equal(metric(trainer, "steps"), 1600);
    assert_int_equal(agent_metric(trainer, "steps"), 1600);
    rlcore_trainer_destroy(trainer);
}

static void it_needs_a_callback_and_room_for_actors(void **unused)
{
    (void)unused;
    rlcore_trainer *trainer = cartpole_trainer("", "");
    assert_refused(rlcore_trainer_run_remote(NULL, carry, NULL, NULL), RLCORE_ERROR_ARGUMENT, "trainer is NULL");
    assert_refused(rlcore_trainer_run_remote(trainer, NULL, NULL, NULL), RLCORE_ERROR_ARGUMENT, "exchange is NULL");
    assert_refused(rlcore_trainer_run_remote(trainer, carry, NULL, NULL), RLCORE_ERROR_ARGUMENT, "actors is 0");
    rlcore_trainer_destroy(trainer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_learns_over_bytes_alone),
        cmocka_unit_test(a_run_goes_on_after_a_failure_and_with_either_kind_of_actor),
        cmocka_unit_test(it_needs_a_callback_and_room_for_actors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
