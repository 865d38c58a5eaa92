/* rlcore-mpi: trains a preset with every rank but the first as an actor. It uses only the public headers. */
#include <rlcore/rlcore_mpi.h>

#include "cli/advice.h"
#include "cli/system.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { EXIT_FAILED = 1, EXIT_USAGE = 2, EXIT_SIGNAL = 128, SECONDS_BETWEEN_LINES = 5 };

static const char usage[] = "Usage: mpirun -n RANKS rlcore-mpi PRESET [--out DIR] [OPTION]...\n"
                            "       mpirun -n RANKS rlcore-mpi --resume DIR [OPTION]...\n"
                            "Options: --threads N, --device cpu|cuda|auto, --set KEY=VALUE\n"
                            "Rank 0 learns, and the others play. See also: rlcore list presets";

typedef struct job {
    const char *preset, *out, *resume, *threads, *device;
    char **arguments;
    rlcore_context *context;
    rlcore_config *agent_config, *trainer_config;
    rlcore_trainer *trainer;
    double next_line;
    advice_shown advice;
} job;

#define TRY(call)                            \
    do {                                     \
        const rlcore_status tried_ = (call); \
        if (tried_) return tried_;           \
    } while (0)

static bool parse(job *self)
{
    for (char **at = self->arguments; *at; at++) {
        const char *option = **at == '-' ? *at++ : NULL;
        if (!*at || (!option && self->preset)) return false;
        if (!option)
            self->preset = *at;
        else if (!strcmp(option, "--out"))
            self->out = *at;
        else if (!strcmp(option, "--resume"))
            self->resume = *at;
        else if (!strcmp(option, "--threads"))
            self->threads = *at;
        else if (!strcmp(option, "--device"))
            self->device = *at;
        else if (strcmp(option, "--set") != 0 || !strchr(*at, '='))
            return false;
    }
    return self->resume ? !self->preset && !self->out : self->preset != NULL;
}

static bool has_key(const rlcore_config *config, const char *key)
{
    const char *known;
    for (int32_t i = 0; (known = rlcore_config_key(config, i)); i++)
        if (!strcasecmp(key, known)) return true;
    return false;
}

static rlcore_status set(const job *self, const char *key, const char *value)
{
    if (!self->trainer)
        return rlcore_config_set(has_key(self->trainer_config, key) ? self->trainer_config : self->agent_config, key,
                                 value);
    if (has_key(rlcore_trainer_config(self->trainer), key)) return rlcore_trainer_set(self->trainer, key, value);
    return rlcore_agent_set(rlcore_trainer_agent(self->trainer), key, value);
}

static rlcore_status apply_sets(const job *self)
{
    for (char **at = self->arguments; *at; at += **at == '-' ? 2 : 1) {
        if (strcmp(*at, "--set") != 0) continue;
        char *value = strchr(at[1], '=');
        *value++ = '\0';
        TRY(set(self, at[1], value));
    }
    return RLCORE_OK;
}

static rlcore_status prepare(job *self, int actors)
{
    TRY(rlcore_context_create(NULL, &self->context));
    TRY(rlcore_context_set(self->context, "threads", self->threads));
    TRY(rlcore_context_set(self->context, "device", self->device));
    if (self->resume) {
        TRY(rlcore_trainer_resume(self->context, self->resume, NULL, &self->trainer));
        return apply_sets(self);
    }
    char count[16];
    (void)snprintf(count, sizeof count, "%d", actors);
    TRY(rlcore_preset_load(self->context, self->preset, &self->agent_config, &self->trainer_config));
    TRY(set(self, "actors", count));
    TRY(set(self, "run_name", self->preset));
    TRY(apply_sets(self));
    TRY(rlcore_trainer_create(self->context, self->agent_config, self->trainer_config, NULL, &self->trainer));
    double room;
    TRY(rlcore_config_get_number(self->agent_config, "actors", &room));
    /* A run that is about to be refused must leave the folder free for the corrected command. */
    return self->out && actors && actors <= room ? rlcore_trainer_record(self->trainer, self->out) : RLCORE_OK;
}

