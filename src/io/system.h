/* Every call that src/io makes to the operating system. Failures name the path and the system's reason. */
#ifndef RLC_IO_SYSTEM_H
#define RLC_IO_SYSTEM_H

#include "base/status.h"

#include <stdbool.h>

#define RLC_PATH_CAPACITY 4096

/* All zeros is a closed file. */
typedef struct rlc_os_file {
    bool open;
    int descriptor;
    int64_t size; /* when it was opened */
    char path[RLC_PATH_CAPACITY];
} rlc_os_file;

rlcore_status rlc_os_open(rlc_os_file *file, const char *path);

/* Opens or creates a file to read and write, and fails if another handle has it open this way. */
rlcore_status rlc_os_claim(rlc_os_file *file, const char *folder, const char *name);

rlcore_status rlc_os_read(const rlc_os_file *file, int64_t offset, void *bytes, int64_t count);
rlcore_status rlc_os_write(const rlc_os_file *file, int64_t offset, const void *bytes, int64_t count);
rlcore_status rlc_os_truncate(const rlc_os_file *file, int64_t size);
void rlc_os_close(rlc_os_file *file);

/* Reads the start of a file or a pipe, up to `capacity` bytes. */
rlcore_status rlc_os_read_start(const char *path, void *bytes, int64_t capacity, int64_t *size);

/* Makes a folder and its parents, unless they are there. */
rlcore_status rlc_os_make_folder(const char *path);

/* Has `fill` write a new file, which then takes the place of `path` atomically and durably. */
rlcore_status rlc_os_replace(const char *path, rlcore_status (*fill)(const rlc_os_file *file, void *user), void *user);

/* Seconds since 1970. */
double rlc_os_wall_time(void);

#endif
