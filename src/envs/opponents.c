/* The fixed players that a policy is measured against: a random one, and then any that a built-in game has. */
#include "envs/env.h"
#include "envs/games/game.h"
#include "envs/handle.h"

int32_t rlc_env_opponents(const rlcore_env *env)
{
    if (env->players == 1) return 0;
    int32_t own = 0;
    while (env->task && env->task->game->opponents[own].name) own++;
    return 1 + own;
}

const char *rlcore_env_opponent_name(const rlcore_env *env, int32_t index)
{
    if (!env || index < 0 || index >= rlc_env_opponents(env)) return NULL;
    return index ? env->task->game->opponents[index - 1].name : "random";
}

static void act_at_random(const rlc_spaces *spaces, const void *row, rlc_random *random, float *action)
{
    float chosen[RLC_MAX_ACTION_SIZE] = {0};
    for (int32_t choice = 0, first = 0; choice < spaces->choices; choice++) {
        const int32_t options = spaces->settings->discrete_actions.at[choice];
        for (int32_t option = 0, allowed = 0; option < options; option++)
            if (rlc_spaces_allows(spaces, row, choice, first, option) && rlc_random_below(random, ++allowed) == 0)
                chosen[choice] = (float)option;
        first += options;
    }
    for (int32_t i = spaces->choices; i < spaces->action_size; i++) chosen[i] = (float)rlc_uniform_within(random, 1);
    rlc_spaces_scale_action(spaces, chosen, action);
}

void rlc_env_opponent_act(const rlcore_env *env, int32_t opponent, int32_t index, int32_t seat, const void *row,
                          rlc_random *random, float *action)
{
    const rlc_float_mode host_mode = rlc_float_enter();
    if (opponent)
        *action =
            (float)env->task->game->opponents[opponent - 1].choose(env->task_instances[index].state, seat, random);
    else
        act_at_random(&env->spaces, row, random, action);
    rlc_float_leave(host_mode);
}
