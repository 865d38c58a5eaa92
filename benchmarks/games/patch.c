#include "patch.h"

#include <string.h>

enum { MOST_FLOATS = 256 };

static const game *patched;
static game earlier;

static void look(const void *world, dice *luck, float *row)
{
    float whole[MOST_FLOATS];
    patched->look(world, luck, whole);
    memcpy(row, whole, sizeof *row * (size_t)earlier.inputs);
    if (earlier.masked) memcpy(row + earlier.inputs, whole + patched->inputs, sizeof *row * (size_t)earlier.options);
}

static bool step(void *world, dice *luck, const float *actions, float *rewards)
{
    if (earlier.values == patched->values) return patched->step(world, luck, actions, rewards);
    const float whole[] = {actions[0], 0.5F * (patched->low[1] + patched->high[1])};
    return patched->step(world, luck, whole, rewards);
}

game game_before_patch(const game *rules)
{
    patched = rules;
    earlier = *rules;
    earlier.inputs--;
    earlier.options -= rules->options > 2;
    earlier.values -= rules->values == 2;
    earlier.look = look;
    earlier.step = step;
    return earlier;
}
