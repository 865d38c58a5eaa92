#include "tensor/kernels/acting.h"

#include "tensor/kernels/tile.h"
#include "tensor/kernels/vector/vec_maths.h"

/* One layer's work. `slope` is that of the rectifier, if it has one. */
typedef struct layer {
    const rlcore_tensor *weight, *bias;
    const float *x;
    float *y;
    bool rectify;
    float slope;
} layer;

/* One row waits on each FMA's latency in turn, so the zeros that a ReLU leaves are worth skipping. */
RLC_INLINE void accumulate(vec *sums, int64_t vectors, const float *x, const float *weights, int64_t stride,
                           int64_t inputs)
{
    if (inputs < RLC_LANES) {
        tile_accumulate(sums, 1, vectors, &x, 1, weights, stride, inputs);
        return;
    }
    for (; inputs > 0; inputs -= WORD_BITS, x += WORD_BITS, weights += WORD_BITS * stride)
        tile_accumulate_some(sums, 1, vectors, find_non_zeros(x, inputs), &x, 1, weights, stride);
}

RLC_INLINE void run_columns(layer l, int64_t column, int64_t vectors)
{
    vec sums[TILE_WIDE_VECTORS];
    RLC_UNROLL
    for (int64_t j = 0; j < vectors; j++) sums[j] = vec_load(l.bias->data + column + j * RLC_LANES);
    accumulate(sums, vectors, l.x, l.weight->data + column, l.weight->stride, l.weight->rows);
    if (l.rectify) tile_rectify(sums, 1, vectors, l.slope);
    tile_store(sums, 1, vectors, l.y + column, 0, vectors * RLC_LANES);
}

RLC_INLINE void run_wide(layer l)
{
    const int64_t outputs = l.bias->columns;
    int64_t column = 0;
    for (; outputs - column > (TILE_WIDE_VECTORS - 1) * RLC_LANES; column += TILE_WIDE_VECTORS * RLC_LANES)
        run_columns(l, column, TILE_WIDE_VECTORS);
    for (; outputs - column > RLC_LANES; column += 2 * (int64_t)RLC_LANES) run_columns(l, column, 2);
    if (column < outputs) run_columns(l, column, 1);
}

/* The weight has a row for each output, and the lanes run along it. */
RLC_INLINE void run_narrow(layer l)
{
    const int64_t inputs = l.weight->columns;
    for (int32_t output = 0; output < l.weight->rows; output++) {
        const float *weights = rlc_tensor_row(l.weight, output);
        vec sum = vec_zero();
        int64_t k = 0;
        for (; k + RLC_LANES <= inputs; k += RLC_LANES) sum = vec_fma(vec_load(l.x + k), vec_load(weights + k), sum);
        if (k < inputs)
            sum = vec_fma(vec_load_up_to(l.x + k, inputs - k), vec_load_up_to(weights + k, inputs - k), sum);
        l.y[output] = vec_sum(sum) + l.bias->data[output];
    }
    if (!l.rectify) return;
    vec all = vec_load(l.y);
    tile_rectify(&all, 1, 1, l.slope);
    vec_store(l.y, all);
}

static void squash(rlc_activation activation, float *y, int32_t count)
{
    for (int32_t i = 0; i < count; i += RLC_LANES)
        vec_store(y + i, activation == RLC_TANH ? vec_tanh(vec_load(y + i)) : vec_sigmoid(vec_load(y + i)));
}

static float *run_stack(const rlc_dense_stack *stack, const float *input, float *outputs)
{
    const rlcore_tensor *weight = stack->parameters;
    const bool rectifies = rlc_rectifies(stack->activation);
    for (int32_t i = 0; i < stack->hidden + stack->heads; i++, weight += 2) {
        const bool hidden = i < stack->hidden;
        const layer l = {weight,      weight + 1, input, hidden ? stack->scratch[i & 1] : outputs, hidden && rectifies,
                         stack->slope};
        if (l.bias->columns > RLC_NARROW)
            run_wide(l);
        else
            run_narrow(l);
        if (hidden && !rectifies) squash(stack->activation, l.y, l.bias->columns);
        if (hidden)
            input = l.y;
        else
            outputs += l.bias->columns;
    }
    return outputs;
}

const rlc_acting_kernels RLC_IN_SET(rlc_acting_kernels) = {.run_stack = run_stack};
