#include "base/workers.h"
#include "host/harness.h"
#include "support/allocator.h"
#include "support/rest.h"

#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static rlcore_context *context_with(const char *threads, const rlcore_job_system *jobs)
{
    rlcore_context *context;
    assert_ok(rlcore_context_create(NULL, &context));
    assert_ok(rlcore_context_set_job_system(context, jobs));
    assert_ok(rlcore_context_set(context, "threads", threads));
    return context;
}

/* Large enough that networks, products and optimizer steps are all shared out. */
static rlcore_agent *wide_agent(rlcore_context *context, const char *algorithm)
{
    const bool discrete = strcmp(algorithm, "dqn") == 0 || strcmp(algorithm, "pqn") == 0;
    rlcore_config *config = make_config(context, algorithm, "observation_shape=11 hidden=200,150 slots=8 %s",
                                        discrete ? "discrete_actions=3" : "action_low=-1,0 action_high=1,3");
    static const char *const optional[] = {
        "warmup_steps=100",  "update_interval=24", "batch_size=100",        "epochs=2",
        "rollout_steps=100", "unroll_length=5",    "unrolls_per_update=20", "episodes_per_update=16"};
    for (size_t i = 0; i < sizeof optional / sizeof *optional; i++) (void)rlcore_config_set_many(config, optional[i]);
    rlcore_agent *agent;
    assert_ok(rlcore_agent_create(context, config, &agent));
    rlcore_config_destroy(config);
    return agent;
}

static uint64_t play(rlcore_agent *agent)
{
    rlcore_random *random;
    assert_ok(rlcore_random_create(NULL, 1, 0, &random));
    for (int32_t step = 0; step < 30; step++) {
        float observations[8 * 11], actions[8 * 2], rewards[8];
        uint8_t ends[8];
        memset(ends, step % 7 == 6, sizeof ends);
        assert_ok(rlcore_random_normal(random, 8 * 11, observations));
        assert_ok(rlcore_random_normal(random, 8, rewards));
        assert_ok(rlcore_agent_act(agent, 8, NULL, observations, actions));
        if (step % 10 == 9) { /* a teacher does the same */
            assert_ok(rlcore_agent_reset(agent, 8, NULL));
            assert_ok(rlcore_agent_demonstrate(agent, 8, NULL, observations, actions));
        }
        assert_ok(rlcore_agent_observe(agent, 8, NULL, rewards, NULL, ends));
        assert_ok(rlcore_agent_learn(agent, RLCORE_NO_LIMIT, RLCORE_NO_LIMIT, NULL));
    }
    rlcore_random_destroy(random);
    assert_true(metric(agent, "updates") >= 2);
    uint64_t hash;
    assert_ok(rlcore_agent_weights_hash(agent, &hash));
    return hash;
}

static uint64_t train(rlcore_context *context, const char *algorithm)
{
    rlcore_agent *agent = wide_agent(context, algorithm);
    const uint64_t hash = play(agent);
    rlcore_agent_destroy(agent);
    return hash;
}

static void test_any_thread_count_gives_the_same_bits(void **state)
{
    (void)state;
    static const char *const counts[] = {"2", "3", "7"};
    const char *algorithm;
    for (int32_t i = 0; (algorithm = rlcore_algorithm_name(i)); i++) {
        const uint64_t alone = train(NULL, algorithm);
        for (size_t j = 0; j < sizeof counts / sizeof *counts; j++) {
            rlcore_context *context = context_with(counts[j], NULL);
            assert_int_equal(train(context, algorithm), alone);
            rlcore_context_destroy(context);
        }
    }
}

/* A job system that starts a thread for each job, and notes any call that lacks the host's rounding mode. */
typedef struct job {
    pthread_t thread;
    void (*run)(void *);
    void *argument;
} job;

static void *run_job(void *each)
{
    ((job *)each)->run(((job *)each)->argument);
    return NULL;
}

typedef struct job_counts {
    int started, started_before_any_ended;
} job_counts;

static void *enqueue(void *counts, void (*run)(void *), void *argument)
{
    assert_int_equal(fegetround(), FE_UPWARD);
    ((job_counts *)counts)->started++;
    job *each = malloc(sizeof *each);
    if (!each) fail_test("no memory");
    *each = (job){.run = run, .argument = argument};
    assert_int_equal(pthread_create(&each->thread, NULL, run_job, each), 0);
    return each;
}

static void wait_for(void *user, void *ticket)
{
    job_counts *counts = user;
    if (!counts->started_before_any_ended) counts->started_before_any_ended = counts->started;
    assert_int_equal(fegetround(), FE_UPWARD);
    assert_int_equal(pthread_join(((job *)ticket)->thread, NULL), 0);
    free(ticket);
}

static void test_a_job_system_gives_the_same_bits(void **state)
{
    (void)state;
    job_counts counts = {0};
    rlcore_context *context =
        context_with("3", &(rlcore_job_system){sizeof(rlcore_job_system), &counts, enqueue, wait_for});
    const uint64_t alone = train(NULL, "sac");
    fesetround(FE_UPWARD);
    const uint64_t shared = train(context, "sac");
    fesetround(FE_TONEAREST);
    assert_int_equal(shared, alone);
    assert_true(counts.started > 0);
    rlcore_context_destroy(context);
}

/* Returns only once a second thread has come too. */
static void meet(void *arrived, int32_t index)
{
    (void)index;
    atomic_fetch_add((atomic_int *)arrived, 1);
    while (atomic_load((atomic_int *)arrived) < 2) nanosleep(&(struct timespec){.tv_nsec = 500000}, NULL);
}

