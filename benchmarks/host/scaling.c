/* That a long run holds its memory flat, and that time and memory grow no faster than the slots and the buffers. */
#include "example.h"
#include "loop.h"
#include "timing.h"

#include <stdbool.h>
#include <unistd.h>

enum { LONG_RUN = 10000000, ROUNDS = 5 };
#define MOST_RESIDENT_GROWTH 1.01
#define MOST_RATIO 12 /* "about ten" */

typedef struct heap_use {
    int64_t calls, bytes;
} heap_use;

static void *allocate(void *user, int64_t bytes, int32_t alignment)
{
    heap_use *use = user;
    use->calls++;
    use->bytes += bytes;
    return aligned_alloc((size_t)alignment, (size_t)bytes);
}

static void release(void *user, void *block, int64_t bytes)
{
    ((heap_use *)user)->bytes -= bytes;
    free(block);
}

static double resident_kilobytes(void)
{
    char line[128], *second;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(line, sizeof line, file)) {
        perror("/proc/self/statm");
        exit(1);
    }
    (void)fclose(file);
    (void)strtol(line, &second, 10);
    return strtod(second, NULL) * (double)sysconf(_SC_PAGESIZE) / 1000;
}

static void train(host_loop *loop, int32_t steps)
{
    for (int32_t step = 0; step < steps; step += loop->slots) {
        loop_act(loop);
        loop_play(loop);
        loop_observe(loop);
        check(rlcore_agent_learn(loop->agent, RLCORE_NO_LIMIT, RLCORE_NO_LIMIT, NULL));
    }
}

static const char *verdict(bool met)
{
    return met ? "met" : "MISSED";
}

/* The first tenth of the run fills the buffers, whose pages are not resident until then. */
static bool run_long(rlcore_context *context, const heap_use *use, const char *algorithm, const char *settings)
{
    host_loop loop = loop_start(context, algorithm, "CartPole-v1", 100, settings);
    const int64_t calls_at_creation = use->calls;
    train(&loop, LONG_RUN / 10);
    const double early = resident_kilobytes();
    train(&loop, LONG_RUN - LONG_RUN / 10);
    const double late = resident_kilobytes();
    const int64_t calls = use->calls - calls_at_creation;
    const bool met = calls == 0 && late <= MOST_RESIDENT_GROWTH * early;
    printf("%-4s %9.0f %8.0f %12.0f %10.0f %12d  %s\n", algorithm, metric(loop.agent, "steps"),
           metric(loop.agent, "updates"), early, late, (int)calls, verdict(met));
    loop_end(&loop);
    return met;
}

typedef struct job {
    int32_t slots, steps;
    const char *settings;
} job;

typedef struct comparison {
    const char *algorithm, *what;
    job small, large;
} comparison;

/* With more slots, a job plays as many frames. With a larger buffer, it fills it as many times. */
static const comparison comparisons[] = {
    {"ppo", "slots, 1,000 to 10,000", {1000, 40000, "epochs=2"}, {10000, 400000, "epochs=2"}},
    {"ppo",
     "rollout_steps, 20,000 to 200,000",
     {100, 41000, "epochs=2 rollout_steps=20000"},
     {100, 410000, "epochs=2 rollout_steps=200000"}},
    {"dqn", "slots, 1,000 to 10,000", {1000, 40000, "update_interval=64"}, {10000, 400000, "update_interval=64"}},
    {"dqn",
     "replay_size, 50,000 to 500,000",
     {100, 100000, "update_interval=128 replay_size=50000"},
     {100, 1000000, "update_interval=128 replay_size=500000"}},
};

/* Returns the time to create the agent and do the job. */
static double run_job(rlcore_context *context, const heap_use *use, const char *algorithm, job work, double *bytes)
{
    const int64_t bytes_before = use->bytes;
    const double start = cpu_seconds();
    host_loop loop = loop_start(context, algorithm, "CartPole-v1", work.slots, work.settings);
    train(&loop, work.steps);
    const double seconds = cpu_seconds() - start;
    *bytes = (double)(use->bytes - bytes_before);
    loop_end(&loop);
    return seconds;
}

static bool compare(rlcore_context *context, const heap_use *use, const comparison *pair)
{
    double small[ROUNDS], large[ROUNDS], small_bytes, large_bytes;
    for (int32_t round = 0; round < ROUNDS; round++) {
        small[round] = run_job(context, use, pair->algorithm, pair->small, &small_bytes);
        large[round] = run_job(context, use, pair->algorithm, pair->large, &large_bytes);
    }
    const double before = percentile(small, ROUNDS, 0.5), after = percentile(large, ROUNDS, 0.5);
    const bool met = after <= MOST_RATIO * before && large_bytes <= MOST_RATIO * small_bytes;
    printf("%-4s %-33s %5.3f to %5.3f s, x%4.1f  %5.1f to %5.1f MB, x%4.1f  %s\n", pair->algorithm, pair->what, before,
           after, after / before, small_bytes / 1e6, large_bytes / 1e6, large_bytes / small_bytes, verdict(met));
    return met;
}

int main(void)
{
    heap_use use = {0};
    rlcore_context *context;
    check(rlcore_context_create(&(rlcore_allocator){sizeof(rlcore_allocator), &use, allocate, release}, &context));

    printf("A long run: resident kB of the process, and allocations after creation.\n");
    printf("         steps  updates  at a tenth  at the end  allocations\n");
    bool met = run_long(context, &use, "ppo", "hidden=32,32 epochs=1 rollout_steps=4096");
    met &= run_long(context, &use, "dqn", "hidden=32,32 update_interval=100");

    printf("\nTen times the size: thread CPU time (median of %d) and the agent's memory. The mark is x%d.\n", ROUNDS,
           MOST_RATIO);
    for (size_t i = 0; i < sizeof comparisons / sizeof *comparisons; i++)
        met &= compare(context, &use, &comparisons[i]);
    rlcore_context_destroy(context);
    return !met;
}
