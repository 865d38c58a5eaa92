/* Running an environment's episodes: resetting, stepping, and reading or replacing their state. */
#include "base/workers.h"
#include "envs/env.h"
#include "envs/handle.h"

#include <string.h>

/* Built-in environments compute in our floating-point mode, and a host's callbacks in the host's. */
static rlc_float_mode enter(const rlcore_env *env)
{
    return env->task ? rlc_float_enter() : 0;
}

static void leave(const rlcore_env *env, rlc_float_mode host_mode)
{
    if (env->task) rlc_float_leave(host_mode);
}

static rlcore_status check_rows(const char *name, const void *rows)
{
    if ((uintptr_t)rows % sizeof(float) == 0) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "%s is not aligned to %zu bytes", name, sizeof(float));
}

static rlcore_status check_running(const rlcore_env *env)
{
    if (env->running) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ORDER, "environment \"%s\" has no running episodes: call %s first", env->name,
                    env->players > 1 ? "rlcore_env_reset_matches" : "rlcore_env_reset");
}

bool rlc_env_moves(const rlcore_env *env, int32_t index, int32_t seat)
{
    return env->moving[(int64_t)index * env->players + seat];
}

static rlcore_status ask_for_movers(rlcore_env *env, int32_t index)
{
    if (!env->calls.get_movers) return RLCORE_OK;
    uint8_t moving[RLC_MAX_PLAYERS] = {0};
    RLC_TRY(rlc_env_callback_failed(env, "get_movers", index, env->calls.get_movers(env->instances[index], moving)));
    bool any = false;
    for (int32_t seat = 0; seat < env->players; seat++)
        any |= env->moving[(int64_t)index * env->players + seat] = moving[seat] != 0;
    if (any) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_CALLBACK,
                    "the get_movers callback of environment \"%s\" gave no seat of copy %d a move", env->name, index);
}

static rlcore_status check_written(const rlcore_env *env, int32_t index, const char *rows, const float *rewards,
                                   uint8_t end, bool final)
{
    /* Nothing reads the mask of a terminal observation. */
    rlc_spaces checked = env->spaces;
    static const rlc_space_settings no_mask = {.action_mask = false};
    if (end & RLCORE_END_TERMINATED) checked.settings = &no_mask;
    for (int32_t seat = 0; seat < env->players; seat++, rows += checked.row_bytes)
        RLC_TRY((final || !rlc_env_moves(env, index, seat) ? rlc_spaces_check_final_row : rlc_spaces_check_row)(
            &checked, rows, "observation", index * env->players + seat));
    RLC_TRY(rlc_check_integer("end", end, 0, 3));
    return rewards ? rlc_check_finite("reward", rewards, env->players) : RLCORE_OK;
}

/* Follows a callback that has changed a copy: notes who moves next, and checks what a host's returned and wrote.
 * `rewards` is NULL unless it was a step. */
static rlcore_status follow_up(rlcore_env *env, const char *callback, int32_t index, int32_t result, const void *rows,
                               const float *rewards, uint8_t end)
{
    if (env->task) return end ? RLCORE_OK : ask_for_movers(env, index);
    RLC_TRY(rlc_env_callback_failed(env, callback, index, result));
    const bool final = end || (rewards && env->steps[index] + 1 >= env->time_limit);
    if (!final) RLC_TRY(ask_for_movers(env, index));
    if (!check_written(env, index, rows, rewards, end, final)) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_CALLBACK, "the %s callback of environment \"%s\" wrote a bad value for copy %d: %s",
                    callback, env->name, index, rlcore_last_error());
}

static rlcore_status reset_copy(rlcore_env *env, int32_t index, void *rows)
{
    env->steps[index] = 0;
    const int32_t result = env->calls.reset(env->instances[index], rlc_random_next(&env->streams[index]), rows);
    return follow_up(env, "reset", index, result, rows, NULL, RLCORE_END_NONE);
}

rlcore_status rlcore_env_reset(rlcore_env *env, void *observations)
{
    return rlcore_env_reset_matches(env, 1, observations);
}

rlcore_status rlcore_env_reset_matches(rlcore_env *env, int32_t players, void *observations)
{
    RLC_REQUIRE(env);
    RLC_REQUIRE(observations);
    if (players != env->players)
        return rlc_fail(RLCORE_ERROR_ARGUMENT,
                        "environment \"%s\" has players=%d, but the arrays are for %d; see rlcore_env_reset_matches",
                        env->name, env->players, players);
    RLC_TRY(check_rows("observations", observations));
    rlcore_status status = RLCORE_OK;
    const rlc_float_mode host_mode = enter(env);
    for (int32_t i = 0; i < env->count && !status; i++) {
        if (env->task) env->task_instances[i].shows_ending = false;
        status = reset_copy(env, i, (char *)observations + i * env->copy_bytes);
    }
    leave(env, host_mode);
    env->running = !status;
    return status;
}

