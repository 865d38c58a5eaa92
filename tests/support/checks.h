/* CMocka, and the assertions that every test uses. */
#ifndef TESTS_SUPPORT_CHECKS_H
#define TESTS_SUPPORT_CHECKS_H

#include "base/status.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

/* Fails the running test. Unlike fail_msg, analysers know that it does not return. */
__attribute__((format(RLC_PRINTF, 3, 4), noreturn)) void fail_at(const char *file, int line, const char *format, ...);
#define fail_test(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)

#define assert_ok(call) ((call) == RLCORE_OK ? (void)0 : fail_test("%s failed: %s", #call, rlcore_last_error()))

/* The call must fail with `status`, and its message must contain `words`. */
#define assert_refused(call, status, words) check_refused((call), (status), (words), __FILE__, __LINE__)
void check_refused(rlcore_status got, rlcore_status status, const char *words, const char *file, int line);

#define assert_near(got, want, tolerance) check_near((got), (want), (tolerance), #got, __FILE__, __LINE__)
void check_near(double got, double want, double tolerance, const char *what, const char *file, int line);

/* A locale with a decimal comma, and the system's reasons for not reading a file. */
#if defined(_WIN32)
#define GERMAN "German"
#define NO_SUCH_FILE "(error 2)"
#define IS_A_FOLDER "is a folder"
#else
#define GERMAN "de_DE.UTF-8"
#define NO_SUCH_FILE "No such file"
#define IS_A_FOLDER "Is a directory"
#endif

/* Agent settings under which the networks see the host's own numbers. */
#define RAW_UNITS " normalise_observations=false normalise_rewards=false "

/* Sets a variable in the environment. */
void set_variable(const char *name, const char *value);

/* The set that others are compared with: `portable`, unless this build leaves it out. */
const char *plainest_kernel_set(void);

/* Calls `body` with a context for each kernel set that this CPU runs and, if `with_blas` and the build has OpenBLAS,
 * once more with OpenBLAS forced on. */
void for_each_kernel_set(bool with_blas, void (*body)(rlcore_context *context));

/* As rlcore_algorithm_name(), without those that need a teacher. */
const char *reward_algorithm_name(int32_t index);

#endif
