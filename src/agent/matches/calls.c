/* The public calls that only an agent with several players has. */
#include "agent/step.h"
#include "base/system/float_mode.h"
#include "policy/policy.h"

static rlcore_status expect_players(const rlcore_agent *agent, const char *instead)
{
    RLC_REQUIRE(agent);
    if (agent->settings->matches.players > 1) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "the setting players is 1, so %s", instead);
}

static rlcore_status check_matches(rlcore_agent *agent, int32_t count, const int32_t *matches)
{
    const int32_t all = agent->settings->slots / agent->settings->matches.players;
    if (count < 0 || count > all)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "count is %d, but must be from 0 to slots / players, %d", count, all);
    for (int32_t i = 0; matches && i < count; i++)
        if (matches[i] < 0 || matches[i] >= all)
            return rlc_fail(RLCORE_ERROR_ARGUMENT,
                            "matches[%d] is %d, but must be from 0 to %d; see the settings slots and players", i,
                            matches[i], all - 1);
    if (!rlc_selector_check_slots(&agent->selector, count, matches)) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "a match is named twice in one call");
}

/* A seat that has not acted in this match is the host's, or has yet to have a turn. It has no step to credit. */
static rlcore_status check_seat(const rlcore_agent *agent, int32_t slot, int32_t row, float reward,
                                const void *final_observations, uint8_t end)
{
    const rlc_spaces *spaces = &agent->selector.encoder->spaces;
    const rlc_slot_state *state = &agent->slots[slot].state;
    if (state->stage == RLC_IDLE)
        return rlc_slot_check_observe(&(rlc_slot_state){.stage = RLC_ACTED}, slot, reward, state, end);
    RLC_TRY(rlc_slot_check_observe(state, slot, reward, final_observations, end));
    if (end != RLCORE_END_TRUNCATED) return RLCORE_OK;
    return rlc_check_final_observation(spaces, final_observations, row, slot);
}

static rlcore_status observe(rlcore_agent *agent, int32_t count, const int32_t *matches, const float *rewards,
                             const void *final_observations, const uint8_t *ends)
{
    const int32_t players = agent->settings->matches.players;
    RLC_TRY(check_matches(agent, count, matches));
    for (int32_t i = 0, row = 0; i < count; i++)
        for (int32_t seat = 0; seat < players; seat++, row++)
            RLC_TRY(check_seat(agent, rlc_slot_at(matches, i) * players + seat, row, rewards[row], final_observations,
                               ends[i]));

    if (agent->seating) rlc_seating_grow_pool(agent->seating);
    for (int32_t i = 0, row = 0; i < count; i++) {
        const int32_t match = rlc_slot_at(matches, i);
        if (agent->seating) rlc_seating_add_rewards(agent->seating, match, rewards + row);
        for (int32_t slot = match * players; slot < (match + 1) * players; slot++, row++)
            if (agent->slots[slot].state.stage != RLC_IDLE)
                rlc_agent_observe_slot(agent, slot, rewards[row], final_observations, row, ends[i]);
        if (ends[i]) rlc_seating_restart(agent->seating, match, true);
    }
    return RLCORE_OK;
}

rlcore_status rlcore_agent_observe_matches(rlcore_agent *agent, int32_t count, const int32_t *matches,
                                           const float *rewards, const void *final_observations, const uint8_t *ends)
{
    RLC_TRY(expect_players(agent, "there are no matches; call rlcore_agent_observe"));
    if (count == 0) return RLCORE_OK;
    RLC_REQUIRE(rewards);
    RLC_REQUIRE(ends);
    const rlc_float_mode host_mode = rlc_float_enter();
    const rlcore_status status = observe(agent, count, matches, rewards, final_observations, ends);
    rlc_float_leave(host_mode);
    return status;
}

rlcore_status rlcore_policy_create_from_pool(rlcore_context *context, const rlcore_agent *agent, int32_t index,
                                             rlcore_policy **out)
{
    RLC_CLEAR_OUT(out);
    RLC_TRY(expect_players(agent, "the agent keeps no past selves"));
    RLC_TRY(rlc_agent_require_learner(agent, "hand out past selves"));
    rlc_seating *seating = agent->seating;
    if (index < 0 || index >= seating->pool.count)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "index is %d, but the pool has %d members", index, seating->pool.count);
    const rlc_member *member = &seating->pool.members[index];
    rlc_seating_bind(seating, member->place);
    RLC_TRY(rlc_policy_create_like(context, agent->config, &seating->selector, member->units, agent->space_description,
                                   out));
    rlc_policy_settings *settings = (*out)->settings;
    settings->rating = member->rating;
    settings->sample = true;
    if (agent->selector.head == RLC_HEAD_Q) settings->sample_epsilon = member->exploration.epsilon;
    if (agent->selector.head == RLC_HEAD_DETERMINISTIC) settings->sample_noise = member->exploration.noise;
    return RLCORE_OK;
}
