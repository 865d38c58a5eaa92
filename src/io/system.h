/* Files, with a system_*.c for each system. Paths are UTF-8. Failures name the path and the system's reason. */
#ifndef RLC_IO_SYSTEM_H
#define RLC_IO_SYSTEM_H

#include "base/status.h"

#include <stdbool.h>

#define RLC_PATH_CAPACITY 4096

/* All zeros is a closed file. */
typedef struct rlc_os_file {
    bool open;
    union {
        int descriptor; /* POSIX */
        void *handle;   /* Windows */
    };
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

/* Whether anything has this name. */
bool rlc_os_exists(const char *path);

/* Removes a file, if it can. */
void rlc_os_remove(const char *path);

/* Makes a folder and its parents, unless they are there. */
rlcore_status rlc_os_make_folder(const char *path);

/* Has `fill` write a new file, which then takes the place of `path` atomically and durably. */
rlcore_status rlc_os_replace(const char *path, rlcore_status (*fill)(const rlc_os_file *file, void *user), void *user);

/* Seconds since 1970. */
double rlc_os_wall_time(void);

/* ---- Shared by the systems' files -------------------------------------------------------------------------------- */

/* Each path has one temporary name, so that a save reuses what a killed one left. */
#define RLC_TEMPORARY_SUFFIX ".rlcore-tmp"

/* Fills `joined` [RLC_PATH_CAPACITY], unless `path` is NULL or empty or the whole is too long. */
rlcore_status rlc_os_join(char *joined, const char *path, const char *separator, const char *end);

/* Always fails. */
rlcore_status rlc_os_not_a_file(const char *path, bool is_folder);

#endif
