#include "learner/watch/actions.h"

#include "policy/decision.h"

#include <math.h>

enum { BLOCK = 200 };

/* Of a part's mean. DQN's last random actions and TD3's noise leave it above this. */
static const float stuck = 0.9F;

rlcore_status rlc_action_watch_init(rlc_action_watch *self, const rlcore_context *context, const rlc_encoder *encoder)
{
    self->encoder = encoder;
    RLC_NEW(context, self->parts, encoder->spaces.action_size + 1);
    return RLCORE_OK;
}

/* A choice of one option, or a value with equal bounds. */
static bool is_fixed(const rlc_spaces *spaces, int32_t part)
{
    const int32_t value = part - spaces->choices;
    return value < 0 ? spaces->settings->discrete_actions.at[part] == 1
                     : spaces->settings->action_low.at[value] == spaces->settings->action_high.at[value];
}

bool rlc_action_watch_is_stuck(const rlc_action_watch *self, int32_t part)
{
    return fabsf(self->parts[part].mean) > stuck && !is_fixed(&self->encoder->spaces, part);
}

/* Good play can hold one part of an action still, and a mask can force one, but hardly every part. */
static bool all_are_stuck(const rlc_action_watch *self)
{
    const rlc_spaces *spaces = &self->encoder->spaces;
    bool all = !spaces->masked, any = false;
    for (int32_t part = 0; part < spaces->action_size; part++) {
        all &= rlc_action_watch_is_stuck(self, part) || is_fixed(spaces, part);
        any |= rlc_action_watch_is_stuck(self, part);
    }
    return all && any;
}

void rlc_action_watch_follow(rlc_action_watch *self, const float *decision)
{
    const rlc_spaces *spaces = &self->encoder->spaces;
    bool same = true;
    for (int32_t i = 0; i < spaces->action_size; i++) {
        const rlc_action_part *part = &self->parts[i];
        same &= i < spaces->choices ? decision[i] == part->last : decision[i] * part->mean > 0 || is_fixed(spaces, i);
    }
    self->streak = same ? self->streak + 1 : 0;
}

void rlc_action_watch_add(rlc_action_watch *self, const float *decision)
{
    const rlc_spaces *spaces = &self->encoder->spaces;
    rlc_action_part *parts = self->parts;
    for (int32_t i = 0; i < spaces->action_size; i++) {
        parts[i].sum += i < spaces->choices ? (float)(decision[i] == parts[i].last) : rlc_clamp(decision[i], -1, 1);
        parts[i].last = decision[i];
    }
    parts[spaces->action_size].sum += decision[rlc_decision_log_probability_at(self->encoder)];
    if (++self->samples < BLOCK) return;
    for (int32_t i = 0; i <= spaces->action_size; i++) {
        parts[i].mean = parts[i].sum / BLOCK;
        parts[i].sum = 0;
    }
    self->samples = 0;
    self->known = true;
    self->all_stuck = all_are_stuck(self);
    if (!self->all_stuck) self->streak = 0;
}
