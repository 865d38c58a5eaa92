#include "policy/behaviour.h"

const rlc_setting rlc_input_table[] = {
    RLC_SETTING(rlc_behaviour_settings, frame_stack, RLC_INTEGER, "1", 1, RLC_MAX_FRAME_STACK,
                "Latest observations that the network sees together", .needs = "observation_shape!="),
    RLC_SETTING(rlc_behaviour_settings, normalise_observations, RLC_SWITCH, "true", 0, 0,
                "Standardise float inputs by their running mean and deviation, clipped at 10"),
    RLC_SETTING(rlc_behaviour_settings, entity_width, RLC_INTEGER, "32", RLC_LANES, 1024,
                "The width of the two layers that the entries of a list share",
                .needs = "entities!=", .before = RLC_ANY_VALUE),
    RLC_SETTING(rlc_behaviour_settings, entity_attention, RLC_INTEGER, "0", 0, 64,
                "Heads of self-attention among the entries of a list, before they are pooled; 0 for none",
                .needs = "entities!=", .before = RLC_ANY_VALUE),
    {0},
};

const rlc_setting rlc_dueling_table[] = {
    RLC_SETTING(rlc_behaviour_settings, dueling, RLC_SWITCH, "false", 0, 0,
                "Predict Q as a state value plus each action's advantage"),
    {0},
};

/* clang-format off */
const char *const rlc_network_keys[RLC_NETWORK_KEYS] = {
    "observation_shape", "observation_type", "extra_features", "discrete_actions", "action_low", "action_high",
    "action_mask", "entities", "entity_choices", "critic_features", "critic_lists", "frame_stack", "torso", "hidden",
    "activation", "leaky_slope", "layer_norm", "lstm_size", "dueling", "entity_width", "entity_attention"};
/* clang-format on */

rlcore_status rlc_check_same_settings(const rlcore_config *theirs, const char *their_name, const rlcore_config *ours,
                                      const char *our_name, int32_t first, int32_t count)
{
    for (const char *const *key = rlc_network_keys + first; key < rlc_network_keys + first + count; key++) {
        if (!rlc_config_has(ours, *key)) continue;
        char our_text[RLCORE_TEXT_CAPACITY], their_text[RLCORE_TEXT_CAPACITY];
        RLC_TRY(rlcore_config_get(ours, *key, our_text, sizeof our_text));
        RLC_TRY(rlcore_config_get(theirs, *key, their_text, sizeof their_text));
        if (!rlc_same_name(our_text, their_text))
            return rlc_fail(RLCORE_ERROR_ARGUMENT, "%s is \"%.200s\" in %s, but \"%.200s\" in %s", *key, their_text,
                            their_name, our_text, our_name);
    }
    return RLCORE_OK;
}
