#include "base/spaces/lists.h"

#include "base/maths.h"
#include "base/text.h"

#include <string.h>

static void skip_blanks(const char **at)
{
    *at += strspn(*at, " \t");
}

static bool take_size(const char **at, int32_t most, int32_t *value)
{
    skip_blanks(at);
    const bool found = rlc_take_count(at, most, value);
    skip_blanks(at);
    return found;
}

rlcore_status rlc_lists_parse(const char *text, int32_t offset, rlc_lists *lists)
{
    lists->count = 0;
    for (const char *at = text; *at;) {
        rlc_list list = {.offset = offset};
        if (lists->count == RLC_MAX_LISTS || (lists->count && *at++ != ',') ||
            !take_size(&at, RLC_MAX_ROOM, &list.room) || !rlc_take_letter(&at, 'x') ||
            !take_size(&at, RLC_MAX_ENTRY_FLOATS, &list.floats))
            return rlc_fail(RLCORE_ERROR_ARGUMENT,
                            "entities is \"%.80s\", but must be like 24x3 or 20x4,8x2: up to %d lists, each with room "
                            "for 1 to %d entries of 1 to %d floats",
                            text, RLC_MAX_LISTS, RLC_MAX_ROOM, RLC_MAX_ENTRY_FLOATS);
        lists->at[lists->count++] = list;
        offset = rlc_list_end(&list);
    }
    return RLCORE_OK;
}

rlcore_status rlc_lists_check(const rlc_lists *lists, const void *row, const char *name, int32_t index)
{
    for (int32_t number = 0; number < lists->count; number++) {
        const rlc_list *list = &lists->at[number];
        const float count = ((const float *)row)[list->offset], *entries = rlc_list_entries(list, row);
        if (rlc_is_tiny(count))
            return rlc_fail(RLCORE_ERROR_ARGUMENT,
                            "the count of list %d in %s[%d] has the bits of an integer, but must be written as a float",
                            number, name, index);
        if (count != (float)rlc_list_count(list, row))
            return rlc_fail(RLCORE_ERROR_ARGUMENT,
                            "the count of list %d in %s[%d] is %s, but must be a whole number from 0 to %d; see the "
                            "setting entities",
                            number, name, index, rlc_float_text(count).text, list->room);
        const int64_t at = rlc_find_non_finite(entries, (int64_t)count * list->floats);
        if (at >= 0)
            return rlc_fail(RLCORE_ERROR_ARGUMENT,
                            "float %d of entry %d of list %d in %s[%d] is %s, but must be finite",
                            (int)(at % list->floats), (int)(at / list->floats), number, name, index,
                            rlc_float_text(entries[at]).text);
    }
    return RLCORE_OK;
}

static int32_t floats_in_use(const rlc_list *list, const void *row)
{
    return 1 + rlc_list_count(list, row) * list->floats;
}

void rlc_list_copy(const rlc_list *to, void *to_row, const rlc_list *from, const void *from_row)
{
    memcpy((float *)to_row + to->offset, (const float *)from_row + from->offset,
           sizeof(float) * (size_t)floats_in_use(from, from_row));
}

void rlc_list_clear_rest(const rlc_list *list, void *row)
{
    const int32_t first = list->offset + floats_in_use(list, row);
    memset((float *)row + first, 0, sizeof(float) * (size_t)(rlc_list_end(list) - first));
}
