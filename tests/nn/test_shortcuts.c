/* The faster ways through wide ReLU layers and convolutions give what the plain ones do. */
#include "nn/fixtures.h"

#include "tensor/ops/split.h"

/* ---- Splitting --------------------------------------------------------------------------------------------------- */

enum { ROWS = 60, FEW_ROWS = 20, LAYERS = 3, FIRST_WIDTH = 80, SECOND_WIDTH = 128, MOST_OUTPUTS = 4 };

typedef struct stack {
    rlcore_tensor *x, *parameters[2 * LAYERS];
    float outputs[ROWS * MOST_OUTPUTS];
    bool split;
} stack;

/* Inputs near one point leave most units always on or always off. */
static stack make_stack(rlcore_context *context, int32_t inputs, int32_t outputs)
{
    rlc_random random = rlc_random_seeded(4, (uint64_t)inputs);
    stack s = {.x = random_tensor(context, &random, ROWS, inputs)};
    for (int32_t i = 0; i < ROWS * inputs; i++) s.x->data[i] = 0.5F + 0.4F * s.x->data[i];
    const int32_t shapes[][2] = {{inputs, FIRST_WIDTH}, {1, FIRST_WIDTH},        {FIRST_WIDTH, SECOND_WIDTH},
                                 {1, SECOND_WIDTH},     {outputs, SECOND_WIDTH}, {1, outputs}};
    for (int32_t i = 0; i < 2 * LAYERS; i++)
        s.parameters[i] = random_tensor(context, &random, shapes[i][0], shapes[i][1]);
    return s;
}

static void destroy_stack(const stack *s)
{
    rlcore_tensor_destroy(s->x);
    for (int32_t i = 0; i < 2 * LAYERS; i++) rlcore_tensor_destroy(s->parameters[i]);
}

/* Adds the gradients of half the sum of the squared outputs, `rows` rows at a time. */
static void run_stack(rlcore_context *context, stack *s, int32_t rows)
{
    rlcore_tape *tape = make_tape(context);
    for (int32_t first = 0; first < ROWS; first += rows) {
        assert_ok(rlcore_tape_reset(tape));
        rlcore_tensor *x = rlc_op_load(tape, rows, s->x->columns, rlc_tensor_row(s->x, first));
        x = rlc_op_dense(tape, x, s->parameters[0], s->parameters[1], RLC_RELU, 0);
        x = rlc_op_dense(tape, x, s->parameters[2], s->parameters[3], RLC_RELU, 0);
        rlcore_tensor *y = rlc_op_dense(tape, x, s->parameters[4], s->parameters[5], RLC_IDENTITY, 0);
        assert_ok(rlcore_tensor_read(y, rows * y->columns, s->outputs + (ptrdiff_t)first * y->columns));
        assert_ok(rlcore_tape_backward(
            tape, rlcore_op_affine(tape, rlcore_op_sum(tape, rlcore_op_square(tape, y)), 0.5F, 0)));
        s->split = rlc_gradient_is_split(x);
    }
    rlcore_tape_destroy(tape);
}

static void assert_close(const float *got, const float *want, int64_t count)
{
    float largest = 0;
    for (int64_t i = 0; i < count; i++) largest = fmaxf(largest, fabsf(want[i]));
    assert_true(largest > 0);
    for (int64_t i = 0; i < count; i++) assert_near(got[i], want[i], 1e-5 * largest);
}

static void split_layers_match_plain_ones(void **state)
{
    (void)state;
    for (int32_t rank = 1; rank <= RLC_MOST_RANK; rank++) {
        const int32_t outputs = RLC_MOST_RANK + 1 - rank;
        stack split = make_stack(NULL, rank, outputs), plain = make_stack(NULL, rank, outputs);
        for (int32_t pass = 0; pass < 2; pass++) { /* the second adds */
            run_stack(NULL, &split, ROWS);
            run_stack(NULL, &plain, FEW_ROWS);
            assert_true(split.split && !plain.split);
            assert_memory_not_equal(split.outputs, plain.outputs, sizeof split.outputs); /* it took the other way */
            assert_close(split.outputs, plain.outputs, (int64_t)ROWS * outputs);
            for (int32_t i = 0; i < 2 * LAYERS; i++)
                assert_close(split.parameters[i]->gradient, plain.parameters[i]->gradient,
                             rlc_tensor_span(plain.parameters[i]));
        }
        destroy_stack(&split);
        destroy_stack(&plain);
    }
}

static void record_two_heads(rlcore_network *network, rlcore_tape *tape, int32_t rows, const float *values)
{
    assert_ok(rlcore_tape_reset(tape));
    const rlc_network_input input = {.features = rlc_op_load(tape, rows, 2, values)};
    const rlc_network_output output = rlc_network_forward(network, tape, &input, false);
    rlcore_tensor *mixed = rlcore_op_multiply(tape, rlcore_op_exp(tape, output.heads[1]), output.heads[0]);
    assert_ok(rlcore_tape_backward(tape, rlcore_op_sum(tape, mixed)));
}

