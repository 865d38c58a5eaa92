/* The layers that read lists of entities, and those that choose among their entries. */
#ifndef RLC_NN_ENTITY_LAYERS_H
#define RLC_NN_ENTITY_LAYERS_H

#include "nn/layout.h"

/* For each list, the encoder that its entries share. The pooled results join the torso's output. */
rlcore_status rlc_add_entity_encoders(rlcore_network *network);

/* After the heads, which read `inputs` features: for each entity choice, the query that scores its list. */
rlcore_status rlc_add_entity_scorers(rlcore_network *network, int32_t inputs);

#endif
