/* Tensors, and the tape's memory, failures and order of calls. */
#include "support/allocator.h"

#include "base/context.h"
#include "tensor/tape.h"

#include <fenv.h>

enum { WIDTH = 40, MOST_ROWS = 200 };

/* A loss that takes every kind of memory from the tape. `weight` is [WIDTH, WIDTH]. */
static rlcore_tensor *record_loss(rlcore_tape *tape, rlcore_tensor *weight, int32_t rows)
{
    static const float values[MOST_ROWS * WIDTH] = {0, 0, 1};
    rlcore_tensor *row = rlc_op_load(tape, 1, WIDTH, values);
    rlcore_tensor *hidden = rlc_op_dense(tape, rlc_op_load(tape, rows, WIDTH, values), weight, row, RLC_RELU, 0);
    rlcore_tensor *log_probabilities = rlcore_op_log_softmax(tape, rlcore_op_layer_norm(tape, hidden, row, row, 1));
    return rlcore_op_mean(tape, rlcore_op_gather(tape, log_probabilities, rlc_op_load(tape, rows, 1, values)));
}

static rlcore_status run(rlcore_tape *tape, rlcore_tensor *weight, int32_t rows)
{
    assert_ok(rlcore_tape_reset(tape));
    return rlcore_tape_backward(tape, record_loss(tape, weight, rows));
}

static rlcore_status size_for(rlcore_tape *tape, rlcore_tensor *weight, int32_t rows)
{
    rlc_tape_begin_sizing(tape);
    assert_false(rlc_tape_live(tape));
    (void)run(tape, weight, rows);
    (void)run(tape, weight, 1);
    return rlc_tape_end_sizing(tape);
}

static void tensors_hold_what_was_written(void **state)
{
    (void)state;
    rlcore_tensor *x;
    float values[2 * 19], got[2 * 19];
    for (int32_t i = 0; i < 2 * 19; i++) values[i] = (float)i;
    assert_ok(rlcore_tensor_create(NULL, 2, 19, 1, &x));
    assert_ok(rlcore_tensor_write(x, 2 * 19, values));
    int32_t rows, columns;
    assert_ok(rlcore_tensor_shape(x, &rows, NULL));
    assert_ok(rlcore_tensor_shape(x, NULL, &columns));
    assert_true(rows == 2 && columns == 19);
    assert_int_equal(rlc_tensor_parameters(x)->span, rlc_tensor_span(x));

    assert_ok(rlcore_tensor_read_gradient(x, 2 * 19, got));
    assert_near(got[37], 0, 0);
    got[37] = INFINITY;
    assert_refused(rlcore_tensor_write(x, 2 * 19, got), RLCORE_ERROR_ARGUMENT, "values[37] is inf");
    assert_refused(rlcore_tensor_write(x, 37, got), RLCORE_ERROR_ARGUMENT, "count is 37, but the tensor is [2, 19]");
    assert_refused(rlcore_tensor_read(x, 2 * 19, NULL), RLCORE_ERROR_ARGUMENT, "values is NULL");
    assert_ok(rlcore_tensor_read(x, 2 * 19, got));
    assert_memory_equal(got, values, sizeof values);
    rlcore_tensor_destroy(x);

    assert_ok(rlcore_tensor_create(NULL, 1, 1, 0, &x));
    assert_null(rlc_tensor_parameters(x));
    assert_refused(rlcore_tensor_read_gradient(x, 1, got), RLCORE_ERROR_ARGUMENT, "keeps no gradient");
    rlcore_tensor_destroy(x);
}

static void bad_handles_and_sizes_are_refused(void **state)
{
    (void)state;
    rlcore_tensor *x;
    float value;
    assert_refused(rlcore_tensor_create(NULL, 0, 1, 0, &x), RLCORE_ERROR_ARGUMENT, "rows is 0");
    assert_refused(rlcore_tensor_create(NULL, 1, INT32_MAX, 0, &x), RLCORE_ERROR_ARGUMENT, "columns is 2147483647");
    assert_refused(rlcore_tensor_create(NULL, 65536, 65536, 0, &x), RLCORE_ERROR_ARGUMENT, "past the limit");
    assert_null(x);
    assert_refused(rlcore_tensor_create(NULL, 1, 1, 0, NULL), RLCORE_ERROR_ARGUMENT, "out is NULL");
    assert_refused(rlcore_tensor_shape(NULL, NULL, NULL), RLCORE_ERROR_ARGUMENT, "tensor is NULL");
    assert_refused(rlcore_tensor_read(NULL, 1, &value), RLCORE_ERROR_ARGUMENT, "tensor is NULL");
    assert_refused(rlcore_tape_create(NULL, NULL), RLCORE_ERROR_ARGUMENT, "out is NULL");
    assert_refused(rlcore_tape_reset(NULL), RLCORE_ERROR_ARGUMENT, "tape is NULL");
    assert_refused(rlcore_tape_backward(NULL, NULL), RLCORE_ERROR_ARGUMENT, "tape is NULL");
    rlcore_tensor_destroy(NULL);
    rlcore_tape_destroy(NULL);
}

