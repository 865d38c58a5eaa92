#include "engine/members.h"

#include "engine/log.h"

static const gd_parameter nothing = {0};

static const gd_value *read_property(void *self, const gd_property *property)
{
    if (property->get) return property->get(self, property);
    const void *field = (char *)self + property->offset;
    if (property->hint == GD_HINT_NODE) return gd_object_with_id(*(const uint64_t *)field);
    switch (property->value.type) {
    case GD_TYPE(BOOL): return gd_bool(*(const bool *)field);
    case GD_TYPE(INT): return gd_int(*(const int64_t *)field);
    case GD_TYPE(FLOAT): return gd_float(*(const double *)field);
    default: return field;
    }
}

void gd_write_field(void *self, const gd_property *property, const gd_value *value)
{
    void *field = (char *)self + property->offset;
    if (property->hint == GD_HINT_NODE) {
        *(uint64_t *)field = gd_to_id(value);
        return;
    }
    switch (property->value.type) {
    case GD_TYPE(BOOL): *(bool *)field = gd_is_true(value); break;
    case GD_TYPE(INT): *(int64_t *)field = gd_to_int(value); break;
    case GD_TYPE(FLOAT): *(double *)field = gd_to_float(value); break;
    default: gd_assign(field, value);
    }
}

static void write_property(void *self, const gd_property *property, const gd_value *value)
{
    const char *name = property->value.name, *class_name = property->value.class_name;
    const double number = gd_to_float(value);
    if (property->low != property->high && !(number >= property->low && number <= property->high))
        gd_error(self, gd_format("%s must be from %.10g to %.10g, not %s.", name, property->low, property->high,
                                 gd_to_text(value)));
    else if (class_name && gd_is_true(value) && !gd_is_true(gd_call(value, "is_class", GD_ARGS(gd_string(class_name)))))
        gd_error(self, gd_format("%s must be of class %s, not %s.", name, class_name, gd_to_text(value)));
    else
        (property->set ? property->set : gd_write_field)(self, property, value);
}

/* ---- Calls with Variants, which may be of any number and type ---------------------------------------------------- */

static const gd_value *accept(const gd_parameter *parameter, const GDExtensionConstVariantPtr *arguments,
                              GDExtensionInt count, GDExtensionCallError *error)
{
    const int32_t wanted = parameter->name != NULL;
    if (count != wanted) {
        const GDExtensionCallErrorType kind =
            count < wanted ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS : GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS;
        *error = (GDExtensionCallError){kind, 0, wanted};
        return NULL;
    }
    const gd_value *argument = wanted ? gd_convert(arguments[0], parameter->type) : gd_null();
    if (!argument) *error = (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, 0, parameter->type};
    return argument;
}

static const gd_value *or_default(const gd_value *value, const gd_parameter *result)
{
    return value ? value : result->type == GD_ANY ? gd_null() : gd_construct(result->type, NULL);
}

static void call_by_variant(void *user, void *self, const GDExtensionConstVariantPtr *arguments, GDExtensionInt count,
                            GDExtensionVariantPtr result, GDExtensionCallError *error)
{
    const gd_method *method = user;
    gd_scope scope = gd_enter();
    const gd_value *argument = accept(method->parameters, arguments, count, error);
    if (argument) gd_assign(result, or_default(method->call(self, argument), &method->result));
    gd_leave(scope);
}

static void get_by_variant(void *property, void *self, const GDExtensionConstVariantPtr *arguments,
                           GDExtensionInt count, GDExtensionVariantPtr result, GDExtensionCallError *error)
{
    gd_scope scope = gd_enter();
    if (accept(&nothing, arguments, count, error)) gd_assign(result, read_property(self, property));
    gd_leave(scope);
}

static void set_by_variant(void *user, void *self, const GDExtensionConstVariantPtr *arguments, GDExtensionInt count,
                           GDExtensionVariantPtr result, GDExtensionCallError *error)
{
    (void)result;
    const gd_property *property = user;
    gd_scope scope = gd_enter();
    const gd_value *value = accept(&property->value, arguments, count, error);
    if (value) write_property(self, property, value);
    gd_leave(scope);
}

/* ---- Calls with pointers to the declared types ------------------------------------------------------------------- */

/* `place` already holds a value of the result's type. */
static void give_back(const gd_value *value, const gd_parameter *result, GDExtensionTypePtr place)
{
    if (result->type == GD_TYPE(NIL)) return;
    value = or_default(value, result);
    if (result->type == GD_ANY) {
        gd_assign(place, value);
    } else if (result->type == GD_TYPE(OBJECT)) {
        GDExtensionObjectPtr object = gd.object_get_instance_from_id(gd_to_id(value));
        if (result->is_counted)
            gd.ref_set_object(place, object);
        else
            *(GDExtensionObjectPtr *)place = object;
    } else {
        const GDExtensionPtrDestructor release = gd.variant_get_ptr_destructor(result->type);
        if (release) release(place);
        gd.get_variant_to_type_constructor(result->type)(place, (void *)value);
    }
}

