/* Draws a minibatch from the replay buffer, and puts parts of it on the tape. */
#ifndef RLC_ALGOS_OFF_POLICY_BATCH_H
#define RLC_ALGOS_OFF_POLICY_BATCH_H

#include "algos/off_policy/replay_source.h"

/* The first phase of every update. */
extern const rlc_phase rlc_draw_phase;

/* The `rows` of a phase over the batch. */
int32_t rlc_batch_rows(const rlc_learner *learner);

/* Parts of rows first to first + count - 1 of the batch. */
rlc_observations rlc_batch_observations(const rlc_learner *learner, rlcore_tape *tape, int32_t first, int32_t count);
rlc_observations rlc_batch_next_observations(const rlc_learner *learner, rlcore_tape *tape, int32_t first,
                                             int32_t count);
rlcore_tensor *rlc_batch_actions(const rlc_learner *learner, rlcore_tape *tape, int32_t first, int32_t count);
rlcore_tensor *rlc_batch_noise(const rlc_learner *learner, rlcore_tape *tape, int32_t set, int32_t first,
                               int32_t count);

/* reward + discount * next_value. The discount is gamma^n, or 0 after a termination. */
rlcore_tensor *rlc_batch_target(const rlc_learner *learner, rlcore_tape *tape, int32_t first, int32_t count,
                                rlcore_tensor *next_value);

/* This chunk's share of the mean over the whole batch. */
rlcore_tensor *rlc_batch_mean(const rlc_learner *learner, rlcore_tape *tape, rlcore_tensor *per_row);

/* The `results` of a phase that writes each row's error, which sets its priority. */
float *rlc_batch_errors(const rlc_learner *learner);

#endif
