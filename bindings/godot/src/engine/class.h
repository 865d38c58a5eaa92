/* A class is a table, from which it is both registered and documented. Lists end with an entry that has no name. */
#ifndef ENGINE_CLASS_H
#define ENGINE_CLASS_H

#include "engine/value.h"

/* Of Godot's enums PropertyHint and PropertyUsageFlags, and of its notifications. */
enum { GD_HINT_RANGE = 1, GD_HINT_ENUM = 2, GD_HINT_2D_LAYERS = 8, GD_HINT_3D_LAYERS = 11 };
enum { GD_HINT_RESOURCE = 17, GD_HINT_NODE = 34 };
enum { GD_STORED = 2, GD_INSPECTED = 4, GD_NULL_IS_ANY = 1 << 17 };
enum { GD_ENTER_TREE = 10, GD_EXIT_TREE = 11, GD_INTERNAL_PHYSICS_PROCESS = 26, GD_POST_ENTER_TREE = 27, GD_DRAW = 30 };

typedef struct gd_parameter {
    const char *name;
    GDExtensionVariantType type;
    const char *class_name;
    bool is_counted; /* the class extends RefCounted */
} gd_parameter;

/* Also describes a signal, which alone can have two parameters, and a method for scripts to implement. */
typedef struct gd_method {
    const char *name;
    /* `argument` has the parameter's type. Returns a value of the result's type, or NULL for its default. */
    const gd_value *(*call)(void *self, const gd_value *argument);
    gd_parameter parameters[2], result;
    const char *help;
} gd_method;

typedef struct gd_property {
    gd_parameter value;
    const char *group; /* the inspector's section that starts here */
    uint32_t usage;    /* 0 for stored and inspected */
    uint32_t hint;
    const char *hint_text;
    double low, high; /* unless they are equal, a number outside them is refused */
    /* Of the field that holds it: a bool, an int64_t, a double, a node's uint64_t id, or else a gd_value. */
    size_t offset;
    /* In place of reading or writing the field. */
    const gd_value *(*get)(void *self, const struct gd_property *property);
    void (*set)(void *self, const struct gd_property *property, const gd_value *value);
    const char *help;
} gd_property;

typedef struct gd_class {
    const char *name, *parent, *brief, *help;
    bool is_internal;
    size_t size; /* of a struct that starts with a gd_instance */
    void (*init)(void *self);
    /* Frees the struct too. NULL if gd_free() is enough. */
    void (*destroy)(void *self);
    void (*notify)(void *self, int32_t what);
    const gd_method *methods, *signals, *virtuals;
    const gd_method *overrides; /* of the parent's virtual methods; only their first parameter is passed */
    const gd_property *properties;
    /* More properties, with a say in how the inspector shows each. `get_default` gives NULL for any other name. */
    const gd_property *(*extra_property)(int32_t index);
    bool (*is_hidden)(void *self, const char *name);
    const gd_value *(*get_default)(void *self, const char *name);
} gd_class;

typedef struct gd_instance {
    const gd_class *class;
    GDExtensionObjectPtr object;
} gd_instance;

void gd_register(const gd_class *class);
void gd_unregister(const gd_class *class);

/* Property number `index` of both lists, or NULL past the last. */
const gd_property *gd_property_at(const gd_class *class, int32_t index);

gd_value *gd_new(const gd_class *class);
/* The struct behind a value, or NULL unless it is a living object of that class. */
void *gd_instance_of(const gd_value *value, const gd_class *class);
/* The object in front of a struct, or null once it has been freed. */
gd_value *gd_self(const void *self);
/* Whether queue_free() has been called on a node or on one above it. */
bool gd_is_doomed(const gd_value *node);
bool gd_is_editor(void);

#endif