static double metric(const rlcore_trainer *trainer, const char *name)
{
    double value = 0;
    if (rlcore_trainer_metric(trainer, name, &value))
        (void)rlcore_agent_metric(rlcore_trainer_agent(trainer), name, &value);
    return value;
}

static void print_progress(const rlcore_trainer *trainer)
{
    printf("Step %.0f: %.0f updates, training return %.1f, %.0f steps/s, policy lag %.1f (worst %.0f), %.0f dropped\n",
           metric(trainer, "steps"), metric(trainer, "updates"), metric(trainer, "train_return"),
           metric(trainer, "steps_per_second"), metric(trainer, "policy_lag"), metric(trainer, "worst_policy_lag"),
           metric(trainer, "dropped_steps"));
    (void)fflush(stdout);
}

static int32_t watch(void *user, const rlcore_trainer *trainer)
{
    job *self = user;
    print_new_advice(&self->advice, trainer);
    if (MPI_Wtime() >= self->next_line) {
        self->next_line = MPI_Wtime() + SECONDS_BETWEEN_LINES;
        print_progress(trainer);
    }
    return interrupting_signal();
}

static bool was_interrupted(const rlcore_trainer *trainer)
{
    const char *outcome = rlcore_trainer_outcome(trainer);
    return outcome && !strcmp(outcome, "cancelled");
}

static rlcore_status learn(job *self, int actors)
{
    if (!parse(self)) return rlcore_mpi_fail(MPI_COMM_WORLD, RLCORE_ERROR_ARGUMENT, "that is not a valid command line");
    const rlcore_status status = prepare(self, actors);
    if (status) return rlcore_mpi_fail(MPI_COMM_WORLD, status, rlcore_last_error());
    const rlcore_trainer *trainer = self->trainer;
    printf("Training %s on %s with %d actor rank%s, from step %.0f\n",
           rlcore_config_kind(rlcore_agent_config(rlcore_trainer_agent(trainer))),
           rlcore_env_kind(rlcore_trainer_env(trainer)), actors, actors == 1 ? "" : "s", metric(trainer, "steps"));
    (void)fflush(stdout);
    self->next_line = MPI_Wtime() + SECONDS_BETWEEN_LINES;
    TRY(rlcore_mpi_learn(self->trainer, MPI_COMM_WORLD, watch, self));
    print_progress(trainer);
    print_advice(trainer);
    const char *outcome = rlcore_trainer_outcome(trainer);
    if (was_interrupted(trainer))
        printf("Interrupted%s\n", self->out || self->resume ? "; go on from the checkpoint with --resume" : "");
    else
        printf("Stopped at the %s%s. Score: %.1f\n", strcmp(outcome, "mark") ? "limit on " : "", outcome,
               metric(trainer, "eval_return"));
    (void)fflush(stdout);
    return RLCORE_OK;
}

int main(int argc, char **argv)
{
    if (argc == 2 && (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h"))) return puts(usage) < 0;
    int rank, size;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    /* Actors too, which play on until the learner has saved: once one rank is dead, mpirun kills the rest. */
    catch_interrupts();
    job self = {.arguments = argv + 1, .threads = "1", .device = "auto"};
    const rlcore_status status = rank ? rlcore_mpi_act(NULL, MPI_COMM_WORLD, NULL) : learn(&self, size - 1);
    if (status && !rank) (void)fprintf(stderr, "rlcore-mpi: %s\n", rlcore_mpi_last_error());
    if (!rank && !self.context) (void)fprintf(stderr, "%s\n", usage);
    const bool interrupted = was_interrupted(self.trainer);
    rlcore_trainer_destroy(self.trainer);
    rlcore_config_destroy(self.agent_config);
    rlcore_config_destroy(self.trainer_config);
    rlcore_context_destroy(self.context);
    MPI_Finalize();
    if (!status) return interrupted ? EXIT_SIGNAL + interrupting_signal() : 0;
    return status == RLCORE_ERROR_ARGUMENT ? EXIT_USAGE : EXIT_FAILED;
}
