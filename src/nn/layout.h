/* A network's insides: its parameters, in the order in which the forward pass uses them. */
#ifndef RLC_NN_LAYOUT_H
#define RLC_NN_LAYOUT_H

#include "nn/initialiser.h"
#include "nn/torso.h"

#define RLC_MAX_WIDTH 65536
#define RLC_MAX_LSTM_SIZE 8192
#define RLC_MAX_INPUTS (1 << 26)
#define RLC_MAX_PARAMETERS (1 << 30)

/* What a network knows about one of its tensors. */
typedef struct rlc_parameter {
    char name[48];
    int64_t offset; /* in floats, within the flat arrays */
    rlc_array view; /* in PyTorch's layout, without `data` */
    rlc_start start;
} rlc_parameter;

struct rlcore_network {
    const rlcore_context *context;
    const rlc_kernels *kernels;
    rlc_parameters parameters;
    rlc_parameter *details; /* one for each tensor */
    rlcore_tensor *frozen;  /* the same tensors, but needing no gradient */
    float *own_values;
    int64_t work;
    rlc_network_spec spec;
    rlc_torso torso;
};

/* Checks the spec, and fills in the torso, the details and the tensors' shapes. */
rlcore_status rlc_network_lay_out(rlcore_network *network);

/* Parameter number `index` as it lies in `flat`. */
rlc_array rlc_network_view(const rlcore_network *network, int32_t index, float *flat);

#endif
