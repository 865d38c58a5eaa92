#include "base/config.h"
#include "nn/fixtures.h"
#include "support/allocator.h"

#include "optim/optimizer.h"
#include "tensor/kernels/kernels.h"

#include <float.h>
#include <string.h>

#define SMALL_NETWORK "input_shape=5 hidden=19,7 outputs=3 layer_norm=true"

static const char *const kinds[] = {"optimizer=adam",
                                    "optimizer=adam weight_decay=0.1",
                                    "optimizer=adamw weight_decay=0.1",
                                    "optimizer=sgd",
                                    "optimizer=sgd momentum=0.9",
                                    "optimizer=rmsprop",
                                    "optimizer=rmsprop eps_inside_root=true max_gradient_norm=0.1"};

static const rlc_optimizer_settings adam = {
    .optimizer = RLC_ADAM, .max_gradient_norm = 0.5, .beta1 = 0.9, .beta2 = 0.999, .optimizer_eps = 1e-8};

static void backward_on_batch(rlcore_network *network, uint64_t batch)
{
    rlc_random random = rlc_random_seeded(batch, 0);
    rlcore_tensor *x = random_tensor(NULL, &random, 4, 5);
    rlcore_tape *tape = make_tape(NULL);
    assert_ok(rlcore_tape_backward(tape, weighted_sum(tape, rlcore_network_forward(network, tape, x))));
    rlcore_tape_destroy(tape);
    rlcore_tensor_destroy(x);
}

static uint64_t train_with_each_kind(rlcore_context *context)
{
    rlc_hasher hasher = rlc_hasher_start();
    for (int32_t kind = 0; kind < RLC_COUNT_OF(kinds); kind++) {
        rlcore_network *network = make_network(context, SMALL_NETWORK);
        rlcore_optimizer *optimizer = make_optimizer(context, "%s", kinds[kind]);
        assert_ok(rlcore_optimizer_add_network(optimizer, network));
        const uint64_t before = hash_network(network);
        for (uint64_t step = 0; step < 20; step++) {
            double norm;
            backward_on_batch(network, step);
            assert_ok(rlcore_optimizer_step(optimizer, &norm));
            rlc_visit(&hasher.visitor, "norm", RLC_F64, &norm, 1);
        }
        assert_int_not_equal(hash_network(network), before);
        const rlc_parameters *parameters = rlc_network_parameters(network);
        for (const rlcore_tensor *x = parameters->tensors; x < parameters->tensors + parameters->count; x++)
            for (int64_t at = 0; at < rlc_tensor_span(x); at++)
                if (at / x->stride >= x->rows || at % x->stride >= x->columns) assert_true(x->data[at] == 0);
        rlc_visit(&hasher.visitor, "weights", RLC_F32, parameters->values, parameters->span);
        rlcore_optimizer_destroy(optimizer);
        rlcore_network_destroy(network);
    }
    return hasher.hash;
}

static void steps_have_the_same_bits_on_every_set(void **state)
{
    (void)state;
    assert_same_on_every_set(train_with_each_kind);
}

/* The kernel runs in the host's mode here, so that the CPU does not flush for it. */
static void check_moments_fade_to_zero(rlcore_context *context)
{
    const rlc_kernels *kernels;
    assert_ok(rlc_kernels_choose(context, &kernels));
    float weights[RLC_LANES] = {0}, first[RLC_LANES] = {0}, second[RLC_LANES] = {0}, gradients[RLC_LANES] = {1, -1};
    const rlc_step step = {RLC_LANES,
                           weights,
                           first,
                           second,
                           .gradients = gradients,
                           .gradient_scale = 1,
                           .first_decay = 0.9F,
                           .first_share = 0.1F,
                           .second_decay = 0.9F,
                           .second_share = 0.1F,
                           .keep = 1,
                           .rate = 1e-3F,
                           .outer_eps = 1e-8F};
    for (int32_t i = 0; i <= 2000; i++) {
        kernels->optimizer->step(&step);
        gradients[0] = gradients[1] = 0;
        for (int32_t j = 0; j < 2; j++)
            assert_true(fpclassify(first[j]) != FP_SUBNORMAL && fpclassify(second[j]) != FP_SUBNORMAL);
    }
    assert_true(first[0] == 0 && first[1] == 0 && second[0] == 0 && weights[0] < 0 && weights[1] == -weights[0]);
}

