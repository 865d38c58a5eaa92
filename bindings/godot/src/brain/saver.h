/* Checkpoints without a hitch: a snapshot is copied a slice in each tick, and then written on another thread. */
#ifndef BRAIN_SAVER_H
#define BRAIN_SAVER_H

#include "engine/value.h"

#include <rlcore/rlcore.h>

struct brain;

typedef struct saver {
    enum { SAVER_IDLE, SAVER_COPYING, SAVER_WRITING, SAVER_DONE } stage;
    bool is_requested;
    bool has_news; /* the agent has changed since the latest snapshot */
    int64_t started_usec, task;
    /* While writing, these belong to the task. */
    rlcore_snapshot *snapshot;
    char path[4096], failure[512];
} saver;

/* Starts a save that is due, or goes on with one, in up to a quarter of the budget. */
void saver_advance(struct brain *owner);
/* Emits checkpoint_saved if a save has just ended. */
void saver_announce(struct brain *owner);
/* Saves whatever is unsaved, and waits for it. */
void saver_finish(struct brain *owner);

#endif
