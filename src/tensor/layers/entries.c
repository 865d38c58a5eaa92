#include "tensor/layers/entries.h"
#include "tensor/layers/each_run.h"

/* ---- Embedding --------------------------------------------------------------------------------------------------- */

enum { ENTRIES, EMBEDDING_WEIGHT, OWN };

typedef struct embedding {
    rlc_runs runs;
    bool adds_to_weight; /* set as the backward pass starts */
} embedding;

static void embed_back_to_own(const rlcore_tape *tape, rlcore_tensor *own, const rlcore_tensor *y, rlc_runs runs)
{
    const bool adds = rlc_gradient_adds(own);
    for (int32_t row = 0; row < own->rows; row++) {
        const rlc_matrix part = own->rows == 1 ? rlc_gradient_of(y) : rlc_run_of(y, y->gradient, runs, row);
        tape->kernels->rows->sum_each_column(&part, own->gradient + (int64_t)row * own->stride, adds);
    }
}

static void embed_backward(const rlcore_tape *tape, const rlc_node *node)
{
    embedding *saved = node->saved;
    rlcore_tensor *weight = node->op.inputs[EMBEDDING_WEIGHT], *y = node->output;
    if (rlc_tape_step_is_due(tape)) {
        if (y->rectified) rlc_activation_backward(tape, y, RLC_RELU, 0);
        if (node->wanted[OWN]) embed_back_to_own(tape, node->op.inputs[OWN], y, saved->runs);
        saved->adds_to_weight = node->wanted[EMBEDDING_WEIGHT] && rlc_gradient_adds(weight);
    }
    if (!node->wanted[EMBEDDING_WEIGHT]) return;
    rlc_product product = rlc_product_of(rlc_values_of(node->op.inputs[ENTRIES]), true, rlc_gradient_of(y), false,
                                         weight->gradient, weight->stride);
    product.start = saved->adds_to_weight ? weight->gradient : NULL;
    product.start_stride = weight->stride;
    rlc_multiply_as_job(tape, &product);
}

typedef struct embedding_job {
    const rlc_kernels *kernels;
    const rlcore_tensor *entries, *weight, *own, *y;
    rlc_runs runs;
} embedding_job;

static void embed_runs(const void *argument, rlc_share share)
{
    const embedding_job *job = argument;
    const rlc_share own = rlc_own_units(share);
    for (int32_t row = own.first; row < own.first + own.count; row++) {
        rlc_product product = rlc_product_of(rlc_run_of(job->entries, job->entries->data, job->runs, row), false,
                                             rlc_values_of(job->weight), false,
                                             rlc_run_start(job->y, job->y->data, job->runs, row), job->y->stride);
        product.start = rlc_tensor_row(job->own, job->own->rows > 1 ? row : 0);
        product.rectify = true;
        if (product.rows) job->kernels->product->gemm(&product);
    }
}

rlcore_tensor *rlc_op_embed_entries(rlcore_tape *tape, rlcore_tensor *entries, rlcore_tensor *weight,
                                    rlcore_tensor *own, rlc_runs runs)
{
    const rlc_op op = {"embed_entries", RLC_FOR_LEARNING(embed_backward), 3, .inputs = {entries, weight, own}};
    if (!rlc_op_accepts(tape, &op) ||
        !rlc_op_check_shape(tape, op.name, "entries", entries, entries->rows, weight->rows) ||
        !rlc_op_check_shape(tape, op.name, "own", own, own->rows > 1 ? runs.rows : 1, weight->columns))
        return NULL;
    rlcore_tensor *y =
        rlc_op_output(tape, &op, entries->rows, weight->columns, &(embedding){runs, false}, sizeof(embedding));
    if (!y || !y->data) return y;
    y->rectified = true;
    rlc_clear_if_empty(y, y->data, runs);
    const rlc_float_mode host_mode = rlc_float_enter();
    rlc_for_each_run(tape, runs, (int64_t)weight->rows * weight->columns, RLC_MAX_THREADS, embed_runs,
                     &(embedding_job){tape->kernels, entries, weight, own, y, runs});
    rlc_float_leave(host_mode);
    return rlc_op_unless_paused(tape, y);
}

/* ---- Pooling ----------------------------------------------------------------------------------------------------- */

static void pool_backward(const rlcore_tape *tape, const rlc_node *node)
{
    const rlc_runs runs = *(const rlc_runs *)node->saved;
    rlcore_tensor *x = node->op.inputs[0];
    const rlcore_tensor *y = node->output;
    const bool adds = rlc_gradient_adds(x);
    rlc_clear_if_empty(x, x->gradient, runs);
    for (int32_t row = 0; row < runs.rows; row++) {
        const rlc_matrix run = rlc_run_of(x, x->data, runs, row);
        tape->kernels->rows->pool_back(&run, rlc_tensor_row(y, row), y->gradient + (int64_t)row * y->stride,
                                       rlc_run_start(x, x->gradient, runs, row), adds);
    }
}

