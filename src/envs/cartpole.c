/* CartPole, by the rules of Gymnasium. */
#include "envs/cart.h"

#define EDGE 2.4
#define FALLEN (12 * RLC_PI / 180)

static const rlc_state_value values[] = {RLC_CART_STATE, {0}};

static rlc_outcome step(double *state, double action)
{
    rlc_cart_push(state, 20 * action - 10, 0.02);
    return (rlc_outcome){1, fabs(state[RLC_CART_X]) > EDGE || fabs(state[RLC_POLE_ANGLE]) > FALLEN};
}

static void observe(const double *state, void *observation)
{
    float *row = observation;
    for (int32_t i = RLC_CART_X; i <= RLC_POLE_SPEED; i++) row[i] = (float)state[i];
}

static void observe_positions(const double *state, void *observation)
{
    float *row = observation;
    row[0] = (float)state[RLC_CART_X];
    row[1] = (float)state[RLC_POLE_ANGLE];
}

static void draw(const double *state, const rlc_canvas *canvas)
{
    rlc_cart_draw(state, canvas, EDGE);
}

#define RULES .frames_per_second = 50, .state = values, .reset = rlc_cart_reset, .step = step, .draw = draw

const rlc_task rlc_cartpole_v0 = {
    .name = "CartPole-v0",
    .summary = "Balance a pole on a cart for 200 steps",
    .spaces = "observation_shape=4 discrete_actions=2",
    .time_limit = 200,
    .observe = observe,
    RULES,
};

const rlc_task rlc_cartpole_v1 = {
    .name = "CartPole-v1",
    .summary = "Balance a pole on a cart for 500 steps",
    .spaces = "observation_shape=4 discrete_actions=2",
    .time_limit = 500,
    .observe = observe,
    RULES,
};

const rlc_task rlc_cartpole_no_velocity = {
    .name = "CartPoleNoVelocity-v1",
    .summary = "CartPole-v1 with its velocities hidden, which takes memory",
    .spaces = "observation_shape=2 discrete_actions=2",
    .time_limit = 500,
    .observe = observe_positions,
    RULES,
};
