#include "support/allocator.h"
#include "support/rest.h"
#include "support/scratch.h"
#include "train/runs.h"

static void actors_wait_rather_than_drop(void **state)
{
    (void)state;
    static const char *const queues[] = {"actors=3 slots=2 actor_queue=2", "actors=2 slots=2"};
    for (int32_t i = 0; reward_algorithm_name(i); i++) {
        for (int queue = 0; queue < 2; queue++) {
            rlcore_trainer *trainer = small_trainer(reward_algorithm_name(i), queues[queue], "max_steps=800", NULL);
            run_to(trainer, "steps");
            assert_near(metric(trainer, "steps"), 800, 0);
            assert_near(agent_metric(trainer, "steps"), 800, 0);
            assert_near(agent_metric(trainer, "dropped_steps"), 0, 0);
            assert_near(agent_metric(trainer, "episodes"), metric(trainer, "episodes"), 0);
            assert_true(metric(trainer, "updates") > 0);
            rlcore_trainer_destroy(trainer);
        }
    }
}

/* Actors that are faster than the learner always have steps waiting, so it never catches up. */
static void a_learner_that_is_behind_still_evaluates_and_stops(void **state)
{
    (void)state;
    scripted script = {.length = 3};
    rlcore_env *env = scripted_env(&script);
    rlcore_trainer *trainer = small_trainer("dqn", "actors=8 updates_per_interval=50",
                                            "max_steps=1e5 eval_every=300 mark_on=eval_return mark=3", env);
    run_to(trainer, "mark");
    assert_true(metric(trainer, "steps") < 5e4);
    rlcore_trainer_destroy(trainer);
    rlcore_env_destroy(env);
}

static void every_episode_is_counted(void **state)
{
    (void)state;
    scripted script = {.length = 1};
    rlcore_env *env = scripted_env(&script);
    rlcore_trainer *trainer = small_trainer("impala", "actors=3 actor_queue=4096", "max_steps=5000 eval_every=0", env);
    run_to(trainer, "steps");
    assert_near(metric(trainer, "episodes"), 5000, 0);
    assert_near(metric(trainer, "train_return"), 1, 0);
    assert_true(agent_metric(trainer, "policy_lag") > 0);
    rlcore_trainer_destroy(trainer);
    rlcore_env_destroy(env);
}

static uint64_t take_turns(const char *pairs)
{
    rlcore_trainer *trainer = small_trainer("impala", "actors=3", pairs, NULL);
    run_to(trainer, "updates");
    const uint64_t hash = agent_hash(rlcore_trainer_agent(trainer));
    rlcore_trainer_destroy(trainer);
    return hash;
}

static void taking_turns_is_deterministic(void **state)
{
    (void)state;
    const uint64_t hash = take_turns("actor_mode=turns max_updates=40");
    assert_int_equal(take_turns("actor_mode=turns max_updates=40 eval_every=0"), hash);
    assert_int_not_equal(take_turns("actor_mode=turns max_updates=41"), hash);
}

static void an_actors_failure_stops_the_run(void **state)
{
    (void)state;
    for (int64_t step = 1; step < 600; step += 149) {
        scripted script = {.length = 3, .fail_step = step};
        rlcore_env *env = scripted_env(&script);
        rlcore_trainer *trainer = small_trainer("impala", "actors=3", "max_steps=2000 eval_every=0", env);
        assert_refused(rlcore_trainer_run(trainer, NULL, NULL), RLCORE_ERROR_CALLBACK, "returned 7");
        run_to(trainer, "steps");
        assert_near(metric(trainer, "best_train_return"), 3, 0);
        rlcore_trainer_destroy(trainer);
        rlcore_env_destroy(env);
    }
}

static float pay_too_much(scripted *script, int32_t copy)
{
    (void)script, (void)copy;
    return 1e30F;
}

