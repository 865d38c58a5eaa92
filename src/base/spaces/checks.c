/* What a host's rows must be. */
#include "base/spaces.h"

static rlcore_status check_mask(const rlc_spaces *spaces, const void *row, bool final, const char *name, int32_t index)
{
    const float *mask = rlc_spaces_host_mask(spaces, row);
    for (int32_t choice = 0; choice < spaces->choices; choice++) {
        const int32_t present = rlc_spaces_options_present(spaces, row, choice);
        bool any = !present;
        for (int32_t option = 0; option < spaces->settings->discrete_actions.at[choice]; option++, mask++) {
            if (*mask != 0 && *mask != 1)
                return rlc_fail(RLCORE_ERROR_ARGUMENT, "%s[%d] has %s in its action mask, which must hold 0 or 1", name,
                                index, rlc_float_text(*mask).text);
            any = any || (*mask != 0 && option < present);
        }
        if (!any && !final)
            return rlc_fail(RLCORE_ERROR_ARGUMENT, "the action mask of %s[%d] allows no option of choice %d", name,
                            index, choice);
    }
    return RLCORE_OK;
}

/* From float `first` of the row up to `end`. */
static rlcore_status check_floats(const float *row, int32_t first, int32_t end, const char *name, int32_t index)
{
    const int64_t at = rlc_find_non_finite(row + first, end - first);
    if (at < 0) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "%s[%d][%d] is %s, but must be finite", name, index, first + (int)at,
                    rlc_float_text(row[first + at]).text);
}

static rlcore_status check_row(const rlc_spaces *spaces, const void *row, bool final, const char *name, int32_t index)
{
    if ((uintptr_t)row % sizeof(float))
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "%s is not aligned to %zu bytes", name, sizeof(float));
    RLC_TRY(check_floats(row, spaces->bytes ? spaces->extras_offset / 4 : 0, spaces->lists_offset / 4, name, index));
    RLC_TRY(rlc_lists_check(&spaces->lists, row, name, index));
    if (!spaces->settings->action_mask) return RLCORE_OK;
    RLC_TRY(check_floats(row, spaces->mask_offset / 4, spaces->row_bytes / 4, name, index));
    return check_mask(spaces, row, final, name, index);
}

rlcore_status rlc_spaces_check_row(const rlc_spaces *spaces, const void *row, const char *name, int32_t index)
{
    return check_row(spaces, row, false, name, index);
}

rlcore_status rlc_spaces_check_final_row(const rlc_spaces *spaces, const void *row, const char *name, int32_t index)
{
    return check_row(spaces, row, true, name, index);
}

static rlcore_status refuse_option(const rlc_spaces *spaces, int32_t choice, float option, const char *owner,
                                   int32_t number)
{
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "choice %d of %s %d is option %d, which %s forbids", choice, owner, number,
                    (int32_t)option,
                    rlc_spaces_list_of(spaces, choice) < 0 ? "its action mask" : "its list's count or its action mask");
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
        if (mask && mask[first + (int32_t)*action] == 0) return refuse_option(spaces, i, *action, owner, number);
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

rlcore_status rlc_spaces_check_action_on(const rlc_spaces *spaces, const void *row, const float *action,
                                         const char *owner, int32_t number)
{
    RLC_TRY(rlc_spaces_check_action(spaces, NULL, action, owner, number));
    for (int32_t i = 0, first = 0; i < spaces->choices; first += spaces->settings->discrete_actions.at[i++])
        if (!rlc_spaces_allows(spaces, row, i, first, (int32_t)action[i]))
            return refuse_option(spaces, i, action[i], owner, number);
    return RLCORE_OK;
}
