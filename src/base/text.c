#include "base/text.h"

#include "base/maths.h"

#include <string.h>

enum { LONGEST_NAME = 63, SHORT_LIST = 12 };

static int lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool rlc_same_name(const char *a, const char *b)
{
    while (*a && lower(*a) == lower(*b)) a++, b++;
    return *a == *b;
}

const char *rlc_name_in_array(const void *list, int32_t index)
{
    return ((const char *const *)list)[index];
}

/* Levenshtein distance over the first LONGEST_NAME bytes of each. */
static int32_t edit_distance(const char *a, const char *b)
{
    int32_t row[LONGEST_NAME + 1], width = 0;
    while (width < LONGEST_NAME && b[width]) width++;
    for (int32_t j = 0; j <= width; j++) row[j] = j;
    for (int32_t i = 0; i < LONGEST_NAME && a[i]; i++) {
        int32_t diagonal = row[0]++;
        for (int32_t j = 1; j <= width; j++) {
            const int32_t replaced = diagonal + (lower(a[i]) != lower(b[j - 1]));
            diagonal = row[j];
            row[j] = rlc_min(replaced, rlc_min(row[j], row[j - 1]) + 1);
        }
    }
    return row[width];
}

rlcore_status rlc_find_name(const char *what, const char *name, rlc_name_at *name_at, const void *list, int32_t *index)
{
    if (!name) return rlc_fail(RLCORE_ERROR_ARGUMENT, "the name of the %s is NULL", what);
    int32_t count = 0;
    for (const char *known; (known = name_at(list, count)); count++) {
        if (!rlc_same_name(name, known)) continue;
        *index = count;
        return RLCORE_OK;
    }

    char all[RLC_MESSAGE_CAPACITY / 2] = "";
    rlc_text listing = {.buffer = all, .capacity = sizeof all};
    const char *nearest = "";
    int32_t least = INT32_MAX;
    for (int32_t i = 0; i < count; i++) {
        const char *known = name_at(list, i);
        /* A known name that contains the given one is a better guess than a short unrelated one. */
        const int32_t distance = edit_distance(name, known) - (*name && strstr(known, name) ? LONGEST_NAME : 0);
        if (distance < least) least = distance, nearest = known;
        if (count <= SHORT_LIST) rlc_text_append(&listing, "%s%s", i ? ", " : " Known: ", known);
    }
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "unknown %s \"%.80s\"; did you mean \"%s\"?%s", what, name, nearest, all);
}

rlcore_status rlc_copy_text(const char *source, char *text, int32_t capacity)
{
    RLC_REQUIRE(text);
    const size_t needed = strlen(source) + 1;
    if (capacity < 0 || needed > (size_t)capacity)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "capacity is %d, but the text needs %zu bytes", capacity, needed);
    memcpy(text, source, needed);
    return RLCORE_OK;
}

bool rlc_take_letter(const char **at, char letter)
{
    const bool found = **at == letter || **at == letter - 'a' + 'A';
    *at += found;
    return found;
}

bool rlc_take_count(const char **at, int32_t most, int32_t *value)
{
    for (*value = 0; **at >= '0' && **at <= '9' && *value <= most; ++*at) *value = *value * 10 + (**at - '0');
    return *value >= 1 && *value <= most;
}
