/* Every op's gradient against finite differences, on narrow and wide shapes. */
#include "support/checks.h"

#include "base/random.h"
#include "tensor/tape.h"

enum { INPUTS = 3, ROWS = 5, MOST_VALUES = 1024 };

typedef rlcore_tensor *unary_op(rlcore_tape *tape, rlcore_tensor *x);
typedef rlcore_tensor *binary_op(rlcore_tape *tape, rlcore_tensor *a, rlcore_tensor *b);
typedef rlcore_tensor *ternary_op(rlcore_tape *tape, rlcore_tensor *a, rlcore_tensor *b, rlcore_tensor *c);

static rlcore_tensor *leaky_relu(rlcore_tape *tape, rlcore_tensor *x)
{
    return rlcore_op_leaky_relu(tape, x, 0.3F);
}

static rlcore_tensor *huber(rlcore_tape *tape, rlcore_tensor *x)
{
    return rlcore_op_huber(tape, x, 0.5F);
}

static rlcore_tensor *affine(rlcore_tape *tape, rlcore_tensor *x)
{
    return rlcore_op_affine(tape, x, -1.5F, 2);
}

static rlcore_tensor *clamp(rlcore_tape *tape, rlcore_tensor *x)
{
    return rlcore_op_clamp(tape, x, -0.5F, 0.25F);
}

static rlcore_tensor *last_columns(rlcore_tape *tape, rlcore_tensor *x)
{
    return rlcore_op_columns(tape, x, x->columns / 2, x->columns - x->columns / 2);
}

static rlcore_tensor *gather(rlcore_tape *tape, rlcore_tensor *x)
{
    float index[ROWS];
    for (int32_t i = 0; i < ROWS; i++) index[i] = (float)(7 * i % x->columns);
    return rlcore_op_gather(tape, x, rlcore_op_input(tape, ROWS, 1, index));
}

static rlcore_tensor *masked_softmax(rlcore_tape *tape, rlcore_tensor *x)
{
    float mask[MOST_VALUES];
    for (int32_t i = 0; i < ROWS * x->columns; i++) mask[i] = i % x->columns == 0 || i % 2 ? 1 : 0;
    return rlcore_op_softmax(tape, rlcore_op_mask(tape, x, rlcore_op_input(tape, ROWS, x->columns, mask)));
}

static rlcore_tensor *times_itself(rlcore_tape *tape, rlcore_tensor *x)
{
    return rlcore_op_multiply(tape, x, x);
}

static rlcore_tensor *layer_norm(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *weight, rlcore_tensor *bias)
{
    return rlcore_op_layer_norm(tape, x, weight, bias, 0.1F);
}

static rlcore_tensor *dense_tanh(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *weight, rlcore_tensor *bias)
{
    return rlc_op_dense(tape, x, weight, bias, RLC_TANH, 0);
}

static rlcore_tensor *dense_sigmoid(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *weight, rlcore_tensor *bias)
{
    return rlc_op_dense(tape, x, weight, bias, RLC_SIGMOID, 0);
}

/* Shapes are letters: F for full, R for one row, C for one column, 1 for one value, and S for a square. */
typedef struct op_case {
    const char *name, *shapes;
    unary_op *unary;
    binary_op *binary;
    ternary_op *ternary;
} op_case;

#define UNARY(op)                \
    {                            \
#op, "F", op, NULL, NULL \
    }
#define BINARY(op, shapes)          \
    {                               \
#op, shapes, NULL, op, NULL \
    }
#define TERNARY(op, shapes)         \
    {                               \
#op, shapes, NULL, NULL, op \
    }
#define REPEATING(op) BINARY(op, "FF"), BINARY(op, "FR"), BINARY(op, "FC"), BINARY(op, "F1")

