/* The car in a valley of Moore (1990): MountainCar and MountainCarContinuous, by the rules of Gymnasium. */
#include "envs/task.h"

#define LEFT_WALL (-1.2)
#define RIGHT_WALL 0.6
#define TOP_SPEED 0.07
#define GOAL 0.5
#define CONTINUOUS_GOAL 0.45

#define PIXELS_PER_UNIT 240
#define MIDDLE ((LEFT_WALL + RIGHT_WALL) / 2)

enum { POSITION, SPEED };

/* Wide enough for the walls and the top speed after rounding to a float. */
static const rlc_state_value values[] = {
    {"position", -1.200001, 0.600001, false}, {"velocity", -0.070001, 0.070001, false}, {0}};

static void reset(double *state, rlc_random *random)
{
    state[POSITION] = -0.5 + rlc_uniform_within(random, 0.1);
    state[SPEED] = 0;
}

/* Returns whether the car has reached `goal`. */
static bool drive(double *state, double push, double goal)
{
    state[SPEED] = rlc_clip(state[SPEED] + (push - 0.0025 * cos(3 * state[POSITION])), -TOP_SPEED, TOP_SPEED);
    state[POSITION] = rlc_clip(state[POSITION] + state[SPEED], LEFT_WALL, RIGHT_WALL);
    if (state[POSITION] == LEFT_WALL && state[SPEED] < 0) state[SPEED] = 0;
    return state[POSITION] >= goal && state[SPEED] >= 0;
}

static rlc_outcome step(double *state, double action)
{
    return (rlc_outcome){-1, drive(state, 0.001 * (action - 1), GOAL)};
}

static rlc_outcome step_continuous(double *state, double action)
{
    const bool arrived = drive(state, 0.0015 * rlc_clip(action, -1, 1), CONTINUOUS_GOAL);
    /* Effort is charged past the bounds too, up to where the reward would overflow a float. */
    const double effort = rlc_clip(action, -RLC_FAR, RLC_FAR);
    return (rlc_outcome){100 * arrived - 0.1 * effort * effort, arrived};
}

static void observe(const double *state, void *observation)
{
    float *row = observation;
    row[0] = (float)state[POSITION];
    row[1] = (float)state[SPEED];
}

static double road_height(double x)
{
    return 140 + 95 * sin(3 * (x / PIXELS_PER_UNIT + MIDDLE));
}

static double grass_height(double x)
{
    return road_height(x) - 3 * hypot(1, road_height(x + 0.5) - road_height(x - 0.5));
}

static rlc_point on_road(double position)
{
    const double x = (position - MIDDLE) * PIXELS_PER_UNIT;
    return (rlc_point){x, road_height(x)};
}

static void draw_scene(const double *state, const rlc_canvas *canvas, double goal)
{
    rlc_draw_background(canvas, RLC_PAPER);
    const rlc_point post = on_road(goal);
    rlc_draw_box(canvas, (rlc_point){post.x + 14, post.y + 44}, 28, 18, 0, RLC_ORANGE);
    rlc_draw_rod(canvas, post, rlc_point_towards(post, 0, 54), 1.5, RLC_INK);
    rlc_draw_ground(canvas, road_height, RLC_GREEN);
    rlc_draw_ground(canvas, grass_height, RLC_GRASS);

    const rlc_point contact = on_road(state[POSITION]);
    const double tilt = atan(road_height(contact.x - 0.5) - road_height(contact.x + 0.5)), ahead = tilt + RLC_PI / 2;
    const rlc_point cabin = rlc_point_towards(rlc_point_towards(contact, tilt, 24), ahead, -3);
    rlc_draw_box(canvas, cabin, 26, 20, tilt, RLC_BLUE);
    rlc_draw_box(canvas, rlc_point_towards(cabin, tilt, 3), 18, 7, tilt, RLC_PAPER);
    rlc_draw_box(canvas, rlc_point_towards(contact, tilt, 14), 48, 15, tilt, RLC_BLUE);
    const rlc_point axle = rlc_point_towards(contact, tilt, 6.5);
    rlc_draw_hub(canvas, rlc_point_towards(axle, ahead, 13), 6.5);
    rlc_draw_hub(canvas, rlc_point_towards(axle, ahead, -13), 6.5);
}

static void draw(const double *state, const rlc_canvas *canvas)
{
    draw_scene(state, canvas, GOAL);
}

static void draw_continuous(const double *state, const rlc_canvas *canvas)
{
    draw_scene(state, canvas, CONTINUOUS_GOAL);
}

#define RULES .frames_per_second = 30, .state = values, .reset = reset, .observe = observe

const rlc_task rlc_mountain_car = {
    .name = "MountainCar-v0",
    .summary = "Rock a weak car out of a valley, as soon as possible",
    .spaces = "observation_shape=2 discrete_actions=3",
    .time_limit = 200,
    .step = step,
    .draw = draw,
    RULES,
};

const rlc_task rlc_mountain_car_continuous = {
    .name = "MountainCarContinuous-v0",
    .summary = "Rock a weak car out of a valley, with the least effort",
    .spaces = "observation_shape=2 action_low=-1 action_high=1",
    .time_limit = 999,
    .step = step_continuous,
    .draw = draw_continuous,
    RULES,
};
