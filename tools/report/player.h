/* A policy playing one copy of an environment, a step at a time. In a match, it has every seat. */
#ifndef TOOLS_REPORT_PLAYER_H
#define TOOLS_REPORT_PLAYER_H

#include "failure.h"

enum { REPORT_MAX_PLAYERS = 8 };

typedef struct report_player {
    rlcore_policy *policy;
    rlcore_env *env;
    int32_t players, observation_bytes, action_floats;
    void *observation;

    /* Of the latest step. All but the end have a part for each seat. */
    float *action;
    void *final_observation;
    float rewards[REPORT_MAX_PLAYERS];
    uint8_t end;
} report_player;

/* Makes its own copies of both, and starts an episode. Close the player even after a failure. */
bool report_player_open(report_player *player, const rlcore_policy *policy, const rlcore_env *env, uint64_t seed,
                        report_error *error);
bool report_player_step(report_player *player, report_error *error);
void report_player_close(report_player *player);

/* One of rlcore_env_get's facts, or 0 for NULL. */
int32_t report_env_fact(const rlcore_env *env, rlcore_env_property property);

/* A numeric setting, or 0 if the config has none of that name. */
double report_setting(const rlcore_config *config, const char *key);

#endif
