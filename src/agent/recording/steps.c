/* Recording step by step, by the same rules as an agent's slots. Each call checks and reserves before it writes. */
#include "agent/recording/recording.h"
#include "base/system/float_mode.h"
#include "policy/selector.h"

#include <string.h>

static rlc_recorded_episode *episode_of(const rlcore_recording *self, rlc_recording_slot *slot)
{
    return slot->episode ? &self->episodes[slot->episode - 1] : &slot->start;
}

static rlcore_status check_range(int32_t count, const int32_t *slots)
{
    RLC_TRY(rlc_check_integer("count", count, 0, RLC_MAX_SLOTS));
    for (int32_t i = 0; slots && i < count; i++) RLC_TRY(rlc_check_integer("a slot", slots[i], 0, RLC_MAX_SLOTS - 1));
    return RLCORE_OK;
}

static rlcore_status check_slots(rlcore_recording *self, int32_t count, const int32_t *slots)
{
    RLC_TRY(check_range(count, slots));
    for (int32_t i = 0; i < count; i++) RLC_TRY(rlc_recording_reserve_slots(self, rlc_slot_at(slots, i) + 1));
    int32_t good = 0;
    while (good < count && !self->slots[rlc_slot_at(slots, good)].listed)
        self->slots[rlc_slot_at(slots, good++)].listed = true;
    for (int32_t i = 0; i < good; i++) self->slots[rlc_slot_at(slots, i)].listed = false;
    if (good == count) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "slot %d is named twice in one call", slots[good]);
}

static rlcore_status reserve_a_step_each(rlcore_recording *self, int32_t count, const int32_t *slots)
{
    RLC_TRY(rlc_recording_reserve_episodes(self, (int64_t)self->episode_count + count));
    for (int32_t i = 0; i < count; i++) {
        rlc_recorded_episode *episode = episode_of(self, &self->slots[rlc_slot_at(slots, i)]);
        RLC_TRY(rlc_recording_reserve_rows(self, episode, (int64_t)episode->steps + 2));
    }
    return RLCORE_OK;
}

static void write_event(rlcore_recording *self, const rlc_event *event)
{
    rlc_recording_slot *slot = &self->slots[event->lane];
    if (event->kind != RLC_BEGIN && !slot->episode) {
        self->episodes[self->episode_count] = slot->start;
        slot->start = (rlc_recorded_episode){0};
        slot->episode = ++self->episode_count;
    }
    rlc_recorded_episode *episode = episode_of(self, slot);
    if (event->kind != RLC_BEGIN) {
        *rlc_recorded_row_at(self, episode, episode->steps++).reward = event->reward;
        self->steps++;
    }
    const rlc_recorded_row row = rlc_recorded_row_at(self, episode, episode->steps);
    if (event->observation) rlc_spaces_copy_row(&self->spaces, row.observation, event->observation);
    if (event->decision) memcpy(row.action, event->decision, sizeof(float) * (size_t)self->spaces.action_size);
    episode->terminated = event->kind == RLC_TERMINATE;
    if (rlc_kind_ends(event->kind)) slot->episode = 0;
}

static rlcore_status demonstrate(rlcore_recording *self, int32_t count, const int32_t *slots, const void *observations,
                                 const float *actions)
{
    const rlc_spaces *spaces = &self->spaces;
    RLC_TRY(check_slots(self, count, slots));
    RLC_TRY(rlc_check_observations(spaces, count, slots, observations));
    for (int32_t i = 0; i < count; i++) {
        const int32_t slot = rlc_slot_at(slots, i);
        RLC_TRY(rlc_slot_check_act(&self->slots[slot].state, slot));
        RLC_TRY(rlc_spaces_check_action_on(spaces, rlc_row_at(spaces, observations, i),
                                           actions + (int64_t)i * spaces->action_size, "slot", slot));
    }
    RLC_TRY(reserve_a_step_each(self, count, slots));
    for (int32_t i = 0; i < count; i++) {
        const int32_t slot = rlc_slot_at(slots, i);
        const rlc_event event = rlc_slot_act(&self->slots[slot].state, slot, rlc_row_at(spaces, observations, i),
                                             actions + (int64_t)i * spaces->action_size);
        write_event(self, &event);
    }
    return RLCORE_OK;
}

