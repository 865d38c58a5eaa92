/* A network: an optional image torso, dense layers, an optional LSTM, and up to two linear heads. */
#ifndef RLC_NN_NETWORK_H
#define RLC_NN_NETWORK_H

#include "nn/spec.h"

/* Allocates a network of zeros; safe while measuring. Destroy it with rlcore_network_destroy(). */
rlcore_status rlc_network_create(const rlcore_context *context, const rlc_network_spec *spec, rlcore_network **out);

/* A network that reads the same weights, and has gradients of its own for another thread to write. `last` is a
 * trainable network or its latest shard. Destroy them together. */
rlcore_status rlc_network_add_shard(rlcore_network *last, rlcore_network **out);

/* Draws the first weights. Fails only for want of scratch memory. */
rlcore_status rlc_network_initialise(rlcore_network *network, rlc_random *random);

/* The weights get gradients if the network is trainable and not `frozen`. Inputs that need them always do. */
rlc_network_output rlc_network_forward(rlcore_network *network, rlcore_tape *tape, const rlc_network_input *input,
                                       bool frozen);

const rlc_network_spec *rlc_network_spec_of(const rlcore_network *network);
rlc_parameters *rlc_network_parameters(rlcore_network *network);

/* Multiply-adds in one row's forward pass. */
int64_t rlc_network_work(const rlcore_network *network);

/* The same with every list full. */
int64_t rlc_network_most_work(const rlcore_network *network);

/* The device that has its first layers, or NULL; see device/placement.h. */
rlc_device *rlc_network_device(const rlcore_network *network);

/* Brings the host's copy of its weights up to date, if it has a device. That comes before any use of them but a forward
 * pass, an optimizer's step or rlc_visit_network(). */
rlcore_status rlc_network_fetch(const rlcore_network *network);

/* The Euclidean norm of all weights. */
double rlc_network_norm(const rlcore_network *network);

/* Fails unless `target` is another network of the same shape. */
rlcore_status rlc_network_check_target(const rlcore_network *target, const rlcore_network *source);

/* target = (1 - tau) target + tau source, for networks of the same shape. tau = 1 is an exact copy. */
void rlc_network_blend(rlcore_network *target, const rlcore_network *source, float tau);

/* Makes the network read its weights from `values`, laid out like its own parameters and followed by RLC_LANES
 * readable floats. The caller keeps `values` alive. It takes time in the number of layers only. */
void rlc_network_bind(rlcore_network *network, float *values);

/* Visits, unpadded and in PyTorch's layouts, each parameter's part of `flat`: any array laid out like the parameters,
 * such as the values, the gradients or an optimizer's moments. Names are like "hidden.0.weight" and "<head>.bias". */
void rlc_network_visit(const rlcore_network *network, float *flat, rlc_visitor *visitor);

/* Visits its weights under a name. */
void rlc_visit_network(rlcore_network *network, const char *name, rlc_visitor *visitor);

#endif
