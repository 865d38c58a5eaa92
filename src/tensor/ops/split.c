#include "tensor/ops/split.h"

/* The linear part takes a few more passes over the weights, which need rows to pay for them, and a cache. */
enum { LEAST_ROWS = 32, LEAST_WIDTH = 4 * RLC_LANES, MOST_WEIGHTS = 1 << 17 };

static bool is_worth_splitting(rlc_habits habits)
{
    return habits.on >= 0.15F && habits.exceptions <= 0.27F;
}

static bool is_wide_layer(int64_t inputs, int64_t outputs)
{
    return inputs >= LEAST_WIDTH && outputs >= LEAST_WIDTH && inputs * outputs <= MOST_WEIGHTS;
}

static float *take_floats(rlcore_tape *tape, int64_t count)
{
    return rlc_tape_scratch(tape, count * (int64_t)sizeof(float));
}

/* out[i][j] = x[i][j] (shift + scale on[j]). */
static void scale_units(rlc_matrix x, const float *on, float shift, float scale, float *restrict out)
{
    for (int64_t i = 0; i < x.rows; i++)
        for (int64_t j = 0; j < x.columns; j++)
            out[i * x.stride + j] = x.values[i * x.stride + j] * (shift + scale * on[j]);
}

/* A layer's `spare`: a row for each of the first two, RLC_MOST_RANK for `right`, and as many as wide as its input. */
typedef struct spare {
    float *on, *sums, *right, *thin, *transposed;
} spare;

static spare spare_of(const rlcore_tensor *y)
{
    float *on = y->relu->spare, *thin = on + (2 + RLC_MOST_RANK) * (int64_t)y->stride;
    return (spare){on, on + y->stride, on + 2 * (int64_t)y->stride, thin,
                   thin + RLC_MOST_RANK * (int64_t)y->relu->x->stride};
}

void rlc_split_note_layer(rlcore_tape *tape, rlcore_tensor *y, const rlcore_tensor *x, const rlcore_tensor *weight,
                          const rlcore_tensor *bias)
{
    if (tape->for_acting || y->rows < LEAST_ROWS || y->columns < LEAST_WIDTH || y->columns % RLC_LANES) return;
    const bool takes_gradient = y->needs_gradient && is_wide_layer(x->columns, y->columns);
    if (!takes_gradient && x->columns > RLC_MOST_RANK) return;
    y->relu = rlc_tape_note(tape, sizeof *y->relu);
    const int64_t floats = (2 + RLC_MOST_RANK) * (int64_t)y->stride + 2 * (int64_t)RLC_MOST_RANK * x->stride;
    if (y->relu)
        *y->relu = (rlc_relu_layer){x, weight, bias, takes_gradient,
                                    .spare = takes_gradient ? take_floats(tape, floats) : NULL};
}

/* ---- Forward ----------------------------------------------------------------------------------------------------- */

enum { TERMS = RLC_MOST_RANK + 1 }; /* the inputs, and a bias */

float *rlc_split_reserve(rlcore_tape *tape, const rlcore_tensor *x, int32_t outputs)
{
    if (!x->relu || x->relu->x->columns > RLC_MOST_RANK || !is_wide_layer(x->columns, outputs)) return NULL;
    return take_floats(tape, (x->rows + 1 + 2 * (int64_t)TERMS) * x->stride + TERMS * (int64_t)rlc_stride_for(outputs));
}

