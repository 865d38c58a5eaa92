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
    return rlc_fail(RLCORE_ERROR_ORDER, "environment \"%s\" has no running episodes: call rlcore_env_reset first",
                    env->name);
}

/* Checks what a host's callback returned and wrote. `reward` is NULL unless it was a step. */
static rlcore_status check_callback(const rlcore_env *env, const char *callback, int32_t index, int32_t result,
                                    const void *row, const float *reward, uint8_t end)
{
    RLC_TRY(rlc_env_callback_failed(env, callback, index, result));
    /* Nothing reads the mask of a terminal observation. */
    rlc_spaces checked = env->spaces;
    static const rlc_space_settings no_mask = {.action_mask = false};
    if (end & RLCORE_END_TERMINATED) checked.settings = &no_mask;
    const bool final = end || (reward && env->steps[index] + 1 >= env->time_limit);
    if ((final ? rlc_spaces_check_final_row : rlc_spaces_check_row)(&checked, row, "observation", index) ||
        rlc_check_integer("end", end, 0, 3) || (reward && rlc_check_finite("reward", reward, 1)))
        return rlc_fail(RLCORE_ERROR_CALLBACK,
                        "the %s callback of environment \"%s\" wrote a bad value for copy %d: %s", callback, env->name,
                        index, rlcore_last_error());
    return RLCORE_OK;
}

static rlcore_status reset_copy(rlcore_env *env, int32_t index, void *row)
{
    env->steps[index] = 0;
    const int32_t result = env->calls.reset(env->instances[index], rlc_random_next(&env->streams[index]), row);
    return env->task ? RLCORE_OK : check_callback(env, "reset", index, result, row, NULL, RLCORE_END_NONE);
}

rlcore_status rlcore_env_reset(rlcore_env *env, void *observations)
{
    RLC_REQUIRE(env);
    RLC_REQUIRE(observations);
    RLC_TRY(check_rows("observations", observations));
    rlcore_status status = RLCORE_OK;
    const rlc_float_mode host_mode = enter(env);
    for (int32_t i = 0; i < env->count && !status; i++)
        status = reset_copy(env, i, (char *)observations + (int64_t)i * env->spaces.row_bytes);
    leave(env, host_mode);
    env->running = !status;
    return status;
}

static rlcore_status check_actions(const rlc_spaces *spaces, int32_t count, const float *actions)
{
    RLC_TRY(rlc_check_finite("actions", actions, (int64_t)count * spaces->action_size));
    for (int32_t choice = 0; choice < spaces->choices; choice++) {
        const int32_t options = spaces->settings->discrete_actions.at[choice];
        for (int32_t i = 0; i < count; i++) {
            const float action = actions[(int64_t)i * spaces->action_size + choice];
            if (action < 0 || action >= (float)options || action != (float)(int32_t)action)
                return rlc_fail(RLCORE_ERROR_ARGUMENT, "actions[%d][%d] is %s, but must be a whole number from 0 to %d",
                                i, choice, rlc_float_text(action).text, options - 1);
        }
    }
    return RLCORE_OK;
}

static rlcore_status step_copy(rlcore_env *env, int32_t index, const float *action, float *reward, void *final_row,
                               uint8_t *end, void *row)
{
    *reward = 0;
    *end = RLCORE_END_NONE;
    const int32_t result = env->calls.step(env->instances[index], action, row, reward, end);
    if (!env->task) RLC_TRY(check_callback(env, "step", index, result, row, reward, *end));
    if (++env->steps[index] >= env->time_limit) *end |= RLCORE_END_TRUNCATED;
    if (!*end) return RLCORE_OK;
    if (final_row) memcpy(final_row, row, (size_t)env->spaces.row_bytes);
    return reset_copy(env, index, row);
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
        const int64_t offset = (int64_t)i * spaces->row_bytes;
        RLC_TRY(step_copy(all->env, all->indices ? all->indices[i] : i, all->actions + (int64_t)i * spaces->action_size,
                          &all->rewards[i], all->final_observations ? all->final_observations + offset : NULL,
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
    RLC_TRY(check_actions(&env->spaces, count, actions));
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
    RLC_TRY(check_callback(env, "set_state", index, result, env->spare_row, NULL, RLCORE_END_NONE));
    if (observation) memcpy(observation, env->spare_row, (size_t)env->spaces.row_bytes);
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
