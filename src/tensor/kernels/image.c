#include "tensor/kernels/image.h"

#include "tensor/kernels/vec.h"

const rlc_image_kernels RLC_IN_SET(rlc_image_kernels) = {0};
