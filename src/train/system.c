#include "train/system.h"

#include <sys/stat.h>
#include <time.h>

static rlcore_status refused(const char *what, int error)
{
    return rlc_fail(RLCORE_ERROR_SYSTEM, "the system refused %s for the actors (error %d)", what, error);
}

rlcore_status rlc_train_thread_start(rlc_train_thread *thread, void *(*body)(void *), void *argument)
{
    const int error = pthread_create(thread, NULL, body, argument);
    return error ? refused("a thread", error) : RLCORE_OK;
}

void rlc_train_thread_join(rlc_train_thread thread)
{
    pthread_join(thread, NULL);
}

static int init_event(pthread_cond_t *event)
{
    pthread_condattr_t attributes;
    int error = pthread_condattr_init(&attributes);
    if (error) return error;
    error = pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    if (!error) error = pthread_cond_init(event, &attributes);
    pthread_condattr_destroy(&attributes);
    return error;
}

static void release_with_events(rlc_monitor *monitor, int events)
{
    for (int i = 0; i < events; i++) pthread_cond_destroy(&monitor->events[i]);
    pthread_mutex_destroy(&monitor->lock);
}

rlcore_status rlc_monitor_init(rlc_monitor *monitor)
{
    int error = pthread_mutex_init(&monitor->lock, NULL);
    for (int i = 0; !error && i < RLC_MONITOR_EVENTS; i++) {
        error = init_event(&monitor->events[i]);
        if (error) release_with_events(monitor, i);
    }
    return error ? refused("a lock", error) : RLCORE_OK;
}

void rlc_monitor_release(rlc_monitor *monitor)
{
    release_with_events(monitor, RLC_MONITOR_EVENTS);
}

void rlc_monitor_lock(rlc_monitor *monitor)
{
    pthread_mutex_lock(&monitor->lock);
}

void rlc_monitor_unlock(rlc_monitor *monitor)
{
    pthread_mutex_unlock(&monitor->lock);
}

void rlc_monitor_announce(rlc_monitor *monitor, rlc_monitor_event event)
{
    pthread_cond_broadcast(&monitor->events[event]);
}

void rlc_monitor_wait(rlc_monitor *monitor, rlc_monitor_event event)
{
    pthread_cond_wait(&monitor->events[event], &monitor->lock);
}

void rlc_monitor_wait_until(rlc_monitor *monitor, rlc_monitor_event event, int64_t clock_nanoseconds)
{
    const struct timespec deadline = {clock_nanoseconds / 1000000000, clock_nanoseconds % 1000000000};
    pthread_cond_timedwait(&monitor->events[event], &monitor->lock, &deadline);
}

bool rlc_train_file_exists(const char *path)
{
    struct stat facts;
    return lstat(path, &facts) == 0;
}
