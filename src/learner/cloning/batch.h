/* Puts demonstrated steps on the tape. */
#ifndef RLC_LEARNER_CLONING_BATCH_H
#define RLC_LEARNER_CLONING_BATCH_H

#include "learner/learner.h"

/* The most steps through which an LSTM learns from a demonstration. */
enum { RLC_CLONING_WINDOW = 40 };

typedef struct rlc_cloning_batch {
    rlc_observations observations;
    rlcore_tensor *actions;
    rlcore_tensor *weights; /* [rows, 1]; 0 in a row that only leads up to others */
} rlc_cloning_batch;

/* The `rows` and `align` of a phase over the current update's demonstrations. */
int32_t rlc_cloning_rows(const rlc_learner *learner);
int32_t rlc_align_cloning(const rlc_learner *learner, int32_t first, int32_t count);

/* Rows first to first + count - 1 of those, from the steps that are held back or from the others. */
rlc_cloning_batch rlc_load_cloning_batch(const rlc_learner *learner, rlc_workspace *work, int32_t first, int32_t count,
                                         bool held_back);

#endif
