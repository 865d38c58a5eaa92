#include "policy.h"

#include "engine/files.h"
#include "engine/log.h"

typedef struct policy {
    gd_instance instance;
    gd_value data;
} policy;

static rlcore_status open_data(rlcore_context *context, const policy *self, rlcore_policy **out)
{
    const int64_t size = gd_to_int(gd_call(&self->data, "size", NULL));
    const void *bytes = size ? (const void *)gd.packed_byte_array_operator_index_const(gd_data(&self->data), 0) : "";
    return rlcore_policy_load_memory(context, bytes, size, out);
}

rlcore_status policy_open(rlcore_context *context, const gd_value *resource, rlcore_policy **out)
{
    return open_data(context, gd_instance_of(resource, &policy_class), out);
}

gd_value *policy_from_bytes(const gd_value *bytes)
{
    gd_value *resource = gd_new(&policy_class);
    gd_set(resource, gd_name("data"), bytes);
    return resource;
}

gd_value *policy_from_handle(const rlcore_policy *handle)
{
    int64_t size;
    if (rlcore_policy_save_memory(handle, NULL, 0, &size)) return NULL;
    gd_value *bytes = gd_construct(GD_TYPE(PACKED_BYTE_ARRAY), NULL);
    gd_call(bytes, "resize", GD_ARGS(gd_int(size)));
    if (rlcore_policy_save_memory(handle, gd.packed_byte_array_operator_index(gd_data(bytes), 0), size, &size))
        return NULL;
    return policy_from_bytes(bytes);
}

static const gd_value *save(void *self, const gd_value *path)
{
    rlcore_policy *handle;
    rlcore_status status = open_data(NULL, self, &handle);
    if (!status) status = rlcore_policy_save(handle, gd_system_path_to_write(path));
    if (status) gd_error(self, gd_format("Cannot save %s: %s.", gd_to_text(path), rlcore_last_error()));
    rlcore_policy_destroy(handle);
    /* Or load() would go on giving what the file held before. */
    if (!status && gd_is_true(gd_call(gd_singleton("ResourceLoader"), "has_cached", GD_ARGS(path))))
        gd_call(gd_self(self), "take_over_path", GD_ARGS(path));
    return gd_int(status ? GD_ERR_FILE_CANT_WRITE : GD_OK);
}

static const gd_value *get_setting(void *self, const gd_value *key)
{
    char text[RLCORE_TEXT_CAPACITY];
    rlcore_policy *handle;
    rlcore_status status = open_data(NULL, self, &handle);
    if (!status) status = rlcore_config_get(rlcore_policy_config(handle), gd_to_text(key), text, sizeof text);
    if (status) gd_error(self, gd_format("Cannot read %s: %s.", gd_to_text(key), rlcore_last_error()));
    rlcore_policy_destroy(handle);
    return status ? NULL : gd_string(text);
}

static void init(void *self)
{
    gd_assign(&((policy *)self)->data, gd_construct(GD_TYPE(PACKED_BYTE_ARRAY), NULL));
}

static void destroy(void *self)
{
    gd_assign(&((policy *)self)->data, NULL);
    gd_free(self);
}

static const gd_method methods[] = {
    {"save", save, .parameters = {{"path", GD_TYPE(STRING)}}, .result = {.type = GD_TYPE(INT)},
     .help = "Writes a [code].safetensors[/code] file, which [method @GDScript.load] and rlcore's other bindings read. "
             "Whatever happens, the old file or the new one is whole. Returns [constant OK] or an error."},
    {"get_setting", get_setting, .parameters = {{"key", GD_TYPE(STRING)}}, .result = {.type = GD_TYPE(STRING)},
     .help = "One of the policy's settings, such as [code]discrete_actions[/code] or [code]rating[/code]."},
    {0},
};

static const gd_property properties[] = {
    {.value = {"data", GD_TYPE(PACKED_BYTE_ARRAY)},
     .usage = GD_STORED,
     .offset = offsetof(policy, data),
     .help = "The bytes of the policy file."},
    {.value = {0}},
};

const gd_class policy_class = {
    .name = "RLPolicy",
    .parent = "Resource",
    .brief = "A trained behaviour, which an [RLBrain] can play.",
    .help = "Get one from [method RLBrain.make_policy], or load a [code].safetensors[/code] file that rlcore wrote. "
            "Such a file in the project can be dropped on [member RLBrain.policy], and is exported with the game.",
    .size = sizeof(policy),
    .init = init,
    .destroy = destroy,
    .methods = methods,
    .properties = properties,
};
