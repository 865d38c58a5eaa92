/* The host's text about what the spaces mean. Agents, policies and files carry it, and the library never parses it. */
#ifndef RLC_POLICY_DESCRIPTION_H
#define RLC_POLICY_DESCRIPTION_H

#include "base/context.h"

/* Replaces `*description` with a copy of `text`, or with NULL if that is NULL or empty. Free it with rlc_free(). */
rlcore_status rlc_description_set(const rlcore_context *context, char **description, const char *text);

/* Takes the one in a file, if it has one. */
rlcore_status rlc_description_load(const rlcore_context *context, char **description, const rlcore_file *file);

/* Fails, quoting where they part, if the two differ. A missing one agrees with any. */
rlcore_status rlc_description_check_same(const char *theirs, const char *their_name, const char *ours,
                                         const char *our_name);

#endif
