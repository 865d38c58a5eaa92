#include "learner/scaling.h"

#include "nn/transfer.h"
#include "policy/encoder.h"

#include <stdio.h>

/* The weight that an adopted normaliser has against what the agent sees next. */
enum { ADOPTED_SAMPLES = 10000 };

/* The first rollouts can hold just a few long episodes, and a normaliser that stayed near their statistics would fit
 * the game badly for good. So it settles until either count is reached. An off-policy agent has its warm-up instead. */
enum { SETTLING_EPISODES = 64, SETTLING_STEPS = 32768 };

/* A block of the normaliser that comes after about as many steps as a warm-up has. */
enum { SETTLED_BLOCK = 512 };

rlcore_status rlc_scaling_init(rlc_scaling *self, const rlcore_context *context, int32_t lanes)
{
    const rlc_agent_settings *settings = self->settings;
    self->shaping = RLC_UNSHAPED;
    self->shaping.factor = settings->reward_scale;
    self->shaping.clip = settings->reward_clip > 0 ? settings->reward_clip : INFINITY;
    self->shaping.gamma = (float)settings->gamma; /* as the returns round it */
    RLC_TRY(rlc_normaliser_init(&self->inputs, context, self->encoder->float_count, lanes));
    /* Each entry counts as a lane, so that a block still spans whole episodes. */
    const rlc_lists_spec lists = rlc_entries_spec(self->encoder);
    for (int32_t i = 0; i < lists.count; i++)
        RLC_TRY(rlc_normaliser_init(&self->entries[i], context, self->encoder->spaces.lists.at[i].floats,
                                    lanes * lists.usual_entries[i]));
    RLC_NEW_BULK(context, self->encoder->normal, rlc_encoder_normal_size(self->encoder));
    if (!settings->normalise_rewards) return RLCORE_OK;
    return rlc_reward_normaliser_init(&self->rewards, context, lanes, settings->centre_returns);
}

void rlc_scaling_free(rlc_scaling *self, const rlcore_context *context)
{
    rlc_free(context, self->rewards.lanes);
    rlc_free(context, self->inputs.moments);
    for (int32_t i = 0; i < RLC_MAX_LISTS; i++) rlc_free(context, self->entries[i].moments);
    if (self->encoder) rlc_free(context, self->encoder->normal);
}

static int32_t list_count(const rlc_scaling *self)
{
    return self->encoder->spaces.lists.count;
}

static float *frozen_entries(const rlc_scaling *self, int32_t list)
{
    return self->encoder->normal + rlc_entries_normal_at(self->encoder, list);
}

static rlc_outlier record_entries(rlc_scaling *self, int32_t number, const void *row, rlc_outlier outlier)
{
    const rlc_list *list = &self->encoder->spaces.lists.at[number];
    const float *values = rlc_list_entries(list, row);
    for (int32_t entry = rlc_list_count(list, row); entry > 0; entry--, values += list->floats) {
        const int32_t wild = rlc_normaliser_add(&self->entries[number], values);
        if (wild >= 0) outlier = (rlc_outlier){rlc_first_entry_input(self->encoder, number) + wild, values[wild]};
    }
    return outlier;
}

rlc_outlier rlc_scaling_record(rlc_scaling *self, const rlc_event *event)
{
    if (self->settings->normalise_rewards) rlc_reward_normaliser_add(&self->rewards, &self->shaping, event);
    if (!event->decision || !rlc_encoder_normalises(self->encoder)) return (rlc_outlier){-1, 0};
    const float *values = (const float *)event->observation + self->encoder->float_offset;
    const int32_t wild = rlc_normaliser_add(&self->inputs, values);
    rlc_outlier outlier = {wild, wild < 0 ? 0 : values[wild]};
    for (int32_t i = 0; i < list_count(self); i++) outlier = record_entries(self, i, event->observation, outlier);
    return outlier;
}

static void refresh_inputs(rlc_scaling *self)
{
    if (!rlc_encoder_normalises(self->encoder)) return;
    const rlc_episode_statistics *played = self->played;
    const bool settling = self->taught
                              ? self->inputs.window.earlier < SETTLED_BLOCK
                              : played && played->episodes < SETTLING_EPISODES && played->steps < SETTLING_STEPS;
    const bool in_use = ((self->held || self->taught) && !settling) || self->adopted;
    (in_use ? rlc_normaliser_follow : rlc_normaliser_freeze)(&self->inputs, self->encoder->normal);
    /* A list can stay empty until long after the rest has settled. */
    for (int32_t i = 0; i < list_count(self); i++) {
        const bool has_settled = in_use && self->entries[i].window.earlier >= SETTLED_BLOCK;
        (has_settled ? rlc_normaliser_follow : rlc_normaliser_freeze)(&self->entries[i], frozen_entries(self, i));
    }
}

rlc_value_units rlc_units_of(const rlc_reward_shaping *shaping)
{
    const double size = rlc_limit_size(1 / (shaping->scale * shaping->factor), 1e38);
    return (rlc_value_units){(float)rlc_limit_size(shaping->baseline / shaping->factor, 1e38),
                             size > 1e-37 ? (float)size : 1e-37F};
}

/* Q keeps its meaning, so that learning does not have to tear it down to move it. */
static void convert_q(const rlc_scaling *self, rlc_value_units from, rlc_value_units to)
{
    const double factor = (double)from.size / to.size, shift = ((double)from.offset - to.offset) / to.size;
    const bool dueling = self->settings->behaviour.dueling;
    rlcore_network *const networks[] = {self->q, self->q_target};
    for (int32_t i = 0; i < RLC_COUNT_OF(networks) && networks[i]; i++) {
        rlc_network_rescale_head(networks[i], "q", factor, dueling ? 0 : shift);
        if (dueling) rlc_network_rescale_head(networks[i], "state_value", factor, shift);
    }
}