static void the_first_failure_is_kept(void **state)
{
    (void)state;
    rlcore_tape *tape;
    assert_ok(rlcore_tape_create(NULL, &tape));
    rlcore_tensor *x = rlcore_op_input(tape, 1, 1, (float[]){1});
    assert_null(rlcore_op_huber(tape, x, -1));
    assert_null(rlcore_op_exp(tape, x));
    assert_null(rlcore_op_affine(tape, x, NAN, 0));
    assert_refused(rlcore_tape_reset(NULL), RLCORE_ERROR_ARGUMENT, "NULL"); /* another message in between */
    assert_refused(rlcore_tape_backward(tape, x), RLCORE_ERROR_ARGUMENT, "huber: delta is -1");
    assert_ok(rlcore_tape_reset(tape));
    assert_ok(rlcore_tape_status(tape));
    rlcore_tape_destroy(tape);
}

static void a_recording_has_one_backward_pass_from_a_finite_scalar(void **state)
{
    (void)state;
    rlcore_tape *tape;
    rlcore_tensor *x;
    assert_ok(rlcore_tape_create(NULL, &tape));
    assert_ok(rlcore_tensor_create(NULL, 1, 2, 1, &x));
    assert_ok(rlcore_tensor_write(x, 2, (float[]){3, 100}));
    rlcore_tensor *squares = rlcore_op_square(tape, x), *loss = rlcore_op_sum(tape, squares);
    assert_refused(rlcore_tape_backward(tape, NULL), RLCORE_ERROR_ARGUMENT, "loss is NULL");
    assert_refused(rlcore_tape_backward(tape, x), RLCORE_ERROR_ARGUMENT, "not the result of an op on this tape");
    assert_refused(rlcore_tape_backward(tape, squares), RLCORE_ERROR_ARGUMENT, "loss is [1, 2]");
    assert_refused(rlcore_tape_backward(tape, rlcore_op_sum(tape, rlcore_op_exp(tape, x))), RLCORE_ERROR_NUMERIC,
                   "inf");
    assert_ok(rlcore_tape_backward(tape, loss));
    assert_refused(rlcore_tape_backward(tape, loss), RLCORE_ERROR_ORDER, "reset the tape");

    float got[2];
    assert_ok(rlcore_tensor_read_gradient(x, 2, got));
    assert_true(got[0] == 6 && got[1] == 200);
    assert_refused(rlcore_tensor_read_gradient(squares, 2, got), RLCORE_ERROR_ARGUMENT, "keeps no gradient");
    assert_refused(rlcore_tensor_write(squares, 2, got), RLCORE_ERROR_ARGUMENT, "result of an op");
    rlcore_tensor_destroy(squares); /* the tape's, so nothing happens */
    assert_ok(rlcore_tensor_read(squares, 2, got));
    assert_near(got[0], 9, 0);
    rlcore_tensor_destroy(x);
    rlcore_tape_destroy(tape);
}

static void ops_ignore_and_keep_the_hosts_rounding(void **state)
{
    (void)state;
    rlcore_tape *tape;
    assert_ok(rlcore_tape_create(NULL, &tape));
    rlcore_tensor *x = rlcore_op_input(tape, 1, 2, (float[]){1, 1e-10F});
    assert_int_equal(fesetround(FE_UPWARD), 0);
    const rlcore_tensor *sum = rlcore_op_sum(tape, x), *shifted = rlcore_op_affine(tape, x, 1, 1e-10F);
    volatile float host = 1;
    host += 1e-10F;
    assert_int_equal(fesetround(FE_TONEAREST), 0);
    assert_true(host > 1 && *sum->data == 1 && *shifted->data == 1);
    rlcore_tape_destroy(tape);
}

