/* A brain's metrics, for scripts and for the debugger's monitors. */
#ifndef BRAIN_MONITORS_H
#define BRAIN_MONITORS_H

#include "engine/value.h"

struct brain;

typedef struct monitors {
    gd_value ids; /* an Array, while the debugger has them */
} monitors;

/* The name of metric number `index`, or NULL past the last. */
const char *monitors_name(const struct brain *self, int32_t index);
/* Logs an unknown name. */
double monitors_read(const struct brain *self, const char *name);

void monitors_add(struct brain *self);
void monitors_remove(struct brain *self);

#endif
