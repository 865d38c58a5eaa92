/* Timing on a machine that other programs share: this thread's CPU time, short rounds taken in turn, and medians. */
#ifndef BENCHMARKS_TIMING_H
#define BENCHMARKS_TIMING_H

#include <rlcore/rlcore.h>

#define MOST_ROUNDS 1001

/* The CPU time that this thread has used. */
double cpu_seconds(void);

/* Sorts `values`, of which there is at least one, and returns the one that `share` of them lie below. */
double percentile(double *values, int32_t count, double share);

typedef struct timed_job {
    void (*run)(void *user, int32_t repeats);
    void *user;
    double seconds; /* receives the median for one repeat */
} timed_job;

/* Times each job once per round, for about a millisecond, so that all of them meet the same conditions. */
void time_in_turn(timed_job *jobs, int32_t count, int32_t rounds);

/* The number of rounds: the program's only argument, or `usual` without one. */
int32_t rounds_argument(int argc, char **argv, int32_t usual);

/* Ends the program with rlcore's message if a call failed. */
void require(rlcore_status status);

#endif