static void refresh_rewards(rlc_scaling *self)
{
    if (self->settings->normalise_rewards) rlc_reward_normaliser_freeze(&self->rewards, &self->shaping);
    const rlc_value_units units = rlc_units_of(&self->shaping);
    if (self->foreign_units) convert_q(self, self->units, units);
    self->foreign_units = false;
    self->units = units;
}

void rlc_scaling_advance(rlc_scaling *self, rlc_moment moment)
{
    /* Once learning has begun, a change at any other moment would fall in the middle of a batch. */
    const bool just_adopted = self->foreign_units && moment == RLC_BEFORE_UPDATE;
    if (self->held && moment != RLC_BETWEEN_BATCHES && !just_adopted) return;
    refresh_inputs(self);
    if (moment != RLC_AFTER_ACTING) refresh_rewards(self);
    self->held |= moment == RLC_BEFORE_UPDATE;
}

void rlc_scaling_adopt(rlc_scaling *self, rlc_value_units units)
{
    if (rlc_encoder_normalises(self->encoder)) {
        rlc_normaliser_thaw(&self->inputs, self->encoder->normal, ADOPTED_SAMPLES);
        for (int32_t i = 0; i < list_count(self); i++)
            rlc_normaliser_thaw(&self->entries[i], frozen_entries(self, i), ADOPTED_SAMPLES);
    }
    self->adopted = true;
    self->foreign_units = self->q != NULL;
    if (self->q) self->units = units;
}

static bool shape_alike(const rlc_agent_settings *a, const rlc_agent_settings *b)
{
    return a->gamma == b->gamma && a->reward_scale == b->reward_scale && a->reward_clip == b->reward_clip &&
           a->normalise_rewards == b->normalise_rewards && a->centre_returns == b->centre_returns;
}

bool rlc_scaling_take_over(rlc_scaling *self, const rlc_scaling *source, bool has_policy, bool succeeds)
{
    rlc_scaling_adopt(self, source->units);
    rlc_normaliser_welcome_new(&self->inputs);
    for (int32_t i = 0; i < list_count(self); i++) rlc_normaliser_welcome_new(&self->entries[i]);
    self->foreign_units &= has_policy;
    self->adopted = !succeeds || source->adopted;
    self->held = succeeds && (source->held || source->taught);
    if (!shape_alike(self->settings, source->settings)) return false;
    if (self->settings->normalise_rewards) rlc_reward_normaliser_copy(&self->rewards, &source->rewards);
    refresh_rewards(self);
    return true;
}

/* Format 1 has one factor, with reward_scale in it. Its statistics were of another kind, and count only by number. */
static void load_format_1(rlc_scaling *self, rlc_visitor *visitor)
{
    float factor_and_clip[2] = {1, 0};
    int64_t count = 0;
    rlc_visit(visitor, "reward_shaping", RLC_F32, factor_and_clip, 2);
    if (self->settings->normalise_rewards) {
        rlc_visit_counters(visitor, "return_moments.count", &count, 1);
        self->shaping.scale = factor_and_clip[0] / self->shaping.factor;
        rlc_reward_normaliser_thaw(&self->rewards, 1 / self->shaping.scale, count);
    }
    self->units = rlc_units_of(&self->shaping);
    if (!rlc_units_are_valid(self->units)) rlc_visit_refuse(visitor, "reward_shaping");
}

static void visit_rewards(rlc_scaling *self, rlc_visitor *visitor)
{
    rlc_visit_units(&self->units, visitor);
    rlc_visit_flag(visitor, "foreign_units", &self->foreign_units);
    if (rlc_visit_loaded(visitor) && self->foreign_units && !self->q) rlc_visit_refuse(visitor, "foreign_units");
    if (!self->settings->normalise_rewards) return;
    rlc_reward_normaliser_visit(&self->rewards, visitor);
    rlc_visit(visitor, "shaping.glitch", RLC_F64, &self->shaping.glitch, 1);
    rlc_visit_finite(visitor, "shaping.usual", &self->shaping.usual, 1);
    rlc_visit_finite(visitor, "shaping.baseline", &self->shaping.baseline, 1);
    rlc_visit_finite(visitor, "shaping.scale", &self->shaping.scale, 1);
    if (rlc_visit_loaded(visitor) && !(self->shaping.glitch > 0 && self->shaping.usual >= 0 && self->shaping.scale > 0))
        rlc_visit_refuse(visitor, "shaping");
}

void rlc_scaling_visit(rlc_scaling *self, rlc_visitor *visitor)
{
    rlc_encoder_visit(self->encoder, visitor);
    if (rlc_encoder_normalises(self->encoder)) rlc_normaliser_visit(&self->inputs, "observation_moments", visitor);
    for (int32_t i = 0; rlc_encoder_normalises(self->encoder) && i < list_count(self); i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "entry_moments.%d", i);
        rlc_normaliser_visit(&self->entries[i], name, visitor);
    }
    (rlc_visit_predates(visitor, 2) ? load_format_1 : visit_rewards)(self, visitor);
    rlc_visit_flag(visitor, "normalisers_held", &self->held);
    if (rlc_visit_predates(visitor, 2)) return;
    rlc_visit_flag(visitor, "adopted", &self->adopted);
    rlc_visit_flag(visitor, "taught", &self->taught);
}
