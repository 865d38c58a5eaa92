/* A device that is missing, wrong, full or lost. */
#include "device/agents.h"
#include "support/allocator.h"

#include <string.h>

#define SMALL                                                                                                 \
    "observation_shape=2,5,5 observation_type=byte torso=4x3s2 hidden=9 action_low=-1 action_high=1 slots=4 " \
    "warmup_steps=12 batch_size=6 replay_size=60 update_interval=4 "
#define LARGE "observation_shape=3 discrete_actions=2 hidden=1024,1024 replay_size=60 "

static rlcore_status try_agent(rlcore_context *context, const char *algorithm, const char *settings)
{
    rlcore_config *config = make_config(NULL, algorithm, "%s", settings);
    rlcore_agent *agent;
    const rlcore_status status = rlcore_agent_create(context, config, &agent);
    rlcore_agent_destroy(agent);
    rlcore_config_destroy(config);
    return status;
}

static void assert_auto_uses_the_cpu(rlcore_context *context)
{
    assert_ok(rlcore_context_set(context, "device", "auto"));
    rlcore_agent *agent = make_agent(context, "dqn", LARGE);
    assert_string_equal(rlcore_agent_device(agent), "cpu");
    rlcore_agent_destroy(agent);
}

static int look_for_a_hidden_gpu(void *unused)
{
    (void)unused;
    set_variable("CUDA_VISIBLE_DEVICES", "");
    rlcore_context *context;
    assert_ok(rlcore_context_create(NULL, &context));
    assert_refused(rlcore_context_set(context, "device", "gpu"), RLCORE_ERROR_ARGUMENT, "gpu");
    const char *reason = gpu_is_real()    ? "device is \"cuda\", but no GPU was found"
                         : RLC_LOADS_CUDA ? "device is \"cuda\", but "
                                          : "device is \"cuda\", but this library was built without CUDA";
    assert_refused(rlcore_context_set(context, "device", "cuda"), RLCORE_ERROR_SYSTEM, reason);
    assert_ok(try_agent(context, "dqn", LARGE));
    assert_auto_uses_the_cpu(context);
    rlcore_context_destroy(context);
    return 0;
}

static void without_a_gpu_cuda_is_refused_and_auto_uses_the_cpu(void **state)
{
    (void)state;
    assert_child_succeeds(start_child(look_for_a_hidden_gpu, NULL));
}

static int make_a_kernel_fail(void *unused)
{
    (void)unused;
    rlcore_context *context = device_context("cuda");
    rlcore_agent *agent = make_agent(context, "sac", SMALL);
    fake_host h = host_start(1);
    train(&h, agent, 1);
    assert_ok(rlcore_agent_save(agent, "checkpoint"));
    const uint64_t saved = weights_hash(agent);
    train(&h, agent, 1);
    rlc_device *other;
    assert_ok(rlc_device_open(NULL, tested_table(), false, &other));
    RLC_QUEUE(other, widen, 1, NULL, NULL);
    assert_refused(rlc_device_wait(other), RLCORE_ERROR_SYSTEM, "is lost: an illegal memory access");
    assert_refused(play_step(&h, agent), RLCORE_ERROR_SYSTEM, "is lost");
    assert_refused(rlcore_agent_save(agent, "checkpoint"), RLCORE_ERROR_SYSTEM, "is lost");
    rlc_device_close(other);
    rlcore_agent_destroy(agent);
    close_device_context(context);
    assert_ok(rlcore_agent_load(NULL, "checkpoint", &agent));
    assert_int_equal(weights_hash(agent), saved);
    return 0;
}

static void a_real_fault_loses_the_gpu_but_not_the_checkpoint(void **state)
{
    (void)state;
    if (!gpu_is_real()) skip();
    assert_child_succeeds(start_child(make_a_kernel_fail, NULL));
}