rlcore_tensor *rlc_op_pool_entries(rlcore_tape *tape, rlcore_tensor *entries, rlc_runs runs)
{
    const rlc_op op = {"pool_entries", RLC_FOR_LEARNING(pool_backward), 1, .inputs = {entries}};
    if (!rlc_op_accepts(tape, &op)) return NULL;
    rlcore_tensor *y = rlc_op_output(tape, &op, runs.rows, rlc_pooled_width(entries->columns), &runs, sizeof runs);
    if (!y || !y->data || !rlc_tape_step_is_due(tape)) return rlc_op_unless_paused(tape, y);
    const rlc_float_mode host_mode = rlc_float_enter();
    for (int32_t row = 0; row < runs.rows; row++) {
        const rlc_matrix run = rlc_run_of(entries, entries->data, runs, row);
        tape->kernels->rows->pool(&run, rlc_tensor_row(y, row));
    }
    rlc_float_leave(host_mode);
    return y;
}

/* ---- Scoring ----------------------------------------------------------------------------------------------------- */

enum { OUTPUTS, QUERIES, SCORED };

typedef struct scoring {
    rlc_runs runs;
    int32_t column;
    float scale;
} scoring;

static void score_back_to_outputs(const scoring *saved, rlcore_tensor *outputs, const rlcore_tensor *y)
{
    float *all = rlc_gradient_to_add_to(outputs);
    const int32_t last = saved->column + saved->runs.room - 1;
    for (int64_t row = 0; row < y->rows; row++) {
        const float *gradient = y->gradient + row * y->stride;
        float *to = all + row * outputs->stride;
        for (int32_t i = 0; i < y->columns; i++)
            to[i < last ? rlc_min(i, saved->column) : i - last + saved->column] += gradient[i];
    }
}

static void add_product(const rlcore_tape *tape, rlc_product product)
{
    product.start = product.c;
    product.start_stride = product.c_stride;
    tape->kernels->product->gemm(&product);
}

static void score_backward(const rlcore_tape *tape, const rlc_node *node)
{
    const scoring *saved = node->saved;
    rlcore_tensor *queries = node->op.inputs[QUERIES], *entries = node->op.inputs[SCORED];
    const rlcore_tensor *y = node->output;
    if (node->wanted[OUTPUTS]) score_back_to_outputs(saved, node->op.inputs[OUTPUTS], y);
    float *to_queries = node->wanted[QUERIES] ? rlc_gradient_to_add_to(queries) : NULL;
    float *to_entries = node->wanted[SCORED] ? rlc_gradient_to_add_to(entries) : NULL;
    for (int32_t row = 0; row < y->rows; row++) {
        const rlc_matrix run = rlc_run_of(entries, entries->data, saved->runs, row);
        if (!run.rows) continue;
        float *gradient = y->gradient + (int64_t)row * y->stride + saved->column;
        for (int32_t i = 0; i < run.rows; i++) gradient[i] *= saved->scale;
        const rlc_matrix scores = {gradient, 1, run.rows, y->stride};
        const rlc_matrix query = {rlc_tensor_row(queries, row), 1, queries->columns, queries->stride};
        if (to_queries)
            add_product(tape, rlc_product_of(scores, false, run, false, to_queries + (int64_t)row * query.stride,
                                             query.stride));
        if (to_entries)
            add_product(tape, rlc_product_of(scores, true, query, false,
                                             rlc_run_start(entries, to_entries, saved->runs, row), run.stride));
    }
}

static void score_row(const rlcore_tape *tape, const rlc_op *op, const scoring *how, int32_t row, float *out)
{
    const rlcore_tensor *outputs = op->inputs[OUTPUTS], *queries = op->inputs[QUERIES], *entries = op->inputs[SCORED];
    const float *given = rlc_tensor_row(outputs, row), shared = given[how->column];
    const rlc_matrix run = rlc_run_of(entries, entries->data, how->runs, row);
    const rlc_matrix query = {rlc_tensor_row(queries, row), 1, queries->columns, queries->stride};
    float *scores = out + how->column;
    const rlc_product product = rlc_product_of(run, false, query, true, scores, 1);
    memcpy(out, given, sizeof(float) * (size_t)how->column);
    if (run.rows) tape->kernels->product->gemm(&product);
    for (int32_t i = 0; i < run.rows; i++) scores[i] = shared + how->scale * scores[i];
    for (int32_t i = run.rows; i < how->runs.room; i++) scores[i] = shared;
    memcpy(scores + how->runs.room, given + how->column + 1,
           sizeof(float) * (size_t)(outputs->columns - how->column - 1));
}

rlcore_tensor *rlc_op_score_entries(rlcore_tape *tape, rlcore_tensor *outputs, int32_t column, rlcore_tensor *queries,
                                    rlcore_tensor *entries, rlc_runs runs)
{
    const rlc_op op = {"score_entries", RLC_FOR_LEARNING(score_backward), 3, .inputs = {outputs, queries, entries}};
    if (!rlc_op_accepts(tape, &op) ||
        !rlc_op_check_shape(tape, op.name, "queries", queries, runs.rows, entries->columns))
        return NULL;
    const rlc_float_mode host_mode = rlc_float_enter();
    const scoring how = {runs, column, 1 / sqrtf((float)entries->columns)};
    rlcore_tensor *y = rlc_op_output(tape, &op, runs.rows, outputs->columns + runs.room - 1, &how, sizeof how);
    for (int32_t row = 0; y && y->data && row < runs.rows; row++)
        score_row(tape, &op, &how, row, rlc_tensor_row(y, row));
    rlc_float_leave(host_mode);
    return y;
}
