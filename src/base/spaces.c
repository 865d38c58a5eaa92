#include "base/spaces.h"

#include "base/status.h"

enum { MAX_OBSERVATION = 1 << 24, MAX_OPTIONS = 1 << 20 };

static const char *const observation_types[] = {"float", "byte", NULL};

#define SETTING(...) RLC_SETTING(rlc_space_settings, __VA_ARGS__)
const rlc_setting rlc_space_table[] = {
    SETTING(observation_shape, RLC_INTEGERS, "", 1, MAX_OBSERVATION,
            "Size of an observation, such as 4, or channels,height,width for an image"),
    SETTING(observation_type, RLC_CHOICE, "float", 0, 0, "How observations are handed over; bytes are divided by 255",
            .choices = observation_types),
    SETTING(extra_features, RLC_INTEGER, "0", 0, 1 << 20, "Floats that follow the observation, such as a speed"),
    SETTING(discrete_actions, RLC_INTEGERS, "", 1, MAX_OPTIONS, "Number of options of each discrete choice"),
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

rlcore_status rlc_spaces_init(rlc_spaces *spaces, const rlc_space_settings *settings)
{
    *spaces = (rlc_spaces){.settings = settings, .bytes = settings->observation_type == RLC_OBSERVATION_BYTE};
    if (!settings->observation_shape.count)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "observation_shape is not set; give a size such as \"4\"");
    int64_t count = 1;
    for (int32_t i = 0; i < settings->observation_shape.count; i++) {
        count *= settings->observation_shape.at[i];
        RLC_TRY(rlc_check_integer("the product of observation_shape", count, 1, MAX_OBSERVATION));
    }
    RLC_TRY(init_actions(spaces, settings));
    spaces->observation_count = (int32_t)count;
    spaces->extras_offset = (int32_t)(spaces->bytes ? rlc_round_up(count, 4) : 4 * count);
    spaces->mask_offset = spaces->extras_offset + 4 * settings->extra_features;
    spaces->row_bytes = spaces->mask_offset + (settings->action_mask ? 4 * spaces->options : 0);
    return RLCORE_OK;
}

static rlcore_status check_mask(const rlc_spaces *spaces, const float *mask, bool final, const char *name,
                                int32_t index)
{
    for (int32_t choice = 0; choice < spaces->choices; choice++) {
        bool any = false;
        for (int32_t option = 0; option < spaces->settings->discrete_actions.at[choice]; option++, mask++) {
            if (*mask != 0 && *mask != 1)
                return rlc_fail(RLCORE_ERROR_ARGUMENT, "%s[%d] has %s in its action mask, which must hold 0 or 1", name,
                                index, rlc_float_text(*mask).text);
            any = any || *mask != 0;
        }
        if (!any && !final)
            return rlc_fail(RLCORE_ERROR_ARGUMENT, "the action mask of %s[%d] allows no option of choice %d", name,
                            index, choice);
    }
    return RLCORE_OK;
}

static rlcore_status check_row(const rlc_spaces *spaces, const void *row, bool final, const char *name, int32_t index)
{
    if ((uintptr_t)row % sizeof(float))
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "%s is not aligned to %zu bytes", name, sizeof(float));
    const int32_t first = spaces->bytes ? spaces->extras_offset / 4 : 0;
    const float *floats = (const float *)row + first;
    const int64_t at = rlc_find_non_finite(floats, spaces->row_bytes / 4 - first);
    if (at >= 0)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "%s[%d][%d] is %s, but must be finite", name, index, first + (int)at,
                        rlc_float_text(floats[at]).text);
    const float *mask = rlc_spaces_mask(spaces, row);
    return mask ? check_mask(spaces, mask, final, name, index) : RLCORE_OK;
}

rlcore_status rlc_spaces_check_row(const rlc_spaces *spaces, const void *row, const char *name, int32_t index)
{
    return check_row(spaces, row, false, name, index);
}

rlcore_status rlc_spaces_check_final_row(const rlc_spaces *spaces, const void *row, const char *name, int32_t index)
{
    return check_row(spaces, row, true, name, index);
}

rlcore_status rlc_spaces_check_action(const rlc_spaces *spaces, const float *mask, const float *action,
                                      const char *owner, int32_t number)
{
    const rlc_space_settings *settings = spaces->settings;
    for (int32_t i = 0, first = 0; i < spaces->choices; first += settings->discrete_actions.at[i++], action++) {
        const int32_t last = settings->discrete_actions.at[i] - 1;
        if (!(*action >= 0 && *action <= (float)last) || *action != floorf(*action))
            return rlc_fail(RLCORE_ERROR_ARGUMENT, "choice %d of %s %d is %s, but must be a whole number from 0 to %d",
                            i, owner, number, rlc_float_text(*action).text, last);
        if (mask && mask[first + (int32_t)*action] == 0)
            return rlc_fail(RLCORE_ERROR_ARGUMENT, "choice %d of %s %d is option %d, which its action mask forbids", i,
                            owner, number, (int32_t)*action);
    }
    for (int32_t i = 0; i < spaces->continuous; i++) {
        const float low = settings->action_low.at[i], high = settings->action_high.at[i];
        if (!(action[i] >= low && action[i] <= high))
            return rlc_fail(RLCORE_ERROR_ARGUMENT, "continuous value %d of %s %d is %s, but must be from %s to %s", i,
                            owner, number, rlc_float_text(action[i]).text, rlc_float_text(low).text,
                            rlc_float_text(high).text);
    }
    return RLCORE_OK;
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
