#include "train/actor_threads.h"

#include "agent/agent.h"
#include "base/maths.h"
#include "base/system/thread.h"

#include <stdatomic.h>
#include <stdio.h>

/* An actor takes the lock once in this many steps, summed over its slots. */
enum { BURST = RLC_RUNNER_BACKLOG };

/* The monitor's events. */
enum { RLC_NEWS_FOR_LEARNER, RLC_NEWS_FOR_ACTORS };

typedef struct actor_thread {
    rlc_actor_threads *threads;
    rlc_runner *runner;
    rlc_thread thread;
    /* What it has played since the learner last collected. */
    int64_t steps;
    double *returns;
    int32_t return_count;
} actor_thread;

struct rlc_actor_threads {
    const rlcore_context *context;
    actor_thread *actors;
    int32_t count, started, return_capacity;
    int32_t lead; /* the most steps per slot that wait for the learner */
    double *returns;
    atomic_bool stopping;

    rlc_monitor monitor; /* guards what follows, and what the actors have played */
    int64_t steps_left;
    bool has_news;
    rlcore_status failure;
    char message[RLC_MESSAGE_CAPACITY];
};

/* Waits, under the lock, until the actor may play. Returns for how many steps of all its slots, or 0 to stop. */
static int32_t claim_steps(actor_thread *self)
{
    rlc_actor_threads *threads = self->threads;
    const int32_t slots = self->runner->slots;
    for (; !threads->stopping && threads->steps_left > 0; rlc_monitor_wait(&threads->monitor, RLC_NEWS_FOR_ACTORS)) {
        int32_t slot_steps =
            rlc_min(rlc_max(BURST / slots, 1), rlc_agent_steps_allowed(self->runner->agent, threads->lead));
        if (!slot_steps || self->return_count + slot_steps * slots > threads->return_capacity) continue;
        if ((int64_t)slot_steps * slots > threads->steps_left)
            slot_steps = (int32_t)((threads->steps_left + slots - 1) / slots);
        threads->steps_left -= (int64_t)slot_steps * slots;
        return slot_steps;
    }
    return 0;
}

static rlcore_status play(actor_thread *self, int32_t slot_steps, int64_t *steps)
{
    const rlc_float_mode host_mode = rlc_float_enter();
    rlcore_status status = RLCORE_OK;
    for (int32_t i = 0; i < slot_steps && !status && !self->threads->stopping; i++) {
        status = rlc_runner_step(self->runner, host_mode);
        if (!status) *steps += self->runner->steps;
    }
    rlc_float_leave(host_mode);
    return status;
}

static void hand_in(actor_thread *self, int64_t steps, rlcore_status status)
{
    rlc_actor_threads *threads = self->threads;
    rlc_runner *runner = self->runner;
    self->steps += steps;
    for (int32_t i = 0; i < runner->finished_count; i++) self->returns[self->return_count++] = runner->finished[i];
    runner->finished_count = 0;
    if (status && !threads->failure) {
        threads->failure = status;
        threads->stopping = true;
        (void)snprintf(threads->message, sizeof threads->message, "actor %d: %s", (int)(self - threads->actors),
                       rlcore_last_error());
    }
    threads->has_news = true;
    rlc_monitor_announce(&threads->monitor, RLC_NEWS_FOR_LEARNER);
}

static void run_actor(void *argument)
{
    actor_thread *self = argument;
    rlc_monitor *monitor = &self->threads->monitor;
    rlc_monitor_lock(monitor);
    for (int32_t slot_steps; (slot_steps = claim_steps(self));) {
        rlc_monitor_unlock(monitor);
        int64_t steps = 0;
        const rlcore_status status = play(self, slot_steps, &steps);
        rlc_monitor_lock(monitor);
        /* Seats that waited for their turn took no step. */
        self->threads->steps_left += (int64_t)slot_steps * self->runner->slots - steps;
        hand_in(self, steps, status);
    }
    rlc_monitor_unlock(monitor);
}

