#ifndef RLC_NN_TRANSFER_H
#define RLC_NN_TRANSFER_H

#include "nn/network.h"

/* Copies every parameter that both networks have under one name. They must have the same input and body. */
void rlc_network_copy_shared(rlcore_network *to, const rlcore_network *from);

#endif
