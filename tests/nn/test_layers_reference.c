/* Convolution, max-pool and the LSTM against PyTorch's values and gradients, through the public interface. */
#include "nn/fixtures.h"
#include "support/reference.h"

#include <string.h>

/* An array with its axes reordered, in the shape of a matrix. */
typedef struct variable {
    const char *name;
    rlc_array view; /* of the array as it is stored, with the axes in the tensor's order */
    rlcore_tensor *tensor;
} variable;

/* `order` names the stored axes in the tensor's order, such as "2310". Its last `inner` axes make the columns. */
static variable arrange(rlcore_context *context, const char *name, const char *order, int32_t inner)
{
    const reference_array *array = reference("%s", name);
    variable v = {name, {RLC_F32, array->floats, array->rank, {0}, {0}}, NULL};
    int32_t columns = 1;
    for (int32_t axis = 0; axis < array->rank; axis++) {
        const int32_t stored = order[axis] - '0';
        v.view.shape[axis] = array->shape[stored];
        v.view.strides[axis] = 1;
        for (int32_t later = stored + 1; later < array->rank; later++) v.view.strides[axis] *= array->shape[later];
        if (axis >= array->rank - inner) columns *= array->shape[stored];
    }
    float *values = calloc((size_t)array->count, sizeof *values);
    rlc_array_read(&v.view, 0, array->count, values);
    v.tensor = make_tensor(context, array->count / columns, columns, values);
    free(values);
    return v;
}

/* Compares the values or the gradient of `x`, which is arranged like `like`. */
static void assert_arranged(const rlcore_tensor *x, bool gradient, const variable *like, const reference_array *want)
{
    float *got = calloc(2 * (size_t)want->count, sizeof *got);
    assert_ok((gradient ? rlcore_tensor_read_gradient : rlcore_tensor_read)(x, want->count, got));
    rlc_array stored = like->view;
    stored.data = got + want->count;
    rlc_array_write(&stored, 0, want->count, got);
    assert_matches(stored.data, want);
    free(got);
}

static void check_gradients_and_destroy(const variable *variables, int32_t count)
{
    for (const variable *v = variables; v < variables + count && v->name; v++) {
        if (strncmp(v->name, "up_", 3) != 0) assert_arranged(v->tensor, true, v, reference("grad_%s", v->name));
        rlcore_tensor_destroy(v->tensor);
    }
}

/* The images stay channels first, and go through the ops that reorder them. */
static void check_image_op(rlcore_context *context, const char *name)
{
    reference_select("ops", name);
    const int32_t *in = reference("x")->shape, stride = (int32_t)reference_scalar("stride");
    const rlcore_padding padding = strstr(name, "valid") ? RLCORE_PADDING_VALID : RLCORE_PADDING_SAME;
    const bool convolves = strstr(name, "conv") != NULL;
    variable v[4] = {arrange(context, "x", "0123", 3), arrange(context, "up_y", "0123", 3)};
    rlcore_tape *tape = make_tape(context);
    rlcore_tensor *y = rlcore_op_channels_last(tape, v[0].tensor, in[1]);
    if (convolves) {
        v[2] = arrange(context, "weight", "2310", 1);
        v[3] = arrange(context, "bias", "0", 1);
        const int32_t kernel = reference("weight")->shape[2];
        y = rlcore_op_convolve(tape, y, v[2].tensor, v[3].tensor, in[2], in[3], kernel, stride, padding);
    } else {
        y = rlcore_op_max_pool(tape, y, in[2], in[3], (int32_t)reference_scalar("kernel"), stride, padding);
    }
    y = rlcore_op_channels_first(tape, y, reference("y")->shape[1]);
    assert_ok(rlcore_tape_backward(tape, rlcore_op_sum(tape, rlcore_op_multiply(tape, y, v[1].tensor))));
    assert_arranged(y, false, &v[1], reference("y"));
    rlcore_tape_destroy(tape);
    check_gradients_and_destroy(v, RLC_COUNT_OF(v));
}

static void check_lstm(rlcore_context *context)
{
    enum { X, H0, C0, WEIGHT_IH, WEIGHT_HH, BIAS_IH, BIAS_HH, UP_Y, UP_C, COUNT, MOST_ROWS = 1024 };
    reference_select("ops", "lstm");
    const variable v[COUNT] = {arrange(context, "x", "102", 1),        arrange(context, "h0", "01", 1),
                               arrange(context, "c0", "01", 1),        arrange(context, "weight_ih", "01", 1),
                               arrange(context, "weight_hh", "10", 1), arrange(context, "bias_ih", "0", 1),
                               arrange(context, "bias_hh", "0", 1),    arrange(context, "up_y", "102", 1),
                               arrange(context, "up_c_last", "01", 1)};
    const int32_t steps = reference("x")->shape[0], sequences = v[H0].tensor->rows, size = v[H0].tensor->columns;
    int32_t lengths[MOST_ROWS];
    uint8_t resets[MOST_ROWS];
    assert_in_range(steps * sequences, 1, MOST_ROWS);
    for (int32_t row = 0; row < steps * sequences; row++) {
        lengths[row / steps] = steps;
        resets[row] = reference("reset")->bytes[row % steps * sequences + row / steps];
    }

    rlcore_tape *tape = make_tape(context);
    rlcore_tensor *bias = rlcore_op_add(tape, v[BIAS_IH].tensor, v[BIAS_HH].tensor);
    rlcore_tensor *memory =
        rlcore_op_lstm(tape, rlcore_op_linear(tape, v[X].tensor, v[WEIGHT_IH].tensor, bias), v[WEIGHT_HH].tensor,
                       rlcore_op_concat(tape, v[H0].tensor, v[C0].tensor), lengths, resets);
    rlcore_tensor *h = rlcore_op_columns(tape, memory, 0, size), *c = rlcore_op_columns(tape, memory, size, size);
    assert_ok(rlcore_tape_status(tape));
    assert_arranged(h, false, &v[UP_Y], reference("y"));

    rlcore_tensor *up_c = make_tensor(context, c->rows, size, NULL);
    for (int32_t i = 0; i < sequences; i++) {
        const int32_t last = (i + 1) * steps - 1;
        assert_matches_part(rlc_tensor_row(c, last), reference("c_last"), i * size, size, 1e-5, 1e-4);
        memcpy(rlc_tensor_row(up_c, last), rlc_tensor_row(v[UP_C].tensor, i), (size_t)size * sizeof(float));
    }
    rlcore_tensor *terms =
        rlcore_op_add(tape, rlcore_op_multiply(tape, h, v[UP_Y].tensor), rlcore_op_multiply(tape, c, up_c));
    assert_ok(rlcore_tape_backward(tape, rlcore_op_sum(tape, terms)));
    rlcore_tape_destroy(tape);
    rlcore_tensor_destroy(up_c);
    check_gradients_and_destroy(v, COUNT);
}

static void check_all(rlcore_context *context)
{
    static const char *const names[] = {"conv_valid_k8s4", "conv_valid_k4s2", "conv_valid_k3s1",
                                        "conv_same_k3s1",  "conv_same_k3s2",  "maxpool_odd",
                                        "maxpool_even",    "maxpool_mixed",   "maxpool_ties"};
    for (int32_t i = 0; i < RLC_COUNT_OF(names); i++) check_image_op(context, names[i]);
    check_lstm(context);
}

static void layers_match_the_reference(void **state)
{
    (void)state;
    for_each_kernel_set(true, check_all);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(layers_match_the_reference)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
