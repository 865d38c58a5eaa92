/* How experience travels from the slots that act to the buffer that keeps it. */
#ifndef RLC_REPLAY_EVENT_H
#define RLC_REPLAY_EVENT_H

#include <stdbool.h>
#include <stdint.h>

typedef enum rlc_event_kind {
    RLC_BEGIN,     /* an episode's first action; whatever the lane had open is abandoned */
    RLC_CONTINUE,  /* a later action, which completes the step before it */
    RLC_TERMINATE, /* the open step ended the episode */
    RLC_TRUNCATE,  /* the same, with a final observation to bootstrap from */
    RLC_ABANDON,   /* the open step's outcome will never be known */
    RLC_OVERRIDE,  /* the open step really took another action */
} rlc_event_kind;

typedef struct rlc_event {
    rlc_event_kind kind;
    int32_t lane;            /* a slot, numbered across a learner and all its actors */
    float reward;            /* what the open step earned */
    const void *observation; /* the new or the final observation row */
    const float *decision;   /* the new action, and whatever else is kept with it */
} rlc_event;

static inline bool rlc_kind_acts(int32_t kind)
{
    return kind == RLC_BEGIN || kind == RLC_CONTINUE;
}

static inline bool rlc_kind_ends(int32_t kind)
{
    return kind == RLC_TERMINATE || kind == RLC_TRUNCATE;
}

/* What an event has to become when the one before it in its slot was lost, so that nothing is joined across. */
static inline rlc_event_kind rlc_kind_after_gap(int32_t kind)
{
    return rlc_kind_acts(kind) ? RLC_BEGIN : RLC_ABANDON;
}

#endif
