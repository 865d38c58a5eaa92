/* librlcore_mpi on four real ranks. Every rank runs every case, and the first failed check ends the job. */
#include <rlcore/rlcore_mpi.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { RANKS = 4 };

static int rank;

#define CHECK(condition) ((condition) ? (void)0 : stop(__LINE__, #condition))

__attribute__((noreturn)) static void stop(int line, const char *condition)
{
    (void)fprintf(stderr, "rank %d, line %d: %s is false\n  rlcore: %s\n  rlcore_mpi: %s\n", rank, line, condition,
                  rlcore_last_error(), rlcore_mpi_last_error());
    MPI_Abort(MPI_COMM_WORLD, 1);
    abort();
}

static bool failed(rlcore_status status, rlcore_status wanted, const char *words)
{
    return status == wanted && strstr(rlcore_mpi_last_error(), words);
}

/* MPI's profiling interface counts the library's traffic. */
static int sends, receives, unfinished;

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm, MPI_Request *request)
{
    sends++, unfinished++;
    return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

int MPI_Irecv(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm, MPI_Request *request)
{
    receives++, unfinished++;
    return PMPI_Irecv(buf, count, datatype, source, tag, comm, request);
}

int MPI_Comm_idup(MPI_Comm comm, MPI_Comm *newcomm, MPI_Request *request)
{
    unfinished++;
    return PMPI_Comm_idup(comm, newcomm, request);
}

int MPI_Ibcast(void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm, MPI_Request *request)
{
    unfinished++;
    return PMPI_Ibcast(buffer, count, datatype, root, comm, request);
}

int MPI_Iallreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm,
                   MPI_Request *request)
{
    unfinished++;
    return PMPI_Iallreduce(sendbuf, recvbuf, count, datatype, op, comm, request);
}

int MPI_Test(MPI_Request *request, int *flag, MPI_Status *status)
{
    const bool active = *request != MPI_REQUEST_NULL;
    const int result = PMPI_Test(request, flag, status);
    unfinished -= active && *flag;
    return result;
}

int MPI_Testsome(int incount, MPI_Request array_of_requests[], int *outcount, int array_of_indices[],
                 MPI_Status array_of_statuses[])
{
    const int result = PMPI_Testsome(incount, array_of_requests, outcount, array_of_indices, array_of_statuses);
    if (*outcount != MPI_UNDEFINED) unfinished -= *outcount;
    return result;
}

