/* How a policy fares against each of an environment's fixed opponents. */
#include "cli.h"

#include <stdio.h>

int32_t env_players(const rlcore_env *env)
{
    int32_t players = 1;
    (void)rlcore_env_get(env, RLCORE_ENV_PLAYERS, &players);
    return players;
}

void count_records(const rlcore_env *env, int32_t episodes, const double *returns, episode_scores *scores)
{
    int32_t count = 0;
    while (count < MOST_OPPONENTS && rlcore_env_opponent_name(env, count)) count++;
    for (int32_t i = 0; count && i < episodes; i++) {
        opponent_record *record = &scores->against[i / env_players(env) % count];
        record->matches++;
        record->won += returns[i] > 0;
        record->lost += returns[i] < 0;
        record->sum += returns[i];
    }
}

void print_records(const rlcore_env *env, const episode_scores *scores)
{
    for (int32_t i = 0; i < MOST_OPPONENTS && scores->against[i].matches; i++) {
        const opponent_record *record = &scores->against[i];
        printf("Against %s: won %d, drew %d, lost %d (mean return %s)\n", rlcore_env_opponent_name(env, i), record->won,
               record->matches - record->won - record->lost, record->lost,
               return_text(record->sum / record->matches).text);
    }
}

json_t *json_records(const rlcore_env *env, const episode_scores *scores)
{
    json_t *object = json_object();
    for (int32_t i = 0; i < MOST_OPPONENTS && scores->against[i].matches; i++) {
        const opponent_record *record = &scores->against[i];
        if (!json_object_set_new(object, rlcore_env_opponent_name(env, i),
                                 json_pack("{si si si sf}", "matches", record->matches, "won", record->won, "lost",
                                           record->lost, "eval_return", record->sum / record->matches)))
            continue;
        json_decref(object);
        return NULL;
    }
    return object;
}
