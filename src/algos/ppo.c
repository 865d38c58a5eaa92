/* Proximal policy optimisation with the clipped objective (Schulman et al., 2017). */
#include "algos/on_policy/minibatches.h"
#include "algos/on_policy/policy_gradient.h"
#include "algos/on_policy/round_phases.h"

enum { LOSS, POLICY_LOSS, VALUE_LOSS, ENTROPY, KL, CLIP_FRACTION };

typedef struct ppo_settings {
    rlc_minibatch_settings minibatches;
    double clip_range, value_clip, max_kl;
} ppo_settings;

#define SETTING(...) RLC_SETTING(ppo_settings, __VA_ARGS__)
static const rlc_setting table[] = {
    RLC_SETTING(rlc_minibatch_settings, rollout_steps, RLC_INTEGER, "0", 0, RLC_MOST_ROLLOUT_STEPS,
                "Steps in a round, summed over slots; 0 for 32 per slot, and at least 1024, or 2048 with continuous "
                "actions or several players"),
    RLC_SETTING(rlc_minibatch_settings, epochs, RLC_INTEGER, "0", 0, 1000,
                "Passes over each round; 0 for 5, 4 with several players, or 8 with continuous actions"),
    RLC_SETTING(rlc_minibatch_settings, batch_size, RLC_INTEGER, "0", 0, RLC_MAX_BATCH,
                "Most steps in an update; 0 for a 16th of a round, and at least 128"),
    SETTING(clip_range, RLC_NUMBER, "0.2", 0, 100, "How far from 1 a probability ratio still earns anything",
            .changeable = true),
    SETTING(value_clip, RLC_NUMBER, "0", 0, 1e30, "How far a value can move in a round; 0 for no limit"),
    SETTING(max_kl, RLC_NUMBER, "0", 0, 1000, "End the round after an update whose approx_kl is higher; 0 never",
            .changeable = true),
    RLC_SETTING(rlc_on_policy_settings, normalise_advantages, RLC_SWITCH, "true", 0, 0,
                "Standardise each update's advantages"),
    RLC_SETTING(rlc_on_policy_settings, magnet_weight, RLC_NUMBER, "-1", -1, 1000,
                "Weight of the pull towards a slow copy of the policy; -1 for 0.3 with several players, else 0",
                .before = "0"),
    RLC_SETTING(rlc_on_policy_settings, magnet_step, RLC_NUMBER, "0.0005", 0, 1,
                "Least that this copy, which is the one exported, moves towards the policy in an update",
                .changeable = true, .before = RLC_ANY_VALUE, .needs = "magnet_weight!=0"),
    {0},
};

static const ppo_settings *settings_of(const rlc_learner *learner)
{
    return (const ppo_settings *)learner->settings;
}

static void suit(rlc_agent_settings *agent)
{
    rlc_minibatch_settings *settings = (rlc_minibatch_settings *)agent;
    const bool self_play = agent->matches.players > 1;
    rlc_suit_on_policy(agent);
    if (settings->on_policy.magnet_weight < 0) settings->on_policy.magnet_weight = self_play ? 0.3 : 0;
    /* The effect of a continuous action takes more samples to tell from noise. */
    const bool continuous = agent->behaviour.spaces.action_low.count > 0;
    if (!settings->epochs) settings->epochs = continuous ? 8 : self_play ? 4 : 5;
    rlc_suit_minibatches(agent, continuous || self_play ? 2048 : 1024);
}

static rlcore_status build(rlc_learner *learner)
{
    return rlc_add_policy_and_critic(learner, 0);
}

/* approx_kl = mean(r - 1 - log r), and the share of ratios that were clipped. */
static void log_drift(const rlc_learner *learner, rlc_workspace *work, const rlcore_tensor *log_ratio,
                      const rlcore_tensor *ratio)
{
    if (!rlc_tape_live(work->tape)) return;
    const float range = (float)settings_of(learner)->clip_range;
    double divergence = 0;
    int32_t clipped = 0;
    for (int32_t i = 0; i < ratio->rows; i++) {
        divergence += ratio->data[i] - 1 - log_ratio->data[i];
        clipped += fabsf(ratio->data[i] - 1) > range;
    }
    const double count = rlc_round_batch_rows(learner);
    rlc_log_value(work, KL, divergence / count);
    rlc_log_value(work, CLIP_FRACTION, clipped / count);
}

