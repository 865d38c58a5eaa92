/* Cases worked out by hand, and what the ops refuse. */
#include "support/checks.h"

#include <math.h>

static int create_tape(void **state)
{
    return rlcore_tape_create(NULL, (rlcore_tape **)state);
}

static int destroy_tape(void **state)
{
    rlcore_tape_destroy(*state);
    return 0;
}

static rlcore_tensor *variable(int32_t rows, int32_t columns, const float *values)
{
    rlcore_tensor *x;
    assert_ok(rlcore_tensor_create(NULL, rows, columns, 1, &x));
    assert_ok(rlcore_tensor_write(x, rows * columns, values));
    return x;
}

static rlcore_tensor *scalar(rlcore_tape *tape, float value)
{
    return rlcore_op_input(tape, 1, 1, &value);
}

static rlcore_tensor *zeros(rlcore_tape *tape, int32_t rows, int32_t columns)
{
    static const float values[64];
    return rlcore_op_input(tape, rows, columns, values);
}

static void assert_values(const rlcore_tensor *x, int32_t count, const float *want, double tolerance)
{
    float got[8];
    assert_ok(rlcore_tensor_read(x, count, got));
    for (int32_t i = 0; i < count; i++) assert_near(got[i], want[i], tolerance);
}

/* Also destroys the tensor. */
static void assert_gradient(rlcore_tensor *x, int32_t count, const float *want, double tolerance)
{
    float got[8];
    assert_ok(rlcore_tensor_read_gradient(x, count, got));
    for (int32_t i = 0; i < count; i++) assert_near(got[i], want[i], tolerance);
    rlcore_tensor_destroy(x);
}

static void a_saturated_tanh_has_a_finite_log_probability(void **state)
{
    rlcore_tape *tape = *state;
    rlcore_tensor *u = variable(1, 1, (float[]){10}), *log_std = variable(1, 1, (float[]){0});
    rlcore_tensor *log_prob = rlcore_op_squashed_log_prob(tape, u, log_std, scalar(tape, 0));
    assert_values(log_prob, 1, (float[]){17.695F}, 1e-3);
    assert_ok(rlcore_tape_backward(tape, log_prob));
    assert_gradient(u, 1, (float[]){2}, 1e-6);
    assert_gradient(log_std, 1, (float[]){-1}, 0);
}

static void the_squash_is_corrected_in_the_unit_range(void **state)
{
    rlcore_tape *tape = *state;
    rlcore_tensor *u = scalar(tape, 1), *zero = scalar(tape, 0);
    assert_values(rlcore_op_affine(tape, rlcore_op_tanh(tape, u), 2, 0), 1, (float[]){1.5232F}, 1e-4);
    assert_values(rlcore_op_squashed_log_prob(tape, u, zero, zero), 1, (float[]){-0.0514F}, 1e-4);
}

static void a_masked_choice_has_no_probability_and_no_gradient(void **state)
{
    rlcore_tape *tape = *state;
    rlcore_tensor *logits = variable(1, 3, (float[]){0, 1, 100}), *mask = variable(1, 3, (float[]){1, 1, 0});
    rlcore_tensor *masked = rlcore_op_mask(tape, logits, mask), *probabilities = rlcore_op_softmax(tape, masked);
    assert_values(probabilities, 3, (float[]){0.2689F, 0.7311F, 0}, 1e-4);
    assert_values(rlcore_op_columns(tape, probabilities, 2, 1), 1, (float[]){0}, 0);
    assert_values(rlcore_op_gather(tape, masked, rlcore_op_row_argmax(tape, masked)), 1, (float[]){1}, 0);
    rlcore_tensor *entropy = rlcore_op_categorical_entropy(tape, rlcore_op_log_softmax(tape, masked));
    assert_values(entropy, 1, (float[]){0.5822F}, 1e-4);
    assert_ok(rlcore_tape_backward(tape, entropy));
    assert_gradient(logits, 3, (float[]){0.1966F, -0.1966F, 0}, 1e-4);
    assert_gradient(mask, 3, (float[]){0, 0, 0}, 0);
}

static void ties_go_to_the_first(void **state)
{
    rlcore_tape *tape = *state;
    rlcore_tensor *rows = rlcore_op_input(tape, 2, 3, (float[]){1, 5, 5, -2, -2, -3});
    assert_values(rlcore_op_row_argmax(tape, rows), 2, (float[]){1, 0}, 0);
    rlcore_tensor *a = variable(1, 3, (float[]){1, 2, 3}), *b = variable(1, 3, (float[]){2, 2, 2});
    rlcore_tensor *smaller = rlcore_op_minimum(tape, a, b);
    assert_values(smaller, 3, (float[]){1, 2, 2}, 0);
    assert_ok(rlcore_tape_backward(tape, rlcore_op_sum(tape, smaller)));
    assert_gradient(a, 3, (float[]){1, 1, 0}, 0);
    assert_gradient(b, 3, (float[]){0, 0, 1}, 0);
}

