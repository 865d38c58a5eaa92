/* When updates fall due, what the limits of learn do, and what happens when the host gives too little time. */
#include "agent/agent.h"
#include "host/cases.h"
#include "host/game.h"

/* One step in each of the first `count` slots. */
static void step_slots(rlcore_agent *agent, int32_t count, uint8_t end)
{
    const float zeros[GAME_SLOTS * 3] = {0};
    float actions[GAME_SLOTS * GAME_ACTION_FLOATS];
    assert_ok(rlcore_agent_act(agent, count, NULL, zeros, actions));
    assert_ok(rlcore_agent_observe(agent, count, NULL, zeros, zeros, (uint8_t[GAME_SLOTS]){end, end, end, end}));
}

EVERY_ALGORITHM(learn_keeps_to_its_limits, "")
{
    game host = start_game(create_agent(NULL, config), 1);
    int32_t run = -1;
    assert_int_equal(learn_all(host.agent), 0);
    play(&host, 30);
    assert_true(metric(host.agent, "due_updates") > 0);
    const uint64_t before = state_hash(host.agent);
    const int32_t limits[][2] = {{0, RLCORE_NO_LIMIT}, {-1, 1000}, {RLCORE_NO_LIMIT, 0}, {1, INT32_MIN}};
    for (int32_t i = 0; i < 4; i++) {
        assert_ok(rlcore_agent_learn(host.agent, limits[i][0], limits[i][1], &run));
        assert_int_equal(run, 0);
    }
    assert_int_equal(state_hash(host.agent), before);

    assert_ok(rlcore_agent_learn(host.agent, 1, 1, NULL));
    assert_int_not_equal(state_hash(host.agent), before);
    assert_ok(rlcore_agent_learn(host.agent, 1, RLCORE_NO_LIMIT - 1, &run));
    assert_int_equal(run, 1);
    const int32_t rest = learn_all(host.agent);
    assert_int_equal(metric(host.agent, "updates"), 1 + rest);
    assert_int_equal(metric(host.agent, "due_updates"), 0);
    rlcore_agent_destroy(host.agent);
}

EVERY_ALGORITHM(no_piece_starts_that_is_not_expected_to_fit, "")
{
    game host = start_game(create_agent(NULL, config), 1), twin = start_game(create_agent(NULL, config), 1);
    play(&host, 30);
    play(&twin, 30);
    assert_int_equal(metric(host.agent, "updates"), 0);
    while (metric(twin.agent, "updates") == 0) {
        /* Half an hour to spend, on pieces of an hour. */
        for (int32_t kind = 0; kind < RLC_PIECE_KINDS; kind++)
            host.agent->learner->driver.expected[kind] = (rlc_piece_timing){3600000000000, .confirmed = true};
        const uint64_t before = state_hash(host.agent);
        assert_ok(rlcore_agent_learn(host.agent, RLCORE_NO_LIMIT, 1800000000, NULL));
        run_one_piece(twin.agent);
        assert_int_not_equal(state_hash(host.agent), before);
        assert_int_equal(state_hash(host.agent), state_hash(twin.agent));
    }
    rlcore_agent_destroy(twin.agent);
    rlcore_agent_destroy(host.agent);
}

EVERY_ALGORITHM(every_pass_over_a_large_batch_is_cut_into_pieces, "chunk_size=8")
{
    if (is_clone(config)) return;
    set_known(config, "batch_size=1000 rollout_steps=1000 unrolls_per_update=200 episodes_per_update=200");
    rlcore_agent *agent = create_agent(NULL, config);
    for (int32_t step = 1; step <= 250; step++) step_slots(agent, 4, step % 5 ? RLCORE_END_NONE : RLCORE_END_TRUNCATED);
    const rlc_driver *driver = &agent->learner->driver;
    int32_t pieces = 0;
    for (; metric(agent, "updates") == 0; pieces++) {
        const int32_t row = driver->row;
        run_one_piece(agent);
        /* Rows that only need copying go eight times as many at once. */
        assert_true(driver->row - row <= (agent->algorithm->phases[driver->phase]->prepare ? 64 : 8));
    }
    assert_true(pieces > 1000 / 8);
    rlcore_agent_destroy(agent);
}

EVERY_FEATURE(a_neglected_agent_drops_the_surplus_and_counts_it)
{
    if (is_taught(config)) return;
    set_known(config, "max_due_updates=5 max_episode_steps=100");
    game host = start_game(create_agent(NULL, config), 1);
    play(&host, 600);
    if (has_setting(config, "max_due_updates")) run_one_piece(host.agent); /* a time budget drops them */
    assert_true(metric(host.agent, "dropped_updates") + metric(host.agent, "dropped_steps") > 100);
    assert_true(metric(host.agent, "buffered_steps") < metric(host.agent, "steps") - 100);
    assert_true(metric(host.agent, "due_updates") <= 5);
    train(&host, 10);
    rlcore_agent_destroy(host.agent);
}

SOME_ALGORITHMS(without_a_time_budget_no_update_is_dropped, "max_due_updates=5 warmup_steps=0 update_interval=4")
{
    rlcore_agent *agent = create_agent(NULL, config);
    for (int32_t step = 0; step < 50; step++) step_slots(agent, 4, RLCORE_END_NONE);
    assert_int_equal(learn_all(agent), 50);
    assert_int_equal(metric(agent, "dropped_updates"), 0);
    rlcore_agent_destroy(agent);
}

