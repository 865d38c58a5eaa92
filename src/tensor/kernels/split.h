/* The passes over a ReLU layer that ops/split.h needs. Its columns are whole vectors. */
#ifndef RLC_TENSOR_KERNELS_SPLIT_H
#define RLC_TENSOR_KERNELS_SPLIT_H

#include "tensor/kernels/rows.h"

#define RLC_MOST_RANK 4

/* Shares of a sample of the layer's values. */
typedef struct rlc_habits {
    float on;         /* in units that are usually on */
    float exceptions; /* that are not as their unit usually is */
} rlc_habits;

/* The gradient under the ReLU of `values` is (left right) where those are positive. */
typedef struct rlc_head_gradient {
    rlc_matrix values, left, right;
    const float *usually_on;
    float *rest; /* receives the gradient less (left right) in the units that are usually on; laid out like `values` */
    float *sums; /* receives the whole gradient's sum over the rows */
} rlc_head_gradient;

typedef struct rlc_split_kernels {
    /* Writes 1 for each unit that is positive in most of a few rows, and 0 for the others. */
    rlc_habits (*find_habits)(const rlc_matrix *values, float *usually_on);
    void (*split_gradient)(const rlc_head_gradient *gradient);
} rlc_split_kernels;

RLC_DECLARE_IN_SETS(rlc_split_kernels, rlc_split_kernels);

#endif
