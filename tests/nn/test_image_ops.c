/* Convolution and max-pool on seeded odd shapes, against plain loops and finite differences. */
#include "nn/fixtures.h"

#include "tensor/layers/image.h"

enum { X, WEIGHT, BIAS, ADDEND, TENSORS, TRIALS = 24, IMAGES = 2 };

/* A convolution or, with no filters, a max-pool. */
typedef struct trial {
    rlc_window window;
    int32_t filters, count;
    bool rectify;
    rlcore_tensor *tensors[TENSORS];
} trial;

/* The image's values differ by at least STEP * 4, and none is near zero, so that a step crosses no kink. */
#define STEP (1.0F / 256)

static void fill_image(rlcore_tensor *x, const rlc_window *w, rlc_random *random)
{
    const int32_t pixels = w->height * w->width;
    for (int32_t k = 0; k < x->rows * w->channels; k++) {
        float *plane = rlc_tensor_row(x, k / w->channels) + k % w->channels;
        for (int32_t i = 0; i < pixels; i++) {
            const int32_t other = rlc_random_below(random, i + 1);
            plane[i * w->channels] = plane[other * w->channels];
            plane[other * w->channels] = 2 * STEP * (float)(2 * i + 1 - (pixels & ~1));
        }
    }
}

static trial make_trial(rlcore_context *context, int32_t number)
{
    static const int32_t widths[] = {1, 3, 8, 16, 19, 32, 40, 70};
    rlc_random random = rlc_random_seeded(3, (uint64_t)number);
    trial t = {.window = {.kernel = 1 + rlc_random_below(&random, 4), .same = number & 1}, .rectify = number & 2};
    rlc_window *w = &t.window;
    w->stride = 1 + rlc_random_below(&random, 3);
    w->channels = widths[rlc_random_below(&random, RLC_COUNT_OF(widths) - 1)];
    w->height = (w->same ? 1 : w->kernel) + rlc_random_below(&random, 6);
    w->width = (w->same ? 1 : w->kernel) + rlc_random_below(&random, 7);
    t.filters = number % 3 ? widths[(number + number / 8) % RLC_COUNT_OF(widths)] : 0;
    assert_ok(rlc_window_fit(w, t.filters ? t.filters : w->channels));
    t.tensors[t.count++] = make_tensor(context, IMAGES, rlc_window_inputs(w), NULL);
    fill_image(t.tensors[X], w, &random);
    if (!t.filters) return t;
    t.tensors[t.count++] = random_tensor(context, &random, rlc_window_taps(w), t.filters);
    t.tensors[t.count++] = random_tensor(context, &random, 1, t.filters);
    if (number & 4) t.tensors[t.count++] = random_tensor(context, &random, IMAGES, rlc_window_positions(w) * t.filters);
    return t;
}

static void destroy_trial(const trial *t)
{
    for (int32_t i = 0; i < t->count; i++) rlcore_tensor_destroy(t->tensors[i]);
}

static rlcore_tensor *record(rlcore_tape *tape, void *user)
{
    const trial *t = user;
    rlcore_tensor *const *x = t->tensors;
    const rlc_window *w = &t->window;
    if (!t->filters) return rlcore_op_max_pool(tape, x[X], w->height, w->width, w->kernel, w->stride, w->same);
    return rlc_op_convolve(tape, x[X], x[WEIGHT], x[BIAS], x[ADDEND],
                           &(rlc_convolution){*w, .rectify_input = t->rectify});
}

static double expected(const trial *t, int32_t image, int32_t column)
{
    const rlc_window *w = &t->window;
    const int32_t depth = t->filters ? t->filters : w->channels, position = column / depth, out = column % depth;
    double sum = 0, most = -INFINITY;
    for (int32_t tap = 0; tap < rlc_window_taps(w); tap++) {
        const int32_t channel = tap % w->channels, place = tap / w->channels;
        const int32_t i = position / w->out_width * w->stride + place / w->kernel - w->top;
        const int32_t j = position % w->out_width * w->stride + place % w->kernel - w->left;
        if (i < 0 || i >= w->height || j < 0 || j >= w->width) continue;
        const double value = rlc_tensor_row(t->tensors[X], image)[(i * w->width + j) * w->channels + channel];
        if (channel == out && value > most) most = value;
        if (t->filters && (value > 0 || !t->rectify)) sum += value * rlc_tensor_row(t->tensors[WEIGHT], tap)[out];
    }
    if (!t->filters) return most;
    return sum + t->tensors[BIAS]->data[out] +
           (t->tensors[ADDEND] ? rlc_tensor_row(t->tensors[ADDEND], image)[column] : 0);
}

