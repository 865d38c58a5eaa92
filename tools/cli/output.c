/* Errors, numbers and JSON, as the program prints them. */
#include "cli.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

static void write_untrusted(const char *text, FILE *stream)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        const bool wide_control = at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0;
        (void)fputc(*at < ' ' || *at == 0x7F || wide_control ? '?' : *at, stream);
        at += wide_control;
    }
}

void print_untrusted(const char *text)
{
    write_untrusted(text, stdout);
}

void print_error(const char *format, ...)
{
    char message[2 * PATH_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    (void)fflush(stdout);
    (void)fputs("rlcore: ", stderr);
    write_untrusted(message, stderr);
    (void)fputc('\n', stderr);
}

int check(rlcore_status status)
{
    if (!status) return 0;
    return fail(status == RLCORE_ERROR_ARGUMENT ? EXIT_USAGE : EXIT_FAILED, "%s", rlcore_last_error());
}

int print_json(json_t *object)
{
    const int failed = json_dumpf(object, stdout, JSON_REAL_PRECISION(12));
    json_decref(object);
    if (failed) return fail(EXIT_FAILED, "could not write the JSON line");
    putchar('\n');
    return 0;
}

short_text count_text(double count)
{
    char digits[32];
    const int length = snprintf(digits, sizeof digits, "%.0f", fmin(count, 1e20));
    short_text result = {""};
    char *at = result.text;
    for (int i = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0) *at++ = ',';
        *at++ = digits[i];
    }
    return result;
}

short_text return_text(double value)
{
    short_text result;
    const double size = fabs(value);
    (void)snprintf(result.text, sizeof result.text, size < 10 ? "%.2f" : size < 1e7 ? "%.1f" : "%.3g", value);
    return result;
}

short_text hash_text(uint64_t hash)
{
    short_text result;
    (void)snprintf(result.text, sizeof result.text, "%016" PRIx64, hash);
    return result;
}

short_text setting_text(const rlcore_config *config, const char *key)
{
    short_text result = {""};
    (void)rlcore_config_get(config, key, result.text, sizeof result.text);
    return result;
}

double trainer_metric(const rlcore_trainer *trainer, const char *name)
{
    double value = 0;
    (void)rlcore_trainer_metric(trainer, name, &value);
    return value;
}