static void free_threads(rlc_actor_threads *threads)
{
    rlc_free(threads->context, threads->actors);
    rlc_free(threads->context, threads->returns);
    rlc_free(threads->context, threads);
}

static rlcore_status prepare(rlc_actor_threads *threads, rlc_runner *runners)
{
    threads->return_capacity = 4 * rlc_max(runners->slots, BURST);
    RLC_NEW(threads->context, threads->actors, threads->count);
    RLC_NEW(threads->context, threads->returns, (int64_t)threads->count * threads->return_capacity);
    for (int64_t i = 0; i < threads->count; i++)
        threads->actors[i] = (actor_thread){
            .threads = threads, .runner = &runners[i], .returns = threads->returns + i * threads->return_capacity};
    return rlc_monitor_init(&threads->monitor);
}

rlcore_status rlc_actor_threads_start(const rlcore_context *context, rlc_runner *runners, int32_t count, int64_t steps,
                                      int32_t lead, rlc_actor_threads **out)
{
    rlc_actor_threads *threads;
    RLC_NEW(context, threads, 1);
    *threads = (rlc_actor_threads){.context = context, .count = count, .lead = lead, .steps_left = steps};
    const rlcore_status status = prepare(threads, runners);
    if (status) {
        free_threads(threads);
        return status;
    }
    /* If a thread is refused, the run learns of it as it would of an actor's failure. */
    rlc_monitor_lock(&threads->monitor);
    while (threads->started < count && !threads->failure) {
        actor_thread *next = &threads->actors[threads->started];
        next->thread = (rlc_thread){.body = run_actor, .argument = next};
        const rlcore_status started = rlc_thread_start(&next->thread);
        if (started)
            hand_in(next, 0, started);
        else
            threads->started++;
    }
    rlc_monitor_unlock(&threads->monitor);
    *out = threads;
    return RLCORE_OK;
}

void rlc_actor_threads_wake(rlc_actor_threads *threads)
{
    /* An actor is either about to look at its queue, or already waiting. */
    rlc_monitor_lock(&threads->monitor);
    rlc_monitor_unlock(&threads->monitor);
    rlc_monitor_announce(&threads->monitor, RLC_NEWS_FOR_ACTORS);
}

static void take_news(rlc_actor_threads *threads, rlc_tally *tally)
{
    for (actor_thread *each = threads->actors; each < threads->actors + threads->count; each++) {
        tally->steps += each->steps;
        rlc_tally_add_episodes(tally, each->return_count, each->returns);
        each->steps = each->return_count = 0;
    }
    threads->has_news = false;
}

static rlcore_status failure_of(const rlc_actor_threads *threads)
{
    return threads->failure ? rlc_fail(threads->failure, "%s", threads->message) : RLCORE_OK;
}

rlcore_status rlc_actor_threads_collect(rlc_actor_threads *threads, rlc_tally *tally, int64_t deadline)
{
    rlc_monitor_lock(&threads->monitor);
    if (!threads->has_news) rlc_monitor_wait_until(&threads->monitor, RLC_NEWS_FOR_LEARNER, deadline);
    take_news(threads, tally);
    const rlcore_status status = failure_of(threads);
    rlc_monitor_unlock(&threads->monitor);
    return status;
}

rlcore_status rlc_actor_threads_stop(rlc_actor_threads *threads, rlc_tally *tally, rlcore_status status)
{
    threads->stopping = true;
    rlc_actor_threads_wake(threads);
    for (int32_t i = 0; i < threads->started; i++) rlc_thread_join(&threads->actors[i].thread);
    const rlc_float_mode host_mode = rlc_float_enter();
    take_news(threads, tally);
    rlc_float_leave(host_mode);
    if (!status) status = failure_of(threads);
    rlc_monitor_release(&threads->monitor);
    free_threads(threads);
    return status;
}
