#include "io/system.h"

#include <stdio.h>

rlcore_status rlc_os_join(char *joined, const char *path, const char *separator, const char *end)
{
    RLC_REQUIRE(path);
    if (!*path) return rlc_fail(RLCORE_ERROR_ARGUMENT, "the path is empty");
    if (snprintf(joined, RLC_PATH_CAPACITY, "%s%s%s", path, separator, end) < RLC_PATH_CAPACITY) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "the path \"%.80s...\" is longer than %d bytes", path,
                    RLC_PATH_CAPACITY - 1);
}

rlcore_status rlc_os_not_a_file(const char *path, bool is_folder)
{
    return rlc_fail(RLCORE_ERROR_SYSTEM, "\"%.400s\" is a %s, not a file", path,
                    is_folder ? "folder" : "device or a pipe");
}
