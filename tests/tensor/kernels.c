/* Properties of the kernels on seeded, odd shapes: right values, the same bits in every fused set, and no dependence on
 * padding or on the rest of a batch. */
#include "support/checks.h"

#include "base/random.h"
#include "base/system/float_mode.h"
#include "tensor/kernels/kernels.h"
#include "tensor/tape.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { MOST_SETS = 6, FUSED = 4 };

static const char *const set_names[MOST_SETS] = {"portable", "avx2", "avx512", "neon", "simd128", "unfused"};

/* NULL where this CPU or build lacks the set. */
static const rlc_kernels *kernel_set(int32_t index)
{
    rlcore_context *context;
    assert_ok(rlcore_context_create(NULL, &context));
    assert_ok(rlcore_context_set(context, "kernels", set_names[index]));
    const rlc_kernels *kernels = NULL;
    const rlcore_status status = rlc_kernels_choose(context, &kernels);
    rlcore_context_destroy(context);
    if (!strcmp(set_names[index], plainest_kernel_set())) assert_ok(status);
    return kernels;
}

static const rlc_kernels *plainest_set(void)
{
    int32_t set = 0;
    while (!kernel_set(set)) set++;
    return kernel_set(set);
}

/* Random values, with NaN in all padding. */
static rlcore_tensor random_matrix(rlc_random *random, int32_t rows, int32_t columns)
{
    rlcore_tensor x = {.rows = rows, .columns = columns, .stride = rlc_stride_for(columns)};
    const int64_t floats = rlc_tensor_span(&x) + RLC_LANES;
    x.data = rlc_alloc(NULL, floats, sizeof(float));
    assert_non_null(x.data);
    for (int64_t i = 0; i < floats; i++)
        x.data[i] = i / x.stride < rows && i % x.stride < columns ? 2 * rlc_random_float(random) - 1 : NAN;
    return x;
}

static rlcore_tensor copy_of(const rlcore_tensor *x)
{
    rlcore_tensor copy = *x;
    const int64_t floats = rlc_tensor_span(x) + RLC_LANES;
    copy.data = rlc_alloc(NULL, floats, sizeof(float));
    assert_non_null(copy.data);
    memcpy(copy.data, x->data, (size_t)floats * sizeof(float));
    return copy;
}

static void assert_padding_untouched(const rlcore_tensor *x)
{
    for (int64_t i = 0; i < rlc_tensor_span(x) + RLC_LANES; i++)
        if ((i / x->stride < x->rows && i % x->stride < x->columns) == (isnan(x->data[i]) != 0))
            fail_test("float %d of a [%d, %d] result is %g", (int)i, x->rows, x->columns, x->data[i]);
}

/* Mostly small, sometimes past several tiles and panels. */
static int32_t random_size(rlc_random *random)
{
    static const int32_t bounds[] = {2, 9, 20, 70, 150};
    return 1 + rlc_random_below(random, bounds[rlc_random_below(random, RLC_COUNT_OF(bounds))]);
}

/* Runs `compute` on a copy of `out` in each set. Checks padding, and that fused sets agree to the bit. */
static void in_every_set(const rlcore_tensor *out, void (*compute)(const rlc_kernels *, rlcore_tensor *, const void *),
                         const void *job)
{
    rlcore_tensor first = {0};
    for (int32_t set = 0; set < MOST_SETS; set++) {
        const rlc_kernels *kernels = kernel_set(set);
        if (!kernels) continue;
        rlcore_tensor result = copy_of(out);
        compute(kernels, &result, job);
        assert_padding_untouched(&result);
        if (!first.data) first = copy_of(&result);
        if (set < FUSED) assert_memory_equal(result.data, first.data, (size_t)rlc_tensor_span(out) * sizeof(float));
        rlc_free(NULL, result.data);
    }
    rlc_free(NULL, first.data);
}

/* ---- Products ---------------------------------------------------------------------------------------------------- */

static double exact_element(const rlc_product *p, int64_t i, int64_t j)
{
    double sum = p->start ? p->start[i * p->start_stride + j] : 0;
    for (int64_t k = 0; k < p->depth; k++)
        sum += (double)p->a[i * p->a_row + k * p->a_depth] *
               p->b[p->b_transposed ? j * p->b_stride + k : k * p->b_stride + j];
    if (p->gate && p->gate[i * p->c_stride + j] <= 0) return p->slope * sum;
    return p->rectify && sum < 0 ? p->slope * sum : sum;
}

