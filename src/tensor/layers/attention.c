/* softmax(Q K' / root of a head's width) V, for each run and head. The weights would take the square of the room in
 * every row, so the backward pass computes them again. */
#include "tensor/layers/each_run.h"
#include "tensor/layers/entries.h"

enum { QUERY, KEY, VALUE, PARTS };

typedef struct attention {
    const rlc_kernels *kernels;
    rlcore_tensor *x, *y;
    rlc_runs runs;
    int32_t heads;
    float *weights, *weight_gradients; /* of one run and head */
} attention;

/* One head's columns of a run. */
static rlc_matrix head_of(const attention *self, const rlcore_tensor *x, float *all, int32_t row, int32_t number)
{
    rlc_matrix part = rlc_run_of(x, all, self->runs, row);
    part.columns = self->y->columns / self->heads;
    part.values += (int64_t)number * part.columns;
    return part;
}

static rlc_matrix input_part(const attention *self, float *all, int32_t row, int32_t part, int32_t head)
{
    return head_of(self, self->x, all, row, part * self->heads + head);
}

static void multiply_into(const attention *self, rlc_matrix out, bool add, rlc_matrix a, bool a_transposed,
                          rlc_matrix b, bool b_transposed)
{
    rlc_product product = rlc_product_of(a, a_transposed, b, b_transposed, (float *)out.values, out.stride);
    product.start = add ? out.values : NULL;
    product.start_stride = out.stride;
    self->kernels->product->gemm(&product);
}

static rlc_matrix weigh_entries(const attention *self, int32_t row, int32_t head)
{
    const rlc_matrix queries = input_part(self, self->x->data, row, QUERY, head);
    const int64_t count = queries.rows, whole_vectors = rlc_round_up(count * count, RLC_LANES);
    const rlc_matrix weights = {self->weights, queries.rows, queries.rows, count};
    const float scale = 1 / sqrtf((float)queries.columns);
    float *all = self->weights;
    multiply_into(self, weights, false, queries, false, input_part(self, self->x->data, row, KEY, head), true);
    for (float *own = all; own < all + count * count; own += count) {
        float highest = own[0];
        for (int64_t j = 1; j < count; j++) highest = own[j] > highest ? own[j] : highest;
        for (int64_t j = 0; j < count; j++) own[j] = scale * (own[j] - highest);
    }
    self->kernels->elementwise->of[RLC_FUNCTION_EXP].forward(&(rlc_elements){whole_vectors, all, all, all, .out = all});
    for (float *own = all; own < all + count * count; own += count) {
        const float share = 1 / self->kernels->rows->sum(&(rlc_matrix){own, 1, queries.rows, count});
        for (int64_t j = 0; j < count; j++) own[j] *= share;
    }
    return weights;
}

static void attend_forward(const attention *self, int32_t row, int32_t head)
{
    multiply_into(self, head_of(self, self->y, self->y->data, row, head), false, weigh_entries(self, row, head), false,
                  input_part(self, self->x->data, row, VALUE, head), false);
}

static void attend_back(const attention *self, int32_t row, int32_t head)
{
    float *values = self->x->data, *gradient = self->x->gradient;
    const rlc_matrix weights = weigh_entries(self, row, head),
                     dy = head_of(self, self->y, self->y->gradient, row, head);
    const rlc_matrix scores = {self->weight_gradients, weights.rows, weights.rows, weights.stride};
    const float scale = 1 / sqrtf((float)dy.columns);
    multiply_into(self, input_part(self, gradient, row, VALUE, head), true, weights, true, dy, false);
    multiply_into(self, scores, false, dy, false, input_part(self, values, row, VALUE, head), true);
    for (int64_t i = 0; i < weights.rows; i++) {
        const float *weight = weights.values + i * weights.stride;
        float *own = self->weight_gradients + i * weights.stride, mean = 0;
        for (int32_t j = 0; j < weights.rows; j++) mean += weight[j] * own[j];
        for (int32_t j = 0; j < weights.rows; j++) own[j] = scale * weight[j] * (own[j] - mean);
    }
    multiply_into(self, input_part(self, gradient, row, QUERY, head), true, scores, false,
                  input_part(self, values, row, KEY, head), false);
    multiply_into(self, input_part(self, gradient, row, KEY, head), true, scores, true,
                  input_part(self, values, row, QUERY, head), false);
}

typedef struct attention_job {
    const attention *self;
    void (*run_head)(const attention *self, int32_t row, int32_t head);
} attention_job;

static void attend_runs(const void *argument, rlc_share share)
{
    const attention_job *job = argument;
    const int32_t *starts = job->self->runs.starts;
    for (int32_t row = share.first; row < share.first + share.count; row++)
        for (int32_t head = 0; head < job->self->heads && starts[row + 1] > starts[row]; head++)
            job->run_head(job->self, row, head);
}

static void run_attention(const rlcore_tape *tape, attention_job job)
{
    const rlc_runs runs = job.self->runs;
    const int64_t length = runs.starts[runs.rows] / runs.rows + 1;
    rlc_for_each_run(tape, runs, RLC_WORK_TO_MOVE * length * job.self->x->columns, 1, attend_runs, &job);
}

static void attention_backward(const rlcore_tape *tape, const rlc_node *node)
{
    attention *self = node->saved;
    self->y = node->output;
    if (rlc_tape_step_is_due(tape)) rlc_gradient_to_add_to(self->x);
    run_attention(tape, (attention_job){self, attend_back});
}

rlcore_tensor *rlc_op_attend(rlcore_tape *tape, rlcore_tensor *entries, int32_t heads, rlc_runs runs)
{
    const rlc_op op = {"attend", RLC_FOR_LEARNING(attention_backward), 1, .inputs = {entries}};
    if (!rlc_op_accepts(tape, &op)) return NULL;
    const int32_t width = entries->columns / (PARTS * heads) * heads;
    if (!rlc_op_check_shape(tape, op.name, "entries", entries, entries->rows, PARTS * width)) return NULL;
    const int64_t bytes = (int64_t)sizeof(float) * runs.room * runs.room;
    attention self = {tape->chosen, entries, NULL, runs, heads, rlc_tape_scratch(tape, bytes), NULL};
    if (entries->needs_gradient) self.weight_gradients = rlc_tape_scratch(tape, bytes);
    rlcore_tensor *y = self.y = rlc_op_output(tape, &op, entries->rows, width, &self, sizeof self);
    if (!y || !y->data) return y;
    rlc_clear_if_empty(y, y->data, runs);
    const rlc_float_mode host_mode = rlc_float_enter();
    run_attention(tape, (attention_job){&self, attend_forward});
    rlc_float_leave(host_mode);
    return rlc_op_unless_paused(tape, y);
}
