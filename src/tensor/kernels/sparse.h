/* Products that skip the zeros of one side, such as those that a ReLU leaves. Each output is still one chain of FMAs in
 * order of depth, and a zero adds nothing to it. So whether they are used never changes a value. */
#ifndef RLC_TENSOR_KERNELS_SPARSE_H
#define RLC_TENSOR_KERNELS_SPARSE_H

#include "tensor/kernels/image.h"
#include "tensor/kernels/product.h"

/* The gradient of a convolution's weight from one image, transposed: out[filter][tap] is the sum over the positions of
 * the filter's gradient there times the tap's value. A row of `out` has each line of the window in whole vectors. */
typedef struct rlc_correlation {
    rlc_matrix gradient;    /* [positions, filters] */
    const float *canvas;    /* whole vectors are read from each line of a window */
    const int32_t *corners; /* where each position's window starts on it */
    int32_t lines, line, pitch;
    float *out;
    bool add;
} rlc_correlation;

static inline int32_t rlc_correlation_stride(int32_t lines, int32_t line)
{
    return rlc_stride_for((int32_t)rlc_round_up(lines * rlc_round_up(line, RLC_LANES), 4 * (int64_t)RLC_LANES));
}

typedef struct rlc_sparse_kernels {
    /* Each looks at a sample, and hands the product to its dense namesake unless there are zeros enough to gain. */
    void (*gemm)(const rlc_product *product);
    void (*multiply_patches)(const rlc_patch_product *product);
    /* Whether a sample of the gradient is sparse enough for `correlate` to beat a product of patches. */
    bool (*suits)(const rlc_correlation *correlation);
    void (*correlate)(const rlc_correlation *correlation);
} rlc_sparse_kernels;

RLC_DECLARE_IN_SETS(rlc_sparse_kernels, rlc_sparse_kernels);

#endif
