/* Hands the entries of a settings file to their owners. */
#include "io/settings_file.h"

#include <string.h>

typedef struct targets {
    const rlcore_run_file *file;
    int32_t count;
    const char *const *sections;
    rlcore_config *trials[RLC_MAX_SECTIONS]; /* copies, so that a failure changes nothing */
} targets;

static rlcore_status repeated(const rlc_settings_entry *entry, const rlc_settings_entry *earlier)
{
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "\"%.80s\" is already set on line %d", entry->key, earlier->line);
}

static rlcore_status not_a_value(const rlc_settings_entry *entry)
{
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "\"%.80s\" is a section, but must be a value", entry->key);
}

const rlc_settings_entry *rlc_run_file_find(const rlcore_run_file *file, const char *key)
{
    for (const rlc_settings_entry *entry = file->entries; entry < file->entries + file->count; entry++)
        if (!entry->section && rlc_same_name(entry->key, key)) return entry;
    return NULL;
}

static rlcore_status check_single(const rlcore_run_file *file, const rlc_settings_entry *first)
{
    for (const rlc_settings_entry *entry = first + 1; entry < file->entries + file->count; entry++)
        if (!entry->section && rlc_same_name(entry->key, first->key))
            return rlc_run_file_locate(file, entry->line, repeated(entry, first));
    return RLCORE_OK;
}

rlcore_status rlcore_run_file_take(rlcore_run_file *file, const char *key, const char **value)
{
    RLC_REQUIRE(file);
    RLC_REQUIRE(key);
    const rlc_settings_entry *found = rlc_run_file_find(file, key);
    if (found) RLC_TRY(check_single(file, found));
    if (found && value && !found->value) return rlc_run_file_locate(file, found->line, not_a_value(found));
    if (value) *value = found ? found->value : NULL;
    for (rlc_settings_entry *entry = file->entries; entry < file->entries + file->count; entry++)
        entry->taken |= rlc_same_name(entry->section ? entry->section : entry->key, key);
    return RLCORE_OK;
}

rlcore_status rlcore_run_file_line(const rlcore_run_file *file, const char *key, int32_t *line)
{
    RLC_REQUIRE(file);
    RLC_REQUIRE(key);
    RLC_REQUIRE(line);
    const rlc_settings_entry *found = rlc_run_file_find(file, key);
    *line = found ? found->line : 0;
    return RLCORE_OK;
}

/* Every key that can stand outside the sections. */
static const char *outer_key_at(const void *list, int32_t index)
{
    const targets *to = list;
    for (int32_t i = 0; i < to->count; i++)
        for (int32_t k = 0; rlcore_config_key(to->trials[i], k); k++)
            if (index-- == 0) return rlcore_config_key(to->trials[i], k);
    return index ? NULL : RLC_KIND_KEY;
}

static const char *section_at(const void *list, int32_t index)
{
    const targets *to = list;
    return index < to->count ? to->sections[index] : NULL;
}

static bool reaches(const targets *to, int32_t target, const rlc_settings_entry *entry)
{
    if (entry->taken || !entry->value) return false;
    if (entry->section) return rlc_same_name(entry->section, to->sections[target]);
    return rlc_config_has(to->trials[target], entry->key);
}

/* Each earlier entry has set a different key, so this search is as short as the settings tables. */
static rlcore_status set(const targets *to, int32_t target, const rlc_settings_entry *entry)
{
    for (const rlc_settings_entry *earlier = to->file->entries; earlier < entry; earlier++)
        if (rlc_same_name(earlier->key, entry->key) && reaches(to, target, earlier)) return repeated(entry, earlier);
    return rlcore_config_set(to->trials[target], entry->key, entry->value);
}

static rlcore_status check_kind(const targets *to, const rlc_settings_entry *entry)
{
    const rlc_settings_entry *first = rlc_run_file_find(to->file, RLC_KIND_KEY);
    if (first != entry) return repeated(entry, first);
    for (int32_t i = 0; i < to->count; i++)
        if (rlc_same_name(entry->value, rlcore_config_kind(to->trials[i]))) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "the settings are for \"%.80s\", but %s settings are needed", entry->value,
                    rlcore_config_kind(to->trials[0]));
}

