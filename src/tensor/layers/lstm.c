/* An LSTM over sequences of different lengths. The rows are sorted by their step within their sequence, so that each
 * step is one product over all the sequences that reach it. */
#include "tensor/op.h"
#include "tensor/tape.h"

#include <string.h>

enum { GATES, WEIGHT, MEMORY };

/* A row, in sorted order. */
typedef struct entry {
    int32_t row, sequence, step;
    bool reset;
} entry;

typedef struct lstm {
    int32_t size;
    entry *entries;
    float *gates, *before; /* one row for each entry; `before` is its h and c */
    int32_t gates_stride, before_stride;
    /* For the backward pass. */
    float *transposed_weight;
    float *carried; /* the gradient of `before`, for one step */
} lstm;

static rlcore_status check_lengths(const int32_t *lengths, int32_t sequences, int32_t rows)
{
    int64_t total = 0;
    for (int32_t i = 0; i < sequences; total += lengths[i++])
        if (lengths[i] < 0)
            return rlc_fail(RLCORE_ERROR_ARGUMENT, "lengths[%d] is %d, but must be 0 or more", i, lengths[i]);
    if (total == rows) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "the %d lengths add up to %lld, but there are %d rows", sequences,
                    (long long)total, rows);
}

static void sort_rows(entry *entries, int32_t sequences, const int32_t *lengths, const uint8_t *resets)
{
    int32_t count = 0;
    for (int32_t i = 0, row = 0; i < sequences; i++) {
        const int32_t length = lengths ? lengths[i] : 1;
        if (length) entries[count++] = (entry){.row = row, .sequence = i};
        row += length;
    }
    for (int32_t i = 0; i < count; i++) {
        const entry each = entries[i];
        entries[i].reset = resets && resets[each.row];
        if (lengths && each.step + 1 < lengths[each.sequence])
            entries[count++] = (entry){.row = each.row + 1, .sequence = each.sequence, .step = each.step + 1};
    }
}

static rlc_matrix gates_of(const lstm *l, int32_t first, int32_t count)
{
    return (rlc_matrix){l->gates + (int64_t)first * l->gates_stride, count, 4 * l->size, l->gates_stride};
}

static rlc_matrix h_before(const lstm *l, int32_t first, int32_t count)
{
    return (rlc_matrix){l->before + (int64_t)first * l->before_stride, count, l->size, l->before_stride};
}

/* Takes the step of entries `first` to end - 1. */
static void step_forward(const rlcore_tape *tape, const rlc_op *op, const lstm *l, int32_t first, int32_t end,
                         rlcore_tensor *y)
{
    const size_t memory_bytes = (size_t)y->columns * sizeof(float);
    for (int64_t i = first; i < end; i++) {
        const entry each = l->entries[i];
        float *before = l->before + i * l->before_stride;
        if (each.reset)
            memset(before, 0, memory_bytes);
        else
            memcpy(before,
                   each.step ? rlc_tensor_row(y, each.row - 1) : rlc_tensor_row(op->inputs[MEMORY], each.sequence),
                   memory_bytes);
        memcpy(l->gates + i * l->gates_stride, rlc_tensor_row(op->inputs[GATES], each.row), 2 * memory_bytes);
    }
    rlc_product product = rlc_product_of(h_before(l, first, end - first), false, rlc_values_of(op->inputs[WEIGHT]),
                                         false, l->gates + (int64_t)first * l->gates_stride, l->gates_stride);
    product.start = product.c;
    product.start_stride = product.c_stride;
    rlc_multiply(tape, &product);
    for (int64_t i = first; i < end; i++)
        tape->kernels->lstm->cell(l->size, l->gates + i * l->gates_stride, l->before + i * l->before_stride,
                                  rlc_tensor_row(y, l->entries[i].row));
}

/* ---- The backward pass ------------------------------------------------------------------------------------------- */

static void add_to_gradient(const rlcore_tape *tape, const float *values, rlcore_tensor *x, int32_t row, bool add)
{
    tape->kernels->rows->copy(&(rlc_matrix){values, 1, x->columns, x->stride}, false,
                              x->gradient + (int64_t)row * x->stride, x->stride, add);
}

