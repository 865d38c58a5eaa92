#include "base/setting.h"

#include "base/status.h"
#include "base/system/float_mode.h"

#include <inttypes.h>
#include <string.h>

typedef struct span {
    const char *start;
    size_t length;
} span;

static span trimmed(const char *start, size_t length)
{
    while (length && rlc_is_blank(*start)) start++, length--;
    while (length && rlc_is_blank(start[length - 1])) length--;
    return (span){start, length};
}

static bool read_number(const rlc_setting *setting, span text, bool whole, double *value)
{
    if (!rlc_parse_number(text.start, text.length, value)) return false;
    *value += 0; /* -0 is written back as 0, so it must be stored as 0 */
    return *value >= setting->low && *value <= setting->high && (!whole || *value == (double)(int64_t)*value);
}

/* Plain digits are read exactly, since a double holds only 53 bits of a seed. */
static bool read_seed(span text, uint64_t *seed)
{
    uint64_t value = 0;
    size_t at = 0;
    for (; at < text.length && text.start[at] >= '0' && text.start[at] <= '9'; at++) {
        const uint64_t digit = (uint64_t)(text.start[at] - '0');
        if (value > (UINT64_MAX - digit) / 10) return false;
        value = value * 10 + digit;
    }
    if (at < text.length || !text.length) {
        double number;
        if (!read_number(&(rlc_setting){.high = RLC_MAX_COUNT}, text, true, &number)) return false;
        value = (uint64_t)number;
    }
    *seed = value;
    return true;
}

static int32_t find_word(const char *const *words, span text)
{
    char word[64] = "";
    if (text.length >= sizeof word) return -1;
    memcpy(word, text.start, text.length);
    for (int32_t i = 0; words[i]; i++)
        if (rlc_same_name(word, words[i])) return i;
    return -1;
}

/* Elements are separated by commas. Brackets around them are allowed, since lists get pasted from other languages. */
static bool read_list(const rlc_setting *setting, span text, void *field)
{
    const bool whole = setting->type == RLC_INTEGERS;
    const char *last = text.start + text.length - (text.length > 0);
    if (text.length >= 2 && ((*text.start == '[' && *last == ']') || (*text.start == '(' && *last == ')')))
        text = trimmed(text.start + 1, text.length - 2);

    rlc_integers integers = {0};
    rlc_numbers numbers = {0};
    for (const char *at = text.start, *end = at + text.length; at < end;) {
        const char *comma = memchr(at, ',', (size_t)(end - at));
        double value;
        if (integers.count == RLC_MAX_INTEGERS || numbers.count == RLC_MAX_NUMBERS ||
            !read_number(setting, (span){at, (size_t)((comma ? comma : end) - at)}, whole, &value))
            return false;
        if (whole)
            integers.at[integers.count++] = (int32_t)value;
        else
            numbers.at[numbers.count++] = (float)value + 0;
        at = comma ? comma + 1 : end;
    }
    if (whole)
        *(rlc_integers *)field = integers;
    else
        *(rlc_numbers *)field = numbers;
    return true;
}

static bool read_field(const rlc_setting *setting, span text, void *field)
{
    static const char *const switches[] = {"false", "true", "0", "1", "no", "yes", "off", "on", NULL};
    double number;
    int32_t word;
    switch (setting->type) {
    case RLC_INTEGER:
        if (!read_number(setting, text, true, &number)) return false;
        *(int32_t *)field = (int32_t)number;
        return true;
    case RLC_COUNT:
        if (!read_number(setting, text, true, &number)) return false;
        *(int64_t *)field = (int64_t)number;
        return true;
    case RLC_SEED: return read_seed(text, field);
    case RLC_NUMBER:
        if (!read_number(setting, text, false, &number)) return false;
        *(double *)field = number;
        return true;
    case RLC_SWITCH:
        word = find_word(switches, text);
        if (word >= 0) *(bool *)field = word % 2;
        return word >= 0;
    case RLC_CHOICE:
        word = find_word(setting->choices, text);
        if (word >= 0) *(int32_t *)field = word;
        return word >= 0;
    case RLC_INTEGERS:
    case RLC_NUMBERS: return read_list(setting, text, field);
    case RLC_TEXT:
        if (text.length >= RLC_SETTING_TEXT_CAPACITY || rlc_utf8_span(text.start) < text.length) return false;
        memset(field, 0, RLC_SETTING_TEXT_CAPACITY);
        for (size_t i = 0, kept = 0; i < text.length; i++)
            if (!setting->drops_blanks || !strchr(" \t", text.start[i])) ((char *)field)[kept++] = text.start[i];
        return true;
    }
    return false;
}

#define DIGITS "0123456789"

static bool is_list(const rlc_setting *setting)
{
    return setting->type == RLC_INTEGERS || setting->type == RLC_NUMBERS;
}

/* In a list, a comma is surely inside a number only before a leading zero, as in "1,024", or in "-0,5". */
static bool has_comma_in_number(const rlc_setting *setting, const char *text)
{
    if (!is_list(setting)) return strchr(text, ',');
    for (const char *at = text; (at = strchr(at, ',')); at++)
        if (strspn(at + 1, DIGITS) > 1 && at[1] == '0') return true;
    const char *negative_zero = strstr(text, "-0,");
    return negative_zero && strspn(negative_zero + 3, "123456789");
}

/* As in "100.000", which is a hundred thousand in half of Europe. "0.000", "100000.000" and "1.000e5" are clear. */
static bool has_thousands_point(const char *text)
{
    for (size_t before; *(text += strcspn(text, DIGITS)); text += before) {
        before = strspn(text, DIGITS);
        if (before > 3 || *text == '0' || text[before] != '.' || strspn(text + before + 1, DIGITS) != 3) continue;
        if (text[before + 4] != 'e' && text[before + 4] != 'E') return true;
    }
    return false;
}

