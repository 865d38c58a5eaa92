/* A random history of interleaved episodes, remembered whole: the naive model that the buffers are checked against. */
#ifndef TESTS_REPLAY_STORY_H
#define TESTS_REPLAY_STORY_H

#include "replay/pool.h"
#include "support/checks.h"

enum { STORY_EVENTS = 400, STORY_LANES = 5, NO_MOMENT = -1 };

/* An observation and what followed it. Its number is both the observation and the decision that a buffer stores. */
typedef struct moment {
    int32_t previous, next;
    bool complete; /* a step whose outcome is known */
    bool terminated;
    float reward;
} moment;

typedef struct story {
    rlc_random random;
    int32_t lanes, mean_length;
    bool interrupted; /* whether episodes are also truncated and abandoned */
    int32_t open[STORY_LANES];
    moment moments[STORY_EVENTS];
    int32_t completed[STORY_EVENTS]; /* the steps, in the order that they were completed */
    int32_t moment_count, completed_count;
    float payload; /* what the latest event points at */
} story;

void start_story(story *self, uint64_t seed);

/* Lanes with low numbers act more often. Call it at most STORY_EVENTS times. */
rlc_event next_event(story *self);

static inline rlc_row_layout story_layout(int32_t frame_stack)
{
    return (rlc_row_layout){sizeof(float), 1, frame_stack};
}

int32_t moment_in(const rlc_pool *pool, int32_t row);

/* The row's stack must be its own episode's latest frames. With `may_restart`, it can reach back less far. */
void check_frames(const story *self, const rlc_pool *pool, int32_t row, bool may_restart);

/* Loads nothing, so that a visit runs a load's checks on the state as it is. */
rlc_visitor auditor(void);

#endif
