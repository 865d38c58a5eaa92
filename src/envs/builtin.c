/* The list of built-in environments, and the callbacks that run them. */
#include "envs/games/game.h"
#include "envs/handle.h"

#include <string.h>

static const rlc_task *const tasks[] = {
    &rlc_cartpole_v0, &rlc_cartpole_v1,     &rlc_pendulum,   &rlc_mountain_car, &rlc_mountain_car_continuous,
    &rlc_acrobot,     &rlc_bsuite_cartpole, &rlc_catch,      &rlc_catch_pixels, &rlc_cartpole_no_velocity,
    &rlc_tic_tac_toe, &rlc_connect_four,    &rlc_kuhn_poker, &rlc_sumo,         &rlc_arena_task,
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
    const double *at = state;
    for (const rlc_state_value *value = task->state; value->name; value++, at++) {
        RLC_TRY(rlc_check_number(value->name, *at, value->low, value->high));
        if (value->whole && *at != floor(*at))
            return rlc_fail(RLCORE_ERROR_ARGUMENT, "%s is %s, but must be a whole number", value->name,
                            rlc_number_text(*at).text);
    }
    if (!task->game || !task->game->is_playable || task->game->is_playable(state)) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "the state is not that of a match of %s with a move to make", task->name);
}

static void observe(const rlc_task_instance *copy, void *observation)
{
    const rlc_game *game = copy->task->game;
    if (!game) copy->task->observe(copy->state, observation);
    for (int32_t seat = 0; game && seat < RLC_GAME_PLAYERS; seat++)
        game->observe(copy->state, seat, (float *)observation + (int64_t)seat * game->row_floats);
}

static int32_t reset(void *instance, uint64_t seed, void *observation)
{
    rlc_task_instance *copy = instance;
    rlc_random random = rlc_random_seeded(seed, 0);
    copy->task->reset(copy->state, &random);
    observe(copy, observation);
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

static int32_t step_match(void *instance, const float *actions, void *observations, float *rewards, uint8_t *end)
{
    rlc_task_instance *copy = instance;
    const rlc_outcome outcome = copy->task->game->play(copy->state, actions);
    observe(copy, observations);
    rewards[0] = (float)outcome.reward;
    rewards[1] = 0 - rewards[0];
    *end = copy->shows_ending = outcome.terminated;
    if (outcome.terminated) memcpy(copy->ending, copy->state, (size_t)state_size(copy->task) * sizeof *copy->state);
    return 0;
}

static int32_t get_movers(void *instance, uint8_t *moving)
{
    const rlc_task_instance *copy = instance;
    moving[copy->task->game->mover(copy->state)] = 1;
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
    copy->shows_ending = false;
    observe(copy, observation);
    return 0;
}

static int32_t render(void *instance, uint8_t *rgb)
{
    const rlc_task_instance *copy = instance;
    copy->task->draw(copy->shows_ending ? copy->ending : copy->state, &(rlc_canvas){rgb});
    return 0;
}

rlcore_env_callbacks rlc_task_callbacks(const rlc_task *task)
{
    return (rlcore_env_callbacks){
        .time_limit = task->time_limit,
        .name = task->name,
        .spaces = task->spaces,
        .reset = reset,
        .step = task->game ? step_match : step,
        .state_size = state_size(task),
        .get_state = get_state,
        .set_state = set_state,
        .frame_width = RLC_CANVAS_WIDTH,
        .frame_height = RLC_CANVAS_HEIGHT,
        .frames_per_second = task->frames_per_second,
        .render = render,
        .players = task->game ? RLC_GAME_PLAYERS : 1,
        .get_movers = task->game && task->game->mover ? get_movers : NULL,
    };
}
