#include "base/system/library.h"

#include <dlfcn.h>
#include <string.h>

rlcore_status rlc_library_function(const char *file, const char *name, rlc_any_function **out)
{
    /* A fully static program has no table of symbols, and a library that it loads would crash on starting threads. */
    void *program = dlopen(NULL, RTLD_NOW);
    if (!program || !dlsym(program, "malloc"))
        return rlc_fail(RLCORE_ERROR_SYSTEM, "%s cannot be loaded into a fully static program", file);
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    void *address = library ? dlsym(library, name) : NULL;
    if (!address) return rlc_fail(RLCORE_ERROR_SYSTEM, "%s cannot be loaded: %s", file, dlerror());
    memcpy((void *)out, (const void *)&address, sizeof address); /* ISO C has no cast from data to code */
    return RLCORE_OK;
}
