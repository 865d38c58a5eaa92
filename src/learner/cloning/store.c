#include "learner/cloning/store.h"

#include <string.h>

/* Neighbouring steps are nearly alike, so they are held back in runs. */
enum { HELD_RUN = 8 };

static int64_t history_bytes(const rlc_demonstrations *self)
{
    return rlc_encoder_stack_bytes(self->encoder) - self->encoder->spaces.row_bytes;
}

rlcore_status rlc_demonstrations_init(rlc_demonstrations *self, const rlcore_context *context,
                                      const rlc_encoder *encoder, const rlc_cloning_settings *settings, int32_t lanes)
{
    *self = (rlc_demonstrations){.encoder = encoder, .settings = settings};
    const rlc_row_layout layout = {encoder->spaces.row_bytes, encoder->spaces.action_size + 1,
                                   encoder->settings->frame_stack};
    RLC_NEW(context, self->decision, layout.decision_size);
    RLC_NEW_BULK(context, self->counts, lanes + 1);
    RLC_NEW_BULK(context, self->frames_held, lanes + 1);
    RLC_NEW_BULK(context, self->frames, (lanes + 1) * history_bytes(self));
    return rlc_replay_init(&self->replay, context, settings->demonstration_size, lanes + 1, layout, false);
}

void rlc_demonstrations_free(rlc_demonstrations *self, const rlcore_context *context)
{
    rlc_replay_free(&self->replay);
    rlc_free(context, self->frames);
    rlc_free(context, self->frames_held);
    rlc_free(context, self->counts);
    rlc_free(context, self->decision);
}

static void keep_frame(rlc_demonstrations *self, const rlc_event *event)
{
    const size_t row_bytes = (size_t)self->encoder->spaces.row_bytes;
    char *frames = self->frames + event->lane * history_bytes(self);
    int32_t *held = &self->frames_held[event->lane];
    if (*held == self->encoder->settings->frame_stack - 1)
        memmove(frames, frames + row_bytes, (size_t)-- * held * row_bytes);
    memcpy(frames + (size_t)(*held)++ * row_bytes, event->observation, row_bytes);
}

static bool holds_back_next(rlc_demonstrations *self, int32_t lane)
{
    /* Steps of the golden ratio spread the runs evenly, and keep time with no length of episode. */
    const int64_t run = self->counts[lane]++ / HELD_RUN + 1;
    const double place = (double)run * 0.6180339887498949 + lane * 0.7548776662466927;
    return place - floor(place) < self->settings->held_back;
}

static void add_teachers_step(rlc_demonstrations *self, rlc_event event)
{
    const int32_t action_size = self->encoder->spaces.action_size, lane = event.lane;
    const bool held_back = holds_back_next(self, lane);
    self->held_back += held_back;
    rlc_copy_words(self->decision, event.decision, action_size);
    self->decision[action_size] = held_back;
    event.decision = self->decision;
    if (event.kind == RLC_CONTINUE && self->replay.open[lane] == RLC_NO_ROW)
        rlc_replay_open_after(&self->replay, &event, self->frames + lane * history_bytes(self),
                              self->frames_held[lane]);
    else
        rlc_replay_add(&self->replay, &event);
}

bool rlc_demonstrations_add(rlc_demonstrations *self, const rlc_event *event, bool demonstrated)
{
    const int64_t before = self->replay.added;
    if (event->kind != RLC_CONTINUE && event->kind != RLC_OVERRIDE) self->frames_held[event->lane] = 0;
    if (demonstrated) {
        add_teachers_step(self, *event);
    } else {
        /* A teacher who hands back leaves an episode that was cut short. */
        const rlc_event_kind kind = event->kind == RLC_CONTINUE  ? RLC_TRUNCATE
                                    : rlc_kind_ends(event->kind) ? event->kind
                                                                 : RLC_ABANDON;
        rlc_replay_add(&self->replay, &(rlc_event){kind, event->lane, event->reward, event->observation, NULL});
    }
    if (rlc_kind_acts(event->kind) && history_bytes(self)) keep_frame(self, event);
    return self->replay.added > before;
}

void rlc_demonstrations_visit(rlc_demonstrations *self, rlc_visitor *visitor)
{
    const int32_t lanes = self->replay.lanes;
    const size_t entered = rlc_visit_enter(visitor, "demonstrations");
    rlc_replay_visit(&self->replay, visitor);
    rlc_visit_counters(visitor, "first_taught", &self->first_taught, 1);
    rlc_visit_counters(visitor, "first_real", &self->first_real, 1);
    if (rlc_visit_loaded(visitor) && (self->first_taught > self->first_real || self->first_real > self->replay.added))
        rlc_visit_refuse(visitor, "first_real");
    rlc_visit_counters(visitor, "held_back", &self->held_back, 1);
    rlc_visit_counters(visitor, "counts", self->counts, lanes);
    rlc_visit_indices(visitor, "frames_held", self->frames_held, lanes, 0, self->encoder->settings->frame_stack - 1);
    rlc_visit_rows(visitor, "frames", RLC_U8, self->frames, lanes, history_bytes(self));
    rlc_visit_leave(visitor, entered);
}
