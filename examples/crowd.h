/* The game of crowd.c. Sheep in a field each look for their own tuft of grass, and die if the wolf reaches them. They
 * spawn at random, decide every 2 to 8 frames, and leave after five seconds. One agent drives them all: a slot each. */
#ifndef CROWD_H
#define CROWD_H

#include "example.h"

#include <math.h>

enum { CROWD_SIZE = 256, CROWD_FRAMES_PER_SECOND = 60, CROWD_SECONDS = 30, CROWD_BUDGET_MICROSECONDS = 2000 };
enum { CROWD_LIFETIME = 5 * CROWD_FRAMES_PER_SECOND };

#define CROWD_ALGORITHM "ppo"
#define CROWD_SETTINGS                                                                                         \
    "slots=256 observation_shape=5 discrete_actions=5 gamma=0.9 lambda=0.7 rollout_steps=2048 batch_size=256 " \
    "learning_rate=0.003"

/* The mean return that counts as having learned. */
#define CROWD_MARK 3

typedef struct point {
    float x, y;
} point;

typedef struct sheep {
    int alive, age, period, move;
    point at, grass;
} sheep;

typedef struct sheep_view {
    point grass, wolf;
    float period;
} sheep_view;

/* The sheep that one call to the agent is about. */
typedef struct crowd_call {
    int32_t count, slots[CROWD_SIZE];
    sheep_view views[CROWD_SIZE];
    float actions[CROWD_SIZE], rewards[CROWD_SIZE];
    uint8_t ends[CROWD_SIZE];
} crowd_call;

typedef struct crowd {
    sheep flock[CROWD_SIZE];
    point wolf;
    int frame;
    uint64_t dice;
} crowd;

static inline point crowd_anywhere(crowd *game)
{
    const float x = roll(&game->dice, -1, 1);
    return (point){x, roll(&game->dice, -1, 1)};
}

static inline point crowd_offset(point from, point to)
{
    return (point){to.x - from.x, to.y - from.y};
}

static inline sheep_view crowd_view(const crowd *game, const sheep *one)
{
    return (sheep_view){crowd_offset(one->at, one->grass), crowd_offset(one->at, game->wolf), (float)one->period / 8};
}

/* Spawns sheep, and lists for rlcore_agent_act() those whose turn it is to decide. */
static inline void crowd_ask(crowd *game, crowd_call *call)
{
    call->count = 0;
    for (int32_t slot = 0; slot < CROWD_SIZE; slot++) {
        sheep *one = &game->flock[slot];
        if (!one->alive && roll(&game->dice, 0, 1) < 0.05F) {
            *one = (sheep){.alive = 1, .period = (int)roll(&game->dice, 2, 9)};
            one->at = crowd_anywhere(game);
            one->grass = crowd_anywhere(game);
        }
        if (!one->alive || one->age % one->period) continue;
        call->slots[call->count] = slot;
        call->views[call->count++] = crowd_view(game, one);
    }
}

/* Takes the actions and plays one frame. Then lists every sheep for rlcore_agent_observe(), whether it decided in this
 * frame or not: its rewards add up until it next does. */
static inline void crowd_play(crowd *game, crowd_call *call)
{
    static const point moves[] = {{0, 0}, {0.03F, 0}, {-0.03F, 0}, {0, 0.03F}, {0, -0.03F}};
    for (int32_t i = 0; i < call->count; i++) game->flock[call->slots[i]].move = (int)call->actions[i];
    const float seconds = (float)++game->frame / CROWD_FRAMES_PER_SECOND;
    game->wolf = (point){0.8F * sinf(0.7F * seconds), 0.8F * cosf(1.1F * seconds)};

    call->count = 0;
    for (int32_t slot = 0; slot < CROWD_SIZE; slot++) {
        sheep *one = &game->flock[slot];
        if (!one->alive) continue;
        one->at.x = fmaxf(-1, fminf(1, one->at.x + moves[one->move].x));
        one->at.y = fmaxf(-1, fminf(1, one->at.y + moves[one->move].y));
        const sheep_view seen = crowd_view(game, one);
        const int eats = hypotf(seen.grass.x, seen.grass.y) < 0.2F, dies = hypotf(seen.wolf.x, seen.wolf.y) < 0.1F;
        const int leaves = ++one->age == CROWD_LIFETIME;
        if (eats) one->grass = crowd_anywhere(game);
        one->alive = !dies && !leaves;

        const int32_t i = call->count++;
        call->slots[i] = slot;
        call->rewards[i] = (float)(eats - dies);
        call->ends[i] = dies ? RLCORE_END_TERMINATED : leaves ? RLCORE_END_TRUNCATED : RLCORE_END_NONE;
        call->views[i] = crowd_view(game, one);
    }
}

#endif
