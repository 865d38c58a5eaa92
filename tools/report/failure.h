/* How the report's parts fail, and open and close their files. */
#ifndef TOOLS_REPORT_FAILURE_H
#define TOOLS_REPORT_FAILURE_H

#include "report.h"

#include <stdio.h>

/* Sets the message. */
__attribute__((format(printf, 2, 3))) void report_set_error(report_error *error, const char *format, ...);
#define report_fail(error, ...) (report_set_error((error), __VA_ARGS__), false)

/* Whether a call to the library went well. If not, its message is kept. */
static inline bool report_ok(rlcore_status status, report_error *error)
{
    return !status || report_fail(error, "%s", rlcore_last_error());
}

FILE *report_open(const char *path, const char *mode, report_error *error);

/* Closes a file, and returns whether `ok` holds and every read and write went through. */
bool report_close(FILE *file, const char *path, bool ok, report_error *error);

#endif
