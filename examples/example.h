/* What the examples share. They end the program at the first failure; yours can carry on. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <rlcore/rlcore.h>

#include <stdio.h>
#include <stdlib.h>

static inline void check(rlcore_status status)
{
    if (status == RLCORE_OK) return;
    (void)fprintf(stderr, "%s\n", rlcore_last_error());
    exit(1);
}

static inline rlcore_config *make_config(const char *algorithm, const char *settings)
{
    rlcore_config *config;
    check(rlcore_config_create(NULL, algorithm, &config));
    check(rlcore_config_set_many(config, settings));
    return config;
}

/* `env` gives the spaces, or is NULL if `settings` do. */
static inline rlcore_agent *make_agent(const char *algorithm, const char *settings, const rlcore_env *env)
{
    rlcore_config *config = make_config(algorithm, settings);
    if (env) check(rlcore_env_write_spaces(env, config));
    rlcore_agent *agent;
    check(rlcore_agent_create(NULL, config, &agent));
    rlcore_config_destroy(config);
    return agent;
}

static inline double metric(const rlcore_agent *agent, const char *name)
{
    double value;
    check(rlcore_agent_metric(agent, name, &value));
    return value;
}

/* The games' own dice: a number from `low` up to `high`. */
static inline float roll(uint64_t *dice, float low, float high)
{
    *dice = *dice * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (float)(*dice >> 40) / (1 << 24);
}

#endif
