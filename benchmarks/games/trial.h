/* Trains an agent on a game as a new user would, with only the spaces, the slots and the seed set, and scores it. */
#ifndef BENCHMARKS_GAMES_TRIAL_H
#define BENCHMARKS_GAMES_TRIAL_H

#include "units.h"

#include <rlcore/rlcore.h>

#define GAME_MOST_CHECKS 200

typedef struct game_trial {
    const game *rules;
    const game *yardstick; /* whose random play and script set the scores; NULL for `rules` */
    const char *algorithm;
    const char *settings; /* further pairs, as for rlcore_config_set_many() */
    int64_t steps;        /* summed over slots, and rounded up to a step of every slot */
    int32_t slots;
    uint64_t seed;
    game_units units;
    int32_t checks; /* evenly spaced scores, from 1 to GAME_MOST_CHECKS; the last is at the end */
} game_trial;

typedef struct game_result {
    double random, scripted, policy; /* mean returns, in the game's own units */
    double score;                    /* 0 for random play, and 1 for the script's */
    double curve[GAME_MOST_CHECKS];  /* the score at each check */
    int64_t steps;
    char advice[512]; /* the first finding at any time, or empty */
} game_result;

/* A trial with 16 slots, seed 0, the game's own units, no further settings and one check. */
game_trial game_plain_trial(const game *rules, const char *algorithm, int64_t steps);

/* A failure is rlcore's, with its reason in rlcore_last_error(). */
rlcore_status game_run_trial(const game_trial *trial, game_result *result);

#endif
