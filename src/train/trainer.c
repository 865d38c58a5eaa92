/* Making a trainer, and asking for its parts. */
#include "train/trainer.h"

#include "base/maths.h"
#include "envs/env.h"

#include <string.h>

uint64_t rlc_trainer_seed(const rlcore_trainer *trainer, rlc_seed_use use, int64_t index)
{
    const uint64_t first_stream = (uint64_t)(0x7000 + use) << 48; /* far from the RLC_STREAM_* values */
    rlc_random stream = rlc_random_seeded(trainer->agent_settings->seed, first_stream + (uint64_t)index);
    return rlc_random_next(&stream);
}

static rlcore_status create_model(rlcore_context *context, const rlc_trainer_settings *settings, const rlcore_env *env,
                                  rlcore_env **out)
{
    if (!env && !*settings->env)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "there is no environment: pass one, or name one in the setting env");
    if (env && *settings->env && !rlc_same_name(settings->env, rlcore_env_kind(env)))
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "the environment is \"%s\", but the setting env is \"%s\"",
                        rlcore_env_kind(env), settings->env);
    RLC_TRY(env ? rlcore_env_create_like(context, env, 1, 0, out)
                : rlcore_env_create(context, settings->env, 1, 0, out));
    return settings->time_limit ? rlcore_env_set_time_limit(*out, settings->time_limit) : RLCORE_OK;
}

/* The settings come to name the environment and its limit in full, so that they alone describe the run. */
static rlcore_status init_settings(rlcore_trainer *trainer, const rlcore_config *config, const rlcore_env *env)
{
    if (config) RLC_TRY(rlc_config_expect(config, &rlc_trainer_schema));
    if (config) RLC_TRY(rlc_check_needs(config));
    RLC_TRY(rlc_config_convert(trainer->context, &rlc_trainer_schema, config, &trainer->config));
    rlc_trainer_settings *settings = trainer->config->values;
    trainer->settings = settings;
    RLC_TRY(create_model(trainer->context, settings, env, &trainer->model));
    if (env) RLC_TRY(rlcore_env_get(trainer->model, RLCORE_ENV_TIME_LIMIT, &settings->time_limit));
    return rlc_copy_text(rlcore_env_kind(trainer->model), settings->env, sizeof settings->env);
}

/* What the host has left at 1 comes to suit the environment's matches. */
static rlcore_status seat_players(const rlcore_env *env, rlcore_config *config)
{
    static const char *const keys[] = {"players", "slots"};
    for (int32_t i = 0; i < RLC_COUNT_OF(keys) && rlc_env_players(env) > 1; i++) {
        double value;
        RLC_TRY(rlcore_config_get_number(config, keys[i], &value));
        if (value == 1) RLC_TRY(rlcore_config_set(config, keys[i], rlc_number_text(rlc_env_players(env)).text));
    }
    return RLCORE_OK;
}

/* Writing the spaces must not hide a wrong choice. */
static rlcore_status restore_choices(const rlcore_config *given, rlcore_config *config)
{
    static const char *const keys[] = {"players", "entities", "entity_choices", "critic_features", "critic_lists"};
    for (int32_t i = 0; i < RLC_COUNT_OF(keys); i++) {
        char value[RLCORE_TEXT_CAPACITY], initial[16];
        RLC_TRY(rlcore_config_get(given, keys[i], value, sizeof value));
        RLC_TRY(rlcore_config_describe(given, keys[i], RLCORE_SETTING_DEFAULT, initial, sizeof initial));
        if (strcmp(value, initial) != 0) RLC_TRY(rlcore_config_set(config, keys[i], value));
    }
    return RLCORE_OK;
}

/* `config` is a copy of `given`. */
static rlcore_status fit_to_env(const rlcore_env *env, bool has_spaces, const rlcore_config *given,
                                rlcore_config *config)
{
    if (!has_spaces) RLC_TRY(rlcore_env_write_spaces(env, config));
    RLC_TRY(restore_choices(given, config));
    RLC_TRY(seat_players(env, config));
    return rlcore_env_check_spaces(env, config);
}

