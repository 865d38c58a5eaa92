/* The order of act and observe within one slot, and the events that follow from it. */
#ifndef RLC_REPLAY_TURN_H
#define RLC_REPLAY_TURN_H

#include "base/status.h"
#include "replay/event.h"

#include <stdbool.h>

typedef enum rlc_turn_stage { RLC_IDLE, RLC_ACTED, RLC_OBSERVED } rlc_turn_stage;

typedef struct rlc_turn {
    int32_t stage; /* rlc_turn_stage */
    float reward;  /* earned since the slot acted */
} rlc_turn;

rlcore_status rlc_turn_check_act(const rlc_turn *turn, int32_t slot);
rlcore_status rlc_turn_check_observe(const rlc_turn *turn, int32_t slot, float reward, const void *final_observation,
                                     uint8_t end);

rlc_event rlc_turn_act(rlc_turn *turn, int32_t slot, const void *observation, const float *decision);

/* Returns whether the episode ended, and if so fills `event`. */
bool rlc_turn_observe(rlc_turn *turn, int32_t slot, float reward, const void *final_observation, uint8_t end,
                      rlc_event *event);

#endif
