/* The vanilla policy gradient: REINFORCE with a baseline, either the episode's mean return or a learned value. */
#include "algos/on_policy/episodic.h"
#include "algos/on_policy/round_phases.h"

enum { VALUE_LOSS = RLC_LOG_ENTROPY + 1 };

enum { LEARNED_VALUE, EPISODE_MEAN };
static const char *const baselines[] = {"value", "mean", NULL};

typedef struct vpg_settings {
    rlc_episodic_settings episodic;
    int32_t baseline;
} vpg_settings;

#define SETTING(...) RLC_SETTING(vpg_settings, __VA_ARGS__)
static const rlc_setting table[] = {
    SETTING(baseline, RLC_CHOICE, "value", 0, 0,
            "What a return is measured against: a learned value, or its episode's mean return", .choices = baselines),
    RLC_SETTING(rlc_on_policy_settings, lambda, RLC_NUMBER, "1", 0, 1,
                "Decay of the trace: 0 trusts the learned value, 1 the rewards", .needs = "baseline=value"),
    {0},
};

static const vpg_settings *settings_of(const rlc_learner *learner)
{
    return (const vpg_settings *)learner->settings;
}

static rlc_round_plan plan(const rlc_agent_settings *agent)
{
    rlc_round_plan episodes = rlc_plan_episodes(agent);
    episodes.centres_episodes = ((const vpg_settings *)agent)->baseline == EPISODE_MEAN;
    return episodes;
}

static rlcore_status build(rlc_learner *learner)
{
    return settings_of(learner)->baseline == LEARNED_VALUE ? rlc_add_policy_and_critic(learner, RLC_CRITIC_OPTIMIZER)
                                                           : rlc_add_policy(learner, false);
}

/* REINFORCE's loss with A = G - baseline. A learned baseline minimises (V(s) - G)^2, with its own optimizer. */
static rlcore_tensor *loss(const rlc_learner *learner, rlc_workspace *work, int32_t first, int32_t count)
{
    rlcore_tape *tape = work->tape;
    const rlc_chunk chunk = rlc_batch_chunk(learner, tape, first, count);
    const rlc_action_evaluation taken = rlc_evaluate_actions(learner, work, chunk);
    rlcore_tensor *policy_loss = rlc_reinforce_loss(learner, work, &taken, rlc_load_advantages(learner, tape, chunk));
    if (!rlc_has_critic(learner)) return policy_loss;

    rlcore_tensor *returns = rlc_load_column(tape, chunk, rlc_on_policy_of(learner)->round.targets);
    rlcore_tensor *squared = rlcore_op_square(tape, rlcore_op_subtract(tape, taken.value, returns));
    return rlcore_op_add(tape, policy_loss, rlc_log_term(work, VALUE_LOSS, rlc_update_mean(learner, tape, squared, 1)));
}

static const rlc_phase learn = {
    .name = "learn", .rows = rlc_round_batch_rows, .loss = loss, .optimizers = RLC_STEP_POLICY | RLC_STEP_CRITICS};

const rlc_algorithm rlc_vpg = {
    .schema = {"vpg",
               sizeof(vpg_settings),
               {RLC_AGENT_TABLES,
                {rlc_policy_gradient_table, 0},
                {rlc_rollout_table, 0},
                {rlc_episodic_table, 0},
                {rlc_critic_table, 0},
                {rlc_critic_rate_table, 0},
                {table, 0}},
               "activation=tanh initialiser=orthogonal critic_learning_rate=0.01 max_gradient_norm=10 "
               "learning_rate=7e-4 learning_rate_half_life=1000 cloning_half_life=30"},
    .summary = "The policy gradient on whole episodes, with a baseline",
    .source = &rlc_rollout_source,
    .family = &(const rlc_on_policy_family){plan},
    .suit = rlc_suit_episodes,
    .build = build,
    .phases = {&rlc_list_phase, &rlc_value_phase, &rlc_advantage_phase, &rlc_standardise_phase, &learn},
    .logs = {"loss", "policy_loss", "entropy", "value_loss"},
    .settling_updates = 40,
    .value = rlc_state_value,
};
