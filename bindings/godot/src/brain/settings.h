/* The library's settings as properties of RLBrain. Their names, types, defaults and help come from its tables. */
#ifndef BRAIN_SETTINGS_H
#define BRAIN_SETTINGS_H

#include "engine/class.h"

#include <rlcore/rlcore.h>

struct brain;

void settings_load_table(void);
void settings_free_table(void);

/* The algorithms' names, with commas between them. */
extern char settings_algorithms[256];

/* For gd_class. */
const gd_property *settings_property(int32_t index);
bool settings_is_hidden(void *self, const char *name);
const gd_value *settings_get_default(void *self, const char *name);

/* Sets each value of a Dictionary, and forgets the others. */
void settings_replace(struct brain *self, const gd_value *values);
/* Forgets those that the brain's algorithm does not have. */
void settings_drop_foreign(struct brain *self);

/* The brain's settings, without the spaces that it infers. On failure, the reason is in rlcore_last_error(). */
rlcore_status settings_make_config(const struct brain *self, rlcore_config **out);
/* Brings an agent from a checkpoint into line with `wanted`, or logs the setting that forbids it. */
bool settings_apply(const struct brain *self, const rlcore_config *wanted, rlcore_agent *agent);

/* "" and 0 for a key that the config lacks. */
const char *settings_text(const rlcore_config *config, const char *key);
int32_t settings_count(const rlcore_config *config, const char *key);

#endif
