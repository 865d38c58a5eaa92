#include "base/system/library.h"

#include <windows.h>

rlcore_status rlc_library_function(const char *file, const char *name, rlc_any_function **out)
{
    HMODULE library = LoadLibraryExA(file, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    *out = library ? (rlc_any_function *)GetProcAddress(library, name) : NULL;
    return *out ? RLCORE_OK
                : rlc_fail(RLCORE_ERROR_SYSTEM, "%s cannot be loaded: Windows error %lu", file, GetLastError());
}
