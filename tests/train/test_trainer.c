#include "support/allocator.h"
#include "train/runs.h"

#include <fenv.h>
#include <stdio.h>
#include <string.h>

/* The copies of a scripted environment are the test's own, the trainer's model, one per slot, then the evaluator's. */
enum { TRAINING_COPY = 2 };

static uint64_t train_by_hand(const rlcore_trainer *like, int32_t rounds)
{
    enum { SLOTS = 3 };
    rlcore_agent *agent;
    rlcore_env *env;
    assert_ok(rlcore_agent_create(NULL, rlcore_agent_config(rlcore_trainer_agent(like)), &agent));
    assert_ok(rlcore_env_create_like(NULL, rlcore_trainer_env(like), SLOTS, 11, &env));
    float observations[SLOTS * 4], finals[SLOTS * 4], actions[SLOTS], rewards[SLOTS];
    uint8_t ends[SLOTS];
    assert_ok(rlcore_env_reset(env, observations));
    while (rounds--) {
        assert_ok(rlcore_agent_act(agent, SLOTS, NULL, observations, actions));
        assert_ok(rlcore_env_step(env, actions, rewards, finals, ends, observations));
        assert_ok(rlcore_agent_observe(agent, SLOTS, NULL, rewards, finals, ends));
        assert_ok(rlcore_agent_learn(agent, RLCORE_NO_LIMIT, RLCORE_NO_LIMIT, NULL));
    }
    const uint64_t hash = agent_hash(agent);
    rlcore_env_destroy(env);
    rlcore_agent_destroy(agent);
    return hash;
}

static void learns_the_same_bits_as_a_plain_loop(void **state)
{
    (void)state;
    static const char *const ways[] = {"max_steps=600 eval_every=0", "max_steps=600 eval_every=70 eval_sample=true",
                                       "max_steps=600 eval_every=7 eval_unit=updates"};
    for (int32_t i = 0; reward_algorithm_name(i); i++) {
        for (size_t way = 0; way < sizeof ways / sizeof *ways; way++) {
            rlcore_trainer *trainer = small_trainer(reward_algorithm_name(i), "slots=3 seed=11", ways[way], NULL);
            (void)metric(trainer, "initial_value");
            run_to(trainer, "steps");
            assert_true(metric(trainer, "updates") > 7);
            assert_int_equal(metric(trainer, "evaluations") > 0, way > 0);
            assert_near(metric(trainer, "updates"), agent_metric(trainer, "updates"), 0);
            assert_near(metric(trainer, "episodes"), agent_metric(trainer, "episodes"), 0);
            assert_int_equal(agent_hash(rlcore_trainer_agent(trainer)), train_by_hand(trainer, 200));
            rlcore_trainer_destroy(trainer);
        }
    }
}

static void stops_at_each_limit(void **state)
{
    (void)state;
    static const struct {
        const char *limit, *outcome;
        double count;
    } cases[] = {
        {"", "steps", 321},
        {"max_steps=500", "steps", 500},
        {"max_updates=95", "updates", 95},
        {"max_episodes=30", "episodes", 30},
        {"max_episodes=30 max_steps=40", "steps", 40},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rlcore_trainer *trainer = small_trainer("dqn", "total_steps=321 updates_per_interval=2", cases[i].limit, NULL);
        assert_null(rlcore_trainer_outcome(trainer));
        assert_null(rlcore_trainer_policy(trainer));
        run_to(trainer, cases[i].outcome);
        assert_near(metric(trainer, cases[i].outcome), cases[i].count, 0);
        assert_near(metric(trainer, "progress"), 1, 0);
        assert_near(metric(trainer, "reached"), 0, 0);
        rlcore_trainer_destroy(trainer);
    }
    rlcore_trainer *trainer = small_trainer("dqn", "total_steps=1", "max_seconds=0.05", NULL);
    run_to(trainer, "seconds");
    assert_true(metric(trainer, "train_seconds") + metric(trainer, "eval_seconds") >= 0.05);
    assert_near(metric(trainer, "steps_per_second") * metric(trainer, "train_seconds"), metric(trainer, "steps"), 1e-3);
    rlcore_trainer_destroy(trainer);
}

