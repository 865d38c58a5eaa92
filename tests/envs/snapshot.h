/* An environment's visited arrays, back to back in memory. */
#ifndef TESTS_ENVS_SNAPSHOT_H
#define TESTS_ENVS_SNAPSHOT_H

#include "envs/env.h"
#include "support/checks.h"

typedef struct snapshot {
    rlc_visitor visitor;
    int64_t size;
    uint8_t bytes[4096];
} snapshot;

rlcore_status snapshot_save(snapshot *saved, rlcore_env *env);
rlcore_status snapshot_load(snapshot *saved, rlcore_env *env);

#endif
