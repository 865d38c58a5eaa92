/* RLPolicy: the bytes of a policy file, as a resource. */
#ifndef POLICY_H
#define POLICY_H

#include "engine/class.h"

#include <rlcore/rlcore.h>

extern const gd_class policy_class;

/* A new RLPolicy with these bytes. */
gd_value *policy_from_bytes(const gd_value *bytes);
/* A new RLPolicy like `handle`, or NULL with the reason in rlcore_last_error(). */
gd_value *policy_from_handle(const rlcore_policy *handle);
/* Loads an RLPolicy's bytes. */
rlcore_status policy_open(rlcore_context *context, const gd_value *resource, rlcore_policy **out);

#endif
