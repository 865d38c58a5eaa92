/* MountainCarContinuous, by the rules of Gymnasium. */
#include "envs/hill.h"

#define GOAL 0.45

static rlc_outcome step(double *state, double action)
{
    const bool arrived = rlc_hill_drive(state, 0.0015 * rlc_clip(action, -1, 1), GOAL);
    /* Effort is charged past the bounds too, up to where the reward would overflow a float. */
    const double effort = rlc_clip(action, -RLC_FAR, RLC_FAR);
    return (rlc_outcome){100 * arrived - 0.1 * effort * effort, arrived};
}

static void draw(const double *state, const rlc_canvas *canvas)
{
    rlc_hill_draw(state, canvas, GOAL);
}

const rlc_task rlc_mountain_car_continuous = {
    .name = "MountainCarContinuous-v0",
    .summary = "Rock a weak car out of a valley, with the least effort",
    .spaces = "observation_shape=2 action_low=-1 action_high=1",
    .time_limit = 999,
    .frames_per_second = 30,
    .state = rlc_hill_state,
    .reset = rlc_hill_reset,
    .step = step,
    .observe = rlc_hill_observe,
    .draw = draw,
};
