#ifndef ENGINE_HELP_H
#define ENGINE_HELP_H

#include "engine/class.h"

/* Gives the editor's class reference the descriptions in a class's table. It finds the signatures by itself. */
void gd_add_help(const gd_class *class);

#endif
