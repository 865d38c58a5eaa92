/* Networks, optimizers and tensors for tests. Whatever fails here fails the test. */
#ifndef TESTS_NN_FIXTURES_H
#define TESTS_NN_FIXTURES_H

#include "support/checks.h"

#include "nn/network.h"

/* The settings are "key=value" pairs, as a printf format. */
__attribute__((format(RLC_PRINTF, 2, 3))) rlcore_network *make_network(rlcore_context *context, const char *pairs, ...);
__attribute__((format(RLC_PRINTF, 2, 3))) rlcore_optimizer *make_optimizer(rlcore_context *context, const char *pairs,
                                                                           ...);

/* These return their failure instead, and destroy what they made. */
rlcore_status try_network(rlcore_context *context, const char *pairs);
rlcore_status try_optimizer(rlcore_context *context, const char *pairs, rlcore_optimizer **out);

rlcore_tape *make_tape(rlcore_context *context);

/* Trainable tensors. The random one is uniform from -1 to 1. */
rlcore_tensor *make_tensor(rlcore_context *context, int32_t rows, int32_t columns, const float *values);
rlcore_tensor *random_tensor(rlcore_context *context, rlc_random *random, int32_t rows, int32_t columns);

/* The weight of value number `index` in weighted_sum(), which is a loss with an uneven gradient. */
float loss_weight(int64_t index);
rlcore_tensor *weighted_sum(rlcore_tape *tape, rlcore_tensor *y);

/* Adds `gradient` to that of `x`. */
void give_gradient(rlcore_tape *tape, rlcore_tensor *x, const float *gradient);

/* Compares the gradient of the weighted sum of what `record` returns with central differences, at up to 40 values of
 * each of `count` tensors. It also checks that a second backward pass adds, and that padding stays zero. */
typedef rlcore_tensor *recorder(rlcore_tape *tape, void *user);
void assert_gradients(rlcore_tape *tape, recorder *record, void *user, rlcore_tensor *const *tensors, int32_t count,
                      float step, double tolerance);

/* The op that gave `y` must have failed the tape with these words. Resets the tape. */
void assert_op_refused(rlcore_tape *tape, const rlcore_tensor *y, const char *words);

/* Mixes the bits of a tensor's values, and of its gradient if it has one, into `hasher`. */
void hash_tensor(rlc_hasher *hasher, const rlcore_tensor *x);
uint64_t hash_network(rlcore_network *network);

/* Fails unless `compute` gives the same number on every kernel set with FMA. */
void assert_same_on_every_set(uint64_t (*compute)(rlcore_context *context));

#endif
