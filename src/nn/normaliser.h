/* Running means and variances, by Welford's method in double, so that a variance never cancels below zero. */
#ifndef RLC_NN_NORMALISER_H
#define RLC_NN_NORMALISER_H

#include "base/state.h"

/* Standardised values are clipped to this size. */
#define RLC_NORMAL_LIMIT 10.0F

typedef struct rlc_normaliser {
    int32_t size;
    int64_t count;
    double *moments; /* [2, size]: the means, then the sums of squared deviations */
} rlc_normaliser;

/* Free `moments` with rlc_free(). */
rlcore_status rlc_normaliser_init(rlc_normaliser *normaliser, const rlcore_context *context, int32_t size);

void rlc_normaliser_add(rlc_normaliser *normaliser, const float *values);

/* Writes the frozen form, [2, size]: the means, then the reciprocal deviations. Without data it is the identity. */
void rlc_normaliser_freeze(const rlc_normaliser *normaliser, float *frozen);

/* Restarts from a frozen form, as if it had come from `count` samples. */
void rlc_normaliser_thaw(rlc_normaliser *normaliser, const float *frozen, int64_t count);

void rlc_normaliser_visit(rlc_normaliser *normaliser, const char *name, rlc_visitor *visitor);

#endif