/* Training episodes pay 9, 1, 1, 1, 1, then 2, 3, 4, 5, 6, then nothing. */
static float pay_by_episode(scripted *script, int32_t copy)
{
    static const float pays[] = {9, 1, 1, 1, 1, 2, 3, 4, 5, 6};
    int *episode = script->user;
    return copy == TRAINING_COPY && *episode < 10 ? pays[(*episode)++] : 0;
}

static void tracks_the_training_window(void **state)
{
    (void)state;
    scripted script = {.length = 1, .pay = pay_by_episode, .user = &(int){0}};
    rlcore_env *env = scripted_env(&script);
    rlcore_trainer *trainer = small_trainer("dqn", "", "max_steps=12 mark_on=best_train_return mark=3", env);
    run_to(trainer, "mark"); /* not at the first episode's 9, but at 1, 2, 3, 4, 5 */
    assert_near(metric(trainer, "episodes"), 9, 0);
    assert_ok(rlcore_trainer_set(trainer, "stop_at_mark", "false"));
    run_to(trainer, "steps");
    assert_near(metric(trainer, "train_return"), 3, 0);
    assert_near(metric(trainer, "best_train_return"), 4, 0);
    assert_near(metric(trainer, "reached"), 1, 0);
    rlcore_trainer_destroy(trainer);
    rlcore_env_destroy(env);
}

/* Evaluation episodes of one step, which pay what a list says and then 0. */
typedef struct pay_list {
    const float *pays;
    int count, paid;
    uint64_t hashes[8]; /* of the policy at each evaluation */
} pay_list;

static float pay_from_list(scripted *script, int32_t copy)
{
    pay_list *list = script->user;
    if (copy == TRAINING_COPY) return 1;
    const int at = list->paid++;
    return at < list->count ? list->pays[at] : 0;
}

static uint64_t current_policy_hash(const rlcore_trainer *trainer)
{
    rlcore_policy *policy;
    assert_ok(rlcore_policy_create(NULL, rlcore_trainer_agent(trainer), &policy));
    const uint64_t hash = policy_hash(policy);
    rlcore_policy_destroy(policy);
    return hash;
}

static int32_t note_policy(void *user, const rlcore_trainer *trainer)
{
    uint64_t *hash = &((pay_list *)user)->hashes[(int)metric(trainer, "evaluations")];
    if (!*hash) *hash = current_policy_hash(trainer);
    return 0;
}

/* Evaluations of 2 + 2 episodes come every 100 steps, and the final score takes 2. Checks which evaluation's policy is
 * handed back (0 for the last weights), and that exactly the listed episodes are played. */
static void judge(const char *pairs, const float *pays, int count, const char *outcome, int chosen, double score)
{
    pay_list list = {pays, count, 0, {0}};
    scripted script = {.length = 1, .pay = pay_from_list, .user = &list};
    rlcore_env *env = scripted_env(&script);
    rlcore_trainer *trainer = small_trainer("dqn", "", pairs, env);
    assert_ok(rlcore_trainer_set(trainer, "final_episodes", "2"));
    assert_ok(rlcore_trainer_run(trainer, note_policy, &list));
    assert_string_equal(rlcore_trainer_outcome(trainer), outcome);
    assert_int_equal(list.paid, count);
    assert_int_equal(policy_hash(rlcore_trainer_policy(trainer)),
                     chosen ? list.hashes[chosen] : current_policy_hash(trainer));
    assert_int_not_equal(list.hashes[1], list.hashes[2]);
    assert_near(metric(trainer, "eval_return"), score, 0);
    assert_near(metric(trainer, "reached"), strstr(pairs, "mark=5") && score >= 5, 0);
    rlcore_trainer_destroy(trainer);
    rlcore_env_destroy(env);
}
#define PAYS(...) (const float[]){__VA_ARGS__}, (int)(sizeof((float[]){__VA_ARGS__}) / sizeof(float))

