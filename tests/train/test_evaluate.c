#include "support/allocator.h"
#include "train/runs.h"

#include <string.h>

static rlcore_policy *policy_for(const rlcore_env *env, const char *algorithm)
{
    rlcore_config *config = small_agent(algorithm, "");
    rlcore_agent *agent;
    rlcore_policy *policy;
    assert_ok(rlcore_env_write_spaces(env, config));
    assert_ok(rlcore_agent_create(NULL, config, &agent));
    assert_ok(rlcore_policy_create(NULL, agent, &policy));
    rlcore_agent_destroy(agent);
    rlcore_config_destroy(config);
    return policy;
}

static void plays_whole_episodes_and_no_step_more(void **state)
{
    (void)state;
    enum { EPISODES = 1030 };
    scripted script = {0};
    rlcore_env *env = scripted_env(&script);
    rlcore_policy *policy = policy_for(env, "dqn");
    double returns[EPISODES], sum = 0;
    assert_ok(rlcore_policy_evaluate(NULL, policy, env, EPISODES, 1, returns));
    for (int i = 0; i < EPISODES; i++) {
        assert_in_range((int)returns[i], 1, 5);
        sum += returns[i];
    }
    assert_near(sum, (double)script.steps, 0);
    assert_near(sum / EPISODES, 3, 0.15); /* short episodes are not favoured */
    rlcore_policy_destroy(policy);
    rlcore_env_destroy(env);
}

static void matches_playing_each_episode_by_hand(void **state)
{
    (void)state;
    enum { EPISODES = 7 };
    rlcore_env *env;
    assert_ok(rlcore_env_create(NULL, "CartPole-v1", EPISODES, 9, &env));
    rlcore_policy *policy = policy_for(env, "ppo");
    double returns[EPISODES];
    assert_ok(rlcore_policy_evaluate(NULL, policy, env, EPISODES, 9, returns));

    float observations[EPISODES][4];
    assert_ok(rlcore_env_reset(env, observations));
    for (int32_t i = 0; i < EPISODES; i++) {
        double total = 0;
        for (uint8_t end = 0; !end;) {
            float action, reward;
            assert_ok(rlcore_policy_act(policy, 1, NULL, observations[i], &action));
            assert_ok(rlcore_env_step_some(env, 1, &i, &action, &reward, NULL, &end, observations[i]));
            total += reward;
        }
        assert_near(returns[i], total, 0);
    }
    rlcore_policy_destroy(policy);
    rlcore_env_destroy(env);
}

static void a_seed_fixes_a_sampling_policy(void **state)
{
    (void)state;
    rlcore_env *env;
    assert_ok(rlcore_env_create(NULL, "CartPole-v1", 1, 0, &env));
    rlcore_policy *policy = policy_for(env, "ppo");
    double greedy[20], first[20], again[20], other[20];
    assert_ok(rlcore_policy_evaluate(NULL, policy, env, 20, 1, greedy));
    assert_ok(rlcore_policy_set(policy, "sample", "true"));
    assert_ok(rlcore_policy_evaluate(NULL, policy, env, 20, 1, first));
    assert_ok(rlcore_policy_evaluate(NULL, policy, env, 20, 2, other));
    assert_ok(rlcore_policy_evaluate(NULL, policy, env, 20, 1, again));
    assert_memory_equal(first, again, sizeof first);
    assert_memory_not_equal(first, other, sizeof first);
    assert_memory_not_equal(first, greedy, sizeof first);
    rlcore_policy_destroy(policy);
    rlcore_env_destroy(env);
}

static void an_endless_episode_is_cut_off(void **state)
{
    (void)state;
    scripted script = {.length = INT32_MAX};
    rlcore_env *env = scripted_env(&script);
    rlcore_policy *policy = policy_for(env, "dqn");
    double total;
    assert_ok(rlcore_policy_evaluate(NULL, policy, env, 1, 0, &total));
    assert_near(total, 100000, 0);
    rlcore_policy_destroy(policy);
    rlcore_env_destroy(env);
}

typedef struct pair {
    rlcore_policy *policy;
    rlcore_env *env;
} pair;

static rlcore_status evaluate_pair(rlcore_context *context, void *user)
{
    const pair *both = user;
    double returns[2];
    return rlcore_policy_evaluate(context, both->policy, both->env, 2, 0, returns);
}

static void refuses_bad_input(void **state)
{
    (void)state;
    scripted script = {.length = 3};
    rlcore_env *env = scripted_env(&script), *other;
    rlcore_policy *policy = policy_for(env, "dqn");
    assert_ok(rlcore_env_create(NULL, "CartPole-v1", 1, 0, &other));
    refuse_each_allocation(evaluate_pair, &(pair){policy, env});

    double total;
    assert_refused(rlcore_policy_evaluate(NULL, NULL, env, 1, 0, &total), RLCORE_ERROR_ARGUMENT, "policy is NULL");
    assert_refused(rlcore_policy_evaluate(NULL, policy, NULL, 1, 0, &total), RLCORE_ERROR_ARGUMENT, "env is NULL");
    assert_refused(rlcore_policy_evaluate(NULL, policy, env, 1, 0, NULL), RLCORE_ERROR_ARGUMENT, "returns is NULL");
    assert_refused(rlcore_policy_evaluate(NULL, policy, env, 0, 0, &total), RLCORE_ERROR_ARGUMENT, "episodes is 0");
    assert_refused(rlcore_policy_evaluate(NULL, policy, other, 1, 0, &total), RLCORE_ERROR_ARGUMENT,
                   "observation_shape");
    script.fail_step = script.steps + 2;
    assert_refused(rlcore_policy_evaluate(NULL, policy, env, 1, 0, &total), RLCORE_ERROR_CALLBACK, "returned 7");
    rlcore_policy_destroy(policy);
    rlcore_env_destroy(env);
    rlcore_env_destroy(other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plays_whole_episodes_and_no_step_more),
        cmocka_unit_test(matches_playing_each_episode_by_hand),
        cmocka_unit_test(a_seed_fixes_a_sampling_policy),
        cmocka_unit_test(an_endless_episode_is_cut_off),
        cmocka_unit_test(refuses_bad_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
