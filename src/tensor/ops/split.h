/* Shortcuts for the products of a wide ReLU layer that is next to a narrow one.
 *
 * In a batch, most units are nearly always on or nearly always off. A unit that is always on is linear. So the values
 * after a few inputs, and the gradient under a head with a few outputs, are a matrix of that low rank plus a rest that
 * holds only the exceptions. The first part costs next to nothing to multiply, and the kernels skip the rest's zeros.
 *
 * This rounds differently, and by the batch, so acting never uses it. The choice follows from the values alone. */
#ifndef RLC_TENSOR_OPS_SPLIT_H
#define RLC_TENSOR_OPS_SPLIT_H

#include "tensor/job.h"

/* What the output of a dense layer with a plain ReLU remembers. */
struct rlc_relu_layer {
    const rlcore_tensor *x, *weight, *bias;
    bool takes_gradient;
    float *spare; /* for that; NULL on a dry tape */
    /* Set once a head has split its gradient: the tensor's own then holds the rest. */
    rlc_matrix left;
};

/* Gives `y` that memory, if its shape can gain from it. */
void rlc_split_note_layer(rlcore_tape *tape, rlcore_tensor *y, const rlcore_tensor *x, const rlcore_tensor *weight,
                          const rlcore_tensor *bias);

/* Memory for rlc_split_forward(), or NULL where that cannot apply. A dry tape only counts it. */
float *rlc_split_reserve(rlcore_tape *tape, const rlcore_tensor *x, int32_t outputs);

/* Does `product`, which is x's layer forward with its bias. Returns false, with nothing done, if that would not gain.
 */
bool rlc_split_forward(const rlcore_tape *tape, const rlcore_tensor *x, rlc_product product, float *memory);

/* Whether the gradient of `x` could be split under one head with this many outputs. */
static inline bool rlc_split_suits_head(const rlcore_tensor *x, int32_t outputs)
{
    return x->relu && x->relu->takes_gradient && outputs <= RLC_MOST_RANK;
}

/* For the only user of `x`, a head with this gradient and weight: writes x's gradient under its ReLU, as a rest.
 * Returns false, with nothing done, if that would not gain. */
bool rlc_split_gradient(const rlcore_tape *tape, rlcore_tensor *x, rlc_matrix gradient, const rlcore_tensor *weight);

static inline bool rlc_gradient_is_split(const rlcore_tensor *y)
{
    return y->relu && y->relu->left.values;
}

/* For a layer whose gradient is split. Each product is that for the rest alone, and is completed and run. */
void rlc_split_back_to_bias(const rlcore_tape *tape, const rlcore_tensor *y, rlcore_tensor *bias);
void rlc_split_back_to_weight(const rlcore_tape *tape, const rlcore_tensor *y, rlc_product product);
void rlc_split_back_to_x(const rlcore_tape *tape, const rlcore_tensor *y, rlc_product product);

#endif
