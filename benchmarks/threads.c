/* Trains a preset on some threads, and prints a line of JSON with the time, and how much of it was open to them all.
 *
 * Usage: bench_threads PRESET SETTINGS THREADS SEED */
#include "base/workers.h"
#include "timing.h"

#include <stdio.h>

static double metric(const rlcore_trainer *trainer, const char *name)
{
    double value;
    require(rlcore_trainer_metric(trainer, name, &value));
    return value;
}

int main(int argc, char **argv)
{
    if (argc != 5) {
        (void)fprintf(stderr, "usage: %s PRESET SETTINGS THREADS SEED\n", argv[0]);
        return 2;
    }
    rlcore_context *context;
    rlcore_config *agent, *settings;
    rlcore_trainer *trainer;
    require(rlcore_context_create(NULL, &context));
    require(rlcore_context_set(context, "threads", argv[3]));
    require(rlcore_preset_load(context, argv[1], &agent, &settings));
    require(rlcore_config_set_many(agent, argv[2]));
    require(rlcore_config_set(agent, "seed", argv[4]));
    /* The closing evaluation is not timed, so it must share nothing. */
    require(rlcore_config_set(settings, "final_episodes", "1"));
    require(rlcore_trainer_create(context, agent, settings, NULL, &trainer));
    require(rlcore_trainer_run(trainer, NULL, NULL));
    printf("{\"train_seconds\": %g, \"shared_seconds\": %g}\n", metric(trainer, "train_seconds"),
           1e-9 * (double)rlc_workers_shared_nanoseconds(context->workers));
    rlcore_trainer_destroy(trainer);
    rlcore_config_destroy(settings);
    rlcore_config_destroy(agent);
    rlcore_context_destroy(context);
    return 0;
}
