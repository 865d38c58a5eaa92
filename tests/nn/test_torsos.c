#include "nn/fixtures.h"
#include "support/allocator.h"

#include <string.h>

enum { ROWS = 3 };

static const struct {
    const char *settings;
    int32_t inputs;
} examples[] = {
    {"torso=shallow input_shape=2,36,44 extra_features=3", 2 * 36 * 44 + 3},
    {"torso=deep input_shape=3,11,14 lstm_size=4", 3 * 11 * 14},
    {"torso=5x3p,20X2S2 input_shape=10,5", 50},
};

static void assert_flat_size(const char *settings, int32_t size)
{
    rlcore_network *network = make_network(NULL, "hidden= %s", settings);
    int32_t count;
    assert_ok(rlcore_network_parameter_shape(network, "output.weight", NULL, &count));
    assert_int_equal(count, size);
    rlcore_network_destroy(network);
}

static void torsos_flatten_to_the_papers_sizes(void **state)
{
    (void)state;
    assert_flat_size("torso=shallow input_shape=4,84,84", 64 * 7 * 7);
    assert_flat_size("torso=Deep input_shape=4,84,84 extra_features=5", 32 * 11 * 11 + 5);
    assert_flat_size("torso=deep input_shape=1,1,1", 32);
    assert_flat_size("torso=16x3,32x3s2 input_shape=10,5", 32 * 3 * 1);
    assert_flat_size("torso=8x3s2p input_shape=2,10,5", 8 * 5 * 3);
    assert_flat_size("torso=NONE input_shape=2,10,5", 100);
}

typedef struct by_hand {
    rlcore_tape *tape;
    rlcore_tensor *next;
} by_hand;

static rlcore_tensor *convolved(by_hand *b, rlcore_tensor *x, int32_t side)
{
    b->next += 2;
    return rlcore_op_convolve(b->tape, x, b->next - 2, b->next - 1, side, side, 3, 1, RLCORE_PADDING_SAME);
}

/* The deep torso and an output layer, from the ops that the reference vectors check. */
static rlcore_tensor *deep_by_hand(by_hand *b, rlcore_tensor *x, int32_t side)
{
    rlcore_tape *tape = b->tape;
    x = rlcore_op_channels_last(tape, x, 2);
    for (int32_t stage = 0; stage < 3; stage++) {
        x = rlcore_op_max_pool(tape, convolved(b, x, side), side, side, 3, 2, RLCORE_PADDING_SAME);
        side = (side + 1) / 2;
        for (int32_t block = 0; block < 2; block++) {
            rlcore_tensor *inner = rlcore_op_relu(tape, convolved(b, rlcore_op_relu(tape, x), side));
            x = rlcore_op_add(tape, convolved(b, inner, side), x);
        }
    }
    return rlcore_op_linear(tape, rlcore_op_channels_first(tape, rlcore_op_relu(tape, x), 32), b->next, b->next + 1);
}

static void the_deep_torso_matches_its_parts(void **state)
{
    (void)state;
    enum { SIDE = 37 }; /* large enough for the backward pass to take several bands */
    rlcore_network *networks[2];
    rlcore_tensor *images[2], *outputs[2];
    rlcore_tape *tape = make_tape(NULL);
    for (int32_t i = 0; i < 2; i++) {
        rlc_random random = rlc_random_seeded(6, 0);
        networks[i] = make_network(NULL, "torso=deep input_shape=2,%d,%d hidden= outputs=4", SIDE, SIDE);
        images[i] = random_tensor(NULL, &random, 2, 2 * SIDE * SIDE);
    }
    const rlc_parameters *whole = rlc_network_parameters(networks[0]), *parts = rlc_network_parameters(networks[1]);
    outputs[0] = rlcore_network_forward(networks[0], tape, images[0]);
    outputs[1] = deep_by_hand(&(by_hand){tape, parts->tensors}, images[1], SIDE);
    assert_ok(rlcore_tape_backward(tape, weighted_sum(tape, rlcore_op_add(tape, outputs[0], outputs[1]))));
    assert_memory_equal(outputs[0]->data, outputs[1]->data, 8 * sizeof(float));
    assert_true(whole->gradients[0] != 0 && images[0]->gradient[0] != 0);
    for (int64_t i = 0; i < whole->span; i++) assert_near(whole->gradients[i], parts->gradients[i], 1e-6);
    for (int32_t i = 0; i < 2 * SIDE * SIDE; i++) assert_near(images[0]->gradient[i], images[1]->gradient[i], 1e-8);
    rlcore_tape_destroy(tape);
    for (int32_t i = 0; i < 2; i++) {
        rlcore_tensor_destroy(images[i]);
        rlcore_network_destroy(networks[i]);
    }
}

/* One filter of ones and one that picks a value, on two channels of 2 by 3. */
static void weights_and_flattening_are_in_pytorchs_order(void **state)
{
    (void)state;
    static const float image[] = {1, 2, 3, 4, 5, 6, 10, 20, 30, 40, 50, 60, 7};
    static const float filters[] = {1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 1, 0, 0};
    float identity[25] = {0}, got[5];
    for (int32_t i = 0; i < 5; i++) identity[6 * i] = 1;
    rlcore_network *network =
        make_network(NULL, "torso=2x2 input_shape=2,2,3 extra_features=1 hidden= outputs=5 initialiser=he");
    assert_ok(rlcore_network_write(network, "torso.0.weight", 16, filters));
    assert_ok(rlcore_network_write(network, "torso.0.bias", 2, (float[]){0, -25}));
    assert_ok(rlcore_network_write(network, "output.weight", 25, identity));
    rlcore_tape *tape = make_tape(NULL);
    assert_ok(rlcore_tensor_read(rlcore_network_forward(network, tape, rlcore_op_input(tape, 1, 13, image)), 5, got));
    assert_memory_equal(got, ((float[]){132, 176, 0, 5, 7}), sizeof got);
    rlcore_tape_destroy(tape);
    rlcore_network_destroy(network);
}

