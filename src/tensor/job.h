/* The heavy part of an op, as units that threads can share and that a time budget can stop between.
 *
 * A tape that is cut into slices pauses when its time is up. A paused forward pass is recorded again from the start,
 * and finds its tensors where they were, so the units that are done are skipped. A paused backward pass calls the
 * op's backward function again. So an op with a job does all else that changes memory under rlc_tape_step_is_due(). */
#ifndef RLC_TENSOR_JOB_H
#define RLC_TENSOR_JOB_H

#include "base/workers.h"
#include "tensor/op.h"
#include "tensor/tape.h"

/* Multiply-adds that are worth handing to another thread. */
#define RLC_LEAST_SHARE ((int64_t)1 << 19)

/* Multiply-adds that take as long as moving a float through memory. */
#define RLC_WORK_TO_MOVE ((int64_t)8)

/* Some units of a job, and which of the threads that share them this is. */
typedef struct rlc_share {
    int32_t first, count, lane, lanes;
} rlc_share;

typedef struct rlc_job {
    void (*run)(const void *argument, rlc_share share);
    const void *argument;
    int32_t units, most_lanes;
    int64_t unit_work; /* in multiply-adds, or what takes as long */
} rlc_job;

/* The lane's own stretch of the units. */
static inline rlc_share rlc_own_units(rlc_share share)
{
    const int32_t start = rlc_part_start(share.count, share.lane, share.lanes);
    share.first += start;
    share.count = rlc_part_start(share.count, share.lane + 1, share.lanes) - start;
    return share;
}

/* Runs all of a job now, on the tape's threads. */
void rlc_job_run_whole(const rlcore_tape *tape, const rlc_job *job);

/* Runs what is left of a job, as far as the tape's time goes. */
void rlc_job_run(const rlcore_tape *tape, const rlc_job *job);

/* Whether a step that is too small to cut should run now: it has not yet, and all before it has. */
static inline bool rlc_tape_step_is_due(const rlcore_tape *tape)
{
    rlc_slices *slices = tape->slices;
    if (!slices) return true;
    if (slices->paused || slices->passed++ < slices->done) return false;
    slices->done++;
    return true;
}

/* A step that waits for the tape's device, as far as the tape's time goes. Returns whether the wait has just ended. */
bool rlc_tape_device_finishes(const rlcore_tape *tape);

/* Ends the forward pass of an op with a job: `y`, or NULL if the tape has paused. */
static inline rlcore_tensor *rlc_op_unless_paused(rlcore_tape *tape, rlcore_tensor *y)
{
    if (!tape->slices || !tape->slices->paused) return y;
    tape->status = RLC_PAUSED;
    return NULL;
}

#endif
