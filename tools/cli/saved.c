/* Opening a saved policy, with the environment to try it on. */
#include "cli.h"

#include "system.h"

#include <stdio.h>
#include <strings.h>

/* A run's files name their environment, and its time limit if the run changed that. */
static int create_env(rlcore_context *context, const char *asked, saved_policy *saved)
{
    const char *trained_on = rlcore_file_metadata(saved->file, "env");
    const char *limit = rlcore_file_metadata(saved->file, "time_limit");
    if (!asked && !trained_on)
        return fail(EXIT_USAGE, "%s does not name its environment; give --env (see rlcore list envs)", saved->path);
    CHECK(rlcore_env_create(context, asked ? asked : trained_on, 1, 0, &saved->env));
    if (!limit || !trained_on || strcasecmp(trained_on, rlcore_env_kind(saved->env)) != 0) return 0;
    uint64_t steps;
    if (parse_whole_number("the file's time_limit", limit, 0, INT32_MAX, &steps)) return EXIT_FAILED;
    return steps ? check(rlcore_env_set_time_limit(saved->env, (int32_t)steps)) : 0;
}

static int open_saved(rlcore_context *context, const options *given, saved_policy *saved)
{
    (void)snprintf(saved->path, sizeof saved->path, "%s%s", given->operands[0],
                   is_folder(given->operands[0]) ? "/" RLCORE_RUN_POLICY : "");
    CHECK(rlcore_file_open(context, saved->path, &saved->file));
    CHECK(rlcore_policy_load(context, saved->path, &saved->policy));
    TRY(create_env(context, given->env, saved));
    if (!given->temperature) return 0;
    if (rlcore_policy_set(saved->policy, "temperature", given->temperature))
        return fail(EXIT_USAGE, "--temperature: %s", rlcore_last_error());
    return check(rlcore_policy_set(saved->policy, "sample", "true"));
}

int with_saved_policy(rlcore_context *context, const options *given, saved_policy_user *use)
{
    saved_policy saved = {0};
    int code = open_saved(context, given, &saved);
    if (!code) code = use(context, given, &saved);
    rlcore_env_destroy(saved.env);
    rlcore_policy_destroy(saved.policy);
    rlcore_file_destroy(saved.file);
    return code;
}
