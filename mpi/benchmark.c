/* Steps per second across ranks, on a preset's environment with a wait added to each of the actors' steps.
 *
 *     mpirun -n RANKS bench_mpi PRESET WAIT_MICROSECONDS AGENT_SETTINGS TRAINER_SETTINGS */
#include <rlcore/rlcore_mpi.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct slow_env {
    rlcore_env *inner;
    struct timespec wait;
    int32_t row_bytes;
    char *final_observation;
} slow_env;

static void require(rlcore_status status)
{
    if (!status) return;
    (void)fprintf(stderr, "%s\n", *rlcore_mpi_last_error() ? rlcore_mpi_last_error() : rlcore_last_error());
    MPI_Abort(MPI_COMM_WORLD, 1);
}

static int32_t create(void *model, void **instance)
{
    slow_env *self = *instance = malloc(sizeof *self);
    if (!self) return 1;
    *self = *(const slow_env *)model;
    self->final_observation = malloc((size_t)self->row_bytes);
    return !self->final_observation || rlcore_env_create_like(NULL, self->inner, 1, 0, &self->inner);
}

static void destroy(void *model, void *instance)
{
    (void)model;
    slow_env *self = instance;
    rlcore_env_destroy(self->inner);
    free(self->final_observation);
    free(self);
}

static int32_t reset(void *instance, uint64_t seed, void *observation)
{
    const slow_env *self = instance;
    return rlcore_env_seed(self->inner, seed) || rlcore_env_reset(self->inner, observation);
}

static int32_t step(void *instance, const float *action, void *observation, float *reward, uint8_t *end)
{
    const slow_env *self = instance;
    if (self->wait.tv_nsec) nanosleep(&self->wait, NULL);
    require(rlcore_env_step(self->inner, action, reward, self->final_observation, end, observation));
    if (*end) memcpy(observation, self->final_observation, (size_t)self->row_bytes);
    return 0;
}

static rlcore_env *slow_down(slow_env *model, rlcore_config *agent)
{
    static const char *const keys[] = {"observation_shape", "observation_type", "entities",
                                       "discrete_actions",  "action_low",       "action_high"};
    char spaces[1024] = "", value[128];
    require(rlcore_env_write_spaces(model->inner, agent));
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        require(rlcore_config_get(agent, keys[i], value, sizeof value));
        (void)snprintf(spaces + strlen(spaces), sizeof spaces - strlen(spaces), "%s=%s ", keys[i], value);
    }
    require(rlcore_env_row_sizes(model->inner, &model->row_bytes, &(int32_t){0}));
    const rlcore_env_callbacks callbacks = {.size = sizeof callbacks,
                                            .user = model,
                                            .name = rlcore_env_kind(model->inner),
                                            .spaces = spaces,
                                            .create = create,
                                            .destroy = destroy,
                                            .reset = reset,
                                            .step = step};
    rlcore_env *env;
    require(rlcore_env_create_custom(NULL, &callbacks, 1, 0, &env));
    return env;
}

static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double metric(const rlcore_trainer *trainer, const char *name)
{
    double value;
    if (rlcore_trainer_metric(trainer, name, &value))
        require(rlcore_agent_metric(rlcore_trainer_agent(trainer), name, &value));
    return value;
}

static void learn(const rlcore_config *agent, const rlcore_config *settings, const rlcore_env *env, int actors)
{
    rlcore_trainer *trainer;
    int64_t weights_bytes;
    require(rlcore_trainer_create(NULL, agent, settings, env, &trainer));
    require(rlcore_agent_message_sizes(rlcore_trainer_agent(trainer), &weights_bytes, &(int64_t){0}));
    const double start = cpu_seconds();
    require(rlcore_mpi_learn(trainer, MPI_COMM_WORLD, NULL, NULL));
    const double steps = metric(trainer, "steps"), cpu = cpu_seconds() - start;
    printf("%d actors: %.0f steps, %.0f steps/s, %.0f per CPU second of rank 0, lag %.1f (worst %.0f), outcome %s, "
           "score %.1f, %.0f bytes of weights\n",
           actors, steps, metric(trainer, "steps_per_second"), steps / cpu, metric(trainer, "policy_lag"),
           metric(trainer, "worst_policy_lag"), rlcore_trainer_outcome(trainer), metric(trainer, "eval_return"),
           (double)weights_bytes);
    rlcore_trainer_destroy(trainer);
}

int main(int argc, char **argv)
{
    const long wait = argc == 5 ? strtol(argv[2], NULL, 10) : -1;
    if (wait < 0 || wait > 999999) {
        (void)fputs("Usage: bench_mpi PRESET WAIT_MICROSECONDS AGENT_SETTINGS TRAINER_SETTINGS\n", stderr);
        return 2;
    }
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    rlcore_config *agent, *settings;
    char text[256];
    (void)snprintf(text, sizeof text, "%d", size - 1);
    require(rlcore_preset_load(NULL, argv[1], &agent, &settings));
    require(rlcore_config_set(agent, "actors", text));
    require(rlcore_config_set_many(agent, argv[3]));
    require(rlcore_config_set_many(settings, argv[4]));
    require(rlcore_config_get(settings, "env", text, sizeof text));
    slow_env model = {.wait.tv_nsec = rank ? 1000 * wait : 0};
    require(rlcore_env_create(NULL, text, 1, 0, &model.inner));
    rlcore_env *env = slow_down(&model, agent);
    if (rank)
        require(rlcore_mpi_act(NULL, MPI_COMM_WORLD, env));
    else
        learn(agent, settings, env, size - 1);
    rlcore_env_destroy(env);
    rlcore_env_destroy(model.inner);
    rlcore_config_destroy(agent);
    rlcore_config_destroy(settings);
    return MPI_Finalize();
}
