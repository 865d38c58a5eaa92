/* Lists of entities. In a row, each is a count and then room for its most entries. */
#ifndef RLC_BASE_SPACES_LISTS_H
#define RLC_BASE_SPACES_LISTS_H

#include "base/status.h"

#define RLC_MAX_LISTS 8
#define RLC_MAX_ROOM 1024
#define RLC_MAX_ENTRY_FLOATS 256

typedef struct rlc_list {
    int32_t room, floats; /* the most entries, and the size of one */
    int32_t offset;       /* of its count in a row, in floats */
} rlc_list;

typedef struct rlc_lists {
    int32_t count;
    rlc_list at[RLC_MAX_LISTS];
} rlc_lists;

/* Reads the setting `entities`, for lists that start at float number `offset` of a row. */
rlcore_status rlc_lists_parse(const char *text, int32_t offset, rlc_lists *lists);

/* The float after its room. */
static inline int32_t rlc_list_end(const rlc_list *list)
{
    return list->offset + 1 + list->room * list->floats;
}

/* Rows are checked as they come in, but one from a damaged file must not lead a reader astray. */
static inline int32_t rlc_list_count(const rlc_list *list, const void *row)
{
    const float count = ((const float *)row)[list->offset];
    return count >= 0 && count <= (float)list->room ? (int32_t)count : 0;
}

static inline const float *rlc_list_entries(const rlc_list *list, const void *row)
{
    return (const float *)row + list->offset + 1;
}

/* Fails unless each count is possible and the entries that it covers are finite. `name` and `index` identify the row.
 */
rlcore_status rlc_lists_check(const rlc_lists *lists, const void *row, const char *name, int32_t index);

/* Copies a count and the entries that it covers to a list with the same floats in an entry, and room enough. */
void rlc_list_copy(const rlc_list *to, void *to_row, const rlc_list *from, const void *from_row);

/* Zeroes the room past the count. */
void rlc_list_clear_rest(const rlc_list *list, void *row);

#endif
