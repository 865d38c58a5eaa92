/* A player's mean return, on episodes that start alike for every player and every run. */
#ifndef BENCHMARKS_GAMES_SCORING_H
#define BENCHMARKS_GAMES_SCORING_H

#include "units.h"

#include <rlcore/rlcore.h>

/* Chooses `count` action rows, for those of the game's `episodes * players` slots that still play. It may overwrite
 * `rows`. */
typedef rlcore_status (*game_player)(void *user, const game *rules, int32_t count, const int32_t *slots, float *rows,
                                     float *actions);

rlcore_status game_mean_return(const game *rules, game_player player, void *user, double *mean);

/* Uniform among those that are allowed. */
void game_random_action(const game *rules, const float *row, dice *luck, float *action);

double game_random_return(const game *rules);

double game_scripted_return(const game *rules);

/* Of the best actions of the agent's policy as it is now. The agent is not changed. */
rlcore_status game_policy_return(const game *rules, const rlcore_agent *agent, game_units units, double *mean);

#endif
