/* How threads share a phase. Its rows come in chunks, chunk i adds to the gradients of shard i mod `shards`, and a step
 * adds the shards up in order. Settings fix both numbers, so the threads decide who computes and never what. */
#ifndef RLC_LEARNER_SHARDS_H
#define RLC_LEARNER_SHARDS_H

#include "learner/learner.h"

/* Chooses the shards and the size of a chunk, and adds the shards' networks. */
rlcore_status rlc_shards_create(rlc_learner *learner);
/* Adds a workspace for each thread that can have a shard, once a dry run of the phases is possible. */
rlcore_status rlc_shards_add_workspaces(rlc_learner *learner);
void rlc_shards_destroy(rlc_learner *learner);

#endif
