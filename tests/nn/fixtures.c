#include "nn/fixtures.h"

#include <stdio.h>

enum { PAIRS_CAPACITY = 512, CHECKED_VALUES = 40 };

static rlcore_status create_network(rlcore_context *context, const char *pairs, rlcore_network **out)
{
    rlcore_config *config;
    rlcore_status status = rlcore_network_config_create(context, &config);
    if (!status) status = rlcore_config_set_many(config, pairs);
    if (!status) status = rlcore_network_create(context, config, out);
    rlcore_config_destroy(config);
    return status;
}

rlcore_status try_network(rlcore_context *context, const char *pairs)
{
    rlcore_network *network = NULL;
    const rlcore_status status = create_network(context, pairs, &network);
    rlcore_network_destroy(network);
    return status;
}

rlcore_status try_optimizer(rlcore_context *context, const char *pairs, rlcore_optimizer **out)
{
    *out = NULL;
    rlcore_config *config;
    rlcore_status status = rlcore_optimizer_config_create(context, &config);
    if (!status) status = rlcore_config_set_many(config, pairs);
    if (!status) status = rlcore_optimizer_create(context, config, out);
    rlcore_config_destroy(config);
    return status;
}

#define FORMAT_INTO(text, format)                               \
    do {                                                        \
        va_list arguments;                                      \
        va_start(arguments, format);                            \
        (void)vsnprintf(text, sizeof(text), format, arguments); \
        va_end(arguments);                                      \
    } while (0)

rlcore_network *make_network(rlcore_context *context, const char *pairs, ...)
{
    char text[PAIRS_CAPACITY];
    FORMAT_INTO(text, pairs);
    rlcore_network *network;
    assert_ok(create_network(context, text, &network));
    return network;
}

rlcore_optimizer *make_optimizer(rlcore_context *context, const char *pairs, ...)
{
    char text[PAIRS_CAPACITY];
    FORMAT_INTO(text, pairs);
    rlcore_optimizer *optimizer;
    assert_ok(try_optimizer(context, text, &optimizer));
    return optimizer;
}

rlcore_tape *make_tape(rlcore_context *context)
{
    rlcore_tape *tape;
    assert_ok(rlcore_tape_create(context, &tape));
    return tape;
}

rlcore_tensor *make_tensor(rlcore_context *context, int32_t rows, int32_t columns, const float *values)
{
    rlcore_tensor *x;
    assert_ok(rlcore_tensor_create(context, rows, columns, 1, &x));
    if (values) assert_ok(rlcore_tensor_write(x, rows * columns, values));
    return x;
}

rlcore_tensor *random_tensor(rlcore_context *context, rlc_random *random, int32_t rows, int32_t columns)
{
    rlcore_tensor *x = make_tensor(context, rows, columns, NULL);
    for (int32_t i = 0; i < rows; i++)
        for (int32_t j = 0; j < columns; j++) rlc_tensor_row(x, i)[j] = 2 * rlc_random_float(random) - 1;
    return x;
}

float loss_weight(int64_t index)
{
    return (float)(index * 5 % 11) / 8 - 0.5625F;
}

rlcore_tensor *weighted_sum(rlcore_tape *tape, rlcore_tensor *y)
{
    assert_ok(rlcore_tape_status(tape));
    rlcore_tensor *weights = rlc_tape_blank(tape, y->rows, y->columns);
    for (int32_t i = 0; rlc_tape_live(tape) && i < y->rows * y->columns; i++)
        rlc_tensor_row(weights, i / y->columns)[i % y->columns] = loss_weight(i);
    return rlcore_op_sum(tape, rlcore_op_multiply(tape, y, weights));
}

void give_gradient(rlcore_tape *tape, rlcore_tensor *x, const float *gradient)
{
    assert_ok(rlcore_tape_reset(tape));
    rlcore_tensor *factors = rlcore_op_input(tape, x->rows, x->columns, gradient);
    assert_ok(rlcore_tape_backward(tape, rlcore_op_sum(tape, rlcore_op_multiply(tape, x, factors))));
}

static double loss_with(rlcore_tape *tape, recorder *record, void *user, float *value, float changed)
{
    const float kept = *value;
    *value = changed;
    assert_ok(rlcore_tape_reset(tape));
    const rlcore_tensor *y = record(tape, user);
    assert_ok(rlcore_tape_status(tape));
    double sum = 0;
    for (int32_t i = 0; i < y->rows * y->columns; i++)
        sum += (double)loss_weight(i) * rlc_tensor_row(y, i / y->columns)[i % y->columns];
    *value = kept;
    return sum;
}

void assert_gradients(rlcore_tape *tape, recorder *record, void *user, rlcore_tensor *const *tensors, int32_t count,
                      float step, double tolerance)
{
    for (int32_t pass = 0; pass < 2; pass++) {
        assert_ok(rlcore_tape_reset(tape));
        assert_ok(rlcore_tape_backward(tape, weighted_sum(tape, record(tape, user))));
    }
    for (int32_t t = 0; t < count; t++) {
        rlcore_tensor *x = tensors[t];
        const int32_t size = x->rows * x->columns, checked = rlc_min(size, CHECKED_VALUES);
        for (int64_t at = 0; at < rlc_tensor_span(x); at++)
            if (at / x->stride >= x->rows || at % x->stride >= x->columns) assert_true(x->gradient[at] == 0);
        for (int32_t k = 0; k < checked; k++) {
            const int32_t i = checked > 1 ? k * (size - 1) / (checked - 1) : 0;
            const int64_t at = (int64_t)(i / x->columns) * x->stride + i % x->columns;
            const double above = loss_with(tape, record, user, &x->data[at], x->data[at] + step);
            const double below = loss_with(tape, record, user, &x->data[at], x->data[at] - step);
            const double want = (above - below) / (2 * step), got = x->gradient[at] / 2;
            if (!(fabs(got - want) <= tolerance * (1 + fabs(want))))
                fail_test("gradient %d of tensor %d, [%d, %d], is %g, not %g", i, t, x->rows, x->columns, got, want);
        }
    }
}

void assert_op_refused(rlcore_tape *tape, const rlcore_tensor *y, const char *words)
{
    assert_null(y);
    assert_refused(rlcore_tape_status(tape), RLCORE_ERROR_ARGUMENT, words);
    assert_ok(rlcore_tape_reset(tape));
}

void hash_tensor(rlc_hasher *hasher, const rlcore_tensor *x)
{
    rlc_array array = {RLC_F32, x->data, 2, {x->rows, x->columns}, {x->stride, 1}};
    rlc_visit_array(&hasher->visitor, "values", &array);
    array.data = x->gradient;
    if (x->has_gradient) rlc_visit_array(&hasher->visitor, "gradient", &array);
}

uint64_t hash_network(rlcore_network *network)
{
    rlc_hasher hasher = rlc_hasher_start();
    const rlc_parameters *parameters = rlc_network_parameters(network);
    for (int32_t i = 0; i < parameters->count; i++) hash_tensor(&hasher, &parameters->tensors[i]);
    return hasher.hash;
}

static uint64_t (*compared)(rlcore_context *context);
static uint64_t first_result;
static int32_t results;

static void compare_with_first(rlcore_context *context)
{
    const uint64_t result = compared(context);
    if (!results++) first_result = result;
    assert_int_equal(result, first_result);
}

void assert_same_on_every_set(uint64_t (*compute)(rlcore_context *context))
{
    compared = compute;
    results = 0;
    for_each_kernel_set(false, compare_with_first);
}
