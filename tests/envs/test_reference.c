#include "envs/handle.h"
#include "support/reference.h"

#include <stdio.h>
#include <string.h>

enum { FREE_STEPS = 30, MOST_STATE = 5, MAX_OBSERVATION = 50 };

typedef struct family {
    const char *prefix, *env;
    double state_tolerance;
    const char *scenarios[9];
} family;

#define CART_SCENARIOS "random", "fall_left", "fall_right", "edge_left", "edge_right", "time_limit"
#define HILL_SCENARIOS "time_limit", "goal", "wall_and_speed_left", "speed_right", "wall_right", "past_goal_backwards"

static const family families[] = {
    {"cartpole", "CartPole-v1", 1e-9, {CART_SCENARIOS, "fall_at_limit"}},
    {"pendulum", "Pendulum-v1", 1e-9, {"random", "clipped_action", "spin_left", "spin_right"}},
    {"mountaincar", "MountainCar-v0", 1e-9, {HILL_SCENARIOS}},
    {"mountaincar_cont", "MountainCarContinuous-v0", 1e-6, {HILL_SCENARIOS}},
    {"acrobot",
     "Acrobot-v1",
     1e-9,
     {"time_limit", "goal", "speed1_left", "speed1_right", "speed2_left", "speed2_right"}},
    {"bsuite_cartpole", "bsuite/Cartpole", 1e-9, {CART_SCENARIOS}},
    {"catch", "bsuite/Catch", 0, {"random", "caught", "missed", "wall_left", "wall_right"}},
};

static uint8_t expected_end(int32_t t)
{
    if (reference_has("timeout") && reference("timeout")->bytes[t]) return RLCORE_END_TRUNCATED;
    return (uint8_t)(reference("terminated")->bytes[t] | reference("truncated")->bytes[t] << 1);
}

/* With `reload`, each step starts from the reference's state; otherwise the episode runs free for a while. */
static void play(const family *f, bool reload)
{
    const reference_array *states = reference("state"), *actions = reference("action");
    const int32_t size = states->shape[1], width = reference("init_obs")->count;
    rlcore_env *env;
    assert_ok(rlcore_env_create(NULL, f->env, 1, 0, &env));
    float observation[MAX_OBSERVATION], last[MAX_OBSERVATION], reward;
    assert_ok(rlcore_env_reset(env, observation));
    assert_ok(rlcore_env_set_state(env, 0, reference("init_state")->values, observation));
    assert_matches_part(observation, reference("init_obs"), 0, width, 1e-6, 1e-6);

    for (int32_t t = 0; t < actions->count && (reload || t < FREE_STEPS); t++) {
        if (reload && t > 0) assert_ok(rlcore_env_set_state(env, 0, states->values + (t - 1) * size, NULL));
        double state[MOST_STATE];
        uint8_t end;
        assert_ok(rlcore_env_get_state(env, 0, state));
        assert_ok(rlcore_env_step(env, &actions->floats[t], &reward, last, &end, observation));
        /* The handle has moved on from an episode's last state, so that one comes from the rules themselves. */
        if (end)
            env->task->step(state, actions->values[t]);
        else
            assert_ok(rlcore_env_get_state(env, 0, state));

        for (int32_t i = 0; i < size; i++) assert_near(state[i], states->values[t * size + i], f->state_tolerance);
        assert_matches_part(end ? last : observation, reference("obs"), t * width, width, 1e-6, 1e-6);
        assert_matches_part(&reward, reference("reward"), t, 1, 1e-6, 1e-6);
        assert_int_equal(end, expected_end(t));
        assert_int_equal(end != RLCORE_END_NONE, t == actions->count - 1);
    }
    rlcore_env_destroy(env);
}

static void play_every_case(bool reload)
{
    int32_t played = 0;
    for (const family *f = families; f < families + RLC_COUNT_OF(families); f++) {
        for (const char *const *scenario = f->scenarios; *scenario; scenario++, played++) {
            char name[64];
            (void)snprintf(name, sizeof name, "%s.%s", f->prefix, *scenario);
            reference_select("envs", name);
            play(f, reload);
        }
    }
    assert_null(reference_case_name("envs", played));
}

static void every_step_matches(void **unused)
{
    (void)unused;
    play_every_case(true);
}

static void free_runs_match(void **unused)
{
    (void)unused;
    play_every_case(false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_step_matches), cmocka_unit_test(free_runs_match)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
