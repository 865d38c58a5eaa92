/* Shorthand that the agents' tests share. */
#ifndef TESTS_HOST_HARNESS_H
#define TESTS_HOST_HARNESS_H

#include "support/checks.h"

/* `settings` is a printf format for "key=value" pairs. */
__attribute__((format(RLC_PRINTF, 3, 4))) rlcore_config *make_config(rlcore_context *context, const char *algorithm,
                                                                     const char *settings, ...);
__attribute__((format(RLC_PRINTF, 3, 4))) rlcore_agent *make_agent(rlcore_context *context, const char *algorithm,
                                                                   const char *settings, ...);

rlcore_agent *create_agent(rlcore_context *context, const rlcore_config *config);
rlcore_policy *create_policy(const rlcore_agent *agent);

/* Whether the agent learns from demonstrations alone. */
bool is_clone(const rlcore_config *config);

/* Whether the fake host will demonstrate for it and override it. */
bool is_taught(const rlcore_config *config);

bool has_setting(const rlcore_config *config, const char *key);

/* Sets those of the "key=value" pairs whose keys the config has. */
void set_known(rlcore_config *config, const char *pairs);

/* Runs every update that is due, and returns how many there were. */
int32_t learn_all(rlcore_agent *agent);

uint64_t weights_hash(const rlcore_agent *agent);

/* Hashes everything that a checkpoint would hold, other than the settings. */
uint64_t state_hash(rlcore_agent *agent);

/* Zeroes every array of the agent's networks whose name contains `part`, and then starts each with `values`. */
void set_weights(rlcore_agent *agent, const char *part, int32_t count, const float *values);

/* Reads the first `count` values of the last array whose name contains `part`. */
void get_weights(const rlcore_agent *agent, const char *part, int32_t count, float *values);

bool learns_values(rlcore_agent *agent);

double metric(const rlcore_agent *agent, const char *name);

/* Runs exactly one piece of an update. */
void run_one_piece(rlcore_agent *agent);

#endif