static uint64_t check_rows_alone_and_hash(rlcore_context *context)
{
    uint64_t hash = 0;
    rlcore_tape *tape = make_tape(context);
    for (int32_t k = 0; k < RLC_COUNT_OF(examples); k++) {
        rlc_random random = rlc_random_seeded(7, 0);
        rlcore_network *network = make_network(context, "%s hidden=24 outputs=2", examples[k].settings);
        rlcore_tensor *x = random_tensor(context, &random, ROWS, examples[k].inputs);
        assert_ok(rlcore_tape_reset(tape));
        rlcore_tensor *y = rlcore_network_forward(network, tape, x);
        assert_ok(rlcore_tape_backward(tape, weighted_sum(tape, y)));
        for (int32_t row = 0; row < ROWS; row++) {
            rlcore_tensor *alone = rlcore_op_input(tape, 1, x->columns, rlc_tensor_row(x, row));
            assert_memory_equal(rlcore_network_forward(network, tape, alone)->data, rlc_tensor_row(y, row),
                                2 * sizeof(float));
        }
        hash ^= hash_network(network);
        rlcore_tensor_destroy(x);
        rlcore_network_destroy(network);
    }
    rlcore_tape_destroy(tape);
    return hash;
}

static void bits_depend_on_neither_the_batch_nor_the_set(void **state)
{
    (void)state;
    assert_same_on_every_set(check_rows_alone_and_hash);
}

static rlcore_status learn_from_blank_rows(rlcore_network *network, rlcore_tape *tape, int32_t rows, int32_t inputs)
{
    static const float zeros[ROWS * 4096];
    RLC_TRY(rlcore_tape_reset(tape));
    rlcore_tensor *y = rlcore_network_forward(network, tape, rlcore_op_input(tape, rows, inputs, zeros));
    return rlcore_tape_backward(tape, rlcore_op_mean(tape, y));
}

static void a_sized_tape_never_allocates(void **state)
{
    (void)state;
    for (int32_t k = 0; k < RLC_COUNT_OF(examples); k++) {
        counting_allocator counter = {0};
        rlcore_context *context = counting_context(&counter);
        rlcore_network *network = make_network(context, "%s", examples[k].settings);
        rlcore_tape *tape = make_tape(context);
        rlc_tape_begin_sizing(tape);
        assert_ok(learn_from_blank_rows(network, tape, ROWS, examples[k].inputs));
        assert_ok(rlc_tape_end_sizing(tape));
        const int64_t calls = counter.calls;
        for (int32_t rows = 1; rows <= ROWS; rows++)
            assert_ok(learn_from_blank_rows(network, tape, rows, examples[k].inputs));
        assert_int_equal(counter.calls, calls);
        rlcore_tape_destroy(tape);
        rlcore_network_destroy(network);
        destroy_counting_context(context, &counter);
    }
}

static rlcore_status learn_on_a_new_tape(rlcore_context *context, void *network)
{
    rlcore_tape *tape;
    RLC_TRY(rlcore_tape_create(context, &tape));
    const rlcore_status status = learn_from_blank_rows(network, tape, ROWS, examples[1].inputs);
    rlcore_tape_destroy(tape);
    return status;
}

static void survives_each_refused_allocation(void **state)
{
    (void)state;
    rlcore_network *network = make_network(NULL, "%s", examples[1].settings);
    refuse_each_allocation(learn_on_a_new_tape, network);
    rlcore_network_destroy(network);
}

static void bad_torsos_are_refused(void **state)
{
    (void)state;
    static const char *const descriptions[] = {"shalow",       "16",   "16x",   "16x3,", ",16x3",
                                               "16x3, 8x3",    "0x3",  "16x65", "16x3s", "16x3ps2",
                                               "9999999999x3", "-1x3", "16x3s0"};
    rlcore_config *config;
    assert_ok(rlcore_network_config_create(NULL, &config));
    for (int32_t i = 0; i < RLC_COUNT_OF(descriptions); i++)
        assert_refused(rlcore_config_set(config, "torso", descriptions[i]), RLCORE_ERROR_ARGUMENT, "16x3p,32x3s2");
    char many[33 * 4];
    for (size_t at = 0; at < sizeof many; at += 4) memcpy(many + at, at + 4 < sizeof many ? "1x1," : "1x1", 4);
    assert_refused(rlcore_config_set(config, "torso", many), RLCORE_ERROR_ARGUMENT, "up to 32");
    assert_ok(rlcore_config_set(config, "torso", many + 4));
    rlcore_config_destroy(config);

    assert_refused(try_network(NULL, "torso=shallow input_shape=84,84,4"), RLCORE_ERROR_ARGUMENT,
                   "84 by 4 is too small for this torso, which needs at least 36 by 36");
    assert_refused(try_network(NULL, "torso=shallow input_shape=1,35,84"), RLCORE_ERROR_ARGUMENT, "too small");
    assert_refused(try_network(NULL, "torso=deep input_shape=4"), RLCORE_ERROR_ARGUMENT, "must be an image");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(torsos_flatten_to_the_papers_sizes),
        cmocka_unit_test(the_deep_torso_matches_its_parts),
        cmocka_unit_test(weights_and_flattening_are_in_pytorchs_order),
        cmocka_unit_test(bits_depend_on_neither_the_batch_nor_the_set),
        cmocka_unit_test(a_sized_tape_never_allocates),
        cmocka_unit_test(survives_each_refused_allocation),
        cmocka_unit_test(bad_torsos_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