/* Every set has the same bits, as the next test shows, so one of them is enough here. */
static void ops_match_plain_loops_and_finite_differences(void **state)
{
    (void)state;
    rlcore_tape *tape = make_tape(NULL);
    for (int32_t number = 0; number < TRIALS; number++) {
        trial t = make_trial(NULL, number);
        assert_gradients(tape, record, &t, t.tensors, t.count, STEP, 3e-3);
        const rlcore_tensor *y = record(tape, &t);
        for (int32_t i = 0; i < IMAGES; i++)
            for (int32_t j = 0; j < y->columns; j++) assert_near(rlc_tensor_row(y, i)[j], expected(&t, i, j), 2e-5);
        destroy_trial(&t);
    }
    rlcore_tape_destroy(tape);
}

static uint64_t hash_trials(rlcore_context *context)
{
    rlc_hasher hasher = rlc_hasher_start();
    rlcore_tape *tape = make_tape(context);
    for (int32_t number = 0; number < 4 * TRIALS; number++) {
        trial t = make_trial(context, number);
        assert_ok(rlcore_tape_reset(tape));
        rlcore_tensor *y = record(tape, &t);
        assert_ok(rlcore_tape_backward(tape, weighted_sum(tape, y)));
        hash_tensor(&hasher, y);
        for (int32_t i = 0; i < t.count; i++) hash_tensor(&hasher, t.tensors[i]);
        destroy_trial(&t);
    }
    rlcore_tape_destroy(tape);
    return hasher.hash;
}

static void ops_have_the_same_bits_on_every_set(void **state)
{
    (void)state;
    assert_same_on_every_set(hash_trials);
}

static void max_pool_passes_nan_on(void **state)
{
    (void)state;
    rlcore_tape *tape = make_tape(NULL);
    for (int32_t at = 0; at < 4; at++) {
        float image[] = {1, 2, 3, 4};
        image[at] = NAN;
        assert_true(isnan(*rlcore_op_max_pool(tape, rlc_op_load(tape, 1, 4, image), 2, 2, 2, 1, 0)->data));
    }
    rlcore_tape_destroy(tape);
}

static void bad_input_is_refused(void **state)
{
    (void)state;
    rlcore_tape *tape = make_tape(NULL);
    rlcore_tensor *x = make_tensor(NULL, 1, 24, NULL), *w = make_tensor(NULL, 18, 5, NULL);
    rlcore_tensor *b = make_tensor(NULL, 1, 5, NULL);
    assert_non_null(rlcore_op_convolve(tape, x, w, b, 3, 4, 3, 1, RLCORE_PADDING_VALID));
    assert_op_refused(tape, rlcore_op_convolve(tape, x, w, b, 2, 6, 3, 1, 0), "2 by 6 is too small");
    assert_op_refused(tape, rlcore_op_convolve(tape, x, w, b, 5, 4, 3, 1, 0), "x has 24 columns");
    assert_op_refused(tape, rlcore_op_convolve(tape, x, w, b, 3, 4, 2, 1, 0), "weight is [18, 5], but must be [8, 5]");
    assert_op_refused(tape, rlcore_op_convolve(tape, x, w, x, 3, 4, 3, 1, 0), "bias is [1, 24]");
    assert_op_refused(tape, rlcore_op_convolve(tape, b, b, b, 1, 5, 1, 1, 0), "three different tensors");
    assert_op_refused(tape, rlcore_op_convolve(tape, x, NULL, b, 3, 4, 3, 1, 0), "NULL");
    assert_op_refused(tape, rlcore_op_convolve(tape, x, w, b, 3, 4, 3, 0, 0), "stride is 0");
    assert_op_refused(tape, rlcore_op_convolve(tape, x, w, b, 3, 4, 3, 1, 2), "padding is 2");
    assert_op_refused(tape, rlcore_op_max_pool(tape, x, 0, 4, 3, 1, 0), "height is 0");
    assert_op_refused(tape, rlcore_op_max_pool(tape, x, 3, INT32_MAX, 3, 1, 0), "width is");
    assert_op_refused(tape, rlcore_op_max_pool(tape, x, 3, 4, INT32_MAX, 1, 1), "kernel is");
    assert_op_refused(tape, rlcore_op_channels_last(tape, x, 5), "channels is 5");
    assert_op_refused(tape, rlcore_op_channels_first(tape, x, 0), "channels is 0");
    assert_null(rlcore_op_max_pool(NULL, x, 3, 4, 3, 1, 0));
    rlcore_tensor_destroy(x);
    rlcore_tensor_destroy(w);
    rlcore_tensor_destroy(b);
    rlcore_tape_destroy(tape);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ops_match_plain_loops_and_finite_differences),
        cmocka_unit_test(ops_have_the_same_bits_on_every_set),
        cmocka_unit_test(max_pool_passes_nan_on),
        cmocka_unit_test(bad_input_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
