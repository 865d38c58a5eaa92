/* A network's insides: its list of layers, and their parameters in the same order. */
#ifndef RLC_NN_LAYOUT_H
#define RLC_NN_LAYOUT_H

#include "nn/initialiser.h"
#include "nn/torso.h"

#define RLC_MAX_INPUTS (1 << 26)
#define RLC_MAX_PARAMETERS (1 << 30)

#define RLC_LAYER_NORM_EPS 1e-5F
#define RLC_RELU_GAIN 1.41421356F

/* What a network knows about one of its tensors. */
typedef struct rlc_parameter {
    char name[48];
    int64_t offset; /* in floats, within the flat arrays */
    rlc_array view; /* in PyTorch's layout, without `data` */
    rlc_start start;
} rlc_parameter;

/* A forward pass under way. */
typedef struct rlc_pass {
    rlcore_tape *tape;
    const rlc_network_input *input;
    rlcore_tensor *x;          /* what the next layer reads */
    rlcore_tensor *previous_x; /* what the layer before it read */
    rlc_network_output output;
    rlcore_tensor *own;                    /* the features' part in the next list's embedding */
    rlcore_tensor *encoded[RLC_MAX_LISTS]; /* each list's entries, before pooling */
    int32_t widened;                       /* columns that scores have added to the first head */
} rlc_pass;

/* For acting without a tape, and for a device. Each runs some of these kinds, and neither runs the first. */
typedef enum rlc_layer_kind {
    RLC_LAYER_OTHER,
    RLC_LAYER_CONVOLUTION,
    RLC_LAYER_FLATTEN,
    RLC_LAYER_OWN,
    RLC_LAYER_ENTRIES,
    RLC_LAYER_JOIN,
    RLC_LAYER_DENSE,
    RLC_LAYER_NORMALISED, /* dense, with layer normalisation */
    RLC_LAYER_HEAD,
    RLC_LAYER_SCORER,
    RLC_LAYER_FREE,
    RLC_LAYER_KINDS
} rlc_layer_kind;

typedef struct rlc_layer {
    /* Returns the next layer's input. `parameters` are the layer's own, in the order in which it added them. */
    rlcore_tensor *(*run)(rlc_pass *pass, const struct rlc_layer *layer, rlcore_tensor *parameters);
    rlc_layer_kind kind;
    int32_t outputs;
    rlc_activation activation;
    float slope;                     /* 0 but for RLC_LEAKY_RELU */
    int32_t number;                  /* of a head among the heads, or of the list that it reads */
    int32_t attention_heads, column; /* see rlc_lists_spec */
    const rlc_stage *stage;          /* if it is a convolution */
    int32_t first_parameter;
    int64_t work_before; /* of the earlier layers */
} rlc_layer;

struct rlcore_network {
    const rlcore_context *context;
    const rlc_kernels *kernels;
    rlc_layer *layers;
    int32_t layer_count;
    int32_t device_layers; /* how many of them, from the first, run on a device */
    rlc_parameters parameters;
    rlc_parameter *details; /* one for each tensor */
    rlcore_tensor *frozen;  /* the same tensors, but needing no gradient */
    float *own_values;
    int64_t work, crowd_work; /* the latter is what full lists add */
    rlc_network_spec spec;
    rlc_torso torso;
};

/* Builds the lists of layers and parameters from what `describe` adds. It is called twice, first to count them. */
rlcore_status rlc_lay_out(rlcore_network *network, rlcore_status (*describe)(rlcore_network *network));

/* A layer's place in the names of its parameters, such as "hidden.0". */
typedef struct rlc_layer_name {
    char text[32];
} rlc_layer_name;

rlc_layer_name rlc_numbered_name(const char *group, int32_t number, const char *suffix);

/* The inputs of the first dense layer that come before the features. */
static inline int32_t rlc_encoded_width(const rlcore_network *network)
{
    return network->torso.outputs + network->spec.lists.count * rlc_pooled_width(network->spec.lists.width);
}

/* The parameters that are added next are this layer's. */
void rlc_add_layer(rlcore_network *network, rlc_layer layer);

/* Each adds a parameter, which files call `layer`.`part`; `part` can be NULL. */

/* A tensor of [rows, columns], which files see as `view`. */
rlcore_status rlc_add_tensor(rlcore_network *network, const char *layer, const char *part, int32_t rows,
                             int32_t columns, rlc_array view, rlc_start start);
/* A weight that is [outputs, inputs] in files. In memory it is that too if `as_in_files`, and else transposed. */
rlcore_status rlc_add_matrix(rlcore_network *network, const char *layer, const char *part, int32_t inputs,
                             int32_t outputs, bool as_in_files, rlc_start start);
rlcore_status rlc_add_bias(rlcore_network *network, const char *layer, int32_t size, int32_t fan_in);
/* For the four gates of an LSTM of that size. */
rlcore_status rlc_add_gate_bias(rlcore_network *network, const char *layer, int32_t size);
/* A row that starts as `value`. */
rlcore_status rlc_add_constant(rlcore_network *network, const char *layer, const char *part, int32_t size, float value);

/* Whether two networks have the same parameters in the same places, and compute the same function of them. */
bool rlc_same_layout(const rlcore_network *a, const rlcore_network *b);

/* Parameter number `index` as it lies in `flat`. */
rlc_array rlc_network_view(const rlcore_network *network, int32_t index, float *flat);

#endif
