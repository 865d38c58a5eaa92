/* A duel in real time: two discs slide and bounce in a shrinking ring, and the first whose centre leaves it loses.
 * Each sees and pushes in its own frame, whose first axis points at the other. */
#include "envs/games/game.h"

enum { X, Y, SPEED_X, SPEED_Y, EACH };
enum { TICK = RLC_GAME_PLAYERS * EACH, LAST_TICK = 150 };
enum { DIRECTIONS = 8, ROW_FLOATS = 10 };

/* In the ring's first radius, and ticks. */
#define BODY 0.15
#define PUSH 0.01
#define GLIDE 0.92
#define REBOUND 0.03

#define DISC(name)                                                                         \
    {name " x", -2, 2, false}, {name " y", -2, 2, false}, {name " speed x", -1, 1, false}, \
    {                                                                                      \
        name " speed y", -1, 1, false                                                      \
    }
static const rlc_state_value values[] = {DISC("first"), DISC("second"), {"tick", 0, LAST_TICK - 1, true}, {0}};

#define DIAGONAL 0.7071067811865476
/* Anticlockwise from straight at the other. The last action is no push. */
static const rlc_point pushes[DIRECTIONS + 1] = {{1, 0},  {DIAGONAL, DIAGONAL},   {0, 1},  {-DIAGONAL, DIAGONAL},
                                                 {-1, 0}, {-DIAGONAL, -DIAGONAL}, {0, -1}, {DIAGONAL, -DIAGONAL}};

static double dot(rlc_point a, rlc_point b)
{
    return a.x * b.x + a.y * b.y;
}

static double length_of(rlc_point a)
{
    return sqrt(dot(a, a));
}

/* `first` is X or SPEED_X. */
static rlc_point vector_of(const double *state, int32_t seat, int32_t first)
{
    return (rlc_point){state[seat * EACH + first], state[seat * EACH + first + 1]};
}

static void add_to(double *state, int32_t seat, int32_t first, rlc_point change, double scale)
{
    state[seat * EACH + first] += scale * change.x;
    state[seat * EACH + first + 1] += scale * change.y;
}

static rlc_point gap_of(const double *state)
{
    return (rlc_point){state[EACH + X] - state[X], state[EACH + Y] - state[Y]};
}

static rlc_point facing(const double *state, int32_t seat)
{
    const rlc_point gap = gap_of(state);
    const double length = length_of(gap), sign = seat ? -1 : 1;
    return length > 1e-9 ? (rlc_point){sign * gap.x / length, sign * gap.y / length} : (rlc_point){sign, 0};
}

static rlc_point seen_along(rlc_point axis, rlc_point a)
{
    return (rlc_point){dot(axis, a), axis.x * a.y - axis.y * a.x};
}

static double ring_radius(const double *state)
{
    return 1 - state[TICK] / LAST_TICK;
}

static void reset(double *state, rlc_random *random)
{
    for (int32_t seat = 0; seat < RLC_GAME_PLAYERS; seat++) {
        state[seat * EACH + X] = (seat ? 0.5 : -0.5) + rlc_uniform_within(random, 0.05);
        state[seat * EACH + Y] = rlc_uniform_within(random, 0.3);
        state[seat * EACH + SPEED_X] = state[seat * EACH + SPEED_Y] = 0;
    }
    state[TICK] = 0;
}

static void collide(double *state)
{
    const double overlap = 2 * BODY - length_of(gap_of(state));
    if (overlap <= 0) return;
    const rlc_point axis = facing(state, 0);
    const double closing = dot(axis, vector_of(state, 0, SPEED_X)) - dot(axis, vector_of(state, 1, SPEED_X));
    for (int32_t seat = 0; seat < RLC_GAME_PLAYERS; seat++) {
        const double away = seat ? 1 : -1;
        add_to(state, seat, X, axis, away * overlap / 2);
        if (closing > 0) add_to(state, seat, SPEED_X, axis, away * (closing + REBOUND));
    }
}