static const op_case cases[] = {
    UNARY(rlcore_op_relu),
    UNARY(leaky_relu),
    UNARY(rlcore_op_tanh),
    UNARY(rlcore_op_sigmoid),
    UNARY(rlcore_op_exp),
    UNARY(rlcore_op_square),
    UNARY(huber),
    UNARY(affine),
    UNARY(clamp),
    UNARY(rlcore_op_sum),
    UNARY(rlcore_op_mean),
    UNARY(rlcore_op_row_sum),
    UNARY(last_columns),
    UNARY(gather),
    UNARY(masked_softmax),
    UNARY(times_itself),
    UNARY(rlcore_op_softmax),
    UNARY(rlcore_op_log_softmax),
    UNARY(rlcore_op_categorical_entropy),
    UNARY(rlcore_op_gaussian_entropy),
    REPEATING(rlcore_op_add),
    REPEATING(rlcore_op_subtract),
    REPEATING(rlcore_op_multiply),
    REPEATING(rlcore_op_minimum),
    BINARY(rlcore_op_concat, "FF"),
    BINARY(rlcore_op_concat, "CF"),
    TERNARY(rlcore_op_linear, "FSR"),
    TERNARY(rlcore_op_linear, "FR1"),
    TERNARY(dense_tanh, "FSR"),
    TERNARY(dense_sigmoid, "FR1"),
    TERNARY(layer_norm, "FRR"),
    TERNARY(rlcore_op_gaussian_log_prob, "FFF"),
    TERNARY(rlcore_op_gaussian_log_prob, "FRF"),
    TERNARY(rlcore_op_squashed_log_prob, "FFF"),
    TERNARY(rlcore_op_squashed_log_prob, "FRF"),
};

/* Values are odd multiples of 1/32 for the first input, and offset by 1/64 for the others. So a step of 1/128 crosses
 * no kink: not 0, not a bound of the clamp or the Huber loss, and not another input. */
#define STEP (1.0F / 128)

static rlcore_tensor *random_input(rlcore_context *context, rlc_random *random, char shape, int32_t width, bool first)
{
    int32_t rows = shape == 'F' || shape == 'C' ? ROWS : 1;
    if (shape == 'S') rows = width;
    rlcore_tensor *x;
    assert_ok(rlcore_tensor_create(context, rows, shape == 'C' || shape == '1' ? 1 : width, 1, &x));
    for (int32_t i = 0; i < rows; i++)
        for (int32_t j = 0; j < x->columns; j++)
            rlc_tensor_row(x, i)[j] = (float)(2 * rlc_random_below(random, 32) - 31) / 32 + (first ? 0 : 2 * STEP);
    return x;
}

/* Records the op and returns a weighted sum of its output: in double, and as a tensor in `loss`. */
static double evaluate(rlcore_tape *tape, const op_case *c, rlcore_tensor *const *x, rlcore_tensor **loss)
{
    assert_ok(rlcore_tape_reset(tape));
    rlcore_tensor *y = c->unary ? c->unary(tape, x[0]) : NULL;
    if (c->binary) y = c->binary(tape, x[0], x[1]);
    if (c->ternary) y = c->ternary(tape, x[0], x[1], x[2]);
    if (!y) fail_test("%s failed: %s", c->name, rlcore_last_error());

    float values[MOST_VALUES], weights[MOST_VALUES];
    assert_ok(rlcore_tensor_read(y, y->rows * y->columns, values));
    double sum = 0;
    for (int32_t i = 0; i < y->rows * y->columns; i++) {
        weights[i] = (float)(i * 5 % 7) / 4 - 0.625F;
        sum += (double)weights[i] * values[i];
    }
    if (loss)
        *loss = rlcore_op_sum(tape, rlcore_op_multiply(tape, y, rlcore_op_input(tape, y->rows, y->columns, weights)));
    return sum;
}

static void check_input(rlcore_tape *tape, const op_case *c, rlcore_tensor *const *inputs, rlcore_tensor *x)
{
    for (int64_t at = 0; at < rlc_tensor_span(x); at++) {
        const float got = x->gradient[at] / 2, value = x->data[at];
        double want = 0; /* in the padding */
        const bool real = at / x->stride < x->rows && at % x->stride < x->columns;
        if (real) {
            x->data[at] = value + STEP;
            const double above = evaluate(tape, c, inputs, NULL);
            x->data[at] = value - STEP;
            want = (above - evaluate(tape, c, inputs, NULL)) / (2 * STEP);
            x->data[at] = value;
        }
        if (!(fabs(got - want) <= (real ? 2e-3 * (1 + fabs(want)) : 0)))
            fail_test("%s (%s): gradient %d of a [%d, %d] input is %g, not %g", c->name, c->shapes, (int)at, x->rows,
                      x->columns, got, want);
    }
}

