#include "nn/fixtures.h"
#include "support/allocator.h"

enum { GATES, WEIGHT, MEMORY, TENSORS, ROWS = 11, SEQUENCES = 5 };

static const int32_t lengths[SEQUENCES] = {3, 1, 0, 5, 2};
static const uint8_t resets[ROWS] = {[3] = 1, [6] = 1};
static const int32_t sizes[] = {1, 2, 5, 16, 19};

typedef struct trial {
    rlcore_tensor *tensors[TENSORS];
} trial;

static trial make_trial(rlcore_context *context, int32_t rows, int32_t sequences, int32_t size)
{
    rlc_random random = rlc_random_seeded(4, (uint64_t)size);
    trial t;
    t.tensors[GATES] = random_tensor(context, &random, rows, 4 * size);
    t.tensors[WEIGHT] = random_tensor(context, &random, size, 4 * size);
    t.tensors[MEMORY] = random_tensor(context, &random, sequences, 2 * size);
    return t;
}

static void destroy_trial(const trial *t)
{
    for (int32_t i = 0; i < TENSORS; i++) rlcore_tensor_destroy(t->tensors[i]);
}

static rlcore_tensor *record(rlcore_tape *tape, void *user)
{
    rlcore_tensor *const *x = ((trial *)user)->tensors;
    return rlcore_op_lstm(tape, x[GATES], x[WEIGHT], x[MEMORY], lengths, resets);
}

static rlcore_tensor *row_of(rlcore_tape *tape, const rlcore_tensor *x, int32_t row)
{
    return rlcore_op_input(tape, 1, x->columns, rlc_tensor_row(x, row));
}

static void check_gradients(rlcore_context *context)
{
    rlcore_tape *tape = make_tape(context);
    for (int32_t i = 0; i < RLC_COUNT_OF(sizes); i++) {
        trial t = make_trial(context, ROWS, SEQUENCES, sizes[i]);
        assert_gradients(tape, record, &t, t.tensors, TENSORS, 1.0F / 256, 2e-3);
        destroy_trial(&t);
    }
    rlcore_tape_destroy(tape);
}

static void gradients_match_finite_differences(void **state)
{
    (void)state;
    for_each_kernel_set(true, check_gradients);
}

/* Acting goes a row at a time, and learning a batch of sequences at a time. */
static uint64_t check_rows_alone_and_hash(rlcore_context *context)
{
    static const float zeros[2 * 19];
    rlc_hasher hasher = rlc_hasher_start();
    rlcore_tape *tape = make_tape(context);
    for (int32_t k = 0; k < RLC_COUNT_OF(sizes); k++) {
        trial t = make_trial(context, ROWS, SEQUENCES, sizes[k]);
        assert_ok(rlcore_tape_reset(tape));
        rlcore_tensor *y = record(tape, &t);
        for (int32_t i = 0, row = 0; i < SEQUENCES; i++) {
            rlcore_tensor *memory = row_of(tape, t.tensors[MEMORY], i);
            for (const int32_t end = row + lengths[i]; row < end; row++) {
                if (resets[row]) memory = rlcore_op_input(tape, 1, y->columns, zeros);
                memory =
                    rlcore_op_lstm(tape, row_of(tape, t.tensors[GATES], row), t.tensors[WEIGHT], memory, NULL, NULL);
                assert_memory_equal(memory->data, rlc_tensor_row(y, row), (size_t)y->columns * sizeof(float));
            }
        }
        assert_ok(rlcore_tape_backward(tape, weighted_sum(tape, y)));
        for (int32_t i = 0; i < TENSORS; i++) hash_tensor(&hasher, t.tensors[i]);
        destroy_trial(&t);
    }
    rlcore_tape_destroy(tape);
    return hasher.hash;
}

static void bits_depend_on_neither_the_batch_nor_the_set(void **state)
{
    (void)state;
    assert_same_on_every_set(check_rows_alone_and_hash);
}

