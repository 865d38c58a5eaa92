/* Trains one game by self-play, and prints how its last policy fares as a line of JSON. `./dev scores matches` judges
 * that. Usage: bench_self_play connect-four|duel [KEY=VALUE]..., with settings of the agent or the trainer, or
 * `threads`. */
#include "arguments.h"
#include "tournament.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MATCHES_EACH = 2000, MOST_OPPONENTS = 4, MOST_MEMBERS = 256, JUDGING_SEED = 77 };

static rlcore_trainer *create_trainer(rlcore_context *context, bool is_duel, int count, char **pairs)
{
    rlcore_config *agent, *settings;
    if (is_duel) {
        must(rlcore_config_create(NULL, "ppo", &agent));
        must(rlcore_config_set_many(agent, "players=2 slots=128"));
        must(rlcore_trainer_config_create(NULL, &settings));
        must(rlcore_config_set_many(settings, "env=Sumo-v0 max_steps=3000000 keep=last eval_every=0"));
    } else {
        must(rlcore_preset_load(NULL, "ppo-connect-four", &agent, &settings));
        must(rlcore_config_set(settings, "max_seconds", "300"));
        must(rlcore_context_set(context, "threads", "2"));
    }
    for (int i = 0; i < count; i++)
        if (!strncmp(pairs[i], "threads=", strlen("threads=")))
            must(rlcore_context_set(context, "threads", strchr(pairs[i], '=') + 1));
        else if (rlcore_config_set_many(settings, pairs[i]) && rlcore_config_set_many(agent, pairs[i]))
            refuse("%s", rlcore_last_error());
    rlcore_trainer *trainer;
    must(rlcore_trainer_create(context, agent, settings, NULL, &trainer));
    rlcore_config_destroy(agent);
    rlcore_config_destroy(settings);
    return trainer;
}

/* Here a draw is not a win. */
static void print_opponents(const rlcore_env *env, const rlcore_policy *policy)
{
    static double returns[MOST_OPPONENTS * MATCHES_EACH];
    int32_t count = 0;
    while (count < MOST_OPPONENTS && rlcore_env_opponent_name(env, count)) count++;
    must(rlcore_policy_evaluate(NULL, policy, env, count * MATCHES_EACH, JUDGING_SEED, returns));
    for (int32_t opponent = 0; opponent < count; opponent++) {
        double won = 0;
        for (int32_t i = 0; i < count * MATCHES_EACH; i++) won += i / 2 % count == opponent && returns[i] > 0;
        printf(", \"%s\": %g", rlcore_env_opponent_name(env, opponent), won / MATCHES_EACH);
    }
}

static void print_pool(const rlcore_trainer *trainer)
{
    const rlcore_env *env = rlcore_trainer_env(trainer);
    rlcore_policy *members[MOST_MEMBERS], *sampling;
    double members_metric, points[MOST_MEMBERS] = {0};
    must(rlcore_agent_metric(rlcore_trainer_agent(trainer), "pool_members", &members_metric));
    const int32_t count = (int32_t)members_metric;
    for (int32_t i = 0; i < count; i++)
        must(rlcore_policy_create_from_pool(NULL, rlcore_trainer_agent(trainer), i, &members[i]));
    must(rlcore_policy_copy(NULL, rlcore_trainer_policy(trainer), &sampling));
    must(rlcore_policy_set(sampling, "sample", "true"));

    uint64_t seed = JUDGING_SEED;
    printf(", \"pool\": [");
    for (int32_t i = 0; i < count; i++) {
        for (int32_t j = i + 1; j < count; j++) {
            const double share = share_won(env, members[i], members[j], seed++);
            points[i] += share;
            points[j] += 1 - share;
        }
        double rating;
        must(rlcore_config_get_number(rlcore_policy_config(members[i]), "rating", &rating));
        const double last = share_won(env, rlcore_trainer_policy(trainer), members[i], seed++);
        printf("%s{\"rating\": %.0f, \"points\": %.3f, \"last_wins\": %g, \"sampling_wins\": %g}", i ? ", " : "",
               rating, points[i], last, share_won(env, sampling, members[i], seed++));
    }
    printf("]");
    rlcore_policy_destroy(sampling);
    for (int32_t i = 0; i < count; i++) rlcore_policy_destroy(members[i]);
}

int main(int argc, char **argv)
{
    const bool is_duel = argc > 1 && !strcmp(argv[1], "duel");
    if (!is_duel && (argc < 2 || strcmp(argv[1], "connect-four") != 0))
        refuse("Usage: bench_self_play connect-four|duel [KEY=VALUE]...");
    rlcore_context *context;
    must(rlcore_context_create(NULL, &context));
    rlcore_trainer *trainer = create_trainer(context, is_duel, argc - 2, argv + 2);
    must(rlcore_trainer_run(trainer, NULL, NULL));
    double steps;
    must(rlcore_trainer_metric(trainer, "steps", &steps));
    printf("{\"steps\": %.0f, \"cpu_seconds\": %.1f", steps, (double)clock() / CLOCKS_PER_SEC);
    print_opponents(rlcore_trainer_env(trainer), rlcore_trainer_policy(trainer));
    if (is_duel) print_pool(trainer);
    printf("}\n");
    rlcore_trainer_destroy(trainer);
    rlcore_context_destroy(context);
    return 0;
}
