#include "arena.h"

#include <math.h>

static uint64_t roll(void *luck)
{
    return dice_bits(luck);
}

void arena_start(arena *self, dice *luck, int32_t players, int32_t most)
{
    rlc_chase_start(self, (rlc_chase_luck){roll, luck}, players, most);
}

bool arena_step(void *world, dice *luck, const float *actions, float *rewards)
{
    rlc_chase_step(world, (rlc_chase_luck){roll, luck}, actions, rewards);
    return false;
}

/* Each move is judged by where it leads: near the nearest pickup is good, and close to a chaser is worse. */
float arena_best_move(point here, const point *chasers, int32_t chaser_count, const point *pickups,
                      int32_t pickup_count)
{
    const point *goal = pickup_count ? &pickups[rlc_chase_nearest(pickups, pickup_count, (point){0, 0})] : NULL;
    float least = INFINITY, best = 0;
    for (int32_t move = 0; move < ARENA_MOVES; move++) {
        const point there = rlc_chase_moved(here, move), offset = {there.x - here.x, there.y - here.y};
        float cost = goal ? sqrtf(rlc_chase_squared_distance(offset, *goal)) : 0;
        for (int32_t i = 0; i < chaser_count; i++) {
            const float closeness =
                fmaxf(0, 2 * RLC_CHASE_TOUCH - sqrtf(rlc_chase_squared_distance(offset, chasers[i])));
            cost += 0.1F * closeness * closeness;
        }
        if (cost < least) {
            least = cost;
            best = (float)move;
        }
    }
    return best;
}
