/* What REINFORCE, VPG, IMPALA, PPO and PQN share: the rollout buffer, and when its rounds run. */
#ifndef RLC_ALGOS_ON_POLICY_ROLLOUT_SOURCE_H
#define RLC_ALGOS_ON_POLICY_ROLLOUT_SOURCE_H

#include "algos/on_policy/round.h"

/* An algorithm's `family`. */
typedef struct rlc_on_policy_family {
    rlc_round_plan (*plan)(const rlc_agent_settings *settings);
} rlc_on_policy_family;

extern const rlc_source rlc_rollout_source;

/* Whether the current update is the round's first, which prepares it. */
static inline bool rlc_round_is_new(const rlc_round *round)
{
    return round->epoch == 0 && round->batch == 0;
}

/* The steps of the current update, as a stretch of the round's order. */
rlc_range rlc_round_batch(const rlc_learner *learner);

/* Makes the current update the round's last. */
void rlc_round_stop(rlc_learner *learner);

#endif
