/* Every algorithm and feature on a device. Here a time budget buys one piece, or one look at the device. */
#include "agent/agent.h"
#include "device/agents.h"

#include <string.h>

#define PIXELS "observation_shape=2,5,5 observation_type=byte torso=4x3s2 "
#define WIDE "hidden=1100,1100 "

static bool is_on_device(const rlcore_agent *agent)
{
    return strcmp(rlcore_agent_device(agent), "cpu") != 0;
}

EVERY_FEATURE(an_agent_learns_as_on_the_cpu_and_allocates_nothing)
{
    rlcore_context *context = device_context("cuda");
    rlcore_agent *cpu = create_agent(NULL, config), *gpu = create_agent(context, config);
    assert_true(is_on_device(gpu) && !is_on_device(cpu));
    const blob start = weights_of(cpu);
    const int64_t allocations = watched.allocations;
    fake_host hosts[] = {host_start(1), host_start(1)};
    train(&hosts[0], cpu, 6);
    train(&hosts[1], gpu, 6);
    assert_learned_alike(gpu, cpu, start);
    assert_int_equal(watched.allocations, allocations);
    free(start.bytes);
    rlcore_agent_destroy(cpu);
    rlcore_agent_destroy(gpu);
    close_device_context(context);
}

/* Predicting values between two pieces uses the device while a chunk is paused there. */
static void train_in_pieces(fake_host *h, rlcore_agent *agent, int32_t updates)
{
    int32_t pauses = 0;
    for (int32_t ran; updates > 0; updates -= ran) {
        play_until_due(h, agent);
        assert_ok(rlcore_agent_learn(agent, 1, 1, &ran));
        pauses += agent->learner->driver.slices.done > 0;
        (void)learns_values(agent);
    }
    assert_true(pauses > 0 || gpu_is_real());
}

EVERY_FEATURE(a_frame_budget_changes_no_bit)
{
    set_known(config, "max_due_updates=1000");
    rlcore_context *context = device_context("cuda");
    rlcore_agent *whole = create_agent(context, config), *cut = create_agent(context, config);
    fake_host hosts[] = {host_start(2), host_start(2)};
    train(&hosts[0], whole, 3);
    train_in_pieces(&hosts[1], cut, 3);
    assert_int_equal(state_hash(cut), state_hash(whole));
    rlcore_agent_destroy(whole);
    rlcore_agent_destroy(cut);
    close_device_context(context);
}

EVERY_ALGORITHM(weights_stay_on_the_device, "hidden=300,300,9")
{
    rlcore_context *context = device_context("cuda");
    rlcore_agent *agent = create_agent(context, config);
    fake_host h = host_start(3);
    train(&h, agent, 4);
    watched.uploaded_bytes = watched.downloaded_bytes = 0;
    train(&h, agent, 2);
    assert_in_range(watched.uploaded_bytes + watched.downloaded_bytes, 1, 300 * 300);
    rlcore_agent_destroy(agent);
    close_device_context(context);
}

static void frames_go_up_once_and_as_bytes(void **state)
{
    (void)state;
    enum { FRAME = 1000, BATCH = 8 };
    rlcore_context *context = device_context("cuda");
    rlcore_agent *agent = make_agent(context, "dqn",
                                     "observation_shape=25,40 observation_type=byte torso=2x5s5 hidden=4 slots=4 "
                                     "discrete_actions=2 warmup_steps=12 replay_size=60 batch_size=%d",
                                     BATCH);
    fake_host h = host_start(3);
    train(&h, agent, 1);
    play_until_due(&h, agent);
    watched.uploaded_bytes = 0;
    train(&h, agent, 1);
    assert_in_range(watched.uploaded_bytes, 2 * BATCH * FRAME, 2 * BATCH * FRAME + FRAME);
    rlcore_agent_destroy(agent);
    close_device_context(context);
}

