/* SGD, Adam, AdamW and RMSprop over flat parameters, with gradient-norm clipping. */
#ifndef RLC_OPTIM_OPTIMIZER_H
#define RLC_OPTIM_OPTIMIZER_H

#include "base/setting.h"
#include "nn/network.h"

#define RLC_MAX_SHARDS 64

typedef enum rlc_optimizer_kind { RLC_ADAM, RLC_ADAMW, RLC_SGD, RLC_RMSPROP } rlc_optimizer_kind;

typedef struct rlc_optimizer_settings {
    int32_t optimizer; /* rlc_optimizer_kind */
    double learning_rate;
    double max_gradient_norm; /* 0 for no clipping */
    double beta1, beta2, optimizer_eps, weight_decay, momentum, rmsprop_decay;
    bool eps_inside_root;
} rlc_optimizer_settings;

/* Keys are the field names. learning_rate, max_gradient_norm and weight_decay are changeable. */
extern const rlc_setting rlc_optimizer_table[];

/* Keeps `settings`, and reads it at every step. Safe while measuring. Destroy with rlcore_optimizer_destroy(). */
rlcore_status rlc_optimizer_create(const rlcore_context *context, const rlc_optimizer_settings *settings,
                                   rlcore_optimizer **out);

/* Adds a trainable network, which must outlive the optimizer's use. `name`, a literal, names its moments in files.
 * If `target` is not NULL, rlc_optimizer_apply() can move it towards the network in the same pass over memory. */
rlcore_status rlc_optimizer_add(rlcore_optimizer *optimizer, const char *name, rlcore_network *network,
                                rlcore_network *target);

/* Moves the moments of the layers that are on a device there too. A step then has to be followed by a look at that
 * device's status, after the gathering and again at the end. Safe while measuring. */
rlcore_status rlc_optimizer_place(rlcore_optimizer *optimizer);

/* Makes the network that was added first step at this share of the rate. */
void rlc_optimizer_slow_first(rlcore_optimizer *optimizer, double share);

/* A step is these four calls, so that a caller can check several optimizers before any of them moves a weight.
 * Two of them go over the weights. Each takes the floats that it touches off `allowance`, and returns false if that ran
 * out first; the next call then goes on. */

/* Adds up the shards' gradients in order. One that was never written counts as zero. */
bool rlc_optimizer_gather(rlcore_optimizer *optimizer, int64_t *allowance);
/* It may not be finite. */
double rlc_optimizer_gradient_norm(const rlcore_optimizer *optimizer);
/* Clips by the norm, which must be finite, steps at `rate`, and blends the targets by `tau` (0 leaves them). */
bool rlc_optimizer_apply(rlcore_optimizer *optimizer, double rate, float tau, int64_t *allowance);
/* Ends the step or gives it up, and forgets the gradients, so that the next backward pass overwrites them. */
void rlc_optimizer_clear(rlcore_optimizer *optimizer);

bool rlc_optimizer_is_stepping(const rlcore_optimizer *optimizer);

/* Visits the step count and the moments and, if `with_gradients`, the gradients of a half-done update. */
void rlc_optimizer_visit(rlcore_optimizer *optimizer, bool with_gradients, rlc_visitor *visitor);

#endif
