/* A network gives the same outputs and gradients on a device as on the CPU. */
#include "device/tested.h"
#include "nn/device/placement.h"
#include "nn/fixtures.h"
#include "nn/layout.h"
#include "tensor/device/resident.h"

#include <stdio.h>
#include <string.h>

typedef struct trial {
    char settings[256];
    int32_t rows;
    bool bytes, frozen;
    double tolerance;
} trial;

typedef struct side {
    rlcore_network *network;
    rlcore_tape *tape;
    rlcore_tensor *image, *features, *outputs;
    uint8_t *bytes;
    const uint8_t **planes;
} side;

static void make_inputs(side *s, const trial *t)
{
    const rlc_network_spec *spec = &s->network->spec;
    const int64_t plane = (int64_t)spec->height * spec->width, planes = (int64_t)t->rows * spec->channels;
    rlc_random random = rlc_random_seeded(3, 0);
    if (spec->features) s->features = random_tensor(NULL, &random, t->rows, spec->features);
    if (planes && !t->bytes) {
        s->image = random_tensor(NULL, &random, t->rows, (int32_t)(plane * spec->channels));
        s->image->needs_gradient = false;
    } else if (planes) {
        s->bytes = malloc((size_t)(planes * plane));
        s->planes = (const uint8_t **)calloc((size_t)planes, sizeof *s->planes);
        for (int64_t i = 0; i < planes * plane; i++) s->bytes[i] = (uint8_t)rlc_random_below(&random, 256);
        for (int64_t i = 0; i < planes; i++) s->planes[i] = s->bytes + (planes - 1 - i) * plane;
    }
}

static void run_pass(side *s, const trial *t)
{
    assert_ok(rlcore_tape_reset(s->tape));
    rlc_network_input input = {s->image, {s->planes ? t->rows : 0, s->planes}, .features = s->features};
    const int32_t memory = 2 * s->network->spec.body.lstm_size;
    if (memory) input.memory = rlc_tape_blank(s->tape, t->rows, memory);
    if (memory && rlc_tape_live(s->tape)) memset(input.memory->data, 0, (size_t)rlc_tensor_span(input.memory) * 4);
    s->outputs = rlc_network_forward(s->network, s->tape, &input, t->frozen).heads[0];
    rlcore_tensor *errors = rlcore_op_square(s->tape, rlcore_op_affine(s->tape, s->outputs, 1, -1));
    assert_ok(rlcore_tape_backward(s->tape, rlcore_op_sum(s->tape, errors)));
}

/* The second pass adds to the gradients of the first. */
static side run_side(const trial *t, rlc_device *device)
{
    side s = {make_network(NULL, "outputs=3 %s", t->settings), .tape = make_tape(NULL)};
    make_inputs(&s, t);
    if (device) assert_ok(rlc_network_place(s.network, device));
    rlc_tape_begin_sizing_on(s.tape, device);
    run_pass(&s, t);
    assert_ok(rlc_tape_end_sizing(s.tape));
    run_pass(&s, t);
    run_pass(&s, t);
    assert_ok(rlc_resident_fetch(s.network->parameters.resident_gradients));
    return s;
}

static void free_side(const side *s)
{
    rlcore_tape_destroy(s->tape);
    rlcore_network_destroy(s->network);
    rlcore_tensor_destroy(s->image);
    rlcore_tensor_destroy(s->features);
    free(s->bytes);
    free((void *)s->planes);
}

static void assert_close(const trial *t, const char *what, const float *got, const float *want, int64_t count)
{
    double errors = 0, squares = 0;
    for (int64_t i = 0; i < count; i++) {
        errors += (double)(got[i] - want[i]) * (got[i] - want[i]);
        squares += (double)want[i] * want[i];
    }
    if (!(sqrt(errors) <= t->tolerance * sqrt(squares) + 1e-7))
        fail_test("%s is off by %g in %g, with %d rows of %s", what, sqrt(errors), sqrt(squares), t->rows, t->settings);
}

static void check_trial(rlc_device *device, const trial *t)
{
    const side want = run_side(t, NULL), got = run_side(t, device);
    assert_true(got.network->device_layers > 0);
    assert_close(t, "the output", got.outputs->data, want.outputs->data, 3 * (int64_t)t->rows);
    if (want.features)
        assert_close(t, "the features' gradient", got.features->gradient, want.features->gradient,
                     rlc_tensor_span(want.features));
    for (int32_t i = 0; i < want.network->parameters.count; i++) {
        const rlcore_tensor *ours = &got.network->parameters.tensors[i], *theirs = &want.network->parameters.tensors[i];
        assert_int_equal(ours->has_gradient, !t->frozen);
        assert_close(t, want.network->details[i].name, ours->gradient, theirs->gradient, rlc_tensor_span(ours));
    }
    free_side(&got);
    free_side(&want);
}

