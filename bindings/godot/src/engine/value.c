#include "engine/value.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct gd_temporary {
    struct gd_temporary *older;
    gd_value value;
    char text[];
} gd_temporary;

/* A String or a StringName outside a Variant. */
typedef void *bare_text;

/* One for each thread, since resources load on any. */
static _Thread_local gd_temporary *newest;

static gd_temporary *push(size_t text_bytes)
{
    gd_temporary *temporary = gd_allocate(sizeof *temporary + text_bytes);
    /* Godot itself does not outlive a heap this full. */
    if (!temporary) abort();
    temporary->older = newest;
    return newest = temporary;
}

gd_scope gd_enter(void)
{
    return newest;
}

void gd_leave(gd_scope scope)
{
    while (newest != scope) {
        gd_temporary *temporary = newest;
        newest = temporary->older;
        gd.variant_destroy(&temporary->value);
        gd_free(temporary);
    }
}

gd_value *gd_null(void)
{
    return &push(0)->value;
}

gd_value *gd_wrap(GDExtensionVariantType type, const void *data)
{
    if (type == GD_ANY) return gd_copy(data);
    gd_value *value = gd_null();
    if (data && type != GD_TYPE(NIL)) gd.get_variant_from_type_constructor(type)(value, (void *)data);
    return value;
}

static gd_value *wrap_and_release(GDExtensionVariantType type, bare_text *text)
{
    gd_value *value = gd_wrap(type, text);
    gd.variant_get_ptr_destructor(type)(text);
    return value;
}

gd_value *gd_bool(bool value)
{
    return gd_wrap(GD_TYPE(BOOL), &(GDExtensionBool){value});
}

gd_value *gd_int(int64_t value)
{
    return gd_wrap(GD_TYPE(INT), &value);
}

gd_value *gd_float(double value)
{
    return gd_wrap(GD_TYPE(FLOAT), &value);
}

gd_value *gd_string(const char *text)
{
    bare_text string;
    gd.string_new_with_utf8_chars(&string, text);
    return wrap_and_release(GD_TYPE(STRING), &string);
}

gd_value *gd_name(const char *text)
{
    bare_text name;
    gd.string_name_new_with_utf8_chars(&name, text);
    return wrap_and_release(GD_TYPE(STRING_NAME), &name);
}

gd_value *gd_object(GDExtensionObjectPtr object)
{
    return gd_wrap(GD_TYPE(OBJECT), object ? &object : NULL);
}

gd_value *gd_object_with_id(uint64_t id)
{
    return gd_object(id ? gd.object_get_instance_from_id(id) : NULL);
}

gd_value *gd_singleton(const char *name)
{
    return gd_object(gd.global_get_singleton(gd_data(gd_name(name))));
}

gd_value *gd_copy(const gd_value *value)
{
    gd_value *copy = gd_null();
    gd.variant_new_copy(copy, value);
    return copy;
}

static int32_t count_of(const gd_value *const *arguments)
{
    int32_t count = 0;
    while (arguments && arguments[count]) count++;
    return count;
}

gd_value *gd_construct(GDExtensionVariantType type, const gd_value *const *arguments)
{
    gd_value *value = gd_null();
    GDExtensionCallError error;
    gd.variant_construct(type, value, (const GDExtensionConstVariantPtr *)arguments, count_of(arguments), &error);
    return value;
}

gd_value *gd_convert(const gd_value *value, GDExtensionVariantType type)
{
    const GDExtensionVariantType given = gd_type(value);
    if (type == GD_ANY || given == type || (type == GD_TYPE(OBJECT) && given == GD_TYPE(NIL))) return gd_copy(value);
    if (!gd.variant_can_convert_strict(given, type)) return NULL;
    gd_value *converted = gd_construct(type, GD_ARGS(value));
    return gd_type(converted) == type ? converted : NULL;
}

void gd_assign(gd_value *place, const gd_value *value)
{
    /* The place can be Godot's own, and so smaller than a gd_value. */
    const gd_value *copy = value ? gd_copy(value) : gd_null();
    gd.variant_destroy(place);
    gd.variant_new_copy(place, copy);
}

GDExtensionVariantType gd_type(const gd_value *value)
{
    return gd.variant_get_type(value);
}

