/* bench_solved: self-play on one small game, as a line of JSON. */
#include "arguments.h"
#include "solved.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

static const char usage[] =
    "Usage: bench_solved GAME ALGORITHM MATCHES SECONDS SEED [KEY=VALUE]...\n"
    "\n"
    "Trains for SECONDS of processor time, and measures the policy's weakness after each tenth.\n"
    "The games are tic-tac-toe, signed-tic-tac-toe, kuhn and hands.";

static const solved_game *solved_game_named(const char *name)
{
    const solved_game *const all[] = {&solved_tic_tac_toe, &solved_signed_tic_tac_toe, &solved_kuhn, &solved_hands};
    for (int32_t i = 0; i < 4; i++)
        if (strcmp(all[i]->name, name) == 0) return all[i];
    refuse("there is no game \"%s\"\n\n%s", name, usage);
}

static rlcore_status run(solved_host *host, double seconds)
{
    rlcore_status status = RLCORE_OK;
    printf("{\"weakness\": [");
    for (int32_t tenth = 1; tenth <= 10 && !status; tenth++) {
        double weakness = 0;
        while (!status && (double)clock() < seconds * CLOCKS_PER_SEC * tenth / 10) status = solved_train(host, 2000);
        if (!status) status = solved_measure(host, &weakness);
        printf("%s%.3g", tenth > 1 ? ", " : "", weakness);
    }
    double steps = 0, rating = 0;
    if (!status) status = rlcore_agent_metric(host->agent, "steps", &steps);
    if (!status) status = rlcore_agent_metric(host->agent, "rating", &rating);
    const char *advice = rlcore_agent_advice(host->agent, 0);
    printf("], \"steps\": %.0f, \"rating\": %.0f, \"advice\": \"%s\"}\n", steps, rating, advice ? advice : "");
    return status;
}

int main(int argc, char **argv)
{
    if (argc < 6) refuse("%s", usage);
    char pairs[RLCORE_TEXT_CAPACITY] = "";
    for (int i = 6; i < argc; i++) add_pair(pairs, sizeof pairs, argv[i]);
    refuse_fixed_keys(pairs);
    solved_host host;
    rlcore_status status = solved_start(&host, solved_game_named(argv[1]), argv[2],
                                        (int32_t)whole_number("MATCHES", argv[3], 1, SOLVED_MOST_MATCHES),
                                        whole_number("SEED", argv[5], 0, UINT64_MAX), pairs);
    if (!status) status = run(&host, finite_number("SECONDS", argv[4]));
    if (status) (void)fprintf(stderr, "%s\n", rlcore_last_error());
    rlcore_agent_destroy(host.agent);
    return status != RLCORE_OK;
}