static void check_product(const rlc_kernels *kernels, rlcore_tensor *c, const void *job)
{
    const rlc_product *asked = job;
    rlc_product p = *asked;
    if (p.start == p.c) p.start = c->data;
    p.c = c->data;
    kernels->sparse->gemm(&p);
    for (int32_t i = 0; i < p.rows; i++)
        for (int32_t j = 0; j < p.columns; j++) assert_near(rlc_tensor_row(c, i)[j], exact_element(asked, i, j), 1e-4);

    /* A row gives the same bits alone and with no zero skipped as in its batch. */
    const int32_t row = p.rows / 2;
    rlcore_tensor alone = copy_of(c);
    p = *asked;
    p.rows = 1;
    p.a += row * p.a_row;
    if (p.start) p.start += row * p.start_stride;
    if (p.gate) p.gate += row * p.c_stride;
    p.c = alone.data;
    kernels->product->gemm(&p);
    assert_memory_equal(alone.data, rlc_tensor_row(c, row), (size_t)p.columns * sizeof(float));
    rlc_free(NULL, alone.data);
}

/* Leaves zeros as a ReLU or a clipped loss does: scattered, in whole columns and in whole rows. */
static void thin_out(rlc_random *random, const rlcore_tensor *x)
{
    static const float densities[] = {1, 1, 0.6F, 0.1F};
    const float density = densities[rlc_random_below(random, RLC_COUNT_OF(densities))];
    const int32_t dead_columns = rlc_random_below(random, 3), dead_rows = rlc_random_below(random, 2);
    for (int32_t i = 0; i < x->rows; i++)
        for (int32_t j = 0; j < x->columns; j++)
            if (rlc_random_float(random) >= density || j % 4 < dead_columns || i % 5 < dead_rows)
                rlc_tensor_row(x, i)[j] = 0;
}

static void try_product(rlc_random *random, int32_t rows, int32_t columns, int32_t depth, int32_t layout)
{
    const bool a_transposed = layout == 1, b_transposed = layout == 2;
    const rlcore_tensor a = random_matrix(random, a_transposed ? depth : rows, a_transposed ? rows : depth);
    const rlcore_tensor b = random_matrix(random, b_transposed ? columns : depth, b_transposed ? depth : columns);
    const rlcore_tensor bias = random_matrix(random, 1, columns), c = random_matrix(random, rows, columns);
    const rlcore_tensor gate = random_matrix(random, rows, columns);
    thin_out(random, &a);
    thin_out(random, &b);
    const float *const starts[] = {NULL, bias.data, c.data};
    const int32_t start = rlc_random_below(random, 3), finish = rlc_random_below(random, 3);
    const rlc_product product = {
        .rows = rows,
        .columns = columns,
        .depth = depth,
        .a = a.data,
        .a_row = a_transposed ? 1 : a.stride,
        .a_depth = a_transposed ? a.stride : 1,
        .b = b.data,
        .b_stride = b.stride,
        .start = starts[start],
        .start_stride = start == 2 ? c.stride : 0,
        .c = c.data,
        .c_stride = c.stride,
        .b_transposed = b_transposed,
        .rectify = finish == 1,
        .gate = finish == 2 ? gate.data : NULL,
        .slope = rlc_random_below(random, 2) ? 0.25F : 0,
    };
    in_every_set(&c, check_product, &product);
    float *const blocks[] = {a.data, b.data, bias.data, c.data, gate.data};
    for (int32_t i = 0; i < RLC_COUNT_OF(blocks); i++) rlc_free(NULL, blocks[i]);
}

static void products_are_right_on_odd_shapes(void **state)
{
    (void)state;
    rlc_random random = rlc_random_seeded(1, 0);
    for (int32_t trial = 0; trial < 600; trial++) {
        const int32_t rows = random_size(&random), columns = random_size(&random), depth = random_size(&random);
        try_product(&random, rows, columns, depth, trial % 3);
    }
}

