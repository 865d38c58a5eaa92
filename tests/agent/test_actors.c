/* Actors, all on one thread so that every run is the same. */
#include "host/cases.h"
#include "host/counting.h"

static rlcore_agent *create_actor(rlcore_agent *learner)
{
    rlcore_agent *actor;
    assert_ok(rlcore_agent_create_actor(learner, &actor));
    return actor;
}

static uint64_t behaviour_hash(const rlcore_agent *agent)
{
    rlcore_policy *policy = create_policy(agent);
    uint64_t hash;
    assert_ok(rlcore_policy_weights_hash(policy, &hash));
    rlcore_policy_destroy(policy);
    return hash;
}

EVERY_FEATURE(steps_reach_the_learner_and_weights_come_back)
{
    assert_ok(rlcore_config_set(config, "actors", "2"));
    rlcore_agent *learner = create_agent(NULL, config);
    game hosts[] = {start_game(create_actor(learner), 1), start_game(create_actor(learner), 2)};
    const uint64_t untrained = behaviour_hash(learner);
    for (int32_t round = 0; round < 12; round++) {
        play(&hosts[round % 2], 4);
        assert_int_equal(behaviour_hash(hosts[round % 2].agent), behaviour_hash(learner));
        learn_all(learner);
    }
    assert_int_not_equal(behaviour_hash(learner), untrained);
    assert_int_equal(metric(learner, "steps"), metric(hosts[0].agent, "steps") + metric(hosts[1].agent, "steps"));
    assert_int_equal(metric(learner, "episodes"),
                     metric(hosts[0].agent, "episodes") + metric(hosts[1].agent, "episodes"));
    assert_int_equal(metric(hosts[0].agent, "dropped_steps"), 0);
    assert_int_equal(metric(hosts[0].agent, "queue_room"), 256 * GAME_SLOTS);
    play(&hosts[0], 1);
    assert_int_equal(metric(hosts[0].agent, "updates"), metric(learner, "updates"));
    for (int32_t i = 0; i < 2; i++) rlcore_agent_destroy(hosts[i].agent);
    rlcore_agent_destroy(learner);
}

EVERY_ALGORITHM(a_full_queue_drops_steps_and_none_are_joined_across_the_gap,
                COUNTING_SETTINGS " actors=1 actor_queue=3 frame_stack=2")
{
    if (is_clone(config)) return;
    rlcore_agent *learner = create_agent(NULL, config);
    counting host = {create_actor(learner), rlc_random_seeded(1, 0), {0, 10000, 20000, 30000}};
    int32_t checked = 0;
    for (int32_t round = 0; round < 150; round++) {
        count_steps(&host, round % 3 ? 5 : 25);
        if (round % 3 == 0) assert_int_equal(metric(host.agent, "queue_room"), 0);
        do {
            run_one_piece(learner);
            checked += check_counted_steps(learner);
        } while (metric(host.agent, "queue_room") < 3 * GAME_SLOTS);
        learn_all(learner);
    }
    const double dropped = metric(host.agent, "dropped_steps");
    assert_true(dropped > 500 && checked > 300 && metric(learner, "updates") > 10);
    assert_int_equal(metric(learner, "steps") + dropped, metric(host.agent, "steps"));
    assert_true(metric(learner, "dropped_steps") >= dropped);
    rlcore_agent_destroy(host.agent);
    rlcore_agent_destroy(learner);
}

EVERY_ALGORITHM(a_new_actor_inherits_no_episode, COUNTING_SETTINGS " actors=1")
{
    if (is_clone(config)) return;
    rlcore_agent *learner = create_agent(NULL, config), *surplus;
    int32_t checked = 0;
    for (int32_t round = 0; round < 30; round++) {
        counting host = {create_actor(learner), rlc_random_seeded((uint64_t)round, 0), {1000 * round}};
        assert_refused(rlcore_agent_create_actor(learner, &surplus), RLCORE_ERROR_ARGUMENT, "actors is 1");
        assert_int_equal(behaviour_hash(host.agent), behaviour_hash(learner));
        count_steps(&host, 15);
        rlcore_agent_destroy(host.agent);
        if (round % 2) learn_all(learner);
        checked += check_counted_steps(learner);
    }
    assert_int_equal(metric(learner, "steps"), 30 * 15);
    assert_true(checked > 30);
    rlcore_agent_destroy(learner);
}

EVERY_ALGORITHM(a_busy_actor_does_not_starve_a_small_budget, "actors=1")
{
    rlcore_agent *learner = create_agent(NULL, config);
    game host = start_game(create_actor(learner), 1);
    for (int32_t frame = 0; frame < 200; frame++) {
        play(&host, 1);
        run_one_piece(learner);
    }
    assert_true(metric(learner, "updates") > 4 && metric(learner, "steps") > 100);
    assert_true(metric(learner, "policy_lag") > 0);
    rlcore_agent_destroy(host.agent);
    rlcore_agent_destroy(learner);
}

SOME_ALGORITHMS(actors_explore_apart_and_follow_the_learners_settings, "actors=2 warmup_steps=0 noise=0.1")
{
    rlcore_agent *learner = create_agent(NULL, config), *actors[] = {create_actor(learner), create_actor(learner)};
    for (int32_t quiet = 0; quiet < 2; quiet++) {
        float actions[2][GAME_ACTION_FLOATS];
        for (int32_t i = 0; i < 2; i++) {
            assert_ok(rlcore_agent_act(actors[i], 1, NULL, (float[3]){0}, actions[i]));
            assert_ok(rlcore_agent_reset(actors[i], 1, NULL));
        }
        assert_int_equal(actions[0][0] == actions[1][0], quiet);
        assert_ok(rlcore_agent_set(learner, "noise", "0"));
    }
    for (int32_t i = 0; i < 2; i++) rlcore_agent_destroy(actors[i]);
    rlcore_agent_destroy(learner);
}

EVERY_ALGORITHM(an_actor_only_acts, "actors=2")
{
    const rlcore_status bad = RLCORE_ERROR_ARGUMENT;
    rlcore_agent *learner = create_agent(NULL, config), *actor = create_actor(learner), *other;
    rlcore_policy *policy = create_policy(actor);
    assert_refused(rlcore_agent_learn(actor, 1, 1, NULL), bad, "an actor cannot learn");
    assert_refused(rlcore_agent_set(actor, "learning_rate", "1"), bad, "an actor cannot");
    assert_refused(rlcore_agent_create_actor(actor, &other), bad, "an actor cannot");
    assert_refused(rlcore_agent_values(actor, 1, (float[3]){0}, &(float){0}), bad, "an actor cannot");
    assert_refused(rlcore_agent_adopt_policy(actor, policy), bad, "an actor cannot");
    assert_refused(rlcore_agent_create_actor(NULL, &other), bad, "learner is NULL");
    for (int32_t i = 0; rlcore_agent_metric_name(actor, i); i++)
        assert_true(metric(actor, rlcore_agent_metric_name(actor, i)) >= 0);
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(actor);
    rlcore_agent_destroy(learner);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        case_test(steps_reach_the_learner_and_weights_come_back),
        case_test(a_full_queue_drops_steps_and_none_are_joined_across_the_gap),
        case_test(a_new_actor_inherits_no_episode),
        case_test(a_busy_actor_does_not_starve_a_small_budget),
        case_test(actors_explore_apart_and_follow_the_learners_settings),
        case_test(an_actor_only_acts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
