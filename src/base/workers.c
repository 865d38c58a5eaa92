#include "base/workers.h"

#include "base/system/clock.h"
#include "base/system/float_mode.h"
#include "base/system/thread.h"

#include <stdalign.h>
#include <stdatomic.h>

enum {
    /* Long enough to bridge the gaps within and between updates, where a wake-up would cost more than it gains. */
    SPIN_NANOSECONDS = 100000,
    /* Time alone after help has failed. It doubles while the failures go on. */
    LEAST_REST_NANOSECONDS = 1000000,
    MOST_REST_NANOSECONDS = 500000000,
    /* How far the time that help has lost can run ahead of what it has saved, and the reverse. */
    MOST_LOSS_NANOSECONDS = 500000,
    MOST_GAIN_NANOSECONDS = 5000000,
};

enum { WORK_OR_STOP }; /* the monitor's event */

/* Tasks on offer. Its other members can be read once a task has been claimed, and until that one has finished. */
typedef struct job {
    alignas(RLC_ALIGNMENT) atomic_uint_least64_t unclaimed; /* a bit for each task */
    atomic_int unfinished;
    rlc_part *task;
    void *argument;
    alignas(RLC_ALIGNMENT) atomic_bool in_use;
} job;

typedef struct worker {
    rlc_thread thread;
    rlc_workers *workers;
    int32_t number; /* from 1; the task that it prefers */
} worker;

struct rlc_workers {
    int32_t threads, started;
    rlcore_job_system jobs;
    worker pool[RLC_MAX_THREADS];
    rlc_monitor monitor;
    int64_t process; /* a forked child has none of the threads */
    atomic_int sleepers;
    atomic_bool stopping;
    alignas(RLC_ALIGNMENT) atomic_int width; /* threads for each task of the outer job, or all of them between jobs */

    /* The first is the outer job. Its tasks open the others, for the threads that it leaves over. */
    job offers[RLC_MAX_THREADS];

    /* These belong to the caller that has the outer job. */
    alignas(RLC_ALIGNMENT) int64_t balance;
    int64_t rest, rest_until, shared_nanoseconds;
};

