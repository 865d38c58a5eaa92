/* Three bots share a field with chasers (-1 a touch) and pickups (+1). Whatever is touched comes back elsewhere.
 * Lengths are in pixels. These are the rules, which the games that show them in different ways share. */
#ifndef BENCHMARKS_GAMES_ARENA_H
#define BENCHMARKS_GAMES_ARENA_H

#include "game.h"

enum { ARENA_BOTS = 3, ARENA_CROWD = 20, ARENA_MOVES = 9, ARENA_LENGTH = 400, ARENA_EPISODES = 600 };

typedef struct point {
    float x, y;
} point;

typedef struct arena {
    int32_t bot_count, chaser_count, pickup_count;
    point bots[ARENA_BOTS], chasers[ARENA_CROWD], pickups[ARENA_CROWD];
} arena;

/* With from 0 to `most` of each kind. */
void arena_start(arena *self, dice *luck, int32_t players, int32_t most);
bool arena_step(void *world, dice *luck, const float *actions, float *rewards);

/* The number of the nearest of `count` points, which is 1 or more. */
int32_t arena_nearest(const point *points, int32_t count, point to);

/* The script's move for a bot at `here`, given offsets from it. */
float arena_best_move(point here, const point *chasers, int32_t chaser_count, const point *pickups,
                      int32_t pickup_count);

#endif
