#include "base/spaces.h"

#include <string.h>

enum { MAX_OBSERVATION = 1 << 24, MAX_OPTIONS = 1 << 20 };

static const char *const observation_types[] = {"float", "byte", NULL};

static rlcore_status check_entities(const char *text)
{
    rlc_lists lists;
    return rlc_lists_parse(text, 0, &lists);
}

#define SETTING(...) RLC_SETTING(rlc_space_settings, __VA_ARGS__)
const rlc_setting rlc_space_table[] = {
    SETTING(observation_shape, RLC_INTEGERS, "", 1, MAX_OBSERVATION,
            "Size of an observation, such as 4, or channels,height,width for an image"),
    SETTING(observation_type, RLC_CHOICE, "float", 0, 0, "How observations are handed over; bytes are divided by 255",
            .choices = observation_types),
    SETTING(extra_features, RLC_INTEGER, "0", 0, 1 << 20, "Floats that follow the observation, such as a speed"),
    SETTING(entities, RLC_TEXT, "", 0, 0,
            "Lists that follow those, such as 24x3 or 20x4,8x2: for each, its most entries and the floats in one",
            .check = check_entities, .drops_blanks = true, .before = ""),
    SETTING(critic_features, RLC_INTEGER, "0", 0, 1 << 20, "How many of the last extra_features only a critic sees",
            .before = "0"),
    SETTING(critic_lists, RLC_INTEGER, "0", 0, RLC_MAX_LISTS, "How many of the last lists only a critic sees",
            .before = "0"),
    SETTING(discrete_actions, RLC_INTEGERS, "", 1, MAX_OPTIONS, "Number of options of each discrete choice"),
    SETTING(entity_choices, RLC_INTEGERS, "", -1, RLC_MAX_LISTS - 1,
            "For each discrete choice, the list whose entries are its last options, or -1", .before = ""),
    SETTING(action_low, RLC_NUMBERS, "", -1e30, 1e30, "Lower bound of each continuous action value"),
    SETTING(action_high, RLC_NUMBERS, "", -1e30, 1e30,
            "Upper bound of each continuous action value; equal bounds make it constant"),
    SETTING(action_mask, RLC_SWITCH, "false", 0, 0, "Each observation row ends with a float per option: 1 if allowed"),
    {0},
};

static rlcore_status init_actions(rlc_spaces *spaces, const rlc_space_settings *settings)
{
    const rlc_numbers *low = &settings->action_low, *high = &settings->action_high;
    if (low->count != high->count)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "action_low has %d values and action_high has %d, but they must match",
                        low->count, high->count);
    for (int32_t i = 0; i < low->count; i++)
        if (low->at[i] > high->at[i])
            return rlc_fail(RLCORE_ERROR_ARGUMENT, "action_low[%d] is %s, but must not be above action_high[%d], %s", i,
                            rlc_float_text(low->at[i]).text, i, rlc_float_text(high->at[i]).text);
    spaces->choices = settings->discrete_actions.count;
    spaces->continuous = low->count;
    spaces->action_size = spaces->choices + spaces->continuous;
    for (int32_t i = 0; i < spaces->choices; i++) spaces->options += settings->discrete_actions.at[i];
    if (!spaces->action_size)
        return rlc_fail(RLCORE_ERROR_ARGUMENT,
                        "no actions are set: set discrete_actions, or action_low and action_high");
    if (settings->action_mask && !spaces->choices)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "action_mask is true, but there are no discrete_actions to mask");
    return rlc_check_integer("the sum of discrete_actions", spaces->options, 0, MAX_OPTIONS);
}

static rlcore_status check_entity_choices(rlc_spaces *spaces, const rlc_space_settings *settings)
{
    const rlc_integers *chosen = &settings->entity_choices;
    if (chosen->count && chosen->count != spaces->choices)
        return rlc_fail(RLCORE_ERROR_ARGUMENT,
                        "entity_choices has %d values and discrete_actions has %d, but they must match", chosen->count,
                        spaces->choices);
    const int32_t seen = spaces->lists.count - settings->critic_lists;
    for (int32_t i = 0; i < chosen->count; i++) {
        if (chosen->at[i] < 0) continue;
        if (chosen->at[i] >= seen)
            return rlc_fail(RLCORE_ERROR_ARGUMENT,
                            "entity_choices[%d] is list %d, but the policy sees %d lists, counted from 0; see the "
                            "setting entities",
                            i, chosen->at[i], seen);
        if (rlc_spaces_plain_options(spaces, i) < 0)
            return rlc_fail(
                RLCORE_ERROR_ARGUMENT,
                "discrete_actions[%d] is %d, but must be at least %d, the room of the list that it chooses from", i,
                settings->discrete_actions.at[i], spaces->lists.at[chosen->at[i]].room);
        spaces->entity_choices++;
    }
    return rlc_check_integer("the number of entity_choices other than -1", spaces->entity_choices, 0, RLC_MAX_LISTS);
}

