/* The arena as it comes: a bot sees its own position, then every chaser and every pickup as an offset from it, in two
 * lists in no order. */
#include "arena.h"

enum { OWN = 2, FEW = 10, VAST = 200, REPORT = 4 };

#define LIST_FLOATS(room) (2 * (1 + 2 * (room)))
#define TEAM_FLOATS (1 + (ARENA_BOTS - 1) * REPORT)

static void start_crowded(void *world, dice *luck, int32_t players)
{
    arena_start(world, luck, players, ARENA_CROWD);
}

static void start_with_few(void *world, dice *luck, int32_t players)
{
    arena_start(world, luck, players, FEW);
}

static void look_with_room(const arena *self, int32_t room, float *rows)
{
    for (int32_t bot = 0; bot < self->bot_count; bot++) rows = rlc_chase_write_row(self, bot, room, rows);
}

static void look(const void *world, dice *luck, float *rows)
{
    (void)luck;
    look_with_room(world, ARENA_CROWD, rows);
}

static void look_at_few(const void *world, dice *luck, float *rows)
{
    (void)luck;
    look_with_room(world, FEW, rows);
}

static void look_with_vast_room(const void *world, dice *luck, float *rows)
{
    (void)luck;
    look_with_room(world, VAST, rows);
}

/* The offset to the nearest, or one from far away if there are none. */
static float *write_nearest(float *to, point from, const point *things, int32_t count)
{
    const point nearest = count ? things[rlc_chase_nearest(things, count, from)] : (point){from.x + 400, from.y + 300};
    *to++ = nearest.x - from.x;
    *to++ = nearest.y - from.y;
    return to;
}

/* The critic alone also sees what is nearest to each of the other bots. */
static void look_as_team(const void *world, dice *luck, float *rows)
{
    (void)luck;
    const arena *self = world;
    for (int32_t bot = 0; bot < self->bot_count; bot++, rows += TEAM_FLOATS) {
        float *list = rows = rlc_chase_write_row(self, bot, ARENA_CROWD, rows);
        *list++ = (float)(self->bot_count - 1);
        for (int32_t other = 0; other < self->bot_count; other++) {
            if (other == bot) continue;
            list = write_nearest(list, self->bots[other], self->chasers, self->chaser_count);
            list = write_nearest(list, self->bots[other], self->pickups, self->pickup_count);
        }
    }
}

/* Each bot gets the mean, so returns compare with those of the other games. */
static bool step_as_team(void *world, dice *luck, const float *actions, float *rewards)
{
    const int32_t bots = ((const arena *)world)->bot_count;
    arena_step(world, luck, actions, rewards);
    float sum = 0;
    for (int32_t bot = 0; bot < bots; bot++) sum += rewards[bot];
    for (int32_t bot = 0; bot < bots; bot++) rewards[bot] = sum / (float)bots;
    return false;
}

static int32_t read_list(const float *list, point *offsets)
{
    for (int32_t i = 0; i < (int32_t)*list; i++) offsets[i] = (point){list[1 + 2 * i], list[2 + 2 * i]};
    return (int32_t)*list;
}

static float move_with_room(const float *row, int32_t room)
{
    point chasers[ARENA_CROWD], pickups[ARENA_CROWD];
    const int32_t chaser_count = read_list(row + OWN, chasers),
                  pickup_count = read_list(row + OWN + 1 + 2 * room, pickups);
    return arena_best_move((point){row[0], row[1]}, chasers, chaser_count, pickups, pickup_count);
}

static void script(const float *row, float *action)
{
    *action = move_with_room(row, ARENA_CROWD);
}

static void script_with_vast_room(const float *row, float *action)
{
    *action = move_with_room(row, VAST);
}

#define ARENA                                                                                      \
    .half = "lists", .traits = "sparse shared-world lists", .inputs = OWN, .options = ARENA_MOVES, \
    .players = ARENA_BOTS, .length = ARENA_LENGTH, .episodes = ARENA_EPISODES, .world_size = sizeof(arena)

const game game_arena_lists = {ARENA,
                               .name = "arena-lists",
                               .entities = "20x2,20x2",
                               .list_floats = LIST_FLOATS(ARENA_CROWD),
                               .start = start_crowded,
                               .look = look,
                               .step = arena_step,
                               .script = script};

const game game_arena_few = {ARENA,
                             .name = "arena-few",
                             .entities = "10x2,10x2",
                             .list_floats = LIST_FLOATS(FEW),
                             .scored_in = &game_arena_lists,
                             .start = start_with_few,
                             .look = look_at_few,
                             .step = arena_step};

const game game_arena_vast = {ARENA,
                              .name = "arena-vast",
                              .entities = "200x2,200x2",
                              .list_floats = LIST_FLOATS(VAST),
                              .start = start_crowded,
                              .look = look_with_vast_room,
                              .step = arena_step,
                              .script = script_with_vast_room};

const game game_arena_team = {ARENA,
                              .name = "arena-team",
                              .entities = "20x2,20x2,2x4",
                              .spaces = "critic_lists=1",
                              .list_floats = LIST_FLOATS(ARENA_CROWD) + TEAM_FLOATS,
                              .start = start_crowded,
                              .look = look_as_team,
                              .step = step_as_team,
                              .script = script};
