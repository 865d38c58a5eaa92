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

/* Turns each choice's logits into probabilities, in place. */
void rlc_distribution_softmax(const rlc_spaces *spaces, float *parameters, const float *mask);

/* Draws an action from parameters that have been through the softmax, and returns its log-probability. */
float rlc_distribution_sample(const rlc_spaces *spaces, const float *parameters, const float *log_deviation,
                              rlc_random *random, float *action);

#endif
