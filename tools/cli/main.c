/* The rlcore program: finds the command, and gives it its options and a context. */
#include "cli.h"
#include "system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] = "rlcore trains and runs reinforcement-learning agents.\n"
                           "\n"
                           "Usage:\n"
                           "  rlcore train PRESET [options]                       train a tuned or classic recipe\n"
                           "  rlcore train --algorithm NAME --env NAME [options]  train from an algorithm's defaults\n"
                           "  rlcore eval POLICY_FILE [options]                   score a saved policy, or film it\n"
                           "  rlcore play POLICY_FILE [options]                   play a board game against a policy\n"
                           "  rlcore list presets|algorithms|envs                 show what there is\n"
                           "  rlcore list settings ALGORITHM|trainer              show what --set can change\n"
                           "  rlcore inspect FILE                                 describe a policy or another file\n"
                           "  rlcore COMMAND --help                               show a command's options\n"
                           "  rlcore --version\n"
                           "\n"
                           "Examples:\n"
                           "  rlcore train dqn-cartpole --out runs/first\n"
                           "  rlcore eval runs/first/policy.safetensors --gif cartpole.gif\n"
                           "  rlcore train --algorithm sac --env Pendulum-v1 --until-return -200\n"
                           "\n"
                           "The exit code is 0 on success, 1 on failure and 2 for a mistake in the command.\n";

static const command *find_command(const char *name)
{
    const command *const commands[] = {&train_command, &eval_command,    &play_command,
                                       &list_command,  &inspect_command, NULL};
    const command *const *each = commands;
    while (*each && strcmp(name, (*each)->name) != 0) each++;
    return *each;
}

static int configure(rlcore_context *context, const options *given)
{
    CHECK(rlcore_context_set(context, "blas", "large"));
    CHECK(rlcore_context_set(context, "device", given->device ? given->device : "auto"));
    if (given->threads <= 1) return 0;
    char count[16];
    (void)snprintf(count, sizeof count, "%d", given->threads);
    return check(rlcore_context_set(context, "threads", count));
}

static int run_command(const command *chosen, int argc, char **argv)
{
    options given = {0};
    rlcore_context *context = NULL;
    int code = parse_options(chosen, argc, argv, &given);
    if (!code && given.help) {
        (void)fputs(chosen->help, stdout);
    } else {
        if (!code) code = check(rlcore_context_create(NULL, &context));
        if (!code) code = configure(context, &given);
        if (!code) code = chosen->run(context, &given);
    }
    rlcore_context_destroy(context);
    free((void *)given.sets);
    return code;
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        (void)fputs(help, stderr);
        return EXIT_USAGE;
    }
    const char *word = argv[1];
    const command *chosen = find_command(word);
    if (chosen) return run_command(chosen, argc - 1, argv + 1);
    if (!strcmp(word, "--version")) {
        printf("rlcore %s\n", rlcore_version());
    } else if (!strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help")) {
        chosen = argc > 2 ? find_command(argv[2]) : NULL;
        (void)fputs(chosen ? chosen->help : help, stdout);
    } else {
        return fail(EXIT_USAGE, "unknown command \"%s\"; the commands are train, eval, play, list and inspect", word);
    }
    return 0;
}

int main(int argc, char **argv)
{
    keep_blas_to_one_thread();
    const int code = dispatch(argc, argv);
    if (fflush(stdout) || ferror(stdout)) return fail(EXIT_FAILED, "could not write the output");
    return code;
}
