/* Making an environment, and asking about it. */
#include "envs/env.h"
#include "envs/handle.h"

#include <stddef.h>
#include <stdio.h>
#include <string.h>

enum { MAX_COPIES = 1 << 20, MAX_STATE = 1 << 20, MAX_FRAME_SIDE = 4096, MAX_FRAME_RATE = 1000 };

/* The table of version 1.0. */
enum { FIRST_TABLE_SIZE = offsetof(rlcore_env_callbacks, players) };

static const rlc_schema space_schema = {
    .kind = "space", .size = sizeof(rlc_space_settings), .tables = {{rlc_space_table, 0}}};

rlcore_status rlc_env_callback_failed(const rlcore_env *env, const char *callback, int32_t index, int32_t result)
{
    if (!result) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_CALLBACK, "the %s callback of environment \"%s\" returned %d for copy %d", callback,
                    env->name, result, index);
}

static rlcore_status allocate_copies(rlcore_env *env)
{
    const rlcore_context *context = env->context;
    RLC_NEW(context, env->instances, env->count);
    RLC_NEW(context, env->streams, env->count);
    RLC_NEW(context, env->steps, env->count);
    RLC_NEW(context, env->named, env->count);
    RLC_NEW(context, env->states, (int64_t)env->count * env->calls.state_size);
    RLC_NEW(context, env->spare_row, env->copy_bytes);
    RLC_NEW(context, env->moving, (int64_t)env->count * env->players);
    memset(env->moving, 1, (size_t)env->count * (size_t)env->players);
    return RLCORE_OK;
}

static rlcore_status create_task_instances(rlcore_env *env)
{
    const int64_t size = env->calls.state_size, each = env->task->game ? 2 * size : size;
    RLC_NEW(env->context, env->task_instances, env->count);
    RLC_NEW(env->context, env->task_states, env->count * each);
    for (int32_t i = 0; i < env->count; i++) {
        double *state = env->task_states + i * each;
        env->task_instances[i] =
            (rlc_task_instance){.task = env->task, .state = state, .ending = env->task->game ? state + size : NULL};
        env->instances[i] = &env->task_instances[i];
    }
    return RLCORE_OK;
}

static rlcore_status create_instances(rlcore_env *env)
{
    for (int32_t i = 0; i < env->count; i++) {
        RLC_TRY(rlc_env_callback_failed(env, "create", i, env->calls.create(env->calls.user, &env->instances[i])));
        env->created++;
    }
    return RLCORE_OK;
}

/* The spaces come from `like` if there is one, and otherwise from the table's text. */
static rlcore_status init(rlcore_env *env, const rlcore_env_callbacks *calls, const rlcore_env *like, uint64_t seed)
{
    (void)snprintf(env->name, sizeof env->name, "%s", like ? like->name : calls->name ? calls->name : "custom");
    rlc_repair_utf8(env->name);
    env->calls = *calls;
    env->calls.name = env->calls.spaces = NULL;
    env->time_limit = like ? like->time_limit : calls->time_limit ? calls->time_limit : RLCORE_NO_LIMIT;
    RLC_TRY(rlc_config_convert(env->context, &space_schema, like ? like->space_config : NULL, &env->space_config));
    if (!like) RLC_TRY(rlcore_config_set_many(env->space_config, calls->spaces));
    RLC_TRY(rlc_spaces_init(&env->spaces, env->space_config->values));
    env->players = rlc_max(calls->players, 1);
    env->copy_bytes = (int64_t)env->players * env->spaces.row_bytes;
    RLC_TRY(allocate_copies(env));
    RLC_TRY(env->task ? create_task_instances(env) : create_instances(env));
    return rlcore_env_seed(env, seed);
}

static rlcore_status create(const rlcore_context *context, const rlc_task *task, const rlcore_env_callbacks *calls,
                            const rlcore_env *like, int32_t count, uint64_t seed, rlcore_env **out)
{
    RLC_TRY(rlc_check_integer("count", count, 1, MAX_COPIES));
    rlcore_env *env;
    RLC_NEW(context, env, 1);
    *env = (rlcore_env){.context = context, .task = task, .count = count};
    const rlcore_status status = init(env, calls, like, seed);
    if (status)
        rlcore_env_destroy(env);
    else
        *out = env;
    return status;
}

