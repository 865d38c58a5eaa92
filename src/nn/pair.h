#ifndef RLC_NN_PAIR_H
#define RLC_NN_PAIR_H

#include "nn/network.h"

typedef struct rlc_network_call {
    rlcore_network *network;
    const rlc_network_input *input;
    bool frozen;
    rlc_network_output output; /* receives the result */
} rlc_network_call;

/* rlc_network_forward() for two networks without an LSTM, on two threads if the tape's context has them. They can be
 * the same one if it is frozen in both calls. */
void rlc_network_forward_pair(rlcore_tape *tape, rlc_network_call *calls);

#endif
