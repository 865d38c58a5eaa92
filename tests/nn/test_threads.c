/* Convolutions that threads share. */
#include "nn/fixtures.h"

static uint64_t hash_gradients(const char *threads, const char *settings)
{
    enum { ROWS = 5, INPUTS = 4 * 44 * 44 };
    rlcore_context *context;
    assert_ok(rlcore_context_create(NULL, &context));
    assert_ok(rlcore_context_set(context, "threads", threads));
    rlcore_network *network = make_network(context, "input_shape=4,44,44 hidden= outputs=2 %s", settings);
    rlc_random random = rlc_random_seeded(8, 0);
    rlcore_tensor *x = random_tensor(context, &random, ROWS, INPUTS);
    rlcore_tape *tape = make_tape(context);
    assert_ok(rlcore_tape_backward(tape, weighted_sum(tape, rlcore_network_forward(network, tape, x))));
    rlc_hasher hasher = rlc_hasher_start();
    hash_tensor(&hasher, x);
    const uint64_t hash = hasher.hash ^ hash_network(network);
    rlcore_tape_destroy(tape);
    rlcore_tensor_destroy(x);
    rlcore_network_destroy(network);
    rlcore_context_destroy(context);
    return hash;
}

static void bits_do_not_depend_on_the_thread_count(void **state)
{
    (void)state;
    static const char *const torsos[] = {"torso=shallow", "torso=deep", "torso=20x3p,4x3,19x5s2p"};
    for (int32_t i = 0; i < RLC_COUNT_OF(torsos); i++)
        assert_int_equal(hash_gradients("3", torsos[i]), hash_gradients("1", torsos[i]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(bits_do_not_depend_on_the_thread_count)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
