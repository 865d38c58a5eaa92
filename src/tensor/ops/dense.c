/* A dense layer, with its bias and activation, as one op. */
#include "tensor/ops/split.h"

enum { X, WEIGHT, BIAS };

typedef struct dense_layer {
    rlc_activation activation;
    float slope;
    bool row_per_output; /* whether the weight is [out, in] */
    /* Set as the backward pass starts. */
    bool adds_to_weight, adds_to_x, gates_x, split_x;
} dense_layer;

/* A product that writes x's gradient, or adds to it. */
static inline rlc_product into_gradient(const rlcore_tensor *x, bool adds, rlc_matrix a, bool a_transposed,
                                        rlc_matrix b, bool b_transposed)
{
    rlc_product product = rlc_product_of(a, a_transposed, b, b_transposed, x->gradient, x->stride);
    product.start = adds ? x->gradient : NULL;
    product.start_stride = x->stride;
    return product;
}

/* All but the two products. */
static void start_backward(const rlcore_tape *tape, const rlc_node *node, dense_layer *layer)
{
    rlcore_tensor *x = node->op.inputs[X], *bias = node->op.inputs[BIAS], *y = node->output;
    if (y->rectified || !rlc_rectifies(layer->activation))
        rlc_activation_backward(tape, y, layer->activation, layer->slope);
    const rlc_matrix dy = rlc_gradient_of(y);
    if (node->wanted[BIAS] && rlc_gradient_is_split(y))
        rlc_split_back_to_bias(tape, y, bias);
    else if (node->wanted[BIAS])
        tape->kernels->rows->sum_each_column(&dy, bias->gradient, rlc_gradient_adds(bias));
    layer->adds_to_weight = node->wanted[WEIGHT] && rlc_gradient_adds(node->op.inputs[WEIGHT]);
    if (!node->wanted[X]) return;
    layer->adds_to_x = rlc_gradient_adds(x);
    /* The only user of a rectified layer applies that layer's derivative too, which saves it a pass over memory. */
    layer->gates_x = x->rectified && x->uses == 1;
    if (layer->gates_x) x->rectified = false;
    layer->split_x =
        layer->gates_x && layer->row_per_output && rlc_split_gradient(tape, x, dy, node->op.inputs[WEIGHT]);
}

static void dense_backward(const rlcore_tape *tape, const rlc_node *node)
{
    dense_layer *layer = node->saved;
    const rlcore_tensor *x = node->op.inputs[X], *weight = node->op.inputs[WEIGHT];
    if (rlc_tape_step_is_due(tape)) start_backward(tape, node, layer);
    const rlc_matrix dy = rlc_gradient_of(node->output);
    const bool split = rlc_gradient_is_split(node->output);
    if (node->wanted[WEIGHT]) {
        const bool adds = layer->adds_to_weight;
        const rlc_product product = layer->row_per_output
                                        ? into_gradient(weight, adds, dy, true, rlc_values_of(x), false)
                                        : into_gradient(weight, adds, rlc_values_of(x), true, dy, false);
        split ? rlc_split_back_to_weight(tape, node->output, product) : rlc_multiply_as_job(tape, &product);
    }
    if (node->wanted[X] && !layer->split_x) {
        rlc_product product =
            into_gradient(x, layer->adds_to_x, dy, false, rlc_values_of(weight), !layer->row_per_output);
        if (layer->gates_x) {
            product.gate = x->data;
            product.slope = x->slope;
        }
        split ? rlc_split_back_to_x(tape, node->output, product) : rlc_multiply_as_job(tape, &product);
    }
}

/* The inputs have been accepted. */
static rlcore_tensor *dense(rlcore_tape *tape, const rlc_op *op, dense_layer layer)
{
    const rlcore_tensor *x = op->inputs[X], *weight = op->inputs[WEIGHT], *bias = op->inputs[BIAS];
    const int32_t in = layer.row_per_output ? weight->columns : weight->rows;
    const int32_t out = layer.row_per_output ? weight->rows : weight->columns;
    if (!rlc_op_check_shape(tape, op->name, "x", x, x->rows, in) ||
        !rlc_op_check_shape(tape, op->name, "bias", bias, 1, out))
        return NULL;
    rlcore_tensor *y = rlc_op_output(tape, op, x->rows, out, &layer, sizeof layer);
    if (!y) return NULL;
    float *split_memory = layer.row_per_output ? NULL : rlc_split_reserve(tape, x, out);
    if (layer.activation == RLC_RELU) rlc_split_note_layer(tape, y, x, weight, bias);
    if (!rlc_tape_live(tape)) return tape->status ? NULL : y;
    y->rectified = rlc_rectifies(layer.activation);
    y->slope = layer.activation == RLC_LEAKY_RELU ? layer.slope : 0;

    rlc_product product =
        rlc_product_of(rlc_values_of(x), false, rlc_values_of(weight), layer.row_per_output, y->data, y->stride);
    product.start = bias->data;
    product.rectify = y->rectified;
    product.slope = y->slope;
    const rlc_float_mode host_mode = rlc_float_enter();
    if (!split_memory || !rlc_split_forward(tape, x, product, split_memory)) rlc_multiply_as_job(tape, &product);
    if (!product.rectify && rlc_tape_step_is_due(tape)) rlc_activate_in_place(tape, y, layer.activation, layer.slope);
    rlc_float_leave(host_mode);
    return rlc_op_unless_paused(tape, y);
}

rlcore_tensor *rlc_op_dense(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *weight, rlcore_tensor *bias,
                            rlc_activation activation, float slope)
{
    const rlc_op op = {
        .name = "dense", .backward = RLC_FOR_LEARNING(dense_backward), .count = 3, .inputs = {x, weight, bias}};
    return rlc_op_accepts(tape, &op)
               ? dense(tape, &op, (dense_layer){activation, slope, .row_per_output = bias->columns <= RLC_NARROW})
               : NULL;
}

rlcore_tensor *rlcore_op_linear(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *weight, rlcore_tensor *bias)
{
    const rlc_op op = {
        .name = "linear", .backward = RLC_FOR_LEARNING(dense_backward), .count = 3, .inputs = {x, weight, bias}};
    return rlc_op_accepts(tape, &op) ? dense(tape, &op, (dense_layer){RLC_IDENTITY, .row_per_output = true}) : NULL;
}
