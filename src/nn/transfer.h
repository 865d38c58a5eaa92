#ifndef RLC_NN_TRANSFER_H
#define RLC_NN_TRANSFER_H

#include "nn/network.h"

/* Copies every parameter that both networks have under one name. They must have the same input and body. */
void rlc_network_copy_shared(rlcore_network *to, const rlcore_network *from);

/* For each of a network's inputs and outputs, the number that it has in another, or -1 for a new one. A NULL map leaves
 * them in their places, but a network with lists needs theirs. */
typedef struct rlc_graft {
    const int32_t *channels, *features, *heads[RLC_MAX_HEADS], *free, *lists;
} rlc_graft;

/* Copies the weights of a network with the same body. New inputs and outputs get zeros, and so does a head that `from`
 * lacks. New entries of the free row stay as they are. */
void rlc_network_graft(rlcore_network *to, const rlcore_network *from, const rlc_graft *graft);

#define RLC_NEW_OUTPUT_MARGIN 1e-3F

/* Among `count` outputs of the first head, gives each that `map` calls new the mean of the others, less a little. So
 * it is never the highest. */
void rlc_network_average_new_outputs(rlcore_network *network, const int32_t *map, int32_t first, int32_t count);

/* Adds to the biases of some outputs of the first head. */
void rlc_network_shift_outputs(rlcore_network *network, int32_t first, int32_t count, float shift);

/* Makes the head of that name give factor x + shift in place of x. */
void rlc_network_rescale_head(rlcore_network *network, const char *head, double factor, double shift);

#endif
