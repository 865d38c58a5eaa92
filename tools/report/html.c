#include "html.h"

#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

void html(FILE *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(page, format, arguments);
    va_end(arguments);
}

void html_text(FILE *page, const char *before, const char *text, const char *after)
{
    html(page, "%s", before);
    for (; *text; text++) {
        if (strchr("&<>\"'", *text))
            html(page, "&#%d;", *text);
        else
            (void)fputc((unsigned char)*text < ' ' ? ' ' : *text, page);
    }
    html(page, "%s", after);
}

void html_base64(FILE *page, FILE *source)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t count = 3; count == 3;) {
        uint8_t bytes[3] = {0};
        count = fread(bytes, 1, sizeof bytes, source);
        const int32_t bits = bytes[0] << 16 | bytes[1] << 8 | bytes[2];
        char group[] = "====";
        for (size_t i = 0; i <= count; i++) group[i] = digits[bits >> (18 - 6 * i) & 63];
        if (count) (void)fputs(group, page);
    }
}

void html_number(FILE *page, double value)
{
    const double size = fabs(value);
    if (value < 0) html(page, "&minus;");
    if (!(size >= 999.95 && size < 1e15)) {
        html(page, "%.4g", size);
        return;
    }
    char digits[24];
    const int count = snprintf(digits, sizeof digits, "%.0f", size);
    for (int i = 0; i < count; i++) html(page, "%s%c", i && (count - i) % 3 == 0 ? "," : "", digits[i]);
}
