/* Matches between exported policies, in a game where both players move at once. */
#ifndef BENCHMARKS_SELF_PLAY_TOURNAMENT_H
#define BENCHMARKS_SELF_PLAY_TOURNAMENT_H

#include <rlcore/rlcore.h>

/* Ends the program, with the library's reason, unless the call went well. */
void must(rlcore_status status);

/* The share of 1,000 matches that `ours` wins, half of them from each seat. A draw counts half. */
double share_won(const rlcore_env *game, const rlcore_policy *ours, const rlcore_policy *theirs, uint64_t seed);

#endif
