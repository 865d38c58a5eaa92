/* All that a loss may change. It sees the learner itself as a constant, so each thread can run one in its own
 * workspace. */
#ifndef RLC_LEARNER_WORKSPACE_H
#define RLC_LEARNER_WORKSPACE_H

#include "nn/network.h"

#include <stdalign.h>

#define RLC_MAX_MODELS 4
#define RLC_MAX_LOGS 8

/* Over some rows of a phase. */
typedef struct rlc_sums {
    double loss, logs[RLC_MAX_LOGS];
    int32_t written; /* a bit for each of the logs */
} rlc_sums;

typedef struct rlc_workspace {
    alignas(RLC_ALIGNMENT) rlcore_tape *tape;
    int32_t *lengths; /* scratch for an LSTM's sequences, with a place for each row of a chunk */

    /* Of the chunk that it is running. */
    rlcore_network *networks[RLC_MAX_MODELS]; /* the learner's models, with the gradients of the chunk's shard */
    float *results;                           /* for each row, in a phase that keeps them */
    rlc_sums sums;
} rlc_workspace;

/* Leaves the tape's size to the caller. Free the workspace even if this fails. */
rlcore_status rlc_workspace_init(rlc_workspace *work, const rlcore_context *context, int32_t rows);
void rlc_workspace_free(rlc_workspace *work, const rlcore_context *context);

void rlc_sums_add(rlc_sums *total, const rlc_sums *part);

/* Add a chunk's share to the algorithm's log number `log`. The second takes a 1 x 1 tensor, and returns it. */
void rlc_log_value(rlc_workspace *work, int32_t log, double value);
rlcore_tensor *rlc_log_term(rlc_workspace *work, int32_t log, rlcore_tensor *term);

/* Writes a [rows, 1] tensor to `results`. Does nothing on a dry tape. */
void rlc_write_results(rlc_workspace *work, const rlcore_tensor *column);

#endif
