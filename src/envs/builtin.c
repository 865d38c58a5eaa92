/* The list of built-in environments, and the callbacks that run them. */
#include "envs/handle.h"

#include <string.h>

static const rlc_task *const tasks[] = {
    &rlc_cartpole_v0, &rlc_cartpole_v1,     &rlc_pendulum, &rlc_mountain_car, &rlc_mountain_car_continuous,
    &rlc_acrobot,     &rlc_bsuite_cartpole, &rlc_catch,    &rlc_catch_pixels, &rlc_cartpole_no_velocity,
};

const char *rlcore_env_name(int32_t index)
{
    return index >= 0 && index < RLC_COUNT_OF(tasks) ? tasks[index]->name : NULL;
}

const char *rlcore_env_summary(int32_t index)
{
    return rlcore_env_name(index) ? tasks[index]->summary : NULL;
}

static const char *name_at(const void *list, int32_t index)
{
    (void)list;
    return rlcore_env_name(index);
}

rlcore_status rlc_task_find(const char *name, const rlc_task **task)
{
    int32_t index;
    RLC_TRY(rlc_find_name("environment", name, name_at, NULL, &index));
    *task = tasks[index];
    return RLCORE_OK;
}

static int32_t state_size(const rlc_task *task)
{
    int32_t size = 0;
    while (task->state[size].name) size++;
    return size;
}

rlcore_status rlc_task_check_state(const rlc_task *task, const double *state)
{
    for (const rlc_state_value *value = task->state; value->name; value++, state++) {
        RLC_TRY(rlc_check_number(value->name, *state, value->low, value->high));
        if (value->whole && *state != floor(*state))
            return rlc_fail(RLCORE_ERROR_ARGUMENT, "%s is %s, but must be a whole number", value->name,
                            rlc_number_text(*state).text);
    }
    return RLCORE_OK;
}

static int32_t reset(void *instance, uint64_t seed, void *observation)
{
    rlc_task_instance *copy = instance;
    rlc_random random = rlc_random_seeded(seed, 0);
    copy->task->reset(copy->state, &random);
    copy->task->observe(copy->state, observation);
    return 0;
}

static int32_t step(void *instance, const float *action, void *observation, float *reward, uint8_t *end)
{
    rlc_task_instance *copy = instance;
    const rlc_outcome outcome = copy->task->step(copy->state, *action);
    copy->task->observe(copy->state, observation);
    *reward = (float)outcome.reward;
    *end = outcome.terminated;
    return 0;
}

static int32_t get_state(void *instance, double *state)
{
    const rlc_task_instance *copy = instance;
    memcpy(state, copy->state, (size_t)state_size(copy->task) * sizeof *state);
    return 0;
}

static int32_t set_state(void *instance, const double *state, void *observation)
{
    rlc_task_instance *copy = instance;
    memcpy(copy->state, state, (size_t)state_size(copy->task) * sizeof *state);
    copy->task->observe(copy->state, observation);
    return 0;
}

static int32_t render(void *instance, uint8_t *rgb)
{
    const rlc_task_instance *copy = instance;
    copy->task->draw(copy->state, &(rlc_canvas){rgb});
    return 0;
}

rlcore_env_callbacks rlc_task_callbacks(const rlc_task *task)
{
    return (rlcore_env_callbacks){
        .time_limit = task->time_limit,
        .name = task->name,
        .spaces = task->spaces,
        .reset = reset,
        .step = step,
        .state_size = state_size(task),
        .get_state = get_state,
        .set_state = set_state,
        .frame_width = RLC_CANVAS_WIDTH,
        .frame_height = RLC_CANVAS_HEIGHT,
        .frames_per_second = task->frames_per_second,
        .render = render,
    };
}
