#include "values.h"

#include "player.h"

#include <math.h>

enum { MAX_EPISODES = 50, MAX_TAIL = 1000, MAX_STEPS = 10000, SEED = 1 };

typedef struct probe {
    report_player player;
    rlcore_agent *agent;
    double gamma, reward_limit;
    int32_t samples; /* wanted from each episode */
    int32_t steps;   /* played so far */
} probe;

static bool predict(const probe *p, const void *observation, double *value, report_error *error)
{
    float predicted = 0;
    const rlcore_status status = rlcore_agent_values(p->agent, 1, observation, &predicted);
    *value = predicted;
    if (status) return report_ok(status, error);
    return isfinite(predicted) || report_fail(error, "a predicted value is not finite");
}

static bool play_episode(probe *p, report_values *values, report_error *error)
{
    double rewards[REPORT_MAX_EPISODE_SAMPLES + MAX_TAIL], earned = 0;
    int32_t length = 0;
    do {
        if (length < p->samples &&
            !predict(p, p->player.observation, &values->predicted[values->count + length], error))
            return false;
        if (!report_player_step(&p->player, error)) return false;
        rewards[length++] = fmax(-p->reward_limit, fmin(p->player.rewards[0], p->reward_limit));
    } while (!p->player.end);
    if (p->player.end == RLCORE_END_TRUNCATED && !predict(p, p->player.final_observation, &earned, error)) return false;

    for (int32_t t = length - 1; t >= 0; t--) {
        earned = rewards[t] + p->gamma * earned;
        if (t < p->samples) values->earned[values->count + t] = earned;
    }
    values->count += length < p->samples ? length : p->samples;
    if (!values->episodes++) values->first_episode_count = values->count;
    p->steps += length;
    return true;
}

/* A stochastic policy's values are those of its sampled actions, and the others' those of their best ones. */
static bool act_as_valued(rlcore_policy *policy, report_error *error)
{
    /* A policy refuses the one of these that it does not use. */
    (void)rlcore_policy_set(policy, "sample_epsilon", "0");
    (void)rlcore_policy_set(policy, "sample_noise", "0");
    return report_ok(rlcore_policy_set(policy, "sample", "true"), error);
}

static bool play_episodes(probe *p, report_values *values, report_error *error)
{
    const rlcore_config *config = rlcore_agent_config(p->agent);
    const bool remembers = report_setting(config, "frame_stack") > 1 || report_setting(config, "lstm_size") > 0;
    const double clip = report_setting(config, "reward_clip");
    const int32_t time_limit = report_env_fact(p->player.env, RLCORE_ENV_TIME_LIMIT);
    p->gamma = report_setting(config, "gamma");
    p->reward_limit = clip > 0 ? clip / report_setting(config, "reward_scale") : INFINITY;
    p->samples = remembers ? 1 : time_limit < REPORT_MAX_EPISODE_SAMPLES ? time_limit : REPORT_MAX_EPISODE_SAMPLES;
    int32_t tail = 0;
    while (tail < MAX_TAIL && pow(p->gamma, tail) > 0.01) tail++;
    if (!act_as_valued(p->player.policy, error) ||
        !report_ok(rlcore_env_set_time_limit(p->player.env, p->samples + tail), error))
        return false;
    while (values->episodes < MAX_EPISODES && values->count + p->samples <= REPORT_MAX_SAMPLES && p->steps < MAX_STEPS)
        if (!play_episode(p, values, error)) return false;
    return true;
}

bool report_values_measure(report_values *values, rlcore_agent *agent, const rlcore_env *env, report_error *error)
{
    values->count = values->episodes = values->first_episode_count = 0;
    rlcore_policy *policy;
    if (!report_ok(rlcore_policy_create(NULL, agent, &policy), error)) return false;
    probe p = {.agent = agent};
    bool ok = report_player_open(&p.player, policy, env, SEED, error);
    rlcore_policy_destroy(policy);
    if (ok && rlcore_agent_values(agent, 1, p.player.observation, &(float){0}) != RLCORE_ERROR_ARGUMENT)
        ok = play_episodes(&p, values, error);
    report_player_close(&p.player);
    return ok;
}
