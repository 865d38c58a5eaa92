/* Turns what scripts return into the library's rows, and its actions into arrays. */
#ifndef BRAIN_ROWS_H
#define BRAIN_ROWS_H

#include "brain/character.h"

#include <rlcore/rlcore.h>

enum { MAX_LISTS = 8 };

typedef struct rows {
    const char *origin; /* where the sizes came from, for messages */
    int32_t observation_size, list_count, mask_size, row_size, choice_count, action_size;
    struct {
        int32_t room, width;
    } lists[MAX_LISTS];
    float *observations, *actions; /* each slot's latest; NULL until the sizes are known */
    float *batch_observations, *batch_actions;
    int32_t *batch_slots;
} rows;

/* Takes the sizes from an agent's or a policy's settings. Returns NULL, or why it cannot. */
const char *rows_open(rows *self, const rlcore_config *config, int32_t slot_count, const char *origin);
void rows_close(rows *self);

float *rows_observation(const rows *self, int32_t slot);
float *rows_action(const rows *self, int32_t slot);

/* Those below log any mistake, and return false for it. They also do if the character left its seat meanwhile. */

/* Counts the numbers in its observation, which can be none if it has lists. */
bool rows_measure(character *const *seated, int64_t *count);
/* Asks its script for everything in its slot's row, which stays as it was on failure. */
bool rows_observe(rows *self, character *const *seated);
/* `source` starts the message, as in "_demonstrate() returned". */
bool rows_read_action(const rows *self, character *owner, const gd_value *value, mistake kind, const char *source,
                      float *action);

gd_value *rows_action_array(const rows *self, int32_t slot);

#endif
