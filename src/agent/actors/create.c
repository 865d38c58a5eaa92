/* Makes actors: agents that play for another agent's learner, in this process or another. */
#include "agent/agent.h"
#include "base/system/float_mode.h"
#include "learner/device/choice.h"
#include "policy/description.h"

/* All of an actor but its channel and its seed. */
static rlcore_status build(const rlcore_context *context, const rlcore_agent *learner, rlcore_agent **out)
{
    RLC_TRY(rlc_agent_start(context, learner->config, out));
    rlcore_agent *agent = *out;
    RLC_TRY(rlc_description_set(context, &agent->space_description, learner->space_description));
    RLC_TRY(rlc_actor_create(context, learner->learner, agent->config->values, &agent->actor));
    rlc_actor *actor = agent->actor;
    RLC_TRY(rlc_actor_choose_device(context, actor->network, agent->settings->slots, &actor->device));
    return rlc_agent_add_slots(agent, &actor->encoder, actor->network, learner->selector.head);
}

/* The step count keeps an actor that is made again, after a load for instance, from repeating its draws. */
static void seed(rlcore_agent *agent, int64_t learner_steps)
{
    rlc_selector_seed(&agent->selector, agent->settings->seed + ((uint64_t)learner_steps << 20),
                      RLC_STREAM_ACTING + (uint64_t)agent->actor->channel->first_lane);
}

static rlcore_status build_local(rlcore_agent *learner, rlcore_agent **out)
{
    RLC_TRY(rlc_network_fetch(learner->selector.network));
    RLC_TRY(build(learner->context, learner, out));
    RLC_TRY(rlc_intake_open(&learner->intake, &(*out)->actor->channel));
    rlc_actor_refresh((*out)->actor);
    seed(*out, learner->learner->played.steps);
    return RLCORE_OK;
}

static rlcore_status build_remote(const rlcore_context *context, const rlcore_agent *model, int32_t number,
                                  const void *bytes, int64_t size, rlcore_agent **out)
{
    if (number < 0 || number >= model->settings->actors)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "number is %d, but must be 0 or more and below the setting actors, %d",
                        number, model->settings->actors);
    RLC_TRY(build(context, model, out));
    rlc_actor *actor = (*out)->actor;
    actor->remote = true;
    RLC_NEW(context, actor->channel, 1);
    RLC_TRY(rlc_channel_init(actor->channel, context, model->learner, number));
    RLC_TRY(rlcore_agent_unpack_weights(*out, bytes, size));
    seed(*out, actor->learner_steps);
    return RLCORE_OK;
}

rlcore_status rlcore_agent_create_actor(rlcore_agent *learner, rlcore_agent **out)
{
    RLC_CLEAR_OUT(out);
    RLC_REQUIRE(learner);
    RLC_TRY(rlc_agent_require_learner(learner, "make actors"));
    rlcore_agent *actor = NULL;
    const rlc_float_mode host_mode = rlc_float_enter();
    const rlcore_status status = build_local(learner, &actor);
    rlc_float_leave(host_mode);
    return rlc_agent_hand_over(status, actor, out);
}

rlcore_status rlcore_agent_create_remote_actor(rlcore_context *context, const rlcore_config *config, int32_t number,
                                               const void *bytes, int64_t size, rlcore_agent **out)
{
    RLC_CLEAR_OUT(out);
    /* A learner without its large arrays checks the settings, and lends the shapes. */
    rlcore_context measuring = *rlc_context_or_default(context);
    measuring.measured = &(int64_t){0};
    rlcore_agent *model, *actor = NULL;
    RLC_TRY(rlc_agent_create(&measuring, config, &model));
    const rlc_float_mode host_mode = rlc_float_enter();
    const rlcore_status status = build_remote(context, model, number, bytes, size, &actor);
    rlc_float_leave(host_mode);
    rlcore_agent_destroy(model);
    return rlc_agent_hand_over(status, actor, out);
}
