#include "agent/actors/intake.h"

#include "policy/decision.h"

/* Enough steps to keep a learner busy: in all, or per slot if that is more. Further ones would only go stale. */
enum { LEAD = 1024, LEAD_PER_SLOT = 20 };

void rlc_intake_publish(rlc_intake *intake)
{
    for (rlc_channel *channel = intake->channels; channel < intake->channels + intake->count; channel++)
        if (atomic_load(&channel->in_use)) rlc_channel_publish(channel, intake->learner);
}

static void publish(rlc_feed *feed)
{
    rlc_intake_publish((rlc_intake *)feed);
}

static void look(rlc_feed *feed)
{
    const rlc_intake *intake = (rlc_intake *)feed;
    feed->waiting = 0;
    for (rlc_channel *channel = intake->channels; channel < intake->channels + intake->count; channel++) {
        channel->waiting = rlc_channel_filled_count(channel);
        feed->waiting += channel->waiting;
        intake->learner->dropped_steps += atomic_exchange(&channel->dropped, 0);
    }
}

static void take_one(const rlc_intake *intake, const rlc_channel *channel, int32_t index, bool wanted)
{
    rlc_learner *learner = intake->learner;
    const rlc_record *taken = rlc_channel_filled(channel, index);
    const int32_t lane = channel->first_lane + taken->slot;
    const float *decision = (const float *)(taken + 1);
    /* A teacher's steps do not age. */
    const bool stale = rlc_kind_acts(taken->kind) && !rlc_is_demonstrated(&learner->encoder, decision) &&
                       !(wanted && rlc_learner_admit(learner, taken->updates));
    if (stale) rlc_learner_drop_step(learner, lane);
    const rlc_event_kind kind = stale ? RLC_ABANDON : (rlc_event_kind)taken->kind;
    const rlc_event event = {
        .kind = kind,
        .lane = lane,
        .reward = taken->reward,
        .observation = rlc_kind_acts(kind) || kind == RLC_TRUNCATE ? decision + channel->decision_size : NULL,
        .decision = rlc_kind_acts(kind) || kind == RLC_OVERRIDE ? decision : NULL,
    };
    rlc_learner_record(learner, &event, taken->episode);
    const rlc_listener *listener = &intake->listener;
    if (listener->hear && channel->stream.checksum && kind != RLC_OVERRIDE)
        listener->hear(listener->user, &event, taken->episode);
}

static void take(rlc_feed *feed)
{
    rlc_intake *intake = (rlc_intake *)feed;
    const rlc_learner *learner = intake->learner;
    do intake->latest = (intake->latest + 1) % intake->count;
    while (!intake->channels[intake->latest].waiting);

    rlc_channel *channel = &intake->channels[intake->latest];
    const bool was_warming_up = learner->warming_up;
    int32_t taken = 0;
    for (; taken < learner->piece_rows && channel->waiting && learner->algorithm->source->wants_steps(learner);
         taken++) {
        take_one(intake, channel, taken, true);
        channel->waiting--;
        feed->waiting--;
    }
    rlc_channel_consume(channel, taken);
    if (was_warming_up != learner->warming_up) rlc_intake_publish(intake);
}

static void drop(rlc_feed *feed)
{
    const rlc_intake *intake = (rlc_intake *)feed;
    look(feed);
    for (rlc_channel *channel = intake->channels; channel < intake->channels + intake->count; channel++) {
        for (int32_t i = 0; i < (int32_t)channel->waiting; i++) take_one(intake, channel, i, false);
        rlc_channel_consume(channel, (int32_t)channel->waiting);
        channel->waiting = 0;
    }
    feed->waiting = 0;
}

rlcore_status rlc_intake_init(rlc_intake *intake, rlc_learner *learner)
{
    *intake = (rlc_intake){.feed = {.look = look, .take = take, .drop = drop, .publish = publish}, .learner = learner};
    RLC_NEW(learner->context, intake->channels, learner->settings->actors);
    intake->count = learner->settings->actors;
    for (int32_t i = 0; i < intake->count; i++)
        RLC_TRY(rlc_channel_init(&intake->channels[i], learner->context, learner, i));
    return RLCORE_OK;
}

void rlc_intake_free(rlc_intake *intake)
{
    if (!intake->learner) return;
    for (int32_t i = 0; i < intake->count; i++) rlc_channel_free(&intake->channels[i], intake->learner->context);
    rlc_free(intake->learner->context, intake->channels);
}

rlcore_status rlc_intake_open(rlc_intake *intake, rlc_channel **out)
{
    for (rlc_channel *channel = intake->channels; channel < intake->channels + intake->count; channel++) {
        if (atomic_exchange(&channel->in_use, true)) continue;
        channel->stream.checksum = 0; /* a remote actor that comes back must not continue this one's episodes */
        rlc_channel_publish(channel, intake->learner);
        *out = channel;
        return RLCORE_OK;
    }
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "the setting actors is %d, which leaves no room for another actor",
                    intake->count);
}

double rlc_intake_unseen_steps(const rlc_intake *intake)
{
    double steps = 0;
    for (const rlc_channel *channel = intake->channels; channel < intake->channels + intake->count; channel++)
        steps += (double)rlc_channel_filled_count(channel) + atomic_load(&channel->dropped);
    return steps;
}

int32_t rlc_intake_lead(const rlc_intake *intake)
{
    const rlc_learner *learner = intake->learner;
    const int32_t slots = rlc_playing_slots(learner->settings), lag = learner->settings->max_policy_lag;
    const int32_t lead = rlc_max(LEAD_PER_SLOT, LEAD / slots);
    const double fresh = lag ? 0.5 * lag * learner->algorithm->source->steps_per_update(learner) / slots : INFINITY;
    return fresh < lead ? rlc_max((int32_t)fresh, 1) : lead;
}
