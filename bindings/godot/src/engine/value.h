/* Variants, and calls into the engine by name.
 *
 * Every value and text that a function here returns is a temporary: it lasts until gd_leave() closes the scope that it
 * was made in. Each call from Godot has a scope, so only a long loop needs its own. */
#ifndef ENGINE_VALUE_H
#define ENGINE_VALUE_H

#include "engine/api.h"

#define GD_TYPE(name) GDEXTENSION_VARIANT_TYPE_##name
/* The type of a parameter that takes anything. */
#define GD_ANY GD_TYPE(VARIANT_MAX)
#define GD_ARGS(...) ((const gd_value *const[]){__VA_ARGS__, NULL})
/* gnu_printf, because MinGW's plain printf would mean Microsoft's dialect. */
#ifdef __clang__
#define GD_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))
#else
#define GD_PRINTF(position) __attribute__((format(gnu_printf, position, (position) + 1)))
#endif

/* Of Godot's enum Error. */
enum { GD_OK = 0, GD_ERR_UNCONFIGURED = 3, GD_ERR_FILE_CANT_WRITE = 13, GD_ERR_FILE_CORRUPT = 16 };

/* A Variant, with room for that of a double-precision build. All zeros is null. */
typedef struct gd_value {
    uint64_t words[5];
} gd_value;

typedef struct gd_temporary *gd_scope;
gd_scope gd_enter(void);
void gd_leave(gd_scope scope);

gd_value *gd_null(void);
gd_value *gd_bool(bool value);
gd_value *gd_int(int64_t value);
gd_value *gd_float(double value);
gd_value *gd_string(const char *text);
gd_value *gd_name(const char *text);
gd_value *gd_object(GDExtensionObjectPtr object);
/* Null if the object has been freed. */
gd_value *gd_object_with_id(uint64_t id);
gd_value *gd_singleton(const char *name);
gd_value *gd_copy(const gd_value *value);
/* From the type's own representation, as a pointer call passes it. */
gd_value *gd_wrap(GDExtensionVariantType type, const void *data);
/* `arguments` is GD_ARGS(...), or NULL for none, here and below. */
gd_value *gd_construct(GDExtensionVariantType type, const gd_value *const *arguments);
/* As GDScript converts for a typed parameter; NULL where it would not. */
gd_value *gd_convert(const gd_value *value, GDExtensionVariantType type);

/* Stores a value beyond its scope. NULL for `value` releases what the place holds. */
void gd_assign(gd_value *place, const gd_value *value);

GDExtensionVariantType gd_type(const gd_value *value);
const char *gd_type_name(const gd_value *value);
/* The type's own representation, inside the value. */
void *gd_data(const gd_value *value);
bool gd_is_true(const gd_value *value);
/* Of a bool, an int or a float; else 0. */
double gd_to_float(const gd_value *value);
/* Of an int; else 0. */
int64_t gd_to_int(const gd_value *value);
/* 0 unless it is an object. */
uint64_t gd_to_id(const gd_value *value);
/* As str() gives it. */
const char *gd_to_text(const gd_value *value);
GD_PRINTF(1) const char *gd_format(const char *format, ...);

/* NULL past the end, or if the value has no elements. */
gd_value *gd_element(const gd_value *list, int64_t index);
/* NULL if the dictionary or the object has no such key. */
gd_value *gd_get(const gd_value *owner, const gd_value *key);
void gd_set(gd_value *owner, const gd_value *key, const gd_value *value);
gd_value *gd_evaluate(const gd_value *left, GDExtensionVariantOperator operation, const gd_value *right);

gd_value *gd_call(const gd_value *self, const char *method, const gd_value *const *arguments);
/* For a loop, which can make the method's gd_name() once: that costs more than most calls. */
gd_value *gd_call_named(const gd_value *self, const gd_value *method, const gd_value *const *arguments);
gd_value *gd_call_static(const char *class_name, const char *method, const gd_value *argument);
bool gd_script_has(GDExtensionObjectPtr object, const char *method);
/* `argument` can be NULL. Returns NULL if the script has no method that takes it. The script may free any object. */
gd_value *gd_call_script(GDExtensionObjectPtr object, const char *method, const gd_value *argument);

#endif
