/* A convolution's backward pass. */
#ifndef RLC_TENSOR_LAYERS_CONVOLUTION_BACKWARD_H
#define RLC_TENSOR_LAYERS_CONVOLUTION_BACKWARD_H

#include "tensor/layers/convolving.h"

/* Takes what the backward pass will need. */
void rlc_convolution_reserve_backward(rlcore_tape *tape, rlc_convolving *c);
void rlc_convolution_backward(const rlcore_tape *tape, const rlc_node *node);

#endif