static void no_moment_becomes_subnormal(void **state)
{
    (void)state;
    for_each_kernel_set(false, check_moments_fade_to_zero);
}

/* With no decay, RMSprop divides the gradient by the root of its own square. */
static void the_root_is_accurate_at_every_scale(void **state)
{
    (void)state;
    enum { COUNT = 8192 };
    static float gradients[COUNT], moved[COUNT];
    for (int32_t i = 0; i < COUNT; i++) gradients[i] = (float)rlc_exp(-18 + 54.0 * i / COUNT);
    rlcore_optimizer *optimizer =
        make_optimizer(NULL, "optimizer=rmsprop rmsprop_decay=0 learning_rate=1 optimizer_eps=1e-16");
    rlcore_tensor *x = make_tensor(NULL, 1, COUNT, NULL);
    rlcore_tape *tape = make_tape(NULL);
    assert_ok(rlcore_optimizer_add_tensor(optimizer, x));
    give_gradient(tape, x, gradients);
    assert_ok(rlcore_optimizer_step(optimizer, NULL));
    assert_ok(rlcore_tensor_read(x, COUNT, moved));
    for (int32_t i = 0; i < COUNT; i++) assert_near(moved[i], -1, 1e-6);
    rlcore_tape_destroy(tape);
    rlcore_tensor_destroy(x);
    rlcore_optimizer_destroy(optimizer);
}

static void extreme_steps_leave_weights_finite(void **state)
{
    (void)state;
    static const char *const extremes[] = {
        "learning_rate=10 beta1=0.999999 beta2=0 rmsprop_decay=0 optimizer_eps=1e-16",
        "learning_rate=10 weight_decay=10 momentum=0.999999", "learning_rate=0 beta2=0 optimizer_eps=1e-16"};
    for (int32_t k = 0; k < RLC_COUNT_OF(kinds) * RLC_COUNT_OF(extremes); k++) {
        rlcore_config *config;
        rlcore_optimizer *optimizer;
        assert_ok(rlcore_optimizer_config_create(NULL, &config));
        assert_ok(rlcore_config_set_many(config, kinds[k % RLC_COUNT_OF(kinds)]));
        assert_ok(rlcore_config_set_many(config, extremes[k / RLC_COUNT_OF(kinds)]));
        rlc_config_forget_choices(config); /* each kind ignores the others' settings */
        assert_ok(rlcore_optimizer_create(NULL, config, &optimizer));
        rlcore_config_destroy(config);
        rlcore_tensor *x = make_tensor(NULL, 1, 4, (const float[]){FLT_MAX, -FLT_MAX, 1, 0});
        assert_ok(rlcore_optimizer_add_tensor(optimizer, x));
        for (int32_t step = 0; step < 200; step++) {
            for (int32_t i = 0; i < 4; i++) x->gradient[i] = step % 50 ? 1e-30F : -4e18F;
            x->has_gradient = true;
            assert_ok(rlcore_optimizer_step(optimizer, NULL));
            assert_int_equal(rlc_find_non_finite(x->data, RLC_LANES), -1);
        }
        rlcore_optimizer_destroy(optimizer);
        rlcore_tensor_destroy(x);
    }
}

static void a_bad_gradient_is_discarded(void **state)
{
    (void)state;
    static const float bad[] = {NAN, INFINITY, 1.1e19F, 1e30F};
    rlcore_optimizer *optimizer = make_optimizer(NULL, "learning_rate=0.5");
    rlcore_tensor *good = make_tensor(NULL, 1, 1, NULL), *spoiled = make_tensor(NULL, 1, 1, NULL);
    rlcore_tape *tape = make_tape(NULL);
    assert_ok(rlcore_optimizer_add_tensor(optimizer, good));
    assert_ok(rlcore_optimizer_add_tensor(optimizer, spoiled));
    for (int32_t i = 0; i < RLC_COUNT_OF(bad); i++) {
        give_gradient(tape, good, &(float){-1});
        give_gradient(tape, spoiled, &(float){1});
        spoiled->gradient[0] = bad[i];
        assert_refused(rlcore_optimizer_step(optimizer, NULL), RLCORE_ERROR_NUMERIC, "no weight moved");
        assert_true(good->data[0] == 0 && spoiled->data[0] == 0);
    }
    /* Adam's first step is the learning rate, and a tensor without a gradient stays. */
    give_gradient(tape, good, &(float){3});
    assert_ok(rlcore_optimizer_step(optimizer, NULL));
    assert_near(good->data[0], -0.5, 1e-6);
    assert_true(spoiled->data[0] == 0);
    rlcore_tape_destroy(tape);
    rlcore_tensor_destroy(good);
    rlcore_tensor_destroy(spoiled);
    rlcore_optimizer_destroy(optimizer);
}

