/* Where each input and output of an agent lay in the source that it takes over from. A new one has -1. */
#ifndef RLC_AGENT_TRANSFER_MAPS_H
#define RLC_AGENT_TRANSFER_MAPS_H

#include "policy/encoder.h"

typedef struct rlc_space_maps {
    const rlc_encoder *to, *from;
    int32_t *inputs;  /* the observation's values, then the extra features */
    int32_t *outputs; /* the options, then the continuous values */
    int32_t lists[RLC_MAX_LISTS];
    bool same_rows;   /* nothing is new, gone or moved, and the bounds are the same */
    bool same_bounds; /* of the continuous values that both have */

    /* These follow from the above. */
    int32_t *values;   /* the continuous ones alone */
    int32_t *head;     /* `outputs` as the first head's weights have them; see rlc_head_outputs_of() */
    int32_t *channels; /* of a torso's stacked image */
    int32_t *features; /* a network's plain inputs, then the continuous values that a critic can have after them */
} rlc_space_maps;

/* Takes the host's maps, which can be NULL, and fails if they make no sense. Free them even then. */
rlcore_status rlc_space_maps_init(rlc_space_maps *self, const rlcore_context *context, const rlc_encoder *to,
                                  const rlc_encoder *from, const int32_t *inputs, const int32_t *outputs);
void rlc_space_maps_free(const rlc_space_maps *self, const rlcore_context *context);

/* The source's number for a float that the agent's normaliser covers, or -1. */
int32_t rlc_map_normalised(const rlc_space_maps *self, int32_t index);

/* Writes the agent's row for one of the source's. New inputs are 0, and new options are forbidden. */
void rlc_map_observation(const rlc_space_maps *self, const void *row, void *mapped);

/* The same for an action that is not scaled. A new choice is drawn, and a new value is 0. Returns false if the agent
 * lacks an option that was taken. */
bool rlc_map_action(const rlc_space_maps *self, const float *action, rlc_random *random, float *mapped);

#endif