static rlcore_status init_lists(rlc_spaces *spaces, const rlc_space_settings *settings)
{
    rlc_lists *lists = &spaces->lists;
    RLC_TRY(rlc_lists_parse(settings->entities, spaces->lists_offset / 4, lists));
    spaces->mask_offset = lists->count ? 4 * rlc_list_end(&lists->at[lists->count - 1]) : spaces->lists_offset;
    if (settings->critic_features > settings->extra_features)
        return rlc_fail(RLCORE_ERROR_ARGUMENT,
                        "critic_features is %d, but they are among the extra_features, which is %d",
                        settings->critic_features, settings->extra_features);
    if (settings->critic_lists > lists->count)
        return rlc_fail(RLCORE_ERROR_ARGUMENT,
                        "critic_lists is %d, but they are among the entities, which has %d lists",
                        settings->critic_lists, lists->count);
    if (!spaces->observation_count && settings->critic_lists == lists->count)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "observation_shape is not set; give a size such as \"4\"");
    return check_entity_choices(spaces, settings);
}

rlcore_status rlc_spaces_init(rlc_spaces *spaces, const rlc_space_settings *settings)
{
    *spaces = (rlc_spaces){.settings = settings, .bytes = settings->observation_type == RLC_OBSERVATION_BYTE};
    if (!settings->observation_shape.count && !*settings->entities)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "observation_shape is not set; give a size such as \"4\"");
    int64_t count = settings->observation_shape.count > 0;
    for (int32_t i = 0; i < settings->observation_shape.count; i++) {
        count *= settings->observation_shape.at[i];
        RLC_TRY(rlc_check_integer("the product of observation_shape", count, 1, MAX_OBSERVATION));
    }
    RLC_TRY(init_actions(spaces, settings));
    spaces->observation_count = (int32_t)count;
    spaces->extras_offset = (int32_t)(spaces->bytes ? rlc_round_up(count, 4) : 4 * count);
    spaces->lists_offset = spaces->extras_offset + 4 * settings->extra_features;
    RLC_TRY(init_lists(spaces, settings));
    spaces->masked = settings->action_mask || spaces->entity_choices;
    spaces->row_bytes = spaces->mask_offset + (settings->action_mask ? 4 * spaces->options : 0);
    return RLCORE_OK;
}

void rlc_spaces_copy_present(const rlc_spaces *spaces, void *to, const void *from)
{
    memcpy(to, from, (size_t)spaces->lists_offset);
    for (const rlc_list *list = spaces->lists.at; list < spaces->lists.at + spaces->lists.count; list++)
        rlc_list_copy(list, to, list, from);
    memcpy((char *)to + spaces->mask_offset, (const char *)from + spaces->mask_offset,
           (size_t)(spaces->row_bytes - spaces->mask_offset));
}

void rlc_spaces_copy_row(const rlc_spaces *spaces, void *to, const void *from)
{
    rlc_spaces_copy_present(spaces, to, from);
    for (int32_t i = 0; i < spaces->lists.count; i++) rlc_list_clear_rest(&spaces->lists.at[i], to);
}

void rlc_spaces_write_mask(const rlc_spaces *spaces, const void *row, float *mask)
{
    const float *given = rlc_spaces_host_mask(spaces, row);
    for (int32_t choice = 0, first = 0; choice < spaces->choices; choice++) {
        const int32_t present = rlc_spaces_options_present(spaces, row, choice);
        const int32_t count = spaces->settings->discrete_actions.at[choice];
        for (int32_t i = first; i < first + present; i++) mask[i] = given ? given[i] : 1;
        memset(mask + first + present, 0, sizeof(float) * (size_t)(count - present));
        if (!present) mask[first] = 1;
        first += count;
    }
}

void rlc_spaces_unscale_action(const rlc_spaces *spaces, const float *action, float *unscaled)
{
    for (int32_t i = 0; i < spaces->choices; i++) *unscaled++ = *action++;
    for (int32_t i = 0; i < spaces->continuous; i++) {
        const double low = spaces->settings->action_low.at[i], high = spaces->settings->action_high.at[i];
        unscaled[i] = high > low ? rlc_clamp((float)((2.0 * action[i] - (low + high)) / (high - low)), -1, 1) : 0;
    }
}

rlcore_status rlc_spaces_row_sizes(const rlc_spaces *spaces, int32_t *observation_bytes, int32_t *action_floats)
{
    RLC_REQUIRE(observation_bytes);
    RLC_REQUIRE(action_floats);
    *observation_bytes = spaces->row_bytes;
    *action_floats = spaces->action_size;
    return RLCORE_OK;
}
