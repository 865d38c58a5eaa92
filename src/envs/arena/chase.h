/* The rules of the arena. Bots share a field with chasers (-1 a touch) and pickups (+1). Whatever is touched comes back
 * elsewhere. Lengths are in pixels. The benchmark games play by these rules too, with dice of their own and whichever
 * build of the library, so this header stands alone. */
#ifndef RLC_ENVS_ARENA_CHASE_H
#define RLC_ENVS_ARENA_CHASE_H

#include <math.h>
#include <stdint.h>

enum { RLC_CHASE_BOTS = 3, RLC_CHASE_CROWD = 20, RLC_CHASE_MOVES = 9, RLC_CHASE_STEPS = 400 };
enum { RLC_CHASE_WIDTH = 800, RLC_CHASE_HEIGHT = 600, RLC_CHASE_TOUCH = 20, RLC_CHASE_CHASER_SIGHT = 80 };

#define RLC_CHASE_BOT_SPEED 7.5F
#define RLC_CHASE_CHASER_SPEED 2.5F

typedef struct rlc_chase_point {
    float x, y;
} rlc_chase_point;

typedef struct rlc_chase_world {
    int32_t bot_count, chaser_count, pickup_count;
    rlc_chase_point bots[RLC_CHASE_BOTS], chasers[RLC_CHASE_CROWD], pickups[RLC_CHASE_CROWD];
} rlc_chase_world;

typedef struct rlc_chase_luck {
    uint64_t (*bits)(void *source);
    void *source;
} rlc_chase_luck;

static inline float rlc_chase_squared_distance(rlc_chase_point a, rlc_chase_point b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/* The number of the nearest of `count` points, which is 1 or more. */
static inline int32_t rlc_chase_nearest(const rlc_chase_point *points, int32_t count, rlc_chase_point to)
{
    int32_t nearest = 0;
    for (int32_t i = 1; i < count; i++)
        if (rlc_chase_squared_distance(points[i], to) < rlc_chase_squared_distance(points[nearest], to)) nearest = i;
    return nearest;
}

static inline float rlc_chase_within(float value, float most)
{
    return value < 0 ? 0 : value > most ? most : value;
}

/* The moves are a 3 by 3 pad, with standing still in the middle. */
static inline rlc_chase_point rlc_chase_moved(rlc_chase_point from, int32_t move)
{
    const int32_t across = move % 3 - 1, down = move / 3 - 1;
    const float stride = across && down ? 0.70710678F * RLC_CHASE_BOT_SPEED : RLC_CHASE_BOT_SPEED;
    return (rlc_chase_point){rlc_chase_within(from.x + stride * (float)across, RLC_CHASE_WIDTH),
                             rlc_chase_within(from.y + stride * (float)down, RLC_CHASE_HEIGHT)};
}

static inline rlc_chase_point rlc_chase_anywhere(rlc_chase_luck luck)
{
    const float x = RLC_CHASE_WIDTH * 0x1p-24F * (float)(luck.bits(luck.source) >> 40);
    return (rlc_chase_point){x, RLC_CHASE_HEIGHT * 0x1p-24F * (float)(luck.bits(luck.source) >> 40)};
}

/* A place out of every bot's reach, so that no reward comes by luck alone. */
static inline rlc_chase_point rlc_chase_clear_place(const rlc_chase_world *world, rlc_chase_luck luck)
{
    for (;;) {
        const rlc_chase_point place = rlc_chase_anywhere(luck);
        const rlc_chase_point bot = world->bots[rlc_chase_nearest(world->bots, world->bot_count, place)];
        if (rlc_chase_squared_distance(bot, place) > 9 * RLC_CHASE_TOUCH * RLC_CHASE_TOUCH) return place;
    }
}

/* With from 0 to `most` of each kind. */
static inline void rlc_chase_start(rlc_chase_world *world, rlc_chase_luck luck, int32_t bots, int32_t most)
{
    world->bot_count = bots;
    world->chaser_count = (int32_t)(luck.bits(luck.source) % ((uint64_t)most + 1));
    world->pickup_count = (int32_t)(luck.bits(luck.source) % ((uint64_t)most + 1));
    for (int32_t i = 0; i < bots; i++) world->bots[i] = rlc_chase_anywhere(luck);
    for (int32_t i = 0; i < world->chaser_count; i++) world->chasers[i] = rlc_chase_clear_place(world, luck);
    for (int32_t i = 0; i < world->pickup_count; i++) world->pickups[i] = rlc_chase_clear_place(world, luck);
}

/* Takes a move for each bot, and adds to its reward. */
static inline void rlc_chase_step(rlc_chase_world *world, rlc_chase_luck luck, const float *moves, float *rewards)
{
    rlc_chase_point *bots = world->bots;
    for (int32_t bot = 0; bot < world->bot_count; bot++) bots[bot] = rlc_chase_moved(bots[bot], (int32_t)moves[bot]);
    for (int32_t i = 0; i < world->pickup_count; i++) {
        rlc_chase_point *pickup = &world->pickups[i];
        const int32_t bot = rlc_chase_nearest(bots, world->bot_count, *pickup);
        if (rlc_chase_squared_distance(bots[bot], *pickup) >= RLC_CHASE_TOUCH * RLC_CHASE_TOUCH) continue;
        rewards[bot] += 1;
        *pickup = rlc_chase_clear_place(world, luck);
    }
    for (int32_t i = 0; i < world->chaser_count; i++) {
        rlc_chase_point *chaser = &world->chasers[i];
        const int32_t bot = rlc_chase_nearest(bots, world->bot_count, *chaser);
        const float distance = sqrtf(rlc_chase_squared_distance(bots[bot], *chaser));
        if (distance < RLC_CHASE_TOUCH) {
            rewards[bot] -= 1;
            *chaser = rlc_chase_clear_place(world, luck);
        } else if (distance < RLC_CHASE_CHASER_SIGHT) {
            chaser->x += RLC_CHASE_CHASER_SPEED * (bots[bot].x - chaser->x) / distance;
            chaser->y += RLC_CHASE_CHASER_SPEED * (bots[bot].y - chaser->y) / distance;
        }
    }
}

/* Returns the end of its room. */
static inline float *rlc_chase_write_list(float *list, int32_t room, rlc_chase_point from,
                                          const rlc_chase_point *things, int32_t count)
{
    *list++ = (float)count;
    for (int64_t i = 0; i < count; i++) {
        list[2 * i] = things[i].x - from.x;
        list[2 * i + 1] = things[i].y - from.y;
    }
    return list + 2 * (int64_t)room;
}

/* A bot's own position, then every chaser and every pickup as an offset from it, in two lists in no order. Returns the
 * end of the second's room. */
static inline float *rlc_chase_write_row(const rlc_chase_world *world, int32_t bot, int32_t room, float *row)
{
    *row++ = world->bots[bot].x;
    *row++ = world->bots[bot].y;
    row = rlc_chase_write_list(row, room, world->bots[bot], world->chasers, world->chaser_count);
    return rlc_chase_write_list(row, room, world->bots[bot], world->pickups, world->pickup_count);
}

#endif