static void hands_back_the_best_policy_or_the_last(void **state)
{
    (void)state;
    judge("max_steps=300", PAYS(1, 1, 1, 1, /**/ 3, 3, 3, 3, /* screened out */ 2, 2, /* final */ 7, 7), "steps", 2, 7);
    judge("max_steps=200 eval_screen=0", PAYS(3, 3, 3, 3, /**/ 0, 0, 4, 4, /* final */ 7, 7), "steps", 1, 7);
    judge("max_steps=200", PAYS(3, 3, 3, 3, /* unsure */ 0, 4, 6, 6, /* final */ 7, 7), "steps", 2, 7);
    judge("max_steps=250", PAYS(3, 3, 3, 3, /**/ 1, 1, /* the last weights */ 4, 4, 4, 4, /**/ 7, 7), "steps", 0, 7);
    judge("max_steps=250 keep=last", PAYS(9, 9, 9, 9, /**/ 1, 1, 1, 1, /* final */ 7, 7), "steps", 0, 7);
}

#define MARK "max_steps=200 mark_on=eval_return mark=5 "

static void a_lucky_evaluation_does_not_stop_the_run(void **state)
{
    (void)state;
    judge(MARK, PAYS(9, 9, 9, 9, /* unconfirmed */ 4, 4, /**/ 5, 5, 5, 5, /**/ 6, 6, /* final */ 7, 7), "mark", 2, 7);
    judge(MARK, PAYS(9, 9, 9, 9, /* within the margin */ 3, 9, /**/ 5, 5, 5, 5, /**/ 5, 5, /**/ 5, 5), "mark", 2, 5);
    judge(MARK "keep=last", PAYS(/* screened out */ 4, 4, /**/ 5, 5, 5, 5, /**/ 6, 6, /* final */ 4, 4), "mark", 2, 4);
    judge(MARK, PAYS(9, 9, 9, 9, /* unconfirmed */ 4, 4, /**/ 1, 1, /* final */ 3, 3), "steps", 1, 3);
    judge(MARK "stop_at_mark=false", PAYS(9, 9, 9, 9, /**/ 1, 1, /* final */ 8, 8), "steps", 1, 8);
}

static void a_cancelled_run_goes_on_as_if_unbroken(void **state)
{
    (void)state;
    rlcore_trainer *whole = small_trainer("dqn", "", "max_steps=450", NULL);
    rlcore_trainer *split = small_trainer("dqn", "", "max_steps=350", NULL);
    run_to(whole, "steps");
    assert_ok(rlcore_trainer_run(split, cancel_on_call, &(int){1}));
    assert_string_equal(rlcore_trainer_outcome(split), "cancelled");
    assert_non_null(rlcore_trainer_policy(split));
    assert_true(metric(split, "steps") <= 100);
    run_to(split, "steps");
    assert_ok(rlcore_trainer_set(split, "max_steps", "450"));
    run_to(split, "steps");
    assert_int_equal(agent_hash(rlcore_trainer_agent(split)), agent_hash(rlcore_trainer_agent(whole)));
    assert_int_equal(policy_hash(rlcore_trainer_policy(split)), policy_hash(rlcore_trainer_policy(whole)));
    assert_near(metric(split, "eval_return"), metric(whole, "eval_return"), 0);
    rlcore_trainer_destroy(whole);
    rlcore_trainer_destroy(split);
}

static int32_t cancel_while_evaluating(void *user, const rlcore_trainer *trainer)
{
    return (double)((scripted *)user)->steps > metric(trainer, "steps");
}

static void a_long_evaluation_can_be_cancelled(void **state)
{
    (void)state;
    scripted script = {.length = 1000, .step_microseconds = 1000}; /* MinGW rounds a shorter sleep to none */
    rlcore_env *env = scripted_env(&script);
    rlcore_trainer *trainer = small_trainer("dqn", "", "max_steps=200", env);
    assert_ok(rlcore_trainer_run(trainer, cancel_while_evaluating, &script));
    assert_string_equal(rlcore_trainer_outcome(trainer), "cancelled");
    assert_near(metric(trainer, "evaluations"), 0, 0);
    assert_true(script.steps < 1000);
    script.step_microseconds = 0;
    run_to(trainer, "steps");
    assert_near(metric(trainer, "evaluations"), 2, 0);
    rlcore_trainer_destroy(trainer);
    rlcore_env_destroy(env);
}

