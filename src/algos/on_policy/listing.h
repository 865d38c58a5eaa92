/* Lays a round's segments out back to back, by following the rollout's chain of rows. */
#ifndef RLC_ALGOS_ON_POLICY_LISTING_H
#define RLC_ALGOS_ON_POLICY_LISTING_H

#include "algos/on_policy/rollout_source.h"

/* Takes a round's worth of closed segments from the rollout, and starts their listing. */
void rlc_round_take(rlc_learner *learner);

void rlc_round_restart_listing(rlc_on_policy *self);

/* Lists the next `count` rows of the taken chain, which start at number `first`. */
void rlc_round_list(rlc_learner *learner, int32_t first, int32_t count);

#endif
