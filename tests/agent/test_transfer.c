/* What an agent does right after a transfer. tests/defaults has how it trains on. */
#include "agent/agent.h"
#include "host/cases.h"
#include "host/game.h"
#include "support/allocator.h"

#include <string.h>

static rlcore_agent *trained(const rlcore_config *config)
{
    game host = start_game(create_agent(NULL, config), 1);
    train(&host, 60);
    return host.agent;
}

static rlcore_agent *changed(const rlcore_config *config, const char *pairs)
{
    rlcore_config *copy;
    assert_ok(rlcore_config_copy(NULL, config, &copy));
    assert_ok(rlcore_config_set_many(copy, pairs));
    rlcore_agent *agent = create_agent(NULL, copy);
    rlcore_config_destroy(copy);
    return agent;
}

static void assert_same_values(rlcore_agent *agent, const float *row, rlcore_agent *source, const float *old_row)
{
    float got, want;
    if (!learns_values(source)) return;
    assert_ok(rlcore_agent_values(agent, 1, row, &got));
    assert_ok(rlcore_agent_values(source, 1, old_row, &want));
    /* The statistics of rewards go on from their latest, which an on-policy source has yet to use. */
    const float size = rlc_agent_units(source).size + fabsf(rlc_agent_units(source).offset);
    assert_near(got, want, 0.3 * (size + fabsf(want)));
}

static void assert_resumes_and_trains(rlcore_agent *agent)
{
    static char file[1 << 20];
    int64_t size;
    rlcore_agent *loaded;
    assert_ok(rlcore_agent_save_memory(agent, 0, file, sizeof file, &size));
    assert_ok(rlcore_agent_load_memory(NULL, file, size, &loaded));
    game hosts[] = {start_game(agent, 5), start_game(loaded, 5)};
    for (int32_t i = 0; i < 2; i++) train(&hosts[i], 40);
    assert_int_equal(state_hash(loaded), state_hash(agent));
    rlcore_agent_destroy(loaded);
}

EVERY_FEATURE(more_slots_keep_every_weight_and_the_place_in_the_schedules)
{
    rlcore_agent *source = trained(config), *agent = changed(config, "slots=6 seed=9");
    const uint64_t untouched = state_hash(source);
    assert_ok(rlcore_agent_transfer(agent, source, NULL, NULL));
    assert_int_equal(state_hash(source), untouched);
    if (agent->selector.head != RLC_HEAD_Q) assert_int_equal(weights_hash(agent), weights_hash(source));
    assert_int_equal(metric(agent, "steps"), metric(source, "steps"));
    assert_near(rlc_learner_rate(agent->learner, 0), rlc_learner_rate(source->learner, 0), 0);
    assert_int_equal(agent->learner->cloning.store.replay.size, source->learner->cloning.store.replay.size);
    if (has_setting(config, "epsilon_end") && !is_taught(config))
        assert_near(metric(agent, "epsilon"), metric(source, "epsilon"), 0.1);
    assert_refused(rlcore_agent_transfer(agent, source, NULL, NULL), RLCORE_ERROR_ORDER, "needs a fresh one");
    assert_resumes_and_trains(agent);
    rlcore_agent_destroy(agent);
    rlcore_agent_destroy(source);
}

/* The inputs are reversed, with a new one in the middle. The options are rotated after a new one, and the continuous
 * values swapped before a new one. */
static void check_moved_spaces(rlcore_config *config)
{
    rlcore_agent *source = trained(config);
    const rlc_spaces *old = &source->selector.encoder->spaces;
    if (old->choices > 1) {
        rlcore_agent_destroy(source);
        return;
    }
    rlcore_agent *agent = changed(config, old->choices ? "observation_shape=4 discrete_actions=4"
                                                       : "observation_shape=4 action_low=-10,2,0 action_high=10,6,2");
    const int32_t inputs[] = {2, 1, -1, 0, 3}, options[] = {-1, 1, 2, 0}, values[] = {1, 0, -1};
    assert_ok(rlcore_agent_transfer(agent, source, inputs, old->choices ? options : values));
    rlcore_policy *before = create_policy(source), *after = create_policy(agent);
    rlc_random random = rlc_random_seeded(4, 0);
    for (int32_t step = 0; step < 30; step++) {
        float old_row[4], want[GAME_ACTION_FLOATS], got[GAME_ACTION_FLOATS];
        rlc_random_normals(&random, 4, old_row);
        const float row[] = {old_row[2], old_row[1], 1000 * (float)step, old_row[0], old_row[3]};
        assert_ok(rlcore_policy_act(before, 1, NULL, old_row, want));
        assert_ok(rlcore_policy_act(after, 1, NULL, row, got));
        if (old->choices) assert_int_equal(options[(int32_t)got[0]], want[0]);
        for (int32_t i = 0; i < 3 && !old->choices; i++) assert_near(got[i], i < 2 ? want[values[i]] : 1, 1e-4);
        assert_same_values(agent, row, source, old_row);
    }
    assert_resumes_and_trains(agent);
    rlcore_policy_destroy(before);
    rlcore_policy_destroy(after);
    rlcore_agent_destroy(agent);
    rlcore_agent_destroy(source);
}

