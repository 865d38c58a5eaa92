/* One row of an LSTM: `gates` is [4 x size] in the order i, f, g, o, and a memory is [2 x size], h and then c. */
#ifndef RLC_TENSOR_KERNELS_LSTM_H
#define RLC_TENSOR_KERNELS_LSTM_H

#include "tensor/kernels/sets.h"

typedef struct rlc_lstm_kernels {
    /* Replaces the gates' inputs with their outputs, and writes `after`. */
    void (*cell)(int32_t size, float *gates, const float *before, float *after);
    /* Replaces the gates' outputs with their inputs' gradients, and the c of `before` with its gradient. */
    void (*cell_back)(int32_t size, float *gates, float *before, const float *after, const float *after_gradient);
} rlc_lstm_kernels;

RLC_DECLARE_IN_SETS(rlc_lstm_kernels, rlc_lstm_kernels);

#endif