static void settings_change_between_steps(void **state)
{
    (void)state;
    rlcore_optimizer *optimizer = make_optimizer(NULL, "optimizer=sgd learning_rate=1");
    rlcore_tensor *x = make_tensor(NULL, 1, 1, &(float){8});
    rlcore_tape *tape = make_tape(NULL);
    assert_ok(rlcore_optimizer_add_tensor(optimizer, x));
    give_gradient(tape, x, &(float){100});
    assert_ok(rlcore_optimizer_clear(optimizer));
    give_gradient(tape, x, &(float){1});
    give_gradient(tape, x, &(float){1});
    assert_ok(rlcore_optimizer_set_learning_rate(optimizer, 0.5));
    assert_ok(rlcore_optimizer_set(optimizer, "weight_decay", "0.25"));
    assert_ok(rlcore_optimizer_step(optimizer, NULL));
    assert_near(x->data[0], 8 - 0.5 * (2 + 0.25 * 8), 0);
    rlcore_tape_destroy(tape);
    rlcore_tensor_destroy(x);
    rlcore_optimizer_destroy(optimizer);
}

/* ---- Targets and state ------------------------------------------------------------------------------------------- */

typedef struct learner {
    rlcore_network *online, *target;
    rlcore_optimizer *optimizer;
} learner;

static learner make_learner(void)
{
    learner l = {make_network(NULL, SMALL_NETWORK), make_network(NULL, SMALL_NETWORK " seed=1 trainable=false"), NULL};
    assert_ok(rlc_optimizer_create(NULL, &adam, &l.optimizer));
    assert_ok(rlc_optimizer_add(l.optimizer, "q", l.online, l.target));
    return l;
}

static void step_learner(const learner *l, uint64_t batch, float tau)
{
    backward_on_batch(l->online, batch);
    assert_true(rlc_optimizer_gather(l->optimizer, &(int64_t){INT64_MAX}));
    assert_true(rlc_optimizer_apply(l->optimizer, 0.01, tau, &(int64_t){INT64_MAX}));
    rlc_optimizer_clear(l->optimizer);
}

static void destroy_learner(const learner *l)
{
    rlcore_optimizer_destroy(l->optimizer);
    rlcore_network_destroy(l->online);
    rlcore_network_destroy(l->target);
}

static void a_step_blends_the_target_as_a_separate_pass_would(void **state)
{
    (void)state;
    static const float taus[] = {0, 0.25F, 1};
    const learner fused = make_learner(), separate = make_learner();
    for (int32_t i = 0; i < RLC_COUNT_OF(taus); i++) {
        step_learner(&fused, 1, taus[i]);
        step_learner(&separate, 1, 0);
        assert_ok(rlcore_network_blend(separate.target, separate.online, taus[i]));
        assert_int_equal(hash_network(fused.target), hash_network(separate.target));
        assert_int_equal(hash_network(fused.target) == hash_network(fused.online), taus[i] == 1);
    }
    destroy_learner(&fused);
    destroy_learner(&separate);
}

/* Saves to, or loads from, one run of bytes. */
typedef struct memory_file {
    rlc_visitor visitor;
    int64_t at, second_moment_at;
    char bytes[16384];
} memory_file;

static rlcore_status transfer(rlc_visitor *visitor, const char *name, const rlc_array *array)
{
    memory_file *file = (memory_file *)visitor;
    const int64_t count = rlc_array_count(array), size = count * rlc_dtype_size(array->type);
    assert_true(file->at + size <= (int64_t)sizeof file->bytes);
    if (strcmp(name, "q.second_moment.output.bias") == 0) file->second_moment_at = file->at;
    if (visitor->loading)
        rlc_array_write(array, 0, count, file->bytes + file->at);
    else
        rlc_array_read(array, 0, count, file->bytes + file->at);
    file->at += size;
    return RLCORE_OK;
}

