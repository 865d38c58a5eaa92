/* The running mean and deviation of each input, over a fading window. */
#ifndef RLC_NN_NORMALISER_H
#define RLC_NN_NORMALISER_H

#include "base/context.h"
#include "base/state.h"
#include "nn/fading.h"

/* Standardised values are clipped to this size. */
#define RLC_NORMAL_LIMIT 10.0F

/* Farther than the rarest flag gets in a million samples. */
#define RLC_OUTLIER_DEVIATIONS 1000

typedef struct rlc_normaliser {
    int32_t size, lanes;
    rlc_fading window;
    /* [6, size]: the current block's means and sums of squared deviations, by Welford's method so that none cancels
     * below zero; the earlier block's means and variances; and for an input with no spread yet, the size of its first
     * move and the samples until a second can count, or -1 if it is new in this block. */
    double *moments;
} rlc_normaliser;

/* For samples from `lanes` episodes at once. Free `moments` with rlc_free(). */
rlcore_status rlc_normaliser_init(rlc_normaliser *normaliser, const rlcore_context *context, int32_t size,
                                  int32_t lanes);

typedef struct rlc_outlier {
    int32_t input; /* -1 for none */
    float value;
} rlc_outlier;

/* Returns an input that was over RLC_OUTLIER_DEVIATIONS from its mean, or -1. */
int32_t rlc_normaliser_add(rlc_normaliser *normaliser, const float *values);

/* Writes the frozen form, [2, size]: the means, then the reciprocal deviations. Without data it is the identity. An
 * input that has never changed gets 0: the network has learned nothing about it. */
void rlc_normaliser_freeze(const rlc_normaliser *normaliser, float *frozen);

/* Moves a frozen form that a network has learned on, but only where it has become a poor fit. Every move changes the
 * policy, and so what it sees next: a mean that kept up with the data would chase the policy in circles. */
void rlc_normaliser_follow(const rlc_normaliser *normaliser, float *frozen);

/* Restarts from a frozen form, as if it had come from `count` samples. */
void rlc_normaliser_thaw(rlc_normaliser *normaliser, const float *frozen, int64_t count);

/* After that: an input whose frozen mean and scale are both 0 has no past, so its next samples alone decide. */
void rlc_normaliser_welcome_new(rlc_normaliser *normaliser);

void rlc_normaliser_visit(rlc_normaliser *normaliser, const char *name, rlc_visitor *visitor);

#endif