static void goes_on_after_an_environment_fails(void **state)
{
    (void)state;
    for (int64_t step = 71; step <= 103; step += 32) { /* in training, and in the first evaluation */
        scripted script = {.length = 4, .fail_step = step};
        rlcore_env *env = scripted_env(&script);
        rlcore_trainer *trainer = small_trainer("dqn", "", "max_steps=200", env);
        assert_refused(rlcore_trainer_run(trainer, NULL, NULL), RLCORE_ERROR_CALLBACK, "returned 7");
        assert_null(rlcore_trainer_outcome(trainer));
        run_to(trainer, "steps");
        assert_near(metric(trainer, "best_train_return"), 4, 0);
        assert_near(metric(trainer, "eval_return"), 4, 0);
        rlcore_trainer_destroy(trainer);
        rlcore_env_destroy(env);
    }
}

static void the_initial_value_approaches_the_return(void **state)
{
    (void)state;
    scripted script = {.length = 1};
    rlcore_env *env = scripted_env(&script);
    rlcore_trainer *trainer = small_trainer("dqn", "learning_rate=0.02 reward_scale=1", "max_steps=1000", env);
    run_to(trainer, "steps");
    assert_near(metric(trainer, "initial_value"), 1, 0.05);
    rlcore_trainer_destroy(trainer);
    rlcore_env_destroy(env);
}

static float pay_if_rounding_up(scripted *script, int32_t copy)
{
    (void)script, (void)copy;
    const volatile float one = 1, tiny = 1e-20F;
    return one + tiny > one;
}

static void callbacks_run_in_the_hosts_float_mode(void **state)
{
    (void)state;
    scripted script = {.length = 1, .pay = pay_if_rounding_up};
    rlcore_env *env = scripted_env(&script);
    rlcore_trainer *trainer = small_trainer("dqn", "", "max_steps=200", env);
    fesetround(FE_UPWARD);
    const rlcore_status status = rlcore_trainer_run(trainer, NULL, NULL);
    const volatile float afterwards = pay_if_rounding_up(NULL, 0);
    fesetround(FE_TONEAREST);
    assert_ok(status);
    assert_near(afterwards, 1, 0);
    assert_near(metric(trainer, "train_return"), 1, 0);
    assert_near(metric(trainer, "eval_return"), 1, 0);
    rlcore_trainer_destroy(trainer);
    rlcore_env_destroy(env);
}

static int32_t meddle(void *user, const rlcore_trainer *trainer)
{
    (void)trainer;
    assert_refused(rlcore_trainer_run(user, NULL, NULL), RLCORE_ERROR_ORDER, "running");
    assert_refused(rlcore_trainer_set(user, "max_steps", "1"), RLCORE_ERROR_ORDER, "running");
    return 1;
}

static void refuses_bad_calls(void **state)
{
    (void)state;
    rlcore_trainer *trainer = small_trainer("dqn", "", "max_steps=200 mark_on=eval_return mark=99 eval_every=0", NULL);
    double value;
    assert_refused(rlcore_trainer_run(trainer, NULL, NULL), RLCORE_ERROR_ARGUMENT, "eval_every is 0");
    assert_refused(rlcore_trainer_run(NULL, NULL, NULL), RLCORE_ERROR_ARGUMENT, "trainer is NULL");
    assert_refused(rlcore_trainer_set(trainer, "window", "3"), RLCORE_ERROR_ARGUMENT, "cannot change");
    assert_refused(rlcore_trainer_metric(trainer, "eval_retrun", &value), RLCORE_ERROR_ARGUMENT, "\"eval_return\"");
    assert_refused(rlcore_trainer_metric(trainer, "steps", NULL), RLCORE_ERROR_ARGUMENT, "value is NULL");
    for (int32_t i = 0; rlcore_trainer_metric_name(trainer, i); i++)
        if (strcmp(rlcore_trainer_metric_name(trainer, i), "initial_value") != 0)
            assert_near(metric(trainer, rlcore_trainer_metric_name(trainer, i)), 0, 0);
    assert_ok(rlcore_trainer_set(trainer, "eval_every", "100"));
    assert_ok(rlcore_config_get_number(rlcore_trainer_config(trainer), "eval_every", &value));
    assert_near(value, 100, 0);
    assert_ok(rlcore_trainer_run(trainer, meddle, trainer));
    assert_string_equal(rlcore_trainer_outcome(trainer), "cancelled");
    assert_true(!rlcore_trainer_agent(NULL) && !rlcore_trainer_env(NULL) && !rlcore_trainer_config(NULL));
    assert_true(!rlcore_trainer_policy(NULL) && !rlcore_trainer_outcome(NULL) && !rlcore_trainer_metric_name(NULL, 0));
    rlcore_trainer_destroy(trainer);
}