static rlcore_status visit_learner(const learner *l, memory_file *file, bool loading)
{
    file->visitor = (rlc_visitor){.visit = transfer, .loading = loading};
    file->at = 0;
    rlc_network_visit(l->online, rlc_network_parameters(l->online)->values, &file->visitor);
    rlc_optimizer_visit(l->optimizer, true, &file->visitor);
    return file->visitor.status;
}

static void a_half_done_update_resumes_exactly(void **state)
{
    (void)state;
    static memory_file file;
    const learner straight = make_learner(), resumed = make_learner();
    for (uint64_t batch = 0; batch < 3; batch++) step_learner(&straight, batch, 0);
    backward_on_batch(straight.online, 3);
    assert_ok(visit_learner(&straight, &file, false));
    assert_ok(visit_learner(&resumed, &file, true));
    step_learner(&straight, 4, 0);
    step_learner(&resumed, 4, 0);
    assert_int_equal(hash_network(resumed.online), hash_network(straight.online));

    memcpy(file.bytes + file.second_moment_at, &(float){-1}, sizeof(float));
    assert_refused(visit_learner(&resumed, &file, true), RLCORE_ERROR_FORMAT, "q.second_moment");
    destroy_learner(&straight);
    destroy_learner(&resumed);
}

/* ---- Memory and bad input ---------------------------------------------------------------------------------------- */

static void only_the_needed_moments_are_allocated(void **state)
{
    (void)state;
    static const int32_t moments[RLC_COUNT_OF(kinds)] = {2, 2, 2, 0, 1, 1, 1};
    rlcore_tensor *x = make_tensor(NULL, 100, 112, NULL);
    for (int32_t i = 0; i < RLC_COUNT_OF(kinds); i++) {
        counting_allocator counter = {0};
        rlcore_context *context = counting_context(&counter);
        rlcore_optimizer *optimizer = make_optimizer(context, "%s", kinds[i]);
        assert_ok(rlcore_optimizer_add_tensor(optimizer, x));
        assert_int_equal(counter.bytes / (100 * 112 * 4), moments[i]);
        const int64_t calls = counter.calls;
        assert_ok(rlcore_optimizer_step(optimizer, NULL));
        assert_int_equal(counter.calls, calls);
        rlcore_optimizer_destroy(optimizer);
        destroy_counting_context(context, &counter);
    }
    rlcore_tensor_destroy(x);
}

static rlcore_status create_and_add(rlcore_context *context, void *network)
{
    rlcore_optimizer *optimizer;
    rlcore_status status = try_optimizer(context, "", &optimizer);
    if (!status) status = rlcore_optimizer_add_network(optimizer, network);
    rlcore_optimizer_destroy(optimizer);
    return status;
}

static void survives_each_refused_allocation(void **state)
{
    (void)state;
    rlcore_network *network = make_network(NULL, SMALL_NETWORK);
    refuse_each_allocation(create_and_add, network);
    rlcore_network_destroy(network);
}

