/* A network can keep its torso and dense layers on a device. An LSTM's recurrence and the heads stay on the CPU.
 *
 * Those layers come first, so their parameters are the start of each flat array. */
#ifndef RLC_NN_DEVICE_PLACEMENT_H
#define RLC_NN_DEVICE_PLACEMENT_H

#include "nn/network.h"

/* Their share of rlc_network_work(); 0 if it has none. */
int64_t rlc_network_device_work(const rlcore_network *network);

/* Moves them to `device`, which it keeps. From then on its tapes need a device too. Safe while measuring. */
rlcore_status rlc_network_place(rlcore_network *network, rlc_device *device);

/* Floats of the device's memory that a row takes in a pass, roughly. */
int64_t rlc_network_device_floats(const rlcore_network *network);

#endif
