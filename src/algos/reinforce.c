/* REINFORCE (Williams, 1992), with an entropy bonus. */
#include "algos/on_policy/episodic.h"
#include "algos/on_policy/round_phases.h"

static rlcore_status build(rlc_learner *learner)
{
    return rlc_add_policy(learner, false);
}

/* A is the discounted return from each step on. */
static rlcore_tensor *loss(const rlc_learner *learner, rlc_workspace *work, int32_t first, int32_t count)
{
    const rlc_chunk chunk = rlc_batch_chunk(learner, work->tape, first, count);
    const rlc_action_evaluation taken = rlc_evaluate_actions(learner, work, chunk);
    return rlc_reinforce_loss(learner, work, &taken, rlc_load_advantages(learner, work->tape, chunk));
}

static const rlc_phase learn = {
    .name = "learn", .rows = rlc_round_batch_rows, .loss = loss, .optimizers = RLC_STEP_POLICY};

const rlc_algorithm rlc_reinforce = {
    .schema = {"reinforce",
               sizeof(rlc_episodic_settings),
               {RLC_AGENT_TABLES, {rlc_policy_gradient_table, 0}, {rlc_rollout_table, 0}, {rlc_episodic_table, 0}},
               "activation=tanh initialiser=orthogonal max_gradient_norm=10 learning_rate=7e-4 "
               "learning_rate_half_life=1000 cloning_half_life=30"},
    .summary = "The plain policy gradient on whole episodes, with no critic",
    .source = &rlc_rollout_source,
    .family = &(const rlc_on_policy_family){rlc_plan_episodes},
    .suit = rlc_suit_episodes,
    .build = build,
    .phases = {&rlc_list_phase, &rlc_advantage_phase, &rlc_standardise_phase, &learn},
    .logs = {"loss", "policy_loss", "entropy"},
};
