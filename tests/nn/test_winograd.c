/* On random shapes, Winograd's convolution gives what the direct one of a tape for acting does. */
#include "nn/fixtures.h"

#include <string.h>

enum { X, WEIGHT, BIAS, ADDEND, Y, TENSORS, MOST_IMAGES = 21, MOST_SIDE = 44, MOST_BYTE_CHANNELS = 4 };

typedef struct trial {
    rlc_convolution layer;
    int32_t seed, images, filters;
    bool bytes, adds;
} trial;

static int32_t draw(rlc_random *random, int32_t least, int32_t most)
{
    return least + (int32_t)rlc_random_below(random, (uint32_t)(most - least + 1));
}

/* Small images come in bundles, and large ones in bands. */
static trial draw_trial(int32_t seed)
{
    rlc_random random = rlc_random_seeded(7, (uint64_t)seed);
    const bool large = seed % 2;
    const int32_t stride = 1 << draw(&random, 0, 2), cells = draw(&random, 2, 3);
    const int32_t least = large ? MOST_SIDE - 5 : (cells + 5) * stride, most = large ? MOST_SIDE : (cells + 8) * stride;
    trial t = {.seed = seed, .images = large ? 9 : MOST_IMAGES, .filters = seed % 7 ? 16 * draw(&random, 1, 3) : 128};
    rlc_window *w = &t.layer.window;
    *w = (rlc_window){.kernel = cells * stride, .stride = stride, .same = stride == 1 && draw(&random, 0, 1)};
    w->channels = 16 / stride * draw(&random, 1, 2);
    w->height = draw(&random, least, most);
    w->width = draw(&random, least, most);
    assert_ok(rlc_window_fit(w, t.filters));
    t.bytes = w->channels <= MOST_BYTE_CHANNELS;
    t.layer.rectify_input = !t.bytes && draw(&random, 0, 1);
    t.adds = !t.bytes && seed % 3 == 0;
    if (seed % 3 == 1 && !large) {
        t.layer.pool = (rlc_window){t.filters, w->out_height, w->out_width, 3, 2, .same = true};
        assert_ok(rlc_window_fit(&t.layer.pool, t.filters));
    }
    return t;
}

/* Two passes, so that the second adds to the gradients. */
static void run_trial(rlcore_context *context, const trial *t, bool direct, rlcore_tensor **tensors)
{
    static uint8_t bytes[MOST_IMAGES * MOST_BYTE_CHANNELS][MOST_SIDE * MOST_SIDE];
    const uint8_t *planes[RLC_COUNT_OF(bytes)];
    rlc_random random = rlc_random_seeded(8, (uint64_t)t->seed);
    for (int32_t i = 0; t->bytes && i < RLC_COUNT_OF(bytes); i++) {
        planes[i] = bytes[i];
        for (size_t j = 0; j < sizeof *bytes; j++) bytes[i][j] = (uint8_t)draw(&random, 0, 255);
    }
    const int32_t outputs = rlc_window_positions(rlc_last_window(&t->layer)) * t->filters;
    tensors[X] = random_tensor(context, &random, t->images, rlc_window_inputs(&t->layer.window));
    tensors[WEIGHT] = random_tensor(context, &random, rlc_window_taps(&t->layer.window), t->filters);
    tensors[BIAS] = random_tensor(context, &random, 1, t->filters);
    tensors[ADDEND] = random_tensor(context, &random, t->images, outputs);
    tensors[Y] = make_tensor(context, t->images, outputs, NULL);
    rlcore_tape *tape;
    assert_ok(rlc_tape_create(context, direct, &tape));
    for (int32_t pass = 0; pass < 2; pass++) {
        assert_ok(rlcore_tape_reset(tape));
        rlcore_tensor *y = t->bytes ? rlc_op_convolve_bytes(tape, (rlc_byte_images){t->images, planes}, tensors[WEIGHT],
                                                            tensors[BIAS], &t->layer)
                                    : rlc_op_convolve(tape, tensors[X], tensors[WEIGHT], tensors[BIAS],
                                                      t->adds ? tensors[ADDEND] : NULL, &t->layer);
        assert_ok(rlcore_tape_backward(tape, weighted_sum(tape, y)));
        for (int32_t i = 0; i < t->images; i++)
            memcpy(rlc_tensor_row(tensors[Y], i), rlc_tensor_row(y, i), (size_t)outputs * sizeof(float));
    }
    rlcore_tape_destroy(tape);
}

static void assert_close(const float *got, const float *want, int64_t count)
{
    double error = 0, size = 0;
    for (int64_t i = 0; i < count; i++) {
        error += (double)(got[i] - want[i]) * (got[i] - want[i]);
        size += (double)want[i] * want[i];
    }
    assert_true(size > 0);
    assert_near(sqrt(error / size), 0, 1e-4);
}

static void it_matches_the_direct_convolution(void **state)
{
    (void)state;
    enum { TRIALS = 42 };
    int32_t transformed = 0;
    for (int32_t seed = 0; seed < TRIALS; seed++) {
        const trial t = draw_trial(seed);
        rlcore_tensor *got[TENSORS], *want[TENSORS];
        run_trial(NULL, &t, false, got);
        run_trial(NULL, &t, true, want);
        transformed +=
            memcmp((void *)got[Y]->data, (void *)want[Y]->data, (size_t)got[Y]->columns * sizeof(float)) != 0;
        assert_close(got[Y]->data, want[Y]->data, rlc_tensor_span(got[Y]));
        for (int32_t i = t.bytes ? WEIGHT : X; i <= (t.adds ? ADDEND : BIAS); i++)
            assert_close(got[i]->gradient, want[i]->gradient, rlc_tensor_span(got[i]));
        for (int32_t i = 0; i < TENSORS; i++) rlcore_tensor_destroy(got[i]), rlcore_tensor_destroy(want[i]);
    }
    assert_true(transformed >= TRIALS * 3 / 4); /* the rest overhang too far */
}

static uint64_t hash_trials(rlcore_context *context)
{
    rlc_hasher hasher = rlc_hasher_start();
    for (int32_t seed = 1; seed < 7; seed++) {
        const trial t = draw_trial(seed);
        rlcore_tensor *tensors[TENSORS];
        run_trial(context, &t, false, tensors);
        for (int32_t i = 0; i < TENSORS; i++) hash_tensor(&hasher, tensors[i]), rlcore_tensor_destroy(tensors[i]);
    }
    return hasher.hash;
}

static void it_has_the_same_bits_on_every_set(void **state)
{
    (void)state;
    assert_same_on_every_set(hash_trials);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_matches_the_direct_convolution),
        cmocka_unit_test(it_has_the_same_bits_on_every_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
