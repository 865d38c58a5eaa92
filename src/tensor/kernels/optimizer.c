#include "tensor/kernels/optimizer.h"

#include "tensor/kernels/vec.h"

const rlc_optimizer_kernels RLC_IN_SET(rlc_optimizer_kernels) = {0};
