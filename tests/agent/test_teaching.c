/* What overrides and demonstrations put in the buffers, and what is learned from them. */
#include "agent/agent.h"
#include "algos/off_policy/replay_source.h"
#include "host/cases.h"
#include "host/game.h"

#include <string.h>

#define MIXED "observation_shape=1 slots=2 discrete_actions=3 action_mask=true action_low=2 action_high=6 "

static void observe(rlcore_agent *agent, float reward, uint8_t end)
{
    assert_ok(rlcore_agent_observe(agent, 1, NULL, &reward, (float[GAME_ROW_FLOATS]){0}, &end));
}

static void a_bad_action_is_refused_by_its_slot_and_changes_nothing(void **unused)
{
    (void)unused;
    static const struct {
        float choice, value;
        const char *words;
    } bad[] = {
        {3, 4, "choice 0 of slot 0 is 3, but must be a whole number from 0 to 2"},
        {-1, 4, "choice 0 of slot 0 is -1"},
        {0.5F, 4, "choice 0 of slot 0 is 0.5"},
        {NAN, 4, "choice 0 of slot 0"},
        {1, 4, "choice 0 of slot 0 is option 1, which its action mask forbids"},
        {0, 6.01F, "continuous value 0 of slot 0 is 6.01, but must be from 2 to 6"},
        {0, NAN, "continuous value 0 of slot 0"},
        {0, -INFINITY, "continuous value 0 of slot 0"},
    };
    rlcore_agent *agent = make_agent(NULL, "ppo", MIXED);
    const float rows[] = {0, 1, 1, 1, 0, 1, 0, 1};
    const int32_t slots[] = {1, 0};
    for (int32_t acted = 0; acted < 2; acted++) {
        if (acted) assert_ok(rlcore_agent_act(agent, 2, slots, rows, (float[4]){0}));
        const uint64_t before = state_hash(agent);
        for (int32_t i = 0; i < RLC_COUNT_OF(bad); i++) {
            const float actions[] = {1, 3, bad[i].choice, bad[i].value};
            assert_refused(acted ? rlcore_agent_override(agent, 2, slots, actions)
                                 : rlcore_agent_demonstrate(agent, 2, slots, rows, actions),
                           RLCORE_ERROR_ARGUMENT, bad[i].words);
        }
        const float good[] = {0, 3};
        assert_refused(acted ? rlcore_agent_demonstrate(agent, 1, NULL, rows, good)
                             : rlcore_agent_override(agent, 1, NULL, good),
                       RLCORE_ERROR_ORDER, "slot 0");
        assert_int_equal(state_hash(agent), before);
    }
    observe(agent, 0, RLCORE_END_NONE);
    assert_refused(rlcore_agent_override(agent, 1, NULL, (float[]){0, 3}), RLCORE_ERROR_ORDER,
                   "between act and observe");
    rlcore_agent_destroy(agent);
}

static uint64_t hash_after_play(const rlcore_config *config, bool reports)
{
    game host = start_game(create_agent(NULL, config), 1);
    for (int32_t step = 1; step <= 60; step++) {
        float row[GAME_ROW_FLOATS], action[GAME_ACTION_FLOATS];
        draw_rows(&host, 1, row);
        if (step % 3) assert_ok(rlcore_agent_act(host.agent, 1, NULL, row, action));
        if (step % 3 == 0) host_actions(&host.host, host.agent, 1, row, action);
        if (step % 3 == 0) assert_ok(rlcore_agent_demonstrate(host.agent, 1, NULL, row, action));
        if (reports) assert_ok(rlcore_agent_override(host.agent, 1, NULL, action));
        observe(host.agent, row[0], step % 7 == 0);
        learn_all(host.agent);
    }
    const uint64_t hash = state_hash(host.agent);
    rlcore_agent_destroy(host.agent);
    return hash;
}

EVERY_ALGORITHM(reporting_the_same_action_changes_nothing, "")
{
    assert_int_equal(hash_after_play(config, true), hash_after_play(config, false));
}

/* Option 2 always replaces the agent's own, and pays 1. */
static void play_overridden(rlcore_agent *player, rlcore_agent *learner, int32_t steps)
{
    for (int32_t step = 0; step < steps; step++) {
        float action;
        assert_ok(rlcore_agent_act(player, 1, NULL, (float[]){(float)(step % 3)}, &action));
        assert_ok(rlcore_agent_override(player, 1, NULL, (float[]){2}));
        observe(player, 1, RLCORE_END_TERMINATED);
        learn_all(learner);
    }
}

