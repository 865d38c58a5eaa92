/* Checks an agent against one case of the reference updates: three steps through the driver that really trains. */
#ifndef TESTS_ALGOS_UPDATE_CASE_H
#define TESTS_ALGOS_UPDATE_CASE_H

#include "host/harness.h"
#include "support/reference.h"

/* Each list is pairs of "ours=theirs", separated by spaces. */
typedef struct update_case {
    const char *name, *algorithm;
    const char *fixed;    /* settings with their values */
    const char *settings; /* settings that take a scalar of the case */
    const char *weights;  /* prefixes of parameter names; a whole model stands for its layers 0, 2 and 4 */
    const char *logs;     /* metrics; "-theirs" is negated */
    /* Hands over batch number `step`, and runs the driver up to the first loss. */
    void (*feed)(rlcore_agent *agent, int32_t step);
} update_case;

/* `cuts` are settings for its chunks and shards. */
void check_update_case(rlcore_context *context, const update_case *test, const char *cuts);

#endif
