/* From a `train` command line to a trainer. Later sources of settings win: the preset or the resumed run, --config,
 * --env, --seed, --until-return, and each --set in turn. */
#include "cli.h"

#include "report/report.h"
#include "system.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { AGENT, TRAINER, SECTIONS };

typedef struct recipe {
    rlcore_context *context;
    const options *given;
    rlcore_run_file *file;
    const char *preset, *algorithm;
    rlcore_config *configs[SECTIONS];
} recipe;

/* The share of neighbouring letters that two keys have in common, from 0 to 1. */
static double likeness(const char *key, const char *known)
{
    int shared = 0;
    for (const char *at = key; at[0] && at[1]; at++)
        shared += strstr(known,
                         (char[]){(char)tolower((unsigned char)at[0]), (char)tolower((unsigned char)at[1]), 0}) != NULL;
    return 2.0 * shared / (double)(strlen(key) + strlen(known));
}

/* The config that has `key`; failing that, the one that can suggest the nearest. */
static rlcore_config *owner_of(const recipe *r, const char *key)
{
    rlcore_config *nearest = r->configs[AGENT];
    double most = 0;
    for (int section = 0; section < SECTIONS; section++) {
        const char *known;
        for (int32_t i = 0; (known = rlcore_config_key(r->configs[section], i)); i++) {
            if (!strcasecmp(key, known)) return r->configs[section];
            if (likeness(key, known) <= most) continue;
            most = likeness(key, known);
            nearest = r->configs[section];
        }
    }
    return nearest;
}

static int apply_set(const recipe *r, const char *pair)
{
    const char *equals = strchr(pair, '=');
    if (!equals || equals == pair)
        return fail(EXIT_USAGE, "--set takes KEY=VALUE, such as gamma=0.9, not \"%s\"", pair);
    char key[128];
    (void)snprintf(key, sizeof key, "%.*s", (int)(equals - pair), pair);
    return check(rlcore_config_set(owner_of(r, key), key, equals + 1));
}

static int apply_until_return(rlcore_config *trainer, const char *mark)
{
    if (rlcore_config_set(trainer, "mark", mark)) return fail(EXIT_USAGE, "--until-return: %s", rlcore_last_error());
    CHECK(rlcore_config_set_many(trainer, "mark_on=eval_return stop_at_mark=true"));
    if (strcmp(setting_text(trainer, "eval_every").text, "0") != 0) return 0;
    char usual[32];
    CHECK(rlcore_config_describe(trainer, "eval_every", RLCORE_SETTING_DEFAULT, usual, sizeof usual));
    return check(rlcore_config_set(trainer, "eval_every", usual));
}

static int apply_options(const recipe *r)
{
    static const char *const sections[] = {[AGENT] = "agent", [TRAINER] = "trainer"};
    const options *given = r->given;
    if (r->file && rlcore_run_file_apply(r->file, SECTIONS, sections, r->configs))
        return fail(EXIT_USAGE, "%s", rlcore_last_error());
    if (given->env) CHECK(rlcore_config_set(r->configs[TRAINER], "env", given->env));
    if (given->seed) CHECK(rlcore_config_set(r->configs[AGENT], "seed", given->seed));
    if (given->until_return) TRY(apply_until_return(r->configs[TRAINER], given->until_return));
    for (int i = 0; i < given->set_count; i++) TRY(apply_set(r, given->sets[i]));
    return 0;
}

static int name_the_recipe(recipe *r)
{
    const options *given = r->given;
    r->preset = given->operands[0];
    r->algorithm = given->algorithm;
    if (r->preset && r->algorithm) return fail(EXIT_USAGE, "give a preset or --algorithm, not both");
    if (!given->config) return 0;

    const char *preset, *algorithm;
    CHECK(rlcore_run_file_load(r->context, given->config, &r->file));
    CHECK(rlcore_run_file_take(r->file, "preset", &preset));
    if (r->preset || r->algorithm) return 0; /* applying the file checks its algorithm against theirs */
    r->preset = preset;
    if (preset) return 0;
    CHECK(rlcore_run_file_take(r->file, "algorithm", &algorithm));
    r->algorithm = algorithm;
    return 0;
}

static int create_configs(recipe *r)
{
    const options *given = r->given;
    if (!r->preset && !r->algorithm && given->config)
        return fail(EXIT_USAGE, "%s names no \"preset\" or \"algorithm\"; add one, or give it in the command",
                    given->config);
    if (!r->preset && !r->algorithm)
        return fail(EXIT_USAGE, "name a preset (see rlcore list presets), or give --algorithm and --env");
    for (int32_t i = 0; given->operands[0] && rlcore_algorithm_name(i); i++)
        if (!strcasecmp(given->operands[0], rlcore_algorithm_name(i)))
            return fail(EXIT_USAGE, "%s is an algorithm; give --algorithm %s --env NAME, or see rlcore list presets",
                        rlcore_algorithm_name(i), rlcore_algorithm_name(i));

    const rlcore_status status =
        r->preset ? rlcore_preset_load(r->context, r->preset, &r->configs[AGENT], &r->configs[TRAINER])
                  : rlcore_config_create(r->context, r->algorithm, &r->configs[AGENT]);
    if (status == RLCORE_ERROR_ARGUMENT && !given->operands[0] && !given->algorithm) {
        int32_t line;
        CHECK(rlcore_run_file_line(r->file, r->preset ? "preset" : "algorithm", &line));
        return fail(EXIT_USAGE, "%s, line %d: %s", given->config, line, rlcore_last_error());
    }
    CHECK(status);
    return r->preset ? 0 : check(rlcore_trainer_config_create(r->context, &r->configs[TRAINER]));
}

