/* The first values of a parameter. */
#ifndef RLC_NN_INITIALISER_H
#define RLC_NN_INITIALISER_H

#include "nn/spec.h"

typedef enum rlc_role {
    RLC_ROLE_WEIGHT,
    RLC_ROLE_HEAD_WEIGHT,
    RLC_ROLE_BIAS,
    RLC_ROLE_GATE_BIAS,
    RLC_ROLE_CONSTANT
} rlc_role;

/* What an initialiser needs to know about a parameter. */
typedef struct rlc_start {
    rlc_role role;
    int32_t fan_in;
    float gain; /* of a weight; for a constant, its value */
} rlc_start;

/* Fails if drawing a weight of this size would take minutes. */
rlcore_status rlc_initialiser_check(rlc_initialiser initialiser, int32_t rows, int32_t columns);

/* Fills `tensor`, leaving its padding alone. Fails only for want of scratch memory. */
rlcore_status rlc_initialise(const rlcore_context *context, rlc_initialiser initialiser, const rlc_start *start,
                             rlc_random *random, rlcore_tensor *tensor);

#endif
