#include "player.h"

#include <inttypes.h>
#include <stdlib.h>

bool report_player_open(report_player *player, const rlcore_policy *policy, const rlcore_env *env, uint64_t seed,
                        report_error *error)
{
    *player = (report_player){.players = report_env_fact(env, RLCORE_ENV_PLAYERS)};
    char seed_text[24];
    (void)snprintf(seed_text, sizeof seed_text, "%" PRIu64, seed);
    char slots_text[16];
    (void)snprintf(slots_text, sizeof slots_text, "%d", player->players);
    if (!report_ok(rlcore_policy_copy(NULL, policy, &player->policy), error) ||
        !report_ok(rlcore_policy_set(player->policy, "seed", seed_text), error) ||
        !report_ok(rlcore_env_check_spaces(env, rlcore_policy_config(policy)), error) ||
        (player->players > 1 && !report_ok(rlcore_policy_set(player->policy, "slots", slots_text), error)) ||
        !report_ok(rlcore_env_create_like(NULL, env, 1, seed, &player->env), error) ||
        !report_ok(rlcore_env_row_sizes(env, &player->observation_bytes, &player->action_floats), error))
        return false;
    player->observation = calloc((size_t)player->players, (size_t)player->observation_bytes);
    player->final_observation = calloc((size_t)player->players, (size_t)player->observation_bytes);
    player->action = calloc((size_t)player->players, (size_t)player->action_floats * sizeof(float));
    if (!player->observation || !player->final_observation || !player->action)
        return report_fail(error, "out of memory for an observation of %d bytes", player->observation_bytes);
    return report_ok(rlcore_env_reset_matches(player->env, player->players, player->observation), error);
}

bool report_player_step(report_player *player, report_error *error)
{
    uint8_t moving[REPORT_MAX_PLAYERS] = {0};
    rlcore_status status = rlcore_env_get_movers(player->env, 0, moving);
    for (int32_t seat = 0; seat < player->players && !status; seat++)
        if (moving[seat])
            status = rlcore_policy_act(player->policy, 1, &seat,
                                       (char *)player->observation + (int64_t)seat * player->observation_bytes,
                                       player->action + (int64_t)seat * player->action_floats);
    if (!status)
        status = rlcore_env_step(player->env, player->action, player->rewards, player->final_observation, &player->end,
                                 player->observation);
    if (!status && player->end) status = rlcore_policy_reset(player->policy, player->players, NULL);
    return report_ok(status, error);
}

void report_player_close(report_player *player)
{
    rlcore_policy_destroy(player->policy);
    rlcore_env_destroy(player->env);
    free(player->observation);
    free(player->final_observation);
    free(player->action);
}

int32_t report_env_fact(const rlcore_env *env, rlcore_env_property property)
{
    int32_t value;
    return rlcore_env_get(env, property, &value) ? 0 : value;
}

double report_setting(const rlcore_config *config, const char *key)
{
    double value;
    return rlcore_config_get_number(config, key, &value) ? 0 : value;
}
