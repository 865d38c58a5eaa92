/* An agent's life: creation, what it reports about itself, and destruction. */
#include "agent/agent.h"

#include "algos/list.h"
#include "base/system/float_mode.h"
#include "io/memory_limit.h"
#include "learner/driver.h"
#include "learner/schedules.h"
#include "learner/state.h"
#include "policy/description.h"

rlcore_status rlc_agent_start(const rlcore_context *context, const rlcore_config *config, rlcore_agent **out)
{
    const rlc_algorithm *algorithm;
    RLC_TRY(rlc_algorithm_of(config, &algorithm));
    RLC_NEW(context, *out, 1);
    rlcore_agent *agent = *out;
    agent->context = context;
    agent->algorithm = algorithm;
    RLC_TRY(rlc_config_copy(context, config, &agent->config));
    rlc_config_forget_choices(agent->config);
    agent->settings = agent->config->values;
    rlc_agent_settings *settings = agent->config->values;
    RLC_TRY(rlc_check_match_settings(&settings->matches, settings->slots));
    algorithm->suit(settings);
    rlc_suit_cloning(&settings->cloning, &settings->behaviour.spaces, 1);
    return agent->settings->actors ? rlc_fingerprint_of(agent->config, &agent->fingerprint) : RLCORE_OK;
}

rlcore_status rlc_agent_add_slots(rlcore_agent *agent, const rlc_encoder *encoder, rlcore_network *network,
                                  rlc_head head)
{
    RLC_NEW(agent->context, agent->slots, agent->settings->slots);
    if (encoder->spaces.lists.count) {
        agent->clean_row = rlc_alloc_bulk(agent->context, encoder->spaces.row_bytes, 1);
        if (!agent->clean_row) return RLCORE_ERROR_MEMORY;
    }
    RLC_TRY(rlc_open_actions_init(&agent->open_actions, agent->context, encoder, agent->settings->slots));
    return rlc_selector_init(&agent->selector, agent->context, encoder, network, head, agent->settings->slots,
                             agent->learner);
}

rlcore_status rlc_agent_hand_over(rlcore_status status, rlcore_agent *agent, rlcore_agent **out)
{
    if (status)
        rlcore_agent_destroy(agent);
    else
        *out = agent;
    return status;
}

static rlcore_status build(const rlcore_context *context, const rlcore_config *config, rlcore_agent **out)
{
    RLC_TRY(rlc_agent_start(context, config, out));
    rlcore_agent *agent = *out;
    RLC_TRY(rlc_learner_create(context, agent->algorithm, agent->settings, &agent->learner));
    rlc_learner *learner = agent->learner;
    RLC_TRY(rlc_intake_init(&agent->intake, learner));
    RLC_NEW(context, agent->sentences, RLC_FINDING_KINDS);
    RLC_TRY(rlc_agent_add_slots(agent, &learner->encoder, rlc_acting_network(learner), learner->head));
    rlc_selector_seed(&agent->selector, agent->settings->seed, RLC_STREAM_ACTING);
    return agent->settings->matches.players > 1 ? rlc_seating_create(learner, &agent->seating) : RLCORE_OK;
}

static rlcore_status create(const rlcore_context *context, const rlcore_config *config, rlcore_agent **out)
{
    rlcore_agent *agent = NULL;
    const rlc_float_mode host_mode = rlc_float_enter();
    const rlcore_status status = build(context, config, &agent);
    rlc_float_leave(host_mode);
    return rlc_agent_hand_over(status, agent, out);
}

static rlcore_status measure(const rlcore_context *context, const rlcore_config *config, int64_t *bytes)
{
    int64_t measured = 0;
    rlcore_context measuring = *rlc_context_or_default(context);
    measuring.measured = &measured;
    rlcore_agent *agent;
    RLC_TRY(create(&measuring, config, &agent));
    *bytes = measured;
    rlcore_agent_destroy(agent);
    return RLCORE_OK;
}

rlcore_status rlc_agent_create(const rlcore_context *context, const rlcore_config *config, rlcore_agent **out)
{
    RLC_CLEAR_OUT(out);
    /* Finds a size that is past a limit before gigabytes have gone to the sizes that are not. */
    int64_t bytes;
    RLC_TRY(measure(context, config, &bytes));
    RLC_TRY(rlc_check_memory_limit(context, "the agent", bytes));
    return create(context, config, out);
}

rlcore_status rlcore_agent_create(rlcore_context *context, const rlcore_config *config, rlcore_agent **out)
{
    RLC_CLEAR_OUT(out);
    RLC_TRY(rlc_check_needs(config));
    return rlc_agent_create(context, config, out);
}

rlcore_status rlcore_agent_bytes_needed(rlcore_context *context, const rlcore_config *config, int64_t *bytes)
{
    RLC_REQUIRE(bytes);
    RLC_TRY(rlc_check_needs(config));
    return measure(context, config, bytes);
}

void rlcore_agent_destroy(rlcore_agent *agent)
{
    if (!agent) return;
    rlc_seating_destroy(agent->context, agent->seating);
    rlc_selector_free(&agent->selector);
    rlc_free(agent->context, agent->slots);
    rlc_free(agent->context, agent->open_actions.rows);
    rlc_free(agent->context, agent->clean_row);
    rlc_free(agent->context, agent->sentences);
    rlc_actor_destroy(agent->context, agent->actor);
    rlc_intake_free(&agent->intake);
    rlc_learner_destroy(agent->learner);
    rlc_free(agent->context, agent->space_description);
    rlcore_config_destroy(agent->config);
    rlc_free(agent->context, agent);
}