/* Two episodes of two steps in one unroll. */
static void memory_is_cleared_before_an_episodes_first_step(void **state)
{
    (void)state;
    const trial t = make_trial(NULL, 4, 1, 3);
    rlcore_tensor *const *x = t.tensors;
    rlcore_tape *tape = make_tape(NULL);
    rlcore_tensor *y = rlcore_op_lstm(tape, x[GATES], x[WEIGHT], x[MEMORY], &(int32_t){4}, (uint8_t[]){0, 0, 1, 0});
    rlcore_tensor *blank = rlcore_op_input(tape, 1, 6, (float[6]){0});
    const rlcore_tensor *fresh = rlcore_op_lstm(tape, row_of(tape, x[GATES], 2), x[WEIGHT], blank, NULL, NULL);
    assert_memory_equal(rlc_tensor_row(y, 2), fresh->data, 6 * sizeof(float));

    rlcore_tensor *second_episode = rlcore_op_multiply(tape, y, rlcore_op_input(tape, 4, 1, (float[]){0, 0, 1, 1}));
    assert_ok(rlcore_tape_backward(tape, rlcore_op_sum(tape, second_episode)));
    for (int32_t row = 0; row < 4; row++) assert_int_equal(x[GATES]->gradient[row * x[GATES]->stride] != 0, row >= 2);
    for (int32_t i = 0; i < 6; i++) assert_true(x[MEMORY]->gradient[i] == 0);
    rlcore_tape_destroy(tape);
    destroy_trial(&t);
}

static void a_sized_tape_holds_any_lengths(void **state)
{
    (void)state;
    counting_allocator counter = {0};
    rlcore_context *context = counting_context(&counter);
    trial t = make_trial(NULL, ROWS, SEQUENCES, 19);
    rlcore_tensor *const *x = t.tensors;
    rlcore_tape *tape = make_tape(context);
    rlc_tape_begin_sizing(tape);
    assert_ok(rlcore_tape_backward(tape, weighted_sum(tape, rlcore_op_lstm(tape, x[0], x[1], x[2], NULL, NULL))));
    assert_ok(rlc_tape_end_sizing(tape));
    const int64_t calls = counter.calls;
    assert_ok(rlcore_tape_backward(tape, weighted_sum(tape, record(tape, &t))));
    assert_int_equal(counter.calls, calls);
    rlcore_tape_destroy(tape);
    destroy_trial(&t);
    destroy_counting_context(context, &counter);
}

static void bad_input_is_refused(void **state)
{
    (void)state;
    const trial t = make_trial(NULL, 4, 2, 3);
    rlcore_tensor *gates = t.tensors[GATES], *weight = t.tensors[WEIGHT], *memory = t.tensors[MEMORY];
    rlcore_tape *tape = make_tape(NULL);
    assert_op_refused(tape, rlcore_op_lstm(tape, gates, weight, memory, (int32_t[]){2, 3}, NULL), "add up to 5");
    assert_op_refused(tape, rlcore_op_lstm(tape, gates, weight, memory, (int32_t[]){5, -1}, NULL), "lengths[1] is -1");
    assert_op_refused(tape, rlcore_op_lstm(tape, gates, weight, memory, NULL, NULL), "must be [4, 6]");
    assert_op_refused(tape, rlcore_op_lstm(tape, memory, weight, memory, NULL, NULL), "gates is [2, 6]");
    assert_op_refused(tape, rlcore_op_lstm(tape, gates, gates, memory, NULL, NULL), "weight is [4, 12]");
    assert_op_refused(tape, rlcore_op_lstm(tape, gates, weight, NULL, NULL, NULL), "NULL");
    rlcore_tape_destroy(tape);
    destroy_trial(&t);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gradients_match_finite_differences),
        cmocka_unit_test(bits_depend_on_neither_the_batch_nor_the_set),
        cmocka_unit_test(memory_is_cleared_before_an_episodes_first_step),
        cmocka_unit_test(a_sized_tape_holds_any_lengths),
        cmocka_unit_test(bad_input_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
