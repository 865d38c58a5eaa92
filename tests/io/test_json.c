/* The JSON reader, beside another one, and on files that are nested or dense. */
#include "io/json/tree.h"

#include "base/maths.h"
#include "base/random.h"
#include "io/safetensors.h"
#include "io/settings_file.h"
#include "support/allocator.h"

#include <jansson.h>
#include <pthread.h>
#include <string.h>

static void assert_same(const rlc_json *ours, int32_t value, json_t *theirs) /* NOLINT(misc-no-recursion) */
{
    if (json_is_string(theirs)) assert_string_equal(rlc_json_text(ours, value), json_string_value(theirs));
    if (json_is_integer(theirs) && json_integer_value(theirs) > 0)
        assert_int_equal(rlc_json_count(ours, value), json_integer_value(theirs));
    assert_int_equal(rlc_json_is_null(ours, value), json_is_null(theirs));
    assert_int_equal(rlc_json_size(ours, value), json_array_size(theirs) + json_object_size(theirs));
    for (int32_t i = 0, at = value + 1; i < (int32_t)json_array_size(theirs); i++, at = rlc_json_after(ours, at))
        assert_same(ours, at, json_array_get(theirs, (size_t)i));
    for (void *at = json_object_iter(theirs); at; at = json_object_iter_next(theirs, at))
        assert_same(ours, rlc_json_member(ours, value, json_object_iter_key(at)), json_object_iter_value(at));
}

static rlcore_status parse(const char *text, rlc_json *json, rlc_json_error *error)
{
    const int32_t length = (int32_t)strlen(text);
    char *copy = rlc_alloc(NULL, length + 1, 1);
    memcpy(copy, text, (size_t)length + 1);
    return rlc_json_parse(NULL, copy, length, INT32_MAX, json, error);
}

static void edited_texts_read_as_they_do_in_jansson(void **state)
{
    (void)state;
    static const char *const parts[] = {
        "{", "\"a\"", ":", "[", "12", ",", "-0.5e3", ",", "\"", "x\\n\\u00e9\xC3\xA9", "\\ud83d\\ude00", "\"", "]", ",",
        "\n", "\"b\"", ":", "{", "\"a\"", ":", "null", ",", "\"c\"", ":", "true", "}", "}",
        /* These only come by an edit. */
        "\\", "\\u", "\\u0000", "\\udc00", "\\ud800", "\xE9", "\t", "0", "e", "'", "[]", "{}", " "};
    enum { SOUND_PARTS = 27 };
    rlc_random random = rlc_random_seeded(1, 0);
    int32_t accepted = 0;
    for (int32_t trial = 0; trial < 30000; trial++) {
        char buffer[1024] = "";
        rlc_text text = {buffer, sizeof buffer, 0};
        for (int32_t i = 0; i < SOUND_PARTS; i++) {
            const int32_t edit = rlc_random_below(&random, 50);
            if (edit < 2) rlc_text_append(&text, "%s", parts[rlc_random_below(&random, RLC_COUNT_OF(parts))]);
            if (edit != 1 && edit != 2) rlc_text_append(&text, "%s", parts[i]);
        }
        json_error_t their_error;
        json_t *theirs = json_loads(buffer, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &their_error);
        if (!theirs && json_error_code(&their_error) == json_error_numeric_overflow) continue;
        rlc_json ours;
        rlc_json_error error;
        const bool refused = parse(buffer, &ours, &error);
        if (refused != !theirs) fail_test("%s: %s", buffer, refused ? error.text : their_error.text);
        if (theirs) assert_same(&ours, 0, theirs);
        /* We look for repeated keys last, and do not name Jansson's flag for zeros. */
        if (refused && json_error_code(&their_error) != json_error_duplicate_key && !error.null_character) {
            const char *near = strstr(their_error.text, " near ");
            const size_t compared = near ? (size_t)(near - their_error.text) : sizeof error.text;
            if (strncmp(error.text, their_error.text, compared) != 0)
                fail_test("%s: \"%s\", not \"%s\"", buffer, error.text, their_error.text);
            assert_int_equal(error.line, their_error.line);
        }
        accepted += !refused;
        json_decref(theirs);
        rlc_json_free(NULL, &ours);
    }
    assert_in_range(accepted, 3000, 27000);
}

