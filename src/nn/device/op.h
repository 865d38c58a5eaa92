/* All of a network's layers on a device, as one op on a tape. */
#ifndef RLC_NN_DEVICE_OP_H
#define RLC_NN_DEVICE_OP_H

#include "nn/layout.h"

/* Returns the next layer's input. `parameters` are the network's own or its frozen ones. Images get no gradient. */
rlcore_tensor *rlc_op_on_device(rlcore_tape *tape, const rlcore_network *network, rlcore_tensor *parameters,
                                const rlc_network_input *input);

#endif