static void moved_and_new_inputs_and_actions_leave_the_behaviour(void **unused)
{
    (void)unused;
    for_every_algorithm("", check_moved_spaces);
    for_every_algorithm("frame_stack=2 extra_features=1 layer_norm=true demonstration_size=40", check_moved_spaces);
    for_every_algorithm("hidden=" RAW_UNITS, check_moved_spaces);
    for_some_algorithms("lstm_size=3", check_moved_spaces);
    for_some_algorithms("lstm_size=3 hidden=", check_moved_spaces);
    for_some_algorithms("dueling=true", check_moved_spaces);
}

SOME_ALGORITHMS(
    an_image_gains_a_channel_and_a_feature,
    "observation_shape=1,4,4 observation_type=byte extra_features=1 frame_stack=2 torso=3x2 " CONTINUOUS_ACTIONS)
{
    rlcore_agent *source = trained(config), *agent = changed(config, "observation_shape=2,4,4 extra_features=2");
    int32_t map[34];
    for (int32_t i = 0; i < 34; i++) map[i] = i < 16 || i == 32 ? -1 : i < 32 ? i - 16 : 16;
    map[20] = 5, map[21] = 4;
    assert_refused(rlcore_agent_transfer(agent, source, map, NULL), RLCORE_ERROR_ARGUMENT, "keep its channel whole");
    map[20] = 4, map[21] = 5;
    assert_ok(rlcore_agent_transfer(agent, source, map, NULL));
    rlcore_policy *before = create_policy(source), *after = create_policy(agent);
    game host = start_game(agent, 2);
    for (int32_t step = 0; step < 10; step++) {
        float row[10], want[2], got[2];
        draw_rows(&host, 1, row);
        const float old_row[] = {row[4], row[5], row[6], row[7], row[9]};
        assert_ok(rlcore_policy_act(before, 1, NULL, old_row, want));
        assert_ok(rlcore_policy_act(after, 1, NULL, row, got));
        for (int32_t i = 0; i < 2; i++) assert_near(got[i], want[i], 1e-4);
    }
    rlcore_policy_destroy(before);
    rlcore_policy_destroy(after);
    rlcore_agent_destroy(agent);
    rlcore_agent_destroy(source);
}

static void a_new_input_is_standardised_by_its_own_samples(void **unused)
{
    (void)unused;
    rlcore_config *config = make_config(NULL, "dqn", "observation_shape=1 discrete_actions=2 slots=4 warmup_steps=50");
    rlcore_agent *source = trained(config), *agent = changed(config, "observation_shape=2 slots=1 warmup_steps=200");
    assert_ok(rlcore_agent_transfer(agent, source, NULL, NULL));
    rlc_random random = rlc_random_seeded(1, 0);
    for (int32_t step = 0; step < 300; step++) {
        float row[2], action;
        rlc_random_normals(&random, 2, row);
        row[1] = 5000 + 10 * row[1];
        assert_ok(rlcore_agent_act(agent, 1, NULL, row, &action));
        assert_ok(rlcore_agent_observe(agent, 1, NULL, row, NULL, (uint8_t[]){RLCORE_END_TERMINATED}));
        learn_all(agent);
    }
    assert_near(rlc_encoder_standardise(&agent->learner->encoder, 1, 5010), 1, 0.3);
    assert_near(agent->learner->encoder.normal[0], source->learner->encoder.normal[0], 0);
    rlcore_agent_destroy(agent);
    rlcore_agent_destroy(source);
    rlcore_config_destroy(config);
}