/* As in "100 000" or "100'000", with any kind of space or apostrophe. */
static bool has_grouped_digits(const char *text)
{
    for (text += strcspn(text, DIGITS); *(text += strspn(text, DIGITS));) {
        const size_t gap = strcspn(text, DIGITS);
        const bool separates = strchr(" '_", *text) || (unsigned char)*text >= 128;
        text += gap;
        if (separates && strspn(text, DIGITS) == 3) return true;
    }
    return false;
}

static rlcore_status refuse_value(const rlc_setting *setting, const char *text, bool show_notation)
{
    char range[RLC_MESSAGE_CAPACITY / 2];
    rlc_setting_format_range(setting, &(rlc_text){.buffer = range, .capacity = sizeof range});
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "%s is \"%.80s\", but must be %s%s", setting->name, text, range,
                    show_notation ? " (write decimals with a point, and no thousands separator)" : "");
}

rlcore_status rlc_setting_parse(const rlc_setting *setting, const char *text, void *values)
{
    if (setting->check) RLC_TRY(setting->check(text));
    const bool whole = setting->type < RLC_NUMBER || setting->type == RLC_INTEGERS;
    const bool numeric = setting->type <= RLC_NUMBER || is_list(setting);
    if (whole && has_thousands_point(text))
        return rlc_fail(RLCORE_ERROR_ARGUMENT,
                        "%s is \"%.80s\", which is ambiguous, as the point may be a thousands separator; write whole "
                        "numbers in digits alone",
                        setting->name, text);
    if (numeric && has_comma_in_number(setting, text)) return refuse_value(setting, text, true);
    const rlc_float_mode host_mode = rlc_float_enter();
    const bool read = read_field(setting, trimmed(text, strlen(text)), (char *)values + setting->offset);
    rlc_float_leave(host_mode);
    return read ? RLCORE_OK : refuse_value(setting, text, numeric && has_grouped_digits(text));
}

void rlc_setting_format(const rlc_setting *setting, const void *values, rlc_text *text)
{
    const void *field = (const char *)values + setting->offset;
    const rlc_integers *integers = setting->type == RLC_INTEGERS ? field : NULL;
    const rlc_numbers *numbers = setting->type == RLC_NUMBERS ? field : NULL;
    const rlc_float_mode host_mode = rlc_float_enter();
    rlc_text_append(text, "%s", "");
    switch (setting->type) {
    case RLC_INTEGER: rlc_text_append(text, "%d", *(const int32_t *)field); break;
    case RLC_COUNT: rlc_text_append(text, "%" PRId64, *(const int64_t *)field); break;
    case RLC_SEED: rlc_text_append(text, "%" PRIu64, *(const uint64_t *)field); break;
    case RLC_NUMBER: rlc_text_append(text, "%s", rlc_number_text(*(const double *)field).text); break;
    case RLC_SWITCH: rlc_text_append(text, "%s", *(const bool *)field ? "true" : "false"); break;
    case RLC_CHOICE: rlc_text_append(text, "%s", setting->choices[*(const int32_t *)field]); break;
    case RLC_INTEGERS:
        for (int32_t i = 0; i < integers->count; i++) rlc_text_append(text, "%s%d", i ? "," : "", integers->at[i]);
        break;
    case RLC_NUMBERS:
        for (int32_t i = 0; i < numbers->count; i++)
            rlc_text_append(text, "%s%s", i ? "," : "", rlc_float_text(numbers->at[i]).text);
        break;
    case RLC_TEXT: rlc_text_append(text, "%s", (const char *)field); break;
    }
    rlc_float_leave(host_mode);
}

void rlc_setting_format_range(const rlc_setting *setting, rlc_text *text)
{
    switch (setting->type) {
    case RLC_INTEGER:
    case RLC_COUNT: rlc_text_append(text, "a whole number"); break;
    case RLC_NUMBER: rlc_text_append(text, "a number"); break;
    case RLC_INTEGERS: rlc_text_append(text, "up to %d comma-separated whole numbers", RLC_MAX_INTEGERS); break;
    case RLC_NUMBERS: rlc_text_append(text, "up to %d comma-separated numbers", RLC_MAX_NUMBERS); break;
    case RLC_SEED: rlc_text_append(text, "a whole number from 0 to 2^64 - 1"); return;
    case RLC_SWITCH: rlc_text_append(text, "true or false"); return;
    case RLC_TEXT: rlc_text_append(text, "UTF-8 text of up to %d bytes", RLC_SETTING_TEXT_CAPACITY - 1); return;
    case RLC_CHOICE:
        for (const char *const *choice = setting->choices; *choice; choice++)
            rlc_text_append(text, "%s%s", *choice, !choice[1] ? "" : choice[2] ? ", " : " or ");
        return;
    }
    rlc_text_append(text, " from %s to %s", rlc_number_text(setting->low).text,
                    setting->high == RLC_MAX_COUNT ? "2^53 - 1" : rlc_number_text(setting->high).text);
}

const char *rlc_setting_type_name(const rlc_setting *setting)
{
    static const char *const names[] = {
        [RLC_INTEGER] = "integer",   [RLC_COUNT] = "integer",   [RLC_SEED] = "integer",
        [RLC_NUMBER] = "number",     [RLC_SWITCH] = "switch",   [RLC_CHOICE] = "choice",
        [RLC_INTEGERS] = "integers", [RLC_NUMBERS] = "numbers", [RLC_TEXT] = "text",
    };
    return names[setting->type];
}
