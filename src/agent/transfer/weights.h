/* Carrying a source's networks by copying their weights. */
#ifndef RLC_AGENT_TRANSFER_WEIGHTS_H
#define RLC_AGENT_TRANSFER_WEIGHTS_H

#include "agent/transfer/maps.h"
#include "learner/learner.h"

/* Copies a policy with the same head and body. */
void rlc_carry_policy(rlc_learner *to, const rlc_learner *from, const rlc_space_maps *maps);

/* Copies each other network that has a like one in the source. Returns whether all that predict values had one. */
bool rlc_carry_critics(rlc_learner *to, const rlc_learner *from, const rlc_space_maps *maps);

#endif
