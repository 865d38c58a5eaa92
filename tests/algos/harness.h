/* Shorthand that the agents' tests share. */
#ifndef TESTS_ALGOS_HARNESS_H
#define TESTS_ALGOS_HARNESS_H

#include "support/checks.h"

/* `settings` is a printf format for "key=value" pairs. */
__attribute__((format(printf, 3, 4))) rlcore_config *make_config(rlcore_context *context, const char *algorithm,
                                                                 const char *settings, ...);
__attribute__((format(printf, 3, 4))) rlcore_agent *make_agent(rlcore_context *context, const char *algorithm,
                                                               const char *settings, ...);

double metric(const rlcore_agent *agent, const char *name);

/* Runs exactly one piece of an update. */
void run_one_piece(rlcore_agent *agent);

#endif
