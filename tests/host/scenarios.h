/* A range of small agents for the fake host. The kept files were made from these, so add new ones last. */
#ifndef TESTS_HOST_SCENARIOS_H
#define TESTS_HOST_SCENARIOS_H

#include "host/host.h"

/* Scenario number a x FEATURE_SETS + f is algorithm number a with the set of features number f. */
#define FEATURE_SETS 31
int32_t scenario_count(void);
const char *scenario_features(int32_t scenario);

/* Gives RLCORE_ERROR_ARGUMENT if the algorithm does not have the features. */
rlcore_status scenario_create(rlcore_context *context, int32_t scenario, rlcore_agent **out);

/* The first scenario of algorithm number `index` that it has the features for, after `calls` calls; NULL on failure. */
rlcore_agent *played_agent(rlcore_context *context, int32_t index, fake_host *h, int32_t calls);

/* Makes an algorithm's networks and buffers tiny, and has it learn early. */
void make_small(rlcore_config *config);

#endif