/* -mean min(r A, clip(r, 1 - clip_range, 1 + clip_range) A), where r = pi(a | s) / pi_old(a | s). */
static rlcore_tensor *policy_loss(const rlc_learner *learner, rlc_workspace *work, rlc_chunk chunk,
                                  const rlc_action_evaluation *taken)
{
    rlcore_tape *tape = work->tape;
    const float range = (float)settings_of(learner)->clip_range;
    rlcore_tensor *advantages = rlc_load_advantages(learner, tape, chunk);
    rlcore_tensor *log_ratio = rlcore_op_subtract(tape, taken->likelihood.log_probability, taken->old_log_probability);
    rlcore_tensor *ratio = rlcore_op_exp(tape, log_ratio);
    rlcore_tensor *plain = rlcore_op_multiply(tape, ratio, advantages);
    rlcore_tensor *clipped = rlcore_op_multiply(tape, rlcore_op_clamp(tape, ratio, 1 - range, 1 + range), advantages);
    log_drift(learner, work, log_ratio, ratio);
    return rlc_update_mean(learner, tape, rlcore_op_minimum(tape, plain, clipped), -1);
}

/* mean (V(s) - return)^2, with V held within value_clip of its value at the round's start. */
static rlcore_tensor *value_loss(const rlc_learner *learner, rlcore_tape *tape, rlc_chunk chunk, rlcore_tensor *value)
{
    const rlc_round *round = &rlc_on_policy_of(learner)->round;
    const float limit = (float)settings_of(learner)->value_clip;
    if (limit > 0) {
        rlcore_tensor *old = rlc_load_column(tape, chunk, round->values);
        value = rlcore_op_add(tape, old, rlcore_op_clamp(tape, rlcore_op_subtract(tape, value, old), -limit, limit));
    }
    rlcore_tensor *error = rlcore_op_subtract(tape, value, rlc_load_column(tape, chunk, round->targets));
    return rlc_update_mean(learner, tape, rlcore_op_square(tape, error), 1);
}

static rlcore_tensor *loss(const rlc_learner *learner, rlc_workspace *work, int32_t first, int32_t count)
{
    rlcore_tape *tape = work->tape;
    const rlc_chunk chunk = rlc_batch_chunk(learner, tape, first, count);
    const rlc_action_evaluation taken = rlc_evaluate_actions(learner, work, chunk);
    rlcore_tensor *policy = rlc_log_term(work, POLICY_LOSS, policy_loss(learner, work, chunk, &taken));
    rlcore_tensor *value = rlc_log_term(work, VALUE_LOSS, value_loss(learner, tape, chunk, taken.value));
    rlcore_tensor *entropy = rlc_log_term(work, ENTROPY, rlc_update_mean(learner, tape, taken.likelihood.entropy, 1));
    rlcore_tensor *total = rlc_add_weighted(tape, policy, rlc_on_policy_settings_of(learner)->value_weight, value);
    /* The square's gradient is that of the divergence from the magnet (Sokota et al., 2023), which damps cycles. */
    if (learner->models[0].target)
        total = rlc_add_weighted(tape, total, rlc_on_policy_settings_of(learner)->magnet_weight,
                                 rlc_update_mean(learner, tape, rlcore_op_huber(tape, taken.from_magnet, 1), 1));
    return rlc_log_term(work, LOSS,
                        rlc_add_weighted(tape, total, -rlc_on_policy_settings_of(learner)->entropy_weight, entropy));
}

static void stop_if_far(rlc_learner *learner)
{
    const double limit = settings_of(learner)->max_kl;
    if (limit > 0 && learner->driver.logs[KL] > limit) rlc_round_stop(learner);
}

static const rlc_phase learn = {.name = "learn",
                                .rows = rlc_round_batch_rows,
                                .align = rlc_align_batch,
                                .loss = loss,
                                .optimizers = RLC_STEP_POLICY,
                                .finish = stop_if_far};

const rlc_algorithm rlc_ppo = {
    .schema = {"ppo",
               sizeof(ppo_settings),
               {RLC_AGENT_TABLES,
                {rlc_policy_gradient_table, 0},
                {rlc_rollout_table, 0},
                {rlc_actor_critic_table, 0},
                {rlc_critic_table, 0},
                {table, 0}},
               "activation=tanh initialiser=orthogonal critic_activation=relu critic_layer_norm=true lambda=-1 "
               "entropy_weight=-1 max_gradient_norm=0.5 optimizer_eps=1e-5 learning_rate_half_life=10000"},
    .summary = "On-policy actor-critic for any actions; the usual first choice",
    .source = &rlc_rollout_source,
    .family = &rlc_minibatch_family,
    .suit = suit,
    .build = build,
    .phases = {&rlc_list_phase, &rlc_value_phase, &rlc_advantage_phase, &rlc_shuffle_phase, &rlc_standardise_phase,
               &learn},
    .logs = {"loss", "policy_loss", "value_loss", "entropy", "approx_kl", "clip_fraction"},
    .settling_updates = 800,
    .value = rlc_state_value,
};
