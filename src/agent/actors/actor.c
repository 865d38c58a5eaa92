#include "agent/actors/actor.h"

rlcore_status rlc_actor_create(const rlcore_context *context, const rlc_learner *learner,
                               rlc_behaviour_settings *behaviour, rlc_actor **out)
{
    RLC_NEW(context, *out, 1);
    rlc_actor *actor = *out;
    actor->behaviour = behaviour;
    RLC_NEW(context, actor->gap, learner->settings->slots);
    RLC_TRY(rlc_encoder_init(&actor->encoder, behaviour));
    rlc_network_spec spec = *rlc_network_spec_of(learner->models[0].online);
    spec.trainable = false;
    return rlc_network_create(context, &spec, &actor->network);
}

void rlc_actor_refresh(rlc_actor *actor)
{
    const rlc_snapshot *latest = rlc_channel_latest(actor->channel);
    if (latest == actor->snapshot) return;
    actor->snapshot = latest;
    rlc_network_bind(actor->network, latest->weights);
    actor->encoder.normal = latest->weights + rlc_network_parameters(actor->network)->span;
    actor->behaviour->normalise_observations = latest->normalises;
}

void rlc_actor_send(rlc_actor *actor, rlc_event event, rlc_episode episode)
{
    rlc_episode_statistics_record(&actor->played, &event, episode);
    bool *gap = &actor->gap[event.lane];
    if (*gap && event.kind == RLC_OVERRIDE) return; /* its step is lost already */
    if (*gap) event.kind = rlc_kind_after_gap(event.kind);
    *gap = !rlc_channel_send(actor->channel, &event, episode);
    actor->dropped_steps += *gap && rlc_kind_acts(event.kind);
}

void rlc_actor_destroy(const rlcore_context *context, rlc_actor *actor)
{
    if (!actor) return;
    if (actor->channel && actor->remote) {
        rlc_channel_free(actor->channel, context);
        rlc_free(context, actor->channel);
    } else if (actor->channel) {
        rlc_channel_close(actor->channel);
    }
    rlcore_network_destroy(actor->network);
    rlc_device_close(actor->device);
    rlc_free(context, actor->gap);
    rlc_free(context, actor);
}