/* relu(z) = z + relu(-z), so the rest is a ReLU layer too, with the signs of the usual units flipped. */
bool rlc_split_forward(const rlcore_tape *tape, const rlcore_tensor *x, rlc_product product, float *memory)
{
    const rlc_relu_layer *before = x->relu;
    const rlc_matrix values = rlc_values_of(x), inputs = rlc_values_of(before->x);
    const int64_t stride = x->stride, rank = inputs.columns;
    float *on = memory, *flipped = on + stride, *linear = flipped + TERMS * stride, *rest = linear + TERMS * stride;
    float *through = rest + x->rows * stride;
    if (!is_worth_splitting(tape->kernels->split->find_habits(&values, on))) return false;

    const rlc_matrix weight = {product.b, product.depth, product.columns, product.b_stride};
    if (rlc_tape_step_is_due(tape)) {
        scale_units(rlc_values_of(before->weight), on, 1, -2, flipped);
        scale_units(rlc_values_of(before->bias), on, 1, -2, flipped + rank * stride);
        scale_units(rlc_values_of(before->weight), on, 0, 1, linear);
        scale_units(rlc_values_of(before->bias), on, 0, 1, linear + rank * stride);
        const rlc_product terms = rlc_product_of((rlc_matrix){linear, (int32_t)rank + 1, x->columns, stride}, false,
                                                 weight, false, through, product.c_stride);
        rlc_multiply(tape, &terms);
        tape->kernels->rows->copy(&(rlc_matrix){product.start, 1, product.columns, product.c_stride}, false,
                                  through + rank * product.c_stride, product.c_stride, true);
    }
    rlc_product shallow =
        rlc_product_of(inputs, false, (rlc_matrix){flipped, (int32_t)rank, x->columns, stride}, false, rest, stride);
    shallow.start = flipped + rank * stride;
    shallow.rectify = true;
    rlc_multiply_as_job(tape, &shallow);
    shallow = rlc_product_of(inputs, false, (rlc_matrix){through, (int32_t)rank, product.columns, product.c_stride},
                             false, product.c, product.c_stride);
    shallow.start = through + rank * product.c_stride;
    rlc_multiply_as_job(tape, &shallow);

    product.a = rest;
    product.sparse = RLC_SPARSE_A;
    product.start = product.c;
    product.start_stride = product.c_stride;
    rlc_multiply_as_job(tape, &product);
    return true;
}

/* ---- Backward ---------------------------------------------------------------------------------------------------- */

bool rlc_split_gradient(const rlcore_tape *tape, rlcore_tensor *x, rlc_matrix gradient, const rlcore_tensor *weight)
{
    if (!rlc_split_suits_head(x, gradient.columns)) return false;
    const spare s = spare_of(x);
    const rlc_head_gradient head = {rlc_values_of(x), gradient, rlc_values_of(weight), s.on, x->gradient, s.sums};
    if (!is_worth_splitting(tape->kernels->split->find_habits(&head.values, s.on))) return false;
    tape->kernels->split->split_gradient(&head);
    scale_units(head.right, s.on, 0, 1, s.right);
    x->relu->left = gradient;
    return true;
}

static rlc_matrix right_of(const rlcore_tensor *y)
{
    return (rlc_matrix){spare_of(y).right, y->relu->left.columns, y->columns, y->stride};
}

static rlc_matrix thin_of(const rlcore_tensor *y)
{
    return (rlc_matrix){spare_of(y).thin, y->relu->left.columns, y->relu->x->columns, y->relu->x->stride};
}

void rlc_split_back_to_bias(const rlcore_tape *tape, const rlcore_tensor *y, rlcore_tensor *bias)
{
    tape->kernels->rows->copy(&(rlc_matrix){spare_of(y).sums, 1, y->columns, y->stride}, false, bias->gradient,
                              bias->stride, rlc_gradient_adds(bias));
}

/* x' (left right) = (left' x)' right. */
void rlc_split_back_to_weight(const rlcore_tape *tape, const rlcore_tensor *y, rlc_product product)
{
    const rlcore_tensor *x = y->relu->x;
    product.sparse = RLC_SPARSE_B;
    rlc_multiply_as_job(tape, &product);
    const rlc_product thin = rlc_product_of(y->relu->left, true, rlc_values_of(x), false, spare_of(y).thin, x->stride);
    rlc_multiply_as_job(tape, &thin);
    rlc_product linear = rlc_product_of(thin_of(y), true, right_of(y), false, product.c, product.c_stride);
    linear.start = product.c;
    linear.start_stride = product.c_stride;
    rlc_multiply_as_job(tape, &linear);
}

/* (left right) W' = left (W right')'. */
void rlc_split_back_to_x(const rlcore_tape *tape, const rlcore_tensor *y, rlc_product product)
{
    const spare s = spare_of(y);
    const rlc_matrix thin = thin_of(y);
    if (rlc_tape_step_is_due(tape)) {
        const rlc_product dots =
            rlc_product_of(rlc_values_of(y->relu->weight), false, right_of(y), true, s.transposed, thin.rows);
        rlc_multiply(tape, &dots);
        for (int64_t k = 0; k < thin.rows; k++)
            for (int64_t i = 0; i < thin.columns; i++) s.thin[k * thin.stride + i] = s.transposed[i * thin.rows + k];
    }
    rlc_product linear = rlc_product_of(y->relu->left, false, thin, false, product.c, product.c_stride);
    linear.start = product.start;
    linear.start_stride = product.start_stride;
    rlc_multiply_as_job(tape, &linear);
    product.start = product.c;
    product.sparse = RLC_SPARSE_A;
    rlc_multiply_as_job(tape, &product);
}