static void a_device_that_does_not_open_or_miscalculates_is_refused(void **state)
{
    (void)state;
    for (int32_t opens = 0; opens < 2; opens++) {
        rlcore_context *context = device_context("cuda");
        watched.refuses_to_open = !opens;
        watched.miscalculates = opens;
        assert_refused(try_agent(context, "sac", SMALL), RLCORE_ERROR_SYSTEM,
                       opens ? "is refused: in a test pass, its gradient of torso.0.weight differs"
                             : "a planted fault");
        assert_auto_uses_the_cpu(context);
        close_device_context(context);
    }
}

static void each_refused_allocation_on_the_device_is_reported(void **state)
{
    (void)state;
    for (int64_t refused = 1;; refused++) {
        rlcore_context *context = device_context("cuda");
        watched.refused_allocation = refused;
        const rlcore_status status = try_agent(context, "td3", SMALL);
        close_device_context(context);
        if (watched.allocations < refused) {
            assert_ok(status);
            assert_true(refused > 20);
            return;
        }
        assert_refused(status, RLCORE_ERROR_MEMORY, "a planted fault; try a smaller chunk_size");
    }
}

static rlcore_status create_on_the_device(rlcore_context *context, void *unused)
{
    (void)unused;
    context->device_table = tested_table();
    context->uses_device = true;
    watched = (device_watch){0};
    const rlcore_status status = try_agent(context, "ppo", "observation_shape=2 discrete_actions=2 hidden=3");
    assert_int_equal(watched.blocks + watched.queues, 0);
    return status;
}

static void each_refused_allocation_on_the_host_is_survived(void **state)
{
    (void)state;
    refuse_each_allocation(create_on_the_device, NULL);
}

static void the_hosts_memory_is_what_was_announced(void **state)
{
    (void)state;
    counting_allocator counter = {0};
    rlcore_context *context = counting_context(&counter);
    context->device_table = tested_table();
    assert_ok(rlcore_context_set(context, "device", "cuda"));
    rlcore_config *config = make_config(NULL, "sac", SMALL);
    int64_t needed;
    assert_ok(rlcore_agent_bytes_needed(context, config, &needed));
    const int64_t before = counter.bytes;
    rlcore_agent *agent = create_agent(context, config);
    assert_int_equal(counter.bytes - before, needed);
    rlcore_agent_destroy(agent);
    rlcore_config_destroy(config);
    destroy_counting_context(context, &counter);
}

static void a_real_gpu_says_how_much_memory_it_has(void **state)
{
    (void)state;
    if (!gpu_is_real()) skip();
    rlc_device *device;
    void *block;
    assert_ok(rlc_device_open(NULL, tested_table(), false, &device));
    assert_refused(rlc_device_allocate(device, (int64_t)1 << 42, false, &block), RLCORE_ERROR_MEMORY, "MiB free, of ");
    assert_ok(rlc_device_wait(device));
    rlc_device_close(device);
}

static rlcore_status step_learn_and_save(fake_host *h, rlcore_agent *agent, int32_t budget)
{
    RLC_TRY(play_step(h, agent));
    while (metric(agent, "due_updates") > 0) RLC_TRY(rlcore_agent_learn(agent, RLCORE_NO_LIMIT, budget, NULL));
    return rlcore_agent_save(agent, "checkpoint");
}

/* That works only if no weight has moved on the device since the last save. */
static void save_again(const rlcore_agent *agent, uint64_t saved_hash)
{
    const rlcore_status status = rlcore_agent_save(agent, "checkpoint");
    if (status) assert_refused(status, RLCORE_ERROR_SYSTEM, "is lost");
    rlcore_agent *loaded;
    assert_ok(rlcore_agent_load(NULL, "checkpoint", &loaded));
    assert_int_equal(weights_hash(loaded), saved_hash);
    assert_int_equal(count_files(), 1);
    rlcore_agent_destroy(loaded);
}

