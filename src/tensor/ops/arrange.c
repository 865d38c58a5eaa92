/* Ops that move values without computing new ones. */
#include "tensor/op.h"
#include "tensor/tape.h"

#include "base/text.h"

/* Copies or adds `count` columns of `from`, starting at its column `first`, to `to`. */
static void copy_columns(const rlcore_tape *tape, rlc_matrix from, int32_t first, int32_t count, float *to,
                         int64_t to_stride, bool add)
{
    from.values += first;
    from.columns = count;
    tape->kernels->rows->copy(&from, false, to, to_stride, add);
}

rlcore_tensor *rlc_tape_blank(rlcore_tape *tape, int32_t rows, int32_t columns)
{
    static const rlc_op op = {.name = "input"};
    return rlc_op_accepts(tape, &op) ? rlc_op_output(tape, &op, rows, columns, NULL, 0) : NULL;
}

rlcore_tensor *rlc_op_load(rlcore_tape *tape, int32_t rows, int32_t columns, const float *values)
{
    rlcore_tensor *y = rlc_tape_blank(tape, rows, columns);
    if (y && y->data) rlc_copy_rows(rows, columns, values, columns, y->data, y->stride);
    return y;
}

rlcore_tensor *rlcore_op_input(rlcore_tape *tape, int32_t rows, int32_t columns, const float *values)
{
    if (rlc_tape_live(tape) && rlc_shape_fits(rows, columns)) {
        const rlcore_status status = rlc_check_finite("values", values, (int64_t)rows * columns);
        if (status) return rlc_op_fail(tape, "input", status);
    }
    return rlc_op_load(tape, rows, columns, values);
}

rlcore_tensor *rlcore_op_detach(rlcore_tape *tape, rlcore_tensor *x)
{
    const rlc_op op = {.name = "detach", .count = 1, .inputs = {x}};
    if (!rlc_op_accepts(tape, &op)) return NULL;
    /* A copy, so that it keeps its value when an optimizer moves a trainable `x`. */
    rlcore_tensor *y = rlc_op_output(tape, &op, x->rows, x->columns, NULL, 0);
    if (y && y->data) rlc_copy_rows(x->rows, x->stride, x->data, x->stride, y->data, y->stride);
    return y;
}

/* ---- Columns ----------------------------------------------------------------------------------------------------- */

static void concat_backward(const rlcore_tape *tape, const rlc_node *node)
{
    for (int32_t i = 0, first = 0; i < 2; first += node->op.inputs[i++]->columns) {
        rlcore_tensor *x = node->op.inputs[i];
        if (node->wanted[i])
            copy_columns(tape, rlc_gradient_of(node->output), first, x->columns, x->gradient, x->stride,
                         rlc_gradient_adds(x));
    }
}

rlcore_tensor *rlcore_op_concat(rlcore_tape *tape, rlcore_tensor *a, rlcore_tensor *b)
{
    const rlc_op op = {.name = "concat", .backward = concat_backward, .count = 2, .inputs = {a, b}};
    if (!rlc_op_accepts(tape, &op) || !rlc_op_check_shape(tape, op.name, "b", b, a->rows, b->columns)) return NULL;
    rlcore_tensor *y = rlc_op_output(tape, &op, a->rows, a->columns + b->columns, NULL, 0);
    if (!y || !y->data) return y;
    copy_columns(tape, rlc_values_of(a), 0, a->columns, y->data, y->stride, false);
    copy_columns(tape, rlc_values_of(b), 0, b->columns, y->data + a->columns, y->stride, false);
    return y;
}

static void columns_backward(const rlcore_tape *tape, const rlc_node *node)
{
    const int32_t *first = node->saved;
    rlcore_tensor *x = node->op.inputs[0];
    copy_columns(tape, rlc_gradient_of(node->output), 0, node->output->columns, rlc_gradient_to_add_to(x) + *first,
                 x->stride, true);
}