rlcore_status rlcore_env_create(rlcore_context *context, const char *name, int32_t count, uint64_t seed,
                                rlcore_env **out)
{
    RLC_CLEAR_OUT(out);
    const rlc_task *task;
    RLC_TRY(rlc_task_find(name, &task));
    const rlcore_env_callbacks calls = rlc_task_callbacks(task);
    return create(context, task, &calls, NULL, count, seed, out);
}

static rlcore_status check_optional_callbacks(const rlcore_env_callbacks *callbacks)
{
    if (callbacks->state_size || callbacks->get_state || callbacks->set_state) {
        RLC_TRY(rlc_check_integer("callbacks->state_size", callbacks->state_size, 1, MAX_STATE));
        RLC_REQUIRE(callbacks->get_state);
        RLC_REQUIRE(callbacks->set_state);
    }
    if (callbacks->render || callbacks->frame_width || callbacks->frame_height || callbacks->frames_per_second) {
        RLC_REQUIRE(callbacks->render);
        RLC_TRY(rlc_check_integer("callbacks->frame_width", callbacks->frame_width, 1, MAX_FRAME_SIDE));
        RLC_TRY(rlc_check_integer("callbacks->frame_height", callbacks->frame_height, 1, MAX_FRAME_SIDE));
        RLC_TRY(rlc_check_integer("callbacks->frames_per_second", callbacks->frames_per_second, 1, MAX_FRAME_RATE));
    }
    RLC_TRY(
        rlc_check_integer("callbacks->players", callbacks->players, callbacks->get_movers ? 2 : 0, RLC_MAX_PLAYERS));
    return RLCORE_OK;
}

rlcore_status rlcore_env_create_custom(rlcore_context *context, const rlcore_env_callbacks *callbacks, int32_t count,
                                       uint64_t seed, rlcore_env **out)
{
    RLC_CLEAR_OUT(out);
    RLC_REQUIRE(callbacks);
    RLC_TRY(rlc_check_integer("callbacks->size", callbacks->size, FIRST_TABLE_SIZE, 4096));
    rlcore_env_callbacks whole = {0};
    callbacks = memcpy(&whole, callbacks, callbacks->size < (int32_t)sizeof whole ? FIRST_TABLE_SIZE : sizeof whole);
    RLC_REQUIRE(callbacks->spaces);
    RLC_REQUIRE(callbacks->create);
    RLC_REQUIRE(callbacks->reset);
    RLC_REQUIRE(callbacks->step);
    RLC_TRY(rlc_check_integer("callbacks->time_limit", callbacks->time_limit, 0, RLCORE_NO_LIMIT));
    if (callbacks->name)
        RLC_TRY(rlc_check_integer("the length of callbacks->name", (int64_t)strlen(callbacks->name), 1,
                                  RLC_SETTING_TEXT_CAPACITY - 1));
    RLC_TRY(check_optional_callbacks(callbacks));
    return create(context, NULL, callbacks, NULL, count, seed, out);
}

rlcore_status rlcore_env_create_like(rlcore_context *context, const rlcore_env *env, int32_t count, uint64_t seed,
                                     rlcore_env **out)
{
    RLC_CLEAR_OUT(out);
    RLC_REQUIRE(env);
    return create(context, env->task, &env->calls, env, count, seed, out);
}

void rlcore_env_destroy(rlcore_env *env)
{
    if (!env) return;
    for (int32_t i = 0; i < env->created && env->calls.destroy; i++)
        env->calls.destroy(env->calls.user, env->instances[i]);
    rlcore_config_destroy(env->space_config);
    void *const blocks[] = {env->instances, env->task_instances, env->task_states, env->streams, env->steps,
                            env->moving,    env->states,         env->spare_row,   env->named};
    for (int32_t i = 0; i < RLC_COUNT_OF(blocks); i++) rlc_free(env->context, blocks[i]);
    rlc_free(env->context, env);
}

const char *rlcore_env_kind(const rlcore_env *env)
{
    return env ? env->name : NULL;
}

