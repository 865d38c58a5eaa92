#include "engine/files.h"

bool gd_file_exists(const gd_value *path)
{
    return gd_is_true(gd_call_static("FileAccess", "file_exists", path));
}

const char *gd_system_path(const gd_value *path)
{
    return gd_to_text(gd_call(gd_singleton("ProjectSettings"), "globalize_path", GD_ARGS(path)));
}

const char *gd_system_path_to_write(const gd_value *path)
{
    gd_call_static("DirAccess", "make_dir_recursive_absolute", gd_call(path, "get_base_dir", NULL));
    return gd_system_path(path);
}
