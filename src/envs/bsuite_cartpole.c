/* The Cartpole of bsuite (Osband et al., 2020). Its ten-second timeout is a time limit here, not a termination. */
#include "envs/cart.h"

#define EDGE 3.0
#define SECONDS 0.01

enum { TIME = RLC_POLE_SPEED + 1 };

static const rlc_state_value values[] = {RLC_CART_STATE, {"time", 0, RLC_FAR, false}, {0}};

static void reset(double *state, rlc_random *random)
{
    rlc_cart_reset(state, random);
    state[TIME] = 0;
}

static rlc_outcome step(double *state, double action)
{
    rlc_cart_push(state, 10 * (action - 1), SECONDS);
    state[RLC_POLE_ANGLE] = rlc_wrap_angle(state[RLC_POLE_ANGLE], 0);
    state[TIME] += SECONDS;
    const bool upright = cos(state[RLC_POLE_ANGLE]) > 0.8 && fabs(state[RLC_CART_X]) < EDGE;
    return (rlc_outcome){upright, !upright};
}

static void observe(const double *state, void *observation)
{
    float *row = observation;
    row[0] = (float)(state[RLC_CART_X] / EDGE);
    row[1] = (float)(state[RLC_CART_SPEED] / EDGE);
    row[2] = (float)sin(state[RLC_POLE_ANGLE]);
    row[3] = (float)cos(state[RLC_POLE_ANGLE]);
    row[4] = (float)state[RLC_POLE_SPEED];
    row[5] = (float)(state[TIME] / 10);
}

static void draw(const double *state, const rlc_canvas *canvas)
{
    rlc_cart_draw(state, canvas, EDGE);
}

const rlc_task rlc_bsuite_cartpole = {
    .name = "bsuite/Cartpole",
    .summary = "Balance a pole for 1,001 short steps, with the option not to push",
    .spaces = "observation_shape=6 discrete_actions=3",
    .time_limit = 1001,
    .frames_per_second = 100,
    .state = values,
    .reset = reset,
    .step = step,
    .observe = observe,
    .draw = draw,
};
