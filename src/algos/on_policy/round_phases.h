/* The phases that prepare a round of on-policy updates, in the order that algorithms list them. */
#ifndef RLC_ALGOS_ON_POLICY_ROUND_PHASES_H
#define RLC_ALGOS_ON_POLICY_ROUND_PHASES_H

#include "algos/on_policy/rollout_source.h"

/* Once a round. */
extern const rlc_phase rlc_list_phase;      /* lays the segments out */
extern const rlc_phase rlc_value_phase;     /* fills `values`, if the algorithm learns any */
extern const rlc_phase rlc_advantage_phase; /* fills `advantages` and `targets` */

/* Once an epoch. */
extern const rlc_phase rlc_shuffle_phase;

/* Once an update, with normalise_advantages. */
extern const rlc_phase rlc_standardise_phase;

/* The `rows` and `align` of a phase over every position, once a round. */
int32_t rlc_round_positions(const rlc_learner *learner);
int32_t rlc_align_to_segments(const rlc_learner *learner, int32_t first, int32_t count);

/* The `rows` and `align` of a phase over the current update's steps. */
int32_t rlc_round_batch_rows(const rlc_learner *learner);
int32_t rlc_align_batch(const rlc_learner *learner, int32_t first, int32_t count);

#endif
