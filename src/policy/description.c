#include "policy/description.h"

#include "base/maths.h"
#include "base/text.h"
#include "io/state_file.h"

#include <string.h>

/* JSON can spell a byte with six, and a file's header has to hold that. */
enum { MAX_BYTES = 512 << 10 };

rlcore_status rlc_description_set(const rlcore_context *context, char **description, const char *text)
{
    char *copy = NULL;
    if (text && *text) {
        const size_t length = strlen(text);
        RLC_TRY(rlc_check_integer("the length of the space description", (int64_t)length, 0, MAX_BYTES));
        if (rlc_utf8_span(text) < length)
            return rlc_fail(RLCORE_ERROR_ARGUMENT, "the space description is not UTF-8 at byte %zu",
                            rlc_utf8_span(text));
        RLC_NEW(context, copy, (int64_t)length + 1);
        memcpy(copy, text, length + 1);
    }
    rlc_free(context, *description);
    *description = copy;
    return RLCORE_OK;
}

rlcore_status rlc_description_load(const rlcore_context *context, char **description, const rlcore_file *file)
{
    const char *text = rlcore_file_metadata(file, RLC_DESCRIPTION_KEY);
    return rlc_file_blame(file, rlc_description_set(context, description, text));
}

rlcore_status rlc_description_check_same(const char *theirs, const char *their_name, const char *ours,
                                         const char *our_name)
{
    if (!theirs || !ours || !strcmp(theirs, ours)) return RLCORE_OK;
    int32_t same = 0;
    while (theirs[same] == ours[same]) same++;
    const int32_t from = rlc_max(same - 40, 0);
    return rlc_fail(RLCORE_ERROR_ARGUMENT,
                    "the spaces have another meaning: their description has `%.100s` in %s, but `%.100s` in %s; clear "
                    "either description to take it all the same",
                    theirs + from, their_name, ours + from, our_name);
}
