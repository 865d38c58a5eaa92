/* IMPALA (Espeholt et al., 2018): an actor-critic whose V-trace targets correct for actors that lag behind. */
#include "algos/on_policy/policy_gradient.h"
#include "algos/on_policy/round_phases.h"
#include "replay/returns.h"

enum { LOSS, POLICY_LOSS, VALUE_LOSS, ENTROPY };

enum { MOST_UNROLLS = 65536 };

typedef struct impala_settings {
    rlc_on_policy_settings on_policy;
    int32_t unrolls_per_update;
    double clip_rho, clip_pg_rho;
    bool unclipped_vtrace;
} impala_settings;

#define SETTING(...) RLC_SETTING(impala_settings, __VA_ARGS__)
static const rlc_setting table[] = {
    SETTING(unrolls_per_update, RLC_INTEGER, "0", 0, MOST_UNROLLS,
            "An update takes this many times unroll_length steps; 0 for an 8th of the slots, and at least 8"),
    SETTING(clip_rho, RLC_NUMBER, "1", 0, 1e30, "Largest importance weight in the value targets"),
    SETTING(clip_pg_rho, RLC_NUMBER, "1", 0, 1e30, "Largest importance weight in the policy gradient"),
    SETTING(unclipped_vtrace, RLC_SWITCH, "false", 0, 0,
            "Fix the trace coefficient at 1 and ignore clip_rho, unlike the paper"),
    {0},
};

static const impala_settings *settings_of(const rlc_learner *learner)
{
    return (const impala_settings *)learner->settings;
}

/* All slots finish their unrolls together, and the last to be learned from must not be many updates old. */
static void suit(rlc_agent_settings *agent)
{
    impala_settings *settings = (impala_settings *)agent;
    rlc_suit_on_policy(agent);
    if (!settings->unrolls_per_update)
        settings->unrolls_per_update = rlc_min(rlc_max(rlc_playing_slots(agent) / 8, 8), MOST_UNROLLS);
    if (agent->max_policy_lag < 0) agent->max_policy_lag = 32;
}

static rlc_round_plan plan(const rlc_agent_settings *agent)
{
    const impala_settings *settings = (const impala_settings *)agent;
    return (rlc_round_plan){.steps = settings->on_policy.unroll_length * settings->unrolls_per_update,
                            .longest = settings->on_policy.unroll_length,
                            .epochs = 1};
}

static rlcore_status build(rlc_learner *learner)
{
    return rlc_add_policy_and_critic(learner, 0);
}

static float loss_scale(const rlc_learner *learner)
{
    return (float)rlc_on_policy_of(learner)->plan.steps;
}

/* All are [rows, 1] and carry no gradient. */
typedef struct corrections {
    rlcore_tensor *targets, *advantages;
    rlcore_tensor *is_step; /* 0 in the row of a final observation, which only lends its value */
} corrections;

static corrections vtrace(const rlc_learner *learner, rlcore_tape *tape, rlc_chunk chunk,
                          const rlc_action_evaluation *taken)
{
    const impala_settings *settings = settings_of(learner);
    const rlc_round *round = &rlc_on_policy_of(learner)->round;
    rlcore_tensor *log_probability = rlcore_op_detach(tape, taken->likelihood.log_probability);
    const rlcore_tensor *ratios =
        rlcore_op_exp(tape, rlcore_op_subtract(tape, log_probability, taken->old_log_probability));
    const corrections result = {rlc_tape_blank(tape, chunk.count, 1), rlc_tape_blank(tape, chunk.count, 1),
                                rlc_tape_blank(tape, chunk.count, 1)};
    if (!rlc_tape_live(tape)) return result;

    const float *values = taken->value->data;
    const rlc_steps steps = {chunk.count, round->rewards + chunk.first, round->ends + chunk.first, values, values + 1};
    const rlc_vtrace_options options = {(float)learner->settings->gamma, (float)settings->on_policy.lambda,
                                        (float)settings->clip_rho, (float)settings->clip_pg_rho,
                                        settings->unclipped_vtrace};
    rlc_vtrace(&steps, ratios->data, &options, result.targets->data, result.advantages->data);
    for (int32_t t = 0; t < chunk.count; t++) {
        result.is_step->data[t] = steps.ends[t] != RLC_ROW_FINAL;
        if (steps.ends[t] != RLC_ROW_FINAL) continue;
        result.targets->data[t] = values[t];
        result.advantages->data[t] = 0;
    }
    return result;
}

/* Summed over the steps: -log pi(a | s) A + value_weight (v - V(s))^2 / 2 - entropy_weight entropy. */
static rlcore_tensor *loss(const rlc_learner *learner, rlc_workspace *work, int32_t first, int32_t count)
{
    rlcore_tape *tape = work->tape;
    const rlc_chunk chunk = {NULL, first, count};
    const rlc_action_evaluation taken = rlc_evaluate_actions(learner, work, chunk);
    const corrections corrected = vtrace(learner, tape, chunk, &taken);

    rlcore_tensor *weighted = rlcore_op_multiply(tape, taken.likelihood.log_probability, corrected.advantages);
    rlcore_tensor *policy_loss =
        rlc_log_term(work, POLICY_LOSS, rlcore_op_affine(tape, rlcore_op_sum(tape, weighted), -1, 0));
    rlcore_tensor *squared = rlcore_op_square(tape, rlcore_op_subtract(tape, taken.value, corrected.targets));
    rlcore_tensor *value_loss =
        rlc_log_term(work, VALUE_LOSS, rlcore_op_affine(tape, rlcore_op_sum(tape, squared), 0.5F, 0));
    rlcore_tensor *entropy = rlcore_op_sum(tape, rlcore_op_multiply(tape, taken.likelihood.entropy, corrected.is_step));
    rlc_log_term(work, ENTROPY, rlc_update_mean(learner, tape, entropy, 1));

    rlcore_tensor *total =
        rlc_add_weighted(tape, policy_loss, settings_of(learner)->on_policy.value_weight, value_loss);
    return rlc_log_term(work, LOSS,
                        rlc_add_weighted(tape, total, -settings_of(learner)->on_policy.entropy_weight, entropy));
}

static const rlc_phase learn = {.name = "learn",
                                .rows = rlc_round_positions,
                                .align = rlc_align_to_segments,
                                .loss = loss,
                                .optimizers = RLC_STEP_POLICY};

const rlc_algorithm rlc_impala = {
    .schema = {"impala",
               sizeof(impala_settings),
               {RLC_AGENT_TABLES,
                {rlc_policy_gradient_table, 0},
                {rlc_rollout_table, 0},
                {rlc_actor_critic_table, 0},
                {rlc_critic_table, 0},
                {table, 0}},
               "activation=tanh initialiser=orthogonal critic_activation=relu critic_layer_norm=true "
               "max_gradient_norm=10 learning_rate=0.002 optimizer_eps=0.3 learning_rate_half_life=2000 "
               "cloning_half_life=50 cloning_rate=0.004"},
    .summary = "Actor-critic that learns from many actors at once, on any actions",
    .source = &rlc_rollout_source,
    .family = &(const rlc_on_policy_family){plan},
    .suit = suit,
    .build = build,
    .phases = {&rlc_list_phase, &learn},
    .logs = {"loss", "policy_loss", "value_loss", "entropy"},
    .settling_updates = 200,
    .value = rlc_state_value,
    .loss_scale = loss_scale,
};