static int record(rlcore_trainer *trainer, const char *folder)
{
    /* The library looks for its own files. */
    static const char *const ours[] = {REPORT_PAGE, REPORT_ANIMATION};
    for (size_t i = 0; i < sizeof ours / sizeof *ours; i++) {
        char path[PATH_CAPACITY];
        (void)snprintf(path, sizeof path, "%s/%s", folder, ours[i]);
        if (path_exists(path))
            return fail(EXIT_USAGE, "%s exists already: resume that run, or choose another folder", path);
    }
    return check(rlcore_trainer_record(trainer, folder));
}

static int start_run(recipe *r, rlcore_trainer **out)
{
    TRY(create_configs(r));
    TRY(apply_options(r));
    if (!*setting_text(r->configs[TRAINER], "env").text)
        return fail(EXIT_USAGE, "name an environment with --env; see rlcore list envs");
    CHECK(rlcore_trainer_create(r->context, r->configs[AGENT], r->configs[TRAINER], NULL, out));
    /* Before the folder is made, so that its first checkpoint has them. */
    TRY(give_demonstrations(r->context, r->given->demonstrations, rlcore_trainer_agent(*out)));
    return r->given->out ? record(*out, r->given->out) : 0;
}

/* A preset or an algorithm beside --resume changes nothing, but must be the run's. */
static int check_same_recipe(recipe *r, const rlcore_config *const *saved)
{
    if (!r->preset && !r->algorithm) return 0;
    TRY(create_configs(r));
    const char *algorithm = rlcore_config_kind(saved[AGENT]);
    const short_text name = setting_text(saved[TRAINER], "run_name");
    bool another_preset = false;
    for (int32_t i = 0; r->preset && rlcore_preset_name(i); i++)
        another_preset |= !strcmp(name.text, rlcore_preset_name(i)) && strcasecmp(name.text, r->preset) != 0;
    if (!another_preset && !strcmp(algorithm, rlcore_config_kind(r->configs[AGENT]))) return 0;
    return fail(EXIT_USAGE, "%s holds a run of %s, not of %s", r->given->resume, another_preset ? name.text : algorithm,
                r->preset ? r->preset : r->algorithm);
}

static int apply_changes(rlcore_trainer *trainer, int section, const rlcore_config *saved, const rlcore_config *wanted)
{
    const char *key;
    for (int32_t i = 0; (key = rlcore_config_key(saved, i)); i++) {
        char before[RLCORE_TEXT_CAPACITY], after[RLCORE_TEXT_CAPACITY];
        CHECK(rlcore_config_get(saved, key, before, sizeof before));
        CHECK(rlcore_config_get(wanted, key, after, sizeof after));
        if (!(strcmp(key, "env") ? strcmp : strcasecmp)(before, after)) continue;
        if (section == AGENT ? rlcore_agent_set(rlcore_trainer_agent(trainer), key, after)
                             : rlcore_trainer_set(trainer, key, after))
            return fail(EXIT_USAGE, "cannot resume with %s=%s in place of %s: %s", key, after, before,
                        rlcore_last_error());
    }
    return 0;
}

static int resume_run(recipe *r, rlcore_trainer **out)
{
    const options *given = r->given;
    if (given->out && is_folder(given->resume) && !same_path(given->out, given->resume))
        return fail(EXIT_USAGE, "a resumed run goes on in its own folder; leave out --out, or copy the folder first");
    if (rlcore_trainer_resume(r->context, given->resume, NULL, out))
        return fail(EXIT_FAILED, "%s", rlcore_last_error());
    const rlcore_config *const saved[] = {rlcore_agent_config(rlcore_trainer_agent(*out)), rlcore_trainer_config(*out)};
    TRY(check_same_recipe(r, saved));
    for (int section = 0; section < SECTIONS; section++) {
        rlcore_config_destroy(r->configs[section]);
        CHECK(rlcore_config_copy(r->context, saved[section], &r->configs[section]));
    }
    TRY(apply_options(r));
    for (int section = 0; section < SECTIONS; section++)
        TRY(apply_changes(*out, section, saved[section], r->configs[section]));
    return give_demonstrations(r->context, given->demonstrations, rlcore_trainer_agent(*out));
}

int prepare_trainer(rlcore_context *context, const options *given, rlcore_trainer **out)
{
    recipe r = {.context = context, .given = given};
    int code = name_the_recipe(&r);
    if (!code) code = given->resume ? resume_run(&r, out) : start_run(&r, out);
    rlcore_config_destroy(r.configs[AGENT]);
    rlcore_config_destroy(r.configs[TRAINER]);
    rlcore_run_file_destroy(r.file);
    return code;
}
