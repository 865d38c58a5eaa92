/* Names and numbers as text, whatever the locale. */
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

/* Reads all `length` bytes as one finite decimal number, such as "-1.5" or "1e5". Blanks around it are allowed. */
bool rlc_parse_number(const char *text, size_t length, double *value);

/* The shortest text that reads back as the same double or float; "nan", "inf" or "-inf" if it is not finite. */
typedef struct rlc_short_text {
    char text[32];
} rlc_short_text;
rlc_short_text rlc_number_text(double value);
rlc_short_text rlc_float_text(float value);

/* Builds text in a fixed buffer. `length` goes on counting when the buffer is full. */
typedef struct rlc_text {
    char *buffer;
    size_t capacity, length;
} rlc_text;
__attribute__((format(RLC_PRINTF, 2, 3))) void rlc_text_append(rlc_text *text, const char *format, ...);

/* Hands `text` to a caller's buffer, or fails naming the size that it needs. */
rlcore_status rlc_copy_text(const char *source, char *text, int32_t capacity);

/* How many bytes at the start of `text` are well-formed UTF-8. */
size_t rlc_utf8_span(const char *text);

/* Replaces bytes that are not well-formed UTF-8, such as a character cut by a length limit, with '?'. */
void rlc_repair_utf8(char *text);

static inline bool rlc_is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

#endif
