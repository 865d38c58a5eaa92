#include "timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static double time_once(const timed_job *job, int32_t repeats)
{
    job->run(job->user, 1 + repeats / 4); /* takes the caches back from the previous job */
    const double start = cpu_seconds();
    job->run(job->user, repeats);
    return cpu_seconds() - start;
}

static int ascending(const void *a, const void *b)
{
    const double *x = a, *y = b;
    return (*x > *y) - (*x < *y);
}

double percentile(double *values, int32_t count, double share)
{
    qsort(values, (size_t)count, sizeof *values, ascending);
    const int32_t rank = (int32_t)(share * count);
    return values[rank < count ? rank : count - 1];
}

void time_in_turn(timed_job *jobs, int32_t count, int32_t rounds)
{
    struct {
        int32_t repeats;
        double seconds[MOST_ROUNDS];
    } *samples = calloc((size_t)count, sizeof *samples);
    if (!samples) abort();
    for (int32_t i = 0; i < count; i++) {
        samples[i].repeats = 1;
        while (time_once(&jobs[i], samples[i].repeats) < 1e-3) samples[i].repeats *= 2;
    }
    for (int32_t round = 0; round < rounds; round++)
        for (int32_t i = 0; i < count; i++)
            samples[i].seconds[round] = time_once(&jobs[i], samples[i].repeats) / samples[i].repeats;
    for (int32_t i = 0; i < count; i++) jobs[i].seconds = percentile(samples[i].seconds, rounds, 0.5);
    free(samples);
}

int32_t rounds_argument(int argc, char **argv, int32_t usual)
{
    if (argc < 2) return usual;
    char *end;
    const long rounds = strtol(argv[1], &end, 10);
    if (argc == 2 && !*end && rounds >= 1 && rounds <= MOST_ROUNDS) return (int32_t)rounds;
    (void)fprintf(stderr, "usage: %s [ROUNDS, from 1 to %d]\n", argv[0], MOST_ROUNDS);
    exit(2);
}

void require(rlcore_status status)
{
    if (status == RLCORE_OK) return;
    (void)fprintf(stderr, "%s\n", rlcore_last_error());
    exit(1);
}
