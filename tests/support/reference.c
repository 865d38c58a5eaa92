#include "support/reference.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static char open_topic[32], selected_case[64];
static reference_array *arrays;
static size_t array_count;

const char *reference_path(const char *topic)
{
    static char path[4096];
    const char *folder = getenv("RLCORE_REFERENCE_DIR");
    (void)snprintf(path, sizeof path, "%s/%s.safetensors", folder && *folder ? folder : REFERENCE_DIR, topic);
    return path;
}

static double read_element(FILE *file, const char *type)
{
    union {
        double f64;
        float f32;
        int32_t i32;
        uint8_t u8;
    } element = {0};
    const long bits = strtol(type + 1, NULL, 10);
    assert_int_equal(fread(&element, (size_t)bits / 8, 1, file), 1);
    if (type[0] == 'F') return bits == 64 ? element.f64 : element.f32;
    return bits == 32 ? element.i32 : element.u8;
}

static void read_array(FILE *file, long data_start, const char *name, const json_t *entry, reference_array *array)
{
    (void)snprintf(array->name, sizeof array->name, "%s", name);
    const json_t *shape = json_object_get(entry, "shape");
    array->rank = (int32_t)json_array_size(shape);
    assert_in_range(array->rank, 0, 4);
    array->count = 1;
    for (int32_t axis = 0; axis < array->rank; axis++)
        array->count *= array->shape[axis] = (int32_t)json_integer_value(json_array_get(shape, (size_t)axis));
    array->values = calloc((size_t)array->count + 1, sizeof(double));
    array->floats = calloc((size_t)array->count + 1, sizeof(float));
    array->bytes = calloc((size_t)array->count + 1, 1);
    const long offset = (long)json_integer_value(json_array_get(json_object_get(entry, "data_offsets"), 0));
    assert_int_equal(fseek(file, data_start + offset, SEEK_SET), 0);
    const char *type = json_string_value(json_object_get(entry, "dtype"));
    for (int32_t i = 0; i < array->count; i++) {
        array->values[i] = read_element(file, type);
        array->floats[i] = (float)array->values[i];
        if (type[0] == 'U') array->bytes[i] = (uint8_t)array->values[i];
    }
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const reference_array *)a)->name, ((const reference_array *)b)->name);
}

static void open_file(const char *topic)
{
    if (strcmp(topic, open_topic) == 0) return;
    for (size_t i = 0; i < array_count; i++) free(arrays[i].values), free(arrays[i].floats), free(arrays[i].bytes);
    array_count = 0;
    open_topic[0] = '\0';

    FILE *file = fopen(reference_path(topic), "rb");
    if (!file) fail_test("cannot open %s", reference_path(topic));
    uint64_t header_bytes = 0;
    assert_int_equal(fread(&header_bytes, sizeof header_bytes, 1, file), 1);
    json_t *header = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL);
    assert_non_null(header);
    json_object_del(header, "__metadata__");
    free(arrays);
    arrays = calloc(json_object_size(header), sizeof *arrays);
    for (void *at = json_object_iter(header); at; at = json_object_iter_next(header, at))
        read_array(file, 8 + (long)header_bytes, json_object_iter_key(at), json_object_iter_value(at),
                   &arrays[array_count++]);
    qsort(arrays, array_count, sizeof *arrays, by_name);
    json_decref(header);
    (void)fclose(file);
    (void)snprintf(open_topic, sizeof open_topic, "%s", topic);
}

void reference_select(const char *topic, const char *case_name)
{
    open_file(topic);
    (void)snprintf(selected_case, sizeof selected_case, "%s", case_name);
}

const char *reference_case_name(const char *topic, int32_t index)
{
    static char name[sizeof selected_case];
    open_file(topic);
    for (size_t i = 0; i < array_count; i++) {
        const size_t length = strcspn(arrays[i].name, "/");
        if (i > 0 && strncmp(arrays[i].name, arrays[i - 1].name, length + 1) == 0) continue;
        if (index-- > 0) continue;
        (void)snprintf(name, sizeof name, "%.*s", (int)length, arrays[i].name);
        return name;
    }
    return NULL;
}

__attribute__((format(RLC_PRINTF, 2, 0))) static const reference_array *find(bool required, const char *field,
                                                                             va_list arguments)
{
    reference_array key;
    const size_t used = (size_t)snprintf(key.name, sizeof key.name, "%s/", selected_case);
    (void)vsnprintf(key.name + used, sizeof key.name - used, field, arguments);
    const reference_array *found = bsearch(&key, arrays, array_count, sizeof *arrays, by_name);
    if (!found && required) fail_test("%s has no %s", reference_path(open_topic), key.name);
    return found;
}

const reference_array *reference(const char *field, ...)
{
    va_list arguments;
    va_start(arguments, field);
    const reference_array *found = find(true, field, arguments);
    va_end(arguments);
    return found;
}

bool reference_has(const char *field, ...)
{
    va_list arguments;
    va_start(arguments, field);
    const reference_array *found = find(false, field, arguments);
    va_end(arguments);
    return found != NULL;
}

double reference_scalar(const char *field)
{
    return reference("%s", field)->values[0];
}

void assert_matches_part(const float *got, const reference_array *want, int32_t first, int32_t count, double absolute,
                         double relative)
{
    assert_true(count > 0 && first + count <= want->count);
    for (int32_t i = 0; i < count; i++) {
        const double wanted = want->values[first + i];
        if (!(fabs(got[i] - wanted) <= absolute + relative * fabs(wanted)))
            fail_test("%s[%d] is %.9g, not %.9g", want->name, first + i, got[i], wanted);
    }
}

void assert_matches(const float *got, const reference_array *want)
{
    assert_matches_part(got, want, 0, want->count, 1e-5, 1e-4);
}
