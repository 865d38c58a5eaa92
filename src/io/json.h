/* Jansson, which takes its memory from the C heap. */
#ifndef RLC_IO_JSON_H
#define RLC_IO_JSON_H

#include "base/status.h"

#include <jansson.h>
#include <stdbool.h>

#define rlc_json_out_of_memory() rlc_fail(RLCORE_ERROR_MEMORY, "out of memory: the C heap has no room for JSON")

/* A new JSON string. Jansson's constructor gives NULL for both bad text and a full heap, so this asks twice. */
static inline rlcore_status rlc_json_text(const char *text, json_t **out)
{
    *out = json_string(text);
    if (*out) return RLCORE_OK;
    json_t *unchecked = json_string_nocheck(text);
    const bool room = unchecked;
    json_decref(unchecked);
    return room ? rlc_fail(RLCORE_ERROR_ARGUMENT, "\"%.80s\" is not UTF-8", text) : rlc_json_out_of_memory();
}

#endif
