/* The calls of the host's loop. Each checks everything before it changes anything. */
#include "agent/agent.h"
#include "base/system/float_mode.h"
#include "learner/driver.h"
#include "policy/decision.h"

static void record(rlcore_agent *agent, const rlc_event *event)
{
    rlc_slot *slot = &agent->slots[event->lane];
    if (agent->learner)
        rlc_learner_record(agent->learner, event, slot->episode);
    else
        rlc_actor_send(agent->actor, *event, slot->episode);
    if (event->decision) return;
    slot->episode = (rlc_episode){0};
    rlc_selector_reset(&agent->selector, event->lane);
}

static rlcore_status check_act(rlcore_agent *agent, int32_t count, const int32_t *slots, const void *observations)
{
    RLC_TRY(rlc_selector_check_slots(&agent->selector, count, slots));
    for (int32_t i = 0; i < count; i++) {
        const int32_t slot = rlc_slot_at(slots, i);
        RLC_TRY(rlc_slot_check_act(&agent->slots[slot].state, slot));
    }
    return rlc_check_observations(&agent->selector.encoder->spaces, count, observations);
}

/* Takes the selector's latest decisions. */
static void open_steps(rlcore_agent *agent, int32_t count, const int32_t *slots, const void *observations)
{
    const rlc_selector *selector = &agent->selector;
    const int64_t decision_size = rlc_decision_size(selector->encoder);
    for (int32_t i = 0; i < count; i++) {
        const int32_t slot = rlc_slot_at(slots, i);
        const rlc_event event =
            rlc_slot_act(&agent->slots[slot].state, slot, rlc_row_at(&selector->encoder->spaces, observations, i),
                         selector->decisions + i * decision_size);
        agent->slots[slot].episode.length++;
        rlc_open_actions_keep(&agent->open_actions, &event);
        record(agent, &event);
    }
    if (agent->learner) rlc_scaling_advance(&agent->learner->scaling, RLC_AFTER_ACTING);
}

static rlcore_status act(rlcore_agent *agent, int32_t count, const int32_t *slots, const void *observations,
                         float *actions)
{
    RLC_TRY(check_act(agent, count, slots, observations));
    if (!agent->learner) rlc_actor_refresh(agent->actor);
    const rlc_exploration exploration =
        agent->learner ? rlc_learner_exploration(agent->learner) : agent->actor->snapshot->exploration;
    RLC_TRY(rlc_selector_act(&agent->selector, &(rlc_acting){count, slots, observations, exploration, actions, NULL}));
    open_steps(agent, count, slots, observations);
    return RLCORE_OK;
}

rlcore_status rlcore_agent_act(rlcore_agent *agent, int32_t count, const int32_t *slots, const void *observations,
                               float *actions)
{
    RLC_REQUIRE(agent);
    if (count == 0) return RLCORE_OK;
    RLC_REQUIRE(actions);
    const rlc_float_mode host_mode = rlc_float_enter();
    const rlcore_status status = act(agent, count, slots, observations, actions);
    rlc_float_leave(host_mode);
    return status;
}

static rlcore_status demonstrate(rlcore_agent *agent, int32_t count, const int32_t *slots, const void *observations,
                                 const float *actions)
{
    const rlc_spaces *spaces = &agent->selector.encoder->spaces;
    RLC_TRY(check_act(agent, count, slots, observations));
    for (int32_t i = 0; i < count; i++)
        RLC_TRY(rlc_spaces_check_action(spaces, rlc_spaces_mask(spaces, rlc_row_at(spaces, observations, i)),
                                        actions + (int64_t)i * spaces->action_size, "slot", rlc_slot_at(slots, i)));
    if (!agent->learner) rlc_actor_refresh(agent->actor);
    RLC_TRY(rlc_selector_follow(&agent->selector, &(rlc_acting){count, slots, .observations = observations}, actions));
    open_steps(agent, count, slots, observations);
    return RLCORE_OK;
}

rlcore_status rlcore_agent_demonstrate(rlcore_agent *agent, int32_t count, const int32_t *slots,
                                       const void *observations, const float *actions)
{
    RLC_REQUIRE(agent);
    if (count == 0) return RLCORE_OK;
    RLC_REQUIRE(actions);
    const rlc_float_mode host_mode = rlc_float_enter();
    const rlcore_status status = demonstrate(agent, count, slots, observations, actions);
    rlc_float_leave(host_mode);
    return status;
}