/* Few rows at a time neither split nor join. */
static rlcore_network *two_headed_gradients(int32_t rows)
{
    const rlc_network_spec spec = {.body = {.hidden = {2, {FIRST_WIDTH, SECOND_WIDTH}}, .activation = RLC_RELU},
                                   .features = 2,
                                   .heads = {{"first", 1, 1}, {"second", 2, 1}},
                                   .trainable = true};
    const stack inputs = make_stack(NULL, spec.features, 1);
    rlc_random random = rlc_random_seeded(5, 0);
    rlcore_network *network;
    assert_ok(rlc_network_create(NULL, &spec, &network));
    assert_ok(rlc_network_initialise(network, &random));
    rlcore_tape *tape = make_tape(NULL);
    rlc_tape_begin_sizing(tape);
    record_two_heads(network, tape, rows, NULL);
    assert_ok(rlc_tape_end_sizing(tape));
    for (int32_t first = 0; first < ROWS; first += rows)
        record_two_heads(network, tape, rows, rlc_tensor_row(inputs.x, first));
    rlcore_tape_destroy(tape);
    destroy_stack(&inputs);
    return network;
}

static void two_heads_that_run_as_one_match_plain_ones(void **state)
{
    (void)state;
    rlcore_network *joined = two_headed_gradients(ROWS), *plain = two_headed_gradients(FEW_ROWS);
    const rlc_parameters *got = rlc_network_parameters(joined), *want = rlc_network_parameters(plain);
    for (int32_t i = 0; i < want->count; i++)
        assert_close(got->tensors[i].gradient, want->tensors[i].gradient, rlc_tensor_span(&want->tensors[i]));
    rlcore_network_destroy(joined);
    rlcore_network_destroy(plain);
}

static uint64_t hash_split_stack(rlcore_context *context)
{
    rlc_hasher hasher = rlc_hasher_start();
    stack s = make_stack(context, 3, 2);
    run_stack(context, &s, ROWS);
    for (int32_t i = 0; i < 2 * LAYERS; i++) hash_tensor(&hasher, s.parameters[i]);
    destroy_stack(&s);
    return hasher.hash;
}

static void splitting_has_the_same_bits_on_every_set(void **state)
{
    (void)state;
    assert_same_on_every_set(hash_split_stack);
}

/* ---- Convolutions ------------------------------------------------------------------------------------------------ */

enum { IMAGES = 9, SIDE = 14 };

typedef struct trial {
    int32_t channels, filters, kernel, stride;
    bool same;
    float density; /* of x and of the result's gradient */
} trial;

static void thin_out(rlcore_tensor *x, rlc_random *random, float density)
{
    for (int64_t i = 0; i < rlc_tensor_span(x); i++)
        if (rlc_random_float(random) >= density) x->data[i] = 0;
}

/* Plain loops. `want` receives the result, and then the gradients of x and of the weight. */
static void convolve_plainly(const rlc_window *w, rlcore_tensor *const *t, const rlcore_tensor *dy,
                             rlcore_tensor *const *want)
{
    const int32_t filters = t[1]->columns;
    for (int32_t at = 0; at < IMAGES * dy->columns; at++) {
        const int32_t image = at / dy->columns, column = at % dy->columns, position = column / filters,
                      f = column % filters;
        const float gradient = rlc_tensor_row(dy, image)[column];
        float sum = t[2]->data[f];
        for (int32_t tap = 0; tap < rlc_window_taps(w); tap++) {
            const int32_t i = position / w->out_width * w->stride + tap / w->channels / w->kernel - w->top;
            const int32_t j = position % w->out_width * w->stride + tap / w->channels % w->kernel - w->left;
            if (i < 0 || i >= SIDE || j < 0 || j >= SIDE) continue;
            const int32_t pixel = (i * SIDE + j) * w->channels + tap % w->channels;
            sum += rlc_tensor_row(t[0], image)[pixel] * rlc_tensor_row(t[1], tap)[f];
            rlc_tensor_row(want[1], image)[pixel] += gradient * rlc_tensor_row(t[1], tap)[f];
            rlc_tensor_row(want[2], tap)[f] += gradient * rlc_tensor_row(t[0], image)[pixel];
        }
        rlc_tensor_row(want[0], image)[column] = sum;
    }
}

