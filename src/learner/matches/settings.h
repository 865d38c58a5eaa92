/* The settings of an agent that plays against itself. */
#ifndef RLC_LEARNER_MATCHES_SETTINGS_H
#define RLC_LEARNER_MATCHES_SETTINGS_H

#include "base/setting.h"
#include "base/spaces.h"

/* After this many matches in a row against the host, the agent is no longer taken to be playing itself. */
#define RLC_STEADY_HOST_MATCHES 50

typedef struct rlc_match_settings {
    int32_t players;
    rlc_integers teams;
    int32_t pool_size;
    int64_t pool_interval;
    double pool_share;
} rlc_match_settings;

extern const rlc_setting rlc_match_table[];

/* Fails unless they fit each other and the agent's slots. */
rlcore_status rlc_check_match_settings(const rlc_match_settings *settings, int32_t slots);

#endif
