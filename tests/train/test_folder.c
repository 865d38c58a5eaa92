#include "support/allocator.h"
#include "support/faults.h"
#include "support/scratch.h"
#include "train/runs.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* What a run ends with, apart from its timings. */
typedef struct ending {
    uint64_t agent, policy, log;
    double eval_return, best_train_return, evaluations;
} ending;

static uint64_t hash_log(const char *folder)
{
    char path[64];
    (void)snprintf(path, sizeof path, "%s/metrics.csv", folder);
    const blob log = read_file(path);
    uint64_t hash = 0;
    for (char *rest, *line = strtok_r(log.bytes, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        for (const char *at = strstr(line, "second") ? "" : line; *at; at++) hash = hash * 31 + (uint8_t)*at;
    free(log.bytes);
    return hash;
}

/* Runs to the end and destroys the trainer. */
static ending finish(rlcore_trainer *trainer, const char *folder)
{
    run_to(trainer, "steps");
    const ending end = {agent_hash(rlcore_trainer_agent(trainer)),
                        policy_hash(rlcore_trainer_policy(trainer)),
                        folder ? hash_log(folder) : 0,
                        metric(trainer, "eval_return"),
                        metric(trainer, "best_train_return"),
                        metric(trainer, "evaluations")};
    rlcore_trainer_destroy(trainer);
    return end;
}

static void assert_same_ending(ending got, ending want)
{
    assert_int_equal(got.agent, want.agent);
    assert_int_equal(got.policy, want.policy);
    if (got.log) assert_int_equal(got.log, want.log);
    assert_near(got.eval_return, want.eval_return, 0);
    assert_near(got.best_train_return, want.best_train_return, 0);
    assert_near(got.evaluations, want.evaluations, 0);
}

static rlcore_trainer *recording(const char *algorithm, const char *pairs, const char *folder)
{
    rlcore_trainer *trainer = small_trainer(algorithm, "slots=2 seed=5", pairs, NULL);
    assert_ok(rlcore_trainer_record(trainer, folder));
    return trainer;
}

static rlcore_trainer *resumed(const char *folder)
{
    rlcore_trainer *trainer;
    assert_ok(rlcore_trainer_resume(NULL, folder, NULL, &trainer));
    return trainer;
}

static void every_algorithm_resumes_exactly(void **state)
{
    (void)state;
    for (int32_t i = 0; reward_algorithm_name(i); i++) {
        const char *algorithm = reward_algorithm_name(i);
        const char *pairs = i % 2 ? "max_steps=500 log_every=30" : "max_steps=500 eval_unit=updates eval_every=5";
        char whole[32], split[32];
        (void)snprintf(whole, sizeof whole, "whole-%s", algorithm);
        (void)snprintf(split, sizeof split, "split-%s", algorithm);
        const ending want = finish(recording(algorithm, pairs, whole), whole);
        assert_same_ending(finish(small_trainer(algorithm, "slots=2 seed=5", pairs, NULL), NULL), want);

        rlcore_trainer *trainer = recording(algorithm, pairs, split);
        assert_ok(rlcore_trainer_run(trainer, cancel_on_call, &(int){1}));
        assert_string_equal(rlcore_trainer_outcome(trainer), "cancelled");
        rlcore_trainer_destroy(trainer);

        trainer = resumed(split); /* this part ends at a limit, with a final score */
        assert_ok(rlcore_trainer_set(trainer, "max_steps", "374"));
        (void)finish(trainer, NULL);

        trainer = resumed(split);
        assert_ok(rlcore_trainer_set(trainer, "max_steps", "500"));
        assert_same_ending(finish(trainer, split), want);
        assert_same_ending(finish(resumed(split), split), want);
    }
}

#define SHORT_RUN "max_steps=120 eval_every=60 log_every=50"

static int32_t cancel_after_evaluation(void *unused, const rlcore_trainer *trainer)
{
    (void)unused;
    return metric(trainer, "evaluations") > 0;
}

/* Cancelling makes it write a checkpoint half way, with the same calls however slow the machine is. */
static rlcore_status run_in_parts(rlcore_trainer *trainer, const char *folder)
{
    rlcore_status status = rlcore_trainer_record(trainer, folder);
    if (!status) status = rlcore_trainer_run(trainer, cancel_after_evaluation, NULL);
    return status ? status : rlcore_trainer_run(trainer, NULL, NULL);
}

typedef struct accident {
    faulty_disk disk;
    char folder[32];
} accident;

static int run_into_accident(void *user)
{
    const accident *planned = user;
    rlcore_trainer *trainer = small_trainer("dqn", "slots=2 seed=5", SHORT_RUN, NULL);
    disk = planned->disk;
    const rlcore_status status = run_in_parts(trainer, planned->folder);
    rlcore_trainer_destroy(trainer);
    return status;
}

/* Until its settings are written, a folder is still free for a new run. */
static void assert_ends_well(const char *folder, ending want)
{
    char settings[64];
    (void)snprintf(settings, sizeof settings, "%s/" RLCORE_RUN_SETTINGS, folder);
    rlcore_trainer *trainer = access(settings, F_OK) ? recording("dqn", SHORT_RUN, folder) : resumed(folder);
    assert_same_ending(finish(trainer, folder), want);
}

/* Tries each of the first calls that change a file, where the folder takes shape, and then calls spread over the run.
 */
static void a_kill_or_a_full_disk_leaves_a_folder_that_resumes(void **state)
{
    (void)state;
    enum { FIRST_CALLS = 10, LATER_CALLS = 14 };
    const ending want = finish(recording("dqn", SHORT_RUN, "whole"), "whole");
    assert_ok(run_into_accident(&(accident){.folder = "counted"}));
    const int calls = (int)disk.calls;
    assert_true(calls > FIRST_CALLS + LATER_CALLS);

    for (int call = 1; call <= calls; call += call < FIRST_CALLS ? 1 : calls / LATER_CALLS) {
        accident killed = {.disk.kill_call = call}, full = {.disk.fail_call = call};
        (void)snprintf(killed.folder, sizeof killed.folder, "killed-%d", call);
        (void)snprintf(full.folder, sizeof full.folder, "full-%d", call);
        int status;
        assert_true(waitpid(start_child(run_into_accident, &killed), &status, 0) > 0 && WIFSIGNALED(status));
        assert_refused(run_into_accident(&full), RLCORE_ERROR_SYSTEM, "No space left");
        disk = (faulty_disk){0};
        assert_ends_well(killed.folder, want);
        assert_ends_well(full.folder, want);
    }
}

static void checkpoints_as_it_goes(void **state)
{
    (void)state;
    scripted script = {.length = 7, .fail_step = 150};
    rlcore_env *env = scripted_env(&script);
    rlcore_trainer *trainer = small_trainer("dqn", "", "max_steps=200 eval_every=0 checkpoint_seconds=0", env);
    assert_ok(rlcore_trainer_record(trainer, "run"));
    assert_refused(rlcore_trainer_run(trainer, NULL, NULL), RLCORE_ERROR_CALLBACK, "returned 7");
    rlcore_trainer_destroy(trainer);

    assert_refused(rlcore_trainer_resume(NULL, "run", NULL, &trainer), RLCORE_ERROR_ARGUMENT, "\"scripted\"");
    assert_ok(rlcore_trainer_resume(NULL, "run", env, &trainer));
    assert_in_range((int)metric(trainer, "steps"), 100, 149);
    run_to(trainer, "steps"); /* it has no state, so its running episode starts again and is not counted twice */
    assert_near(metric(trainer, "best_train_return"), 7, 0);
    rlcore_trainer_destroy(trainer);
    rlcore_env_destroy(env);
}

static void a_run_that_held_its_mark_stays_finished(void **state)
{
    (void)state;
    rlcore_trainer *trainer = recording("dqn", "max_steps=500 mark_on=eval_return mark=2", "run");
    run_to(trainer, "mark");
    const double score = metric(trainer, "eval_return");
    rlcore_trainer_destroy(trainer);

    trainer = resumed("run");
    run_to(trainer, "mark");
    assert_near(metric(trainer, "steps"), 100, 0);
    assert_near(metric(trainer, "eval_return"), score, 0);
    assert_ok(rlcore_trainer_set(trainer, "mark", "31"));
    run_to(trainer, "steps");
    rlcore_trainer_destroy(trainer);
}

static void writes_files_that_the_plain_loaders_open(void **state)
{
    (void)state;
    const ending end = finish(recording("dqn", "max_steps=300", "a/b"), "a/b");
    rlcore_agent *agent;
    rlcore_policy *policy;
    rlcore_config *config;
    assert_ok(rlcore_agent_load(NULL, "a/b/" RLCORE_RUN_CHECKPOINT, &agent));
    assert_ok(rlcore_policy_load(NULL, "a/b/" RLCORE_RUN_POLICY, &policy));
    assert_ok(rlcore_config_load(NULL, "a/b/" RLCORE_RUN_SETTINGS, &config));
    assert_int_equal(agent_hash(agent), end.agent);
    assert_int_equal(policy_hash(policy), end.policy);
    assert_string_equal(rlcore_config_kind(config), "dqn");

    const blob log = read_file("a/b/metrics.csv");
    static const char *const logged[] = {"\n100,eval_return,", "\n200,train_return,",     "\n200,initial_value,",
                                         "\n300,loss,",        "\n300,steps_per_second,", "\n300,steps,300"};
    for (size_t i = 0; i < sizeof logged / sizeof *logged; i++)
        if (!strstr(log.bytes, logged[i])) fail_test("the log lacks %s", logged[i]);
    free(log.bytes);
    rlcore_agent_destroy(agent);
    rlcore_policy_destroy(policy);
    rlcore_config_destroy(config);
}

static int32_t create_nothing(void *user, void **instance)
{
    *instance = user;
    return 0;
}

static int32_t start_far_away(void *instance, uint64_t seed, void *observation)
{
    (void)instance, (void)seed;
    *(float *)observation = 1e35F;
    return 0;
}

static int32_t end_at_once(void *instance, const float *action, void *observation, float *reward, uint8_t *end)
{
    (void)action;
    *reward = 0;
    *end = RLCORE_END_TERMINATED;
    return start_far_away(instance, 0, observation);
}

static void a_metric_that_is_not_finite_is_left_out_and_the_run_goes_on(void **state)
{
    (void)state;
    const rlcore_env_callbacks callbacks = {.size = sizeof callbacks,
                                            .spaces = "observation_shape=1 discrete_actions=2",
                                            .create = create_nothing,
                                            .reset = start_far_away,
                                            .step = end_at_once};
    rlcore_env *env;
    assert_ok(rlcore_env_create_custom(NULL, &callbacks, 1, 0, &env));
    rlcore_trainer *trainer =
        small_trainer("dqn", RAW_UNITS "activation=relu reward_scale=1e-9 warmup_steps=99", "max_steps=20", env);
    assert_ok(rlcore_trainer_record(trainer, "run"));
    run_to(trainer, "steps");
    assert_true(isnan(metric(trainer, "initial_value")));
    const blob log = read_file("run/metrics.csv");
    assert_true(strstr(log.bytes, "train_return") && !strstr(log.bytes, "initial_value"));
    free(log.bytes);
    rlcore_trainer_destroy(trainer);
    rlcore_env_destroy(env);
}

static void never_takes_another_runs_folder(void **state)
{
    (void)state;
    rlcore_trainer *first = recording("dqn", SHORT_RUN, "run"), *second = small_trainer("ppo", "", SHORT_RUN, NULL);
    rlcore_trainer *none;
    assert_refused(rlcore_trainer_record(first, "other"), RLCORE_ERROR_ORDER, "already");
    assert_refused(rlcore_trainer_record(second, "run"), RLCORE_ERROR_ARGUMENT, "exists already");
    assert_int_not_equal(rlcore_trainer_resume(NULL, "run", NULL, &none), RLCORE_OK); /* the first is still alive */
    const ending want = finish(first, "run");
    assert_refused(rlcore_trainer_record(second, "run"), RLCORE_ERROR_ARGUMENT, "exists already");
    assert_same_ending(finish(resumed("run"), "run"), want);

    assert_refused(rlcore_trainer_record(second, NULL), RLCORE_ERROR_ARGUMENT, "folder is NULL");
    assert_refused(rlcore_trainer_record(second, ""), RLCORE_ERROR_ARGUMENT, "length of folder");
    assert_refused(rlcore_trainer_resume(NULL, "nowhere", NULL, &none), RLCORE_ERROR_ARGUMENT, "no run to resume");
    assert_int_equal(count_files(), 1);
    assert_ok(rlcore_agent_save(rlcore_trainer_agent(second), "run/" RLCORE_RUN_CHECKPOINT));
    assert_refused(rlcore_trainer_resume(NULL, "run", NULL, &none), RLCORE_ERROR_FORMAT, "not written by a trainer");
    assert_ok(rlcore_trainer_record(second, "other"));
    rlcore_trainer_destroy(second);
}

static rlcore_status resume_with(rlcore_context *context, void *folder)
{
    rlcore_trainer *trainer;
    const rlcore_status status = rlcore_trainer_resume(context, folder, NULL, &trainer);
    rlcore_trainer_destroy(trainer);
    return status;
}

static void resuming_survives_every_refused_allocation(void **state)
{
    (void)state;
    const ending want = finish(recording("dqn", SHORT_RUN, "run"), "run");
    refuse_each_allocation(resume_with, "run");
    assert_same_ending(finish(resumed("run"), "run"), want);
}

static void a_longer_run_goes_on_from_its_rate_in_a_new_event_file(void **state)
{
    (void)state;
    rlcore_trainer *trainer =
        small_trainer("ppo", "learning_rate=0.01 learning_rate_end=0.5 total_steps=200", "max_steps=100", NULL);
    assert_ok(rlcore_trainer_record(trainer, "run"));
    (void)finish(trainer, NULL);
    trainer = resumed("run");
    assert_int_not_equal(access("run/events.out.tfevents.rlcore.000001", F_OK), 0);
    assert_ok(rlcore_agent_set(rlcore_trainer_agent(trainer), "total_steps", "600"));
    assert_ok(rlcore_trainer_set(trainer, "max_steps", "200"));
    (void)finish(trainer, NULL);
    assert_int_equal(access("run/events.out.tfevents.rlcore.000001", F_OK), 0);
    trainer = resumed("run");
    assert_near(agent_metric(trainer, "learning_rate"), 0.007, 1e-12);
    rlcore_trainer_destroy(trainer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_algorithm_resumes_exactly),
        scratch_test(a_kill_or_a_full_disk_leaves_a_folder_that_resumes),
        scratch_test(checkpoints_as_it_goes),
        scratch_test(a_run_that_held_its_mark_stays_finished),
        scratch_test(writes_files_that_the_plain_loaders_open),
        scratch_test(a_metric_that_is_not_finite_is_left_out_and_the_run_goes_on),
        scratch_test(a_longer_run_goes_on_from_its_rate_in_a_new_event_file),
        scratch_test(never_takes_another_runs_folder),
        scratch_test(resuming_survives_every_refused_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
