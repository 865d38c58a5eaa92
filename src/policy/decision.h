/* A decision is what is kept of one choice, as floats: the action before scaling and clipping, its log-probability, and
 * an LSTM's memory from before it. */
#ifndef RLC_POLICY_DECISION_H
#define RLC_POLICY_DECISION_H

#include "policy/encoder.h"

/* In place of the log-probability of an action that the policy did not choose. */
#define RLC_OVERRIDDEN 1e30F
#define RLC_DEMONSTRATED 2e30F

static inline int32_t rlc_decision_log_probability_at(const rlc_encoder *encoder)
{
    return encoder->spaces.action_size;
}

static inline int32_t rlc_decision_memory_at(const rlc_encoder *encoder)
{
    return rlc_decision_log_probability_at(encoder) + 1;
}

static inline int32_t rlc_decision_size(const rlc_encoder *encoder)
{
    return rlc_decision_memory_at(encoder) + rlc_encoder_memory_size(encoder);
}

static inline bool rlc_is_demonstrated(const rlc_encoder *encoder, const float *decision)
{
    return decision[rlc_decision_log_probability_at(encoder)] == RLC_DEMONSTRATED;
}

#endif
