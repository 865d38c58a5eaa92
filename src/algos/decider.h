/* Acting, as agents, actors and policies share it: a network, and each slot's frames, memory and random stream.
 *
 * It comes in two stages, so that a failed call changes nothing: evaluate all the rows, then commit them one by one. */
#ifndef RLC_ALGOS_DECIDER_H
#define RLC_ALGOS_DECIDER_H

#include "algos/head.h"
#include "nn/inference.h"

typedef struct rlc_decider {
    const rlcore_context *context;
    const rlc_encoder *encoder;
    rlcore_network *network;
    rlc_head head;
    rlcore_tape *tape; /* NULL where `inference` suits the network */
    rlc_inference inference;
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
    bool *listed; /* scratch for finding a slot named twice */

    /* Per row of the latest evaluation. */
    float *outputs, *next_memory;

    /* Of the latest commit: the action before scaling and clipping, its log-probability, and the memory before it. */
    float *decision;
} rlc_decider;

/* Keeps `encoder` and `network`. Safe while measuring. */
rlcore_status rlc_decider_init(rlc_decider *decider, const rlcore_context *context, const rlc_encoder *encoder,
                               rlcore_network *network, rlc_head head, int32_t slots);
void rlc_decider_free(rlc_decider *decider);

/* Gives slot n the stream first_stream + n. */
void rlc_decider_seed(rlc_decider *decider, uint64_t seed, uint64_t first_stream);

static inline int32_t rlc_slot_at(const int32_t *slots, int32_t index)
{
    return slots ? slots[index] : index;
}

static inline const void *rlc_row_at(const rlc_spaces *spaces, const void *rows, int32_t index)
{
    return (const char *)rows + (int64_t)index * spaces->row_bytes;
}

/* Fails unless the call names existing slots, each once. */
rlcore_status rlc_decider_check_slots(rlc_decider *decider, int32_t count, const int32_t *slots);
rlcore_status rlc_check_observations(const rlc_spaces *spaces, int32_t count, const void *observations);

/* Runs the network on up to `capacity` rows. Fails if an output is not finite. */
rlcore_status rlc_decider_evaluate(rlc_decider *decider, int32_t count, const int32_t *slots, const void *observations);

/* Chooses the action of evaluated row `index`, in the host's units, and moves its slot on. `scores` can be NULL.
 * A decider without memory, frames or sampling keeps nothing per slot, and takes any `slot`. */
void rlc_decider_commit(rlc_decider *decider, int32_t index, int32_t slot, const void *observation,
                        const rlc_exploration *exploration, float *action, float *scores);

/* Both stages at once for one row of plain floats and its best action, as most shipped policies are asked. Returns
 * false, with nothing changed, for any other row or network and for any fault; the two stages then deal with it. */
bool rlc_decider_take_best(rlc_decider *decider, const void *observation, float *action);

void rlc_decider_reset(rlc_decider *decider, int32_t slot);

void rlc_decider_visit(rlc_decider *decider, rlc_visitor *visitor);

#endif
