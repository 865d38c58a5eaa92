#include "agent/actors/channel.h"

#include "policy/decision.h"

#include <string.h>

enum { FRESH = 4 };

static int64_t weight_span(const rlc_learner *learner)
{
    return rlc_network_parameters(rlc_acting_network(learner))->span;
}

rlcore_status rlc_channel_init(rlc_channel *channel, const rlcore_context *context, const rlc_learner *learner,
                               int32_t number)
{
    const rlc_encoder *encoder = &learner->encoder;
    const int64_t capacity = (int64_t)learner->settings->actor_queue * learner->settings->slots;
    RLC_TRY(rlc_check_integer("actor_queue times slots", capacity, 1, 1 << 28));
    channel->capacity = (uint32_t)capacity;
    channel->first_lane = (number + 1) * learner->settings->slots;
    channel->observation_bytes = encoder->spaces.row_bytes;
    channel->decision_size = rlc_decision_size(encoder);
    channel->record_bytes =
        rlc_round_up((int64_t)sizeof(rlc_record) + 4 * (int64_t)channel->decision_size + channel->observation_bytes,
                     alignof(rlc_record));
    channel->learner_snapshot = 1;
    atomic_init(&channel->spare_snapshot, 2);
    for (int32_t i = 0; i < RLC_COUNT_OF(channel->snapshots); i++)
        RLC_NEW_BULK(context, channel->snapshots[i].weights,
                     weight_span(learner) + rlc_encoder_normal_size(encoder) + RLC_LANES);
    RLC_NEW_BULK(context, channel->queue, capacity * channel->record_bytes);
    RLC_NEW_BULK(context, channel->stages, 2 * (int64_t)learner->settings->slots);
    return RLCORE_OK;
}

void rlc_channel_free(rlc_channel *channel, const rlcore_context *context)
{
    rlc_free(context, channel->stages);
    rlc_free(context, channel->queue);
    for (int32_t i = 0; i < RLC_COUNT_OF(channel->snapshots); i++) rlc_free(context, channel->snapshots[i].weights);
}

void rlc_channel_offer(rlc_channel *channel)
{
    channel->learner_snapshot = atomic_exchange(&channel->spare_snapshot, channel->learner_snapshot | FRESH) % FRESH;
}

void rlc_channel_publish(rlc_channel *channel, const rlc_learner *learner)
{
    rlc_snapshot *snapshot = &channel->snapshots[channel->learner_snapshot];
    const int64_t span = weight_span(learner);
    if (rlc_network_fetch(rlc_acting_network(learner))) return; /* the learner's next update reports it */
    snapshot->exploration = rlc_learner_exploration(learner);
    snapshot->updates = rlc_learner_updates(learner);
    memcpy(snapshot->weights, rlc_network_parameters(rlc_acting_network(learner))->values,
           sizeof(float) * (size_t)span);
    snapshot->units = learner->scaling.units;
    snapshot->normalises = learner->settings->behaviour.normalise_observations;
    if (rlc_encoder_normalises(&learner->encoder))
        memcpy(snapshot->weights + span, learner->encoder.normal,
               sizeof(float) * (size_t)rlc_encoder_normal_size(&learner->encoder));
    rlc_channel_offer(channel);
}

static uint32_t distance(const rlc_channel *channel, uint32_t from, uint32_t to)
{
    return to >= from ? to - from : to + 2 * channel->capacity - from;
}

static uint32_t advance(const rlc_channel *channel, const atomic_uint *end, int32_t count)
{
    const uint32_t position = atomic_load_explicit(end, memory_order_relaxed) + (uint32_t)count;
    return position < 2 * channel->capacity ? position : position - 2 * channel->capacity;
}

static rlc_record *record_at(const rlc_channel *channel, uint32_t position)
{
    return (void *)(channel->queue +
                    (position < channel->capacity ? position : position - channel->capacity) * channel->record_bytes);
}

const rlc_record *rlc_channel_filled(const rlc_channel *channel, int32_t index)
{
    return record_at(channel, advance(channel, &channel->read, index));
}

rlc_record *rlc_channel_vacant(const rlc_channel *channel, int32_t index)
{
    return record_at(channel, advance(channel, &channel->written, index));
}

void rlc_channel_consume(rlc_channel *channel, int32_t count)
{
    atomic_store(&channel->read, advance(channel, &channel->read, count));
}

void rlc_channel_commit(rlc_channel *channel, int32_t count)
{
    atomic_store_explicit(&channel->written, advance(channel, &channel->written, count), memory_order_release);
}

const rlc_snapshot *rlc_channel_latest(rlc_channel *channel)
{
    if (atomic_load_explicit(&channel->spare_snapshot, memory_order_relaxed) & FRESH)
        channel->actor_snapshot = atomic_exchange(&channel->spare_snapshot, channel->actor_snapshot) % FRESH;
    return &channel->snapshots[channel->actor_snapshot];
}

uint32_t rlc_channel_filled_count(const rlc_channel *channel)
{
    return distance(channel, atomic_load(&channel->read), atomic_load(&channel->written));
}

int32_t rlc_channel_room(const rlc_channel *channel)
{
    return (int32_t)(channel->capacity - rlc_channel_filled_count(channel));
}

bool rlc_channel_send(rlc_channel *channel, const rlc_event *event, rlc_episode episode)
{
    if (!rlc_channel_room(channel)) {
        atomic_fetch_add(&channel->dropped, rlc_kind_acts(event->kind));
        return false;
    }
    rlc_record *sent = rlc_channel_vacant(channel, 0);
    *sent = (rlc_record){episode, channel->snapshots[channel->actor_snapshot].updates, (int32_t)event->kind,
                         event->lane, event->reward};
    float *decision = (float *)(sent + 1);
    if (event->decision) memcpy(decision, event->decision, sizeof(float) * (size_t)channel->decision_size);
    if (event->observation)
        memcpy(decision + channel->decision_size, event->observation, (size_t)channel->observation_bytes);
    rlc_channel_commit(channel, 1);
    return true;
}

void rlc_channel_close(rlc_channel *channel)
{
    atomic_store(&channel->in_use, false);
}
