/* A built-in environment: pure functions of a small state. */
#ifndef RLC_ENVS_TASK_H
#define RLC_ENVS_TASK_H

#include "base/maths.h"
#include "base/random.h"
#include "envs/canvas.h"

/* Bounds for values that the rules leave unbounded: far past any episode, and far from overflow. */
#define RLC_FAR 1e12
#define RLC_FAST 1e3

/* One value of the state, and what a caller may set it to. */
typedef struct rlc_state_value {
    const char *name;
    double low, high;
    bool whole;
} rlc_state_value;

typedef struct rlc_outcome {
    double reward;
    bool terminated;
} rlc_outcome;

typedef struct rlc_game rlc_game;

typedef struct rlc_task {
    const char *name, *summary, *spaces;
    int32_t time_limit; /* 0 for none */
    int32_t frames_per_second;
    const rlc_state_value *state; /* ends with a NULL name */
    void (*reset)(double *state, rlc_random *random);
    rlc_outcome (*step)(double *state, double action);
    void (*observe)(const double *state, void *observation);
    void (*draw)(const double *state, const rlc_canvas *canvas);
    const rlc_game *game; /* NULL for one player */
} rlc_task;

extern const rlc_task rlc_cartpole_v0, rlc_cartpole_v1, rlc_cartpole_no_velocity, rlc_pendulum, rlc_mountain_car,
    rlc_mountain_car_continuous, rlc_acrobot, rlc_bsuite_cartpole, rlc_catch, rlc_catch_pixels, rlc_arena_task;

static inline double rlc_uniform_within(rlc_random *random, double radius)
{
    return radius * (2 * rlc_random_double(random) - 1);
}

/* The same direction, as an angle in [low, low + 2 pi). */
static inline double rlc_wrap_angle(double angle, double low)
{
    return angle - 2 * RLC_PI * floor((angle - low) * (0.5 / RLC_PI));
}

#endif
