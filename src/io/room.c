#include "io/room.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __linux__
/* The number after `key` at the start of a line, or -1. */
static int64_t number_in(const char *path, const char *key)
{
    FILE *file = fopen(path, "re");
    if (!file) return -1;
    int64_t number = -1;
    for (char line[128], *end; number < 0 && fgets(line, sizeof line, file);) {
        if (strncmp(line, key, strlen(key)) != 0) continue;
        number = strtoll(line + strlen(key), &end, 10);
        if (end == line + strlen(key)) number = -1;
    }
    (void)fclose(file);
    return number;
}

static int64_t free_bytes(void)
{
    const int64_t memory = number_in("/proc/meminfo", "MemAvailable:"), swap = number_in("/proc/meminfo", "SwapFree:");
    const int64_t machine = memory < 0 || swap < 0 ? INT64_MAX : (memory + swap) * 1024;
    const int64_t container = number_in("/sys/fs/cgroup/memory.max", "");
    return container >= 0 && container < machine ? container : machine;
}
#else
static int64_t free_bytes(void)
{
    return INT64_MAX;
}
#endif

rlcore_status rlc_check_room(const rlcore_context *context, const char *what, int64_t bytes)
{
    if (bytes <= RLC_UNCHECKED_BYTES || rlc_measuring(context) || (context && context->allocator.allocate))
        return RLCORE_OK;
    const int64_t room = free_bytes() / 16 * 15; /* the rest is for page tables and the host */
    if (bytes <= room) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_MEMORY,
                    "out of memory: %s needs %" PRId64 " MiB, but there is room for %" PRId64
                    " MiB; the settings that take most are usually replay_size, slots and actor_queue",
                    what, bytes >> 20, room >> 20);
}