static void a_replay_buffer_gets_the_real_action_from_actors_too(void **unused)
{
    (void)unused;
    rlcore_agent *learner = make_agent(NULL, "dqn", "observation_shape=1 discrete_actions=3 actors=1"), *actor;
    assert_ok(rlcore_agent_create_actor(learner, &actor));
    play_overridden(learner, learner, 30);
    play_overridden(actor, learner, 30);
    const rlc_replay *replay = &rlc_off_policy_of(learner->learner)->replay;
    assert_int_equal(replay->size, 60);
    for (int32_t i = 0; i < replay->size; i++) assert_near(*rlc_pool_decision(&replay->pool, replay->ring[i]), 2, 0);
    assert_in_range(metric(learner, "overridden_steps"), 30, 50);
    assert_int_equal(metric(learner, "demonstrated_steps"), 0);
    rlcore_agent_destroy(actor);
    rlcore_agent_destroy(learner);
}

static uint64_t policy_hash(const rlcore_agent *agent)
{
    rlcore_policy *policy = create_policy(agent);
    uint64_t hash;
    assert_ok(rlcore_policy_weights_hash(policy, &hash));
    rlcore_policy_destroy(policy);
    return hash;
}

SOME_ALGORITHMS(an_override_moves_the_critic_and_not_the_policy,
                RAW_UNITS "observation_shape=1 action_low=0 action_high=4 extra_buffer_steps=0 learning_rate=0.03")
{
    if (is_clone(config)) return;
    rlcore_agent *agent = create_agent(NULL, config);
    const uint64_t before = policy_hash(agent);
    play_overridden(agent, agent, 1500);
    assert_true(metric(agent, "updates") > 20);
    assert_int_equal(policy_hash(agent), before);
    float value = 1;
    if (learns_values(agent)) assert_ok(rlcore_agent_values(agent, 1, (float[]){1}, &value));
    assert_near(value, 1, 0.1);
    rlcore_agent_destroy(agent);
}

/* The agent's choice pays nothing itself. It decides what the step after it pays, whose action is never the agent's. */
SOME_ALGORITHMS(the_reward_of_an_overridden_step_reaches_the_step_before,
                "observation_shape=1 action_low=-1 action_high=1 extra_buffer_steps=0 learning_rate=0.01")
{
    set_known(config, "rollout_steps=128 batch_size=64 episodes_per_update=16 unrolls_per_update=8");
    rlcore_agent *agent = create_agent(NULL, config);
    float choice, ignored;
    for (int32_t episode = 0; episode < 2000; episode++) {
        assert_ok(rlcore_agent_act(agent, 1, NULL, (float[]){-2}, &choice));
        observe(agent, 0, RLCORE_END_NONE);
        assert_ok(rlcore_agent_act(agent, 1, NULL, &choice, &ignored));
        assert_ok(rlcore_agent_override(agent, 1, NULL, (float[]){0.123F}));
        observe(agent, choice, RLCORE_END_TERMINATED);
        learn_all(agent);
    }
    rlcore_policy *policy = create_policy(agent);
    assert_ok(rlcore_policy_act(policy, 1, NULL, (float[]){-2}, &choice));
    assert_true(choice > 0.7F);
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
}

static void a_teacher_takes_over_with_the_frames_before_and_hands_back(void **unused)
{
    (void)unused;
    rlcore_agent *agent = make_agent(NULL, "ppo", "observation_shape=1 discrete_actions=2 frame_stack=3");
    /* A, D and O are the agent's step, the teacher's, and the teacher's that is overridden. */
    const char turns[] = "AAADDAODA";
    for (int32_t step = 0; turns[step]; step++) {
        float row = (float)step, action = 1;
        assert_ok(turns[step] == 'A' ? rlcore_agent_act(agent, 1, NULL, &row, &action)
                                     : rlcore_agent_demonstrate(agent, 1, NULL, &row, &action));
        if (turns[step] == 'O') assert_ok(rlcore_agent_override(agent, 1, NULL, (float[]){0}));
        observe(agent, 10 * row, RLCORE_END_NONE);
    }
    const rlc_replay *store = &agent->learner->cloning.store.replay;
    const float steps[] = {3, 4, 7};
    assert_int_equal(store->size, RLC_COUNT_OF(steps));
    for (int32_t i = 0; i < store->size; i++) {
        const rlc_transition step = rlc_replay_transition(store, i, 1, 1, &RLC_UNSHAPED);
        const void *frames[RLC_MAX_FRAME_STACK];
        rlc_pool_frames(&store->pool, step.row, frames);
        for (int32_t frame = 0; frame < 3; frame++) assert_near(*(const float *)frames[frame], steps[i] - 2 + frame, 0);
        assert_near(*(const float *)rlc_pool_observation(&store->pool, step.next_row), steps[i] + 1, 0);
        assert_near(step.reward, 10 * steps[i], 0);
        assert_near(step.discount, 1, 0);
    }
    rlcore_agent_destroy(agent);
}

