/* The library's arena with three bots, and a script for them, as the games that show it in different ways share it. */
#ifndef BENCHMARKS_GAMES_ARENA_H
#define BENCHMARKS_GAMES_ARENA_H

#include "envs/arena/chase.h"
#include "game.h"

enum {
    ARENA_BOTS = RLC_CHASE_BOTS,
    ARENA_CROWD = RLC_CHASE_CROWD,
    ARENA_MOVES = RLC_CHASE_MOVES,
    ARENA_LENGTH = RLC_CHASE_STEPS,
    ARENA_EPISODES = 600,
};

typedef rlc_chase_point point;
typedef rlc_chase_world arena;

/* With from 0 to `most` of each kind. */
void arena_start(arena *self, dice *luck, int32_t players, int32_t most);
bool arena_step(void *world, dice *luck, const float *actions, float *rewards);

/* The script's move for a bot at `here`, given offsets from it. */
float arena_best_move(point here, const point *chasers, int32_t chaser_count, const point *pickups,
                      int32_t pickup_count);

#endif