EVERY_ALGORITHM(a_policy_goes_to_the_cpu_and_back, PIXELS)
{
    rlcore_context *context = device_context("cuda");
    rlcore_agent *gpu = create_agent(context, config), *fresh = create_agent(context, config);
    rlcore_agent *cpu = create_agent(NULL, config);
    fake_host hosts[] = {host_start(4), host_start(5), host_start(5)};
    train(&hosts[0], gpu, 3);
    rlcore_policy *shipped = create_policy(gpu);
    rlcore_agent *reloaded = moved_to(NULL, gpu);
    rlcore_policy *from_file = create_policy(reloaded);
    uint64_t hashes[2];
    assert_ok(rlcore_policy_weights_hash(shipped, &hashes[0]));
    assert_ok(rlcore_policy_weights_hash(from_file, &hashes[1]));
    assert_int_equal(hashes[0], hashes[1]);

    /* Each has trained, so that the device holds other weights than those that are adopted. */
    rlcore_agent *adopters[] = {fresh, cpu};
    for (int32_t i = 0; i < 2; i++) {
        train(&hosts[1 + i], adopters[i], 2);
        assert_ok(rlcore_agent_adopt_policy(adopters[i], shipped));
    }
    const blob start = weights_of(cpu);
    for (int32_t i = 0; i < 2; i++) train(&hosts[1 + i], adopters[i], 4);
    assert_learned_alike(fresh, cpu, start);
    free(start.bytes);
    rlcore_policy_destroy(shipped);
    rlcore_policy_destroy(from_file);
    rlcore_agent *agents[] = {gpu, fresh, cpu, reloaded};
    for (int32_t i = 0; i < RLC_COUNT_OF(agents); i++) rlcore_agent_destroy(agents[i]);
    close_device_context(context);
}

/* Returns the learner, whose actor has played all its steps. */
static rlcore_agent *train_with_an_actor(rlcore_context *context, const char *network, bool actor_on_device)
{
    rlcore_agent *learner = make_agent(context, "impala",
                                       "observation_shape=3 discrete_actions=3 slots=4 actors=1 unroll_length=2 "
                                       "unrolls_per_update=4 shared_network=true learning_rate=0.02 %s",
                                       network);
    rlcore_agent *actor;
    assert_ok(rlcore_agent_create_actor(learner, &actor));
    assert_int_equal(is_on_device(actor), actor_on_device);
    fake_host h = host_start(6);
    while (metric(learner, "updates") < 3) {
        assert_ok(play_step(&h, actor));
        learn_all(learner);
    }
    assert_ok(play_step(&h, actor));
    assert_int_equal(weights_hash(actor), weights_hash(learner));
    rlcore_agent_destroy(actor);
    return learner;
}

static void actors_get_the_latest_weights_and_use_the_device_if_they_gain(void **state)
{
    (void)state;
    rlcore_context *context = device_context("cuda");
    for (int32_t wide = 0; wide < 2; wide++) {
        const char *network = wide ? WIDE "initialiser=he" : "";
        rlcore_agent *cpu = train_with_an_actor(NULL, network, false),
                     *gpu = train_with_an_actor(context, network, wide);
        rlcore_agent *untrained = create_agent(NULL, rlcore_agent_config(cpu));
        const blob start = weights_of(untrained);
        assert_learned_alike(gpu, cpu, start);
        free(start.bytes);
        rlcore_agent_destroy(untrained);
        rlcore_agent_destroy(cpu);
        rlcore_agent_destroy(gpu);
    }
    close_device_context(context);
}

static void a_message_has_the_latest_weights(void **state)
{
    (void)state;
    rlcore_context *context = device_context("cuda");
    rlcore_agent *learner =
        make_agent(context, "impala", "observation_shape=3 discrete_actions=3 slots=4 actors=1 shared_network=true");
    fake_host h = host_start(7);
    train(&h, learner, 1);
    static char message[1 << 16];
    int64_t size;
    rlcore_agent *remote;
    assert_ok(rlcore_agent_pack_weights(learner, message, sizeof message, &size));
    assert_ok(rlcore_agent_create_remote_actor(NULL, rlcore_agent_config(learner), 0, message, size, &remote));
    assert_int_equal(weights_hash(remote), weights_hash(learner));
    rlcore_agent_destroy(remote);
    rlcore_agent_destroy(learner);
    close_device_context(context);
}

