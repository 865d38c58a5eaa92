/* What PPO and PQN share: rounds of a fixed number of steps, shuffled into batches for some epochs. */
#ifndef RLC_ALGOS_ON_POLICY_MINIBATCHES_H
#define RLC_ALGOS_ON_POLICY_MINIBATCHES_H

#include "algos/on_policy/rollout_source.h"

enum { RLC_MOST_ROLLOUT_STEPS = 100000000 };

typedef struct rlc_minibatch_settings {
    rlc_on_policy_settings on_policy;
    int32_t rollout_steps, epochs, batch_size;
} rlc_minibatch_settings;

/* Fills in all but the epochs, for rounds of at least `least_steps`. */
void rlc_suit_minibatches(rlc_agent_settings *agent, int32_t least_steps);

extern const rlc_on_policy_family rlc_minibatch_family;

#endif
