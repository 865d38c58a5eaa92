#include "support/checks.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

void fail_at(const char *file, int line, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    print_error("%s\n", message);
    _fail(file, line);
    abort();
}

void check_refused(rlcore_status got, rlcore_status status, const char *words, const char *file, int line)
{
    if (got != status) fail_at(file, line, "status %d, not %d (%s)", got, status, got ? rlcore_last_error() : "");
    if (!strstr(rlcore_last_error(), words)) fail_at(file, line, "\"%s\" lacks \"%s\"", rlcore_last_error(), words);
}

void check_near(double got, double want, double tolerance, const char *what, const char *file, int line)
{
    if (!(fabs(got - want) <= tolerance)) fail_at(file, line, "%s is %.9g, not %.9g +- %g", what, got, want, tolerance);
}

void set_variable(const char *name, const char *value)
{
#if defined(_WIN32)
    assert_int_equal(_putenv_s(name, value), 0);
#else
    assert_int_equal(setenv(name, value, 1), 0);
#endif
}

const char *reward_algorithm_name(int32_t index)
{
    for (int32_t i = 0; i <= index && rlcore_algorithm_name(i); i++) index += !strcmp(rlcore_algorithm_name(i), "bc");
    return rlcore_algorithm_name(index);
}
