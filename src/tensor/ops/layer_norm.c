#include "tensor/op.h"
#include "tensor/tape.h"

#include <float.h>

enum { X, WEIGHT, BIAS };

static void layer_norm_backward(const rlcore_tape *tape, const rlc_node *node)
{
    const rlc_row_kernels *kernels = tape->kernels->rows;
    rlcore_tensor *x = node->op.inputs[X], *weight = node->op.inputs[WEIGHT], *bias = node->op.inputs[BIAS];
    const rlc_matrix dy = rlc_gradient_of(node->output);
    if (node->wanted[X]) kernels->layer_norm_back_to_x(node->saved, dy.values, x->gradient, rlc_gradient_adds(x));
    if (node->wanted[WEIGHT])
        kernels->layer_norm_back_to_weight(node->saved, dy.values, weight->gradient, rlc_gradient_adds(weight));
    if (node->wanted[BIAS]) kernels->sum_each_column(&dy, bias->gradient, rlc_gradient_adds(bias));
}

rlcore_tensor *rlcore_op_layer_norm(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *weight, rlcore_tensor *bias,
                                    float eps)
{
    const rlc_op op = {.name = "layer_norm",
                       .backward = RLC_FOR_LEARNING(layer_norm_backward),
                       .count = 3,
                       .inputs = {x, weight, bias}};
    rlc_op_check_constant(tape, op.name, "eps", eps, FLT_MIN, FLT_MAX);
    if (!rlc_op_accepts(tape, &op) || !rlc_op_check_shape(tape, op.name, "weight", weight, 1, x->columns) ||
        !rlc_op_check_shape(tape, op.name, "bias", bias, 1, x->columns))
        return NULL;
    rlc_layer_norm norm = {.x = rlc_values_of(x), .weight = weight->data};
    norm.means = rlc_tape_scratch(tape, x->rows * (int64_t)sizeof(float));
    norm.inverse_deviations = rlc_tape_scratch(tape, x->rows * (int64_t)sizeof(float));
    rlcore_tensor *y = rlc_op_output(tape, &op, x->rows, x->columns, &norm, sizeof norm);
    if (!y || !y->data) return y;
    const rlc_float_mode host_mode = rlc_float_enter();
    tape->kernels->rows->layer_norm(&norm, bias->data, eps, y->data);
    rlc_float_leave(host_mode);
    return y;
}
