#include "algos/on_policy/settings.h"

#define SETTING(...) RLC_SETTING(rlc_on_policy_settings, __VA_ARGS__)

const rlc_setting rlc_policy_gradient_table[] = {
    SETTING(entropy_weight, RLC_NUMBER, "0.005", -1, 1000,
            "Weight of the entropy bonus; -1 for 0.005 for each option past the first, up to 0.05, or with several "
            "players 0.025 for each, up to 0.2",
            .changeable = true),
    SETTING(initial_deviation, RLC_NUMBER, "0.5", 1e-6, 100,
            "Deviation that continuous actions start with, in halves of their range"),
    {0},
};

const rlc_setting rlc_rollout_table[] = {
    SETTING(extra_buffer_steps, RLC_INTEGER, "0", 0, 1e9,
            "Steps of room beyond what the other settings call for; raise it if dropped_steps grows"),
    {0},
};

const rlc_setting rlc_actor_critic_table[] = {
    SETTING(lambda, RLC_NUMBER, "0.95", -1, 1,
            "Decay of the trace: 0 trusts the critic, 1 the rewards; -1 for 0.9, or 0.95 with continuous actions"),
    SETTING(value_weight, RLC_NUMBER, "0.5", 0, 1000, "Weight of the value loss", .changeable = true),
    SETTING(shared_network, RLC_SWITCH, "false", 0, 0,
            "Put the value head on the policy's network, as an LSTM always does",
            .needs = "critic_features=0 critic_lists=0"),
    SETTING(unroll_length, RLC_INTEGER, "20", 1, 4096,
            "Most steps in an unroll; PPO cuts its steps into unrolls only for an LSTM"),
    {0},
};

void rlc_suit_on_policy(rlc_agent_settings *agent)
{
    rlc_on_policy_settings *settings = (rlc_on_policy_settings *)agent;
    /* A continuous action is a small push, whose effect takes longer to show. */
    if (settings->lambda < 0) settings->lambda = agent->behaviour.spaces.action_low.count ? 0.95 : 0.9;
    if (settings->entropy_weight >= 0) return;
    /* An option that has become unlikely is never tried again, and the more there are, the sooner that happens. */
    const rlc_integers *choices = &agent->behaviour.spaces.discrete_actions;
    int32_t options = 1;
    for (int32_t i = 0; i < choices->count; i++) options = rlc_max(options, choices->at[i]);
    settings->entropy_weight = rlc_min(options - 1, 10) / 200.0;
    /* This turns a cycle of best replies into a mixed strategy, and leads into positions that only a person would
     * reach. */
    if (agent->matches.players > 1 && options > 1) settings->entropy_weight = rlc_min(options, 8) / 40.0;
}
