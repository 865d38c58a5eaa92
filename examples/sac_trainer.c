/* SAC through the ready-made loop, from a preset, with a callback that follows the run. */
#include "example.h"

static double run_metric(const rlcore_trainer *trainer, const char *name)
{
    double value;
    check(rlcore_trainer_metric(trainer, name, &value));
    return value;
}

static int32_t print_progress(void *user, const rlcore_trainer *trainer)
{
    double *next_line = user;
    const double steps = run_metric(trainer, "steps");
    if (steps < *next_line) return 0;
    *next_line += 1000;
    printf("%6.0f steps: evaluation %6.0f, entropy weight %.3f\n", steps, run_metric(trainer, "eval_return"),
           metric(rlcore_trainer_agent(trainer), "alpha"));
    return 0; /* anything else cancels */
}

int main(void)
{
    rlcore_config *agent_config, *trainer_config;
    check(rlcore_preset_load(NULL, "sac-pendulum", &agent_config, &trainer_config));
    check(rlcore_config_set(agent_config, "seed", "7"));
    rlcore_trainer *trainer;
    check(rlcore_trainer_create(NULL, agent_config, trainer_config, NULL, &trainer));
    rlcore_config_destroy(agent_config);
    rlcore_config_destroy(trainer_config);

    double next_line = 1000;
    check(rlcore_trainer_run(trainer, print_progress, &next_line));
    printf("Stopped by: %s. The pendulum scores %.0f over 100 fresh episodes.\n", rlcore_trainer_outcome(trainer),
           run_metric(trainer, "eval_return"));

    const double reached = run_metric(trainer, "reached");
    rlcore_trainer_destroy(trainer);
    return !reached;
}
