#ifndef RLC_LEARNER_DEVICE_SIZING_H
#define RLC_LEARNER_DEVICE_SIZING_H

#include "learner/learner.h"

/* Widens the CPU's default chunk for a device, which does best with a whole update at once. It needs a dry run. */
rlcore_status rlc_widen_chunks_for_device(rlc_learner *learner);

#endif
