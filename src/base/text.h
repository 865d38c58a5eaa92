/* Names, and text for the host. */
#ifndef RLC_BASE_TEXT_H
#define RLC_BASE_TEXT_H

#include "base/status.h"

#include <stdbool.h>
#include <stddef.h>

/* Compares ignoring ASCII letter case. */
bool rlc_same_name(const char *a, const char *b);

/* Gives name number `index` of some list, or NULL past its end. */
typedef const char *rlc_name_at(const void *list, int32_t index);

/* An rlc_name_at for a NULL-terminated array of strings. */
const char *rlc_name_in_array(const void *list, int32_t index);

/* Finds `name`, or fails naming the nearest one (all of them, in a short list). `what` is like "algorithm". */
rlcore_status rlc_find_name(const char *what, const char *name, rlc_name_at *name_at, const void *list, int32_t *index);

/* Hands `text` to a caller's buffer, or fails naming the size that it needs. */
rlcore_status rlc_copy_text(const char *source, char *text, int32_t capacity);

/* Moves past `letter`, in either case, if it comes next. */
bool rlc_take_letter(const char **at, char letter);

/* Moves past digits, and says whether they are a number from 1 to `most`. */
bool rlc_take_count(const char **at, int32_t most, int32_t *value);

#endif
