#define _XOPEN_SOURCE 700 /* NOLINT: asks for nftw */
#include "support/scratch.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[4096];

int make_folder(const char *path)
{
#if defined(_WIN32)
    return mkdir(path);
#else
    return mkdir(path, 0777);
#endif
}

int enter_scratch(void **state)
{
    (void)state;
#if defined(_WIN32)
    (void)snprintf(folder, sizeof folder, "%s/rlcore-test-XXXXXX", getenv("TEMP"));
    return !_mktemp(folder) || make_folder(folder) || chdir(folder) ? -1 : 0;
#else
    const char *parent = getenv("TMPDIR");
    (void)snprintf(folder, sizeof folder, "%s/rlcore-test-XXXXXX", parent ? parent : "/tmp");
    return !mkdtemp(folder) || chdir(folder) ? -1 : 0;
#endif
}

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *place)
{
    (void)about, (void)place;
    return type == FTW_DP ? rmdir(path) : remove(path);
}

int leave_scratch(void **state)
{
    (void)state;
    return chdir("/") || nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) ? -1 : 0;
}

static blob blob_of_size(int64_t size)
{
    const blob result = {calloc((size_t)size + 1, 1), size};
    if (!result.bytes) fail_test("no memory");
    return result;
}

blob read_file(const char *path)
{
    struct stat about;
    FILE *file = fopen(path, "rb");
    if (!file || fstat(fileno(file), &about)) fail_test("cannot open %s", path);
    const blob result = blob_of_size(about.st_size);
    assert_int_equal(fread(result.bytes, 1, (size_t)result.size, file), result.size);
    assert_int_equal(fclose(file), 0);
    return result;
}

void write_file(const char *path, const void *bytes, int64_t size)
{
    FILE *file = fopen(path, "wb");
    if (!file) fail_test("cannot create %s", path);
    assert_int_equal(fwrite(bytes, 1, (size_t)size, file), size);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *text)
{
    write_file(path, text, (int64_t)strlen(text));
}

void assert_file_holds(const char *path, const void *bytes, int64_t size)
{
    const blob found = read_file(path);
    assert_int_equal(found.size, size);
    assert_true(!memcmp(found.bytes, bytes, (size_t)size));
    free(found.bytes);
}

void assert_file_text(const char *path, const char *text)
{
    const blob found = read_file(path);
    assert_string_equal(found.bytes, text);
    assert_int_equal(found.size, strlen(text));
    free(found.bytes);
}

void assert_same_files(const char *path, const char *other)
{
    const blob want = read_file(other);
    assert_file_holds(path, want.bytes, want.size);
    free(want.bytes);
}

int count_files(void)
{
    DIR *listing = opendir(".");
    if (!listing) fail_test("cannot list the folder");
    int count = -2; /* . and .. */
    while (readdir(listing)) count++;
    closedir(listing);
    return count;
}

blob safetensors_of(const char *header, const void *data, int64_t size)
{
    const int64_t length = (int64_t)strlen(header);
    const blob result = blob_of_size(8 + length + size);
    memcpy(result.bytes, &length, 8);
    for (int64_t i = 0; i < length; i++) result.bytes[8 + i] = header[i] == '\'' ? '"' : header[i];
    memcpy(result.bytes + 8 + length, data, (size_t)size);
    return result;
}