static void meet_inside(void *workers, int32_t index)
{
    (void)index;
    atomic_int arrived = 0;
    rlc_workers_run(workers, rlc_workers_parts(workers, 100, 1), meet, &arrived);
}

/* It would never end if an inner job had to run on one thread. */
static void test_threads_that_a_job_leaves_over_help_its_tasks(void **state)
{
    (void)state;
    rlcore_context *context = context_with("4", NULL);
    rlc_workers_run(context->workers, 2, meet_inside, context->workers);
    assert_int_equal(rlc_workers_parts(context->workers, 100, 1), 4);
    rlcore_context_destroy(context);
}

enum { LANES = 3, ITEMS = 500 };

typedef struct dealt {
    int32_t per_lane[LANES], per_item[ITEMS]; /* not atomic, so that a race loses counts or is reported */
} dealt;

static void count_item(void *argument, int32_t lane, int32_t index)
{
    ((dealt *)argument)->per_lane[lane]++;
    ((dealt *)argument)->per_item[index]++;
}

static void test_a_lane_runs_one_item_at_a_time(void **state)
{
    (void)state;
    rlcore_context *context = context_with("8", NULL);
    dealt counts = {0};
    rlc_workers_deal(context->workers, LANES, ITEMS, count_item, &counts);
    for (int32_t i = 0; i < ITEMS; i++) assert_int_equal(counts.per_item[i], 1);
    assert_int_equal(counts.per_lane[0] + counts.per_lane[1] + counts.per_lane[2], ITEMS);
    rlcore_context_destroy(context);
}

static void test_workers_help_and_then_sleep(void **state)
{
    (void)state;
    rlcore_context *context = context_with("4", NULL);
    assert_true(comes_to_rest(NULL, NULL));
    atomic_int arrived = 0;
    rlc_workers_run(context->workers, 2, meet, &arrived);
    assert_int_equal(atomic_load(&arrived), 2);
    assert_true(comes_to_rest(NULL, NULL));
    rlcore_context_destroy(context);
}

#ifndef _WIN32
#include <sys/wait.h>

typedef struct meeting {
    atomic_int arrived;
    sigset_t masks[2];
} meeting;

static void meet_with_masks(void *argument, int32_t index)
{
    meeting *both = argument;
    pthread_sigmask(SIG_BLOCK, NULL, &both->masks[index]);
    meet(&both->arrived, index);
}

static void test_workers_leave_signals_to_the_host(void **state)
{
    (void)state;
    rlcore_context *context = context_with("2", NULL);
    meeting both = {0};
    rlc_workers_run(context->workers, 2, meet_with_masks, &both);
    assert_int_equal(atomic_load(&both.arrived), 2);
    assert_false(sigismember(&both.masks[0], SIGTERM));
    assert_true(sigismember(&both.masks[1], SIGTERM));
    assert_false(sigismember(&both.masks[1], SIGSEGV));
    rlcore_context_destroy(context);
}

static void test_a_forked_child_works_alone(void **state)
{
    (void)state;
    rlcore_context *context = context_with("2", NULL);
    rlcore_agent *agent = wide_agent(context, "td3");
    play(agent);
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    const pid_t child = fork();
    assert_true(child >= 0);
    const uint64_t hash = play(agent);
    rlcore_agent_destroy(agent);
    rlcore_context_destroy(context);
    if (child == 0) _exit(write(ends[1], &hash, sizeof hash) != sizeof hash);

    uint64_t childs = 0;
    close(ends[1]);
    assert_int_equal(read(ends[0], &childs, sizeof childs), sizeof childs);
    assert_int_equal(waitpid(child, NULL, 0), child);
    assert_int_equal(childs, hash);
    close(ends[0]);
}
#endif

static rlcore_status set_threads(rlcore_context *context, void *user)
{
    (void)user;
    return rlcore_context_set(context, "threads", "2");
}

static void test_bad_settings_are_refused(void **state)
{
    (void)state;
    rlcore_context *context = context_with("2", NULL);
    assert_refused(rlcore_context_set(context, "threads", "0"), RLCORE_ERROR_ARGUMENT, "from 1 to 64");
    assert_refused(rlcore_context_set(context, "threads", "many"), RLCORE_ERROR_ARGUMENT, "many");
    assert_refused(rlcore_context_set_job_system(context, &(rlcore_job_system){.size = 4}), RLCORE_ERROR_ARGUMENT,
                   "size");
    assert_refused(rlcore_context_set_job_system(context, &(rlcore_job_system){.size = sizeof(rlcore_job_system)}),
                   RLCORE_ERROR_ARGUMENT, "enqueue");
    assert_int_equal(context->threads, 2);
    rlcore_context_destroy(context);
    refuse_each_allocation(set_threads, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_any_thread_count_gives_the_same_bits),
        cmocka_unit_test(test_a_job_system_gives_the_same_bits),
        cmocka_unit_test(test_threads_that_a_job_leaves_over_help_its_tasks),
        cmocka_unit_test(test_a_lane_runs_one_item_at_a_time),
        cmocka_unit_test(test_workers_help_and_then_sleep),
#ifndef _WIN32
        cmocka_unit_test(test_workers_leave_signals_to_the_host),
        cmocka_unit_test(test_a_forked_child_works_alone),
#endif
        cmocka_unit_test(test_bad_settings_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
