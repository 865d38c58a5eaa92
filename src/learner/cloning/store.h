/* The store of demonstrations. It sees every event, and keeps the stretches in which a teacher acted. */
#ifndef RLC_LEARNER_CLONING_STORE_H
#define RLC_LEARNER_CLONING_STORE_H

#include "learner/cloning/settings.h"
#include "policy/encoder.h"
#include "replay/replay.h"

typedef struct rlc_demonstrations {
    const rlc_encoder *encoder;
    const rlc_cloning_settings *settings;
    /* A step's decision is its action, and then 1 if it is held back. The last lane is for whole recordings. */
    rlc_replay replay;
    /* A transfer can bring two kinds of step with no outcome to learn from, and they have the lowest numbers: examples
     * of the source's play, and then its demonstrations in other rows. */
    int64_t first_taught, first_real;
    int64_t held_back; /* steps so far */
    float *decision;   /* scratch */

    /* Per lane. */
    int64_t *counts; /* of its demonstrated steps */
    int32_t *frames_held;
    char *frames; /* its episode's frame_stack - 1 latest rows, oldest first, for a teacher who takes over */
} rlc_demonstrations;

/* Keeps `encoder` and `settings`. Free it even if this fails. */
rlcore_status rlc_demonstrations_init(rlc_demonstrations *self, const rlcore_context *context,
                                      const rlc_encoder *encoder, const rlc_cloning_settings *settings, int32_t lanes);
void rlc_demonstrations_free(rlc_demonstrations *self, const rlcore_context *context);

static inline int32_t rlc_recording_lane(const rlc_demonstrations *self)
{
    return self->replay.lanes - 1;
}

/* Whether an event that a teacher had no part in would change nothing, as nearly all do. */
static inline bool rlc_demonstrations_ignore(const rlc_demonstrations *self, int32_t lane)
{
    return self->replay.open[lane] == RLC_NO_ROW && self->replay.pool.layout.frame_stack == 1;
}

/* `demonstrated` is whether a teacher chose the event's action. Returns whether the store gained a step. */
bool rlc_demonstrations_add(rlc_demonstrations *self, const rlc_event *event, bool demonstrated);

static inline int64_t rlc_oldest_demonstration(const rlc_demonstrations *self)
{
    return self->replay.added - self->replay.size;
}

/* The place in the ring of a step that is held. */
static inline int32_t rlc_demonstration_place(const rlc_demonstrations *self, int64_t number)
{
    return (int32_t)(number % self->replay.capacity);
}

static inline bool rlc_is_held_back(const rlc_demonstrations *self, int32_t row)
{
    return rlc_pool_decision(&self->replay.pool, row)[self->encoder->spaces.action_size] != 0;
}

/* The newest steps, which have outcomes. */
static inline int32_t rlc_real_demonstrations(const rlc_demonstrations *self)
{
    const int64_t real = self->replay.added - self->first_real;
    return real < self->replay.size ? (int32_t)real : self->replay.size;
}

void rlc_demonstrations_visit(rlc_demonstrations *self, rlc_visitor *visitor);

#endif