static rlc_outcome play(double *state, const float *actions)
{
    const rlc_point axes[] = {facing(state, 0), facing(state, 1)};
    for (int32_t seat = 0; seat < RLC_GAME_PLAYERS; seat++) {
        const rlc_point back_to_ring = {axes[seat].x, -axes[seat].y};
        add_to(state, seat, SPEED_X, vector_of(state, seat, SPEED_X), GLIDE - 1);
        add_to(state, seat, SPEED_X, seen_along(back_to_ring, pushes[(int32_t)actions[seat]]), PUSH);
        add_to(state, seat, X, vector_of(state, seat, SPEED_X), 1);
    }
    collide(state);
    state[TICK] += 1;
    const double first = length_of(vector_of(state, 0, X)), second = length_of(vector_of(state, 1, X));
    if (first < ring_radius(state) && second < ring_radius(state)) return (rlc_outcome){0, false};
    return first == second ? (rlc_outcome){0, true} : rlc_won_by(second < first, 1);
}

static void observe(const double *state, int32_t seat, float *row)
{
    const rlc_point axis = facing(state, seat), place = seen_along(axis, vector_of(state, seat, X));
    const rlc_point ours = seen_along(axis, vector_of(state, seat, SPEED_X));
    const rlc_point theirs = seen_along(axis, vector_of(state, 1 - seat, SPEED_X));
    const double ring = ring_radius(state);
    const double seen[ROW_FLOATS] = {place.x,
                                     place.y,
                                     10 * ours.x,
                                     10 * ours.y,
                                     10 * theirs.x,
                                     10 * theirs.y,
                                     length_of(gap_of(state)),
                                     ring,
                                     ring - length_of(place),
                                     ring - length_of(vector_of(state, 1 - seat, X))};
    for (int32_t i = 0; i < ROW_FLOATS; i++) row[i] = (float)seen[i];
}

/* Charges at where the other will be, unless it is sliding towards the edge: then it makes for the centre. */
static int32_t choose_by_script(const double *state, int32_t seat, rlc_random *random)
{
    (void)random;
    enum { LEAD_TICKS = 3, CAUTION_TICKS = 5 };
    const rlc_point place = vector_of(state, seat, X), speed = vector_of(state, seat, SPEED_X);
    const rlc_point other = vector_of(state, 1 - seat, X), its_speed = vector_of(state, 1 - seat, SPEED_X);
    const rlc_point ahead = {place.x + CAUTION_TICKS * speed.x, place.y + CAUTION_TICKS * speed.y};
    rlc_point aim = {other.x - place.x + LEAD_TICKS * (its_speed.x - speed.x),
                     other.y - place.y + LEAD_TICKS * (its_speed.y - speed.y)};
    if (dot(aim, facing(state, seat)) < 0) aim = facing(state, seat);
    if (length_of(ahead) > 0.6 * ring_radius(state)) aim = (rlc_point){-ahead.x, -ahead.y};
    aim = seen_along(facing(state, seat), aim);
    int32_t best = 0;
    for (int32_t i = 1; i < DIRECTIONS; i++)
        if (dot(pushes[i], aim) > dot(pushes[best], aim)) best = i;
    return best;
}

static void draw(const double *state, const rlc_canvas *canvas)
{
    const double scale = 148;
    const rlc_point centre = {0, 160};
    rlc_draw_background(canvas, RLC_PAPER);
    rlc_draw_disc(canvas, centre, scale, RLC_FAINT);
    rlc_draw_disc(canvas, centre, scale * ring_radius(state), RLC_GRASS);
    rlc_draw_ring(canvas, centre, scale * ring_radius(state), RLC_GREEN);
    for (int32_t seat = 0; seat < RLC_GAME_PLAYERS; seat++) {
        const rlc_point place = vector_of(state, seat, X), axis = facing(state, seat);
        const rlc_point body = {scale * place.x, centre.y + scale * place.y};
        rlc_draw_disc(canvas, body, scale * BODY, rlc_seat_colour(seat));
        rlc_draw_hub(canvas, (rlc_point){body.x + 11 * axis.x, body.y + 11 * axis.y}, 6);
    }
}

static const rlc_game game = {
    .play = play, .row_floats = ROW_FLOATS, .observe = observe, .opponents = {{"scripted", choose_by_script}}};

const rlc_task rlc_sumo = {
    .name = "Sumo-v0",
    .summary = "Two players, at once: push the other out of a shrinking ring",
    .spaces = "observation_shape=10 discrete_actions=9",
    .frames_per_second = 20,
    .state = values,
    .reset = reset,
    .draw = draw,
    .game = &game,
};
