/* What the CPU's kernels and a device are both told. C++ reads it too. */
#ifndef RLC_TENSOR_OPERANDS_H
#define RLC_TENSOR_OPERANDS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum rlc_activation { RLC_RELU, RLC_LEAKY_RELU, RLC_TANH, RLC_SIGMOID, RLC_IDENTITY } rlc_activation;

/* A square window that slides over an image. */
typedef struct rlc_window {
    int32_t channels, height, width, kernel, stride;
    bool same; /* whether the image is padded */
    /* These follow from the above. */
    int32_t out_height, out_width, top, left;
} rlc_window;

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

#endif
