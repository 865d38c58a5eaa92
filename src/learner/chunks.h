/* Runs the next chunks of the current phase, for the driver, and moves its cursor past them. */
#ifndef RLC_LEARNER_CHUNKS_H
#define RLC_LEARNER_CHUNKS_H

#include "learner/learner.h"

/* Begins to size a new workspace's tape, with a dry run of every phase on this many rows. */
rlcore_status rlc_record_every_phase(const rlc_learner *learner, rlc_workspace *work, int32_t rows);

/* Whether the next call would run a slice of one chunk: under a time budget, a large network's chunk is too long. */
bool rlc_chunks_come_in_slices(const rlc_learner *learner);

/* Under a time budget, a chunk for each thread, or slices until `deadline`. Without one, many chunks. */
rlcore_status rlc_chunks_run(rlc_learner *learner, int64_t deadline);

/* Finishes a chunk that has written a part of its gradients, which a checkpoint could not describe. */
void rlc_chunks_settle(rlc_learner *learner);

#endif
