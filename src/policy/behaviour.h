/* The settings that acting depends on. Agents and policies both start with them. */
#ifndef RLC_POLICY_BEHAVIOUR_H
#define RLC_POLICY_BEHAVIOUR_H

#include "base/config.h"
#include "base/spaces.h"
#include "nn/network.h"

#define RLC_MAX_SLOTS 65536

typedef struct rlc_behaviour_settings {
    rlc_space_settings spaces;
    rlc_body_settings body;
    int32_t frame_stack, entity_width, entity_attention;
    bool normalise_observations;
    bool dueling;
} rlc_behaviour_settings;

extern const rlc_setting rlc_input_table[], rlc_dueling_table[];

/* The tables of an rlc_behaviour_settings at the start of a struct. */
/* clang-format off */
#define RLC_BEHAVIOUR_TABLES                                     \
    {rlc_space_table, offsetof(rlc_behaviour_settings, spaces)}, \
    {rlc_input_table, 0},                                        \
    {rlc_body_table, offsetof(rlc_behaviour_settings, body)}
/* clang-format on */

/* Weights mean the same in two networks that agree in these settings. Messages hold them in this order, and the
 * spaces come first. */
#define RLC_NETWORK_KEYS 21
#define RLC_SPACE_KEYS 11
extern const char *const rlc_network_keys[RLC_NETWORK_KEYS];

/* Fails, with the difference, unless two configs agree in `count` of those from `first` on. The names are for that
 * message, as in "the policy". */
rlcore_status rlc_check_same_settings(const rlcore_config *theirs, const char *their_name, const rlcore_config *ours,
                                      const char *our_name, int32_t first, int32_t count);

#endif
