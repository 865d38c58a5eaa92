/* The arena as a developer prepares it without lists. A bot sees its own position, then the nearest four chasers and
 * the nearest four pickups, each as a flag for being present and an offset from the bot. */
#include "arena.h"

#include <string.h>

enum { SEEN = 4 };
enum { PRESENT, ACROSS, DOWN, SIGHTING };
enum { OWN_X, OWN_Y, CHASERS, PICKUPS = CHASERS + SEEN * SIGHTING, INPUTS = PICKUPS + SEEN * SIGHTING };

static void see_nearest(point from, const point *things, int32_t count, float *sightings)
{
    point left[ARENA_CROWD];
    memcpy(left, things, sizeof left);
    for (int32_t rank = 0; rank < SEEN; rank++, sightings += SIGHTING) {
        sightings[PRESENT] = sightings[ACROSS] = sightings[DOWN] = 0;
        if (rank >= count) continue;
        point *nearest = &left[rlc_chase_nearest(left, count, from)];
        sightings[PRESENT] = 1;
        sightings[ACROSS] = nearest->x - from.x;
        sightings[DOWN] = nearest->y - from.y;
        nearest->x = 1e9F;
    }
}

static void start(void *world, dice *luck, int32_t players)
{
    arena_start(world, luck, players, ARENA_CROWD);
}

static void look(const void *world, dice *luck, float *rows)
{
    (void)luck;
    const arena *self = world;
    for (int32_t bot = 0; bot < self->bot_count; bot++, rows += INPUTS) {
        rows[OWN_X] = self->bots[bot].x;
        rows[OWN_Y] = self->bots[bot].y;
        see_nearest(self->bots[bot], self->chasers, self->chaser_count, rows + CHASERS);
        see_nearest(self->bots[bot], self->pickups, self->pickup_count, rows + PICKUPS);
    }
}

static int32_t read_sightings(const float *sightings, point *offsets)
{
    int32_t count = 0;
    for (; count < SEEN && sightings[PRESENT] > 0; sightings += SIGHTING)
        offsets[count++] = (point){sightings[ACROSS], sightings[DOWN]};
    return count;
}

static void script(const float *row, float *action)
{
    point chasers[SEEN], pickups[SEEN];
    const int32_t chaser_count = read_sightings(row + CHASERS, chasers),
                  pickup_count = read_sightings(row + PICKUPS, pickups);
    *action = arena_best_move((point){row[OWN_X], row[OWN_Y]}, chasers, chaser_count, pickups, pickup_count);
}

const game game_arena = {
    .name = "arena",
    .half = "arena",
    .traits = "sparse shared-world",
    .inputs = INPUTS,
    .options = ARENA_MOVES,
    .players = ARENA_BOTS,
    .length = ARENA_LENGTH,
    .episodes = ARENA_EPISODES,
    .world_size = sizeof(arena),
    .start = start,
    .look = look,
    .step = arena_step,
    .script = script,
};
