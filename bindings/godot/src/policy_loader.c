#include "policy_loader.h"

#include "engine/log.h"
#include "policy.h"

#include <string.h>

static const char extension[] = "safetensors";
static gd_value installed;

static const gd_value *get_extensions(void *self, const gd_value *nothing)
{
    (void)self, (void)nothing;
    gd_value *extensions = gd_construct(GD_TYPE(PACKED_STRING_ARRAY), NULL);
    gd_call(extensions, "append", GD_ARGS(gd_string(extension)));
    return extensions;
}

static const gd_value *handles_type(void *self, const gd_value *type)
{
    (void)self;
    const char *name = gd_to_text(type);
    return gd_bool(!strcmp(name, policy_class.name) || !strcmp(name, policy_class.parent));
}

static const gd_value *get_type(void *self, const gd_value *path)
{
    (void)self;
    return strcmp(gd_to_text(gd_call(path, "get_extension", NULL)), extension) ? NULL : gd_string(policy_class.name);
}

/* Through FileAccess, since an exported game's files are inside its pack. */
static const gd_value *load(void *self, const gd_value *path)
{
    const gd_value *resource = policy_from_bytes(gd_call_static("FileAccess", "get_file_as_bytes", path));
    rlcore_policy *handle;
    if (policy_open(NULL, resource, &handle)) {
        gd_error(self, gd_format("%s is no policy: %s.", gd_to_text(path), rlcore_last_error()));
        return gd_int(GD_ERR_FILE_CORRUPT);
    }
    rlcore_policy_destroy(handle);
    return resource;
}

static const gd_method overrides[] = {
    {"_get_recognized_extensions", get_extensions, .result = {.type = GD_TYPE(PACKED_STRING_ARRAY)}},
    {"_handles_type", handles_type, .parameters = {{"type", GD_TYPE(STRING_NAME)}}, .result = {.type = GD_TYPE(BOOL)}},
    {"_get_resource_type", get_type, .parameters = {{"path", GD_TYPE(STRING)}}, .result = {.type = GD_TYPE(STRING)}},
    {"_load", load, .parameters = {{"path", GD_TYPE(STRING)}}, .result = {.type = GD_ANY}},
    {0},
};

static const gd_class loader_class = {
    .name = "RLPolicyLoader",
    .parent = "ResourceFormatLoader",
    .is_internal = true,
    .size = sizeof(gd_instance),
    .overrides = overrides,
};

void policy_loader_install(void)
{
    gd_register(&loader_class);
    gd_assign(&installed, gd_new(&loader_class));
    gd_call(gd_singleton("ResourceLoader"), "add_resource_format_loader", GD_ARGS(&installed));
}

void policy_loader_remove(void)
{
    gd_call(gd_singleton("ResourceLoader"), "remove_resource_format_loader", GD_ARGS(&installed));
    gd_assign(&installed, NULL);
    gd_unregister(&loader_class);
}