static void demonstrate_a_rule(rlcore_agent *agent, int32_t steps)
{
    const rlc_spaces *spaces = &agent->selector.encoder->spaces;
    for (int32_t step = 0; step < steps; step++) {
        const float sign = step % 2 ? 1 : -1, row[] = {sign, (float)(step % 7), 0};
        float action[GAME_ACTION_FLOATS] = {1 + sign, sign > 0};
        action[spaces->choices] = 4 + sign;
        action[spaces->choices + 1] = -5 * sign;
        assert_ok(rlcore_agent_demonstrate(agent, 1, NULL, row, action));
        observe(agent, 0, step % 5 == 4);
    }
}

static void assert_follows_the_rule(const rlcore_agent *agent)
{
    const rlc_spaces *spaces = &agent->selector.encoder->spaces;
    rlcore_policy *policy = create_policy(agent);
    for (int32_t sign = -1; sign <= 1; sign += 2) {
        float action[GAME_ACTION_FLOATS];
        assert_ok(rlcore_policy_act(policy, 1, NULL, (float[]){(float)sign, 3, 0}, action));
        if (spaces->choices) assert_near(action[0], 1 + sign, 0);
        if (spaces->choices > 1) assert_near(action[1], sign > 0, 0);
        if (spaces->continuous) assert_near(action[spaces->choices], 4 + sign, 0.4);
        if (spaces->continuous) assert_near(action[spaces->choices + 1], -5 * sign, 2);
    }
    rlcore_policy_destroy(policy);
}

EVERY_ALGORITHM(demonstrations_are_copied_at_once_and_from_actors_too, "actors=1 actor_queue=512 max_policy_lag=1")
{
    set_known(config, "cloning_updates=3 cloning_batch_size=32");
    rlcore_agent *learner = create_agent(NULL, config), *actor;
    assert_ok(rlcore_agent_create_actor(learner, &actor));
    demonstrate_a_rule(actor, 300);
    assert_true(learn_all(learner) >= 900);
    assert_int_equal(metric(learner, "due_updates"), 0);
    assert_int_equal(metric(learner, "demonstrated_steps"), 300);
    assert_follows_the_rule(learner);
    rlcore_agent_destroy(actor);
    rlcore_agent_destroy(learner);
}

EVERY_ALGORITHM(play_does_not_push_demonstrations_out_and_their_pull_fades, "demonstration_size=120")
{
    set_known(config, "cloning_weight=2 cloning_half_life=3");
    game host = start_game(create_agent(NULL, config), 1);
    demonstrate_a_rule(host.agent, 100);
    assert_near(metric(host.agent, "cloning_weight"), is_clone(config) ? 0 : 2, 1e-9);
    const rlc_learner *learner = host.agent->learner;
    while (!is_clone(config) && learner->updates < 3)
        assert_ok(rlcore_agent_learn(host.agent, 1, RLCORE_NO_LIMIT, NULL));
    assert_near(metric(host.agent, "cloning_weight"), is_clone(config) ? 0 : 1, 1e-9);
    for (int32_t step = 1; step <= 500; step++) {
        assert_ok(rlcore_agent_act(host.agent, 1, NULL, (float[3]){0}, (float[GAME_ACTION_FLOATS]){0}));
        observe(host.agent, 0, step % 5 == 0);
        learn_all(host.agent);
    }
    assert_int_equal(learner->cloning.store.replay.size, 100);
    assert_true(metric(host.agent, "cloning_weight") < 0.2);
    demonstrate_a_rule(host.agent, 100);
    bool named = false;
    for (int32_t i = 0; rlcore_agent_advice(host.agent, i); i++)
        named |= strstr(rlcore_agent_advice(host.agent, i), "Demonstrations forgotten: the oldest 80 ") != NULL;
    assert_true(named);
    rlcore_agent_destroy(host.agent);
}

static double agreement_with(bool consistent)
{
    rlcore_agent *agent = make_agent(NULL, "bc", "observation_shape=8 discrete_actions=2 cloning_updates=10");
    rlc_random random = rlc_random_seeded(3, 0);
    for (int32_t step = 0; step < 400; step++) {
        float row[9];
        rlc_random_normals(&random, 9, row);
        assert_ok(rlcore_agent_demonstrate(agent, 1, NULL, row, (float[]){row[consistent ? 0 : 8] > 0}));
        observe(agent, 0, RLCORE_END_TERMINATED);
    }
    assert_int_equal(learn_all(agent), 4000);
    assert_true(metric(agent, "loss") < 0.1);
    const double agreement = metric(agent, "agreement");
    rlcore_agent_destroy(agent);
    return agreement;
}

