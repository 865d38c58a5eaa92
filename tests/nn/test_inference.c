/* Without a tape, alone or in a batch, a row gets the values that the tape gives it. */
#include "base/system/float_mode.h"
#include "nn/fixtures.h"
#include "nn/inference.h"

#include <string.h>

enum { NETWORKS = 150, MOST_ROWS = 9, MOST_SIDE = 300 };

/* Mostly near the edges of a vector, of a narrow layer and of a word of bits. */
static int32_t draw_side(rlc_random *random)
{
    static const int32_t edges[] = {2, 8, 16, 32, 48, 64, 128};
    const int32_t edge = rlc_random_below(random, RLC_COUNT_OF(edges) + 1);
    return edge < RLC_COUNT_OF(edges) ? edges[edge] - 1 + rlc_random_below(random, 3)
                                      : 1 + rlc_random_below(random, MOST_SIDE);
}

static rlcore_network *draw_network(rlcore_context *context, rlc_random *random)
{
    rlc_network_spec spec = {
        .body = {.activation = rlc_random_below(random, RLC_IDENTITY), .leaky_slope = 0.25},
        .features = draw_side(random),
        .heads = {{"first", draw_side(random), 1}, {"second", draw_side(random), 1}},
        .free_name = "free",
        .free_size = rlc_random_below(random, 4),
        .free_value = 7,
    };
    spec.body.hidden.count = rlc_random_below(random, 4);
    for (int32_t i = 0; i < spec.body.hidden.count; i++) spec.body.hidden.at[i] = draw_side(random);
    rlcore_network *network;
    assert_ok(rlc_network_create(context, &spec, &network));
    assert_ok(rlc_network_initialise(network, random));
    assert_true(rlc_inference_suits(network));
    return network;
}

static void assert_row(const float *got, const rlc_network_output *want, int32_t heads, int32_t row)
{
    for (int32_t head = 0; head < heads; head++)
        for (int32_t i = 0; i < want->heads[head]->columns; i++)
            assert_near(*got++, rlc_tensor_row(want->heads[head], row)[i], 0);
    for (int32_t i = 0; want->free && i < want->free->columns; i++) assert_near(*got++, 7, 0);
}

static void compare_on(rlcore_context *context)
{
    static float outputs[MOST_ROWS * (2 * MOST_SIDE + 3) + RLC_LANES];
    rlc_random random = rlc_random_seeded(5, 0);
    rlcore_tape *tape = make_tape(context);
    const rlc_float_mode host_mode = rlc_float_enter();
    for (int32_t i = 0; i < NETWORKS; i++) {
        rlcore_network *network = draw_network(context, &random);
        const int32_t heads = 1 + i % 2, rows = 2 + rlc_random_below(&random, MOST_ROWS - 1);
        rlc_inference inference;
        assert_ok(
            rlc_inference_init(&inference, context, network, heads, rows, rlc_network_spec_of(network)->features, 0));
        rlcore_tensor *input = &inference.features;
        for (int64_t at = 0; at < rlc_tensor_span(input); at++) input->data[at] = NAN; /* padding must not count */
        for (int32_t row = 0; row < rows; row++)
            for (int32_t j = 0; j < input->columns; j++)
                rlc_tensor_row(input, row)[j] = rlc_random_below(&random, 3) ? 4 * rlc_random_float(&random) - 2 : 0;

        assert_ok(rlcore_tape_reset(tape));
        const rlc_network_output want =
            rlc_network_forward(network, tape, &(rlc_network_input){.features = input}, true);
        assert_ok(rlcore_tape_status(tape));
        rlc_inference_run(&inference, rows, outputs);
        for (int32_t row = 0; row < rows; row++)
            assert_row(outputs + (int64_t)row * inference.width, &want, heads, row);
        for (int32_t row = 0; row < rows; row++) {
            memmove(input->data, rlc_tensor_row(input, row), sizeof(float) * (size_t)input->columns);
            rlc_inference_run(&inference, 1, outputs);
            assert_row(outputs, &want, heads, row);
        }
        rlc_inference_free(&inference, context);
        rlcore_network_destroy(network);
    }
    rlc_float_leave(host_mode);
    rlcore_tape_destroy(tape);
}

static void inference_matches_the_tape(void **unused)
{
    (void)unused;
    for_each_kernel_set(false, compare_on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(inference_matches_the_tape)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
