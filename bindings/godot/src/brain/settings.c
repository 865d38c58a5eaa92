#include "brain/brain.h"

#include "engine/log.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct setting {
    gd_property property;
    char name[64], options[128], help[1024];
} setting;

static setting table[256];
static int32_t setting_count;
static rlcore_config *defaults[32];
char settings_algorithms[256];

/* These lead the inspector. They describe the game, so a checkpoint must agree with them even at their defaults. */
static const struct {
    const char *key, *group;
} leading[] = {
    {"discrete_actions", "Actions"}, {"action_low", NULL},      {"action_high", NULL},
    {"players", "Matches"},          {"teams", NULL},           {"entities", "Entities"},
    {"entity_choices", NULL},        {"critic_features", NULL}, {"critic_lists", NULL},
};
enum { LEADING_COUNT = sizeof leading / sizeof *leading };

/* The brain works these out, or has no use for them. */
static const char withheld[] = " observation_shape observation_type extra_features action_mask torso slots actors "
                               "actor_queue max_policy_lag ";

const char *settings_text(const rlcore_config *config, const char *key)
{
    char text[RLCORE_TEXT_CAPACITY];
    return rlcore_config_get(config, key, text, sizeof text) ? "" : gd_format("%s", text);
}

int32_t settings_count(const rlcore_config *config, const char *key)
{
    double number;
    return rlcore_config_get_number(config, key, &number) ? 0 : (int32_t)number;
}

/* NULL for a key that the config lacks. */
static const char *describe(const rlcore_config *config, const char *key, rlcore_setting_field field)
{
    char text[RLCORE_TEXT_CAPACITY];
    return rlcore_config_describe(config, key, field, text, sizeof text) ? NULL : gd_format("%s", text);
}

static const gd_property *find(const char *name)
{
    for (int32_t i = 0; i < setting_count; i++)
        if (!strcmp(table[i].name, name)) return &table[i].property;
    return NULL;
}

static const rlcore_config *defaults_of(const brain *self)
{
    const char *algorithm = gd_to_text(&self->algorithm);
    for (int32_t i = 0; defaults[i]; i++)
        if (!strcmp(rlcore_config_kind(defaults[i]), algorithm)) return defaults[i];
    return NULL;
}

/* ---- Values and their text --------------------------------------------------------------------------------------- */

static gd_value *parse(const char *text, GDExtensionVariantType type)
{
    const gd_value *string = gd_string(text);
    switch (type) {
    case GD_TYPE(BOOL): return gd_bool(!strcmp(text, "true"));
    case GD_TYPE(INT): return gd_call(string, "to_int", NULL);
    case GD_TYPE(FLOAT): return gd_call(string, "to_float", NULL);
    case GD_TYPE(STRING): return gd_copy(string);
    default: {
        const gd_value *numbers = gd_call(string, "split_floats", GD_ARGS(gd_string(","), gd_bool(false)));
        return gd_convert(gd_convert(numbers, GD_TYPE(ARRAY)), type);
    }
    }
}

static const char *print(const gd_value *value)
{
    /* str() would round a small number to 0. */
    if (gd_type(value) == GD_TYPE(FLOAT)) return gd_to_text(gd_call(gd_string(""), "num_scientific", GD_ARGS(value)));
    if (gd_type(value) < GD_TYPE(ARRAY)) return gd_to_text(value);
    const char *text = "";
    const gd_value *element;
    for (int64_t i = 0; (element = gd_element(value, i)); i++)
        text = gd_format("%s%s%s", text, i ? "," : "", print(element));
    return text;
}

/* ---- One brain's settings ---------------------------------------------------------------------------------------- */

const gd_value *settings_get_default(void *self, const char *name)
{
    const gd_property *property = find(name);
    return property ? parse(settings_text(defaults_of(self), name), property->value.type) : NULL;
}

bool settings_is_hidden(void *self, const char *name)
{
    return find(name) && !describe(defaults_of(self), name, RLCORE_SETTING_TYPE);
}

static const gd_value *get(void *instance, const gd_property *property)
{
    const gd_value *value = gd_get(&((brain *)instance)->settings, gd_string(property->value.name));
    return value ? gd_construct(gd_type(value), GD_ARGS(value)) : settings_get_default(instance, property->value.name);
}

/* Until there is an agent anything is kept, since the inspector passes through bad values on the way to good ones. */
static void set(void *instance, const gd_property *property, const gd_value *value)
{
    brain *self = instance;
    const char *key = property->value.name, *text = print(value);
    const bool is_change = strcmp(text, print(get(self, property))) != 0;
    if (self->agent && is_change && rlcore_agent_set(self->agent, key, text)) {
        brain_report(self, gd_format("Cannot change %s", key));
        return;
    }
    if (gd_is_editor() && !strcmp(text, print(settings_get_default(self, key))))
        gd_call(&self->settings, "erase", GD_ARGS(gd_string(key)));
    else
        gd_set(&self->settings, gd_string(key), gd_construct(gd_type(value), GD_ARGS(value)));
    /* These two shape the rows and the seats, also for a policy. */
    self->must_restart |= self->has_failed || (is_change && (!strcmp(key, "entities") || !strcmp(key, "players")));
    gd_call(gd_self(self), "update_configuration_warnings", NULL);
}

void settings_replace(brain *self, const gd_value *values)
{
    if (!self->agent) gd_call(&self->settings, "clear", NULL);
    const gd_value *keys = gd_call(values, "keys", NULL), *key;
    for (int64_t i = 0; (key = gd_element(keys, i)); i++) {
        const gd_property *property = find(gd_to_text(key));
        const gd_value *given = gd_get(values, key), *value = property ? gd_convert(given, property->value.type) : NULL;
        if (value)
            set(self, property, value);
        else if (property)
            gd_error(self, gd_format("The setting %s cannot be a %s.", gd_to_text(key), gd_type_name(given)));
        else
            gd_error(self, gd_format("There is no setting %s.", gd_to_text(key)));
    }
}

