/* The loop that joins an agent to the copies of a game. */
#ifndef BENCHMARKS_GAMES_HOST_H
#define BENCHMARKS_GAMES_HOST_H

#include "trial.h"
#include "world.h"

typedef struct game_host {
    const game *rules;
    game_units units;
    rlcore_agent *agent;
    game_world *worlds;
    int32_t slots, world_count;
    float *rows, *finals, *actions, *rewards;
    uint8_t *ends;
    /* Optional, in place of game_host_act(): fills `actions` from `rows`, and tells the agent. */
    rlcore_status (*decide)(struct game_host *self);
    void *user;
} game_host;

rlcore_status game_create_agent(const game_trial *trial, rlcore_agent **out);

game_host game_host_start(const game_trial *trial, rlcore_agent *agent);
void game_host_end(game_host *self);

rlcore_status game_host_act(game_host *self);

/* One step of every slot, and all the learning that is then due. */
rlcore_status game_host_play(game_host *self);

/* Plays the trial's steps, and scores the policy at each of its checks. */
rlcore_status game_host_train(game_host *self, const game_trial *trial, game_result *result);

#endif
