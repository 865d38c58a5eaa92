/* The ops on lists of entities, against PyTorch's values and gradients and against finite differences. */
#include "nn/fixtures.h"
#include "support/reference.h"
#include "tensor/layers/entries.h"

enum { ROWS = 6, ROOM = 11, COLUMN = 2, MOST_INPUTS = 3, MOST_VALUES = 1024 };

typedef struct op_case {
    const char *name;
    recorder *record;
    int32_t count, first_with_gradient; /* the host's entries get none */
    int32_t heads;
    int32_t starts[ROWS + 1];
    rlcore_tensor *x[MOST_INPUTS];
} op_case;

static rlc_runs runs_of(op_case *c)
{
    return (rlc_runs){c->starts, ROWS, ROOM};
}

static rlcore_tensor *embed(rlcore_tape *tape, void *user)
{
    op_case *c = user;
    return rlc_op_embed_entries(tape, c->x[0], c->x[1], c->x[2], runs_of(c));
}

static rlcore_tensor *pool(rlcore_tape *tape, void *user)
{
    op_case *c = user;
    return rlc_op_pool_entries(tape, c->x[0], runs_of(c));
}

static rlcore_tensor *attend(rlcore_tape *tape, void *user)
{
    op_case *c = user;
    return rlc_op_attend(tape, c->x[0], c->heads, runs_of(c));
}

static rlcore_tensor *score(rlcore_tape *tape, void *user)
{
    op_case *c = user;
    return rlc_op_score_entries(tape, c->x[0], COLUMN, c->x[1], c->x[2], runs_of(c));
}

#define STARTS .starts = {0, 3, 3, 4, 13, 13, 18}

static const op_case cases[] = {
    {"embed", embed, 3, 1, STARTS},
    {"embed_shared", embed, 3, 1, STARTS},
    {"pool", pool, 1, STARTS},
    {"attend_one", attend, 1, .heads = 1, STARTS},
    {"attend_three", attend, 1, .heads = 3, STARTS},
    {"score", score, 3, STARTS},
};

static op_case load(rlcore_context *context, int32_t index)
{
    op_case c = cases[index];
    reference_select("entities", c.name);
    for (int32_t i = 0; i < c.count; i++) {
        const reference_array *x = reference("x%d", i);
        c.x[i] = make_tensor(context, x->shape[0], x->shape[1], x->floats);
    }
    return c;
}

static void unload(op_case *c)
{
    for (int32_t i = 0; i < c->count; i++) rlcore_tensor_destroy(c->x[i]);
}

static void compare_with_pytorch(rlcore_context *context)
{
    rlcore_tape *tape = make_tape(context);
    for (int32_t index = 0; index < RLC_COUNT_OF(cases); index++) {
        op_case c = load(context, index);
        float got[MOST_VALUES];
        assert_ok(rlcore_tape_reset(tape));
        rlcore_tensor *y = c.record(tape, &c);
        assert_ok(rlcore_tensor_read(y, reference("y")->count, got));
        assert_matches(got, reference("y"));
        rlcore_tensor *upstream = rlcore_op_input(tape, y->rows, y->columns, reference("up_y")->floats);
        assert_ok(rlcore_tape_backward(tape, rlcore_op_sum(tape, rlcore_op_multiply(tape, y, upstream))));
        for (int32_t i = c.first_with_gradient; i < c.count; i++) {
            assert_ok(rlcore_tensor_read_gradient(c.x[i], reference("x%d", i)->count, got));
            assert_matches(got, reference("grad_x%d", i));
        }
        unload(&c);
    }
    rlcore_tape_destroy(tape);
}

static void values_and_gradients_are_pytorchs(void **state)
{
    (void)state;
    for_each_kernel_set(true, compare_with_pytorch);
}

static void gradients_match_finite_differences(void **state)
{
    (void)state;
    rlcore_tape *tape = make_tape(NULL);
    for (int32_t index = 0; index < RLC_COUNT_OF(cases); index++) {
        op_case c = load(NULL, index);
        assert_gradients(tape, c.record, &c, c.x + c.first_with_gradient, c.count - c.first_with_gradient, 1e-3F, 5e-3);
        unload(&c);
    }
    rlcore_tape_destroy(tape);
}

/* Two entries alike are common, and each must not get the whole of the highest's gradient. */
static void equal_entries_share_no_more_than_one_gradient(void **state)
{
    (void)state;
    rlcore_tape *tape = make_tape(NULL);
    rlcore_tensor *x = make_tensor(NULL, 3, 1, (float[]){2, 1, 2});
    rlcore_tensor *pooled = rlc_op_pool_entries(tape, x, (rlc_runs){(int32_t[]){0, 3}, 1, 3});
    assert_ok(rlcore_tape_backward(tape, rlcore_op_columns(tape, pooled, 0, 1)));
    float got[3];
    assert_ok(rlcore_tensor_read_gradient(x, 3, got));
    assert_memory_equal(got, ((float[]){1, 0, 0}), sizeof got);
    rlcore_tensor_destroy(x);
    rlcore_tape_destroy(tape);
}

int main(void)
{
    set_variable("RLCORE_REFERENCE_DIR", ""); /* the sets of make_reference.py lack this topic */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_and_gradients_are_pytorchs),
        cmocka_unit_test(gradients_match_finite_differences),
        cmocka_unit_test(equal_entries_share_no_more_than_one_gradient),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
