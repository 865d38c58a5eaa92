/* What an actor has in place of a learner: that learner's latest published weights, and a channel to send it events. */
#ifndef RLC_AGENT_ACTORS_ACTOR_H
#define RLC_AGENT_ACTORS_ACTOR_H

#include "agent/actors/channel.h"

typedef struct rlc_actor {
    rlc_channel *channel;
    bool remote;           /* then the channel is its own */
    int64_t learner_steps; /* if remote: when its latest weights were packed */
    const rlc_snapshot *snapshot;
    rlc_behaviour_settings *behaviour; /* its agent's */
    rlc_encoder encoder;
    rlcore_network *network;
    rlc_episode_statistics played;
    int64_t dropped_steps;
    bool *gap;          /* per slot: its latest event was dropped, so the learner cannot join the next one to it */
    rlc_device *device; /* NULL on the CPU */
} rlc_actor;

/* All but the channel. Keeps `behaviour`. On failure, the half-built actor in `out` must still be destroyed. */
rlcore_status rlc_actor_create(const rlcore_context *context, const rlc_learner *learner,
                               rlc_behaviour_settings *behaviour, rlc_actor **out);
void rlc_actor_destroy(const rlcore_context *context, rlc_actor *actor);

/* Takes up the latest weights. */
void rlc_actor_refresh(rlc_actor *actor);

void rlc_actor_send(rlc_actor *actor, rlc_event event, rlc_episode episode);

#endif