static void check_all_ops(rlcore_context *context)
{
    static const int32_t widths[] = {1, 3, 19};
    rlc_random random = rlc_random_seeded(1, 0);
    rlcore_tape *tape;
    assert_ok(rlcore_tape_create(context, &tape));
    for (int32_t k = 0; k < RLC_COUNT_OF(cases) * RLC_COUNT_OF(widths); k++) {
        const op_case *c = &cases[k / RLC_COUNT_OF(widths)];
        rlcore_tensor *inputs[INPUTS] = {0}, *loss;
        for (int32_t i = 0; c->shapes[i]; i++)
            inputs[i] = random_input(context, &random, c->shapes[i], widths[k % RLC_COUNT_OF(widths)], i == 0);
        /* The first pass overwrites the gradients and the second adds to them. */
        for (int32_t pass = 0; pass < 2; pass++) {
            evaluate(tape, c, inputs, &loss);
            assert_ok(rlcore_tape_backward(tape, loss));
        }
        for (int32_t i = 0; i < INPUTS && inputs[i]; i++) check_input(tape, c, inputs, inputs[i]);
        for (int32_t i = 0; i < INPUTS; i++) rlcore_tensor_destroy(inputs[i]);
    }
    rlcore_tape_destroy(tape);
}

static void gradients_match_finite_differences(void **state)
{
    (void)state;
    for_each_kernel_set(true, check_all_ops);
}

/* ---- Rectified dense layers -------------------------------------------------------------------------------------- */

/* Two layers, as single ops or with separate activations. With `fork`, the hidden layer has two more uses. */
static rlcore_tensor *two_layers(rlcore_tape *tape, rlcore_tensor *const *p, rlc_activation activation, bool fused,
                                 int32_t fork)
{
    rlcore_tensor *hidden = rlc_op_dense(tape, p[0], p[1], p[2], fused ? activation : RLC_IDENTITY, 0.3F);
    if (!fused) hidden = rlc_op_activate(tape, hidden, activation, 0.3F);
    rlcore_tensor *side = fork == 1 ? rlcore_op_exp(tape, hidden) : NULL;
    rlcore_tensor *y = rlc_op_dense(tape, hidden, p[1], p[2], RLC_IDENTITY, 0);
    if (fork == 2) side = rlcore_op_exp(tape, hidden);
    if (fork == 3) side = rlc_op_dense(tape, hidden, p[1], p[2], RLC_TANH, 0);
    return rlcore_op_mean(tape, rlcore_op_square(tape, side ? rlcore_op_add(tape, y, side) : y));
}

static void check_rectified_layers(rlcore_context *context)
{
    rlcore_tape *tape;
    assert_ok(rlcore_tape_create(context, &tape));
    for (int32_t k = 0; k < 16; k++) {
        rlcore_tensor *p[2][INPUTS];
        for (int32_t fused = 0; fused < 2; fused++) {
            rlc_random random = rlc_random_seeded(2, (uint64_t)k);
            for (int32_t i = 0; i < INPUTS; i++)
                p[fused][i] = random_input(context, &random, "FSR"[i], k & 1 ? 19 : 3, true);
            assert_ok(rlcore_tape_reset(tape));
            assert_ok(rlcore_tape_backward(
                tape, two_layers(tape, p[fused], k & 2 ? RLC_RELU : RLC_LEAKY_RELU, fused, k / 4)));
        }
        for (int32_t i = 0; i < INPUTS; i++) {
            for (int64_t at = 0; at < rlc_tensor_span(p[0][i]); at++)
                assert_near(p[1][i]->gradient[at], p[0][i]->gradient[at], 1e-5 * (1 + fabsf(p[0][i]->gradient[at])));
            rlcore_tensor_destroy(p[0][i]);
            rlcore_tensor_destroy(p[1][i]);
        }
    }
    rlcore_tape_destroy(tape);
}

/* Finite differences would step across the kinks of these, so they are held to the ops that were checked above. */
static void rectified_layers_match_their_parts(void **state)
{
    (void)state;
    for_each_kernel_set(true, check_rectified_layers);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gradients_match_finite_differences),
        cmocka_unit_test(rectified_layers_match_their_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