static void refuses_settings_that_do_not_fit(void **state)
{
    (void)state;
    rlcore_config *agent = small_agent("dqn", ""), *settings = trainer_settings("env=CartPole-v1");
    rlcore_env *env;
    rlcore_trainer *out;
    assert_ok(rlcore_env_create(NULL, "Acrobot-v1", 1, 0, &env));
    assert_refused(rlcore_trainer_create(NULL, NULL, settings, NULL, &out), RLCORE_ERROR_ARGUMENT, "agent_config");
    assert_refused(rlcore_trainer_create(NULL, agent, settings, NULL, NULL), RLCORE_ERROR_ARGUMENT, "out is NULL");
    assert_refused(rlcore_trainer_create(NULL, agent, NULL, NULL, &out), RLCORE_ERROR_ARGUMENT, "no environment");
    assert_refused(rlcore_trainer_create(NULL, agent, agent, env, &out), RLCORE_ERROR_ARGUMENT, "trainer settings are");
    assert_refused(rlcore_trainer_create(NULL, settings, NULL, env, &out), RLCORE_ERROR_ARGUMENT, "an algorithm's");
    assert_refused(rlcore_trainer_create(NULL, agent, settings, env, &out), RLCORE_ERROR_ARGUMENT, "Acrobot-v1");
    assert_ok(rlcore_config_set(agent, "observation_shape", "5"));
    assert_refused(rlcore_trainer_create(NULL, agent, NULL, env, &out), RLCORE_ERROR_ARGUMENT, "observation_shape");
    assert_null(out);
    rlcore_env_destroy(env);
    rlcore_config_destroy(agent);
    rlcore_config_destroy(settings);
}

static rlcore_status create_and_run(rlcore_context *context, void *user)
{
    rlcore_config **configs = user;
    rlcore_trainer *trainer;
    rlcore_status status = rlcore_trainer_create(context, configs[0], configs[1], NULL, &trainer);
    if (!status) status = rlcore_trainer_run(trainer, NULL, NULL);
    rlcore_trainer_destroy(trainer);
    return status;
}

static void survives_every_refused_allocation(void **state)
{
    (void)state;
    rlcore_config *configs[] = {small_agent("dqn", "actors=1 warmup_steps=20"),
                                trainer_settings("env=CartPole-v1 time_limit=5 max_steps=40 eval_every=30 "
                                                 "actor_mode=turns")};
    refuse_each_allocation(create_and_run, configs);
    rlcore_config_destroy(configs[0]);
    rlcore_config_destroy(configs[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(learns_the_same_bits_as_a_plain_loop),
        cmocka_unit_test(stops_at_each_limit),
        cmocka_unit_test(tracks_the_training_window),
        cmocka_unit_test(hands_back_the_best_policy_or_the_last),
        cmocka_unit_test(a_lucky_evaluation_does_not_stop_the_run),
        cmocka_unit_test(a_cancelled_run_goes_on_as_if_unbroken),
        cmocka_unit_test(a_long_evaluation_can_be_cancelled),
        cmocka_unit_test(goes_on_after_an_environment_fails),
        cmocka_unit_test(the_initial_value_approaches_the_return),
        cmocka_unit_test(callbacks_run_in_the_hosts_float_mode),
        cmocka_unit_test(refuses_bad_calls),
        cmocka_unit_test(refuses_settings_that_do_not_fit),
        cmocka_unit_test(survives_every_refused_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
