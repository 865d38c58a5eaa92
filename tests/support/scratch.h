/* A temporary folder for each test, and whole files in it. */
#ifndef TESTS_SUPPORT_SCRATCH_H
#define TESTS_SUPPORT_SCRATCH_H

#include "support/checks.h"

/* The test runs with an empty folder of its own as the working directory. */
#define scratch_test(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)
int enter_scratch(void **state);
int leave_scratch(void **state);

/* The caller frees `bytes`. A zero follows them. */
typedef struct blob {
    char *bytes;
    int64_t size;
} blob;

blob read_file(const char *path);
void write_file(const char *path, const void *bytes, int64_t size);
void write_text(const char *path, const char *text);
void assert_file_holds(const char *path, const void *bytes, int64_t size);
void assert_file_text(const char *path, const char *text);
void assert_same_files(const char *path, const char *other);

/* 0 on success, like mkdir(). */
int make_folder(const char *path);

/* How many entries the working directory has. */
int count_files(void);

/* A safetensors file with this header, in which ' stands for ", and this data. */
blob safetensors_of(const char *header, const void *data, int64_t size);

/* Runs `body` in a child process, which exits with its result. Not on Windows. */
int start_child(int (*body)(void *user), void *user);
void assert_child_succeeds(int child);

#endif
