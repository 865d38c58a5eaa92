/* Each slot's latest decision and the mask that it was made under, which an override is checked against. */
#ifndef RLC_AGENT_OPEN_ACTIONS_H
#define RLC_AGENT_OPEN_ACTIONS_H

#include "policy/decision.h"
#include "replay/event.h"

typedef struct rlc_open_actions {
    const rlc_encoder *encoder;
    int32_t slots, decision_size, mask_size;
    float *rows; /* free it with rlc_free() */
} rlc_open_actions;

rlcore_status rlc_open_actions_init(rlc_open_actions *self, const rlcore_context *context, const rlc_encoder *encoder,
                                    int32_t slots);

static inline float *rlc_open_decision(const rlc_open_actions *self, int32_t slot)
{
    return self->rows + (int64_t)slot * (self->decision_size + self->mask_size);
}

/* NULL if there are no masks. */
static inline const float *rlc_open_actions_mask(const rlc_open_actions *self, int32_t slot)
{
    return self->mask_size ? rlc_open_decision(self, slot) + self->decision_size : NULL;
}

/* For an event that acts. */
static inline void rlc_open_actions_keep(rlc_open_actions *self, const rlc_event *event)
{
    float *row = rlc_open_decision(self, event->lane);
    rlc_copy_words(row, event->decision, self->decision_size);
    if (self->mask_size) rlc_spaces_write_mask(&self->encoder->spaces, event->observation, row + self->decision_size);
}

/* Takes an action in the host's units. Returns the slot's new decision, or NULL if that was its action already. */
const float *rlc_open_actions_replace(rlc_open_actions *self, int32_t slot, const float *action);

void rlc_open_actions_visit(rlc_open_actions *self, rlc_visitor *visitor);

#endif
