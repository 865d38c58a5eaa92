/* The settings of the algorithms that learn from their latest steps. */
#ifndef RLC_ALGOS_ON_POLICY_SETTINGS_H
#define RLC_ALGOS_ON_POLICY_SETTINGS_H

#include "learner/learner.h"

typedef struct rlc_on_policy_settings {
    rlc_agent_settings agent;
    int32_t extra_buffer_steps;
    /* Zero unless the algorithm lists them. */
    double entropy_weight, initial_deviation;
    bool normalise_advantages, shared_network;
    double lambda, value_weight;
    double magnet_weight, magnet_step;
    int32_t unroll_length;
} rlc_on_policy_settings;

extern const rlc_setting rlc_rollout_table[], rlc_policy_gradient_table[], rlc_actor_critic_table[];

static inline const rlc_on_policy_settings *rlc_on_policy_settings_of(const rlc_learner *learner)
{
    return (const rlc_on_policy_settings *)learner->settings;
}

/* The part of an algorithm's `suit` that the policy gradients share. */
void rlc_suit_on_policy(rlc_agent_settings *agent);

#endif