static void step_backward(const rlcore_tape *tape, const rlc_node *node, int32_t first, int32_t end)
{
    const lstm *l = node->saved;
    rlcore_tensor *y = node->output;
    for (int64_t i = first; i < end; i++) {
        const int32_t row = l->entries[i].row;
        tape->kernels->lstm->cell_back(l->size, l->gates + i * l->gates_stride, l->before + i * l->before_stride,
                                       rlc_tensor_row(y, row), y->gradient + (int64_t)row * y->stride);
    }
    if (!first && !node->wanted[MEMORY]) return;

    const rlc_matrix weight = {l->transposed_weight, 4 * l->size, l->size, rlc_stride_for(l->size)};
    const rlc_product product =
        rlc_product_of(gates_of(l, first, end - first), false, weight, false, l->carried, l->before_stride);
    rlc_multiply(tape, &product);
    for (int64_t i = first; i < end; i++) {
        const entry each = l->entries[i];
        if (each.reset) continue;
        float *carried = l->carried + (i - first) * l->before_stride;
        memcpy(carried + l->size, l->before + i * l->before_stride + l->size, (size_t)l->size * sizeof(float));
        add_to_gradient(tape, carried, first ? y : node->op.inputs[MEMORY], first ? each.row - 1 : each.sequence, true);
    }
}

static void lstm_backward(const rlcore_tape *tape, const rlc_node *node)
{
    const lstm *l = node->saved;
    rlcore_tensor *gates = node->op.inputs[GATES], *weight = node->op.inputs[WEIGHT];
    const int32_t rows = gates->rows;
    tape->kernels->product->transpose(weight->rows, weight->columns, weight->data, weight->stride, l->transposed_weight,
                                      rlc_stride_for(l->size));
    if (node->wanted[MEMORY]) rlc_gradient_to_add_to(node->op.inputs[MEMORY]);
    for (int32_t end = rows, first = rows; end > 0; end = first) {
        while (first > 0 && l->entries[first - 1].step == l->entries[end - 1].step) first--;
        step_backward(tape, node, first, end);
    }
    if (node->wanted[WEIGHT]) {
        rlc_product product =
            rlc_product_of(h_before(l, 0, rows), true, gates_of(l, 0, rows), false, weight->gradient, weight->stride);
        product.start = rlc_gradient_adds(weight) ? product.c : NULL;
        product.start_stride = product.c_stride;
        rlc_multiply(tape, &product);
    }
    if (!node->wanted[GATES]) return;
    const bool adds = rlc_gradient_adds(gates);
    for (int32_t i = 0; i < rows; i++) add_to_gradient(tape, gates_of(l, i, 1).values, gates, l->entries[i].row, adds);
}

/* ---- The op ------------------------------------------------------------------------------------------------------ */

static float *take_rows(rlcore_tape *tape, int64_t rows, int32_t stride)
{
    return rlc_tape_scratch(tape, rows * stride * (int64_t)sizeof(float));
}

rlcore_tensor *rlcore_op_lstm(rlcore_tape *tape, rlcore_tensor *gates, rlcore_tensor *weight, rlcore_tensor *memory,
                              const int32_t *lengths, const uint8_t *resets)
{
    const rlc_op op = {
        .name = "lstm", .backward = RLC_FOR_LEARNING(lstm_backward), .count = 3, .inputs = {gates, weight, memory}};
    if (!rlc_op_accepts(tape, &op)) return NULL;
    const int32_t rows = gates->rows, size = weight->rows;
    if (!rlc_op_check_shape(tape, op.name, "weight", weight, size, 4 * size) ||
        !rlc_op_check_shape(tape, op.name, "gates", gates, rows, 4 * size) ||
        !rlc_op_check_shape(tape, op.name, "memory", memory, lengths || !rlc_tape_live(tape) ? memory->rows : rows,
                            2 * size))
        return NULL;
    const rlcore_status status =
        lengths && rlc_tape_live(tape) ? check_lengths(lengths, memory->rows, rows) : RLCORE_OK;
    if (status) return rlc_op_fail(tape, op.name, status);

    lstm l = {.size = size, .gates_stride = gates->stride, .before_stride = memory->stride};
    l.entries = rlc_tape_scratch(tape, rows * (int64_t)sizeof(entry));
    l.gates = take_rows(tape, rows, l.gates_stride);
    l.before = take_rows(tape, rows, l.before_stride);
    if (gates->needs_gradient || weight->needs_gradient || memory->needs_gradient) {
        l.carried = take_rows(tape, memory->rows, l.before_stride);
        l.transposed_weight = take_rows(tape, weight->columns, rlc_stride_for(size));
    }
    rlcore_tensor *y = rlc_op_output(tape, &op, rows, 2 * size, &l, sizeof l);
    if (!y || !y->data) return y;

    sort_rows(l.entries, memory->rows, lengths, resets);
    const rlc_float_mode host_mode = rlc_float_enter();
    for (int32_t first = 0, end = 0; first < rows; first = end) {
        while (end < rows && l.entries[end].step == l.entries[first].step) end++;
        step_forward(tape, &op, &l, first, end, y);
    }
    rlc_float_leave(host_mode);
    return y;
}