static void products_are_right_past_every_block_size(void **state)
{
    (void)state;
    rlc_random random = rlc_random_seeded(2, 0);
    for (int32_t trial = 0; trial < 12; trial++) {
        try_product(&random, 1 + trial, 400 + 5 * trial, 19, trial % 3);
        try_product(&random, 13 + trial, 17 + 7 * trial, 600 + trial, trial % 3);
        if (trial < 3) try_product(&random, 31, 530, 135, trial);
        if (trial < 3) try_product(&random, 390, 70, 131, trial);
        try_product(&random, 385 + trial, 1 + 7 * trial, 20, trial % 3);
    }
}

static void products_are_right_on_whole_strips(void **state)
{
    (void)state;
    static const int32_t sides[] = {1, 2, 3, 4, 50, 64, 64, 128, 150};
    rlc_random random = rlc_random_seeded(7, 0);
    for (int32_t trial = 0; trial < 150; trial++) {
        const int32_t rows = sides[rlc_random_below(&random, RLC_COUNT_OF(sides))];
        const int32_t depth = sides[rlc_random_below(&random, RLC_COUNT_OF(sides))];
        try_product(&random, rows, sides[4 + trial % 5], depth, trial % 3);
    }
    for (int32_t trial = 0; trial < 6; trial++) {
        try_product(&random, 20, 256, 300, trial % 3);
        try_product(&random, 300, 256, 20, trial % 3);
    }
}

static void check_transpose(const rlc_kernels *kernels, rlcore_tensor *out, const void *job)
{
    const rlcore_tensor *x = job;
    kernels->product->transpose(x->rows, x->columns, x->data, x->stride, out->data, out->stride);
    for (int32_t i = 0; i < x->rows; i++)
        for (int32_t j = 0; j < x->columns; j++) assert_near(rlc_tensor_row(out, j)[i], rlc_tensor_row(x, i)[j], 0);
}

/* ---- Rows -------------------------------------------------------------------------------------------------------- */

static rlc_matrix matrix_of(const rlcore_tensor *x)
{
    return (rlc_matrix){x->data, x->rows, x->columns, x->stride};
}

/* `out` is [1, 1], [rows, 1] or [1, columns], which says what is summed. */
static void check_sums(const rlc_kernels *kernels, rlcore_tensor *out, const void *job)
{
    const rlcore_tensor *x = job;
    const rlc_matrix matrix = matrix_of(x);
    const int32_t count = out->rows * out->columns;
    double want[200];
    for (int32_t k = 0; k < RLC_COUNT_OF(want); k++) want[k] = k < count ? out->data[k] : 0;
    for (int32_t i = 0; i < x->rows; i++)
        for (int32_t j = 0; j < x->columns; j++)
            want[(out->rows > 1 ? i : 0) + (out->columns > 1 ? j : 0)] += rlc_tensor_row(x, i)[j];
    if (count == 1)
        *out->data += kernels->rows->sum(&matrix);
    else
        (out->rows > 1 ? kernels->rows->sum_each_row : kernels->rows->sum_each_column)(&matrix, out->data, true);
    for (int32_t k = 0; k < count; k++) assert_near(out->data[k], want[k], 1e-3);
}

/* Repeats `job` to fill `out`, then adds it once more. */
static void check_repeat(const rlc_kernels *kernels, rlcore_tensor *out, const void *job)
{
    const rlcore_tensor *x = job;
    const rlc_matrix source = {x->data, out->rows, out->columns, x->rows == 1 ? 0 : x->stride};
    kernels->rows->copy(&source, x->columns == 1, out->data, out->stride, false);
    kernels->rows->copy(&source, x->columns == 1, out->data, out->stride, true);
    for (int32_t i = 0; i < out->rows; i++)
        for (int32_t j = 0; j < out->columns; j++)
            assert_near(rlc_tensor_row(out, i)[j], 2 * rlc_tensor_row(x, i % x->rows)[j % x->columns], 0);
}

/* The values are checked against PyTorch and by finite differences; this is for padding and bits. */
static void run_layer_norm(const rlc_kernels *kernels, rlcore_tensor *out, const void *job)
{
    const rlcore_tensor *x = job;
    float means[200], inverse_deviations[200];
    const rlc_layer_norm norm = {matrix_of(x), x->data, means, inverse_deviations};
    kernels->rows->layer_norm(&norm, x->data, 0.01F, out->data);
    kernels->rows->layer_norm_back_to_x(&norm, x->data, out->data, true);
    kernels->rows->layer_norm_back_to_weight(&norm, x->data, out->data, true);
}

