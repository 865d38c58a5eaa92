/* A kernel set: all the code that depends on the CPU. Kernels take pointers and sizes, and cannot fail. */
#ifndef RLC_TENSOR_KERNELS_KERNELS_H
#define RLC_TENSOR_KERNELS_KERNELS_H

#include "tensor/kernels/acting.h"
#include "tensor/kernels/elementwise.h"
#include "tensor/kernels/image.h"
#include "tensor/kernels/lstm.h"
#include "tensor/kernels/optimizer.h"
#include "tensor/kernels/product.h"
#include "tensor/kernels/rows.h"
#include "tensor/kernels/sparse.h"
#include "tensor/kernels/split.h"
#include "tensor/kernels/winograd.h"

struct rlc_kernels {
    const char *name;
    const rlc_product_kernels *product;
    const rlc_sparse_kernels *sparse;
    const rlc_split_kernels *split;
    const rlc_winograd_kernels *winograd;
    const rlc_elementwise_kernels *elementwise;
    const rlc_row_kernels *rows;
    const rlc_optimizer_kernels *optimizer;
    const rlc_image_kernels *image;
    const rlc_lstm_kernels *lstm;
    const rlc_acting_kernels *acting;
};

#endif
