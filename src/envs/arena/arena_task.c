/* The arena for one bot, which sees the crowd as it comes: in two lists in no order, as offsets in pixels. */
#include "envs/arena/chase.h"
#include "envs/task.h"

#include <string.h>

enum { BOT = 0, CHASER_COUNT = 2, PICKUP_COUNT, CHASERS, PICKUPS = CHASERS + 2 * RLC_CHASE_CROWD };
enum { SEED = PICKUPS + 2 * RLC_CHASE_CROWD, ROW_FLOATS = 2 + 2 * (1 + 2 * RLC_CHASE_CROWD) };

/* clang-format off */
#define PLACE(name) {name " x", 0, RLC_CHASE_WIDTH, false}, {name " y", 0, RLC_CHASE_HEIGHT, false}
/* clang-format on */
#define FIVE_PLACES(name) PLACE(name), PLACE(name), PLACE(name), PLACE(name), PLACE(name)
#define CROWD(name) FIVE_PLACES(name), FIVE_PLACES(name), FIVE_PLACES(name), FIVE_PLACES(name)

static const rlc_state_value values[] = {
    PLACE("bot"),
    {"number of chasers", 0, RLC_CHASE_CROWD, true},
    {"number of pickups", 0, RLC_CHASE_CROWD, true},
    CROWD("a chaser's"),
    CROWD("a pickup's"),
    {"seed", 0, 0x1p53, true}, /* of the places where things come back */
    {0},
};
_Static_assert(sizeof values / sizeof *values == SEED + 2, "CROWD must have RLC_CHASE_CROWD places");

static void read_places(const double *state, int32_t count, rlc_chase_point *places)
{
    for (int32_t i = 0; i < count; i++, state += 2) places[i] = (rlc_chase_point){(float)state[0], (float)state[1]};
}

static void write_places(const rlc_chase_point *places, int32_t count, double *state)
{
    for (int32_t i = 0; i < count; i++, state += 2) state[0] = places[i].x, state[1] = places[i].y;
}

static rlc_chase_world world_of(const double *state)
{
    rlc_chase_world world = {
        .bot_count = 1, .chaser_count = (int32_t)state[CHASER_COUNT], .pickup_count = (int32_t)state[PICKUP_COUNT]};
    read_places(state + BOT, 1, world.bots);
    read_places(state + CHASERS, world.chaser_count, world.chasers);
    read_places(state + PICKUPS, world.pickup_count, world.pickups);
    return world;
}

static void keep(const rlc_chase_world *world, double *state)
{
    write_places(world->bots, 1, state + BOT);
    state[CHASER_COUNT] = world->chaser_count;
    state[PICKUP_COUNT] = world->pickup_count;
    write_places(world->chasers, RLC_CHASE_CROWD, state + CHASERS);
    write_places(world->pickups, RLC_CHASE_CROWD, state + PICKUPS);
}

static double draw_seed(rlc_random *random)
{
    return (double)(rlc_random_next(random) >> 11);
}

static uint64_t random_bits(void *random)
{
    return rlc_random_next(random);
}

static void reset(double *state, rlc_random *random)
{
    rlc_chase_world world = {0};
    state[SEED] = draw_seed(random);
    rlc_chase_start(&world, (rlc_chase_luck){random_bits, random}, 1, RLC_CHASE_CROWD);
    keep(&world, state);
}

static rlc_outcome step(double *state, double action)
{
    rlc_chase_world world = world_of(state);
    rlc_random random = rlc_random_seeded((uint64_t)state[SEED], 0);
    float moves[RLC_CHASE_BOTS] = {(float)action}, rewards[RLC_CHASE_BOTS] = {0};
    rlc_chase_step(&world, (rlc_chase_luck){random_bits, &random}, moves, rewards);
    keep(&world, state);
    state[SEED] = draw_seed(&random);
    return (rlc_outcome){rewards[0], false};
}

static void observe(const double *state, void *observation)
{
    const rlc_chase_world world = world_of(state);
    rlc_chase_write_row(&world, 0, RLC_CHASE_CROWD, memset(observation, 0, sizeof(float[ROW_FLOATS])));
}

#define SCALE 0.5

static rlc_point on_canvas(rlc_chase_point place)
{
    return (rlc_point){SCALE * (place.x - RLC_CHASE_WIDTH / 2.0),
                       RLC_CANVAS_HEIGHT / 2.0 - SCALE * (place.y - RLC_CHASE_HEIGHT / 2.0)};
}

static void draw_plus(const rlc_canvas *canvas, rlc_point at, double radius)
{
    rlc_draw_rod(canvas, (rlc_point){at.x - radius, at.y}, (rlc_point){at.x + radius, at.y}, 1.8, RLC_GREEN);
    rlc_draw_rod(canvas, (rlc_point){at.x, at.y - radius}, (rlc_point){at.x, at.y + radius}, 1.8, RLC_GREEN);
}

/* The ring shows from where a chaser sees the bot. */
static void draw(const double *state, const rlc_canvas *canvas)
{
    const rlc_chase_world world = world_of(state);
    const double radius = SCALE * RLC_CHASE_TOUCH / 2;
    const rlc_point bot = on_canvas(world.bots[0]);
    rlc_draw_background(canvas, RLC_FAINT);
    rlc_draw_box(canvas, (rlc_point){0, RLC_CANVAS_HEIGHT / 2.0}, SCALE * RLC_CHASE_WIDTH + 2 * radius,
                 SCALE * RLC_CHASE_HEIGHT + 2 * radius, 0, RLC_PAPER);
    rlc_draw_ring(canvas, bot, SCALE * RLC_CHASE_CHASER_SIGHT, RLC_FAINT);
    for (int32_t i = 0; i < world.pickup_count; i++) draw_plus(canvas, on_canvas(world.pickups[i]), radius);
    for (int32_t i = 0; i < world.chaser_count; i++)
        rlc_draw_disc(canvas, on_canvas(world.chasers[i]), radius, RLC_RED);
    rlc_draw_disc(canvas, bot, 1.4 * radius, RLC_BLUE);
}

const rlc_task rlc_arena_task = {
    .name = "Arena-v0",
    .summary = "Gather pickups and dodge chasers, seen as two lists of up to 20 entities",
    .spaces = "observation_shape=2 entities=20x2,20x2 discrete_actions=9",
    .time_limit = RLC_CHASE_STEPS,
    .frames_per_second = 25,
    .state = values,
    .reset = reset,
    .step = step,
    .observe = observe,
    .draw = draw,
};
