#include "arena.h"

#include <math.h>

#define BOT_SPEED 7.5F
#define CHASER_SPEED 2.5F

enum { WIDTH = 800, HEIGHT = 600, TOUCH = 20, CHASER_SIGHT = 80 };

static point anywhere(dice *luck)
{
    const float x = dice_between(luck, 0, WIDTH);
    return (point){x, dice_between(luck, 0, HEIGHT)};
}

static float squared_distance(point a, point b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/* The moves are a 3 by 3 pad, with standing still in the middle. */
static point moved(point from, int32_t move)
{
    const int32_t across = move % 3 - 1, down = move / 3 - 1;
    const float stride = across && down ? 0.70710678F * BOT_SPEED : BOT_SPEED;
    return (point){game_clamp(from.x + stride * (float)across, 0, WIDTH),
                   game_clamp(from.y + stride * (float)down, 0, HEIGHT)};
}

int32_t arena_nearest(const point *points, int32_t count, point to)
{
    int32_t nearest = 0;
    for (int32_t i = 1; i < count; i++)
        if (squared_distance(points[i], to) < squared_distance(points[nearest], to)) nearest = i;
    return nearest;
}

static int32_t nearest_bot(const arena *self, point to)
{
    return arena_nearest(self->bots, self->bot_count, to);
}

/* A place out of every bot's reach, so that no reward comes by luck alone. */
static point clear_place(const arena *self, dice *luck)
{
    for (;;) {
        const point place = anywhere(luck);
        if (squared_distance(self->bots[nearest_bot(self, place)], place) > 9 * TOUCH * TOUCH) return place;
    }
}

void arena_start(arena *self, dice *luck, int32_t players, int32_t most)
{
    self->bot_count = players;
    self->chaser_count = dice_below(luck, most + 1);
    self->pickup_count = dice_below(luck, most + 1);
    for (int32_t i = 0; i < players; i++) self->bots[i] = anywhere(luck);
    for (int32_t i = 0; i < self->chaser_count; i++) self->chasers[i] = clear_place(self, luck);
    for (int32_t i = 0; i < self->pickup_count; i++) self->pickups[i] = clear_place(self, luck);
}

bool arena_step(void *world, dice *luck, const float *actions, float *rewards)
{
    arena *self = world;
    for (int32_t bot = 0; bot < self->bot_count; bot++) self->bots[bot] = moved(self->bots[bot], (int32_t)actions[bot]);
    for (int32_t i = 0; i < self->pickup_count; i++) {
        const int32_t bot = nearest_bot(self, self->pickups[i]);
        if (squared_distance(self->bots[bot], self->pickups[i]) >= TOUCH * TOUCH) continue;
        rewards[bot] += 1;
        self->pickups[i] = clear_place(self, luck);
    }
    for (int32_t i = 0; i < self->chaser_count; i++) {
        point *chaser = &self->chasers[i];
        const int32_t bot = nearest_bot(self, *chaser);
        const float distance = sqrtf(squared_distance(self->bots[bot], *chaser));
        if (distance < TOUCH) {
            rewards[bot] -= 1;
            *chaser = clear_place(self, luck);
        } else if (distance < CHASER_SIGHT) {
            chaser->x += CHASER_SPEED * (self->bots[bot].x - chaser->x) / distance;
            chaser->y += CHASER_SPEED * (self->bots[bot].y - chaser->y) / distance;
        }
    }
    return false;
}

/* Each move is judged by where it leads: near the nearest pickup is good, and close to a chaser is worse. */
float arena_best_move(point here, const point *chasers, int32_t chaser_count, const point *pickups,
                      int32_t pickup_count)
{
    const point *goal = pickup_count ? &pickups[arena_nearest(pickups, pickup_count, (point){0, 0})] : NULL;
    float least = INFINITY, best = 0;
    for (int32_t move = 0; move < ARENA_MOVES; move++) {
        const point there = moved(here, move), offset = {there.x - here.x, there.y - here.y};
        float cost = goal ? sqrtf(squared_distance(offset, *goal)) : 0;
        for (int32_t i = 0; i < chaser_count; i++) {
            const float closeness = fmaxf(0, 2 * TOUCH - sqrtf(squared_distance(offset, chasers[i])));
            cost += 0.1F * closeness * closeness;
        }
        if (cost < least) {
            least = cost;
            best = (float)move;
        }
    }
    return best;
}
