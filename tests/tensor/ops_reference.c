/* The ops against PyTorch's values and gradients, through the public interface. */
#include "support/reference.h"

enum { MOST_INPUTS = 4, MOST_VALUES = 16384 };

/* One case being run. */
typedef struct trial {
    rlcore_context *context;
    rlcore_tape *tape;
    rlcore_tensor *loss, *inputs[MOST_INPUTS];
    const char *names[MOST_INPUTS];
    int32_t count;
} trial;

/* An input with a gradient. One of rank 1 is a row. */
static rlcore_tensor *variable(trial *t, const char *name)
{
    const reference_array *array = reference("%s", name);
    const int32_t rows = array->rank == 2 ? array->shape[0] : 1;
    rlcore_tensor **tensor = &t->inputs[t->count];
    t->names[t->count++] = name;
    assert_ok(rlcore_tensor_create(t->context, rows, array->count / rows, 1, tensor));
    assert_ok(rlcore_tensor_write(*tensor, array->count, array->floats));
    return *tensor;
}

/* An input without one. One of rank 1 is a column. */
static rlcore_tensor *constant(const trial *t, const char *name)
{
    const reference_array *array = reference("%s", name);
    return rlcore_op_input(t->tape, array->shape[0], array->count / array->shape[0], array->floats);
}

static void check_output(trial *t, const char *name, rlcore_tensor *output)
{
    assert_ok(rlcore_tape_status(t->tape));
    const reference_array *want = reference("%s", name), *upstream = reference("up_%s", name);
    float got[MOST_VALUES];
    assert_in_range(want->count, 1, MOST_VALUES);
    assert_ok(rlcore_tensor_read(output, want->count, got));
    assert_matches(got, want);

    int32_t rows, columns;
    assert_ok(rlcore_tensor_shape(output, &rows, &columns));
    rlcore_tensor *weights = rlcore_op_input(t->tape, rows, columns, upstream->floats);
    rlcore_tensor *term = rlcore_op_sum(t->tape, rlcore_op_multiply(t->tape, output, weights));
    t->loss = t->loss ? rlcore_op_add(t->tape, t->loss, term) : term;
}

static void linear(trial *t)
{
    check_output(t, "y", rlcore_op_linear(t->tape, variable(t, "x"), variable(t, "weight"), variable(t, "bias")));
}

static void leaky_relu(trial *t)
{
    check_output(t, "y", rlcore_op_leaky_relu(t->tape, variable(t, "x"), (float)reference_scalar("slope")));
}

static void layer_norm(trial *t)
{
    const float eps = (float)reference_scalar("eps");
    check_output(t, "y",
                 rlcore_op_layer_norm(t->tape, variable(t, "x"), variable(t, "weight"), variable(t, "bias"), eps));
}

static void regression(trial *t)
{
    rlcore_tensor *error = rlcore_op_subtract(t->tape, variable(t, "x"), variable(t, "target"));
    rlcore_tensor *losses = reference_has("delta") ? rlcore_op_huber(t->tape, error, (float)reference_scalar("delta"))
                                                   : rlcore_op_square(t->tape, error);
    check_output(t, "y", rlcore_op_mean(t->tape, losses));
}

static void gather(trial *t)
{
    check_output(t, "y", rlcore_op_gather(t->tape, variable(t, "x"), constant(t, "index")));
}

static void concat(trial *t)
{
    check_output(t, "y", rlcore_op_concat(t->tape, variable(t, "a"), variable(t, "b")));
}

static void categorical(trial *t)
{
    rlcore_tensor *logits = variable(t, "logits");
    if (reference_has("mask")) logits = rlcore_op_mask(t->tape, logits, constant(t, "mask"));
    rlcore_tensor *log_probabilities = rlcore_op_log_softmax(t->tape, logits);
    check_output(t, "log_prob", rlcore_op_gather(t->tape, log_probabilities, constant(t, "action")));
    check_output(t, "entropy", rlcore_op_categorical_entropy(t->tape, log_probabilities));
}

static void gaussian(trial *t)
{
    rlcore_tensor *log_std = variable(t, "log_std");
    rlcore_tensor *log_prob = rlcore_op_gaussian_log_prob(t->tape, variable(t, "mean"), log_std, variable(t, "action"));
    check_output(t, "log_prob", log_prob);
    /* A shared deviation has one entropy, which the reference repeats for each row. */
    rlcore_tensor *zeros = rlcore_op_affine(t->tape, constant(t, "log_prob"), 0, 0);
    check_output(t, "entropy", rlcore_op_add(t->tape, zeros, rlcore_op_gaussian_entropy(t->tape, log_std)));
}

static void squashed(trial *t)
{
    rlcore_tensor *log_std = variable(t, "log_std"), *noise = constant(t, "noise");
    rlcore_tensor *deviation = rlcore_op_multiply(t->tape, rlcore_op_exp(t->tape, log_std), noise);
    rlcore_tensor *u = rlcore_op_add(t->tape, variable(t, "mean"), deviation);
    check_output(t, "action", rlcore_op_tanh(t->tape, u));
    check_output(t, "log_prob", rlcore_op_squashed_log_prob(t->tape, u, log_std, noise));
}

/* Each has a function that records it, or is one op of `x`. */
static const struct {
    const char *name;
    void (*record)(trial *t);
    rlcore_tensor *(*op)(rlcore_tape *tape, rlcore_tensor *x);
} cases[] = {
    {"linear", linear, NULL},
    {"linear_row", linear, NULL},
    {"linear_column", linear, NULL},
    {"linear_large", linear, NULL},
    {"relu", NULL, rlcore_op_relu},
    {"leaky_relu", leaky_relu, NULL},
    {"tanh", NULL, rlcore_op_tanh},
    {"sigmoid", NULL, rlcore_op_sigmoid},
    {"softmax", NULL, rlcore_op_softmax},
    {"softmax_extreme", NULL, rlcore_op_softmax},
    {"log_softmax", NULL, rlcore_op_log_softmax},
    {"log_softmax_extreme", NULL, rlcore_op_log_softmax},
    {"layer_norm", layer_norm, NULL},
    {"mse", regression, NULL},
    {"huber", regression, NULL},
    {"huber_half", regression, NULL},
    {"gather", gather, NULL},
    {"concat", concat, NULL},
    {"categorical", categorical, NULL},
    {"categorical_extreme", categorical, NULL},
    {"categorical_masked", categorical, NULL},
    {"gaussian", gaussian, NULL},
    {"gaussian_shared_std", gaussian, NULL},
    {"squashed_exact", squashed, NULL},
    {"squashed_sb3", squashed, NULL},
};

static void run_cases(rlcore_context *context)
{
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        reference_select("ops", cases[i].name);
        trial t = {.context = context};
        assert_ok(rlcore_tape_create(context, &t.tape));
        if (cases[i].record)
            cases[i].record(&t);
        else
            check_output(&t, "y", cases[i].op(t.tape, variable(&t, "x")));
        assert_ok(rlcore_tape_backward(t.tape, t.loss));

        for (int32_t k = 0; k < t.count; k++) {
            const reference_array *want = reference("grad_%s", t.names[k]);
            float got[MOST_VALUES];
            assert_in_range(want->count, 1, MOST_VALUES);
            assert_ok(rlcore_tensor_read_gradient(t.inputs[k], want->count, got));
            assert_matches(got, want);
            rlcore_tensor_destroy(t.inputs[k]);
        }
        rlcore_tape_destroy(t.tape);
    }
}

static void ops_match_pytorch(void **state)
{
    (void)state;
    for_each_kernel_set(true, run_cases);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(ops_match_pytorch)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
