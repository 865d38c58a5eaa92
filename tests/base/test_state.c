#include "base/state.h"
#include "base/text.h"
#include "support/checks.h"

#include <string.h>

/* Notes the names that it sees and, when loading, fills each array with one byte. */
typedef struct recorder {
    rlc_visitor visitor;
    uint8_t fill;
    char names[128];
} recorder;

static rlcore_status record(rlc_visitor *visitor, const char *name, const rlc_array *array)
{
    recorder *r = (recorder *)visitor;
    rlc_text_append(&(rlc_text){r->names, sizeof r->names, strlen(r->names)}, "%s ", name);
    if (visitor->loading) memset(array->data, r->fill, (size_t)(rlc_array_count(array) * rlc_dtype_size(array->type)));
    return strcmp(name, "broken") == 0 ? rlc_fail(RLCORE_ERROR_SYSTEM, "broken") : RLCORE_OK;
}

static recorder loader(uint8_t fill)
{
    return (recorder){{.visit = record, .loading = true}, fill, ""};
}

static void names_nest_and_a_failure_ends_the_walk(void **unused)
{
    (void)unused;
    recorder r = {.visitor = {.visit = record}};
    float value = 0;
    const size_t outer = rlc_visit_enter(&r.visitor, "actor"), inner = rlc_visit_enter(&r.visitor, "0");
    rlc_visit(&r.visitor, "weight", RLC_F32, &value, 1);
    rlc_visit_leave(&r.visitor, inner);
    rlc_visit(&r.visitor, "scale", RLC_F32, &value, 1);
    rlc_visit_leave(&r.visitor, outer);
    rlc_visit(&r.visitor, "broken", RLC_F32, &value, 1);
    rlc_visit(&r.visitor, "later", RLC_F32, &value, 1);
    rlc_visit_refuse(&r.visitor, "later");
    assert_string_equal(r.names, "actor.0.weight actor.scale broken ");
    assert_refused(r.visitor.status, RLCORE_ERROR_SYSTEM, "broken");
}

static void impossible_values_are_refused_on_load(void **unused)
{
    (void)unused;
    int32_t index = 5;
    bool flag = true;
    int64_t counter = 1;
    rlc_random random = rlc_random_seeded(0, 0);
    recorder r = loader(0);
    rlc_visit_index(&r.visitor, "index", &index, 0, 9);
    rlc_visit_flag(&r.visitor, "flag", &flag);
    rlc_visit_counters(&r.visitor, "counter", &counter, 1);
    assert_true(rlc_visit_loaded(&r.visitor) && !index && !flag && !counter);
    rlc_visit_random(&r.visitor, "random", &random, 1);
    assert_refused(r.visitor.status, RLCORE_ERROR_FORMAT, "random holds an impossible value");

    static const uint8_t too_small_and_too_large[] = {0xFF, 0x7F};
    for (int32_t i = 0; i < 2; i++) {
        r = loader(too_small_and_too_large[i]);
        rlc_visit_enter(&r.visitor, "ring");
        rlc_visit_index(&r.visitor, "index", &index, 2, 9);
        assert_refused(r.visitor.status, RLCORE_ERROR_FORMAT, "ring.index");
        assert_int_equal(index, 2);
        r = loader(too_small_and_too_large[i]);
        rlc_visit_flag(&r.visitor, "flag", &flag);
        assert_refused(r.visitor.status, RLCORE_ERROR_FORMAT, "flag");
        r = loader(too_small_and_too_large[i]);
        rlc_visit_counters(&r.visitor, "counter", &counter, 1);
        assert_refused(r.visitor.status, RLCORE_ERROR_FORMAT, "counter");
    }
}

static uint64_t hash_of(const rlc_array *array)
{
    rlc_hasher hasher = rlc_hasher_start();
    rlc_visit_array(&hasher.visitor, "any", array);
    return hasher.hash;
}

static void the_hash_is_fnv_1a(void **unused)
{
    (void)unused;
    char text[] = "foobar";
    assert_int_equal(hash_of(&(rlc_array){RLC_U8, text, 1, {6}, {1}}), 0x85944171F73967E8U);
    assert_int_equal(hash_of(&(rlc_array){RLC_F32, NULL, 2, {0, 3}, {3, 1}}), rlc_hasher_start().hash);
}

enum { ROOM = 6 * 6 * 6 * 6 };

/* Axes of 1 to 5, in any order in memory, some of them padded. */
static rlc_array any_layout(rlc_random *random, int32_t *storage)
{
    rlc_array array = {.type = RLC_I32, .data = storage, .rank = rlc_random_below(random, RLC_MAX_RANK + 1)};
    const int32_t turn = rlc_random_below(random, 2) ? 0 : rlc_random_below(random, RLC_MAX_RANK);
    int64_t stride = 1;
    for (int32_t i = array.rank - 1; i >= 0; i--) {
        const int32_t axis = (i + turn) % array.rank;
        array.shape[axis] = 1 + rlc_random_below(random, 5);
        array.strides[axis] = stride;
        stride *= array.shape[axis] + rlc_random_below(random, 2);
    }
    return array;
}

static int32_t offset_of(const rlc_array *array, int64_t index)
{
    int64_t offset = 0;
    for (int32_t axis = array->rank - 1; axis >= 0; index /= array->shape[axis--])
        offset += index % array->shape[axis] * array->strides[axis];
    return (int32_t)offset;
}

static void any_layout_reads_writes_and_hashes_in_row_major_order(void **unused)
{
    (void)unused;
    rlc_random random = rlc_random_seeded(4, 0);
    for (int32_t trial = 0; trial < 1000; trial++) {
        int32_t storage[ROOM] = {0}, expected[ROOM] = {0}, packed[ROOM] = {0}, read[ROOM];
        const rlc_array array = any_layout(&random, storage);
        const int32_t total = (int32_t)rlc_array_count(&array), first = rlc_random_below(&random, total);
        const int32_t count = 1 + rlc_random_below(&random, total - first);
        for (int32_t i = first; i < first + count; i++) expected[offset_of(&array, i)] = packed[i] = i + 1;
        rlc_array_write(&array, first, count, packed + first);
        assert_memory_equal(storage, expected, sizeof storage);
        rlc_array_read(&array, first, count, read);
        assert_memory_equal(read, packed + first, (size_t)count * sizeof *read);
        assert_int_equal(hash_of(&array), hash_of(&(rlc_array){RLC_I32, packed, 1, {total}, {1}}));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_nest_and_a_failure_ends_the_walk),
        cmocka_unit_test(impossible_values_are_refused_on_load),
        cmocka_unit_test(the_hash_is_fnv_1a),
        cmocka_unit_test(any_layout_reads_writes_and_hashes_in_row_major_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
