/* A struct of settings together with the tables that describe it. */
#ifndef RLC_BASE_CONFIG_H
#define RLC_BASE_CONFIG_H

#include "base/context.h"
#include "base/setting.h"

#define RLC_MAX_TABLES 15
#define RLC_MAX_SETTINGS 128

/* A table, and where the struct that its offsets refer to starts within the values. */
typedef struct rlc_table {
    const rlc_setting *settings;
    size_t offset;
} rlc_table;

typedef struct rlc_schema {
    const char *kind;
    size_t size;                      /* of the values */
    rlc_table tables[RLC_MAX_TABLES]; /* in listing order */
    const char *defaults;             /* "key=value" pairs that replace the tables' defaults, or NULL */
} rlc_schema;

struct rlcore_config {
    const rlcore_context *context;
    const rlc_schema *schema;
    void *values;
    /* A bit for each setting with needs that the host has changed. Presets and saved files choose nothing. */
    uint64_t chosen[RLC_MAX_SETTINGS / 64];
};

/* Holds any value but a long list of numbers. */
typedef struct rlc_value_text {
    char text[512];
} rlc_value_text;

rlcore_status rlc_config_create(const rlcore_context *context, const rlc_schema *schema, rlcore_config **out);

/* rlcore_config_copy(), for callers inside the library. */
rlcore_status rlc_config_copy(const rlcore_context *context, const rlcore_config *config, rlcore_config **out);

/* A config with the schema's defaults, then the values of `source` for every key that both have. */
rlcore_status rlc_config_convert(const rlcore_context *context, const rlc_schema *schema, const rlcore_config *source,
                                 rlcore_config **out);

/* Takes over everything from a config of the same schema. */
void rlc_config_assign(rlcore_config *config, const rlcore_config *source);

void rlc_config_forget_choices(rlcore_config *config);

/* The number of a setting, or -1. */
int32_t rlc_config_index(const rlcore_config *config, const char *key);

rlc_value_text rlc_config_text(const rlcore_config *config, int32_t index);

bool rlc_config_has(const rlcore_config *config, const char *key);

/* The row of setting number `index`, or NULL past the last. */
const rlc_setting *rlc_config_setting(const rlcore_config *config, int32_t index);

/* Fails unless `config` is there and was made for `schema`. */
rlcore_status rlc_config_expect(const rlcore_config *config, const rlc_schema *schema);

/* As rlcore_config_set, for a live handle: refuses a setting that is not changeable. */
rlcore_status rlc_config_change(rlcore_config *config, const char *key, const char *value);

/* Fails if a setting that the host has chosen has no effect. */
rlcore_status rlc_check_needs(const rlcore_config *config);

/* The same before rlc_config_change(). A need of a changeable setting passes, since the next call may meet it. */
rlcore_status rlc_check_needs_of_change(const rlcore_config *config, const char *key, const char *value);

#endif