/* It learns noise by heart, so only steps that it has not seen can tell. */
static void a_clone_reports_its_agreement_on_steps_that_it_held_back(void **unused)
{
    (void)unused;
    assert_true(agreement_with(true) > 0.85);
    assert_near(agreement_with(false), 0.5, 0.2);
}

static void no_place_in_an_episode_is_always_held_back(void **unused)
{
    (void)unused;
    enum { EPISODES = 20 };
    for (int32_t length = 16; length <= 400; length += 8) {
        rlcore_agent *agent = make_agent(NULL, "bc", "observation_shape=1 discrete_actions=2 demonstration_size=8000");
        for (int32_t step = 1; step <= EPISODES * length; step++) {
            assert_ok(rlcore_agent_demonstrate(agent, 1, NULL, (float[]){0}, (float[]){0}));
            observe(agent, 0, step % length == 0);
        }
        const rlc_demonstrations *store = &agent->learner->cloning.store;
        assert_near(store->held_back, 0.1 * EPISODES * length, 20);
        for (int32_t place = 0, held; place < length; place++) {
            for (int32_t episode = held = 0; episode < EPISODES; episode++)
                held += rlc_is_held_back(store, store->replay.ring[episode * length + place]);
            assert_in_range(held, 0, EPISODES * 3 / 4);
        }
        rlcore_agent_destroy(agent);
    }
}

static void a_clone_says_that_it_has_no_teacher_and_needs_no_reward(void **unused)
{
    (void)unused;
    rlcore_agent *agent = make_agent(NULL, "bc", "observation_shape=3 discrete_actions=3 cloning_updates=1");
    for (int32_t step = 0; step < 9000; step++) {
        assert_ok(rlcore_agent_act(agent, 1, NULL, (float[]){(float)step, 1, 2}, &(float){0}));
        observe(agent, 0, step % 5 == 4);
        assert_int_equal(learn_all(agent), 0);
    }
    assert_non_null(strstr(rlcore_agent_advice(agent, 0), "No demonstrations"));
    demonstrate_a_rule(agent, 5);
    learn_all(agent);
    assert_null(rlcore_agent_advice(agent, 0));
    rlcore_agent_destroy(agent);
}

enum { CUE_STEPS = 6 };

/* Only an episode's first image shows the side that its last action takes. Returns whether `policy` took it. */
static bool play_cue(rlcore_agent *pupil, rlcore_policy *policy, int32_t side)
{
    float action = 0;
    for (int32_t step = 0; step < CUE_STEPS; step++) {
        const bool last = step == CUE_STEPS - 1;
        union {
            uint8_t image[16];
            float aligned;
        } row = {{0}};
        memset(row.image + 4 * (step ? 2 + last : side), 255, 4);
        action = last ? (float)side : 2;
        assert_ok(pupil ? rlcore_agent_demonstrate(pupil, 1, NULL, &row, &action)
                        : rlcore_policy_act(policy, 1, NULL, &row, &action));
        if (pupil) observe(pupil, 0, last);
    }
    if (policy) assert_ok(rlcore_policy_reset(policy, 1, NULL));
    return action == (float)side;
}

SOME_ALGORITHMS(an_lstm_clones_from_pixels_in_slices,
                "observation_shape=4,4 observation_type=byte discrete_actions=3 torso=4x2 hidden=32 lstm_size=32")
{
    set_known(config, "cloning_updates=4 cloning_batch_size=20 batch_size=20 unroll_length=20 "
                      "unrolls_per_update=8");
    rlcore_agent *agent = create_agent(NULL, config);
    for (int32_t episode = 0; episode < 30; episode++) play_cue(agent, NULL, episode % 2);
    while (metric(agent, "due_updates") > 0) assert_ok(rlcore_agent_learn(agent, RLCORE_NO_LIMIT, 20, NULL));
    rlcore_policy *policy = create_policy(agent);
    assert_true(play_cue(NULL, policy, 0) && play_cue(NULL, policy, 1));
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        case_test(a_bad_action_is_refused_by_its_slot_and_changes_nothing),
        case_test(reporting_the_same_action_changes_nothing),
        case_test(a_replay_buffer_gets_the_real_action_from_actors_too),
        case_test(an_override_moves_the_critic_and_not_the_policy),
        case_test(the_reward_of_an_overridden_step_reaches_the_step_before),
        case_test(a_teacher_takes_over_with_the_frames_before_and_hands_back),
        case_test(demonstrations_are_copied_at_once_and_from_actors_too),
        case_test(play_does_not_push_demonstrations_out_and_their_pull_fades),
        case_test(a_clone_reports_its_agreement_on_steps_that_it_held_back),
        case_test(no_place_in_an_episode_is_always_held_back),
        case_test(a_clone_says_that_it_has_no_teacher_and_needs_no_reward),
        case_test(an_lstm_clones_from_pixels_in_slices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