static void a_clamp_passes_gradients_on_its_bounds(void **state)
{
    rlcore_tape *tape = *state;
    rlcore_tensor *x = variable(1, 5, (float[]){-3, -1, 0, 2, 4}), *clamped = rlcore_op_clamp(tape, x, -1, 2);
    assert_values(clamped, 5, (float[]){-1, -1, 0, 2, 2}, 0);
    assert_values(rlcore_op_clamp(tape, x, 0, INFINITY), 5, (float[]){0, 0, 0, 2, 4}, 0);
    assert_ok(rlcore_tape_backward(tape, rlcore_op_sum(tape, clamped)));
    assert_gradient(x, 5, (float[]){0, 1, 1, 1, 0}, 0);
}

static void detaching_keeps_the_value_and_stops_the_gradient(void **state)
{
    rlcore_tape *tape = *state;
    rlcore_tensor *x = variable(1, 2, (float[]){3, -4}), *detached = rlcore_op_detach(tape, x);
    assert_ok(rlcore_tape_backward(tape, rlcore_op_sum(tape, rlcore_op_multiply(tape, x, detached))));
    assert_ok(rlcore_tensor_write(x, 2, (float[]){0, 0}));
    assert_values(detached, 2, (float[]){3, -4}, 0);
    assert_gradient(x, 2, (float[]){3, -4}, 0);
}

/* The op must give NULL and fail the tape with `words`; a reset makes the tape usable again. */
#define assert_op_refused(op, words)                                            \
    do {                                                                        \
        assert_null(op);                                                        \
        assert_refused(rlcore_tape_status(tape), RLCORE_ERROR_ARGUMENT, words); \
        assert_ok(rlcore_tape_reset(tape));                                     \
    } while (0)

static void wrong_shapes_are_refused(void **state)
{
    rlcore_tape *tape = *state;
    rlcore_tensor *x = variable(2, 3, (float[6]){0});
    assert_op_refused(rlcore_op_add(tape, x, zeros(tape, 3, 2)),
                      "add: the second tensor is [3, 2], but must be [2, 3]");
    assert_op_refused(rlcore_op_multiply(tape, zeros(tape, 1, 3), x), "must be [1, 3]");
    assert_op_refused(rlcore_op_mask(tape, x, zeros(tape, 2, 2)), "mask: ");
    assert_op_refused(rlcore_op_linear(tape, x, zeros(tape, 4, 2), zeros(tape, 1, 4)),
                      "x is [2, 3], but must be [2, 2]");
    assert_op_refused(rlcore_op_linear(tape, x, zeros(tape, 4, 3), zeros(tape, 4, 1)), "bias is [4, 1]");
    assert_op_refused(rlcore_op_layer_norm(tape, x, x, zeros(tape, 1, 3), 1e-5F), "weight is [2, 3]");
    assert_op_refused(rlcore_op_layer_norm(tape, x, zeros(tape, 1, 3), x, 1e-5F), "bias is [2, 3]");
    assert_op_refused(rlcore_op_concat(tape, x, zeros(tape, 3, 1)), "b is [3, 1], but must be [2, 1]");
    assert_op_refused(rlcore_op_gather(tape, x, zeros(tape, 1, 2)), "index is [1, 2]");
    assert_op_refused(rlcore_op_gaussian_log_prob(tape, x, zeros(tape, 2, 1), x), "log_std is [2, 1]");
    assert_op_refused(rlcore_op_gaussian_log_prob(tape, x, x, zeros(tape, 1, 3)), "action is [1, 3]");
    assert_op_refused(rlcore_op_squashed_log_prob(tape, x, x, zeros(tape, 1, 3)), "noise is [1, 3]");
    assert_op_refused(rlcore_op_columns(tape, x, 3, 1), "first is 3");
    assert_op_refused(rlcore_op_columns(tape, x, 1, INT32_MAX), "count is 2147483647, but must be from 1 to 2");
    assert_op_refused(zeros(tape, 0, 1), "rows is 0");
    assert_op_refused(zeros(tape, 1, -1), "columns is -1");
    assert_op_refused(zeros(tape, 1 << 20, 1 << 20), "past the limit");
    rlcore_tensor_destroy(x);
}