rlcore_status rlcore_env_get(const rlcore_env *env, rlcore_env_property property, int32_t *value)
{
    RLC_REQUIRE(env);
    RLC_REQUIRE(value);
    const int32_t facts[] = {
        [RLCORE_ENV_COUNT] = env->count,
        [RLCORE_ENV_TIME_LIMIT] = env->time_limit,
        [RLCORE_ENV_STATE_SIZE] = env->calls.state_size,
        [RLCORE_ENV_FRAME_WIDTH] = env->calls.frame_width,
        [RLCORE_ENV_FRAME_HEIGHT] = env->calls.frame_height,
        [RLCORE_ENV_FRAMES_PER_SECOND] = env->calls.frames_per_second,
        [RLCORE_ENV_PLAYERS] = env->players,
    };
    RLC_TRY(rlc_check_integer("property", property, 0, RLC_COUNT_OF(facts) - 1));
    *value = facts[property];
    return RLCORE_OK;
}

int32_t rlc_env_players(const rlcore_env *env)
{
    return env->players;
}

void rlc_env_clear_past_counts(const rlcore_env *env, void *observations)
{
    const rlc_lists *lists = &env->spaces.lists;
    for (int64_t row = 0; row < (int64_t)env->count * env->players; row++)
        for (int32_t i = 0; i < lists->count; i++)
            rlc_list_clear_rest(&lists->at[i], (char *)observations + row * env->spaces.row_bytes);
}

rlcore_status rlcore_env_row_sizes(const rlcore_env *env, int32_t *observation_bytes, int32_t *action_floats)
{
    RLC_REQUIRE(env);
    return rlc_spaces_row_sizes(&env->spaces, observation_bytes, action_floats);
}

/* 0 for settings, such as a policy's, that do not say. */
static int32_t players_in(const rlcore_config *config)
{
    double players = 0;
    if (config && rlc_config_has(config, "players")) (void)rlcore_config_get_number(config, "players", &players);
    return (int32_t)players;
}

rlcore_status rlcore_env_write_spaces(const rlcore_env *env, rlcore_config *config)
{
    RLC_REQUIRE(env);
    char pairs[2 * RLCORE_TEXT_CAPACITY];
    rlc_text text = {.buffer = pairs, .capacity = sizeof pairs};
    for (const rlc_setting *setting = rlc_space_table; setting->name; setting++) {
        rlc_text_append(&text, " %s=", setting->name);
        rlc_setting_format(setting, env->spaces.settings, &text);
    }
    if (env->players > 1 && players_in(config)) rlc_text_append(&text, " players=%d", env->players);
    return rlcore_config_set_many(config, pairs);
}

rlcore_status rlcore_env_check_spaces(const rlcore_env *env, const rlcore_config *config)
{
    RLC_REQUIRE(env);
    for (const rlc_setting *setting = rlc_space_table; setting->name; setting++) {
        char ours[RLCORE_TEXT_CAPACITY], theirs[RLCORE_TEXT_CAPACITY];
        RLC_TRY(rlcore_config_get(env->space_config, setting->name, ours, sizeof ours));
        RLC_TRY(rlcore_config_get(config, setting->name, theirs, sizeof theirs));
        if (strcmp(ours, theirs) != 0)
            return rlc_fail(RLCORE_ERROR_ARGUMENT, "%s is \"%.80s\", but environment \"%s\" has \"%.80s\"",
                            setting->name, theirs, env->name, ours);
    }
    const int32_t players = players_in(config);
    if (!players || players == env->players) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "players is %d, but environment \"%s\" has %d", players, env->name,
                    env->players);
}

rlcore_status rlcore_env_set_time_limit(rlcore_env *env, int32_t steps)
{
    RLC_REQUIRE(env);
    RLC_TRY(rlc_check_integer("the time limit", steps, 1, RLCORE_NO_LIMIT));
    env->time_limit = steps;
    return RLCORE_OK;
}

rlcore_status rlcore_env_seed(rlcore_env *env, uint64_t seed)
{
    RLC_REQUIRE(env);
    for (int32_t i = 0; i < env->count; i++)
        env->streams[i] = rlc_random_seeded(seed, RLC_STREAM_ENVIRONMENT + (uint64_t)i);
    return RLCORE_OK;
}
