/* The functions that Godot hands to an extension, and memory from its heap. */
#ifndef ENGINE_API_H
#define ENGINE_API_H

#include <gdextension_interface.h>
#include <stdbool.h>

/* clang-format off */
#define GD_FUNCTIONS(X) \
    X(GDExtensionInterfaceCallableCustomCreate2, callable_custom_create2) \
    X(GDExtensionInterfaceClassdbConstructObject2, classdb_construct_object2) \
    X(GDExtensionInterfaceClassdbGetMethodBind, classdb_get_method_bind) \
    X(GDExtensionInterfaceClassdbRegisterExtensionClass5, classdb_register_extension_class5) \
    X(GDExtensionInterfaceClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method) \
    X(GDExtensionInterfaceClassdbRegisterExtensionClassProperty, classdb_register_extension_class_property) \
    X(GDExtensionInterfaceClassdbRegisterExtensionClassPropertyGroup, classdb_register_extension_class_property_group) \
    X(GDExtensionInterfaceClassdbRegisterExtensionClassSignal, classdb_register_extension_class_signal) \
    X(GDExtensionInterfaceClassdbRegisterExtensionClassVirtualMethod, classdb_register_extension_class_virtual_method) \
    X(GDExtensionInterfaceClassdbUnregisterExtensionClass, classdb_unregister_extension_class) \
    X(GDExtensionInterfaceGetVariantFromTypeConstructor, get_variant_from_type_constructor) \
    X(GDExtensionInterfaceGetVariantGetInternalPtrFunc, variant_get_ptr_internal_getter) \
    X(GDExtensionInterfaceGetVariantToTypeConstructor, get_variant_to_type_constructor) \
    X(GDExtensionInterfaceGlobalGetSingleton, global_get_singleton) \
    X(GDExtensionInterfaceMemAlloc2, mem_alloc2) \
    X(GDExtensionInterfaceMemFree2, mem_free2) \
    X(GDExtensionInterfaceObjectCallScriptMethod, object_call_script_method) \
    X(GDExtensionInterfaceObjectGetInstanceBinding, object_get_instance_binding) \
    X(GDExtensionInterfaceObjectGetInstanceFromId, object_get_instance_from_id) \
    X(GDExtensionInterfaceObjectGetInstanceId, object_get_instance_id) \
    X(GDExtensionInterfaceObjectHasScriptMethod, object_has_script_method) \
    X(GDExtensionInterfaceObjectMethodBindPtrcall, object_method_bind_ptrcall) \
    X(GDExtensionInterfaceObjectSetInstance, object_set_instance) \
    X(GDExtensionInterfaceObjectSetInstanceBinding, object_set_instance_binding) \
    X(GDExtensionInterfacePackedByteArrayOperatorIndex, packed_byte_array_operator_index) \
    X(GDExtensionInterfacePackedByteArrayOperatorIndexConst, packed_byte_array_operator_index_const) \
    X(GDExtensionInterfacePackedFloat32ArrayOperatorIndex, packed_float32_array_operator_index) \
    X(GDExtensionInterfacePrintError, print_error) \
    X(GDExtensionInterfacePrintWarning, print_warning) \
    X(GDExtensionInterfaceRefSetObject, ref_set_object) \
    X(GDExtensionInterfaceStringNameNewWithUtf8Chars, string_name_new_with_utf8_chars) \
    X(GDExtensionInterfaceStringNewWithUtf8Chars, string_new_with_utf8_chars) \
    X(GDExtensionInterfaceStringToUtf8Chars, string_to_utf8_chars) \
    X(GDExtensionInterfaceVariantBooleanize, variant_booleanize) \
    X(GDExtensionInterfaceVariantCall, variant_call) \
    X(GDExtensionInterfaceVariantCanConvertStrict, variant_can_convert_strict) \
    X(GDExtensionInterfaceVariantConstruct, variant_construct) \
    X(GDExtensionInterfaceVariantDestroy, variant_destroy) \
    X(GDExtensionInterfaceVariantEvaluate, variant_evaluate) \
    X(GDExtensionInterfaceVariantGet, variant_get) \
    X(GDExtensionInterfaceVariantGetIndexed, variant_get_indexed) \
    X(GDExtensionInterfaceVariantGetObjectInstanceId, variant_get_object_instance_id) \
    X(GDExtensionInterfaceVariantGetPtrDestructor, variant_get_ptr_destructor) \
    X(GDExtensionInterfaceVariantGetType, variant_get_type) \
    X(GDExtensionInterfaceVariantGetTypeName, variant_get_type_name) \
    X(GDExtensionInterfaceVariantNewCopy, variant_new_copy) \
    X(GDExtensionInterfaceVariantSet, variant_set) \
    X(GDExtensionInterfaceVariantStringify, variant_stringify) \
    X(GDExtensionInterfaceWorkerThreadPoolAddNativeTask, worker_thread_pool_add_native_task)
/* clang-format on */

#define GD_DECLARE(type, name) type name;

typedef struct gd_api {
    GDExtensionClassLibraryPtr library;
    GDExtensionInterfaceGetProcAddress find;
    GD_FUNCTIONS(GD_DECLARE)
} gd_api;

extern gd_api gd;

/* Fills `gd`. False if this Godot lacks a function. */
bool gd_load(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library);

/* Zeroed memory that Godot's monitors count, or NULL. */
void *gd_allocate(size_t bytes);
void gd_free(void *block);

#endif
