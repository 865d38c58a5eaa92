/* A convolution with 16 multiplications in place of 36, for a kernel that is two or three strides wide.
 *
 * A cell is a square of one stride's pixels, so that the kernel is 2 or 3 cells wide and moves by one. The transforms
 * in kernels/winograd.h then leave a plain product for each point: [tiles, depth] times [depth, filters].
 *
 * This rounds differently, and pays only for a batch, so acting never uses it. The shapes alone decide. */
#ifndef RLC_TENSOR_LAYERS_WINOGRAD_H
#define RLC_TENSOR_LAYERS_WINOGRAD_H

#include "tensor/layers/convolving.h"

/* Decides, and takes the memory. It comes on top of a direct convolution's, which a smaller batch can need. */
void rlc_winograd_plan(rlcore_tape *tape, rlc_convolving *c);

void rlc_winograd_forward(const rlcore_tape *tape, const rlc_convolving *c);

/* Readies the weight for the gradient of x. */
void rlc_winograd_transpose(const rlcore_tape *tape, const rlc_convolving *c);
void rlc_winograd_back_from_bundle(const rlc_convolving *c, int32_t lane, int32_t bundle);

#endif