rlcore_status rlcore_recording_demonstrate(rlcore_recording *recording, int32_t count, const int32_t *slots,
                                           const void *observations, const float *actions)
{
    RLC_REQUIRE(recording);
    if (count == 0) return RLCORE_OK;
    RLC_REQUIRE(actions);
    const rlc_float_mode host_mode = rlc_float_enter();
    const rlcore_status status = demonstrate(recording, count, slots, observations, actions);
    rlc_float_leave(host_mode);
    return status;
}

/* Fails if a seat's episode ends while another of its match goes on, as it would into the next match. */
static rlcore_status check_whole_matches(rlcore_recording *self, int32_t count, const int32_t *slots,
                                         const uint8_t *ends)
{
    int32_t forgotten = -1;
    for (int32_t i = 0; i < count; i++) self->slots[rlc_slot_at(slots, i)].listed = ends[i];
    for (int32_t i = 0; i < count; i++) {
        const int32_t first = rlc_slot_at(slots, i) / self->players * self->players;
        for (int32_t slot = first; ends[i] && slot < rlc_min(first + self->players, self->slot_capacity); slot++)
            if (!self->slots[slot].listed && self->slots[slot].state.stage != RLC_IDLE) forgotten = slot;
    }
    for (int32_t i = 0; i < count; i++) self->slots[rlc_slot_at(slots, i)].listed = false;
    if (forgotten < 0) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "the match of slot %d ends, so this call must end that seat too", forgotten);
}

static rlcore_status observe(rlcore_recording *self, int32_t count, const int32_t *slots, const float *rewards,
                             const void *final_observations, const uint8_t *ends)
{
    const rlc_spaces *spaces = &self->spaces;
    RLC_TRY(check_slots(self, count, slots));
    for (int32_t i = 0; i < count; i++) {
        const int32_t slot = rlc_slot_at(slots, i);
        RLC_TRY(rlc_slot_check_observe(&self->slots[slot].state, slot, rewards[i], final_observations, ends[i]));
        if (ends[i] == RLCORE_END_TRUNCATED) RLC_TRY(rlc_check_final_observation(spaces, final_observations, i, slot));
    }
    if (self->players > 1) RLC_TRY(check_whole_matches(self, count, slots, ends));
    RLC_TRY(reserve_a_step_each(self, count, slots));
    for (int32_t i = 0; i < count; i++) {
        const int32_t slot = rlc_slot_at(slots, i);
        const void *final = ends[i] == RLCORE_END_TRUNCATED ? rlc_row_at(spaces, final_observations, i) : NULL;
        rlc_event event;
        if (rlc_slot_observe(&self->slots[slot].state, slot, rewards[i], final, ends[i], &event))
            write_event(self, &event);
    }
    return RLCORE_OK;
}

rlcore_status rlcore_recording_observe(rlcore_recording *recording, int32_t count, const int32_t *slots,
                                       const float *rewards, const void *final_observations, const uint8_t *ends)
{
    RLC_REQUIRE(recording);
    if (count == 0) return RLCORE_OK;
    RLC_REQUIRE(rewards);
    RLC_REQUIRE(ends);
    const rlc_float_mode host_mode = rlc_float_enter();
    const rlcore_status status = observe(recording, count, slots, rewards, final_observations, ends);
    rlc_float_leave(host_mode);
    return status;
}

rlcore_status rlcore_recording_reset(rlcore_recording *recording, int32_t count, const int32_t *slots)
{
    RLC_REQUIRE(recording);
    RLC_TRY(check_range(count, slots));
    for (int32_t i = 0; i < count; i++) {
        if (rlc_slot_at(slots, i) >= recording->slot_capacity) continue;
        rlc_recording_slot *slot = &recording->slots[rlc_slot_at(slots, i)];
        slot->state = (rlc_slot_state){.stage = RLC_IDLE};
        slot->episode = 0;
    }
    return RLCORE_OK;
}
