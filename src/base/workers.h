/* Runs a few tasks at once, on a small pool of our own or through the host's job system. */
#ifndef RLC_BASE_WORKERS_H
#define RLC_BASE_WORKERS_H

#include "base/context.h"

#define RLC_MAX_THREADS 64

typedef void rlc_task(void *argument, int32_t index);

/* Starts threads - 1 workers; with `jobs`, it asks the host instead. `owner` allocates. */
rlcore_status rlc_workers_create(const rlcore_context *owner, int32_t threads, const rlcore_job_system *jobs,
                                 rlc_workers **out);
void rlc_workers_destroy(const rlcore_context *owner, rlc_workers *workers);

/* How many ways to split `work`, if each part should have `least` of it or more. NULL has one thread. */
int32_t rlc_workers_parts(const rlc_workers *workers, int64_t work, int64_t least);

/* Runs task(argument, i) for each i below `count`, in our floating-point mode, and returns when all are done.
 *
 * The caller takes whatever no other thread has started, so it never waits for one to wake. It takes everything if
 * `workers` is NULL or already in use, or has lately been slower than working alone. */
void rlc_workers_run(rlc_workers *workers, int32_t count, rlc_task *task, void *argument);

#endif
