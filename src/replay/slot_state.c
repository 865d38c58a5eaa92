#include "replay/slot_state.h"

#include "base/maths.h"
#include "base/text.h"

rlcore_status rlc_slot_check_act(const rlc_slot_state *state, int32_t slot)
{
    if (state->stage != RLC_ACTED) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ORDER, "slot %d has already acted; observe or reset it before it acts again", slot);
}

rlcore_status rlc_slot_check_override(const rlc_slot_state *state, int32_t slot)
{
    if (state->stage == RLC_ACTED) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ORDER, "slot %d has no action to override; that comes between act and observe", slot);
}

rlcore_status rlc_slot_check_observe(const rlc_slot_state *state, int32_t slot, float reward,
                                     const void *final_observation, uint8_t end)
{
    if (state->stage == RLC_IDLE)
        return rlc_fail(RLCORE_ERROR_ORDER, "slot %d has not acted in this episode, so there is nothing to observe",
                        slot);
    if (!isfinite(reward))
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "the reward of slot %d is %s, but must be finite", slot,
                        rlc_float_text(reward).text);
    if (!isfinite(state->reward + reward))
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "the reward of slot %d is %s, which overflows the step's sum", slot,
                        rlc_float_text(reward).text);
    if (end > (RLCORE_END_TERMINATED | RLCORE_END_TRUNCATED))
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "the end of slot %d is %d, but must be from 0 to 3", slot, end);
    if (end == RLCORE_END_TRUNCATED && !final_observation)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "slot %d is truncated, but final_observations is NULL", slot);
    return RLCORE_OK;
}

rlc_event rlc_slot_act(rlc_slot_state *state, int32_t slot, const void *observation, const float *decision)
{
    const rlc_event event = {state->stage == RLC_IDLE ? RLC_BEGIN : RLC_CONTINUE, slot, state->reward, observation,
                             decision};
    *state = (rlc_slot_state){.stage = RLC_ACTED};
    return event;
}

bool rlc_slot_observe(rlc_slot_state *state, int32_t slot, float reward, const void *final_observation, uint8_t end,
                      rlc_event *event)
{
    *state = (rlc_slot_state){RLC_OBSERVED, state->reward + reward};
    if (end == RLCORE_END_NONE) return false;
    *event = end == RLCORE_END_TRUNCATED ? (rlc_event){RLC_TRUNCATE, slot, state->reward, final_observation, NULL}
                                         : (rlc_event){RLC_TERMINATE, slot, state->reward, NULL, NULL};
    *state = (rlc_slot_state){.stage = RLC_IDLE};
    return true;
}