void gd_call_by_pointer(void *method, void *self, const GDExtensionConstTypePtr *arguments, GDExtensionTypePtr result)
{
    const gd_method *called = method;
    gd_scope scope = gd_enter();
    const gd_value *argument = called->parameters->name ? gd_wrap(called->parameters->type, arguments[0]) : NULL;
    give_back(called->call(self, argument), &called->result, result);
    gd_leave(scope);
}

static void get_by_pointer(void *user, void *self, const GDExtensionConstTypePtr *arguments, GDExtensionTypePtr result)
{
    (void)arguments;
    const gd_property *property = user;
    gd_scope scope = gd_enter();
    give_back(read_property(self, property), &property->value, result);
    gd_leave(scope);
}

static void set_by_pointer(void *user, void *self, const GDExtensionConstTypePtr *arguments, GDExtensionTypePtr result)
{
    (void)result;
    const gd_property *property = user;
    gd_scope scope = gd_enter();
    write_property(self, property, gd_wrap(property->value.type, arguments[0]));
    gd_leave(scope);
}

/* ---- Registration ------------------------------------------------------------------------------------------------ */

static GDExtensionPropertyInfo describe(const gd_parameter *parameter)
{
    const bool is_any = parameter->type == GD_ANY;
    return (GDExtensionPropertyInfo){
        .type = is_any ? GD_TYPE(NIL) : parameter->type,
        .name = gd_data(gd_name(parameter->name ? parameter->name : "")),
        .class_name = gd_data(gd_name(parameter->class_name ? parameter->class_name : "")),
        .hint_string = gd_data(gd_string("")),
        .usage = GD_STORED | GD_INSPECTED | (is_any ? GD_NULL_IS_ANY : 0),
    };
}

static void *register_calls(const void *class_name, const gd_method *method, const void *user,
                            GDExtensionClassMethodCall call, GDExtensionClassMethodPtrCall call_by_pointer)
{
    GDExtensionPropertyInfo parameter = describe(method->parameters), result = describe(&method->result);
    GDExtensionClassMethodArgumentMetadata metadata = GDEXTENSION_METHOD_ARGUMENT_METADATA_NONE;
    const GDExtensionClassMethodInfo info = {
        .name = gd_data(gd_name(method->name)),
        .method_userdata = (void *)user,
        .call_func = call,
        .ptrcall_func = call_by_pointer,
        .method_flags = GDEXTENSION_METHOD_FLAGS_DEFAULT,
        .has_return_value = method->result.type != GD_TYPE(NIL),
        .return_value_info = &result,
        .argument_count = method->parameters->name != NULL,
        .arguments_info = &parameter,
        .arguments_metadata = &metadata,
    };
    gd.classdb_register_extension_class_method(gd.library, class_name, &info);
    return info.name;
}

void gd_register_method(const void *class_name, const gd_method *method)
{
    register_calls(class_name, method, method, call_by_variant, gd_call_by_pointer);
}

void gd_register_virtual(const void *class_name, const gd_method *method)
{
    GDExtensionPropertyInfo parameter = describe(method->parameters);
    GDExtensionClassMethodArgumentMetadata metadata = GDEXTENSION_METHOD_ARGUMENT_METADATA_NONE;
    const GDExtensionClassVirtualMethodInfo info = {
        .name = gd_data(gd_name(method->name)),
        .method_flags = GDEXTENSION_METHOD_FLAG_VIRTUAL,
        .return_value = describe(&method->result),
        .argument_count = method->parameters->name != NULL,
        .arguments = &parameter,
        .arguments_metadata = &metadata,
    };
    gd.classdb_register_extension_class_virtual_method(gd.library, class_name, &info);
}

void gd_register_signal(const void *class_name, const gd_method *signal)
{
    const GDExtensionPropertyInfo parameters[] = {describe(&signal->parameters[0]), describe(&signal->parameters[1])};
    const int32_t count = (signal->parameters[0].name != NULL) + (signal->parameters[1].name != NULL);
    gd.classdb_register_extension_class_signal(gd.library, class_name, gd_data(gd_name(signal->name)), parameters,
                                               count);
}

void gd_register_property(const void *class_name, const gd_property *property)
{
    const gd_method getter = {gd_format("get_%s", property->value.name), .result = property->value};
    gd_method setter = {gd_format("set_%s", property->value.name), .parameters = {property->value}};
    setter.parameters->name = "value";

    GDExtensionPropertyInfo info = describe(&property->value);
    const char *hint_text = property->hint_text ? property->hint_text : property->value.class_name;
    info.hint = property->hint;
    if (property->low != property->high) {
        info.hint = GD_HINT_RANGE;
        hint_text = gd_format("%.0f,%.0f%s", property->low, property->high, hint_text ? hint_text : "");
    }
    if (hint_text) info.hint_string = gd_data(gd_string(hint_text));
    if (property->usage) info.usage = property->usage;
    if (property->group)
        gd.classdb_register_extension_class_property_group(gd.library, class_name, gd_data(gd_string(property->group)),
                                                           gd_data(gd_string("")));
    gd.classdb_register_extension_class_property(
        gd.library, class_name, &info, register_calls(class_name, &setter, property, set_by_variant, set_by_pointer),
        register_calls(class_name, &getter, property, get_by_variant, get_by_pointer));
}