static void wrong_values_are_refused(void **state)
{
    rlcore_tape *tape = *state;
    rlcore_tensor *x = variable(1, 3, (float[3]){0});
    assert_op_refused(rlcore_op_input(tape, 1, 2, (float[]){0, NAN}), "values[1] is nan");
    assert_op_refused(rlcore_op_input(tape, 1, 2, NULL), "values is NULL");
    assert_op_refused(rlcore_op_gather(tape, x, scalar(tape, 3)),
                      "index[0] is 3, but must be a whole number from 0 to 2");
    assert_op_refused(rlcore_op_gather(tape, x, scalar(tape, -1)), "index[0] is -1");
    assert_op_refused(rlcore_op_gather(tape, x, scalar(tape, 0.5F)), "index[0] is 0.5");
    assert_op_refused(rlcore_op_gather(tape, x, rlcore_op_exp(tape, scalar(tape, 100))), "index[0] is inf");
    assert_op_refused(rlcore_op_leaky_relu(tape, x, NAN), "slope is nan");
    assert_op_refused(rlcore_op_huber(tape, x, -1), "delta is -1");
    assert_op_refused(rlcore_op_affine(tape, x, INFINITY, 0), "scale is inf");
    assert_op_refused(rlcore_op_affine(tape, x, 1, NAN), "shift is nan");
    assert_op_refused(rlcore_op_clamp(tape, x, NAN, 1), "low is nan");
    assert_op_refused(rlcore_op_clamp(tape, x, 2, 1), "high is 1, but must be from 2");
    assert_op_refused(rlcore_op_layer_norm(tape, x, x, x, 0), "eps is 0");
    rlcore_tensor_destroy(x);
}

/* Calls op number `index` with `x` for one of its tensors and `y` for any others. False past the last op. */
static bool call_op(int32_t index, rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *y, rlcore_tensor **result)
{
    static rlcore_tensor *(*const unary[])(rlcore_tape *, rlcore_tensor *) = {
        rlcore_op_detach,
        rlcore_op_relu,
        rlcore_op_tanh,
        rlcore_op_sigmoid,
        rlcore_op_exp,
        rlcore_op_square,
        rlcore_op_sum,
        rlcore_op_mean,
        rlcore_op_row_sum,
        rlcore_op_row_argmax,
        rlcore_op_softmax,
        rlcore_op_log_softmax,
        rlcore_op_categorical_entropy,
        rlcore_op_gaussian_entropy,
    };
    static rlcore_tensor *(*const binary[])(rlcore_tape *, rlcore_tensor *, rlcore_tensor *) = {
        rlcore_op_add,    rlcore_op_subtract, rlcore_op_multiply, rlcore_op_minimum,
        rlcore_op_gather, rlcore_op_concat,   rlcore_op_mask,
    };
    enum { UNARY = sizeof unary / sizeof *unary, BINARY = sizeof binary / sizeof *binary };
    if (index < UNARY + BINARY) {
        *result = index < UNARY ? unary[index](tape, x) : binary[index - UNARY](tape, y, x);
        return true;
    }
    switch (index - UNARY - BINARY) {
    case 0: *result = rlcore_op_linear(tape, y, y, x); return true;
    case 1: *result = rlcore_op_layer_norm(tape, y, x, y, 1); return true;
    case 2: *result = rlcore_op_gaussian_log_prob(tape, y, x, y); return true;
    case 3: *result = rlcore_op_squashed_log_prob(tape, x, y, y); return true;
    case 4: *result = rlcore_op_leaky_relu(tape, x, 0); return true;
    case 5: *result = rlcore_op_huber(tape, x, 1); return true;
    case 6: *result = rlcore_op_affine(tape, x, 1, 0); return true;
    case 7: *result = rlcore_op_clamp(tape, x, 0, 1); return true;
    case 8: *result = rlcore_op_columns(tape, x, 0, 1); return true;
    default: return false;
    }
}

static void every_op_refuses_null_and_foreign_tensors(void **state)
{
    rlcore_tape *tape = *state, *other;
    assert_ok(rlcore_tape_create(NULL, &other));
    rlcore_tensor *good = variable(1, 1, (float[]){0}), *foreign = scalar(other, 0), *result;
    for (int32_t i = 0; call_op(i, tape, good, good, &result); i++) {
        assert_non_null(result);
        call_op(i, tape, NULL, good, &result);
        assert_op_refused(result, "is NULL");
        call_op(i, tape, foreign, good, &result);
        assert_op_refused(result, "belongs to another tape");
        call_op(i, NULL, good, good, &result);
        assert_refused(result ? RLCORE_OK : RLCORE_ERROR_ARGUMENT, RLCORE_ERROR_ARGUMENT, "tape is NULL");
    }
    assert_null(scalar(NULL, 0));
    rlcore_tensor_destroy(good);
    rlcore_tape_destroy(other);
}

#define with_tape(test) cmocka_unit_test_setup_teardown(test, create_tape, destroy_tape)

int main(void)
{
    const struct CMUnitTest tests[] = {
        with_tape(a_saturated_tanh_has_a_finite_log_probability),
        with_tape(the_squash_is_corrected_in_the_unit_range),
        with_tape(a_masked_choice_has_no_probability_and_no_gradient),
        with_tape(ties_go_to_the_first),
        with_tape(a_clamp_passes_gradients_on_its_bounds),
        with_tape(detaching_keeps_the_value_and_stops_the_gradient),
        with_tape(wrong_shapes_are_refused),
        with_tape(wrong_values_are_refused),
        with_tape(every_op_refuses_null_and_foreign_tensors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
