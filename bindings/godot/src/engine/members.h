/* Registers a class's members, and carries Godot's calls to them. `class_name` is a StringName. */
#ifndef ENGINE_MEMBERS_H
#define ENGINE_MEMBERS_H

#include "engine/class.h"

void gd_register_method(const void *class_name, const gd_method *method);
void gd_register_virtual(const void *class_name, const gd_method *method);
void gd_register_signal(const void *class_name, const gd_method *signal);
void gd_register_property(const void *class_name, const gd_property *property);

/* As typed GDScript and the engine call a gd_method. */
void gd_call_by_pointer(void *method, void *self, const GDExtensionConstTypePtr *arguments, GDExtensionTypePtr result);

/* Writes a property's field, for a setter that does more. */
void gd_write_field(void *self, const gd_property *property, const gd_value *value);

#endif
