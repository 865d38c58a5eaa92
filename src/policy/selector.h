/* The action selector. Acting, as agents, actors and policies share it: a network, and each slot's frames, memory and
 * random stream.
 *
 * It comes in two stages, so that a failed call changes nothing: evaluate all the rows, then choose. Threads take a
 * stretch of the rows each. */
#ifndef RLC_POLICY_SELECTOR_H
#define RLC_POLICY_SELECTOR_H

#include "nn/inference.h"
#include "policy/head.h"

#include <stdalign.h>

/* What one thread needs. */
typedef struct rlc_selector_lane {
    alignas(RLC_ALIGNMENT) rlc_inference inference;
    rlcore_tape *tape; /* NULL where `inference` suits the network */
    rlc_softmax softmax;
    float *masks; /* [chunk, options], with entity choices */
    rlcore_status status;
    int32_t bad_row; /* the first with an output that is not finite, or -1 */
} rlc_selector_lane;

typedef struct rlc_selector {
    const rlcore_context *context;
    const rlc_encoder *encoder;
    rlcore_network *network;
    rlc_head head;
    rlc_selector_lane *lanes;
    int32_t lane_count, least_share; /* the latter in rows */
    int32_t slots;
    int32_t capacity;    /* rows in one evaluation: `slots` or more */
    int32_t chunk;       /* rows in one pass through the network */
    int32_t width;       /* of a row of outputs */
    int32_t memory_size; /* floats per slot */

    /* Per slot. */
    rlc_random *random;
    int32_t *frames_held;
    char *frames; /* the frame_stack - 1 previous observation rows, oldest first */
    float *memory, *drift;
    rlc_held_option *held;
    bool *listed; /* scratch for finding a slot named twice */

    /* Per row of the latest call. */
    float *outputs, *next_memory;
    float *decisions; /* see decision.h */
} rlc_selector;

/* Keeps `encoder` and `network`, and uses the context's threads if it `can_wait` for them. Safe while measuring. */
rlcore_status rlc_selector_init(rlc_selector *selector, const rlcore_context *context, const rlc_encoder *encoder,
                                rlcore_network *network, rlc_head head, int32_t slots, bool can_wait);
void rlc_selector_free(rlc_selector *selector);

/* Gives slot n the stream first_stream + n. */
void rlc_selector_seed(rlc_selector *selector, uint64_t seed, uint64_t first_stream);

static inline int32_t rlc_slot_at(const int32_t *slots, int32_t index)
{
    return slots ? slots[index] : index;
}

static inline const void *rlc_row_at(const rlc_spaces *spaces, const void *rows, int32_t index)
{
    return (const char *)rows + (int64_t)index * spaces->row_bytes;
}

/* Fails unless the call names existing slots, each once. */
rlcore_status rlc_selector_check_slots(rlc_selector *selector, int32_t count, const int32_t *slots);
rlcore_status rlc_check_observations(const rlc_spaces *spaces, int32_t count, const int32_t *slots,
                                     const void *observations);
rlcore_status rlc_check_final_observation(const rlc_spaces *spaces, const void *rows, int32_t row, int32_t slot);

/* Up to `capacity` rows. A selector without memory, frames or sampling keeps nothing per slot, and takes any. */
typedef struct rlc_acting {
    int32_t count;
    const int32_t *slots;
    const void *observations;
    rlc_exploration exploration;
    float *actions; /* receives them in the host's units */
    float *scores;  /* can be NULL */
} rlc_acting;

/* Chooses each row's action and moves its slot on. Fails if an output is not finite. */
rlcore_status rlc_selector_act(rlc_selector *selector, const rlc_acting *call);

/* The same where a teacher has chosen `actions`. It reads only the call's count, slots and observations. */
rlcore_status rlc_selector_follow(rlc_selector *selector, const rlc_acting *call, const float *actions);

/* rlc_selector_act() for one row of plain floats and its best action, as most shipped policies are asked. Returns
 * false, with nothing changed, for any other row or network and for any fault; rlc_selector_act() then deals with it.
 */
bool rlc_selector_take_best(rlc_selector *selector, const void *observation, float *action);

/* The head's outputs for one row in slot 0, which does not move on. They last until the next call. */
const float *rlc_selector_peek(rlc_selector *selector, const void *observation);

void rlc_selector_reset(rlc_selector *selector, int32_t slot);

/* Copies the weights that both networks have, and the normaliser. */
void rlc_selector_copy_weights(const rlc_selector *to, const rlc_selector *from);

void rlc_selector_visit(rlc_selector *selector, rlc_visitor *visitor);

#endif
