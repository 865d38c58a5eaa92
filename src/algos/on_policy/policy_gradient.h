/* The networks of the on-policy algorithms, and the parts of a round that their losses read. */
#ifndef RLC_ALGOS_ON_POLICY_POLICY_GRADIENT_H
#define RLC_ALGOS_ON_POLICY_POLICY_GRADIENT_H

#include "algos/on_policy/rollout_source.h"
#include "nn/distribution.h"

/* Some of a round's positions: order[first + i], or first + i if `order` is NULL. */
typedef struct rlc_chunk {
    const int32_t *order;
    int32_t first, count;
} rlc_chunk;

/* The current policy's view of the actions that were taken. */
typedef struct rlc_action_evaluation {
    rlc_likelihood likelihood;
    rlcore_tensor *old_log_probability;
    rlcore_tensor *value;       /* NULL without a critic */
    rlcore_tensor *from_magnet; /* the log-probability less the magnet's; NULL without one */
} rlc_action_evaluation;

/* An algorithm's build, in parts. A critic that is not shared is moved by optimizer number `optimizer`. */
rlcore_status rlc_add_policy(rlc_learner *learner, bool with_value_head);
rlcore_status rlc_add_policy_and_critic(rlc_learner *learner, int32_t optimizer);

bool rlc_has_critic(const rlc_learner *learner);

/* Where V(s) comes out: a network of its own, or the policy's second head. */
typedef struct rlc_critic {
    rlcore_network *network;
    int32_t head;
} rlc_critic;

rlc_critic rlc_critic_of(const rlc_learner *learner);

/* An algorithm's `value`: V(s) without gradients, or NULL without a critic. */
rlcore_tensor *rlc_state_value(const rlc_learner *learner, rlcore_tape *tape, const rlc_observations *observations);

/* Rows first to first + count - 1 of the current update. */
rlc_chunk rlc_batch_chunk(const rlc_learner *learner, rlcore_tape *tape, int32_t first, int32_t count);

rlc_observations rlc_load_observations(const rlc_learner *learner, rlc_workspace *work, rlc_chunk chunk);

/* [rows, 1] from an array of the round. */
rlcore_tensor *rlc_load_column(rlcore_tape *tape, rlc_chunk chunk, const float *per_position);

/* [rows, count] from each step's decision, starting at its float `first`. */
rlcore_tensor *rlc_load_decisions(const rlc_learner *learner, rlcore_tape *tape, rlc_chunk chunk, int32_t first,
                                  int32_t count);

/* The advantages, standardised over the update if the settings say so. */
rlcore_tensor *rlc_load_advantages(const rlc_learner *learner, rlcore_tape *tape, rlc_chunk chunk);

rlc_action_evaluation rlc_evaluate_actions(const rlc_learner *learner, rlc_workspace *work, rlc_chunk chunk);

/* This chunk's share of the mean over the current update, times `factor`. */
rlcore_tensor *rlc_update_mean(const rlc_learner *learner, rlcore_tape *tape, rlcore_tensor *per_row, float factor);

/* a + weight b. */
rlcore_tensor *rlc_add_weighted(rlcore_tape *tape, rlcore_tensor *a, double weight, rlcore_tensor *b);

#endif
