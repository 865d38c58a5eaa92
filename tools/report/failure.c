#include "failure.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

void report_set_error(report_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
}

FILE *report_open(const char *path, const char *mode, report_error *error)
{
    FILE *file = fopen(path, mode);
    if (!file) report_set_error(error, "cannot open %.800s: %s", path, strerror(errno));
    return file;
}

bool report_close(FILE *file, const char *path, bool ok, report_error *error)
{
    const bool failed = ferror(file);
    if (fclose(file) != 0 || failed) return report_fail(error, "%.800s: %s", path, strerror(errno));
    return ok;
}
