/* The action distribution of a policy-gradient algorithm: a categorical per discrete choice, and a Gaussian per
 * continuous value. Its parameters are a row of logits followed by means, and one log-deviation per mean. */
#ifndef RLC_NN_DISTRIBUTION_H
#define RLC_NN_DISTRIBUTION_H

#include "base/spaces.h"
#include "tensor/tape.h"

/* Both are [rows, 1], summed over the parts of the action. */
typedef struct rlc_likelihood {
    rlcore_tensor *log_probability, *entropy;
} rlc_likelihood;

/* For learning. `mask` is [rows, options] or NULL; `actions` holds continuous values as drawn, before any clipping. */
rlc_likelihood rlc_distribution_evaluate(rlcore_tape *tape, const rlc_spaces *spaces, rlcore_tensor *parameters,
                                         rlcore_tensor *log_deviation, rlcore_tensor *mask, rlcore_tensor *actions);

/* For acting, one row at a time. `mask` can be NULL, and must allow an option. */
int32_t rlc_best_option(const float *scores, const float *mask, int32_t count);
int32_t rlc_uniform_option(const float *mask, int32_t count, rlc_random *random);

/* The softmax of every choice in some rows, taken together so that exp and log run on whole vectors. */
typedef struct rlc_softmax {
    const rlc_kernels *kernels;
    const rlc_spaces *spaces;
    float *shifted, *probabilities; /* [rows, options]; the first is each logit less its choice's highest */
    float *log_sums;                /* [rows, choices]; `shifted` less this is a log-probability */
} rlc_softmax;

/* Keeps `spaces`. Safe while measuring. Free it even if this fails. */
rlcore_status rlc_softmax_init(rlc_softmax *self, const rlcore_context *context, const rlc_spaces *spaces,
                               int32_t rows);
void rlc_softmax_free(rlc_softmax *self, const rlcore_context *context);

/* Strides are in floats. `masks` can be NULL. */
void rlc_softmax_run(const rlc_softmax *self, int32_t rows, const float *logits, int64_t stride, const float *masks,
                     int64_t mask_stride);

/* Draws an action for a row of the softmax, and returns its log-probability. The log-deviations follow `parameters`. */
float rlc_distribution_sample(const rlc_softmax *softmax, int32_t row, const float *parameters, rlc_random *random,
                              float *action);

#endif
