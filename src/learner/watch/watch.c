#include "learner/watch/watch.h"

#include "policy/decision.h"

/* A prime, so that the samples go round the slots. */
enum { SAMPLE_INTERVAL = 17, ROW_INTERVAL = 61 * SAMPLE_INTERVAL };

/* Episodes often start alike, so the first steps of each lane are far from a fair sample. */
enum { SETTLING_STEPS = 1000, SETTLING_STEPS_PER_LANE = 64 };

rlcore_status rlc_watch_init(rlc_watch *self, const rlcore_context *context, const rlc_encoder *encoder, int32_t lanes)
{
    self->lanes = lanes;
    RLC_NEW(context, self->open_stretches, lanes);
    RLC_NEW(context, self->ages, lanes);
    RLC_NEW(context, self->recent_row, encoder->spaces.row_bytes);
    RLC_TRY(rlc_input_watch_init(&self->inputs, context, encoder));
    RLC_TRY(rlc_stale_watch_init(&self->staleness, context, encoder, lanes));
    return rlc_action_watch_init(&self->actions, context, encoder);
}

void rlc_watch_free(rlc_watch *self, const rlcore_context *context)
{
    rlc_free(context, self->open_stretches);
    rlc_free(context, self->ages);
    rlc_free(context, self->recent_row);
    rlc_input_watch_free(&self->inputs, context);
    rlc_free(context, self->staleness.hashes);
    rlc_free(context, self->actions.parts);
}

static void record_outcome(rlc_watch *self, const rlc_event *event, rlc_episode episode)
{
    rlc_outcome_watch_add_reward(&self->outcomes, event);
    rlc_episode *stretch = &self->open_stretches[event->lane];
    stretch->reward += event->reward;
    if (++stretch->length >= RLC_STRETCH) {
        rlc_trend_add(&self->stretches, stretch->reward, self->steps, self->lanes);
        *stretch = (rlc_episode){0};
    }
    if (!rlc_kind_ends(event->kind)) return;
    rlc_outcome_watch_add_end(&self->outcomes, event->kind == RLC_TERMINATE, episode.length);
    rlc_trend_add(&self->returns, episode.reward, self->steps, self->lanes);
}

static void record_outlier(rlc_watch *self, rlc_outlier outlier)
{
    if (self->steps < SETTLING_STEPS || self->steps < SETTLING_STEPS_PER_LANE * (int64_t)self->lanes) return;
    self->outliers++;
    self->outlier_step = self->steps;
    self->outlier_input = outlier.input;
    self->outlier_value = outlier.value;
}

static void record_sample(rlc_watch *self, const rlc_event *event)
{
    if (!self->steps) rlc_input_watch_start(&self->inputs, event->observation);
    if (!rlc_is_demonstrated(self->inputs.encoder, event->decision))
        rlc_action_watch_add(&self->actions, event->decision);
    if (self->steps % ROW_INTERVAL) return;
    memcpy(self->recent_row, event->observation, (size_t)self->inputs.encoder->spaces.row_bytes);
    self->has_recent_row = true;
}

void rlc_watch_record(rlc_watch *self, const rlc_event *event, rlc_episode episode, rlc_outlier outlier, bool learning)
{
    if (event->kind != RLC_BEGIN && event->kind != RLC_ABANDON) record_outcome(self, event, episode);
    if (!event->decision) return;
    const bool sampled = self->steps % SAMPLE_INTERVAL == 0;
    if (self->actions.all_stuck) rlc_action_watch_follow(&self->actions, event->decision);
    if (sampled) record_sample(self, event);
    if (sampled || !self->inputs.cleared) rlc_input_watch_add(&self->inputs, event->observation);
    if (sampled || self->staleness.repeats) rlc_stale_watch_add(&self->staleness, event->lane, event->observation);
    int64_t *age = &self->ages[event->lane];
    *age = event->kind == RLC_BEGIN ? 1 : *age + 1;
    if (*age > 1 && *age == self->outcomes.longest) rlc_input_watch_add_last(&self->inputs, event->observation, *age);
    self->steps++;
    self->learning_steps += learning;
    if (outlier.input >= 0) record_outlier(self, outlier);
}

void rlc_watch_start_scores_again(rlc_watch *self)
{
    self->returns = self->stretches = (rlc_trend){0};
    self->came_trained = true;
}

void rlc_watch_visit(rlc_watch *self, rlc_visitor *visitor)
{
    if (rlc_visit_predates(visitor, 2)) {
        self->came_trained = true;
        return;
    }
    const size_t entered = rlc_visit_enter(visitor, "watch");
    rlc_visit_counters(visitor, "steps", &self->steps, 1);
    rlc_visit_counters(visitor, "learning_steps", &self->learning_steps, 1);
    rlc_visit_flag(visitor, "ever_changed", &self->staleness.ever_changed);
    rlc_visit_flag(visitor, "came_trained", &self->came_trained);
    rlc_input_watch_visit(&self->inputs, visitor);
    rlc_outcome_watch_visit(&self->outcomes, visitor);
    rlc_trend_visit(&self->returns, "returns", visitor);
    rlc_trend_visit(&self->stretches, "stretches", visitor);
    rlc_visit_rows(visitor, "open_stretches", RLC_F64, self->open_stretches, self->lanes, 2);
    rlc_visit_counters(visitor, "ages", self->ages, self->lanes);
    rlc_visit_counters(visitor, "outliers", &self->outliers, 1);
    rlc_visit_counters(visitor, "outlier_step", &self->outlier_step, 1);
    rlc_visit_index(visitor, "outlier_input", &self->outlier_input, 0,
                    rlc_max(rlc_input_count(self->inputs.encoder) - 1, 0));
    rlc_visit(visitor, "outlier_value", RLC_F32, &self->outlier_value, 1);
    rlc_visit_leave(visitor, entered);
}
