/* Checkpoints pass between a device and the CPU at any moment. Here a time budget buys one piece. */
#include "agent/agent.h"
#include "device/agents.h"

#include <string.h>

static void assert_same_bytes(blob got, blob want)
{
    assert_int_equal(got.size, want.size);
    assert_memory_equal(got.bytes, want.bytes, (size_t)got.size);
    free(got.bytes);
    free(want.bytes);
}

static void finish_update(rlcore_agent *agent)
{
    int32_t ran;
    assert_ok(rlcore_agent_learn(agent, 1, RLCORE_NO_LIMIT, &ran));
    assert_int_equal(ran, 1);
}

EVERY_FEATURE(a_checkpoint_is_the_same_file_on_both)
{
    rlcore_context *context = device_context("cuda");
    rlcore_agent *gpu = create_agent(context, config);
    fake_host h = host_start(1);
    train(&h, gpu, 3);
    rlcore_agent *cpu = moved_to(NULL, gpu), *back = moved_to(context, cpu);
    assert_same_bytes(checkpoint_of(cpu), checkpoint_of(gpu));
    fake_host same_host = h;
    train(&h, gpu, 3);
    train(&same_host, back, 3);
    assert_int_equal(weights_hash(back), weights_hash(gpu));
    assert_int_equal(same_host.trace, h.trace);
    rlcore_agent_destroy(gpu);
    rlcore_agent_destroy(cpu);
    rlcore_agent_destroy(back);
    close_device_context(context);
}

/* Moves an update after every `interval` pieces. Returns how often that fell inside an optimizer's step. */
static int32_t move_in_mid_update(const rlcore_config *config, rlcore_context *from, rlcore_context *to,
                                  int32_t interval)
{
    rlcore_agent *agent = create_agent(from, config);
    fake_host h = host_start(2);
    train(&h, agent, 1);
    play_until_due(&h, agent);
    const blob start = weights_of(agent);
    rlcore_agent *unbroken = moved_to(from, agent);
    finish_update(unbroken);
    int32_t in_a_step = 0;
    for (int32_t piece = 0; run_one_piece(agent), agent->learner->driver.updating; piece++) {
        const bool stepping = rlc_optimizer_is_stepping(agent->learner->optimizers[0]);
        if (piece % interval && !stepping) continue;
        in_a_step += stepping;
        rlcore_agent *moved = moved_to(to, agent);
        finish_update(moved);
        if (from == to) assert_int_equal(state_hash(moved), state_hash(unbroken));
        assert_learned_alike(moved, unbroken, start);
        rlcore_agent_destroy(moved);
    }
    free(start.bytes);
    rlcore_agent_destroy(unbroken);
    rlcore_agent_destroy(agent);
    return in_a_step;
}

SOME_ALGORITHMS(an_update_moves_after_any_piece, "chunk_size=4 shards=3 action_low=-1 action_high=1")
{
    set_known(config, "max_due_updates=1000");
    rlcore_context *context = device_context("cuda");
    move_in_mid_update(config, NULL, context, 2);
    move_in_mid_update(config, context, NULL, 2);
    move_in_mid_update(config, context, context, 7);
    close_device_context(context);
}

static void a_device_finishes_a_step_that_the_cpu_began(void **state)
{
    (void)state;
    rlcore_config *config = make_config(NULL, "dqn",
                                        "observation_shape=3 discrete_actions=3 slots=4 hidden=450,450 warmup_steps=12 "
                                        "replay_size=60 batch_size=6 chunk_size=3 shards=2 max_due_updates=1000");
    rlcore_context *context = device_context("cuda");
    assert_true(move_in_mid_update(config, NULL, context, 1) >= 4);
    close_device_context(context);
    rlcore_config_destroy(config);
}

EVERY_ALGORITHM(a_snapshot_has_what_is_on_the_device, "")
{
    rlcore_context *context = device_context("cuda");
    rlcore_agent *agent = create_agent(context, config);
    rlcore_snapshot *snapshot;
    fake_host h = host_start(3);
    assert_ok(rlcore_snapshot_create(agent, 0, &snapshot));
    train(&h, agent, 2);
    assert_ok(rlcore_snapshot_step(snapshot, RLCORE_NO_LIMIT, &(int32_t){0}));
    const blob want = checkpoint_of(agent);
    blob got = {malloc((size_t)want.size), 0};
    assert_ok(rlcore_snapshot_save_memory(snapshot, got.bytes, want.size, &got.size));
    assert_same_bytes(got, want);
    rlcore_snapshot_destroy(snapshot);
    rlcore_agent_destroy(agent);
    close_device_context(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        case_test(a_checkpoint_is_the_same_file_on_both),
        case_test(an_update_moves_after_any_piece),
        cmocka_unit_test(a_device_finishes_a_step_that_the_cpu_began),
        case_test(a_snapshot_has_what_is_on_the_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