static rlcore_status check_actions(const rlcore_env *env, int32_t count, const int32_t *indices, const float *actions)
{
    const rlc_spaces *spaces = &env->spaces;
    if (env->players == 1) RLC_TRY(rlc_check_finite("actions", actions, (int64_t)count * spaces->action_size));
    if (count) RLC_REQUIRE(actions);
    for (int32_t i = 0, row = 0; i < count; i++) {
        for (int32_t seat = 0; seat < env->players; seat++, row++, actions += spaces->action_size) {
            if (!rlc_env_moves(env, indices ? indices[i] : i, seat)) continue;
            for (int32_t at = 0; at < spaces->choices; at++) {
                const int32_t options = spaces->settings->discrete_actions.at[at];
                if (!(actions[at] >= 0 && actions[at] < (float)options) || actions[at] != (float)(int32_t)actions[at])
                    return rlc_fail(RLCORE_ERROR_ARGUMENT,
                                    "actions[%d][%d] is %s, but must be a whole number from 0 to %d", row, at,
                                    rlc_float_text(actions[at]).text, options - 1);
            }
            for (int32_t at = spaces->choices; at < spaces->action_size; at++)
                if (!isfinite(actions[at]))
                    return rlc_fail(RLCORE_ERROR_ARGUMENT, "actions[%d][%d] is %s, but must be finite", row, at,
                                    rlc_float_text(actions[at]).text);
        }
    }
    return RLCORE_OK;
}

/* Who would move in a match's second step is not known yet, so those actions could not be checked. */
static rlcore_status check_named_once(rlcore_env *env, int32_t count, const int32_t *indices)
{
    for (int32_t i = 0; i < count; i++) env->named[indices[i]] = false;
    for (int32_t i = 0; i < count; i++) {
        if (env->named[indices[i]]) return rlc_fail(RLCORE_ERROR_ARGUMENT, "indices names match %d twice", indices[i]);
        env->named[indices[i]] = true;
    }
    return RLCORE_OK;
}

static rlcore_status step_copy(rlcore_env *env, int32_t index, const float *actions, float *rewards, void *final_rows,
                               uint8_t *end, void *rows)
{
    if (!env->task) memset(rewards, 0, (size_t)env->players * sizeof *rewards);
    *end = RLCORE_END_NONE;
    const int32_t result = env->calls.step(env->instances[index], actions, rows, rewards, end);
    if (!env->task || env->players > 1) RLC_TRY(follow_up(env, "step", index, result, rows, rewards, *end));
    if (++env->steps[index] >= env->time_limit) *end |= RLCORE_END_TRUNCATED;
    if (!*end) return RLCORE_OK;
    if (final_rows) memcpy(final_rows, rows, (size_t)env->copy_bytes);
    return reset_copy(env, index, rows);
}

/* Copies of a built-in environment that are worth handing to another thread. */
enum { LEAST_SHARE = 32 };

/* The arguments of rlcore_env_step_some(). */
typedef struct steps {
    rlcore_env *env;
    const int32_t *indices;
    const float *actions;
    float *rewards;
    char *final_observations;
    uint8_t *ends;
    char *observations;
    int32_t count, parts;
} steps;

static rlcore_status step_copies(const steps *all, int32_t first, int32_t end)
{
    const rlc_spaces *spaces = &all->env->spaces;
    for (int32_t i = first; i < end; i++) {
        const int64_t row = (int64_t)i * all->env->players, offset = row * spaces->row_bytes;
        RLC_TRY(step_copy(all->env, all->indices ? all->indices[i] : i, all->actions + row * spaces->action_size,
                          &all->rewards[row], all->final_observations ? all->final_observations + offset : NULL,
                          &all->ends[i], all->observations + offset));
    }
    return RLCORE_OK;
}

/* A built-in environment cannot fail. */
static void step_part(void *argument, int32_t part)
{
    const steps *all = argument;
    (void)step_copies(all, rlc_part_start(all->count, part, all->parts),
                      rlc_part_start(all->count, part + 1, all->parts));
}

rlcore_status rlcore_env_step_some(rlcore_env *env, int32_t count, const int32_t *indices, const float *actions,
                                   float *rewards, void *final_observations, uint8_t *ends, void *observations)
{
    RLC_REQUIRE(env);
    RLC_REQUIRE(rewards);
    RLC_REQUIRE(ends);
    RLC_REQUIRE(observations);
    RLC_TRY(check_rows("observations", observations));
    RLC_TRY(rlc_check_integer("count", count, 0, env->count));
    for (int32_t i = 0; indices && i < count; i++)
        RLC_TRY(rlc_check_integer("an entry of indices", indices[i], 0, env->count - 1));
    if (indices && env->players > 1) RLC_TRY(check_named_once(env, count, indices));
    RLC_TRY(check_actions(env, count, indices, actions));
    RLC_TRY(check_running(env));

    /* A host's callbacks stay on its thread, and its indices can name a copy twice. */
    rlc_workers *workers = env->task && !indices ? rlc_context_workers(env->context) : NULL;
    steps all = {env,
                 indices,
                 actions,
                 rewards,
                 final_observations,
                 ends,
                 observations,
                 count,
                 rlc_workers_parts(workers, count, LEAST_SHARE)};
    const rlc_float_mode host_mode = enter(env);
    const rlcore_status status = all.parts > 1 ? RLCORE_OK : step_copies(&all, 0, count);
    if (all.parts > 1) rlc_workers_run(workers, all.parts, step_part, &all);
    leave(env, host_mode);
    env->running = !status;
    return status;
}