static void bad_input_is_refused(void **state)
{
    (void)state;
    rlcore_optimizer *optimizer;
    rlcore_config *config;
    assert_refused(try_optimizer(NULL, "optimizer=adan", &optimizer), RLCORE_ERROR_ARGUMENT, "adam, adamw, sgd");
    assert_refused(try_optimizer(NULL, "beta1=1", &optimizer), RLCORE_ERROR_ARGUMENT, "beta1");
    assert_refused(try_optimizer(NULL, "optimizer_eps=0", &optimizer), RLCORE_ERROR_ARGUMENT, "optimizer_eps");
    assert_ok(rlcore_network_config_create(NULL, &config));
    assert_refused(rlcore_optimizer_create(NULL, config, &optimizer), RLCORE_ERROR_ARGUMENT, "network settings");
    assert_refused(rlcore_optimizer_create(NULL, NULL, &optimizer), RLCORE_ERROR_ARGUMENT, "config is NULL");
    rlcore_config_destroy(config);

    const learner l = make_learner();
    rlcore_tensor *x = make_tensor(NULL, 1, 1, NULL);
    rlcore_tape *tape = make_tape(NULL);
    optimizer = make_optimizer(NULL, "optimizer=sgd");
    assert_refused(rlcore_optimizer_step(optimizer, NULL), RLCORE_ERROR_ORDER, "no network or tensor");
    assert_refused(rlcore_optimizer_add_network(optimizer, l.target), RLCORE_ERROR_ARGUMENT, "trainable");
    assert_refused(rlcore_optimizer_add_tensor(optimizer, rlcore_op_exp(tape, x)), RLCORE_ERROR_ARGUMENT, "trainable");
    assert_refused(rlcore_optimizer_add_network(optimizer, NULL), RLCORE_ERROR_ARGUMENT, "network is NULL");
    assert_refused(rlcore_optimizer_add_tensor(optimizer, NULL), RLCORE_ERROR_ARGUMENT, "tensor is NULL");
    assert_ok(rlcore_optimizer_add_network(optimizer, l.online));
    assert_refused(rlcore_optimizer_add_network(optimizer, l.online), RLCORE_ERROR_ARGUMENT, "already");
    assert_refused(rlcore_optimizer_set(optimizer, "momentum", "0.9"), RLCORE_ERROR_ARGUMENT, "cannot change");
    assert_refused(rlcore_optimizer_set_learning_rate(optimizer, NAN), RLCORE_ERROR_ARGUMENT, "learning_rate");
    assert_ok(rlcore_optimizer_step(optimizer, NULL));
    assert_refused(rlcore_optimizer_add_tensor(optimizer, x), RLCORE_ERROR_ORDER, "first step");
    assert_refused(rlcore_optimizer_step(NULL, NULL), RLCORE_ERROR_ARGUMENT, "optimizer is NULL");
    assert_refused(rlcore_optimizer_clear(NULL), RLCORE_ERROR_ARGUMENT, "optimizer is NULL");
    rlcore_optimizer_destroy(optimizer);
    rlcore_tape_destroy(tape);
    rlcore_tensor_destroy(x);
    destroy_learner(&l);
}

static void schedules_follow_their_formulas(void **state)
{
    (void)state;
    static const struct {
        int64_t elapsed;
        double linear, exponential;
    } points[] = {{0, 1, 1}, {5, 0.55, 1}, {10, 0.1, 0.5}, {39, 0.1, 0.125}, {40, 0.1, 0.1}, {INT64_MAX, 0.1, 0.1}};
    double value;
    for (int32_t i = 0; i < RLC_COUNT_OF(points); i++) {
        assert_ok(rlcore_schedule_linear(1, 0.1, points[i].elapsed, 10, &value));
        assert_near(value, points[i].linear, 1e-12);
        assert_ok(rlcore_schedule_exponential(1, 0.1, 0.5, points[i].elapsed, 10, &value));
        assert_near(value, points[i].exponential, 1e-12);
    }
    assert_refused(rlcore_schedule_linear(1, 0, 0, 0, &value), RLCORE_ERROR_ARGUMENT, "duration");
    assert_refused(rlcore_schedule_linear(NAN, 0, 0, 1, &value), RLCORE_ERROR_ARGUMENT, "start");
    assert_refused(rlcore_schedule_linear(1, 0, -1, 1, &value), RLCORE_ERROR_ARGUMENT, "elapsed");
    assert_refused(rlcore_schedule_exponential(1, 0, 2, 0, 1, &value), RLCORE_ERROR_ARGUMENT, "decay");
    assert_refused(rlcore_schedule_exponential(1, 0, 1, 0, 1, NULL), RLCORE_ERROR_ARGUMENT, "value is NULL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_have_the_same_bits_on_every_set),
        cmocka_unit_test(no_moment_becomes_subnormal),
        cmocka_unit_test(the_root_is_accurate_at_every_scale),
        cmocka_unit_test(extreme_steps_leave_weights_finite),
        cmocka_unit_test(a_bad_gradient_is_discarded),
        cmocka_unit_test(settings_change_between_steps),
        cmocka_unit_test(a_step_blends_the_target_as_a_separate_pass_would),
        cmocka_unit_test(a_half_done_update_resumes_exactly),
        cmocka_unit_test(only_the_needed_moments_are_allocated),
        cmocka_unit_test(survives_each_refused_allocation),
        cmocka_unit_test(bad_input_is_refused),
        cmocka_unit_test(schedules_follow_their_formulas),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
