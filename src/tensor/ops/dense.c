/* A dense layer, with its bias and activation, as one op. */
#include "tensor/op.h"

enum { X, WEIGHT, BIAS };

typedef struct dense_layer {
    rlc_activation activation;
    float slope;
    bool row_per_output; /* whether the weight is [out, in] */
} dense_layer;

static bool rectifies(rlc_activation activation)
{
    return activation == RLC_RELU || activation == RLC_LEAKY_RELU;
}

/* Aims a product at x's gradient. */
static void multiply_into_gradient(const rlcore_tape *tape, rlc_product *product, rlcore_tensor *x)
{
    product->rows = x->rows;
    product->columns = x->columns;
    product->start = rlc_gradient_adds(x) ? x->gradient : NULL;
    product->c = x->gradient;
    product->start_stride = product->c_stride = x->stride;
    rlc_multiply(tape, product);
}

static void dense_backward(const rlcore_tape *tape, const rlc_node *node)
{
    const dense_layer *layer = node->saved;
    rlcore_tensor *x = node->op.inputs[X], *weight = node->op.inputs[WEIGHT], *bias = node->op.inputs[BIAS];
    rlcore_tensor *y = node->output;
    if (y->rectified || !rectifies(layer->activation))
        rlc_activation_backward(tape, y, layer->activation, layer->slope);
    const rlc_matrix dy = rlc_gradient_of(y);

    if (node->wanted[BIAS]) tape->kernels->rows->sum_each_column(&dy, bias->gradient, rlc_gradient_adds(bias));
    if (node->wanted[WEIGHT]) {
        /* The transpose of whichever of x and dy gives the weight's rows, times the other. */
        const rlc_matrix a = layer->row_per_output ? dy : rlc_values_of(x),
                         b = layer->row_per_output ? rlc_values_of(x) : dy;
        rlc_product product = {
            .depth = x->rows, .a = a.values, .a_row = 1, .a_depth = a.stride, .b = b.values, .b_stride = b.stride};
        multiply_into_gradient(tape, &product, weight);
    }
    if (node->wanted[X]) {
        rlc_product product = {.depth = y->columns,
                               .a = dy.values,
                               .a_row = dy.stride,
                               .a_depth = 1,
                               .b = weight->data,
                               .b_stride = weight->stride,
                               .b_transposed = !layer->row_per_output};
        /* The only user of a rectified layer applies that layer's derivative too, which saves it a pass over memory. */
        if (x->rectified && x->uses == 1) {
            product.gate = x->data;
            product.slope = x->slope;
            x->rectified = false;
        }
        multiply_into_gradient(tape, &product, x);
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
    if (!y || !y->data) return y;
    y->rectified = rectifies(layer.activation);
    y->slope = layer.activation == RLC_LEAKY_RELU ? layer.slope : 0;

    const rlc_product product = {
        .rows = x->rows,
        .columns = out,
        .depth = in,
        .a = x->data,
        .a_row = x->stride,
        .a_depth = 1,
        .b = weight->data,
        .b_stride = weight->stride,
        .start = bias->data,
        .c = y->data,
        .c_stride = y->stride,
        .b_transposed = layer.row_per_output,
        .rectify = y->rectified,
        .slope = y->slope,
    };
    const rlc_float_mode host_mode = rlc_float_enter();
    rlc_multiply(tape, &product);
    if (!product.rectify) rlc_activate_in_place(tape, y, layer.activation, layer.slope);
    rlc_float_leave(host_mode);
    return y;
}

rlcore_tensor *rlc_op_dense(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *weight, rlcore_tensor *bias,
                            rlc_activation activation, float slope)
{
    const rlc_op op = {.name = "dense", .backward = dense_backward, .count = 3, .inputs = {x, weight, bias}};
    return rlc_op_accepts(tape, &op) ? dense(tape, &op, (dense_layer){activation, slope, bias->columns <= RLC_NARROW})
                                     : NULL;
}

rlcore_tensor *rlcore_op_linear(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *weight, rlcore_tensor *bias)
{
    const rlc_op op = {.name = "linear", .backward = dense_backward, .count = 3, .inputs = {x, weight, bias}};
    return rlc_op_accepts(tape, &op) ? dense(tape, &op, (dense_layer){RLC_IDENTITY, 0, true}) : NULL;
}
