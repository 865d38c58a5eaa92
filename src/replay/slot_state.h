/* The order of act and observe within one slot, and the events that follow from it. */
#ifndef RLC_REPLAY_SLOT_STATE_H
#define RLC_REPLAY_SLOT_STATE_H

#include "base/status.h"
#include "replay/event.h"

#include <stdbool.h>

typedef enum rlc_slot_stage { RLC_IDLE, RLC_ACTED, RLC_OBSERVED } rlc_slot_stage;

typedef struct rlc_slot_state {
    int32_t stage; /* rlc_slot_stage */
    float reward;  /* earned since the slot acted */
} rlc_slot_state;

rlcore_status rlc_slot_check_act(const rlc_slot_state *state, int32_t slot);
rlcore_status rlc_slot_check_override(const rlc_slot_state *state, int32_t slot);
rlcore_status rlc_slot_check_observe(const rlc_slot_state *state, int32_t slot, float reward,
                                     const void *final_observation, uint8_t end);

rlc_event rlc_slot_act(rlc_slot_state *state, int32_t slot, const void *observation, const float *decision);

/* Returns whether the episode ended, and if so fills `event`. */
bool rlc_slot_observe(rlc_slot_state *state, int32_t slot, float reward, const void *final_observation, uint8_t end,
                      rlc_event *event);

#endif
