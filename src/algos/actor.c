/* An actor: an agent that plays with a learner's latest published weights and sends it what happens. */
#include "algos/agent.h"
#include "base/float_mode.h"

void rlc_actor_refresh(rlc_actor *actor)
{
    const rlc_snapshot *latest = rlc_link_latest(actor->link);
    if (latest == actor->snapshot) return;
    actor->snapshot = latest;
    rlc_network_bind(actor->network, latest->weights);
    if (rlc_encoder_normal_size(&actor->encoder))
        actor->encoder.normal = latest->weights + rlc_network_parameters(actor->network)->span;
}

void rlc_actor_send(rlc_actor *actor, rlc_event event, rlc_episode episode)
{
    rlc_progress_record(&actor->progress, &event, episode);
    bool *gap = &actor->gap[event.lane];
    if (*gap && event.decision) event.kind = RLC_BEGIN;
    if (*gap && !event.decision) event = (rlc_event){.kind = RLC_ABANDON, .lane = event.lane};
    *gap = !rlc_link_send(actor->link, &event, episode);
    actor->dropped_steps += *gap && event.decision;
}

static rlcore_status build(rlcore_agent *learner, rlcore_agent **out)
{
    const rlcore_context *context = learner->context;
    RLC_TRY(rlc_agent_start(context, learner->config, out));
    rlcore_agent *agent = *out;
    RLC_NEW(context, agent->actor, 1);
    rlc_actor *actor = agent->actor;
    RLC_NEW(context, actor->gap, agent->settings->slots);
    RLC_TRY(rlc_encoder_init(&actor->encoder, &agent->settings->behaviour));
    rlc_network_spec spec = *rlc_network_spec_of(learner->learner->models[0].online);
    spec.trainable = false;
    RLC_TRY(rlc_network_create(context, &spec, &actor->network));
    RLC_TRY(rlc_agent_add_slots(agent, &actor->encoder, actor->network));
    RLC_TRY(rlc_links_open(learner->learner, &actor->link));
    rlc_actor_refresh(actor);
    /* The step count keeps an actor that is made again, after a load for instance, from repeating its draws. */
    const uint64_t seed = agent->settings->seed + ((uint64_t)learner->learner->progress.steps << 20);
    rlc_decider_seed(&agent->decider, seed, RLC_STREAM_ACTING + (uint64_t)actor->link->first_lane);
    return RLCORE_OK;
}

rlcore_status rlcore_agent_create_actor(rlcore_agent *learner, rlcore_agent **out)
{
    RLC_CLEAR_OUT(out);
    RLC_REQUIRE(learner);
    RLC_TRY(rlc_agent_require_learner(learner, "make actors"));
    rlcore_agent *actor = NULL;
    const rlc_float_mode host_mode = rlc_float_enter();
    const rlcore_status status = build(learner, &actor);
    rlc_float_leave(host_mode);
    if (status)
        rlcore_agent_destroy(actor);
    else
        *out = actor;
    return status;
}

void rlc_actor_destroy(const rlcore_context *context, rlc_actor *actor)
{
    if (!actor) return;
    if (actor->link) rlc_link_close(actor->link);
    rlcore_network_destroy(actor->network);
    rlc_free(context, actor->gap);
    rlc_free(context, actor);
}
