/* bench_teaching: runs one trial with overrides, demonstrations or a transfer, and prints JSON. */
#include "arguments.h"
#include "teaching.h"

#include <stdio.h>
#include <string.h>

static const char usage[] =
    "Usage: bench_teaching GAME ALGORITHM [OPTION]... [KEY=VALUE]...\n"
    "\n"
    "Scores are those of bench_games, which also lists the games. There are two more: vault and vault-glider.\n"
    "\n"
    "  --episodes N       a teacher first plays this many\n"
    "  --teacher KIND     flawless, or with a score of 0.5: clumsy or mistaken\n"
    "  --steps N          steps of training (default 0)\n"
    "  --overridden X     the share of those in which the script or a random action takes over\n"
    "  --heir ALGORITHM   then transfers to a new agent\n"
    "  --heir-steps N     which trains for this many\n"
    "  --patched 1        the first agent lacked an input and, where it can, an action\n"
    "  --seed N           default 0\n"
    "  --checks K         scores in the last agent's curve";

static game_flaw flaw_named(const char *name)
{
    static const char *const names[] = {"flawless", "clumsy", "mistaken"};
    for (game_flaw flaw = GAME_FLAWLESS; flaw <= GAME_MISTAKEN; flaw++)
        if (strcmp(name, names[flaw]) == 0) return flaw;
    refuse("there is no teacher \"%s\"; there are flawless, clumsy and mistaken", name);
}

static void read_option(game_teaching *plan, const char *option, const char *text)
{
    if (strcmp(option, "--episodes") == 0)
        plan->episodes = (int32_t)whole_number(option, text, 0, 1000000);
    else if (strcmp(option, "--teacher") == 0)
        plan->flaw = flaw_named(text);
    else if (strcmp(option, "--steps") == 0)
        plan->trial.steps = (int64_t)whole_number(option, text, 0, 1000000000000);
    else if (strcmp(option, "--overridden") == 0)
        plan->overridden = finite_number(option, text);
    else if (strcmp(option, "--heir") == 0)
        plan->heir = text;
    else if (strcmp(option, "--heir-steps") == 0)
        plan->heir_steps = (int64_t)whole_number(option, text, 0, 1000000000000);
    else if (strcmp(option, "--patched") == 0)
        plan->patched = whole_number(option, text, 0, 1);
    else if (strcmp(option, "--seed") == 0)
        plan->trial.seed = whole_number(option, text, 0, UINT64_MAX);
    else if (strcmp(option, "--checks") == 0)
        plan->trial.checks = (int32_t)whole_number(option, text, 1, GAME_MOST_CHECKS);
    else
        refuse("there is no option %s\n\n%s", option, usage);
}

static void print_result(const game_teaching *plan, const game_teaching_result *result)
{
    const game_result *last = plan->heir ? &result->heir : &result->first;
    printf("{\"teacher\": %.3f, \"taught\": %.3f, \"teaching_seconds\": %.2f, \"first\": %.3f, \"transferred\": %.3f, ",
           result->teacher, result->taught, result->teaching_seconds, result->first.score, result->transferred);
    printf("\"score\": %.3f, \"curve\": [", last->score);
    for (int32_t i = 0; i < plan->trial.checks; i++) printf("%s%.3f", i ? ", " : "", last->curve[i]);
    printf("], \"advice\": \"%s\"}\n", last->advice);
}

int main(int argc, char **argv)
{
    if (argc < 3) refuse("%s", usage);
    const game *rules = game_named(argv[1]);
    if (!rules) refuse("there is no game \"%s\"; `bench_games list` names them", argv[1]);
    char pairs[RLCORE_TEXT_CAPACITY] = "";
    game_teaching plan = {.trial = game_plain_trial(rules, argv[2], 0)};
    plan.trial.settings = pairs;
    for (int i = 3; i < argc; i++) {
        if (argv[i][0] != '-') {
            add_pair(pairs, sizeof pairs, argv[i]);
            continue;
        }
        read_option(&plan, argv[i], i + 1 < argc ? argv[i + 1] : "");
        i++;
    }
    refuse_fixed_keys(pairs);
    if (plan.patched && (rules->players > 1 || plan.episodes || plan.overridden > 0))
        refuse("--patched takes a game for one player, and no script");

    game_teaching_result result;
    const rlcore_status status = game_run_teaching(&plan, &result);
    if (status != RLCORE_OK) (void)fprintf(stderr, "%s\n", rlcore_last_error());
    if (status == RLCORE_OK) print_result(&plan, &result);
    return status == RLCORE_OK ? 0 : status == RLCORE_ERROR_NUMERIC ? 3 : 1;
}
