#include "engine/log.h"

#include "engine/class.h"

static const char *label_of(const gd_instance *self)
{
    const gd_value *object = gd_self(self);
    if (!self->object || !gd_is_true(gd_call(object, "is_class", GD_ARGS(gd_string("Node"))))) return self->class->name;
    const bool has_path = gd_is_true(gd_call(object, "is_inside_tree", NULL));
    const char *label = gd_to_text(gd_call(object, has_path ? "get_path" : "get_name", NULL));
    return *label ? label : self->class->name;
}

static void print(GDExtensionInterfacePrintError to_log, const gd_instance *self, const char *message)
{
    to_log(gd_format("%s: %s", label_of(self), message), self->class->name, "rlcore", 0, false);
}

bool gd_error(const void *self, const char *message)
{
    print(gd.print_error, self, message);
    return false;
}

void gd_warning(const void *self, const char *message)
{
    print(gd.print_warning, self, message);
}
