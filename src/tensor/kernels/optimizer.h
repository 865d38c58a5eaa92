#ifndef RLC_TENSOR_KERNELS_OPTIMIZER_H
#define RLC_TENSOR_KERNELS_OPTIMIZER_H

#include "tensor/kernels/sets.h"

typedef struct rlc_optimizer_kernels {
    int32_t unused;
} rlc_optimizer_kernels;

RLC_DECLARE_IN_SETS(rlc_optimizer_kernels, rlc_optimizer_kernels);

#endif