rlcore_status rlc_agent_require_learner(const rlcore_agent *agent, const char *verb)
{
    RLC_REQUIRE(agent);
    if (agent->learner) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "an actor cannot %s; use the agent that it was made from", verb);
}

const rlcore_config *rlcore_agent_config(const rlcore_agent *agent)
{
    return agent ? agent->config : NULL;
}

const char *rlcore_agent_device(const rlcore_agent *agent)
{
    if (!agent) return NULL;
    const rlc_device *device = agent->learner ? agent->learner->device : agent->actor->device;
    return device ? device->name : "cpu";
}

static rlcore_status change_setting(rlcore_agent *agent, const char *key, const char *value)
{
    const rlc_curves before = rlc_schedules_curves(agent->learner);
    RLC_TRY(rlc_config_change(agent->config, key, value));
    agent->algorithm->suit(agent->config->values);
    rlc_schedules_continue(agent->learner, &before);
    rlc_driver_restart_forward(agent->learner);
    rlc_intake_publish(&agent->intake);
    return RLCORE_OK;
}

rlcore_status rlcore_agent_set(rlcore_agent *agent, const char *key, const char *value)
{
    RLC_TRY(rlc_agent_require_learner(agent, "change settings"));
    RLC_TRY(rlc_check_needs_of_change(agent->config, key, value));
    const rlc_float_mode host_mode = rlc_float_enter();
    const rlcore_status status = change_setting(agent, key, value);
    rlc_float_leave(host_mode);
    return status;
}

rlcore_status rlcore_agent_set_space_description(rlcore_agent *agent, const char *text)
{
    RLC_REQUIRE(agent);
    RLC_REQUIRE(text);
    return rlc_description_set(agent->context, &agent->space_description, text);
}

const char *rlcore_agent_space_description(const rlcore_agent *agent)
{
    return agent && agent->space_description ? agent->space_description : "";
}

rlcore_status rlcore_agent_row_sizes(const rlcore_agent *agent, int32_t *observation_bytes, int32_t *action_floats)
{
    RLC_REQUIRE(agent);
    return rlc_spaces_row_sizes(&agent->selector.encoder->spaces, observation_bytes, action_floats);
}

rlcore_status rlcore_agent_weights_hash(const rlcore_agent *agent, uint64_t *hash)
{
    RLC_REQUIRE(agent);
    RLC_REQUIRE(hash);
    rlc_hasher hasher = rlc_hasher_start();
    if (agent->learner)
        rlc_learner_visit_weights(agent->learner, &hasher.visitor);
    else
        rlc_visit_network(agent->actor->network, "policy", &hasher.visitor);
    RLC_TRY(hasher.visitor.status);
    *hash = hasher.hash;
    return RLCORE_OK;
}

static void visit_slots(rlcore_agent *agent, rlc_visitor *visitor)
{
    rlc_slot *slots = agent->slots;
    const int64_t count = agent->settings->slots, words = sizeof *slots / 4;
    rlc_visit_array(visitor, "stages", &(rlc_array){RLC_I32, &slots->state.stage, 1, {count}, {words}});
    rlc_visit_array(visitor, "rewards", &(rlc_array){RLC_F32, &slots->state.reward, 1, {count}, {words}});
    rlc_visit_array(visitor, "episodes", &(rlc_array){RLC_F64, &slots->episode, 2, {count, 2}, {words / 2, 1}});
    for (int32_t slot = 0; slot < count && rlc_visit_loaded(visitor); slot++)
        if (slots[slot].state.stage < RLC_IDLE || slots[slot].state.stage > RLC_OBSERVED)
            rlc_visit_refuse(visitor, "stages");
    rlc_selector_visit(&agent->selector, visitor);
    rlc_open_actions_visit(&agent->open_actions, visitor);
}

void rlc_agent_visit(rlcore_agent *agent, bool with_replay, rlc_visitor *visitor)
{
    rlc_learner_visit(agent->learner, with_replay, visitor);
    const size_t entered = rlc_visit_enter(visitor, "slots");
    visit_slots(agent, visitor);
    rlc_visit_leave(visitor, entered);
    if (agent->seating) rlc_seating_visit(agent->seating, visitor);
    if (rlc_visit_loaded(visitor)) rlc_pace_start(&agent->pace, agent->learner);
}

void rlc_agent_listen(rlcore_agent *agent, rlc_listener listener)
{
    agent->intake.listener = listener;
}

void rlc_agent_take_steps(rlcore_agent *agent)
{
    rlc_driver_take_steps(agent->learner, &agent->intake.feed);
}

int32_t rlc_agent_steps_allowed(const rlcore_agent *actor, int32_t lead)
{
    const int32_t room = rlc_channel_room(actor->actor->channel), slots = actor->settings->slots;
    const int32_t waiting = actor->settings->actor_queue - room / slots;
    return rlc_max(rlc_min(room / (2 * slots), lead - waiting), 0); /* an episode's end takes a place too */
}

int32_t rlc_agent_lead(const rlcore_agent *agent)
{
    return rlc_intake_lead(&agent->intake);
}
