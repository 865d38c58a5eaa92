/* The optimizers against PyTorch's and Optax's steps, through the public interface. */
#include "nn/fixtures.h"
#include "support/reference.h"

enum { MOST_VALUES = 1024 };

static void set_from_reference(rlcore_config *config, const char *key, const char *field)
{
    if (reference_has("%s", field))
        assert_ok(rlcore_config_set(config, key, rlc_number_text(reference_scalar(field)).text));
}

static void assert_step_matches(const rlcore_tensor *x, const reference_array *want, int32_t step)
{
    const int32_t count = x->rows * x->columns;
    float got[MOST_VALUES];
    assert_ok(rlcore_tensor_read(x, count, got));
    assert_matches_part(got, want, step * count, count, 2e-6, 1e-5);
}

static void check_steps(rlcore_context *context, const char *name, const char *pairs)
{
    static const char *const keys[][2] = {
        {"learning_rate", "lr"},  {"momentum", "momentum"},         {"beta1", "beta1"},        {"beta2", "beta2"},
        {"optimizer_eps", "eps"}, {"weight_decay", "weight_decay"}, {"rmsprop_decay", "decay"}};
    reference_select("optim", name);
    rlcore_config *config;
    assert_ok(rlcore_optimizer_config_create(context, &config));
    assert_ok(rlcore_config_set_many(config, pairs));
    for (int32_t i = 0; i < RLC_COUNT_OF(keys); i++) set_from_reference(config, keys[i][0], keys[i][1]);
    rlcore_optimizer *optimizer;
    assert_ok(rlcore_optimizer_create(context, config, &optimizer));
    rlcore_config_destroy(config);

    const reference_array *gradients = reference("grads");
    rlcore_tensor *x = make_tensor(context, 1, gradients->shape[1], reference("init")->floats);
    rlcore_tape *tape = make_tape(context);
    assert_ok(rlcore_optimizer_add_tensor(optimizer, x));
    for (int32_t step = 0; step < gradients->shape[0]; step++) {
        give_gradient(tape, x, gradients->floats + step * x->columns);
        assert_ok(rlcore_optimizer_step(optimizer, NULL));
        assert_step_matches(x, reference("params"), step);
    }
    rlcore_tape_destroy(tape);
    rlcore_optimizer_destroy(optimizer);
    rlcore_tensor_destroy(x);
}

/* A step of plain SGD from zero, at rate 1 and on the negated gradient, lands on the clipped gradient. */
static void check_clipping_trial(rlcore_context *context, int32_t trial)
{
    rlcore_optimizer *optimizer =
        make_optimizer(context, "optimizer=sgd learning_rate=1 max_gradient_norm=%.9g", reference_scalar("max_norm"));
    rlcore_tape *tape = make_tape(context);
    rlcore_tensor *tensors[2];
    for (int32_t i = 0; i < 2; i++) {
        const reference_array *gradients = reference("grads_%c", "ab"[i]);
        const int32_t count = gradients->count / gradients->shape[0], columns = gradients->shape[gradients->rank - 1];
        float negated[MOST_VALUES];
        for (int32_t j = 0; j < count; j++) negated[j] = -gradients->floats[trial * count + j];
        tensors[i] = make_tensor(context, count / columns, columns, NULL);
        assert_ok(rlcore_optimizer_add_tensor(optimizer, tensors[i]));
        give_gradient(tape, tensors[i], negated);
    }
    double norm;
    assert_ok(rlcore_optimizer_step(optimizer, &norm));
    assert_matches_part(&(float){(float)norm}, reference("norm"), trial, 1, 2e-6, 1e-5);
    for (int32_t i = 0; i < 2; i++) {
        assert_step_matches(tensors[i], reference("clipped_%c", "ab"[i]), trial);
        rlcore_tensor_destroy(tensors[i]);
    }
    rlcore_tape_destroy(tape);
    rlcore_optimizer_destroy(optimizer);
}

static void check_all(rlcore_context *context)
{
    check_steps(context, "sgd", "optimizer=sgd");
    check_steps(context, "sgd_momentum", "optimizer=sgd");
    check_steps(context, "adam", "optimizer=adam");
    check_steps(context, "adam_custom", "optimizer=adam");
    check_steps(context, "adamw", "optimizer=adamw");
    check_steps(context, "rmsprop_torch", "optimizer=rmsprop");
    check_steps(context, "rmsprop_optax", "optimizer=rmsprop eps_inside_root=true");
    reference_select("optim", "clip_grad_norm");
    for (int32_t trial = 0; trial < reference("norm")->count; trial++) check_clipping_trial(context, trial);
    assert_null(reference_case_name("optim", 8)); /* no case is left out */
}

static void optimizers_match_the_reference(void **state)
{
    (void)state;
    for_each_kernel_set(true, check_all);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(optimizers_match_the_reference)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
