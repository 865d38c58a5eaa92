/* MountainCar, by the rules of Gymnasium. */
#include "envs/hill.h"

#define GOAL 0.5

static rlc_outcome step(double *state, double action)
{
    return (rlc_outcome){-1, rlc_hill_drive(state, 0.001 * (action - 1), GOAL)};
}

static void draw(const double *state, const rlc_canvas *canvas)
{
    rlc_hill_draw(state, canvas, GOAL);
}

const rlc_task rlc_mountain_car = {
    .name = "MountainCar-v0",
    .summary = "Rock a weak car out of a valley, as soon as possible",
    .spaces = "observation_shape=2 discrete_actions=3",
    .time_limit = 200,
    .frames_per_second = 30,
    .state = rlc_hill_state,
    .reset = rlc_hill_reset,
    .step = step,
    .observe = rlc_hill_observe,
    .draw = draw,
};