static void a_bad_transfer_is_refused_and_changes_nothing(void **unused)
{
    (void)unused;
    rlcore_config *config = make_config(NULL, "ppo",
                                        "observation_shape=2 extra_features=1 frame_stack=2 slots=4 "
                                        "discrete_actions=2 action_low=0 action_high=1 rollout_steps=32");
    rlcore_agent *source = trained(config), *agent = changed(config, "actors=1"), *actor;
    assert_ok(rlcore_agent_create_actor(agent, &actor));
    const uint64_t before = state_hash(agent);
    const rlcore_status bad = RLCORE_ERROR_ARGUMENT;
    assert_refused(rlcore_agent_transfer(agent, NULL, NULL, NULL), bad, "source is NULL");
    assert_refused(rlcore_agent_transfer(agent, agent, NULL, NULL), bad, "the same");
    assert_refused(rlcore_agent_transfer(actor, source, NULL, NULL), bad, "an actor cannot");
    assert_refused(rlcore_agent_transfer(agent, source, (int32_t[]){0, 3, 2}, NULL), bad,
                   "observation_map[1] is 3, but must be from -1 to 2");
    assert_refused(rlcore_agent_transfer(agent, source, (int32_t[]){0, 0, 2}, NULL), bad, "as an earlier entry is");
    assert_refused(rlcore_agent_transfer(agent, source, (int32_t[]){0, 2, 1}, NULL), bad, "extra features");
    assert_refused(rlcore_agent_transfer(agent, source, NULL, (int32_t[]){0, 2, 1}), bad,
                   "action_map[1] is 2, but an option");
    assert_int_equal(state_hash(agent), before);
    rlcore_agent *others[] = {changed(config, "hidden=5"), changed(config, "observation_type=byte")};
    assert_refused(rlcore_agent_transfer(others[0], source, NULL, NULL), bad,
                   "hidden is \"64,64\" in the source, but \"5\" in the agent, so the weights do not fit");
    assert_refused(rlcore_agent_transfer(others[1], source, NULL, NULL), bad, "observation_type");
    for (int32_t i = 0; i < 2; i++) rlcore_agent_destroy(others[i]);
    rlcore_agent_destroy(actor);
    rlcore_agent_destroy(agent);
    rlcore_agent_destroy(source);
    rlcore_config_destroy(config);
}

/* The source's best value is 5 times its input, within bounds of 10. */
static void weights_that_do_not_fit_are_replaced_by_copying_the_play(void **unused)
{
    (void)unused;
    rlcore_agent *source =
        make_agent(NULL, "ppo", RAW_UNITS "observation_shape=1 action_low=-10 action_high=10 hidden= slots=4");
    rlcore_agent *agent = make_agent(NULL, "sac",
                                     "observation_shape=2 action_low=-20 action_high=20 hidden=16 slots=4 "
                                     "warmup_steps=20 cloning_batch_size=16 batch_size=16");
    game host = start_game(source, 1);
    play(&host, 150);
    set_weights(source, "policy.action.weight", 1, (float[]){0.5F});
    assert_ok(rlcore_agent_transfer(agent, source, NULL, NULL));
    rlcore_policy *policy = create_policy(agent);
    for (int32_t i = -1; i <= 3; i++) {
        float action;
        assert_ok(rlcore_policy_act(policy, 1, NULL, (float[]){0.5F * (float)i, 0}, &action));
        assert_near(action, 2.5 * i, 0.5);
    }
    assert_int_equal(rlc_real_demonstrations(&agent->learner->cloning.store), 0);
    assert_near(metric(agent, "learning_rate"), 0, 0); /* the critic comes first */
    assert_resumes_and_trains(agent);
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
    rlcore_agent_destroy(source);
}

/* The best option has the sign of the first input. Returns how often the agent took option 2, which pays double. */
static int32_t play_bandit(rlcore_agent *agent, int32_t steps, bool as_a_wrong_teacher)
{
    int32_t doubles = 0;
    for (int32_t step = 0; step < steps; step++) {
        const float row[] = {(float)(step % 8) - 3.5F, (float)(step % 3), 0};
        float action = row[0] < 0;
        assert_ok(as_a_wrong_teacher ? rlcore_agent_demonstrate(agent, 1, NULL, row, &action)
                                     : rlcore_agent_act(agent, 1, NULL, row, &action));
        const float reward = action == 2 ? 2 : (float)(action == (row[0] > 0));
        assert_ok(rlcore_agent_observe(agent, 1, NULL, &reward, NULL, (uint8_t[]){RLCORE_END_TERMINATED}));
        learn_all(agent);
        doubles += action == 2;
    }
    return doubles;
}

