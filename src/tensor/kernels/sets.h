/* Every table of kernels exists once per set, under a name that ends in the set's. */
#ifndef RLC_TENSOR_KERNELS_SETS_H
#define RLC_TENSOR_KERNELS_SETS_H

#include "tensor/tensor.h"

/* Declares each set's `name`, which its source defines as RLC_IN_SET(name). */
#define RLC_DECLARE_IN_SETS(type, name) \
    extern const type name##_portable, name##_unfused, name##_avx2, name##_avx512, name##_neon, name##_simd128

#endif
