/* Optimizer steps over flat arrays. Every count is a multiple of RLC_LANES. */
#ifndef RLC_TENSOR_KERNELS_OPTIMIZER_H
#define RLC_TENSOR_KERNELS_OPTIMIZER_H

#include "tensor/kernels/sets.h"

typedef struct rlc_optimizer_kernels {
    void (*step)(const rlc_step *step);
    /* target += tau (source - target) */
    void (*blend)(int64_t count, float *target, const float *source, float tau);
    /* Adds `count` floats of each array in turn to those of `total`, from `first` on. */
    void (*add_up)(int64_t first, int64_t count, float *total, const float *const *arrays, int32_t array_count);
    /* Infinite if a few neighbouring squares overflow a float. */
    double (*sum_of_squares)(int64_t count, const float *values);
} rlc_optimizer_kernels;

RLC_DECLARE_IN_SETS(rlc_optimizer_kernels, rlc_optimizer_kernels);

#endif
