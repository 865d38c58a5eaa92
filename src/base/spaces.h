/* What an agent sees and does: the settings that describe it, and the row layouts that follow from them. */
#ifndef RLC_BASE_SPACES_H
#define RLC_BASE_SPACES_H

#include "base/maths.h"
#include "base/setting.h"

#define RLC_MAX_FRAME_STACK 32
#define RLC_MAX_PLAYERS 8
#define RLC_MAX_ACTION_SIZE (RLC_MAX_INTEGERS + RLC_MAX_NUMBERS)

enum { RLC_OBSERVATION_FLOAT, RLC_OBSERVATION_BYTE };

typedef struct rlc_space_settings {
    rlc_integers observation_shape;
    int32_t observation_type, extra_features;
    rlc_integers discrete_actions;
    rlc_numbers action_low, action_high;
    bool action_mask;
} rlc_space_settings;

extern const rlc_setting rlc_space_table[];

typedef struct rlc_spaces {
    const rlc_space_settings *settings;
    bool bytes;                /* whether the observation's values are bytes */
    int32_t observation_count; /* values in the observation itself */
    int32_t extras_offset, mask_offset, row_bytes;
    int32_t choices;     /* discrete choices in an action */
    int32_t options;     /* the sum of their sizes */
    int32_t continuous;  /* continuous values in an action */
    int32_t action_size; /* choices + continuous */
} rlc_spaces;

/* Checks the settings against each other and derives the layouts. Keeps the pointer. */
rlcore_status rlc_spaces_init(rlc_spaces *spaces, const rlc_space_settings *settings);

/* Fails unless every float in an observation row is finite and its mask leaves each choice an option.
 * `name` and `index` identify the row in the message. */
rlcore_status rlc_spaces_check_row(const rlc_spaces *spaces, const void *row, const char *name, int32_t index);

/* The same for an episode's last observation. Nobody acts on that, so its mask may be empty. */
rlcore_status rlc_spaces_check_final_row(const rlc_spaces *spaces, const void *row, const char *name, int32_t index);

/* Fails unless an action row in the host's units is one that `mask`, which can be NULL, and the bounds allow.
 * `owner` and `number`, such as "slot" and 3, identify it in the message. */
rlcore_status rlc_spaces_check_action(const rlc_spaces *spaces, const float *mask, const float *action,
                                      const char *owner, int32_t number);

/* From continuous values between -1 and 1 to the host's units, and back. */
static inline void rlc_spaces_scale_action(const rlc_spaces *spaces, const float *chosen, float *action)
{
    for (int32_t i = 0; i < spaces->choices; i++) *action++ = *chosen++;
    for (int32_t i = 0; i < spaces->continuous; i++) {
        const double low = spaces->settings->action_low.at[i], high = spaces->settings->action_high.at[i];
        const float scaled = (float)(0.5 * ((low + high) + (high - low) * chosen[i]));
        action[i] = scaled > low ? rlc_clamp(scaled, (float)low, (float)high) : (float)low;
    }
}
void rlc_spaces_unscale_action(const rlc_spaces *spaces, const float *action, float *unscaled);

/* Hands the sizes of the two rows to a caller. */
rlcore_status rlc_spaces_row_sizes(const rlc_spaces *spaces, int32_t *observation_bytes, int32_t *action_floats);

/* The row's mask, or NULL if there is none. */
static inline const float *rlc_spaces_mask(const rlc_spaces *spaces, const void *row)
{
    return spaces->settings->action_mask ? (const void *)((const char *)row + spaces->mask_offset) : NULL;
}

#endif
