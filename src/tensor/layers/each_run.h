/* What the ops of entries.h share. */
#ifndef RLC_TENSOR_LAYERS_EACH_RUN_H
#define RLC_TENSOR_LAYERS_EACH_RUN_H

#include "tensor/job.h"
#include "tensor/layers/runs.h"

#include <string.h>

/* Row `row`'s run in `x`'s values or gradient, whichever `all` is. */
static inline float *rlc_run_start(const rlcore_tensor *x, float *all, rlc_runs runs, int32_t row)
{
    return all + (int64_t)runs.starts[row] * x->stride;
}

static inline rlc_matrix rlc_run_of(const rlcore_tensor *x, float *all, rlc_runs runs, int32_t row)
{
    return (rlc_matrix){rlc_run_start(x, all, runs, row), runs.starts[row + 1] - runs.starts[row], x->columns,
                        x->stride};
}

/* The row that stands in for no entries must hold numbers, since products read it. */
static inline void rlc_clear_if_empty(const rlcore_tensor *x, float *all, rlc_runs runs)
{
    if (!runs.starts[runs.rows]) memset(all, 0, sizeof(float) * (size_t)x->columns);
}

/* Runs a job with a unit for each run. `entry_work` is in multiply-adds. */
static inline void rlc_for_each_run(const rlcore_tape *tape, rlc_runs runs, int64_t entry_work, int32_t most_lanes,
                                    void (*run)(const void *argument, rlc_share share), const void *argument)
{
    const int64_t length = runs.starts[runs.rows] / runs.rows + 1;
    rlc_job_run(tape, &(rlc_job){run, argument, runs.rows, most_lanes, length * entry_work});
}

#endif
