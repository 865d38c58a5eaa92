#include "tensor/job.h"

#include "base/system/clock.h"

/* For each thread in a slice: about a twentieth of a millisecond. */
#define SLICE_WORK ((int64_t)1 << 21)

/* A slice that took longer was most likely interrupted. */
#define LONGEST_SLICE_NANOSECONDS 600000

typedef struct shared_job {
    const rlc_job *job;
    rlc_share share;
} shared_job;

static void run_lane(void *argument, int32_t lane)
{
    const shared_job *shared = argument;
    rlc_share share = shared->share;
    share.lane = lane;
    shared->job->run(shared->job->argument, share);
}

static int32_t count_lanes(const rlcore_tape *tape, const rlc_job *job, int32_t units)
{
    return rlc_min(rlc_workers_parts(rlc_tape_workers(tape), units * job->unit_work, RLC_LEAST_SHARE),
                   rlc_min(units, job->most_lanes));
}

static void run_units(const rlcore_tape *tape, const rlc_job *job, int32_t first, int32_t count)
{
    shared_job shared = {job, {first, count, 0, count_lanes(tape, job, count)}};
    rlc_workers_run(rlc_tape_workers(tape), shared.share.lanes, run_lane, &shared);
}

void rlc_job_run_whole(const rlcore_tape *tape, const rlc_job *job)
{
    run_units(tape, job, 0, job->units);
}

void rlc_job_run(const rlcore_tape *tape, const rlc_job *job)
{
    rlc_slices *slices = tape->slices;
    if (!slices) {
        rlc_job_run_whole(tape, job);
        return;
    }
    const int64_t start = slices->passed, end = start + job->units;
    const int64_t step = (SLICE_WORK / (job->unit_work + 1) + 1) * count_lanes(tape, job, job->units);
    slices->passed = end;
    while (slices->done < end && !slices->paused) {
        const int64_t now = rlc_clock_nanoseconds(), count = step < end - slices->done ? step : end - slices->done;
        slices->paused = slices->advanced && now + slices->expected > slices->deadline;
        if (slices->paused) return;
        run_units(tape, job, (int32_t)(slices->done - start), (int32_t)count);
        slices->done += count;
        slices->advanced = true;
        const int64_t taken = rlc_clock_nanoseconds() - now;
        slices->expected -= slices->expected / 64;
        if (taken > slices->expected)
            slices->expected = taken < LONGEST_SLICE_NANOSECONDS ? taken : LONGEST_SLICE_NANOSECONDS;
    }
}

bool rlc_tape_device_finishes(const rlcore_tape *tape)
{
    rlc_device *device = tape->device_memory.device;
    rlc_slices *slices = tape->slices;
    while (slices && !slices->paused && slices->passed >= slices->done && device->table->is_busy(device->queue))
        slices->paused = rlc_clock_nanoseconds() >= slices->deadline;
    return rlc_tape_step_is_due(tape) && !rlc_device_wait(device);
}
