/* Whether a learner or an actor computes on a device. Choosing is safe while measuring. */
#ifndef RLC_LEARNER_DEVICE_CHOICE_H
#define RLC_LEARNER_DEVICE_CHOICE_H

#include "learner/learner.h"

/* Opens the learner's queues, and moves its networks and optimizers there, if its context says so. */
rlcore_status rlc_learner_choose_device(rlc_learner *learner);

/* The same for an actor's network. It stays on the CPU, with `out` NULL, unless one pass over its slots gains. */
rlcore_status rlc_actor_choose_device(const rlcore_context *context, rlcore_network *network, int32_t slots,
                                      rlc_device **out);

#endif
