#ifndef RLC_TENSOR_KERNELS_IMAGE_H
#define RLC_TENSOR_KERNELS_IMAGE_H

#include "tensor/kernels/sets.h"

typedef struct rlc_image_kernels {
    int32_t unused;
} rlc_image_kernels;

RLC_DECLARE_IN_SETS(rlc_image_kernels, rlc_image_kernels);

#endif