static int32_t between(rlc_random *random, int32_t low, int32_t high)
{
    return low + rlc_random_below(random, high - low + 1);
}

static void add_random_torso(rlc_random *random, rlc_text *text)
{
    rlc_text_append(text, " input_shape=%d,%d,%d extra_features=%d torso=", between(random, 1, 5),
                    between(random, 1, 23), between(random, 1, 23), between(random, 0, 1) * between(random, 1, 11));
    const int32_t stages = between(random, 0, 5) ? between(random, 1, 3) : 0;
    if (!stages) rlc_text_append(text, "deep");
    for (int32_t i = 0; i < stages; i++) {
        const int32_t filters = between(random, 1, 37), kernel = between(random, 1, 6), stride = between(random, 1, 3);
        rlc_text_append(text, "%s%dx%ds%d%s", i ? "," : "", filters, kernel, stride, between(random, 0, 2) ? "p" : "");
    }
}

static trial random_trial(rlc_random *random)
{
    static const char *const activations[] = {"relu", "leaky_relu", "tanh", "sigmoid"};
    trial t = {.rows = between(random, 1, 7), .tolerance = 1e-4};
    t.bytes = between(random, 0, 1);
    t.frozen = !between(random, 0, 3);
    rlc_text text = {.buffer = t.settings, .capacity = sizeof t.settings};
    const bool has_torso = between(random, 0, 3);
    if (has_torso) add_random_torso(random, &text);
    if (!has_torso) rlc_text_append(&text, " input_shape=%d", between(random, 1, 150));
    const int32_t layers = between(random, !has_torso, 2);
    rlc_text_append(&text, " hidden=");
    for (int32_t i = 0; i < layers; i++)
        rlc_text_append(&text, "%s%d", i ? "," : "", between(random, 0, 2) ? between(random, 4, 140) : 8);
    if (layers) rlc_text_append(&text, " activation=%s", activations[between(random, 0, 3)]);
    if (layers) rlc_text_append(&text, " layer_norm=%s", between(random, 0, 1) ? "true" : "false");
    if (!between(random, 0, 3)) rlc_text_append(&text, " lstm_size=%d", between(random, 1, 9));
    return t;
}

static void random_networks_match_the_cpu(void **device)
{
    rlc_random random = rlc_random_seeded(1, 0);
    for (int32_t checked = 0; checked < 120;) {
        const trial t = random_trial(&random);
        if (try_network(NULL, t.settings) && strstr(rlcore_last_error(), "too small")) continue;
        check_trial(*device, &t);
        checked++;
    }
}

/* Among this many values, some lie within rounding of a ReLU's or a pool's kink. */
#define KINKED 2e-3

static void images_that_travel_in_pieces_match_the_cpu(void **device)
{
    check_trial(*device, &(trial){"input_shape=2,140,150 torso=2x2p,3x3s3,2x5s5 hidden=9", 29, false, false, KINKED});
    check_trial(*device, &(trial){"input_shape=3,400,410 torso=2x8s8,2x5s5 hidden=9", 19, true, false, KINKED});
}

/* Only these reach the kernels for large batches, and they would take the fixture minutes. */
static void large_batches_match_the_cpu(void **device)
{
    if (!gpu_is_real()) skip();
    check_trial(*device, &(trial){"input_shape=4,84,84 torso=deep hidden=256", 301, true, false, KINKED});
    check_trial(*device, &(trial){"input_shape=4,84,84 torso=shallow hidden=512", 700, true, false, KINKED});
    check_trial(*device,
                &(trial){"input_shape=3,61,47 torso=21x5p,37x4s2p,7x1,9x2s3 hidden=", 333, false, false, KINKED});
    check_trial(*device, &(trial){"input_shape=70 hidden=1024,1000 layer_norm=true", 3001, false, false, KINKED});
}

static int open_device(void **device)
{
    return rlc_device_open(NULL, tested_table(), false, (rlc_device **)device);
}

static int close_device(void **device)
{
    rlc_device_close(*device);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_networks_match_the_cpu),
        cmocka_unit_test(images_that_travel_in_pieces_match_the_cpu),
        cmocka_unit_test(large_batches_match_the_cpu),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