static rlcore_status create_agent(rlcore_trainer *trainer, const rlcore_config *given)
{
    char shape[RLCORE_TEXT_CAPACITY], choices[RLCORE_TEXT_CAPACITY], bounds[RLCORE_TEXT_CAPACITY];
    if (rlcore_config_get(given, "observation_shape", shape, sizeof shape) ||
        rlcore_config_get(given, "discrete_actions", choices, sizeof choices) ||
        rlcore_config_get(given, "action_low", bounds, sizeof bounds) ||
        rlcore_config_get_number(given, "players", &(double){0}))
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "agent_config holds %s settings, but an algorithm's are needed",
                        rlcore_config_kind(given));
    rlcore_config *config;
    RLC_TRY(rlcore_config_copy(trainer->context, given, &config));
    rlcore_status status = fit_to_env(trainer->model, *shape || *choices || *bounds, given, config);
    if (!status) status = rlcore_agent_create(trainer->context, config, &trainer->agent);
    rlcore_config_destroy(config);
    return status;
}

static rlcore_status create_runners(rlcore_trainer *trainer)
{
    const rlc_agent_settings *settings = trainer->agent_settings;
    const int32_t count = rlc_max(settings->actors, 1);
    RLC_NEW(trainer->context, trainer->runners, count);
    trainer->runner_count = count;
    double steps; /* a resumed run's actors must not play its first episodes again */
    RLC_TRY(rlcore_agent_metric(trainer->agent, "steps", &steps));
    for (int32_t i = 0; i < count; i++) {
        rlc_runner *runner = &trainer->runners[i];
        *runner = (rlc_runner){.context = trainer->context, .agent = trainer->agent, .slots = settings->slots};
        uint64_t seed = settings->seed;
        if (settings->actors) {
            RLC_TRY(rlcore_agent_create_actor(trainer->agent, &runner->agent));
            seed = rlc_trainer_seed(trainer, RLC_SEED_ACTOR, (int64_t)steps + i);
        }
        RLC_TRY(rlc_runner_init(runner, trainer->model, seed));
    }
    return RLCORE_OK;
}

rlcore_status rlc_trainer_add_runners(rlcore_trainer *trainer)
{
    if (trainer->runners) return RLCORE_OK;
    const rlcore_status status = create_runners(trainer);
    if (status) rlc_trainer_remove_runners(trainer);
    return status;
}

void rlc_trainer_remove_runners(rlcore_trainer *trainer)
{
    for (int32_t i = 0; i < trainer->runner_count; i++) {
        if (trainer->runners[i].agent != trainer->agent) rlcore_agent_destroy(trainer->runners[i].agent);
        rlc_runner_release(&trainer->runners[i]);
    }
    rlc_free(trainer->context, trainer->runners);
    trainer->runners = NULL;
    trainer->runner_count = 0;
}

static rlcore_status keep_initial_states(rlcore_trainer *trainer)
{
    const int32_t count = rlc_min(trainer->settings->eval_slots, RLC_INITIAL_STATES);
    int32_t row_bytes;
    RLC_TRY(rlcore_env_row_sizes(trainer->model, &row_bytes, &(int32_t){0}));
    const int64_t bytes = (int64_t)count * row_bytes;
    const void *observations;
    RLC_TRY(rlc_evaluator_reset(trainer->evaluator, rlc_trainer_seed(trainer, RLC_SEED_INITIAL, 0), &observations));
    RLC_NEW(trainer->context, trainer->initial_observations, bytes);
    memcpy(trainer->initial_observations, observations, (size_t)bytes);
    float value;
    if (rlcore_agent_values(trainer->agent, 1, observations, &value) != RLCORE_ERROR_ARGUMENT)
        trainer->initial_count = count;
    return RLCORE_OK;
}

static rlcore_status init(rlcore_trainer *trainer, const rlcore_config *agent_config, const rlcore_config *config,
                          const rlcore_env *env)
{
    RLC_TRY(init_settings(trainer, config, env));
    RLC_TRY(trainer->agent ? rlcore_env_check_spaces(trainer->model, rlcore_agent_config(trainer->agent))
                           : create_agent(trainer, agent_config));
    trainer->agent_settings = rlcore_agent_config(trainer->agent)->values;
    trainer->tally.window = trainer->settings->window;
    RLC_NEW(trainer->context, trainer->tally.returns, trainer->tally.window);
    /* Actors wait for a run, which may bring remote ones instead. */
    if (!trainer->agent_settings->actors) RLC_TRY(rlc_trainer_add_runners(trainer));
    RLC_TRY(rlc_evaluator_create(trainer->context, trainer->model, trainer->settings->eval_slots, &trainer->evaluator));
    return rlc_env_players(trainer->model) > 1 ? RLCORE_OK : keep_initial_states(trainer);
}

