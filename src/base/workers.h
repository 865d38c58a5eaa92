/* Runs a few tasks at once, on a small pool of our own or through the host's job system. */
#ifndef RLC_BASE_WORKERS_H
#define RLC_BASE_WORKERS_H

#include "base/context.h"

#define RLC_MAX_THREADS 64

/* Starts threads - 1 workers; with `jobs`, it asks the host instead. `owner` allocates. */
rlcore_status rlc_workers_create(const rlcore_context *owner, int32_t threads, const rlcore_job_system *jobs,
                                 rlc_workers **out);
void rlc_workers_destroy(const rlcore_context *owner, rlc_workers *workers);

/* The rest take NULL for one thread. */

int32_t rlc_workers_threads(const rlc_workers *workers);

/* How many ways to split `work` now, if each part should have `least` of it or more. Inside a task, only the threads
 * that its job leaves over count. */
int32_t rlc_workers_parts(const rlc_workers *workers, int64_t work, int64_t least);

/* Where part number `index` of `total` starts. */
static inline int32_t rlc_part_start(int32_t total, int32_t index, int32_t parts)
{
    return (int32_t)((int64_t)total * index / parts);
}

/* Runs task(argument, i) for each i below `count`, at most RLC_MAX_THREADS, and returns when all are done. They run in
 * our floating-point mode, and as far as possible each on the thread that ran that number last time.
 *
 * The caller takes whatever no other thread has started, so it never waits for one to wake. It takes everything if no
 * thread is left over, or if help has lately been slower than working alone. */
typedef void rlc_part(void *argument, int32_t index);
void rlc_workers_run(rlc_workers *workers, int32_t count, rlc_part *task, void *argument);

/* Runs each of `count` items as one of `lanes` becomes free. A lane runs one item at a time, so it can own memory. */
typedef void rlc_item(void *argument, int32_t lane, int32_t index);
void rlc_workers_deal(rlc_workers *workers, int32_t lanes, int32_t count, rlc_item *item, void *argument);

/* The time so far in jobs that were open to other threads. What is left of a run is the part that cannot be shared. */
int64_t rlc_workers_shared_nanoseconds(const rlc_workers *workers);

#endif
