#ifndef RLC_NN_DEVICE_CHECK_H
#define RLC_NN_DEVICE_CHECK_H

#include "tensor/device/device.h"

/* Runs one small pass with every kind of layer, forward and backward, and fails if it differs from the CPU's. */
rlcore_status rlc_device_check(rlc_device *device);

#endif