static void row_kernels_are_right_on_odd_shapes(void **state)
{
    (void)state;
    rlc_random random = rlc_random_seeded(3, 0);
    for (int32_t trial = 0; trial < 200; trial++) {
        const int32_t rows = random_size(&random), columns = random_size(&random);
        const int32_t flipped_rows = columns, flipped_columns = rows;
        const rlcore_tensor x = random_matrix(&random, rows, columns),
                            flipped = random_matrix(&random, flipped_rows, flipped_columns);
        in_every_set(&flipped, check_transpose, &x);
        in_every_set(&x, run_layer_norm, &x);
        for (int32_t kept = 0; kept < 4; kept++) {
            const rlcore_tensor part = random_matrix(&random, kept & 1 ? rows : 1, kept & 2 ? columns : 1);
            if (kept < 3) in_every_set(&part, check_sums, &x);
            in_every_set(&x, check_repeat, &part);
            rlc_free(NULL, part.data);
        }
        rlc_free(NULL, x.data);
        rlc_free(NULL, flipped.data);
    }
}

/* ---- Functions of elements --------------------------------------------------------------------------------------- */

enum { SAMPLES = 8192 };

static void run_function(rlc_elementwise_kernel *kernel, const float *a, const float *b, float *out)
{
    const rlc_elements elements = {.count = SAMPLES, .a = a, .b = b, .gradient = a, .out = out, .p = 0.25F, .q = 1.5F};
    const rlc_float_mode host_mode = rlc_float_enter();
    kernel(&elements);
    rlc_float_leave(host_mode);
}

static double exact_sigmoid(double x)
{
    return 1 / (1 + exp(-x));
}

static double exact_log_tanh_slope(double x)
{
    return -2 * log(cosh(x));
}

static void functions_are_within_a_few_last_places(void **state)
{
    (void)state;
    /* Inputs have sizes from 2^lowest to `highest`. The error allowed is 4e-7 (|exact| + floor). */
    static const struct {
        rlc_function function;
        bool positive;
        double (*exact)(double);
        double lowest, highest, floor;
    } functions[] = {
        {RLC_FUNCTION_EXP, false, exp, -20, 86, 0},
        {RLC_FUNCTION_TANH, false, tanh, -40, 100, 0},
        {RLC_FUNCTION_SIGMOID, false, exact_sigmoid, -20, 80, 0},
        {RLC_FUNCTION_LOG, true, log, -10, 1e9, 0},
        {RLC_FUNCTION_LOG_TANH_SLOPE, false, exact_log_tanh_slope, -10, 100, 1},
    };
    static float x[SAMPLES], y[SAMPLES];
    rlc_random random = rlc_random_seeded(4, 0);
    for (int32_t f = 0; f < RLC_COUNT_OF(functions); f++) {
        for (int32_t i = 0; i < SAMPLES; i++) {
            const double size = exp2(functions[f].lowest +
                                     (log2(functions[f].highest) - functions[f].lowest) * rlc_random_double(&random));
            x[i] = (float)(functions[f].positive || i % 2 ? size : -size);
        }
        for (int32_t set = 0; set < MOST_SETS; set++) {
            const rlc_kernels *kernels = kernel_set(set);
            if (!kernels) continue;
            run_function(kernels->elementwise->of[functions[f].function].forward, x, x, y);
            for (int32_t i = 0; i < SAMPLES; i++) {
                const double want = functions[f].exact(x[i]);
                assert_near(y[i], want, 4e-7 * (fabs(want) + functions[f].floor));
            }
        }
    }
}

static rlc_elementwise_kernel *function_kernel(const rlc_kernels *kernels, int32_t function, int32_t which)
{
    return which == 0 ? kernels->elementwise->of[function].forward
                      : kernels->elementwise->of[function].backward[which - 1];
}

