#ifndef RLC_AGENT_STEP_H
#define RLC_AGENT_STEP_H

#include "agent/agent.h"

/* One slot's part of an observe that has been checked. Its final observation, if any, is row number `row`. */
void rlc_agent_observe_slot(rlcore_agent *agent, int32_t slot, float reward, const void *final_observations,
                            int32_t row, uint8_t end);

#endif
