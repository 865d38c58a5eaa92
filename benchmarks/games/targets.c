/* One shot at one of 1 to 30 targets, each a distance, a bearing and a health. It pays 1 for the weakest of those
 * within the weapon's range, which the shooter sees as its own input. So the score is about the share of right choices.
 */
#include "game.h"

#include <math.h>
#include <string.h>

enum { MOST_TARGETS = 30, FARTHEST = 600 };
enum { DISTANCE, BEARING, HEALTH, TARGET };
enum { RANGE, COUNT, TARGETS, ROW = TARGETS + MOST_TARGETS * TARGET };

static void start(void *world, dice *luck, int32_t players)
{
    (void)players;
    float *row = world;
    const int32_t count = 1 + dice_below(luck, MOST_TARGETS), sure = dice_below(luck, count);
    row[RANGE] = dice_between(luck, 200, 500);
    row[COUNT] = (float)count;
    for (int32_t i = 0; i < count; i++) {
        float *target = row + TARGETS + i * TARGET;
        target[DISTANCE] = dice_between(luck, 0, i == sure ? row[RANGE] : FARTHEST);
        target[BEARING] = dice_between(luck, -180, 180);
        target[HEALTH] = (float)(1 + dice_below(luck, 100));
    }
}

static void look(const void *world, dice *luck, float *rows)
{
    (void)luck;
    memcpy(rows, world, sizeof(float) * ROW);
}

static float health_in_range(const float *row, int32_t number)
{
    const float *target = row + TARGETS + number * TARGET;
    return number < (int32_t)row[COUNT] && target[DISTANCE] <= row[RANGE] ? target[HEALTH] : INFINITY;
}

static void script(const float *row, float *action)
{
    int32_t best = 0;
    for (int32_t i = 1; i < (int32_t)row[COUNT]; i++)
        if (health_in_range(row, i) < health_in_range(row, best)) best = i;
    *action = (float)best;
}

static bool step(void *world, dice *luck, const float *actions, float *rewards)
{
    (void)luck;
    float best;
    script(world, &best);
    *rewards = health_in_range(world, (int32_t)*actions) == health_in_range(world, (int32_t)best);
    return true;
}

const game game_targets = {
    .name = "targets",
    .half = "lists",
    .traits = "one-step lists",
    .inputs = 1,
    .entities = "30x3",
    .spaces = "entity_choices=0",
    .list_floats = ROW - 1,
    .options = MOST_TARGETS,
    .players = 1,
    .length = 1,
    .episodes = 10000,
    .world_size = sizeof(float) * ROW,
    .start = start,
    .look = look,
    .step = step,
    .script = script,
};
