#include "engine/api.h"

#include <string.h>

gd_api gd;

bool gd_load(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library)
{
    bool has_all = true;
    gd.library = library;
    gd.find = find;
#define GD_FIND(type, name) has_all &= (gd.name = (type)(void (*)(void))find(#name)) != NULL;
    GD_FUNCTIONS(GD_FIND)
    return has_all;
}

void *gd_allocate(size_t bytes)
{
    void *block = gd.mem_alloc2(bytes, false);
    return block ? memset(block, 0, bytes) : NULL;
}

void gd_free(void *block)
{
    if (block) gd.mem_free2(block, false);
}
