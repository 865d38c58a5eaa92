/* What a built-in game for two has in place of a task's step and observe. One seat's gain is the other's loss. */
#ifndef RLC_ENVS_GAMES_GAME_H
#define RLC_ENVS_GAMES_GAME_H

#include "envs/task.h"

#define RLC_GAME_PLAYERS 2
#define RLC_MAX_OPPONENTS 2

/* A fixed player to measure a policy against. It reads only what its seat can see. */
typedef struct rlc_opponent {
    const char *name;
    int32_t (*choose)(const double *state, int32_t seat, rlc_random *random);
} rlc_opponent;

struct rlc_game {
    int32_t (*mover)(const double *state); /* NULL if both move at once */
    /* Whether a match can go on from a state whose values are each in range. NULL if it always can. */
    bool (*is_playable)(const double *state);
    /* Takes an action for each seat. The reward is the first seat's. */
    rlc_outcome (*play)(double *state, const float *actions);
    int32_t row_floats;
    void (*observe)(const double *state, int32_t seat, float *row);
    rlc_opponent opponents[RLC_MAX_OPPONENTS + 1]; /* ends with a NULL name */
};

extern const rlc_task rlc_tic_tac_toe, rlc_connect_four, rlc_kuhn_poker, rlc_sumo;

static inline rlc_outcome rlc_won_by(int32_t seat, double stake)
{
    return (rlc_outcome){seat ? -stake : stake, true};
}

static inline rlc_colour rlc_seat_colour(int32_t seat)
{
    return seat ? RLC_ORANGE : RLC_BLUE;
}

#endif
