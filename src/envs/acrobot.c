/* The acrobot of Sutton (1996), by the rules of Gymnasium. Angles are 0 hanging down, and grow anticlockwise. */
#include "envs/task.h"

enum { SHOULDER, ELBOW, SHOULDER_SPEED, ELBOW_SPEED, SIZE };

#define TOP_SHOULDER_SPEED (4 * RLC_PI)
#define TOP_ELBOW_SPEED (9 * RLC_PI)

static const rlc_state_value values[] = {
    {"shoulder angle", -RLC_FAR, RLC_FAR, false},
    {"elbow angle", -RLC_FAR, RLC_FAR, false},
    {"shoulder velocity", -TOP_SHOULDER_SPEED, TOP_SHOULDER_SPEED, false},
    {"elbow velocity", -TOP_ELBOW_SPEED, TOP_ELBOW_SPEED, false},
    {0},
};

static void reset(double *state, rlc_random *random)
{
    for (int32_t i = 0; i < SIZE; i++) state[i] = rlc_uniform_within(random, 0.1);
}

/* Two links of mass 1, length 1 and moment of inertia 1, with the motor at the elbow. */
static void differentiate(const double *state, double torque, double *rates)
{
    const double sine = sin(state[ELBOW]), cosine = cos(state[ELBOW]);
    const double speed1 = state[SHOULDER_SPEED], speed2 = state[ELBOW_SPEED];
    const double d1 = 3.5 + cosine, d2 = 1.25 + 0.5 * cosine;
    const double f2 = 4.9 * sin(state[SHOULDER] + state[ELBOW]);
    const double f1 = -(0.5 * speed2 * speed2 + speed1 * speed2) * sine + 14.7 * sin(state[SHOULDER]) + f2;
    rates[SHOULDER] = speed1;
    rates[ELBOW] = speed2;
    rates[ELBOW_SPEED] = (torque + f1 * d2 / d1 - 0.5 * speed1 * speed1 * sine - f2) / (1.25 - d2 * d2 / d1);
    rates[SHOULDER_SPEED] = -(d2 * rates[ELBOW_SPEED] + f1) / d1;
}

static void runge_kutta(double *state, double torque, double seconds)
{
    static const double reach[] = {0, 0.5, 0.5, 1}, weight[] = {1, 2, 2, 1};
    double rates[SIZE] = {0}, sum[SIZE] = {0};
    for (int32_t stage = 0; stage < 4; stage++) {
        double probe[SIZE];
        for (int32_t i = 0; i < SIZE; i++) probe[i] = state[i] + seconds * reach[stage] * rates[i];
        differentiate(probe, torque, rates);
        for (int32_t i = 0; i < SIZE; i++) sum[i] += weight[stage] * rates[i];
    }
    for (int32_t i = 0; i < SIZE; i++) state[i] += seconds / 6 * sum[i];
}

static rlc_outcome step(double *state, double action)
{
    runge_kutta(state, action - 1, 0.2);
    state[SHOULDER] = rlc_wrap_angle(state[SHOULDER], -RLC_PI);
    state[ELBOW] = rlc_wrap_angle(state[ELBOW], -RLC_PI);
    state[SHOULDER_SPEED] = rlc_clip(state[SHOULDER_SPEED], -TOP_SHOULDER_SPEED, TOP_SHOULDER_SPEED);
    state[ELBOW_SPEED] = rlc_clip(state[ELBOW_SPEED], -TOP_ELBOW_SPEED, TOP_ELBOW_SPEED);
    const bool raised = -cos(state[SHOULDER]) - cos(state[SHOULDER] + state[ELBOW]) > 1;
    return (rlc_outcome){raised ? 0 : -1, raised};
}

static void observe(const double *state, void *observation)
{
    float *row = observation;
    row[0] = (float)cos(state[SHOULDER]);
    row[1] = (float)sin(state[SHOULDER]);
    row[2] = (float)cos(state[ELBOW]);
    row[3] = (float)sin(state[ELBOW]);
    row[4] = (float)state[SHOULDER_SPEED];
    row[5] = (float)state[ELBOW_SPEED];
}

static void draw(const double *state, const rlc_canvas *canvas)
{
    const double link = 70;
    const rlc_point shoulder = {0, RLC_CANVAS_HEIGHT / 2.0};
    const rlc_point elbow = rlc_point_towards(shoulder, RLC_PI - state[SHOULDER], link);
    const rlc_point hand = rlc_point_towards(elbow, RLC_PI - state[SHOULDER] - state[ELBOW], link);
    rlc_draw_background(canvas, RLC_PAPER);
    rlc_draw_ring(canvas, shoulder, link, RLC_FAINT);
    const rlc_point bar = rlc_point_towards(shoulder, 0, link);
    rlc_draw_box(canvas, rlc_point_towards(bar, 0, link), 2 * RLC_CANVAS_WIDTH, 2 * link, 0, RLC_GRASS);
    rlc_draw_box(canvas, bar, 2 * RLC_CANVAS_WIDTH, 2, 0, RLC_GREEN);
    rlc_draw_rod(canvas, shoulder, elbow, 7, RLC_BLUE);
    rlc_draw_rod(canvas, elbow, hand, 7, RLC_ORANGE);
    rlc_draw_hub(canvas, shoulder, 10);
    rlc_draw_hub(canvas, elbow, 9);
}

const rlc_task rlc_acrobot = {
    .name = "Acrobot-v1",
    .summary = "Swing a two-link arm above a line, with a motor only at the elbow",
    .spaces = "observation_shape=6 discrete_actions=3",
    .time_limit = 500,
    .frames_per_second = 15,
    .state = values,
    .reset = reset,
    .step = step,
    .observe = observe,
    .draw = draw,
};