static void relax(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* Takes task number `preferred` if it is left, and any other after that. Returns how many it ran. */
static int32_t run_unclaimed(job *offer, int32_t preferred)
{
    int32_t ran = 0;
    for (uint_least64_t left = atomic_load(&offer->unclaimed); left;) {
        const int32_t index = left >> preferred & 1 ? preferred : __builtin_ctzll(left);
        if (!atomic_compare_exchange_weak(&offer->unclaimed, &left, left & ~((uint_least64_t)1 << index))) continue;
        offer->task(offer->argument, index);
        atomic_fetch_sub(&offer->unfinished, 1);
        left = atomic_load(&offer->unclaimed);
        ran++;
    }
    return ran;
}

/* A job with threads left over has fewer tasks than there are threads, and each of them opens at most one more. */
static void run_any_unclaimed(rlc_workers *workers, int32_t preferred)
{
    for (int32_t i = 0; i < workers->threads; i++) run_unclaimed(&workers->offers[i], i ? 0 : preferred);
}

static void help(void *workers)
{
    const rlc_float_mode host_mode = rlc_float_enter();
    run_unclaimed(((rlc_workers *)workers)->offers, 0);
    rlc_float_leave(host_mode);
}

static bool has_work(const rlc_workers *workers)
{
    for (int32_t i = 0; i < workers->threads; i++)
        if (atomic_load(&workers->offers[i].unclaimed)) return true;
    return atomic_load(&workers->stopping);
}

static bool spin_for_work(const rlc_workers *workers)
{
    const int64_t until = rlc_clock_nanoseconds() + SPIN_NANOSECONDS;
    for (uint32_t turns = 1; !has_work(workers); turns++) {
        if (turns % 16 == 0 && rlc_clock_nanoseconds() > until) return false;
        relax();
    }
    return true;
}

static void work(void *argument)
{
    const worker *self = argument;
    rlc_workers *workers = self->workers;
    rlc_float_enter();
    while (!atomic_load(&workers->stopping)) {
        run_any_unclaimed(workers, self->number);
        if (spin_for_work(workers)) continue;
        rlc_monitor_lock(&workers->monitor);
        atomic_fetch_add(&workers->sleepers, 1);
        if (!has_work(workers)) rlc_monitor_wait(&workers->monitor, WORK_OR_STOP);
        rlc_monitor_unlock(&workers->monitor);
    }
}

static void wake_sleepers(rlc_workers *workers)
{
    if (!atomic_load(&workers->sleepers) || !atomic_exchange(&workers->sleepers, 0) ||
        rlc_process_id() != workers->process)
        return;
    rlc_monitor_lock(&workers->monitor);
    rlc_monitor_announce(&workers->monitor, WORK_OR_STOP);
    rlc_monitor_unlock(&workers->monitor);
}

rlcore_status rlc_workers_create(const rlcore_context *owner, int32_t threads, const rlcore_job_system *jobs,
                                 rlc_workers **out)
{
    rlc_workers *workers;
    RLC_NEW(owner, workers, 1);
    workers->threads = threads;
    atomic_init(&workers->width, threads);
    workers->jobs = *jobs;
    workers->process = rlc_process_id();
    const rlcore_status status = rlc_monitor_init(&workers->monitor);
    if (status) {
        rlc_free(owner, workers);
        return status;
    }
    for (; !jobs->enqueue && workers->started < threads - 1; workers->started++) {
        worker *next = &workers->pool[workers->started];
        *next = (worker){{.body = work, .argument = next, .blocks_signals = true}, workers, workers->started + 1};
        if (!rlc_thread_start(&next->thread)) continue;
        rlc_workers_destroy(owner, workers);
        return rlc_fail(RLCORE_ERROR_SYSTEM, "threads is %d, but %s", threads, rlcore_last_error());
    }
    *out = workers;
    return RLCORE_OK;
}

void rlc_workers_destroy(const rlcore_context *owner, rlc_workers *workers)
{
    if (workers && rlc_process_id() == workers->process) {
        atomic_store(&workers->stopping, true);
        wake_sleepers(workers);
        for (int32_t i = 0; i < workers->started; i++) rlc_thread_join(&workers->pool[i].thread);
        rlc_monitor_release(&workers->monitor);
    }
    rlc_free(owner, workers);
}

int32_t rlc_workers_threads(const rlc_workers *workers)
{
    return workers ? workers->threads : 1;
}

int32_t rlc_workers_parts(const rlc_workers *workers, int64_t work, int64_t least)
{
    if (!workers || work < 2 * least) return 1;
    const int32_t width = atomic_load_explicit(&workers->width, memory_order_relaxed);
    return work / least < width ? (int32_t)(work / least) : width;
}

int64_t rlc_workers_shared_nanoseconds(const rlc_workers *workers)
{
    return workers ? workers->shared_nanoseconds : 0;
}

static int32_t enqueue_helpers(rlc_workers *workers, int32_t count, void **tickets)
{
    const int32_t helpers = (count < workers->threads ? count : workers->threads) - 1;
    const rlc_float_mode our_mode = rlc_float_suspend();
    for (int32_t i = 0; i < helpers; i++) tickets[i] = workers->jobs.enqueue(workers->jobs.user, help, workers);
    rlc_float_resume(our_mode);
    return helpers;
}

static void wait_for_helpers(const rlc_workers *workers, int32_t helpers, void *const *tickets)
{
    const rlc_float_mode our_mode = rlc_float_suspend();
    for (int32_t i = 0; i < helpers; i++)
        if (tickets[i]) workers->jobs.wait(workers->jobs.user, tickets[i]);
    rlc_float_resume(our_mode);
}

/* On a busy machine a helper comes late or stalls halfway. Once that has cost more than help has saved, the caller
 * works alone for a while, and the workers fall asleep. */
static void keep_score(rlc_workers *workers, int64_t saved, int64_t now)
{
    workers->balance += saved;
    if (workers->balance >= MOST_GAIN_NANOSECONDS) {
        workers->balance = MOST_GAIN_NANOSECONDS;
        workers->rest = 0;
    }
    if (workers->balance > -MOST_LOSS_NANOSECONDS) return;
    /* Resting twenty times the loss keeps it to a twentieth. */
    const int64_t doubled = workers->rest ? 2 * workers->rest : LEAST_REST_NANOSECONDS;
    const int64_t rest = doubled > -20 * workers->balance ? doubled : -20 * workers->balance;
    workers->rest = rest < MOST_REST_NANOSECONDS ? rest : MOST_REST_NANOSECONDS;
    workers->rest_until = now + workers->rest;
    workers->balance = 0;
}

static bool take(job *offer)
{
    return !atomic_load_explicit(&offer->in_use, memory_order_relaxed) &&
           !atomic_exchange_explicit(&offer->in_use, true, memory_order_acquire);
}

/* The first task is the caller's. */
static void open_job(rlc_workers *workers, job *offer, int32_t count, rlc_part *task, void *argument)
{
    offer->task = task;
    offer->argument = argument;
    atomic_store_explicit(&offer->unfinished, count - 1, memory_order_relaxed);
    atomic_store(&offer->unclaimed, (UINT64_MAX >> (RLC_MAX_THREADS - count)) - 1);
    wake_sleepers(workers);
}

static void pause_for(uint32_t turns)
{
    turns < 2000 ? relax() : rlc_thread_yield();
}

static void run_together(rlc_workers *workers, int32_t count, rlc_part *task, void *argument, int64_t start)
{
    job *outer = workers->offers;
    /* A host's job system may not take jobs from inside a job. */
    const int32_t width = workers->jobs.enqueue ? 1 : (workers->threads + count - 1) / count;
    atomic_store_explicit(&workers->width, width, memory_order_relaxed);
    open_job(workers, outer, count, task, argument);
    void *tickets[RLC_MAX_THREADS];
    const int32_t helpers = workers->jobs.enqueue ? enqueue_helpers(workers, count, tickets) : 0;

    const int64_t own_start = rlc_clock_nanoseconds();
    task(argument, 0);
    const int32_t own_tasks = 1 + run_unclaimed(outer, 0);
    const int64_t own_time = rlc_clock_nanoseconds() - own_start;

    if (helpers) wait_for_helpers(workers, helpers, tickets);
    for (uint32_t turns = 0; atomic_load(&outer->unfinished); turns++) pause_for(turns);
    atomic_store_explicit(&workers->width, workers->threads, memory_order_relaxed);
    const int64_t end = rlc_clock_nanoseconds();
    workers->shared_nanoseconds += end - start;
    /* Without help, a worker that spins may be taking this core's time, so that counts as a loss too. */
    keep_score(workers, own_tasks == count ? -own_time / 4 : own_time * count / own_tasks - (end - start), end);
}

static bool run_outer(rlc_workers *workers, int32_t count, rlc_part *task, void *argument)
{
    const int64_t now = rlc_clock_nanoseconds();
    const bool rested = now >= workers->rest_until;
    if (rested) run_together(workers, count, task, argument, now);
    atomic_store_explicit(&workers->offers->in_use, false, memory_order_release);
    return rested;
}

static bool run_inner(rlc_workers *workers, int32_t count, rlc_part *task, void *argument)
{
    if (workers->jobs.enqueue || atomic_load_explicit(&workers->width, memory_order_relaxed) < 2) return false;
    for (job *offer = workers->offers + 1; offer < workers->offers + workers->threads; offer++) {
        if (!take(offer)) continue;
        open_job(workers, offer, count, task, argument);
        task(argument, 0);
        run_unclaimed(offer, 0);
        for (uint32_t turns = 0; atomic_load(&offer->unfinished); turns++) pause_for(turns);
        atomic_store_explicit(&offer->in_use, false, memory_order_release);
        return true;
    }
    return false;
}

void rlc_workers_run(rlc_workers *workers, int32_t count, rlc_part *task, void *argument)
{
    if (workers && count > 1 && (take(workers->offers) ? run_outer : run_inner)(workers, count, task, argument)) return;
    for (int32_t i = 0; i < count; i++) task(argument, i);
}

typedef struct dealer {
    rlc_item *item;
    void *argument;
    int32_t count;
    atomic_int next;
} dealer;

/* Each lane starts with the item of its own number, whose memory its thread is likely to have. */
static void run_lane(void *argument, int32_t lane)
{
    dealer *self = argument;
    for (int32_t index = lane; index < self->count; index = atomic_fetch_add(&self->next, 1))
        self->item(self->argument, lane, index);
}

void rlc_workers_deal(rlc_workers *workers, int32_t lanes, int32_t count, rlc_item *item, void *argument)
{
    if (lanes > count) lanes = count;
    rlc_workers_run(workers, lanes, run_lane, &(dealer){item, argument, count, lanes});
}