void settings_drop_foreign(brain *self)
{
    for (int32_t i = 0; i < setting_count; i++)
        if (settings_is_hidden(self, table[i].name))
            gd_call(&self->settings, "erase", GD_ARGS(gd_string(table[i].name)));
}

rlcore_status settings_make_config(const brain *self, rlcore_config **out)
{
    rlcore_status status = rlcore_config_create(self->context, gd_to_text(&self->algorithm), out);
    const gd_value *keys = gd_call(&self->settings, "keys", NULL), *key;
    for (int64_t i = 0; !status && (key = gd_element(keys, i)); i++)
        status = rlcore_config_set(*out, gd_to_text(key), print(gd_get(&self->settings, key)));
    return status;
}

static bool refuse(const brain *self, const char *key, const char *saved, const char *wanted)
{
    return gd_error(self, gd_format("%s was trained with %s \"%s\", and cannot go on with \"%s\". Change it back, or "
                                    "choose another checkpoint_path to start afresh.",
                                    gd_to_text(&self->checkpoint_path), key, saved, wanted));
}

bool settings_apply(const brain *self, const rlcore_config *wanted, rlcore_agent *agent)
{
    const rlcore_config *saved = rlcore_agent_config(agent);
    if (strcmp(rlcore_config_kind(saved), rlcore_config_kind(wanted)) != 0)
        return refuse(self, "algorithm", rlcore_config_kind(saved), rlcore_config_kind(wanted));
    for (int32_t i = 0; i < setting_count; i++) {
        const char *key = table[i].name, *had = settings_text(saved, key), *text = settings_text(wanted, key);
        /* A default can be an open value, for which the checkpoint has what was chosen. */
        const bool is_meant = i < LEADING_COUNT || gd_get(&self->settings, gd_string(key));
        if (is_meant && strcmp(had, text) != 0 && rlcore_agent_set(agent, key, text))
            return refuse(self, key, had, text);
    }
    return true;
}

/* ---- The table --------------------------------------------------------------------------------------------------- */

static GDExtensionVariantType type_named(const char *name)
{
    if (!strcmp(name, "integer")) return GD_TYPE(INT);
    if (!strcmp(name, "number")) return GD_TYPE(FLOAT);
    if (!strcmp(name, "switch")) return GD_TYPE(BOOL);
    if (!strcmp(name, "integers")) return GD_TYPE(PACKED_INT32_ARRAY);
    if (!strcmp(name, "numbers")) return GD_TYPE(PACKED_FLOAT64_ARRAY);
    return GD_TYPE(STRING);
}

static const char *replaced(const char *text, const char *old, const char *new)
{
    return gd_to_text(gd_call(gd_string(text), "replace", GD_ARGS(gd_string(old), gd_string(new))));
}

static void add(const rlcore_config *config, const char *key, const char *group)
{
    const char *type = describe(config, key, RLCORE_SETTING_TYPE), *range = describe(config, key, RLCORE_SETTING_RANGE);
    if (!type || find(key) || strstr(withheld, gd_format(" %s ", key)) || setting_count == sizeof table / sizeof *table)
        return;
    setting *row = &table[setting_count++];
    row->property = (gd_property){.value = {row->name, type_named(type)},
                                  .group = group,
                                  .usage = GD_INSPECTED,
                                  .get = get,
                                  .set = set,
                                  .help = row->help};
    const bool can_change = !strcmp(describe(config, key, RLCORE_SETTING_CHANGEABLE), "true");
    (void)snprintf(row->name, sizeof row->name, "%s", key);
    (void)snprintf(row->help, sizeof row->help, "%s.\nIt takes %s, and %s change once learning has begun.",
                   describe(config, key, RLCORE_SETTING_HELP), range, can_change ? "can" : "cannot");
    if (!strcmp(type, "choice")) {
        (void)snprintf(row->options, sizeof row->options, "%s", replaced(replaced(range, " or ", ","), ", ", ","));
        row->property.hint = GD_HINT_ENUM;
        row->property.hint_text = row->options;
    } else if (!strcmp(type, "number")) {
        /* The inspector would round a learning rate to its default step of 0.001. */
        row->property.hint = GD_HINT_RANGE;
        row->property.hint_text = "0,1,0.000000001,or_greater,or_less,hide_control";
    }
}

void settings_load_table(void)
{
    const char *names = "", *name, *key;
    int32_t count = 0;
    for (; (name = rlcore_algorithm_name(count)) && !rlcore_config_create(NULL, name, &defaults[count]); count++)
        names = gd_format("%s%s%s", names, count ? "," : "", name);
    (void)snprintf(settings_algorithms, sizeof settings_algorithms, "%s", names);

    for (int32_t i = 0; i < LEADING_COUNT; i++) add(defaults[0], leading[i].key, leading[i].group);
    const int32_t first_other = setting_count;
    for (int32_t i = 0; i < count; i++)
        for (int32_t k = 0; (key = rlcore_config_key(defaults[i], k)); k++) add(defaults[i], key, NULL);
    table[first_other].property.group = "Tuning";
}

void settings_free_table(void)
{
    for (int32_t i = 0; defaults[i]; i++) rlcore_config_destroy(defaults[i]);
    memset(defaults, 0, sizeof defaults);
    setting_count = 0;
}

const gd_property *settings_property(int32_t index)
{
    return index < setting_count ? &table[index].property : NULL;
}
