#include "base/maths.h"
#include "base/random.h"
#include "base/text.h"
#include "support/checks.h"

#include <float.h>
#include <locale.h>
#include <string.h>

static bool parse(const char *text, double *value)
{
    return rlc_parse_number(text, strlen(text), value);
}

static void check_numbers(void)
{
    static const struct {
        double value;
        const char *text;
    } known[] = {
        {0, "0"},
        {-1.5, "-1.5"},
        {0.001, "0.001"},
        {100000, "100000"},
        {1e-5, "0.00001"},
        {1e-6, "1e-6"},
        {1e15, "1000000000000000"},
        {0.1 + 0.2, "0.30000000000000004"},
        {-2.5e16, "-2.5e16"},
        {-DBL_TRUE_MIN, "-5e-324"},
        {DBL_MAX, "1.7976931348623157e308"},
    };
    double value;
    for (int32_t i = 0; i < RLC_COUNT_OF(known); i++) {
        assert_string_equal(rlc_number_text(known[i].value).text, known[i].text);
        assert_true(parse(known[i].text, &value) && value == known[i].value);
    }
    assert_string_equal(rlc_float_text(0.1F).text, "0.1");
    assert_string_equal(rlc_number_text(-INFINITY).text, "-inf");
    assert_string_equal(rlc_float_text(NAN).text, "nan");
    assert_true(parse(" +.5E+1\n", &value) && value == 5);
    assert_true(parse("3.", &value) && value == 3);
    assert_true(parse("1e-99999999999", &value) && value == 0);
    assert_true(rlc_parse_number("1234", 2, &value) && value == 12);

    static const char *const bad[] = {"",    " ",   ".",    "-",   "e5",    "1e",    "1e+", "0,001", "1 2",
                                      "nan", "inf", "0x10", "--1", "1.2.3", "1e999", "1f",  "1_000"};
    for (int32_t i = 0; i < RLC_COUNT_OF(bad); i++)
        if (parse(bad[i], &value)) fail_test("\"%s\" was read as %g", bad[i], value);
}

static void numbers_are_read_and_written(void **unused)
{
    (void)unused;
    check_numbers();
    char digits[2000];
    memset(digits, '0', sizeof digits);
    assert_false(rlc_parse_number(digits, sizeof digits, &(double){0}));
}

static void a_decimal_comma_changes_nothing(void **unused)
{
    (void)unused;
#if defined(__EMSCRIPTEN__)
    skip(); /* its C library takes any locale's name, and keeps the point */
#endif
    if (!setlocale(LC_ALL, GERMAN)) skip();
    assert_string_equal(localeconv()->decimal_point, ",");
    check_numbers();
    assert_non_null(setlocale(LC_ALL, "C"));
}

static void any_bits_survive_the_round_trip(void **unused)
{
    (void)unused;
    rlc_random random = rlc_random_seeded(2, 0);
    for (int32_t trial = 0; trial < 6000; trial++) {
        const uint64_t bits = rlc_random_next(&random);
        double wide, read;
        float narrow;
        memcpy(&wide, &bits, sizeof wide);
        memcpy(&narrow, &bits, sizeof narrow);
        /* Random bits are nearly always written with an exponent. */
        if (trial % 2) wide = (rlc_random_double(&random) - 0.5) * pow(10, trial % 25 - 7);
        if (isfinite(wide)) {
            assert_true(parse(rlc_number_text(wide).text, &read) && read == wide);
            assert_true(strtod(rlc_number_text(wide).text, NULL) == wide);
        }
        if (isfinite(narrow)) assert_true(parse(rlc_float_text(narrow).text, &read) && (float)read == narrow);
    }
}

static void names_ignore_case_and_mistakes_get_a_guess(void **unused)
{
    (void)unused;
    static const char *const names[] = {"gamma", "tau", "learning_rate", NULL};
    int32_t index = -1;
    assert_ok(rlc_find_name("key", "TAU", rlc_name_in_array, names, &index));
    assert_int_equal(index, 1);
    assert_false(rlc_same_name("tau", "taus") || rlc_same_name("taus", "tau") || rlc_same_name("[", "{"));
    const rlcore_status bad = RLCORE_ERROR_ARGUMENT;
    assert_refused(rlc_find_name("key", "gama", rlc_name_in_array, names, &index), bad,
                   "unknown key \"gama\"; did you mean \"gamma\"? Known: gamma, tau, learning_rate");
    assert_refused(rlc_find_name("key", "rate", rlc_name_in_array, names, &index), bad, "mean \"learning_rate\"");
    assert_refused(rlc_find_name("key", NULL, rlc_name_in_array, names, &index), bad, "NULL");

    /* The message quotes 80 bytes, which here end inside a character. */
    char long_name[3001] = "";
    for (int32_t i = 0; i < 3000; i++) long_name[i] = "\xE2\x82\xAC"[i % 3];
    assert_refused(rlc_find_name("key", long_name, rlc_name_in_array, names, &index), bad, "\xAC??\"; did you mean");
    assert_int_equal(index, 1);
}

static void ill_formed_utf8_is_replaced(void **unused)
{
    (void)unused;
    static const char *const cases[][2] = {
        {"a\xC3\xA9\xE2\x82\xAC\xF0\x9F\x98\x80", "a\xC3\xA9\xE2\x82\xAC\xF0\x9F\x98\x80"},
        {"\x80z\xC3", "?z?"},
        {"\xC0\xAF", "??"},
        {"\xE0\x80\xAF", "???"},
        {"\xED\xA0\x80", "???"},
        {"\xF4\x90\x80\x80", "????"},
    };
    for (int32_t i = 0; i < RLC_COUNT_OF(cases); i++) {
        char text[16];
        assert_ok(rlc_copy_text(cases[i][0], text, sizeof text));
        rlc_repair_utf8(text);
        assert_string_equal(text, cases[i][1]);
    }
}

static void buffers_are_never_overrun(void **unused)
{
    (void)unused;
    char buffer[8] = "#######";
    rlc_text text = {buffer, 5, 0};
    for (int32_t i = 0; i < 3; i++) rlc_text_append(&text, "%s", "abc");
    assert_memory_equal(buffer, "abca\0##", 8);
    assert_int_equal(text.length, 9);
    assert_refused(rlc_copy_text("12345", buffer, 5), RLCORE_ERROR_ARGUMENT, "needs 6 bytes");
    assert_refused(rlc_copy_text("", buffer, -1), RLCORE_ERROR_ARGUMENT, "capacity is -1");
    assert_string_equal(buffer, "abca");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_and_written),    cmocka_unit_test(a_decimal_comma_changes_nothing),
        cmocka_unit_test(any_bits_survive_the_round_trip), cmocka_unit_test(names_ignore_case_and_mistakes_get_a_guess),
        cmocka_unit_test(ill_formed_utf8_is_replaced),     cmocka_unit_test(buffers_are_never_overrun),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
