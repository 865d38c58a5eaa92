/* Checks an agent's predicted values against the discounted returns that it then earns. */
#ifndef TOOLS_REPORT_VALUES_H
#define TOOLS_REPORT_VALUES_H

#include "failure.h"

enum { REPORT_MAX_EPISODE_SAMPLES = 500, REPORT_MAX_SAMPLES = 8 * REPORT_MAX_EPISODE_SAMPLES };

typedef struct report_values {
    int32_t count; /* 0 for an agent that learns no values */
    int32_t episodes;
    int32_t first_episode_count; /* the samples start with this many steps of one episode */
    double predicted[REPORT_MAX_SAMPLES], earned[REPORT_MAX_SAMPLES];
} report_values;

/* Plays the agent as it is now. A time limit is no end to a value, so episodes run on past it until the discount has
 * faded. An agent that remembers is only asked about an episode's first observation. */
bool report_values_measure(report_values *values, rlcore_agent *agent, const rlcore_env *env, report_error *error);

#endif