rlcore_status rlcore_env_step(rlcore_env *env, const float *actions, float *rewards, void *final_observations,
                              uint8_t *ends, void *observations)
{
    RLC_REQUIRE(env);
    return rlcore_env_step_some(env, env->count, NULL, actions, rewards, final_observations, ends, observations);
}

/* Fails unless copy `index` is running and has the callback that is `needed`. */
static rlcore_status check_copy(const rlcore_env *env, int32_t index, bool has_callback, const char *needed)
{
    if (!has_callback)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "environment \"%s\" has no %s callback", env->name, needed);
    RLC_TRY(rlc_check_integer("index", index, 0, env->count - 1));
    return check_running(env);
}

rlcore_status rlcore_env_get_movers(const rlcore_env *env, int32_t index, uint8_t *moving)
{
    RLC_REQUIRE(env);
    RLC_REQUIRE(moving);
    RLC_TRY(rlc_check_integer("index", index, 0, env->count - 1));
    RLC_TRY(check_running(env));
    for (int32_t seat = 0; seat < env->players; seat++) moving[seat] = rlc_env_moves(env, index, seat);
    return RLCORE_OK;
}

rlcore_status rlcore_env_get_state(const rlcore_env *env, int32_t index, double *state)
{
    RLC_REQUIRE(env);
    RLC_REQUIRE(state);
    RLC_TRY(check_copy(env, index, env->calls.get_state, "get_state"));
    return rlc_env_callback_failed(env, "get_state", index, env->calls.get_state(env->instances[index], state));
}

static rlcore_status check_state(const rlcore_env *env, const double *state)
{
    for (int32_t i = 0; i < env->calls.state_size; i++)
        if (!isfinite(state[i]))
            return rlc_fail(RLCORE_ERROR_ARGUMENT, "state[%d] is %s, but must be finite", i,
                            rlc_number_text(state[i]).text);
    return env->task ? rlc_task_check_state(env->task, state) : RLCORE_OK;
}

rlcore_status rlcore_env_set_state(rlcore_env *env, int32_t index, const double *state, void *observation)
{
    RLC_REQUIRE(env);
    RLC_REQUIRE(state);
    RLC_TRY(check_rows("observation", observation));
    RLC_TRY(check_copy(env, index, env->calls.set_state, "set_state"));
    RLC_TRY(check_state(env, state));
    const rlc_float_mode host_mode = enter(env);
    const int32_t result = env->calls.set_state(env->instances[index], state, env->spare_row);
    leave(env, host_mode);
    RLC_TRY(follow_up(env, "set_state", index, result, env->spare_row, NULL, RLCORE_END_NONE));
    if (observation) memcpy(observation, env->spare_row, (size_t)env->copy_bytes);
    return RLCORE_OK;
}

rlcore_status rlcore_env_render(const rlcore_env *env, int32_t index, uint8_t *rgb)
{
    RLC_REQUIRE(env);
    RLC_REQUIRE(rgb);
    RLC_TRY(check_copy(env, index, env->calls.render, "render"));
    const rlc_float_mode host_mode = enter(env);
    const int32_t result = env->calls.render(env->instances[index], rgb);
    leave(env, host_mode);
    return rlc_env_callback_failed(env, "render", index, result);
}

static void visit_states(rlcore_env *env, rlc_visitor *visitor)
{
    const int64_t size = env->calls.state_size;
    for (int32_t i = 0; i < env->count && env->running && !visitor->loading && !visitor->status; i++)
        visitor->status = rlcore_env_get_state(env, i, env->states + i * size);
    rlc_visit_rows(visitor, "states", RLC_F64, env->states, env->count, size);
    for (int32_t i = 0; i < env->count && env->running && rlc_visit_loaded(visitor); i++) {
        const rlcore_status status = rlcore_env_set_state(env, i, env->states + i * size, NULL);
        if (status == RLCORE_ERROR_ARGUMENT)
            rlc_visit_refuse(visitor, "states");
        else
            visitor->status = status;
    }
}

void rlc_env_visit(rlcore_env *env, rlc_visitor *visitor)
{
    rlc_visit_index(visitor, "time_limit", &env->time_limit, 1, RLCORE_NO_LIMIT);
    rlc_visit_random(visitor, "streams", env->streams, env->count);
    rlc_visit_indices(visitor, "steps", env->steps, env->count, 0, RLCORE_NO_LIMIT - 1);
    rlc_visit_flag(visitor, "running", &env->running);
    if (env->calls.state_size) visit_states(env, visitor);
    if (visitor->loading && (visitor->status || !env->calls.state_size)) env->running = false;
}
