/* What Godot calls when it loads and unloads the extension. */
#include "brain/brain.h"
#include "engine/help.h"
#include "policy.h"
#include "policy_loader.h"
#include "ray_sensor.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

static const gd_class *const classes[] = {&policy_class, &brain_class, &character_class, &ray_sensor_2d_class,
                                          &ray_sensor_3d_class};
enum { CLASS_COUNT = sizeof classes / sizeof(const gd_class *) };

static void initialize(void *user, GDExtensionInitializationLevel level)
{
    (void)user;
    gd_scope scope = gd_enter();
    if (level == GDEXTENSION_INITIALIZATION_SCENE) {
        settings_load_table();
        for (int32_t i = 0; i < CLASS_COUNT; i++) gd_register(classes[i]);
        policy_loader_install();
    }
    if (level == GDEXTENSION_INITIALIZATION_EDITOR && gd_is_editor())
        for (int32_t i = 0; i < CLASS_COUNT; i++) gd_add_help(classes[i]);
    gd_leave(scope);
}

static void deinitialize(void *user, GDExtensionInitializationLevel level)
{
    (void)user;
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    gd_scope scope = gd_enter();
    policy_loader_remove();
    for (int32_t i = CLASS_COUNT - 1; i >= 0; i--) gd_unregister(classes[i]);
    settings_free_table();
    gd_leave(scope);
}

EXPORTED GDExtensionBool rlcore_godot_init(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library,
                                           GDExtensionInitialization *initialization);

GDExtensionBool rlcore_godot_init(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library,
                                  GDExtensionInitialization *initialization)
{
    *initialization = (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL, initialize, deinitialize};
    return gd_load(find, library);
}