rlcore_tensor *rlcore_op_columns(rlcore_tape *tape, rlcore_tensor *x, int32_t first, int32_t count)
{
    const rlc_op op = {.name = "columns", .backward = columns_backward, .count = 1, .inputs = {x}};
    if (!rlc_op_accepts(tape, &op)) return NULL;
    if (first == 0 && count == x->columns) return x;
    rlcore_status status = rlc_check_integer("first", first, 0, x->columns - 1);
    if (!status) status = rlc_check_integer("count", count, 1, x->columns - first);
    if (status) return rlc_op_fail(tape, op.name, status);
    rlcore_tensor *y = rlc_op_output(tape, &op, x->rows, count, &first, sizeof first);
    if (y && y->data) copy_columns(tape, rlc_values_of(x), first, count, y->data, y->stride, false);
    return y;
}

/* ---- Rows ------------------------------------------------------------------------------------------------------- */

static void stack_backward(const rlcore_tape *tape, const rlc_node *node)
{
    rlc_matrix part = rlc_gradient_of(node->output);
    for (int32_t i = 0; i < 2; i++, part.values += part.rows * part.stride) {
        rlcore_tensor *x = node->op.inputs[i];
        part.rows = x->rows;
        if (node->wanted[i]) copy_columns(tape, part, 0, x->columns, x->gradient, x->stride, rlc_gradient_adds(x));
    }
}

rlcore_tensor *rlc_op_stack(rlcore_tape *tape, rlcore_tensor *a, rlcore_tensor *b)
{
    const rlc_op op = {.name = "stack", .backward = stack_backward, .count = 2, .inputs = {a, b}};
    if (!rlc_op_accepts(tape, &op) || !rlc_op_check_shape(tape, op.name, "b", b, b->rows, a->columns)) return NULL;
    rlcore_tensor *y = rlc_op_output(tape, &op, a->rows + b->rows, a->columns, NULL, 0);
    if (!y || !y->data) return y;
    rlc_copy_rows(a->rows, a->stride, a->data, a->stride, y->data, y->stride);
    rlc_copy_rows(b->rows, b->stride, b->data, b->stride, rlc_tensor_row(y, a->rows), y->stride);
    return y;
}

/* ---- Gather ------------------------------------------------------------------------------------------------------ */

static void gather_backward(const rlcore_tape *tape, const rlc_node *node)
{
    (void)tape;
    const int32_t *const *columns = node->saved;
    rlcore_tensor *x = node->op.inputs[0];
    float *gradient = rlc_gradient_to_add_to(x);
    for (int64_t i = 0; i < x->rows; i++) gradient[i * x->stride + (*columns)[i]] += node->output->gradient[i];
}

static rlcore_status gather(const rlcore_tensor *x, const float *index, int32_t *columns, float *out)
{
    for (int32_t i = 0; i < x->rows; i++) {
        const bool in_range = index[i] >= 0 && (double)index[i] < x->columns;
        if (!in_range || (float)(int32_t)index[i] != index[i])
            return rlc_fail(RLCORE_ERROR_ARGUMENT, "index[%d] is %s, but must be a whole number from 0 to %d", i,
                            rlc_float_text(index[i]).text, x->columns - 1);
        columns[i] = (int32_t)index[i];
        out[i] = rlc_tensor_row(x, i)[columns[i]];
    }
    return RLCORE_OK;
}

rlcore_tensor *rlcore_op_gather(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *index)
{
    rlc_op op = {.name = "gather", .backward = gather_backward, .count = 2, .inputs = {x, index}};
    if (!rlc_op_accepts(tape, &op) || !rlc_op_check_shape(tape, op.name, "index", index, x->rows, 1)) return NULL;
    op.count = 1; /* the index has no gradient */

    /* The checked columns are kept, since the caller could write `index` again before the backward pass. */
    int32_t *columns = rlc_tape_scratch(tape, x->rows * (int64_t)sizeof(int32_t));
    rlcore_tensor *y = rlc_op_output(tape, &op, x->rows, 1, (const void *)&columns, sizeof columns);
    if (!y || !y->data) return y;
    const rlc_float_mode host_mode = rlc_float_enter();
    const rlcore_status status = gather(x, index->data, columns, y->data);
    rlc_float_leave(host_mode);
    return status ? rlc_op_fail(tape, op.name, status) : y;
}