static void check_nothing_is_left(void)
{
    int unmatched = sends - receives;
    MPI_Allreduce(MPI_IN_PLACE, &unmatched, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    CHECK(unmatched == 0 && unfinished == 0);
}

/* An environment of any row size, whose episodes last until the time limit and pay 1 a step. */
typedef struct script {
    const char *name;
    int32_t floats;
    int64_t failing_step, steps;
    bool refuses_copies;
} script;

static int32_t create(void *user, void **instance)
{
    *instance = user;
    return ((const script *)user)->refuses_copies;
}

static int32_t reset(void *instance, uint64_t seed, void *observation)
{
    (void)seed;
    memset(observation, 0, sizeof(float) * (size_t)((const script *)instance)->floats);
    return 0;
}

static int32_t step(void *instance, const float *action, void *observation, float *reward, uint8_t *end)
{
    (void)action, (void)end;
    script *self = instance;
    *reward = 1;
    return ++self->steps == self->failing_step ? 42 : reset(instance, 0, observation);
}

static rlcore_env *scripted_env(script *self)
{
    char spaces[64];
    (void)snprintf(spaces, sizeof spaces, "observation_shape=%d discrete_actions=2", self->floats);
    const rlcore_env_callbacks callbacks = {.size = sizeof callbacks,
                                            .user = self,
                                            .name = self->name,
                                            .spaces = spaces,
                                            .create = create,
                                            .reset = reset,
                                            .step = step};
    rlcore_env *env;
    CHECK(!rlcore_env_create_custom(NULL, &callbacks, 1, 0, &env));
    return env;
}

static rlcore_trainer *create_trainer(const char *algorithm, const char *agent_pairs, const char *trainer_pairs,
                                      const rlcore_env *env)
{
    rlcore_config *agent, *settings;
    rlcore_trainer *trainer;
    CHECK(!rlcore_config_create(NULL, algorithm, &agent) && !rlcore_trainer_config_create(NULL, &settings));
    CHECK(!rlcore_config_set_many(agent, "actors=3 slots=2 hidden=8") && !rlcore_config_set_many(agent, agent_pairs));
    CHECK(!rlcore_config_set_many(settings, "time_limit=7 eval_every=0 eval_slots=1 final_episodes=1"));
    CHECK(!rlcore_config_set_many(settings, trainer_pairs));
    CHECK(!rlcore_trainer_create(NULL, agent, settings, env, &trainer));
    rlcore_config_destroy(agent);
    rlcore_config_destroy(settings);
    return trainer;
}

static double metric(const rlcore_trainer *trainer, const char *name)
{
    double value;
    CHECK(!rlcore_agent_metric(rlcore_trainer_agent(trainer), name, &value));
    return value;
}

static rlcore_status run(rlcore_trainer *trainer, const rlcore_env *env, rlcore_progress progress)
{
    const rlcore_status status =
        rank ? rlcore_mpi_act(NULL, MPI_COMM_WORLD, env) : rlcore_mpi_learn(trainer, MPI_COMM_WORLD, progress, &rank);
    check_nothing_is_left();
    return status;
}

/* Only a failure or the progress callback can end it. */
static rlcore_status run_without_limit(script *own, const char *agent_pairs, rlcore_progress progress)
{
    const bool refuses_copies = own->refuses_copies;
    own->refuses_copies = false;
    rlcore_env *env = scripted_env(own);
    rlcore_trainer *trainer = rank ? NULL : create_trainer("impala", agent_pairs, "max_steps=1e15", env);
    own->refuses_copies = refuses_copies;
    const rlcore_status status = run(trainer, env, progress);
    rlcore_trainer_destroy(trainer);
    rlcore_env_destroy(env);
    return status;
}

static void every_algorithm_runs_to_a_limit_and_on_from_there(void)
{
    const char *algorithm;
    for (int32_t i = 0; (algorithm = rlcore_algorithm_name(i)); i++) {
        if (!strcmp(algorithm, "bc")) continue; /* a trainer has no teacher */
        const char *env =
            !strcmp(algorithm, "dqn") || !strcmp(algorithm, "pqn") ? "env=CartPole-v1" : "env=Pendulum-v1";
        rlcore_trainer *trainer = rank ? NULL : create_trainer(algorithm, "", env, NULL);
        for (int32_t updates = 2; updates <= 4; updates += 2) {
            CHECK(rank || !rlcore_trainer_set(trainer, "max_updates", updates == 2 ? "2" : "4"));
            CHECK(!run(trainer, NULL, NULL));
            CHECK(rank ||
                  (metric(trainer, "updates") == updates && !strcmp(rlcore_trainer_outcome(trainer), "updates")));
        }
        CHECK(rank || metric(trainer, "episode_length") == 7); /* the trainer's time limit */
        rlcore_trainer_destroy(trainer);
    }
}

static void large_messages_arrive_and_the_lag_keeps_its_bound(void)
{
    rlcore_env *env = scripted_env(&(script){.floats = 8000});
    rlcore_trainer *trainer =
        rank ? NULL
             : create_trainer("impala", "max_policy_lag=1 unrolls_per_update=1 actor_queue=40", "max_updates=30", env);
    CHECK(!run(trainer, env, NULL));
    /* An actor plays its second message before the first is answered, so that one is always too old. */
    CHECK(rank || (metric(trainer, "worst_policy_lag") == 1 && metric(trainer, "dropped_steps") > 0));
    CHECK(rank || metric(trainer, "episode_return") == 7);
    rlcore_trainer_destroy(trainer);
    rlcore_env_destroy(env);
}

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int32_t stall_and_cancel(void *user, const rlcore_trainer *trainer)
{
    CHECK(user == &rank && trainer);
    nanosleep(&(struct timespec){.tv_sec = 1}, NULL);
    return 1;
}

/* On a busy machine a rank gets less time still, so this cannot fail for that. */
static void waiting_ranks_sleep_and_a_run_can_be_cancelled(void)
{
    const double start = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    CHECK(!run_without_limit(&(script){.floats = 1}, "", stall_and_cancel));
    CHECK(seconds_on(CLOCK_THREAD_CPUTIME_ID) - start < 0.25);
}

static void a_failing_environment_stops_every_rank(void)
{
    for (int64_t at = 1; at < 1000; at *= 9) {
        script own = {.floats = at == 81 ? 8000 : 1, .failing_step = rank == 2 ? at : 0};
        CHECK(failed(run_without_limit(&own, "actor_queue=40", NULL), RLCORE_ERROR_CALLBACK, "rank 2: "));
        CHECK(strstr(rlcore_mpi_last_error(), "42"));
    }
    script all = {.floats = 1, .failing_step = rank ? 1 : 0};
    CHECK(failed(run_without_limit(&all, "", NULL), RLCORE_ERROR_CALLBACK, "rank 1: "));
}

static void a_failing_learner_stops_every_rank(void)
{
    CHECK(failed(run_without_limit(&(script){.floats = 1},
                                   "reward_scale=1e9 value_weight=1000 optimizer=sgd "
                                   "learning_rate=10 max_gradient_norm=0",
                                   NULL),
                 RLCORE_ERROR_NUMERIC, "not finite"));
}

static void a_bad_setup_on_one_rank_is_named_on_all(void)
{
    const rlcore_status bad = RLCORE_ERROR_ARGUMENT;
    CHECK(failed(run_without_limit(&(script){.floats = rank == 3 ? 2 : 1}, "", NULL), bad,
                 "rank 3: observation_shape is \"1\", but environment \"custom\" has \"2\""));
    CHECK(failed(run_without_limit(&(script){.floats = 1, .name = rank == 1 ? "other" : NULL}, "", NULL), bad,
                 "rank 1: the environment is \"other\", but the trainer's is \"custom\""));
    CHECK(failed(run_without_limit(&(script){.floats = 1, .refuses_copies = rank == 2}, "", NULL),
                 RLCORE_ERROR_CALLBACK, "rank 2: "));
    CHECK(failed(run_without_limit(&(script){.floats = 1}, "actors=2", NULL), bad,
                 "rank 0: the setting actors is 2, but must be 3 or more for 4 ranks"));
    CHECK(failed(run(NULL, NULL, NULL), bad, "rank 0: trainer is NULL"));
    CHECK(failed(rlcore_mpi_act(NULL, MPI_COMM_WORLD, NULL), bad, "rank 0 calls rlcore_mpi_learn"));
    CHECK(failed(rlcore_mpi_act(NULL, MPI_COMM_NULL, NULL), bad, "MPI_COMM_NULL"));
    CHECK(failed(rlcore_mpi_fail(MPI_COMM_WORLD, RLCORE_OK, "fine"), bad, "a status other than 0"));

    rlcore_trainer *trainer = create_trainer("impala", "", "env=CartPole-v1", NULL);
    CHECK(failed(rlcore_mpi_learn(trainer, MPI_COMM_WORLD, NULL, NULL), bad, "rank 1: rlcore_mpi_learn is for rank 0"));
    CHECK(failed(rlcore_mpi_learn(trainer, MPI_COMM_SELF, NULL, NULL), bad, "there is 1 rank"));
    const rlcore_status status = rank == 2 ? rlcore_mpi_fail(MPI_COMM_WORLD, RLCORE_ERROR_SYSTEM, "no licence, 100%s")
                                 : rank    ? rlcore_mpi_act(NULL, MPI_COMM_WORLD, NULL)
                                           : rlcore_mpi_learn(trainer, MPI_COMM_WORLD, NULL, NULL);
    CHECK(failed(status, RLCORE_ERROR_SYSTEM, "rank 2: no licence, 100%s"));
    check_nothing_is_left();
    rlcore_trainer_destroy(trainer);
}

static void two_runs_share_a_job_with_the_hosts_own_messages(void)
{
    MPI_Comm pair;
    MPI_Request own;
    int heard;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &pair);
    PMPI_Irecv(&heard, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, pair, &own);
    rlcore_trainer *trainer = rank < 2 ? create_trainer("impala", "", "env=CartPole-v1 max_updates=5", NULL) : NULL;
    CHECK(!(trainer ? rlcore_mpi_learn(trainer, pair, NULL, NULL) : rlcore_mpi_act(NULL, pair, NULL)));
    check_nothing_is_left();
    MPI_Send(&rank, 1, MPI_INT, rank < 2, 0, pair);
    MPI_Wait(&own, MPI_STATUS_IGNORE);
    CHECK(heard == (rank + 2) % RANKS);
    rlcore_trainer_destroy(trainer);
    MPI_Comm_free(&pair);
}

int main(int argc, char **argv)
{
    const bool refused_early = failed(rlcore_mpi_act(NULL, MPI_COMM_WORLD, NULL), RLCORE_ERROR_ORDER, "MPI_Init");
    int size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    CHECK(size == RANKS && refused_early);
    every_algorithm_runs_to_a_limit_and_on_from_there();
    large_messages_arrive_and_the_lag_keeps_its_bound();
    waiting_ranks_sleep_and_a_run_can_be_cancelled();
    a_failing_environment_stops_every_rank();
    a_failing_learner_stops_every_rank();
    a_bad_setup_on_one_rank_is_named_on_all();
    two_runs_share_a_job_with_the_hosts_own_messages();
    CHECK(sends > 0);
    return MPI_Finalize();
}