static uint64_t run_trial(rlcore_context *context, trial each, bool checks)
{
    rlc_random random = rlc_random_seeded(5, 0);
    rlc_convolution layer = {.window = {each.channels, SIDE, SIDE, each.kernel, each.stride, .same = each.same}};
    const rlc_window *w = &layer.window;
    assert_ok(rlc_window_fit(&layer.window, each.filters));
    const int32_t outputs = rlc_window_positions(w) * each.filters, inputs = rlc_window_inputs(w),
                  taps = rlc_window_taps(w);
    rlcore_tensor *t[] = {
        random_tensor(context, &random, IMAGES, inputs),  random_tensor(context, &random, taps, each.filters),
        random_tensor(context, &random, 1, each.filters), random_tensor(context, &random, IMAGES, outputs),
        make_tensor(context, IMAGES, outputs, NULL),      make_tensor(context, IMAGES, inputs, NULL),
        make_tensor(context, taps, each.filters, NULL)};
    thin_out(t[0], &random, each.density);
    thin_out(t[3], &random, each.density);
    rlcore_tape *tape = make_tape(context);
    rlcore_tensor *y = rlc_op_convolve(tape, t[0], t[1], t[2], NULL, &layer);
    assert_ok(rlcore_tape_backward(tape, rlcore_op_sum(tape, rlcore_op_multiply(tape, y, t[3]))));
    if (checks) {
        convolve_plainly(w, t, t[3], t + 4);
        for (int32_t i = 0; i < IMAGES; i++) assert_close(rlc_tensor_row(y, i), rlc_tensor_row(t[4], i), outputs);
        assert_close(t[0]->gradient, t[5]->data, rlc_tensor_span(t[0]));
        assert_close(t[1]->gradient, t[6]->data, rlc_tensor_span(t[1]));
    }
    rlc_hasher hasher = rlc_hasher_start();
    for (int32_t i = 0; i < RLC_COUNT_OF(t); i++) {
        if (i < 4) hash_tensor(&hasher, t[i]);
        rlcore_tensor_destroy(t[i]);
    }
    rlcore_tape_destroy(tape);
    return hasher.hash;
}

/* At these densities some sets skip zeros, by rows or in groups, where others do not. */
static const trial trials[] = {{16, 64, 4, 2, false, 0.1F},
                               {32, 64, 2, 2, false, 0.45F},
                               {24, 64, 3, 2, true, 0.3F},
                               {4, 20, 3, 1, true, 0.1F},
                               {5, 7, 4, 1, false, 0.05F}};

static uint64_t hash_trials(rlcore_context *context)
{
    uint64_t hash = 0;
    for (int32_t i = 0; i < RLC_COUNT_OF(trials); i++) hash ^= run_trial(context, trials[i], false);
    return hash;
}

static void sparse_convolutions_match_plain_loops_on_every_set(void **state)
{
    (void)state;
    for (int32_t i = 0; i < RLC_COUNT_OF(trials); i++) run_trial(NULL, trials[i], true);
    assert_same_on_every_set(hash_trials);
}

static void bytes_read_in_place_match_their_floats(void **state)
{
    (void)state;
    enum { MOST_CHANNELS = 4, PLANE = SIDE * SIDE, FILTERS = 16 };
    static uint8_t bytes[IMAGES * MOST_CHANNELS][PLANE];
    const uint8_t *planes[IMAGES * MOST_CHANNELS];
    rlc_random random = rlc_random_seeded(6, 0);
    rlcore_tape *tape = make_tape(NULL);
    for (int32_t number = 0; number < 4; number++) {
        const int32_t channels = MOST_CHANNELS - number / 2;
        rlc_convolution layer = {.window = {channels, SIDE, SIDE, 3, 1, .same = number % 2}};
        assert_ok(rlc_window_fit(&layer.window, FILTERS));
        rlcore_tensor *x = make_tensor(NULL, IMAGES, PLANE * channels, NULL),
                      *bias = make_tensor(NULL, 1, FILTERS, NULL);
        for (int32_t i = 0; i < IMAGES * channels; i++) {
            planes[i] = bytes[i];
            for (int32_t j = 0; j < PLANE; j++) {
                bytes[i][j] = (uint8_t)rlc_random_below(&random, 256);
                rlc_tensor_row(x, i / channels)[j * channels + i % channels] = (float)bytes[i][j] * (1.0F / 255);
            }
        }
        rlc_hasher hashers[] = {rlc_hasher_start(), rlc_hasher_start()};
        for (int32_t in_place = 0; in_place < 2; in_place++) {
            rlc_random same = random;
            rlcore_tensor *weight = random_tensor(NULL, &same, rlc_window_taps(&layer.window), FILTERS);
            rlcore_tensor *y =
                in_place ? rlc_op_convolve_bytes(tape, (rlc_byte_images){IMAGES, planes}, weight, bias, &layer)
                         : rlc_op_convolve(tape, x, weight, bias, NULL, &layer);
            assert_ok(rlcore_tape_backward(tape, rlcore_op_sum(tape, rlcore_op_square(tape, y))));
            hash_tensor(&hashers[in_place], weight);
            assert_ok(rlcore_tape_reset(tape));
            rlcore_tensor_destroy(weight);
        }
        assert_int_equal(hashers[0].hash, hashers[1].hash);
        rlcore_tensor_destroy(x);
        rlcore_tensor_destroy(bias);
    }
    rlcore_tape_destroy(tape);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(split_layers_match_plain_ones),
        cmocka_unit_test(two_heads_that_run_as_one_match_plain_ones),
        cmocka_unit_test(splitting_has_the_same_bits_on_every_set),
        cmocka_unit_test(sparse_convolutions_match_plain_loops_on_every_set),
        cmocka_unit_test(bytes_read_in_place_match_their_floats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