/* With either an agent to take over, or the settings for a new one. */
static rlcore_status create(rlcore_context *context, rlcore_agent *agent, const rlcore_config *agent_config,
                            const rlcore_config *config, const rlcore_env *env, rlcore_trainer **out)
{
    rlcore_trainer *trainer = rlc_alloc(context, 1, sizeof *trainer);
    if (!trainer) {
        rlcore_agent_destroy(agent);
        return RLCORE_ERROR_MEMORY;
    }
    *trainer = (rlcore_trainer){.context = context, .agent = agent};
    const rlcore_status status = init(trainer, agent_config, config, env);
    if (status)
        rlcore_trainer_destroy(trainer);
    else
        *out = trainer;
    return status;
}

rlcore_status rlc_trainer_around(rlcore_context *context, rlcore_agent *agent, const rlcore_config *config,
                                 const rlcore_env *env, rlcore_trainer **out)
{
    return create(context, agent, NULL, config, env, out);
}

rlcore_status rlcore_trainer_create(rlcore_context *context, const rlcore_config *agent_config,
                                    const rlcore_config *trainer_config, const rlcore_env *env, rlcore_trainer **out)
{
    RLC_CLEAR_OUT(out);
    RLC_REQUIRE(agent_config);
    return create(context, NULL, agent_config, trainer_config, env, out);
}

void rlcore_trainer_destroy(rlcore_trainer *trainer)
{
    if (!trainer) return;
    const rlcore_context *context = trainer->context;
    rlc_trainer_remove_runners(trainer);
    rlc_folder_destroy(context, trainer->folder);
    rlcore_policy_destroy(trainer->policy);
    rlcore_policy_destroy(trainer->selection.best);
    rlc_evaluator_destroy(trainer->evaluator);
    rlcore_agent_destroy(trainer->agent);
    rlcore_env_destroy(trainer->model);
    rlcore_config_destroy(trainer->config);
    rlc_free(context, trainer->initial_observations);
    rlc_free(context, trainer->tally.returns);
    rlc_free(context, trainer);
}

static rlcore_status expect_idle(const rlcore_trainer *trainer)
{
    RLC_REQUIRE(trainer);
    if (!trainer->running) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ORDER, "the trainer is running; cancel the run from its progress callback first");
}

rlcore_status rlc_trainer_expect_ready(const rlcore_trainer *trainer)
{
    RLC_TRY(expect_idle(trainer));
    if (rlc_stops_at(trainer->settings, RLC_MARK_EVAL) && !trainer->settings->eval_every)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "stop_at_mark needs evaluations for a mark on eval_return, but "
                                               "eval_every is 0; raise it, or set stop_at_mark to false");
    return rlc_check_needs(trainer->config);
}

int64_t rlc_trainer_step_limit(const rlcore_trainer *trainer)
{
    const rlc_trainer_settings *settings = trainer->settings;
    if (settings->max_steps) return settings->max_steps;
    const bool limited = settings->max_updates || settings->max_episodes || settings->max_seconds > 0;
    return limited ? INT64_MAX : trainer->agent_settings->total_steps;
}

rlcore_status rlcore_trainer_set(rlcore_trainer *trainer, const char *key, const char *value)
{
    RLC_TRY(expect_idle(trainer));
    return rlc_config_change(trainer->config, key, value);
}

const char *rlcore_trainer_outcome(const rlcore_trainer *trainer)
{
    return trainer ? trainer->outcome : NULL;
}

const rlcore_policy *rlcore_trainer_policy(const rlcore_trainer *trainer)
{
    return trainer && trainer->outcome ? trainer->policy : NULL;
}

rlcore_agent *rlcore_trainer_agent(const rlcore_trainer *trainer)
{
    return trainer ? trainer->agent : NULL;
}

const rlcore_env *rlcore_trainer_env(const rlcore_trainer *trainer)
{
    return trainer ? trainer->model : NULL;
}

const rlcore_config *rlcore_trainer_config(const rlcore_trainer *trainer)
{
    return trainer ? trainer->config : NULL;
}
