/* Optimizer steps over flat arrays. Every count is a multiple of RLC_LANES. */
#ifndef RLC_TENSOR_KERNELS_OPTIMIZER_H
#define RLC_TENSOR_KERNELS_OPTIMIZER_H

#include "tensor/kernels/sets.h"

/* A moment smaller than this becomes zero, so that results do not depend on how the CPU treats subnormals. */
#define RLC_LEAST_MOMENT 0x1p-120F

/* The largest gradient whose square is still a float, with room to spare. */
#define RLC_MAX_GRADIENT 1e19F

/* A step leaves no weight larger than this, so that even the difference of two is finite. */
#define RLC_MAX_WEIGHT 1e38F

/* With w a weight, and g its gradient times `gradient_scale` plus `penalty` times w:
 *
 *     first  = first_decay first + first_share g              (g itself, without that array)
 *     second = second_decay second + second_share g^2
 *     w      = keep w - rate first / (sqrt(second + inner_eps) + outer_eps)     (no division, without `second`)
 *     target = target + tau (w - target)
 *
 * The root is within a millionth of exact. An array that is NULL is skipped. Zeros in all arrays stay zeros. */
typedef struct rlc_step {
    int64_t count;
    float *weights, *first, *second, *target;
    const float *gradients;
    float gradient_scale, penalty;
    float first_decay, first_share, second_decay, second_share;
    float keep, rate, inner_eps, outer_eps, tau;
} rlc_step;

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