static void a_growing_tape_reuses_its_memory(void **state)
{
    (void)state;
    counting_allocator counter = {0};
    rlcore_context *context = counting_context(&counter);
    rlcore_tape *tape;
    rlcore_tensor *weight;
    assert_ok(rlcore_tape_create(context, &tape));
    assert_ok(rlcore_tensor_create(context, WIDTH, WIDTH, 1, &weight));
    for (int32_t rows = 1; rows <= MOST_ROWS; rows++) assert_ok(run(tape, weight, rows));
    const int64_t calls = counter.calls, grown = counter.bytes;
    for (int32_t rows = MOST_ROWS; rows > 0; rows -= 37) assert_ok(run(tape, weight, rows));
    assert_int_equal(counter.calls, calls);

    assert_ok(size_for(tape, weight, MOST_ROWS));
    assert_in_range(grown, counter.bytes, 4 * counter.bytes);
    rlcore_tensor_destroy(weight);
    rlcore_tape_destroy(tape);
    destroy_counting_context(context, &counter);
}

static void a_sized_tape_holds_exactly_its_largest_recording(void **state)
{
    (void)state;
    counting_allocator counter = {0};
    rlcore_context *context = counting_context(&counter);
    rlcore_tape *tape;
    rlcore_tensor *weight;
    assert_ok(rlcore_tensor_create(NULL, WIDTH, WIDTH, 1, &weight));
    assert_ok(rlcore_tape_create(context, &tape));
    assert_ok(size_for(tape, weight, 100));
    assert_false(weight->has_gradient);

    const int64_t calls = counter.calls, bytes = counter.bytes;
    assert_refused(run(tape, weight, 101), RLCORE_ERROR_MEMORY, "was sized for");
    assert_ok(run(tape, weight, 100));
    assert_null(rlc_tape_blank(tape, 1, 1));
    assert_true(weight->has_gradient);
    assert_int_equal(counter.calls, calls);
    rlcore_tape_destroy(tape);

    /* Measuring counts the same bytes, without taking them. */
    int64_t measured = 0;
    rlcore_context measuring = *context;
    measuring.measured = &measured;
    const int64_t held_by_tape = bytes - counter.bytes;
    assert_ok(rlcore_tape_create(&measuring, &tape));
    assert_ok(size_for(tape, weight, 100));
    assert_int_equal(measured, held_by_tape);
    assert_in_range(counter.bytes, 0, bytes / 50);
    rlcore_tape_destroy(tape);
    rlcore_tensor_destroy(weight);
    destroy_counting_context(context, &counter);
}

static void sizing_reports_a_failure_from_before_a_reset(void **state)
{
    (void)state;
    rlcore_tape *tape;
    assert_ok(rlcore_tape_create(NULL, &tape));
    rlc_tape_begin_sizing(tape);
    assert_null(rlc_op_load(tape, 2, 2, NULL)->data);
    assert_null(rlc_tape_blank(tape, 0, 1));
    assert_ok(rlcore_tape_reset(tape));
    assert_refused(rlc_tape_end_sizing(tape), RLCORE_ERROR_ARGUMENT, "rows is 0");
    rlcore_tape_destroy(tape);
}

static rlcore_status create_and_run(rlcore_context *context, void *sized)
{
    rlcore_tape *tape = NULL;
    rlcore_tensor *weight;
    rlcore_status status = rlcore_tensor_create(context, WIDTH, WIDTH, 1, &weight);
    if (!status) status = rlcore_tape_create(context, &tape);
    if (!status && *(bool *)sized) status = size_for(tape, weight, MOST_ROWS);
    if (!status) status = run(tape, weight, MOST_ROWS);
    rlcore_tape_destroy(tape);
    rlcore_tensor_destroy(weight);
    return status;
}

static void any_allocation_can_fail(void **state)
{
    (void)state;
    refuse_each_allocation(create_and_run, &(bool){false});
    refuse_each_allocation(create_and_run, &(bool){true});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tensors_hold_what_was_written),
        cmocka_unit_test(bad_handles_and_sizes_are_refused),
        cmocka_unit_test(the_first_failure_is_kept),
        cmocka_unit_test(a_recording_has_one_backward_pass_from_a_finite_scalar),
        cmocka_unit_test(ops_ignore_and_keep_the_hosts_rounding),
        cmocka_unit_test(a_growing_tape_reuses_its_memory),
        cmocka_unit_test(a_sized_tape_holds_exactly_its_largest_recording),
        cmocka_unit_test(sizing_reports_a_failure_from_before_a_reset),
        cmocka_unit_test(any_allocation_can_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