static void the_learners_failure_stops_the_actors(void **state)
{
    (void)state;
    scripted script = {.length = 3, .pay = pay_too_much};
    rlcore_env *env = scripted_env(&script);
    rlcore_trainer *trainer = small_trainer("dqn", RAW_UNITS "actors=3 actor_queue=4 loss=mse", "max_steps=1e9", env);
    assert_refused(rlcore_trainer_run(trainer, NULL, NULL), RLCORE_ERROR_NUMERIC, "loss");
    rlcore_trainer_destroy(trainer);
    rlcore_env_destroy(env);
}

/* Holds up the learner, so that the actors' queues fill. */
static int32_t hold_learner(void *rested, const rlcore_trainer *trainer)
{
    (void)trainer;
    *(bool *)rested = comes_to_rest(NULL, NULL);
    return 1;
}

static void run_for_four_reports(void *trainer)
{
    int calls_left = 4;
    assert_ok(rlcore_trainer_run(trainer, cancel_on_call, &calls_left));
}

static void nobody_spins_while_waiting(void **state)
{
    (void)state;
    scripted script = {.length = 3};
    rlcore_env *env = scripted_env(&script);
    rlcore_trainer *trainer = small_trainer("impala", "actors=2 actor_queue=8", "max_steps=1e9", env);
    bool rested = false;
    assert_ok(rlcore_trainer_run(trainer, hold_learner, &rested));
    assert_true(rested);

    script.step_microseconds = 20000; /* now the learner waits, and must still report */
    assert_ok(rlcore_trainer_set(trainer, "eval_every", "0"));
    assert_true(comes_to_rest(run_for_four_reports, trainer));
    rlcore_trainer_destroy(trainer);
    rlcore_env_destroy(env);
}

static void checkpoints_while_actors_play_and_resumes(void **state)
{
    (void)state;
    for (int32_t i = 0; reward_algorithm_name(i); i++) {
        const char *algorithm = reward_algorithm_name(i);
        rlcore_trainer *trainer = small_trainer(algorithm, "actors=2", "max_steps=400 checkpoint_seconds=0.002", NULL);
        assert_ok(rlcore_trainer_record(trainer, algorithm));
        run_to(trainer, "steps");
        const uint64_t hash = agent_hash(rlcore_trainer_agent(trainer));
        rlcore_trainer_destroy(trainer);

        assert_ok(rlcore_trainer_resume(NULL, algorithm, NULL, &trainer));
        assert_int_equal(agent_hash(rlcore_trainer_agent(trainer)), hash);
        assert_ok(rlcore_trainer_set(trainer, "max_steps", "700"));
        run_to(trainer, "steps");
        assert_near(agent_metric(trainer, "steps"), 700, 0);
        assert_int_not_equal(agent_hash(rlcore_trainer_agent(trainer)), hash);
        rlcore_trainer_destroy(trainer);
    }
}

static rlcore_status create_and_run(rlcore_context *context, void *unused)
{
    (void)unused;
    rlcore_config *agent = small_agent("impala", "actors=2");
    rlcore_config *settings = trainer_settings("env=CartPole-v1 time_limit=5 max_steps=10");
    rlcore_trainer *trainer;
    rlcore_status status = rlcore_trainer_create(context, agent, settings, NULL, &trainer);
    if (!status) status = rlcore_trainer_run(trainer, NULL, NULL);
    rlcore_trainer_destroy(trainer);
    rlcore_config_destroy(agent);
    rlcore_config_destroy(settings);
    return status;
}

static void survives_every_refused_allocation(void **state)
{
    (void)state;
    refuse_each_allocation(create_and_run, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(actors_wait_rather_than_drop),
        cmocka_unit_test(every_episode_is_counted),
        cmocka_unit_test(a_learner_that_is_behind_still_evaluates_and_stops),
        cmocka_unit_test(taking_turns_is_deterministic),
        cmocka_unit_test(an_actors_failure_stops_the_run),
        cmocka_unit_test(the_learners_failure_stops_the_actors),
        cmocka_unit_test(nobody_spins_while_waiting),
        scratch_test(checkpoints_while_actors_play_and_resumes),
        cmocka_unit_test(survives_every_refused_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
