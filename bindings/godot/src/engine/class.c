#include "engine/class.h"

#include "engine/members.h"

#include <string.h>

/* By pointer, since a Variant would count a reference to the new object and then free it. */
static void notify_postinitialize(GDExtensionObjectPtr object)
{
    const int64_t signature = 4023243586, what = 0;
    const GDExtensionBool is_reversed = false;
    GDExtensionMethodBindPtr method =
        gd.classdb_get_method_bind(gd_data(gd_name("Object")), gd_data(gd_name("notification")), signature);
    gd.object_method_bind_ptrcall(method, object, (GDExtensionConstTypePtr[]){&what, &is_reversed}, NULL);
}

static GDExtensionObjectPtr create(void *user, GDExtensionBool must_notify)
{
    static const GDExtensionInstanceBindingCallbacks no_callbacks = {0};
    const gd_class *class = user;
    gd_instance *self = gd_allocate(class->size);
    if (!self) return NULL;
    gd_scope scope = gd_enter();
    *self = (gd_instance){class, gd.classdb_construct_object2(gd_data(gd_name(class->parent)))};
    gd.object_set_instance(self->object, gd_data(gd_name(class->name)), self);
    gd.object_set_instance_binding(self->object, gd.library, self, &no_callbacks);
    if (class->init) class->init(self);
    if (must_notify) notify_postinitialize(self->object);
    gd_leave(scope);
    return self->object;
}

static void destroy(void *user, void *instance)
{
    const gd_class *class = user;
    gd_scope scope = gd_enter();
    ((gd_instance *)instance)->object = NULL;
    (class->destroy ? class->destroy : gd_free)(instance);
    gd_leave(scope);
}

static void notify(void *instance, int32_t what, GDExtensionBool is_reversed)
{
    (void)is_reversed;
    gd_scope scope = gd_enter();
    ((gd_instance *)instance)->class->notify(instance, what);
    gd_leave(scope);
}

static const char *text_of(GDExtensionConstStringNamePtr name)
{
    return gd_to_text(gd_wrap(GD_TYPE(STRING_NAME), name));
}

static void *find_override(void *user, GDExtensionConstStringNamePtr name, uint32_t signature)
{
    (void)signature;
    gd_scope scope = gd_enter();
    const gd_method *method = ((const gd_class *)user)->overrides;
    while (method->name && strcmp(method->name, text_of(name)) != 0) method++;
    gd_leave(scope);
    return method->name ? (void *)method : NULL;
}

static void call_override(void *instance, GDExtensionConstStringNamePtr name, void *method,
                          const GDExtensionConstTypePtr *arguments, GDExtensionTypePtr result)
{
    (void)name;
    gd_call_by_pointer(method, instance, arguments, result);
}

static GDExtensionBool validate_property(void *instance, GDExtensionPropertyInfo *property)
{
    gd_scope scope = gd_enter();
    if (((gd_instance *)instance)->class->is_hidden(instance, text_of(property->name))) property->usage = 0;
    gd_leave(scope);
    return true;
}

static GDExtensionBool get_default(void *instance, GDExtensionConstStringNamePtr name, GDExtensionVariantPtr result)
{
    gd_scope scope = gd_enter();
    const gd_value *value = ((gd_instance *)instance)->class->get_default(instance, text_of(name));
    if (value && result) gd_assign(result, value);
    gd_leave(scope);
    return value != NULL;
}

static GDExtensionBool has_default(void *instance, GDExtensionConstStringNamePtr name)
{
    return get_default(instance, name, NULL);
}

const gd_property *gd_property_at(const gd_class *class, int32_t index)
{
    for (const gd_property *property = class->properties; property && property->value.name; property++)
        if (index-- == 0) return property;
    return class->extra_property ? class->extra_property(index) : NULL;
}

void gd_register(const gd_class *class)
{
    const GDExtensionClassCreationInfo5 info = {
        .is_exposed = !class->is_internal,
        .create_instance_func = create,
        .free_instance_func = destroy,
        .notification_func = class->notify ? notify : NULL,
        .get_virtual_call_data_func = class->overrides ? find_override : NULL,
        .call_virtual_with_data_func = class->overrides ? call_override : NULL,
        .validate_property_func = class->is_hidden ? validate_property : NULL,
        .property_can_revert_func = class->get_default ? has_default : NULL,
        .property_get_revert_func = class->get_default ? get_default : NULL,
        .class_userdata = (void *)class,
    };
    const void *name = gd_data(gd_name(class->name));
    gd.classdb_register_extension_class5(gd.library, name, gd_data(gd_name(class->parent)), &info);
    for (const gd_method *each = class->methods; each && each->name; each++) gd_register_method(name, each);
    for (const gd_method *each = class->virtuals; each && each->name; each++) gd_register_virtual(name, each);
    for (const gd_method *each = class->signals; each && each->name; each++) gd_register_signal(name, each);
    for (int32_t i = 0; gd_property_at(class, i); i++) gd_register_property(name, gd_property_at(class, i));
}

void gd_unregister(const gd_class *class)
{
    gd.classdb_unregister_extension_class(gd.library, gd_data(gd_name(class->name)));
}

gd_value *gd_new(const gd_class *class)
{
    return gd_object(create((void *)class, true));
}

void *gd_instance_of(const gd_value *value, const gd_class *class)
{
    const uint64_t id = gd_to_id(value);
    GDExtensionObjectPtr object = id ? gd.object_get_instance_from_id(id) : NULL;
    gd_instance *self = object ? gd.object_get_instance_binding(object, gd.library, NULL) : NULL;
    return self && self->class == class ? self : NULL;
}

gd_value *gd_self(const void *self)
{
    return gd_object(((const gd_instance *)self)->object);
}

bool gd_is_doomed(const gd_value *node)
{
    while (gd_is_true(node) && !gd_is_true(gd_call(node, "is_queued_for_deletion", NULL)))
        node = gd_call(node, "get_parent", NULL);
    return gd_is_true(node);
}

bool gd_is_editor(void)
{
    return gd_is_true(gd_call(gd_singleton("Engine"), "is_editor_hint", NULL));
}
