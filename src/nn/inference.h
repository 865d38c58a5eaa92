/* The forward pass of a network of plain dense layers and pooled lists, without a tape. On a few rows of a small
 * network, recording the ops would cost more than computing them. */
#ifndef RLC_NN_INFERENCE_H
#define RLC_NN_INFERENCE_H

#include "base/copy.h"
#include "nn/network.h"
#include "tensor/kernels/acting.h"

typedef struct rlc_inference {
    const rlc_kernels *kernels;
    const rlc_acting_kernels *for_one_row;
    rlc_dense_stack stack;
    const rlcore_tensor *free; /* NULL without a free row */
    int32_t width;             /* of a row of outputs: the heads and then the free row */
    const rlcore_network *network;
    rlcore_tensor input;             /* of the first dense layer: the pooled lists, and then the features */
    rlcore_tensor features;          /* that part of it, for the caller to fill */
    float *entries;                  /* the same for one list of one row, packed */
    float *own, *embedded, *encoded; /* what that list becomes */
} rlc_inference;

/* Whether the network's layers are all of the kinds that this runs. */
bool rlc_inference_suits(const rlcore_network *network);

/* Prepares to run the first `heads` heads of `network`, which it keeps, on up to `rows` rows. The caller
 * writes `features` to each, which can be more than it reads, and up to `room` entries. Safe while measuring. */
rlcore_status rlc_inference_init(rlc_inference *inference, const rlcore_context *context, const rlcore_network *network,
                                 int32_t heads, int32_t rows, int32_t features, int32_t room);
void rlc_inference_free(rlc_inference *inference, const rlcore_context *context);

/* Pools `count` entries into a row's input, once it has its features. */
void rlc_inference_pool(const rlc_inference *inference, int32_t row, int32_t list, int32_t count);

/* Writes `outputs` [rows, width], with the values that rlc_network_forward() gives. It can spoil RLC_LANES floats
 * after them. */
void rlc_inference_run(const rlc_inference *inference, int32_t rows, float *outputs);

static inline void rlc_inference_run_one(const rlc_inference *inference, float *outputs)
{
    outputs = inference->for_one_row->run_stack(&inference->stack, inference->input.data, outputs);
    if (inference->free) rlc_copy_words(outputs, inference->free->data, inference->free->columns);
}

#endif
