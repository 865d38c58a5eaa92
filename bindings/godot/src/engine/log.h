/* Messages in Godot's log, which start with the node that they are about. `self` is a class's struct. */
#ifndef ENGINE_LOG_H
#define ENGINE_LOG_H

#include <stdbool.h>

/* Returns false, for a function that fails to return in turn. */
bool gd_error(const void *self, const char *message);
void gd_warning(const void *self, const char *message);

#endif