static void other_layers_copy_the_source_and_not_its_old_teacher_and_try_a_new_option(void **unused)
{
    (void)unused;
    rlcore_config *config =
        make_config(NULL, "ppo",
                    "observation_shape=2 discrete_actions=2 hidden=16 rollout_steps=128 "
                    "cloning_updates=0 cloning_half_life=5 cloning_batch_size=16 learning_rate=0.003");
    rlcore_agent *source = create_agent(NULL, config), *agent = changed(config, "hidden=12 discrete_actions=3");
    play_bandit(source, 1, false);
    assert_refused(rlcore_agent_transfer(agent, source, NULL, NULL), RLCORE_ERROR_ARGUMENT,
                   "256 of its observations, but it holds 1");
    play_bandit(source, 2000, true);
    play_bandit(source, 15000, false);
    assert_ok(rlcore_agent_transfer(agent, source, NULL, NULL));
    rlcore_policy *policy = create_policy(agent);
    float actions[2];
    assert_ok(rlcore_policy_act(policy, 2, NULL, (float[]){-2, 1, 2, 1}, actions));
    assert_true(actions[0] == 0 && actions[1] == 1);
    play_bandit(agent, 30000, false);
    assert_true(play_bandit(agent, 100, false) > 80);
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
    rlcore_agent_destroy(source);
    rlcore_config_destroy(config);
}

static void demonstrations_outlast_any_number_of_patches(void **unused)
{
    (void)unused;
    rlcore_agent *source = make_agent(NULL, "bc", "observation_shape=1 discrete_actions=2 hidden=8");
    play_bandit(source, 200, true);
    for (int32_t inputs = 2; inputs <= 4; inputs++) {
        rlcore_agent *agent =
            make_agent(NULL, inputs < 4 ? "bc" : "dqn", "observation_shape=%d discrete_actions=2 hidden=8", inputs);
        assert_ok(rlcore_agent_transfer(agent, source, NULL, NULL));
        assert_int_equal(metric(agent, "demonstrated_steps"), 200);
        rlcore_agent_destroy(source);
        source = agent;
    }
    rlcore_agent_destroy(source);
}

static void a_clone_hands_ppo_its_weights_and_the_critic_learns_first(void **unused)
{
    (void)unused;
    rlcore_config *config = make_config(NULL, "bc", "observation_shape=3 slots=4 discrete_actions=3");
    rlcore_agent *source = trained(config);
    game host =
        start_game(make_agent(NULL, "ppo", "observation_shape=3 slots=4 discrete_actions=3 rollout_steps=32"), 2);
    assert_ok(rlcore_agent_transfer(host.agent, source, NULL, NULL));
    assert_int_equal(metric(host.agent, "demonstrated_steps"), metric(source, "demonstrated_steps"));
    float policy[2][8], critic[2][8], taught[8];
    get_weights(source, "policy.action.weight", 8, taught);
    for (int32_t i = 0; i < 2; i++) {
        if (i) train(&host, 40);
        get_weights(host.agent, "policy.action.weight", 8, policy[i]);
        get_weights(host.agent, "critic.value.weight", 8, critic[i]);
    }
    assert_memory_equal(policy[0], taught, sizeof taught);
    float moved = 0;
    for (int32_t i = 0; i < 8; i++) {
        assert_near(policy[1][i], taught[i], 1e-5);
        moved += fabsf(critic[1][i] - critic[0][i]);
    }
    assert_true(moved > 1e-3);
    rlcore_agent_destroy(host.agent);
    rlcore_agent_destroy(source);
    rlcore_config_destroy(config);
}

static rlcore_status transfer_from(rlcore_context *context, void *source)
{
    rlcore_agent *agent;
    RLC_TRY(rlcore_agent_create(context, rlcore_agent_config(source), &agent));
    const uint64_t before = state_hash(agent);
    const rlcore_status status = rlcore_agent_transfer(agent, source, NULL, NULL);
    assert_int_equal(state_hash(agent) == before, status != RLCORE_OK);
    rlcore_agent_destroy(agent);
    return status;
}

static void any_allocation_can_be_refused(void **unused)
{
    (void)unused;
    rlcore_config *config =
        make_config(NULL, "bc", "observation_shape=3 slots=4 discrete_actions=3 hidden=4 demonstration_size=40");
    rlcore_agent *source = trained(config);
    refuse_each_allocation(transfer_from, source);
    rlcore_agent_destroy(source);
    rlcore_config_destroy(config);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        case_test(more_slots_keep_every_weight_and_the_place_in_the_schedules),
        case_test(moved_and_new_inputs_and_actions_leave_the_behaviour),
        case_test(an_image_gains_a_channel_and_a_feature),
        case_test(a_new_input_is_standardised_by_its_own_samples),
        case_test(a_bad_transfer_is_refused_and_changes_nothing),
        case_test(weights_that_do_not_fit_are_replaced_by_copying_the_play),
        case_test(other_layers_copy_the_source_and_not_its_old_teacher_and_try_a_new_option),
        case_test(demonstrations_outlast_any_number_of_patches),
        case_test(a_clone_hands_ppo_its_weights_and_the_critic_learns_first),
        case_test(any_allocation_can_be_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
