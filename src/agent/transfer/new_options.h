/* Options that the source of a transfer lacked. */
#ifndef RLC_AGENT_TRANSFER_NEW_OPTIONS_H
#define RLC_AGENT_TRANSFER_NEW_OPTIONS_H

#include "agent/transfer/teaching.h"

/* Once the policy acts as the source's did: makes each worth a try, and never the best. */
void rlc_start_new_options(rlcore_agent *agent, const rlc_teaching *teaching);

#endif