const char *gd_type_name(const gd_value *value)
{
    if (gd_type(value) == GD_TYPE(NIL)) return "null";
    bare_text name;
    gd.variant_get_type_name(gd_type(value), &name);
    return gd_to_text(wrap_and_release(GD_TYPE(STRING), &name));
}

void *gd_data(const gd_value *value)
{
    return gd.variant_get_ptr_internal_getter(gd_type(value))((void *)value);
}

bool gd_is_true(const gd_value *value)
{
    return gd.variant_booleanize(value);
}

double gd_to_float(const gd_value *value)
{
    switch (gd_type(value)) {
    case GD_TYPE(BOOL): return gd_is_true(value);
    case GD_TYPE(FLOAT): return *(const double *)gd_data(value);
    default: return (double)gd_to_int(value);
    }
}

int64_t gd_to_int(const gd_value *value)
{
    return gd_type(value) == GD_TYPE(INT) ? *(const int64_t *)gd_data(value) : 0;
}

uint64_t gd_to_id(const gd_value *value)
{
    return gd.variant_get_object_instance_id(value);
}

const char *gd_to_text(const gd_value *value)
{
    bare_text string = NULL;
    gd.variant_stringify(value, &string);
    const int64_t length = gd.string_to_utf8_chars(&string, NULL, 0);
    char *text = push((size_t)length + 1)->text;
    gd.string_to_utf8_chars(&string, text, length);
    gd.variant_get_ptr_destructor(GD_TYPE(STRING))(&string);
    return text;
}

const char *gd_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t bytes = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = push(bytes)->text;
    va_start(arguments, format);
    (void)vsnprintf(text, bytes, format, arguments);
    va_end(arguments);
    return text;
}

gd_value *gd_element(const gd_value *list, int64_t index)
{
    gd_value *element = gd_null();
    GDExtensionBool is_valid, is_past_end;
    gd.variant_get_indexed(list, index, element, &is_valid, &is_past_end);
    return is_valid && !is_past_end ? element : NULL;
}

gd_value *gd_get(const gd_value *owner, const gd_value *key)
{
    gd_value *value = gd_null();
    GDExtensionBool is_valid;
    gd.variant_get(owner, key, value, &is_valid);
    return is_valid ? value : NULL;
}

void gd_set(gd_value *owner, const gd_value *key, const gd_value *value)
{
    GDExtensionBool is_valid;
    gd.variant_set(owner, key, value, &is_valid);
}

gd_value *gd_evaluate(const gd_value *left, GDExtensionVariantOperator operation, const gd_value *right)
{
    gd_value *result = gd_null();
    GDExtensionBool is_valid;
    gd.variant_evaluate(operation, left, right, result, &is_valid);
    return result;
}

gd_value *gd_call_named(const gd_value *self, const gd_value *method, const gd_value *const *arguments)
{
    gd_value *result = gd_null();
    GDExtensionCallError error;
    gd.variant_call((void *)self, gd_data(method), (const GDExtensionConstVariantPtr *)arguments, count_of(arguments),
                    result, &error);
    if (error.error) gd.print_error("Godot refused a call from rlcore.", gd_to_text(method), __FILE__, __LINE__, false);
    return result;
}

gd_value *gd_call(const gd_value *self, const char *method, const gd_value *const *arguments)
{
    return gd_call_named(self, gd_name(method), arguments);
}

gd_value *gd_call_static(const char *class_name, const char *method, const gd_value *argument)
{
    const gd_value *classes = gd_singleton("ClassDB");
    return gd_call(classes, "class_call_static", GD_ARGS(gd_name(class_name), gd_name(method), argument));
}

bool gd_script_has(GDExtensionObjectPtr object, const char *method)
{
    return gd.object_has_script_method(object, gd_data(gd_name(method)));
}

gd_value *gd_call_script(GDExtensionObjectPtr object, const char *method, const gd_value *argument)
{
    gd_value *result = gd_null();
    GDExtensionCallError error;
    gd.object_call_script_method(object, gd_data(gd_name(method)), (const GDExtensionConstVariantPtr *)&argument,
                                 argument != NULL, result, &error);
    return error.error ? NULL : result;
}