static void lose_at_each_wait(int32_t budget)
{
    for (int64_t wait = 1;; wait++) {
        rlcore_context *context = device_context("cuda");
        rlcore_agent *agent = make_agent(context, "sac", SMALL);
        fake_host h = host_start(1);
        train(&h, agent, 1);
        assert_ok(step_learn_and_save(&h, agent, budget));
        const blob saved = read_file("checkpoint");
        const uint64_t hash = weights_hash(agent);
        watched.first_failed_wait = watched.waits + wait;
        const rlcore_status status = step_learn_and_save(&h, agent, budget);
        const bool was_lost = watched.waits >= watched.first_failed_wait;
        if (was_lost) {
            assert_refused(status, RLCORE_ERROR_SYSTEM, "is lost: a planted fault");
            assert_file_holds("checkpoint", saved.bytes, saved.size);
            save_again(agent, hash);
        }
        free(saved.bytes);
        rlcore_agent_destroy(agent);
        close_device_context(context);
        if (was_lost) continue;
        assert_ok(status);
        assert_true(wait > 20);
        return;
    }
}

static void a_lost_device_leaves_the_last_checkpoint_whole(void **state)
{
    (void)state;
    lose_at_each_wait(RLCORE_NO_LIMIT);
    lose_at_each_wait(1);
}

static void nothing_hands_out_the_stale_weights_of_a_lost_device(void **state)
{
    (void)state;
    rlcore_context *context = device_context("cuda");
    rlcore_agent *agent = make_agent(context, "sac", SMALL "actors=1"), *actor;
    rlcore_policy *untrained = create_policy(agent), *policy;
    rlcore_snapshot *snapshot;
    assert_ok(rlcore_snapshot_create(agent, 0, &snapshot));
    fake_host h = host_start(1);
    train(&h, agent, 1);
    watched.first_failed_wait = 1;
    static char message[1 << 16];
    const float blank[HOST_ROW_FLOATS] = {0};
    assert_refused(rlcore_policy_create(NULL, agent, &policy), RLCORE_ERROR_SYSTEM, "is lost");
    assert_refused(rlcore_agent_adopt_policy(agent, untrained), RLCORE_ERROR_SYSTEM, "is lost");
    assert_refused(rlcore_agent_create_actor(agent, &actor), RLCORE_ERROR_SYSTEM, "is lost");
    assert_refused(rlcore_agent_pack_weights(agent, message, sizeof message, &(int64_t){0}), RLCORE_ERROR_SYSTEM,
                   "is lost");
    assert_refused(rlcore_agent_weights_hash(agent, &(uint64_t){0}), RLCORE_ERROR_SYSTEM, "is lost");
    assert_refused(rlcore_agent_metric(agent, "weight_norm", &(double){0}), RLCORE_ERROR_SYSTEM, "is lost");
    assert_refused(rlcore_agent_values(agent, 1, blank, &(float){0}), RLCORE_ERROR_SYSTEM, "is lost");
    assert_refused(rlcore_snapshot_step(snapshot, RLCORE_NO_LIMIT, &(int32_t){0}), RLCORE_ERROR_SYSTEM, "is lost");
    rlcore_snapshot_destroy(snapshot);
    rlcore_policy_destroy(untrained);
    rlcore_agent_destroy(agent);
    close_device_context(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        /* These two come first, since CUDA does not survive a fork once it has started. */
        cmocka_unit_test(without_a_gpu_cuda_is_refused_and_auto_uses_the_cpu),
        scratch_test(a_real_fault_loses_the_gpu_but_not_the_checkpoint),
        cmocka_unit_test(a_device_that_does_not_open_or_miscalculates_is_refused),
        cmocka_unit_test(each_refused_allocation_on_the_device_is_reported),
        cmocka_unit_test(each_refused_allocation_on_the_host_is_survived),
        cmocka_unit_test(the_hosts_memory_is_what_was_announced),
        cmocka_unit_test(a_real_gpu_says_how_much_memory_it_has),
        scratch_test(a_lost_device_leaves_the_last_checkpoint_whole),
        cmocka_unit_test(nothing_hands_out_the_stale_weights_of_a_lost_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
