/* Godot's paths, such as user://, as the library needs them. */
#ifndef ENGINE_FILES_H
#define ENGINE_FILES_H

#include "engine/value.h"

bool gd_file_exists(const gd_value *path);
const char *gd_system_path(const gd_value *path);
/* The same, after making the file's folder. */
const char *gd_system_path_to_write(const gd_value *path);

#endif
