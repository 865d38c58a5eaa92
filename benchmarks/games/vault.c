/* Fetch a key from the far corner of a hall, around a pit, and bring it to a vault in a third. Only that pays, and
 * random play never does it. Lengths are in pixels. One version walks in four directions, and the other glides. */
#include "game.h"

#include <math.h>

enum { SIDE = 1000, STRIDE = 50, REACH = 80, PIT = 170, PRIZE = 100 };
enum { LEFT, RIGHT, UP, DOWN, OPTIONS };
enum { X, Y, KEY_X, KEY_Y, HAS_KEY, INPUTS };

static const float vault_x = 120, vault_y = 880;

typedef struct hall {
    float x, y, key_x, key_y;
    bool has_key;
} hall;

static void start(void *world, dice *luck, int32_t players)
{
    (void)players;
    hall *self = world;
    self->x = dice_between(luck, 50, 250);
    self->y = dice_between(luck, 50, 250);
    self->key_x = dice_between(luck, 780, 920);
    self->key_y = dice_between(luck, 780, 920);
    self->has_key = false;
}

static void look(const void *world, dice *luck, float *rows)
{
    (void)luck;
    const hall *self = world;
    rows[X] = self->x;
    rows[Y] = self->y;
    rows[KEY_X] = self->key_x;
    rows[KEY_Y] = self->key_y;
    rows[HAS_KEY] = self->has_key;
}

static bool is_near(const hall *self, float x, float y, float reach)
{
    return fabsf(self->x - x) < reach && fabsf(self->y - y) < reach;
}

static bool move(hall *self, dice *luck, float across, float down, float *rewards)
{
    self->x = game_clamp(self->x + across + dice_between(luck, -5, 5), 0, SIDE);
    self->y = game_clamp(self->y + down + dice_between(luck, -5, 5), 0, SIDE);
    self->has_key |= is_near(self, self->key_x, self->key_y, REACH);
    const bool opened = self->has_key && is_near(self, vault_x, vault_y, REACH);
    rewards[0] += opened ? PRIZE : 0;
    return opened || is_near(self, 0.5F * SIDE, 0.5F * SIDE, PIT);
}

static bool walk(void *world, dice *luck, const float *actions, float *rewards)
{
    static const float across[OPTIONS] = {-STRIDE, STRIDE, 0, 0}, down[OPTIONS] = {0, 0, -STRIDE, STRIDE};
    return move(world, luck, across[(int32_t)actions[0]], down[(int32_t)actions[0]], rewards);
}

static bool glide(void *world, dice *luck, const float *actions, float *rewards)
{
    return move(world, luck, actions[0], actions[1], rewards);
}

/* Along the top wall, down the right one, and back along the bottom. */
static void glide_script(const float *row, float *action)
{
    const bool has_key = row[HAS_KEY] > 0;
    action[0] = game_clamp((has_key ? vault_x : row[KEY_X]) - row[X], -STRIDE, STRIDE);
    action[1] = game_clamp((has_key ? vault_y : row[X] > 730 ? row[KEY_Y] : 150) - row[Y], -STRIDE, STRIDE);
}

static void walk_script(const float *row, float *action)
{
    if (row[HAS_KEY] > 0)
        action[0] = row[Y] < vault_y - 40 ? DOWN : row[Y] > vault_y + 40 ? UP : LEFT;
    else
        action[0] = row[X] < row[KEY_X] - 40 ? RIGHT : row[X] > row[KEY_X] + 40 ? LEFT : DOWN;
}

#define HALL                                                                                            \
    .half = "teaching", .traits = "end-only termination", .inputs = INPUTS, .players = 1, .length = 70, \
    .episodes = 300, .world_size = sizeof(hall), .start = start, .look = look

const game game_vault = {.name = "vault", HALL, .options = OPTIONS, .step = walk, .script = walk_script};
const game game_vault_glider = {.name = "vault-glider",
                                HALL,
                                .values = 2,
                                .low = {-STRIDE, -STRIDE},
                                .high = {STRIDE, STRIDE},
                                .step = glide,
                                .script = glide_script};
