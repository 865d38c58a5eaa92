/* The settings that the learner reads. A family of algorithms starts its own struct with these, and an algorithm starts
 * its with the family's. So a table can name any of the three, and a pointer to one can be cast to the others. */
#ifndef RLC_LEARNER_SETTINGS_H
#define RLC_LEARNER_SETTINGS_H

#include "learner/cloning/settings.h"
#include "learner/matches/settings.h"
#include "optim/optimizer.h"
#include "policy/behaviour.h"

#define RLC_MAX_ACTORS 256
#define RLC_MAX_BATCH (1 << 20)
#define RLC_MAX_POLICY_LAG 1000000000

enum { RLC_SCHEDULE_LINEAR, RLC_SCHEDULE_EXPONENTIAL };
extern const char *const rlc_schedule_names[];

typedef struct rlc_agent_settings {
    rlc_behaviour_settings behaviour;
    rlc_optimizer_settings optimizer;
    rlc_cloning_settings cloning;
    rlc_match_settings matches;

    int32_t slots, actors, actor_queue, max_policy_lag, chunk_size, shards;
    uint64_t seed;
    double gamma;
    int64_t total_steps;
    int32_t learning_rate_schedule;
    double learning_rate_end;
    int64_t learning_rate_half_life;
    bool normalise_rewards, centre_returns;
    double reward_scale, reward_clip;

    /* Zero unless the algorithm lists the critic's tables. */
    rlc_integers critic_hidden;
    int32_t critic_activation; /* 0 for the actor's, else 1 + an rlc_activation */
    bool critic_layer_norm;
    double critic_learning_rate;
} rlc_agent_settings;

/* The episodes that run at once. A learner with actors rarely plays itself. */
static inline int32_t rlc_playing_slots(const rlc_agent_settings *settings)
{
    return settings->slots * (settings->actors ? settings->actors : 1);
}

extern const rlc_setting rlc_agent_table[], rlc_critic_table[], rlc_critic_rate_table[];

/* The tables that every algorithm's schema starts with, and those of one that learns from rewards. */
/* clang-format off */
#define RLC_LEARNER_TABLES                                                                                       \
    RLC_BEHAVIOUR_TABLES, {rlc_agent_table, 0}, {rlc_optimizer_table, offsetof(rlc_agent_settings, optimizer)}, \
    {rlc_match_table, offsetof(rlc_agent_settings, matches)}, {rlc_demonstration_table, offsetof(rlc_agent_settings, cloning)}
#define RLC_AGENT_TABLES RLC_LEARNER_TABLES, {rlc_guidance_table, offsetof(rlc_agent_settings, cloning)}
/* clang-format on */

#endif
