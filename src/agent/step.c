/* The calls of the host's loop. Each checks everything before it changes anything. */
#include "agent/step.h"

#include "base/system/float_mode.h"
#include "learner/driver.h"
#include "policy/decision.h"

static void record(rlcore_agent *agent, const rlc_event *event)
{
    rlc_slot *slot = &agent->slots[event->lane];
    rlc_event clean;
    if (agent->clean_row && event->observation) {
        rlc_spaces_copy_row(&agent->selector.encoder->spaces, agent->clean_row, event->observation);
        clean = *event;
        clean.observation = agent->clean_row;
        event = &clean;
    }
    if (!agent->learner)
        rlc_actor_send(agent->actor, *event, slot->episode);
    else if (!rlc_is_past_seat(agent->seating, event->lane))
        rlc_learner_record(agent->learner, event, slot->episode);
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
    return rlc_check_observations(&agent->selector.encoder->spaces, count, slots, observations);
}

/* Takes the selector's latest decisions. */
static void open_steps(rlcore_agent *agent, const rlc_selector *selector, int32_t count, const int32_t *slots,
                       const void *observations)
{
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

/* The agent goes first, since only its part can fail. */
static rlcore_status act_in_matches(rlcore_agent *agent, const rlc_acting *call)
{
    rlc_seating *seating = agent->seating;
    for (int32_t place = -1, left = call->count; left > 0; place++) {
        const rlc_acting part = rlc_seating_gather(seating, call, place);
        if (!part.count) continue;
        if (place < 0)
            RLC_TRY(rlc_selector_act(&agent->selector, &part));
        else
            rlc_seating_act(seating, &part, place);
        rlc_seating_scatter(seating, &part, call);
        open_steps(agent, place < 0 ? &agent->selector : &seating->selector, part.count, part.slots, part.observations);
        left -= part.count;
    }
    return RLCORE_OK;
}

static rlcore_status act(rlcore_agent *agent, int32_t count, const int32_t *slots, const void *observations,
                         float *actions)
{
    RLC_TRY(check_act(agent, count, slots, observations));
    if (!agent->learner) rlc_actor_refresh(agent->actor);
    const rlc_exploration exploration =
        agent->learner ? rlc_learner_exploration(agent->learner) : agent->actor->snapshot->exploration;
    const rlc_acting call = {count, slots, observations, exploration, actions, NULL};
    if (agent->seating) return act_in_matches(agent, &call);
    RLC_TRY(rlc_selector_act(&agent->selector, &call));
    open_steps(agent, &agent->selector, count, slots, observations);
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
        RLC_TRY(rlc_spaces_check_action_on(spaces, rlc_row_at(spaces, observations, i),
                                           actions + (int64_t)i * spaces->action_size, "slot", rlc_slot_at(slots, i)));
    if (!agent->learner) rlc_actor_refresh(agent->actor);
    RLC_TRY(rlc_selector_follow(&agent->selector, &(rlc_acting){count, slots, .observations = observations}, actions));
    for (int32_t i = 0; agent->seating && i < count; i++) {
        const int32_t slot = rlc_slot_at(slots, i);
        /* To the learner, a seat that a past self had is only now starting. */
        if (rlc_is_past_seat(agent->seating, slot)) agent->slots[slot] = (rlc_slot){.state.stage = RLC_IDLE};
        rlc_seating_note_host(agent->seating, slot, true);
    }
    open_steps(agent, &agent->selector, count, slots, observations);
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
        if (!decision) continue;
        rlc_seating_note_host(agent->seating, slot, false);
        record(agent, &(rlc_event){RLC_OVERRIDE, slot, .decision = decision});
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

void rlc_agent_observe_slot(rlcore_agent *agent, int32_t slot, float reward, const void *final_observations,
                            int32_t row, uint8_t end)
{
    const void *final =
        end == RLCORE_END_TRUNCATED ? rlc_row_at(&agent->selector.encoder->spaces, final_observations, row) : NULL;
    agent->slots[slot].episode.reward += reward;
    rlc_event event;
    if (rlc_slot_observe(&agent->slots[slot].state, slot, reward, final, end, &event)) record(agent, &event);
}

static rlcore_status observe(rlcore_agent *agent, int32_t count, const int32_t *slots, const float *rewards,
                             const void *final_observations, const uint8_t *ends)
{
    const rlc_spaces *spaces = &agent->selector.encoder->spaces;
    RLC_TRY(rlc_selector_check_slots(&agent->selector, count, slots));
    for (int32_t i = 0; i < count; i++) {
        const int32_t slot = rlc_slot_at(slots, i);
        RLC_TRY(rlc_slot_check_observe(&agent->slots[slot].state, slot, rewards[i], final_observations, ends[i]));
        if (ends[i] == RLCORE_END_TRUNCATED) RLC_TRY(rlc_check_final_observation(spaces, final_observations, i, slot));
    }

    for (int32_t i = 0; i < count; i++)
        rlc_agent_observe_slot(agent, rlc_slot_at(slots, i), rewards[i], final_observations, i, ends[i]);
    return RLCORE_OK;
}

rlcore_status rlcore_agent_observe(rlcore_agent *agent, int32_t count, const int32_t *slots, const float *rewards,
                                   const void *final_observations, const uint8_t *ends)
{
    RLC_REQUIRE(agent);
    if (agent->settings->matches.players > 1)
        return rlc_fail(RLCORE_ERROR_ARGUMENT,
                        "the setting players is %d, so every seat must hear of an outcome; call "
                        "rlcore_agent_observe_matches",
                        agent->settings->matches.players);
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
    const int32_t players = agent->settings->matches.players;
    const rlc_float_mode host_mode = rlc_float_enter();
    for (int32_t i = 0; i < count; i++) {
        const int32_t match = rlc_slot_at(slots, i) / players;
        for (int32_t slot = match * players; slot < (match + 1) * players; slot++) {
            if (agent->slots[slot].state.stage == RLC_IDLE) continue;
            agent->slots[slot].state = (rlc_slot_state){.stage = RLC_IDLE};
            record(agent, &(rlc_event){.kind = RLC_ABANDON, .lane = slot});
        }
        rlc_seating_restart(agent->seating, match, false);
    }
    rlc_float_leave(host_mode);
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
    /* Where only actors play, the learner observes no matches. */
    if (agent->seating && agent->settings->actors && !agent->learner->driver.updating)
        rlc_seating_grow_pool(agent->seating);
    const rlc_call_end limit = *updates_run == max_updates ? RLC_CALL_OUT_OF_UPDATES : RLC_CALL_OUT_OF_TIME;
    const bool work_is_left = agent->intake.feed.waiting || rlc_learner_is_ready(agent->learner);
    rlc_pace_note_call(&agent->pace, agent->learner, work_is_left && !status ? limit : RLC_CALL_FINISHED);
    rlc_float_leave(host_mode);
    return status;
}
