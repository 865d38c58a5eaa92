#include "agent/open_actions.h"

rlcore_status rlc_open_actions_init(rlc_open_actions *self, const rlcore_context *context, const rlc_encoder *encoder,
                                    int32_t slots)
{
    const int32_t mask_size = encoder->spaces.masked ? encoder->spaces.options : 0;
    *self = (rlc_open_actions){encoder, slots, rlc_decision_size(encoder), mask_size, NULL};
    RLC_NEW_BULK(context, self->rows, (int64_t)slots * (self->decision_size + mask_size));
    return RLCORE_OK;
}

const float *rlc_open_actions_replace(rlc_open_actions *self, int32_t slot, const float *action)
{
    const rlc_spaces *spaces = &self->encoder->spaces;
    float *decision = rlc_open_decision(self, slot), scaled[RLC_MAX_ACTION_SIZE], unscaled[RLC_MAX_ACTION_SIZE];
    rlc_spaces_scale_action(spaces, decision, scaled);
    rlc_spaces_unscale_action(spaces, action, unscaled);
    /* Each conversion rounds, and the action can have come from either side. */
    bool same = true;
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): both were filled to action_size
    for (int32_t i = 0; i < spaces->action_size; i++) same &= scaled[i] == action[i] || unscaled[i] == decision[i];
    if (same) return NULL;
    rlc_copy_words(decision, unscaled, spaces->action_size);
    decision[rlc_decision_log_probability_at(self->encoder)] = RLC_OVERRIDDEN;
    return decision;
}

/* Format 1 kept none, so any action is allowed and differs. */
static void forget(rlc_open_actions *self)
{
    for (int32_t slot = 0; slot < self->slots; slot++) {
        float *row = rlc_open_decision(self, slot);
        row[0] = -2;
        for (int32_t i = 0; i < self->mask_size; i++) row[self->decision_size + i] = 1;
    }
}

void rlc_open_actions_visit(rlc_open_actions *self, rlc_visitor *visitor)
{
    if (!rlc_visit_predates(visitor, 2))
        rlc_visit_rows(visitor, "open_actions", RLC_F32, self->rows, self->slots,
                       self->decision_size + self->mask_size);
    else if (visitor->loading)
        forget(self);
}
