/* What an agent sees and does: the settings that describe it, and the row layouts that follow from them. */
#ifndef RLC_BASE_SPACES_H
#define RLC_BASE_SPACES_H

#include "base/maths.h"
#include "base/setting.h"
#include "base/spaces/lists.h"

#define RLC_MAX_FRAME_STACK 32
#define RLC_MAX_PLAYERS 8
#define RLC_MAX_ACTION_SIZE (RLC_MAX_INTEGERS + RLC_MAX_NUMBERS)

enum { RLC_OBSERVATION_FLOAT, RLC_OBSERVATION_BYTE };

typedef struct rlc_space_settings {
    rlc_integers observation_shape;
    int32_t observation_type, extra_features;
    char entities[RLC_SETTING_TEXT_CAPACITY];
    int32_t critic_features, critic_lists;
    rlc_integers discrete_actions, entity_choices;
    rlc_numbers action_low, action_high;
    bool action_mask;
} rlc_space_settings;

extern const rlc_setting rlc_space_table[];

typedef struct rlc_spaces {
    const rlc_space_settings *settings;
    bool bytes;                /* whether the observation's values are bytes */
    bool masked;               /* whether a row can forbid options, by its mask or by a list's count */
    int32_t observation_count; /* values in the observation itself */
    int32_t extras_offset, lists_offset, mask_offset, row_bytes;
    int32_t choices;        /* discrete choices in an action */
    int32_t options;        /* the sum of their sizes */
    int32_t continuous;     /* continuous values in an action */
    int32_t action_size;    /* choices + continuous */
    int32_t entity_choices; /* choices among a list's entries */
    rlc_lists lists;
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

/* The same for an action that was taken on an observation row. */
rlcore_status rlc_spaces_check_action_on(const rlc_spaces *spaces, const void *row, const float *action,
                                         const char *owner, int32_t number);

/* Copies an observation row but for what lies past each list's count. The second writes zeros there, for a row that is
 * kept: whatever the host left must reach no file. */
void rlc_spaces_copy_present(const rlc_spaces *spaces, void *to, const void *from);
void rlc_spaces_copy_row(const rlc_spaces *spaces, void *to, const void *from);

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

/* The mask that the host wrote in a row, or NULL if there is none. It knows nothing of lists. */
static inline const float *rlc_spaces_host_mask(const rlc_spaces *spaces, const void *row)
{
    return spaces->settings->action_mask ? (const void *)((const char *)row + spaces->mask_offset) : NULL;
}

/* The list whose entries are a choice's last options, or -1. */
static inline int32_t rlc_spaces_list_of(const rlc_spaces *spaces, int32_t choice)
{
    return spaces->settings->entity_choices.count ? spaces->settings->entity_choices.at[choice] : -1;
}

/* A choice's options before any that are entries. */
static inline int32_t rlc_spaces_plain_options(const rlc_spaces *spaces, int32_t choice)
{
    const int32_t list = rlc_spaces_list_of(spaces, choice);
    return spaces->settings->discrete_actions.at[choice] - (list < 0 ? 0 : spaces->lists.at[list].room);
}

/* Those, and the entries that the row has. With none at all, the choice is 0 and means nothing. */
static inline int32_t rlc_spaces_options_present(const rlc_spaces *spaces, const void *row, int32_t choice)
{
    const int32_t list = rlc_spaces_list_of(spaces, choice);
    return rlc_spaces_plain_options(spaces, choice) + (list < 0 ? 0 : rlc_list_count(&spaces->lists.at[list], row));
}

/* `first` is the number of options that the earlier choices have. */
static inline bool rlc_spaces_allows(const rlc_spaces *spaces, const void *row, int32_t choice, int32_t first,
                                     int32_t option)
{
    const int32_t present = rlc_spaces_options_present(spaces, row, choice);
    const float *mask = rlc_spaces_host_mask(spaces, row);
    return present ? option < present && (!mask || mask[first + option] != 0) : option == 0;
}

/* Writes that for every option, as 1 or 0. */
void rlc_spaces_write_mask(const rlc_spaces *spaces, const void *row, float *mask);

#endif
