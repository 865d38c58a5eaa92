/* Pendulum, by the rules of Gymnasium. The angle is 0 upright, and grows anticlockwise. */
#include "envs/task.h"

enum { ANGLE, SPEED };

static const rlc_state_value values[] = {{"angle", -RLC_FAR, RLC_FAR, false}, {"angular velocity", -8, 8, false}, {0}};

static void reset(double *state, rlc_random *random)
{
    state[ANGLE] = rlc_uniform_within(random, RLC_PI);
    state[SPEED] = rlc_uniform_within(random, 1);
}

static rlc_outcome step(double *state, double action)
{
    const double seconds = 0.05, torque = rlc_clip(action, -2, 2), lean = rlc_wrap_angle(state[ANGLE], -RLC_PI);
    const double cost = lean * lean + 0.1 * state[SPEED] * state[SPEED] + 0.001 * torque * torque;
    state[SPEED] = rlc_clip(state[SPEED] + seconds * (15 * sin(state[ANGLE]) + 3 * torque), -8, 8);
    state[ANGLE] += seconds * state[SPEED];
    return (rlc_outcome){-cost, false};
}

static void observe(const double *state, void *observation)
{
    float *row = observation;
    row[0] = (float)cos(state[ANGLE]);
    row[1] = (float)sin(state[ANGLE]);
    row[2] = (float)state[SPEED];
}

static void draw(const double *state, const rlc_canvas *canvas)
{
    const double length = 122;
    const rlc_point pivot = {0, RLC_CANVAS_HEIGHT / 2.0}, tip = rlc_point_towards(pivot, -state[ANGLE], length);
    rlc_draw_background(canvas, RLC_PAPER);
    rlc_draw_ring(canvas, pivot, length, RLC_FAINT);
    rlc_draw_disc(canvas, rlc_point_towards(pivot, 0, length), 23, RLC_GRASS);
    rlc_draw_ring(canvas, rlc_point_towards(pivot, 0, length), 23, RLC_GREEN);
    /* A trail shows the speed. */
    for (int32_t back = 4; back > 0; back--)
        rlc_draw_disc(canvas, rlc_point_towards(pivot, 0.03 * back * state[SPEED] - state[ANGLE], length),
                      11 - 2 * back, RLC_MUTED);
    rlc_draw_rod(canvas, pivot, tip, 6, RLC_BLUE);
    rlc_draw_disc(canvas, tip, 17, RLC_ORANGE);
    rlc_draw_hub(canvas, pivot, 11);
}

const rlc_task rlc_pendulum = {
    .name = "Pendulum-v1",
    .summary = "Swing a pendulum up with a weak motor and hold it there",
    .spaces = "observation_shape=3 action_low=-2 action_high=2",
    .time_limit = 200,
    .frames_per_second = 20,
    .state = values,
    .reset = reset,
    .step = step,
    .observe = observe,
    .draw = draw,
};