static void only_cuda_takes_the_device(void **state)
{
    (void)state;
    static const struct {
        const char *use, *settings;
        bool on_device;
    } cases[] = {
        {"auto", PIXELS WIDE, false},
        {"cuda", "observation_shape=4 hidden=3", true},
        {"cuda", "observation_shape=4 hidden=", false},
        {"cuda", "entities=4x2", false},
    };
    for (int32_t i = 0; i < RLC_COUNT_OF(cases); i++) {
        rlcore_context *context = device_context(cases[i].use);
        rlcore_agent *agent = make_agent(context, "dqn", "discrete_actions=2 replay_size=99 %s", cases[i].settings);
        assert_int_equal(is_on_device(agent), cases[i].on_device);
        assert_int_equal(watched.allocations > 0, cases[i].on_device);
        assert_refused(rlcore_context_set(context, "device", i ? "cpu" : "cuda"), RLCORE_ERROR_ORDER,
                       "device cannot change");
        rlcore_agent_destroy(agent);
        close_device_context(context);
    }
    assert_null(rlcore_agent_device(NULL));
}

static void the_default_chunk_keeps_to_both_memories(void **state)
{
    (void)state;
    static const struct {
        const char *settings;
        int32_t least, most, most_sliced;
    } cases[] = {
        {"observation_shape=4,84,84 observation_type=byte torso=deep batch_size=512", 512, 512, 512},
        {"observation_shape=4,84,84 observation_type=byte torso=64x3p hidden=8 batch_size=1024", 128, 512, 512},
        {"observation_shape=4,84,84 torso=shallow batch_size=128", 128, 128, 64},
        {"observation_shape=8 discrete_actions=5000 batch_size=8192", 256, 1024, 256},
    };
    rlcore_context *context = device_context("cuda");
    context->measured = &(int64_t){0};
    for (int32_t i = 0; i < RLC_COUNT_OF(cases); i++) {
        rlcore_agent *agent = make_agent(context, "dqn", "discrete_actions=6 %s", cases[i].settings);
        assert_in_range(agent->learner->chunk, cases[i].least, cases[i].most);
        assert_in_range(agent->learner->sliced_chunk, agent->learner->piece_rows, cases[i].most_sliced);
        rlcore_agent_destroy(agent);
    }
    context->measured = NULL;
    close_device_context(context);
}

/* The budget cuts the CPU's share of the step, which is the LSTM's recurrence. */
static void a_step_in_pieces_gives_the_same_bits(void **state)
{
    (void)state;
    rlcore_config *config = make_config(NULL, "ppo",
                                        "observation_shape=3 discrete_actions=2 slots=4 hidden=40 lstm_size=300 "
                                        "initialiser=he rollout_steps=8 unroll_length=2");
    a_frame_budget_changes_no_bit_in(config);
    rlcore_config_destroy(config);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        case_test(an_agent_learns_as_on_the_cpu_and_allocates_nothing),
        case_test(a_frame_budget_changes_no_bit),
        case_test(weights_stay_on_the_device),
        cmocka_unit_test(frames_go_up_once_and_as_bytes),
        case_test(a_policy_goes_to_the_cpu_and_back),
        cmocka_unit_test(actors_get_the_latest_weights_and_use_the_device_if_they_gain),
        cmocka_unit_test(a_message_has_the_latest_weights),
        cmocka_unit_test(the_default_chunk_keeps_to_both_memories),
        cmocka_unit_test(a_step_in_pieces_gives_the_same_bits),
        cmocka_unit_test(only_cuda_takes_the_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