static void any_text_survives_being_written(void **state)
{
    (void)state;
    char value[160] = "\xF0\x9F\x98\x80", buffer[1024];
    for (int c = 1; c < 128; c++) value[strlen(value)] = (char)c;
    assert_ok(rlc_json_append_text(&(rlc_text){buffer, sizeof buffer, 0}, value));
    json_t *theirs = json_loads(buffer, JSON_DECODE_ANY, NULL);
    assert_string_equal(json_string_value(theirs), value);
    json_decref(theirs);
    assert_refused(rlc_json_append_text(&(rlc_text){buffer, sizeof buffer, 0}, "caf\xE9"), RLCORE_ERROR_ARGUMENT,
                   "UTF-8");
}

typedef struct repeated {
    const char *start, *unit, *end, *cause;
} repeated;

static void fill(char *text, int32_t length, const repeated *pattern)
{
    memset(text, ' ', (size_t)length);
    int32_t at = (int32_t)strlen(pattern->start);
    const int32_t unit = (int32_t)strlen(pattern->unit), end = (int32_t)strlen(pattern->end);
    memcpy(text, pattern->start, (size_t)at);
    for (; at + unit + end <= length; at += unit) memcpy(text + at, pattern->unit, (size_t)unit);
    memcpy(text + at, pattern->end, (size_t)end);
    text[length] = '\0';
}

/* Returns the pattern that was not refused as it should be, or NULL. */
static void *refuse_each_pattern(void *context)
{
    static const repeated patterns[] = {
        {"{\"a\":", "[", "", "depth"},
        {"{\"a\":", "{\"a\":", "", "depth"},
        {"{", "{},", "", "expected"},
        {"{\"a\":[", "{},", "{}]}", "more than"},
        {"{\"a\":[", "[ ],", "[]]}", "lacks"},
        {"{\"a\":[", "[[[[[[[[[[[[[[[[ ]]]]]]]]]]]]]]]]                                ,", "1]}", "lacks"},
        {"{", "\"key\":1000,", "\"a\":1}", "duplicate"},
    };
    static char file[RLC_LENGTH_BYTES + RLC_MAX_HEADER_BYTES + 1], *const text = file + RLC_LENGTH_BYTES;
    memcpy(file, &(int64_t){RLC_MAX_HEADER_BYTES}, RLC_LENGTH_BYTES);
    for (const repeated *pattern = patterns; pattern < patterns + RLC_COUNT_OF(patterns); pattern++) {
        rlcore_policy *policy;
        rlcore_run_file *settings;
        fill(text, RLC_MAX_HEADER_BYTES, pattern);
        if (rlcore_policy_load_memory(context, file, sizeof file - 1, &policy) != RLCORE_ERROR_FORMAT ||
            !strstr(rlcore_last_error(), pattern->cause))
            return (void *)pattern;
        fill(text, RLC_MAX_SETTINGS_BYTES, pattern);
        if (rlc_run_file_parse(context, text, &settings) != RLCORE_ERROR_FORMAT) return (void *)pattern;
    }
    return NULL;
}

static void nested_and_dense_files_are_refused_on_a_small_stack_in_little_memory(void **state)
{
    (void)state;
    counting_allocator counter;
    rlcore_context *context = counting_context(&counter);
    pthread_attr_t small;
    pthread_t thread;
    void *missed = NULL;
    assert_false(pthread_attr_init(&small));
    /* On ARM64, the C library allows no less than 128 KiB. */
    assert_false(pthread_attr_setstacksize(&small, 64 << 10) && pthread_attr_setstacksize(&small, 128 << 10));
    assert_false(pthread_create(&thread, &small, refuse_each_pattern, context) || pthread_join(thread, &missed));
    if (missed) fail_test("%s was not refused with its cause", ((const repeated *)missed)->unit);
    assert_true(counter.peak_bytes < 8 * RLC_MAX_HEADER_BYTES);
    (void)pthread_attr_destroy(&small);
    destroy_counting_context(context, &counter);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edited_texts_read_as_they_do_in_jansson),
        cmocka_unit_test(any_text_survives_being_written),
        cmocka_unit_test(nested_and_dense_files_are_refused_on_a_small_stack_in_little_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
