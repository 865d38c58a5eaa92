/* The same seed and calls give the same bits. */
#include "base/maths.h"
#include "host/cases.h"
#include "host/game.h"

EVERY_ALGORITHM(the_seed_decides, "")
{
    const uint64_t first = trained_hash(NULL, config);
    assert_int_equal(trained_hash(NULL, config), first);
    assert_ok(rlcore_config_set(config, "seed", "2"));
    assert_int_not_equal(trained_hash(NULL, config), first);
}

EVERY_FEATURE(every_fused_kernel_set_gives_the_same_bits)
{
    /* Wide enough for whole vectors and a remainder. */
    assert_ok(rlcore_config_set(config, "hidden", "37,18"));
    const char *const sets[] = {plainest_kernel_set(), "avx2", "avx512", "neon"};
    uint64_t want = 0;
    for (int32_t i = 0; i < RLC_COUNT_OF(sets); i++) {
        rlcore_context *context;
        const char *name;
        assert_ok(rlcore_context_create(NULL, &context));
        assert_ok(rlcore_context_set(context, "kernels", sets[i]));
        if (i == 0)
            want = trained_hash(context, config);
        else if (rlcore_context_kernels(context, &name) == RLCORE_OK)
            assert_int_equal(trained_hash(context, config), want);
        rlcore_context_destroy(context);
    }
}

static void learn_in_slices(const game *host, rlc_random *random)
{
    for (uint64_t before = 0, after; (after = state_hash(host->agent)) != before; before = after) {
        for (int32_t call = 0; call < 9; call++) {
            const int32_t budget = rlc_random_below(random, 9) ? 1 + rlc_random_below(random, 20) : RLCORE_NO_LIMIT;
            const int32_t most = 1 + rlc_random_below(random, 2);
            int32_t run;
            assert_ok(rlcore_agent_learn(host->agent, most, budget, &run));
            assert_in_range(run, 0, most);
        }
        /* Predictions share the learner's tape. */
        learns_values(host->agent);
    }
}

EVERY_FEATURE(slicing_the_learning_changes_nothing)
{
    game whole = start_game(create_agent(NULL, config), 1), sliced = start_game(create_agent(NULL, config), 1);
    rlc_random random = rlc_random_seeded(2, 0);
    for (int32_t round = 0; round < 5; round++) {
        play(&whole, 10);
        play(&sliced, 10);
        learn_all(whole.agent);
        learn_in_slices(&sliced, &random);
    }
    assert_true(metric(whole.agent, "updates") > 1);
    assert_int_equal(state_hash(sliced.agent), state_hash(whole.agent));
    rlcore_agent_destroy(sliced.agent);
    rlcore_agent_destroy(whole.agent);
}

/* Acting goes on between the pieces, and overwrites the buffers. */
static uint64_t hash_after_one_update(const rlcore_config *config, int32_t frames_per_piece)
{
    game host = start_game(create_agent(NULL, config), 1);
    while (metric(host.agent, "due_updates") == 0) play(&host, 1);
    /* An off-policy batch is drawn by the second piece. */
    for (int32_t piece = 0; metric(host.agent, "updates") == 0; piece++) {
        run_one_piece(host.agent);
        if (piece > 1) play(&host, frames_per_piece);
    }
    const uint64_t hash = weights_hash(host.agent);
    rlcore_agent_destroy(host.agent);
    return hash;
}

EVERY_FEATURE(acting_does_not_disturb_a_half_done_update)
{
    if (is_taught(config)) return;
    /* These schedules go by the steps. */
    set_known(config, "learning_rate_end=1");
    double prioritised;
    if (!rlcore_config_get_number(config, "prioritised_replay", &prioritised) && prioritised)
        assert_ok(rlcore_config_set(config, "priority_beta", "1"));
    assert_int_equal(hash_after_one_update(config, 40), hash_after_one_update(config, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        case_test(the_seed_decides),
        case_test(every_fused_kernel_set_gives_the_same_bits),
        case_test(slicing_the_learning_changes_nothing),
        case_test(acting_does_not_disturb_a_half_done_update),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