static rlcore_status apply_entry(const targets *to, const rlc_settings_entry *entry)
{
    int32_t index;
    if (!entry->value) {
        if (!rlc_find_name("setting", entry->key, outer_key_at, to, &index)) return not_a_value(entry);
        return rlc_find_name("section", entry->key, section_at, to, &index);
    }
    bool used = false;
    for (int32_t i = 0; i < to->count; i++) {
        if (!reaches(to, i, entry)) continue;
        RLC_TRY(set(to, i, entry));
        used = true;
    }
    if (used) return RLCORE_OK;
    if (rlc_same_name(entry->key, RLC_KIND_KEY)) return check_kind(to, entry);
    return rlc_find_name("setting", entry->key, outer_key_at, to, &index);
}

static bool names(const targets *to, int32_t target, const rlc_setting *setting)
{
    for (const rlc_settings_entry *entry = to->file->entries; entry < to->file->entries + to->file->count; entry++)
        if (rlc_same_name(entry->key, setting->name) && reaches(to, target, entry)) return true;
    return false;
}

/* A file that names every setting of 1.0 was saved by a release. What it lacks came later, and must not change it. */
static rlcore_status keep_behaviour(const targets *to, int32_t target)
{
    rlcore_config *config = to->trials[target];
    const rlc_setting *setting;
    for (int32_t i = 0; (setting = rlc_config_setting(config, i)); i++)
        if (!setting->before && !names(to, target, setting)) return RLCORE_OK;
    for (int32_t i = 0; (setting = rlc_config_setting(config, i)); i++)
        if (setting->before && strcmp(setting->before, RLC_ANY_VALUE) != 0 && !names(to, target, setting))
            RLC_TRY(rlcore_config_set(config, setting->name, setting->before));
    rlc_config_forget_choices(config);
    return RLCORE_OK;
}

static rlcore_status try_all(targets *to, rlcore_config *const *configs)
{
    for (int32_t i = 0; i < to->count; i++) {
        if (!configs[i] || !to->sections[i])
            return rlc_fail(RLCORE_ERROR_ARGUMENT, "%s[%d] is NULL", configs[i] ? "sections" : "configs", i);
        RLC_TRY(rlcore_config_copy((rlcore_context *)configs[i]->context, configs[i], &to->trials[i]));
    }
    const rlcore_run_file *file = to->file;
    for (const rlc_settings_entry *entry = file->entries; entry < file->entries + file->count; entry++)
        if (!entry->taken) RLC_TRY(rlc_run_file_locate(file, entry->line, apply_entry(to, entry)));
    for (int32_t i = 0; i < to->count; i++) RLC_TRY(keep_behaviour(to, i));
    return RLCORE_OK;
}

rlcore_status rlcore_run_file_apply(const rlcore_run_file *file, int32_t count, const char *const *sections,
                                    rlcore_config *const *configs)
{
    RLC_REQUIRE(file);
    RLC_TRY(rlc_check_integer("count", count, 1, RLC_MAX_SECTIONS));
    RLC_REQUIRE(sections);
    RLC_REQUIRE(configs);
    targets to = {.file = file, .count = count, .sections = sections};
    const rlcore_status status = try_all(&to, configs);
    for (int32_t i = 0; i < count && to.trials[i]; i++) {
        if (!status) rlc_config_assign(configs[i], to.trials[i]);
        rlcore_config_destroy(to.trials[i]);
    }
    return status;
}

static rlcore_status set_from(rlcore_status (*read)(const rlcore_context *, const char *, rlcore_run_file **),
                              const char *source, rlcore_config *config)
{
    RLC_REQUIRE(config);
    rlcore_run_file *file;
    RLC_TRY(read(config->context, source, &file));
    const rlcore_status status = rlcore_run_file_apply(file, 1, &config->schema->kind, &config);
    rlcore_run_file_destroy(file);
    return status;
}

rlcore_status rlcore_config_set_file(rlcore_config *config, const char *path)
{
    return set_from(rlc_run_file_load, path, config);
}

rlcore_status rlcore_config_set_json(rlcore_config *config, const char *json)
{
    return set_from(rlc_run_file_parse, json, config);
}