SOME_ALGORITHMS(learning_can_start_however_full_endless_episodes_have_left_the_buffer, "unroll_length=5")
{
    for (int32_t slots = 1; slots <= 3; slots += 2) {
        for (int32_t steps = 90 / slots; steps < 150 / slots; steps++) {
            rlcore_agent *agent = create_agent(NULL, config);
            for (int32_t step = 0; step < steps; step++) step_slots(agent, slots, RLCORE_END_NONE);
            assert_true(learn_all(agent) > 0);
            rlcore_agent_destroy(agent);
        }
    }
}

EVERY_ALGORITHM(an_idle_slot_holds_nobody_up, "")
{
    if (is_clone(config)) return;
    rlcore_agent *agent = create_agent(NULL, config);
    step_slots(agent, GAME_SLOTS, RLCORE_END_NONE);
    int32_t updates = 0;
    for (int32_t step = 1; step <= 400; step++) {
        step_slots(agent, 1, step % 8 ? RLCORE_END_NONE : RLCORE_END_TRUNCATED);
        updates += learn_all(agent);
    }
    assert_true(updates >= 25);
    assert_int_equal(metric(agent, "dropped_steps"), 0);
    rlcore_agent_destroy(agent);
}

SOME_ALGORITHMS(updates_fall_due_by_steps_summed_over_slots, "warmup_steps=20 update_interval=8 updates_per_interval=3")
{
    rlcore_agent *agent = create_agent(NULL, config);
    for (int32_t steps = 4; steps <= 60; steps += 4) {
        step_slots(agent, 4, RLCORE_END_NONE);
        assert_int_equal(learn_all(agent), steps > 20 && (steps - 20) % 8 == 0 ? 3 : 0);
    }
    rlcore_agent_destroy(agent);
}

SOME_ALGORITHMS(or_by_episodes, "warmup_steps=0 warmup_episodes=2 update_unit=episodes update_interval=2")
{
    rlcore_agent *agent = create_agent(NULL, config);
    for (int32_t episodes = 1; episodes <= 8; episodes++) {
        step_slots(agent, 1, RLCORE_END_NONE);
        step_slots(agent, 1, RLCORE_END_TERMINATED);
        assert_int_equal(learn_all(agent), episodes > 2 && episodes % 2 == 0);
    }
    rlcore_agent_destroy(agent);
}

SOME_ALGORITHMS(a_round_is_its_epochs_times_its_batches, "rollout_steps=24 batch_size=10 epochs=3")
{
    for (int32_t stops_early = 0; stops_early <= has_setting(config, "max_kl"); stops_early++) {
        if (stops_early) assert_ok(rlcore_config_set_many(config, "max_kl=1e-4 learning_rate=1"));
        game host = start_game(create_agent(NULL, config), 1);
        for (; metric(host.agent, "buffered_steps") < 24; play(&host, 1)) assert_int_equal(learn_all(host.agent), 0);
        /* The first update starts from the policy that played, so only the second can find that it has moved. */
        assert_int_equal(learn_all(host.agent), stops_early ? 2 : 9);
        rlcore_agent_destroy(host.agent);
    }
}

EVERY_ALGORITHM(the_learning_rate_follows_its_schedule, "learning_rate=0.01 learning_rate_end=0.25 total_steps=40")
{
    rlcore_agent *agent = create_agent(NULL, config);
    for (int32_t step = 0; step < 5; step++) step_slots(agent, 4, RLCORE_END_NONE);
    assert_near(metric(agent, "learning_rate"), 0.00625, 1e-12);
    for (int32_t step = 0; step < 15; step++) step_slots(agent, 4, RLCORE_END_NONE);
    assert_near(metric(agent, "learning_rate"), 0.0025, 1e-12);
    rlcore_agent_destroy(agent);
}

EVERY_ALGORITHM(or_else_its_half_life_down_to_a_tenth, "learning_rate=0.01 learning_rate_half_life=2")
{
    game host = start_game(create_agent(NULL, config), 1);
    for (double updates; (updates = metric(host.agent, "updates")) < 25; play(&host, 1)) {
        assert_near(metric(host.agent, "learning_rate"), updates < 18 ? 0.02 / (2 + updates) : 0.001, 1e-12);
        learn_all(host.agent);
    }
    rlcore_agent_destroy(host.agent);
}

SOME_ALGORITHMS(epsilon_falls_from_the_end_of_the_warm_up,
                "warmup_steps=8 warmup_epsilon=0.9 epsilon_start=0.5 epsilon_end=0.1 epsilon_duration=16")
{
    rlcore_agent *agent = create_agent(NULL, config);
    const double want[] = {0.9, 0.5, 0.4, 0.3, 0.2, 0.1, 0.1};
    for (int32_t step = 0; step < 7; step++) {
        step_slots(agent, 4, RLCORE_END_NONE);
        assert_near(metric(agent, "epsilon"), want[step], 1e-12);
    }
    rlcore_agent_destroy(agent);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        case_test(learn_keeps_to_its_limits),
        case_test(no_piece_starts_that_is_not_expected_to_fit),
        case_test(every_pass_over_a_large_batch_is_cut_into_pieces),
        case_test(a_neglected_agent_drops_the_surplus_and_counts_it),
        case_test(without_a_time_budget_no_update_is_dropped),
        case_test(learning_can_start_however_full_endless_episodes_have_left_the_buffer),
        case_test(an_idle_slot_holds_nobody_up),
        case_test(updates_fall_due_by_steps_summed_over_slots),
        case_test(or_by_episodes),
        case_test(a_round_is_its_epochs_times_its_batches),
        case_test(the_learning_rate_follows_its_schedule),
        case_test(or_else_its_half_life_down_to_a_tenth),
        case_test(epsilon_falls_from_the_end_of_the_warm_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
