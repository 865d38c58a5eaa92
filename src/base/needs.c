/* Refuses a setting that the others leave without effect. A row's `needs` lists conditions, separated by spaces, that
 * must all hold. Each is `key=value` or `key!=value`, or several with `|` for "or". A key that the config lacks is
 * skipped, and a default is never refused. */
#include "base/config.h"

#include <stdio.h>
#include <string.h>

enum { TERM_CAPACITY = 64 };

typedef struct term {
    char key[TERM_CAPACITY], value[TERM_CAPACITY];
    bool negated;
} term;

static term read_term(const char *at)
{
    term read;
    const int key_length = (int)strcspn(at, "!=");
    read.negated = at[key_length] == '!';
    const char *value = at + key_length + 1 + read.negated;
    (void)snprintf(read.key, sizeof read.key, "%.*s", key_length, at);
    (void)snprintf(read.value, sizeof read.value, "%.*s", (int)strcspn(value, "| "), value);
    return read;
}

/* Writes what the condition from `at` to `end` lacks, or nothing if it holds. */
static void describe_lack(const rlcore_config *config, const char *at, const char *end, bool live, rlc_text *lack)
{
    for (; at < end; at += strcspn(at, "| ") + (at[strcspn(at, "| ")] != '\0')) {
        const term wanted = read_term(at);
        const int32_t index = rlc_config_index(config, wanted.key);
        if (index < 0) continue;
        const rlc_value_text has = rlc_config_text(config, index);
        if ((live && rlc_config_setting(config, index)->changeable) ||
            rlc_same_name(has.text, wanted.value) != wanted.negated) {
            lack->length = 0;
            return;
        }
        rlc_text_append(lack, "%s%s is %s%s", lack->length ? " or " : "", wanted.key, wanted.negated ? "not " : "",
                        *wanted.value ? wanted.value : "empty");
    }
}

static rlcore_status check_setting(const rlcore_config *config, int32_t index, bool live)
{
    const rlc_setting *setting = rlc_config_setting(config, index);
    char buffer[RLC_MESSAGE_CAPACITY / 2];
    rlc_text lack = {buffer, sizeof buffer, 0};
    for (const char *at = setting->needs, *end; *at && !lack.length; at = end + (*end != '\0')) {
        end = at + strcspn(at, " ");
        describe_lack(config, at, end, live, &lack);
    }
    if (!lack.length) return RLCORE_OK;
    const rlc_value_text value = rlc_config_text(config, index);
    rlc_value_text usual;
    RLC_TRY(rlcore_config_describe(config, setting->name, RLCORE_SETTING_DEFAULT, usual.text, sizeof usual.text));
    if (!strcmp(value.text, usual.text) || !strcmp(value.text, setting->initial)) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "%s is \"%.80s\", but has no effect unless %s", setting->name, value.text,
                    buffer);
}

static rlcore_status check_chosen(const rlcore_config *config, bool live)
{
    for (int32_t i = 0; rlc_config_setting(config, i); i++)
        if (config->chosen[i / 64] >> i % 64 & 1) RLC_TRY(check_setting(config, i, live));
    return RLCORE_OK;
}

rlcore_status rlc_check_needs(const rlcore_config *config)
{
    RLC_REQUIRE(config);
    return check_chosen(config, false);
}

rlcore_status rlc_check_needs_of_change(const rlcore_config *config, const char *key, const char *value)
{
    RLC_REQUIRE(key);
    const int32_t index = rlc_config_index(config, key);
    if (index < 0 || !rlc_config_setting(config, index)->needs) return RLCORE_OK;
    rlcore_config *trial;
    RLC_TRY(rlc_config_copy(config->context, config, &trial));
    rlc_config_forget_choices(trial);
    rlcore_status status = rlc_config_change(trial, key, value);
    if (!status) status = check_chosen(trial, true);
    rlcore_config_destroy(trial);
    return status;
}