static rlcore_status override(rlcore_agent *agent, int32_t count, const int32_t *slots, const float *actions)
{
    const rlc_spaces *spaces = &agent->selector.encoder->spaces;
    RLC_TRY(rlc_selector_check_slots(&agent->selector, count, slots));
    for (int32_t i = 0; i < count; i++) {
        const int32_t slot = rlc_slot_at(slots, i);
        RLC_TRY(rlc_slot_check_override(&agent->slots[slot].state, slot));
        RLC_TRY(rlc_spaces_check_action(spaces, rlc_open_actions_mask(&agent->open_actions, slot),
                                        actions + (int64_t)i * spaces->action_size, "slot", slot));
    }
    for (int32_t i = 0; i < count; i++) {
        const int32_t slot = rlc_slot_at(slots, i);
        const float *decision =
            rlc_open_actions_replace(&agent->open_actions, slot, actions + (int64_t)i * spaces->action_size);
        if (decision) record(agent, &(rlc_event){RLC_OVERRIDE, slot, .decision = decision});
    }
    return RLCORE_OK;
}

rlcore_status rlcore_agent_override(rlcore_agent *agent, int32_t count, const int32_t *slots, const float *actions)
{
    RLC_REQUIRE(agent);
    if (count == 0) return RLCORE_OK;
    RLC_REQUIRE(actions);
    const rlc_float_mode host_mode = rlc_float_enter();
    const rlcore_status status = override(agent, count, slots, actions);
    rlc_float_leave(host_mode);
    return status;
}

static rlcore_status observe(rlcore_agent *agent, int32_t count, const int32_t *slots, const float *rewards,
                             const void *final_observations, const uint8_t *ends)
{
    const rlc_spaces *spaces = &agent->selector.encoder->spaces;
    RLC_TRY(rlc_selector_check_slots(&agent->selector, count, slots));
    for (int32_t i = 0; i < count; i++) {
        const int32_t slot = rlc_slot_at(slots, i);
        RLC_TRY(rlc_slot_check_observe(&agent->slots[slot].state, slot, rewards[i], final_observations, ends[i]));
        if (ends[i] == RLCORE_END_TRUNCATED)
            RLC_TRY(
                rlc_spaces_check_final_row(spaces, rlc_row_at(spaces, final_observations, i), "final_observations", i));
    }

    for (int32_t i = 0; i < count; i++) {
        const int32_t slot = rlc_slot_at(slots, i);
        const void *final = ends[i] == RLCORE_END_TRUNCATED ? rlc_row_at(spaces, final_observations, i) : NULL;
        agent->slots[slot].episode.reward += rewards[i];
        rlc_event event;
        if (rlc_slot_observe(&agent->slots[slot].state, slot, rewards[i], final, ends[i], &event))
            record(agent, &event);
    }
    return RLCORE_OK;
}

rlcore_status rlcore_agent_observe(rlcore_agent *agent, int32_t count, const int32_t *slots, const float *rewards,
                                   const void *final_observations, const uint8_t *ends)
{
    RLC_REQUIRE(agent);
    if (count == 0) return RLCORE_OK;
    RLC_REQUIRE(rewards);
    RLC_REQUIRE(ends);
    const rlc_float_mode host_mode = rlc_float_enter();
    const rlcore_status status = observe(agent, count, slots, rewards, final_observations, ends);
    rlc_float_leave(host_mode);
    return status;
}

rlcore_status rlcore_agent_reset(rlcore_agent *agent, int32_t count, const int32_t *slots)
{
    RLC_REQUIRE(agent);
    RLC_TRY(rlc_selector_check_slots(&agent->selector, count, slots));
    for (int32_t i = 0; i < count; i++) {
        const int32_t slot = rlc_slot_at(slots, i);
        if (agent->slots[slot].state.stage == RLC_IDLE) continue;
        agent->slots[slot].state = (rlc_slot_state){.stage = RLC_IDLE};
        record(agent, &(rlc_event){.kind = RLC_ABANDON, .lane = slot});
    }
    return RLCORE_OK;
}

rlcore_status rlcore_agent_learn(rlcore_agent *agent, int32_t max_updates, int32_t max_microseconds,
                                 int32_t *updates_run)
{
    int32_t unwanted;
    if (!updates_run) updates_run = &unwanted;
    *updates_run = 0;
    RLC_TRY(rlc_agent_require_learner(agent, "learn"));
    const bool allowed = max_updates > 0 && max_microseconds > 0;
    if (!allowed || rlc_driver_is_idle(agent->learner)) {
        rlc_pace_note_call(&agent->pace, agent->learner, allowed ? RLC_CALL_FINISHED : RLC_CALL_NOT_ALLOWED);
        return RLCORE_OK;
    }
    const rlc_float_mode host_mode = rlc_float_enter();
    const rlcore_status status =
        rlc_driver_run(agent->learner, &agent->intake.feed, max_updates, max_microseconds, updates_run);
    const rlc_call_end limit = *updates_run == max_updates ? RLC_CALL_OUT_OF_UPDATES : RLC_CALL_OUT_OF_TIME;
    const bool work_is_left = agent->intake.feed.waiting || rlc_learner_is_ready(agent->learner);
    rlc_pace_note_call(&agent->pace, agent->learner, work_is_left && !status ? limit : RLC_CALL_FINISHED);
    rlc_float_leave(host_mode);
    return status;
}
