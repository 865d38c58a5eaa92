#ifndef CONTEXT_H
#define CONTEXT_H

#include <rlcore/rlcore.h>

/* A context that takes its memory from Godot, so that the debugger's monitors count it. */
rlcore_status context_create(int64_t threads, rlcore_context **out);

#endif
