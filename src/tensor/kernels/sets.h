/* Every table of kernels exists once per set, under a name that ends in the set's. */
#ifndef RLC_TENSOR_KERNELS_SETS_H
#define RLC_TENSOR_KERNELS_SETS_H

#include "tensor/operands.h"
#include "tensor/tensor.h"

/* Declares each set's `name`, which its source defines as RLC_IN_SET(name). */
#define RLC_DECLARE_IN_SETS(type, name) \
    extern const type name##_portable, name##_unfused, name##_avx2, name##_avx512, name##_neon, name##_simd128

/* A function that acting never calls, and whether there is room for kernels that only save time on batches. */
#if defined(RLC_ACTING_ONLY)
#define RLC_FOR_LEARNING(...) NULL
#define RLC_HAS_SHORTCUTS false
#else
#define RLC_FOR_LEARNING(...) __VA_ARGS__
#define RLC_HAS_SHORTCUTS true
#endif

typedef struct rlc_kernels rlc_kernels;

/* The kernel set for a context. Fails if it names one that this CPU cannot run. */
rlcore_status rlc_kernels_choose(const rlcore_context *context, const rlc_kernels **out);

#define RLC_SHORT_ROW 256

/* A set with the same results as `chosen` that is at least as fast on a single row of up to RLC_SHORT_ROW floats. */
const rlc_kernels *rlc_kernels_for_one_row(const rlc_kernels *chosen);

static inline bool rlc_rectifies(rlc_activation activation)
{
    return activation == RLC_RELU || activation == RLC_LEAKY_RELU;
}

#endif
