/* rlcore list: presets, algorithms, environments and settings. */
#include "cli.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char help[] = "Usage: rlcore list presets|algorithms|envs [--markdown]\n"
                           "       rlcore list settings ALGORITHM|PRESET|trainer [--markdown]\n"
                           "\n"
                           "Shows what there is. For a preset, it shows the settings that differ from the defaults.\n"
                           "\n"
                           "Options:\n"
                           "  --markdown  print a Markdown table\n"
                           "\n"
                           "Examples:\n"
                           "  rlcore list presets\n"
                           "  rlcore list settings ppo\n"
                           "  rlcore list settings trainer\n";

typedef const char *text_at(int32_t index);

static void print_cell(const char *text)
{
    putchar(' ');
    for (; *text; text++) printf("%s%c", *text == '|' ? "\\" : "", *text);
    printf(" |");
}

static int list_names(const char *heading, text_at *name, text_at *summary, bool markdown)
{
    int width = 0;
    for (int32_t i = 0; name(i); i++)
        if ((int)strlen(name(i)) > width) width = (int)strlen(name(i));
    if (markdown) printf("| %s | summary |\n| --- | --- |\n", heading);
    for (int32_t i = 0; name(i); i++) {
        if (markdown) {
            printf("| `%s` |", name(i));
            print_cell(summary(i));
            putchar('\n');
        } else {
            printf("%-*s  %s\n", width, name(i), summary(i));
        }
    }
    return 0;
}

typedef struct setting_row {
    char fields[RLCORE_SETTING_HELP + 1][1024];
} setting_row;

static int describe(const rlcore_config *config, const char *key, setting_row *row)
{
    for (rlcore_setting_field field = 0; field <= RLCORE_SETTING_HELP; field++)
        CHECK(rlcore_config_describe(config, key, field, row->fields[field], sizeof row->fields[field]));
    return 0;
}

static void print_row(const char *key, const setting_row *row, bool markdown)
{
    const char *initial = row->fields[RLCORE_SETTING_DEFAULT];
    const bool changeable = !strcmp(row->fields[RLCORE_SETTING_CHANGEABLE], "true");
    if (!markdown) {
        printf("%s = %s\n    %s\n    [%s%s]\n", key, *initial ? initial : "(empty)", row->fields[RLCORE_SETTING_HELP],
               row->fields[RLCORE_SETTING_RANGE], changeable ? "; can change later" : "");
        return;
    }
    printf(*initial ? "| `%s` | `%s` |" : "| `%s` | %sempty |", key, initial);
    print_cell(row->fields[RLCORE_SETTING_RANGE]);
    print_cell(changeable ? "yes" : "no");
    print_cell(row->fields[RLCORE_SETTING_HELP]);
    putchar('\n');
}

static int list_table(const rlcore_config *config, bool markdown)
{
    if (markdown) printf("| setting | default | allowed | can change | meaning |\n| --- | --- | --- | --- | --- |\n");
    const char *key;
    for (int32_t i = 0; (key = rlcore_config_key(config, i)); i++) {
        setting_row row;
        TRY(describe(config, key, &row));
        print_row(key, &row, markdown);
    }
    return 0;
}

static int list_changes(const rlcore_config *config, bool markdown)
{
    const char *key;
    for (int32_t i = 0; (key = rlcore_config_key(config, i)); i++) {
        setting_row row;
        TRY(describe(config, key, &row));
        const short_text value = setting_text(config, key);
        if (strcmp(value.text, row.fields[RLCORE_SETTING_DEFAULT]) != 0)
            printf(markdown ? "| `%s` | `%s` |\n" : "%s = %s\n", key, value.text);
    }
    return 0;
}

static int list_preset(rlcore_context *context, const char *name, bool markdown)
{
    rlcore_config *agent, *trainer;
    CHECK(rlcore_preset_load(context, name, &agent, &trainer));
    printf(markdown ? "| setting | value |\n| --- | --- |\n| `algorithm` | `%s` |\n" : "algorithm = %s\n",
           rlcore_config_kind(agent));
    int code = list_changes(agent, markdown);
    if (!code) code = list_changes(trainer, markdown);
    rlcore_config_destroy(agent);
    rlcore_config_destroy(trainer);
    return code;
}

static int list_settings(rlcore_context *context, const char *name, bool markdown)
{
    if (!name) return fail(EXIT_USAGE, "name an algorithm (see rlcore list algorithms), a preset, or \"trainer\"");
    for (int32_t i = 0; rlcore_preset_name(i); i++)
        if (!strcasecmp(name, rlcore_preset_name(i))) return list_preset(context, name, markdown);
    const bool of_trainer = !strcasecmp(name, "trainer");
    rlcore_config *config;
    CHECK(of_trainer ? rlcore_trainer_config_create(context, &config) : rlcore_config_create(context, name, &config));
    const int code = list_table(config, markdown);
    rlcore_config_destroy(config);
    if (!code && !of_trainer && !markdown) printf("\nFor limits, marks and evaluation: rlcore list settings trainer\n");
    return code;
}

static int run(rlcore_context *context, const options *given)
{
    static const struct {
        const char *word, *heading;
        text_at *name, *summary;
    } lists[] = {
        {"presets", "preset", rlcore_preset_name, rlcore_preset_summary},
        {"algorithms", "algorithm", rlcore_algorithm_name, rlcore_algorithm_summary},
        {"envs", "environment", rlcore_env_name, rlcore_env_summary},
    };
    const char *word = given->operands[0];
    if (!word) return fail(EXIT_USAGE, "say what to list: presets, algorithms, envs or settings");
    if (!strcasecmp(word, "settings")) return list_settings(context, given->operands[1], given->markdown);
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        if (strcasecmp(word, lists[i].word) != 0) continue;
        if (given->operands[1])
            return fail(EXIT_USAGE, "unexpected \"%s\"; see rlcore list --help", given->operands[1]);
        return list_names(lists[i].heading, lists[i].name, lists[i].summary, given->markdown);
    }
    return fail(EXIT_USAGE, "cannot list \"%s\"; there are presets, algorithms, envs and settings", word);
}

const command list_command = {"list", "m", 2, help, run};