static void functions_have_the_same_bits_in_every_fused_set(void **state)
{
    (void)state;
    static const float edges[] = {0,   -0.0F, 1,     -1,         0.25F,    1e-39F,    88.7F, 89,
                                  -87, -104,  1e30F, RLC_MASKED, INFINITY, -INFINITY, NAN};
    const int32_t count = RLC_COUNT_OF(edges);
    static float a[SAMPLES], b[SAMPLES], want[SAMPLES], got[SAMPLES];
    rlc_random random = rlc_random_seeded(5, 0);
    for (int32_t i = 0; i < SAMPLES; i++) {
        a[i] = i < count * count ? edges[i / count] : 24 * rlc_random_float(&random) - 12;
        b[i] = i < count * count ? edges[i % count] : 24 * rlc_random_float(&random) - 12;
    }
    for (int32_t k = 0; k < 3 * RLC_FUNCTION_COUNT; k++) {
        if (!function_kernel(plainest_set(), k / 3, k % 3)) continue;
        run_function(function_kernel(plainest_set(), k / 3, k % 3), a, b, want);
        for (int32_t set = 1; set < FUSED; set++) {
            if (!kernel_set(set)) continue;
            run_function(function_kernel(kernel_set(set), k / 3, k % 3), a, b, got);
            for (int32_t i = 0; i < SAMPLES; i++)
                if (isnan(want[i]) ? !isnan(got[i]) : got[i] != want[i] || !signbit(got[i]) != !signbit(want[i]))
                    fail_test("kernel %d of (%g, %g) is %a in %s, but %a in %s", k, a[i], b[i], got[i], set_names[set],
                              want[i], plainest_kernel_set());
        }
        /* Whatever the function, NaN must not turn into a number. */
        if (k % 3 == 0) assert_true(isnan(want[(count - 1) * count + 2]));
    }
}

/* ---- Choosing a set ---------------------------------------------------------------------------------------------- */

static void a_context_overrides_the_variable(void **state)
{
    (void)state;
    const char *name;
    const char *plainest = plainest_kernel_set();
    char capitalised[16];
    (void)snprintf(capitalised, sizeof capitalised, "%c%s", toupper(plainest[0]), plainest + 1);
    set_variable("RLCORE_KERNELS", capitalised);
    assert_ok(rlcore_context_kernels(NULL, &name));
    assert_string_equal(name, plainest);

    rlcore_config *config;
    rlcore_agent *agent, *loaded;
    static char saved[1 << 16];
    int64_t size;
    assert_ok(rlcore_config_create(NULL, "dqn", &config));
    assert_ok(rlcore_config_set_many(config, "observation_shape=2 discrete_actions=2 hidden=4"));
    assert_ok(rlcore_agent_create(NULL, config, &agent));
    assert_ok(rlcore_agent_save_memory(agent, 0, saved, sizeof saved, &size));
    rlcore_agent_destroy(agent);
    rlcore_config_destroy(config);

    set_variable("RLCORE_KERNELS", "avx3");
    assert_refused(rlcore_agent_load_memory(NULL, saved, size, &loaded), RLCORE_ERROR_ARGUMENT, "RLCORE_KERNELS");
    assert_refused(rlcore_context_kernels(NULL, &name), RLCORE_ERROR_ARGUMENT, "RLCORE_KERNELS");
    rlcore_tape *tape;
    assert_refused(rlcore_tape_create(NULL, &tape), RLCORE_ERROR_ARGUMENT, "avx3");
    assert_string_equal(plainest_set()->name, plainest);

    set_variable("RLCORE_KERNELS", "auto");
    int32_t fastest = MOST_SETS - 2; /* `unfused` is the last resort */
    while (fastest > 0 && !kernel_set(fastest)) fastest--;
    assert_ok(rlcore_context_kernels(NULL, &name));
    assert_string_equal(name, set_names[fastest]);
    assert_refused(rlcore_context_kernels(NULL, NULL), RLCORE_ERROR_ARGUMENT, "name is NULL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_are_right_on_odd_shapes),
        cmocka_unit_test(products_are_right_past_every_block_size),
        cmocka_unit_test(products_are_right_on_whole_strips),
        cmocka_unit_test(row_kernels_are_right_on_odd_shapes),
        cmocka_unit_test(functions_are_within_a_few_last_places),
        cmocka_unit_test(functions_have_the_same_bits_in_every_fused_set),
        cmocka_unit_test(a_context_overrides_the_variable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
