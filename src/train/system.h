/* What the trainer needs from the operating system: threads, and a look at a folder. */
#ifndef RLC_TRAIN_SYSTEM_H
#define RLC_TRAIN_SYSTEM_H

#include "base/status.h"

#include <pthread.h>
#include <stdbool.h>

typedef pthread_t rlc_train_thread;

rlcore_status rlc_train_thread_start(rlc_train_thread *thread, void *(*body)(void *), void *argument);
void rlc_train_thread_join(rlc_train_thread thread);

/* A lock with two things to wait for under it. */
typedef enum rlc_monitor_event { RLC_NEWS_FOR_LEARNER, RLC_NEWS_FOR_ACTORS, RLC_MONITOR_EVENTS } rlc_monitor_event;
typedef struct rlc_monitor {
    pthread_mutex_t lock;
    pthread_cond_t events[RLC_MONITOR_EVENTS];
} rlc_monitor;

rlcore_status rlc_monitor_init(rlc_monitor *monitor);
void rlc_monitor_release(rlc_monitor *monitor);
void rlc_monitor_lock(rlc_monitor *monitor);
void rlc_monitor_unlock(rlc_monitor *monitor);
void rlc_monitor_announce(rlc_monitor *monitor, rlc_monitor_event event);
/* Both can return early. */
void rlc_monitor_wait(rlc_monitor *monitor, rlc_monitor_event event);
void rlc_monitor_wait_until(rlc_monitor *monitor, rlc_monitor_event event, int64_t clock_nanoseconds);

bool rlc_train_file_exists(const char *path);

#endif
