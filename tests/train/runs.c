#include "train/runs.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

rlcore_config *small_agent(const char *algorithm, const char *more)
{
    /* Each is set where the algorithm has it, so a new algorithm needs no entry. */
    static const char *const small[][2] = {
        {"hidden", "8"},
        {"warmup_steps", "50"},
        {"batch_size", "16"},
        {"replay_size", "300"},
        {"update_interval", "4"},
        {"rollout_steps", "64"},
        {"epochs", "2"},
        {"unroll_length", "5"},
        {"unrolls_per_update", "4"},
        {"episodes_per_update", "1"},
        {"max_episode_steps", "50"},
    };
    rlcore_config *config;
    assert_ok(rlcore_config_create(NULL, algorithm, &config));
    for (size_t i = 0; i < sizeof small / sizeof *small; i++) {
        char value[64];
        if (rlcore_config_get(config, small[i][0], value, sizeof value) == RLCORE_OK)
            assert_ok(rlcore_config_set(config, small[i][0], small[i][1]));
    }
    assert_ok(rlcore_config_set_many(config, more));
    return config;
}

rlcore_config *trainer_settings(const char *pairs)
{
    rlcore_config *config;
    assert_ok(rlcore_trainer_config_create(NULL, &config));
    assert_ok(rlcore_config_set_many(config, "eval_every=100 eval_episodes=4 eval_screen=2 eval_slots=4 window=5"));
    assert_ok(rlcore_config_set_many(config, "final_episodes=6"));
    assert_ok(rlcore_config_set_many(config, pairs));
    return config;
}

rlcore_trainer *small_trainer(const char *algorithm, const char *agent_pairs, const char *trainer_pairs,
                              const rlcore_env *env)
{
    rlcore_config *agent = small_agent(algorithm, agent_pairs), *settings = trainer_settings(trainer_pairs);
    rlcore_trainer *trainer;
    if (!env) assert_ok(rlcore_config_set_many(settings, "env=CartPole-v1 time_limit=30"));
    if (rlcore_trainer_create(NULL, agent, settings, env, &trainer)) {
        if (env) fail_test("%s", rlcore_last_error());
        assert_ok(rlcore_config_set(settings, "env", "Pendulum-v1"));
        assert_ok(rlcore_trainer_create(NULL, agent, settings, NULL, &trainer));
    }
    rlcore_config_destroy(agent);
    rlcore_config_destroy(settings);
    return trainer;
}

double metric(const rlcore_trainer *trainer, const char *name)
{
    double value;
    assert_ok(rlcore_trainer_metric(trainer, name, &value));
    return value;
}

double agent_metric(const rlcore_trainer *trainer, const char *name)
{
    double value;
    assert_ok(rlcore_agent_metric(rlcore_trainer_agent(trainer), name, &value));
    return value;
}

uint64_t agent_hash(const rlcore_agent *agent)
{
    uint64_t hash;
    assert_ok(rlcore_agent_weights_hash(agent, &hash));
    return hash;
}

uint64_t policy_hash(const rlcore_policy *policy)
{
    uint64_t hash;
    assert_ok(rlcore_policy_weights_hash(policy, &hash));
    return hash;
}

void run_to(rlcore_trainer *trainer, const char *outcome)
{
    assert_ok(rlcore_trainer_run(trainer, NULL, NULL));
    assert_string_equal(rlcore_trainer_outcome(trainer), outcome);
}

int32_t cancel_on_call(void *calls_left, const rlcore_trainer *trainer)
{
    (void)trainer;
    return --*(int *)calls_left <= 0;
}

typedef struct copy {
    scripted *script;
    int32_t number, steps_left;
} copy;

static int32_t create(void *user, void **instance)
{
    scripted *script = user;
    copy *made = malloc(sizeof *made);
    if (made) *made = (copy){script, script->copies++, 0};
    *instance = made;
    return !made;
}

static void destroy(void *user, void *instance)
{
    (void)user;
    free(instance);
}

static int32_t reset(void *instance, uint64_t seed, void *observation)
{
    copy *self = instance;
    self->steps_left = self->script->length ? self->script->length : 1 + (int32_t)(seed % 5);
    *(float *)observation = 0;
    return 0;
}

static int32_t step(void *instance, const float *action, void *observation, float *reward, uint8_t *end)
{
    copy *self = instance;
    scripted *script = self->script;
    if (script->step_microseconds) nanosleep(&(struct timespec){0, script->step_microseconds * 1000L}, NULL);
    *(float *)observation = *action;
    *reward = script->pay ? script->pay(script, self->number) : 1;
    *end = --self->steps_left ? RLCORE_END_NONE : RLCORE_END_TERMINATED;
    return ++script->steps == script->fail_step ? 7 : 0;
}

rlcore_env *scripted_env(scripted *script)
{
    const rlcore_env_callbacks callbacks = {.size = sizeof callbacks,
                                            .user = script,
                                            .name = "scripted",
                                            .spaces = "observation_shape=1 discrete_actions=2",
                                            .create = create,
                                            .destroy = destroy,
                                            .reset = reset,
                                            .step = step};
    rlcore_env *env;
    assert_ok(rlcore_env_create_custom(NULL, &callbacks, 1, 0, &env));
    return env;
}
