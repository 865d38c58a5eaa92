/* Soft actor-critic with a learned entropy weight (Haarnoja et al., 2018). */
#include "algos/off_policy/q_critic.h"

enum { CRITIC_LOSS, ACTOR_LOSS, ALPHA_LOSS, ALPHA, ENTROPY };
enum { NOISE, NEXT_NOISE, NOISE_SETS };
enum { LOG_ALPHA = RLC_SECOND_CRITIC + 1, ALPHA_OPTIMIZER = 2, STEP_ALPHA = 1 << ALPHA_OPTIMIZER };

typedef struct sac_settings {
    rlc_off_policy_settings off_policy;
    double entropy_weight, target_entropy;
    bool learn_entropy_weight;
} sac_settings;

#define SETTING(...) RLC_SETTING(sac_settings, __VA_ARGS__)
static const rlc_setting table[] = {
    SETTING(entropy_weight, RLC_NUMBER, "0", 0, 1000,
            "Weight of the entropy bonus, or its first value; 0 for 0.02, which if it is learned is "
            "multiplied by the square of the number of action values, up to 0.5"),
    SETTING(learn_entropy_weight, RLC_SWITCH, "true", 0, 0, "Adjust the weight to hold target_entropy"),
    SETTING(target_entropy, RLC_NUMBER, "-0.5", -100, 100, "Entropy to hold, per continuous action value",
            .changeable = true, .needs = "learn_entropy_weight=true"),
    {0},
};

static const sac_settings *settings_of(const rlc_learner *learner)
{
    return (const sac_settings *)learner->settings;
}

#define SETTLED_ALPHA 0.02

/* A body with many joints keeps the first gait that it finds, so it starts by trying more. */
static void suit(rlc_agent_settings *agent)
{
    sac_settings *settings = (sac_settings *)agent;
    rlc_suit_off_policy(agent);
    const int32_t joints = settings->learn_entropy_weight ? rlc_min(agent->behaviour.spaces.action_low.count, 5) : 1;
    if (!settings->entropy_weight) settings->entropy_weight = joints * joints * SETTLED_ALPHA;
}

/* A weight that is still high would turn a trained policy back into a random one. */
static void settle_alpha(rlc_learner *learner)
{
    if (!settings_of(learner)->learn_entropy_weight) return;
    float *log_alpha = rlc_network_parameters(learner->models[LOG_ALPHA].online)->values;
    const float settled = (float)rlc_log(SETTLED_ALPHA);
    if (*log_alpha > settled) *log_alpha = settled;
}

static rlcore_status build(rlc_learner *learner)
{
    RLC_TRY(rlc_add_actor_and_critics(learner, false, 2));
    if (!settings_of(learner)->learn_entropy_weight) return RLCORE_OK;
    const rlc_network_spec spec = {
        .free_name = "log_alpha", .free_size = 1, .free_value = (float)rlc_log(settings_of(learner)->entropy_weight)};
    return rlc_learner_add_model(learner, "entropy", spec, ALPHA_OPTIMIZER, false);
}

static rlcore_tensor *log_alpha(rlc_workspace *work, bool frozen)
{
    return rlc_network_forward(work->networks[LOG_ALPHA], work->tape, &(rlc_network_input){0}, frozen).free;
}

static rlcore_tensor *alpha(const rlc_learner *learner, rlc_workspace *work)
{
    const float fixed = (float)settings_of(learner)->entropy_weight;
    return settings_of(learner)->learn_entropy_weight ? rlcore_op_exp(work->tape, log_alpha(work, true))
                                                      : rlc_op_load(work->tape, 1, 1, &fixed);
}

typedef struct sample {
    rlc_network_input state_action;
    rlcore_tensor *log_probability;
} sample;

/* a = tanh(mean + deviation noise), so that gradients flow through the draw. */
static sample draw_action(rlc_workspace *work, const rlc_observations *observations, rlcore_tensor *noise, bool frozen)
{
    rlcore_tape *tape = work->tape;
    const rlc_network_output output =
        rlc_network_forward(work->networks[RLC_ACTOR], tape, &observations->input, frozen);
    rlcore_tensor *log_std =
        rlcore_op_clamp(tape, output.heads[1], RLC_LEAST_LOG_DEVIATION, RLC_GREATEST_LOG_DEVIATION);
    rlcore_tensor *u =
        rlcore_op_add(tape, output.heads[0], rlcore_op_multiply(tape, rlcore_op_exp(tape, log_std), noise));
    rlcore_tensor *log_probability = rlcore_op_squashed_log_prob(tape, u, log_std, noise);
    return (sample){rlc_state_action(tape, observations, rlcore_op_tanh(tape, u)), log_probability};
}

/* The soft value of a draw: min_i Q_i(s, a) - alpha log pi(a | s). */
static rlcore_tensor *soft_value(const rlc_learner *learner, rlc_workspace *work, const sample *drawn, bool targets)
{
    rlcore_tape *tape = work->tape;
    rlcore_tensor *q = rlc_lesser_q(learner, tape, &drawn->state_action, targets);
    return rlcore_op_subtract(tape, q, rlcore_op_multiply(tape, drawn->log_probability, alpha(learner, work)));
}

/* y = r + discount (the targets' soft value at s'). Each critic minimises (Q_i(s, a) - y)^2 / 2. */
static rlcore_tensor *critic_loss(const rlc_learner *learner, rlc_workspace *work, int32_t first, int32_t count)
{
    rlcore_tape *tape = work->tape;
    const rlc_observations next = rlc_batch_next_observations(learner, tape, first, count);
    const sample drawn = draw_action(work, &next, rlc_batch_noise(learner, tape, NEXT_NOISE, first, count), true);
    rlcore_tensor *y = rlc_batch_target(learner, tape, first, count, soft_value(learner, work, &drawn, true));

    const rlc_observations now = rlc_batch_observations(learner, tape, first, count);
    rlcore_tensor *error = rlc_critic_error(learner, work, &now, rlc_batch_actions(learner, tape, first, count), y);
    return rlc_log_term(work, CRITIC_LOSS, rlcore_op_affine(tape, error, 0.5F, 0));
}

/* The actor maximises the soft value by the updated critics. log alpha minimises log alpha (entropy - its target). */
static rlcore_tensor *actor_loss(const rlc_learner *learner, rlc_workspace *work, int32_t first, int32_t count)
{
    rlcore_tape *tape = work->tape;
    const rlc_observations now = rlc_batch_observations(learner, tape, first, count);
    const sample drawn = draw_action(work, &now, rlc_batch_noise(learner, tape, NOISE, first, count), false);
    rlcore_tensor *loss =
        rlcore_op_affine(tape, rlc_batch_mean(learner, tape, soft_value(learner, work, &drawn, false)), -1, 0);
    rlc_log_term(work, ACTOR_LOSS, loss);

    const float share = (float)count / (float)rlc_batch_rows(learner);
    rlcore_tensor *mean_log_probability = rlc_batch_mean(learner, tape, rlcore_op_detach(tape, drawn.log_probability));
    rlcore_tensor *entropy = rlc_log_term(work, ENTROPY, rlcore_op_affine(tape, mean_log_probability, -1, 0));
    rlc_log_term(work, ALPHA, rlcore_op_affine(tape, alpha(learner, work), share, 0));
    if (!settings_of(learner)->learn_entropy_weight) return loss;

    const float target = (float)(settings_of(learner)->target_entropy * learner->encoder.spaces.continuous);
    rlcore_tensor *surplus = rlcore_op_affine(tape, entropy, 1, -share * target);
    rlcore_tensor *alpha_loss = rlcore_op_multiply(tape, log_alpha(work, false), surplus);
    return rlcore_op_add(tape, loss, rlc_log_term(work, ALPHA_LOSS, alpha_loss));
}

static const rlc_phase critics = {
    .name = "critics", .rows = rlc_batch_rows, .loss = critic_loss, .optimizers = RLC_STEP_CRITICS};
static const rlc_phase actor = {
    .name = "actor", .rows = rlc_batch_rows, .loss = actor_loss, .optimizers = RLC_STEP_POLICY | STEP_ALPHA};

const rlc_algorithm rlc_sac = {
    .schema = {"sac",
               sizeof(sac_settings),
               {RLC_AGENT_TABLES,
                {rlc_off_policy_table, 0},
                {rlc_target_table, 0},
                {rlc_critic_table, 0},
                {rlc_critic_rate_table, 0},
                {table, 0}},
               "cloning_half_life=1200 max_gradient_norm=10 batch_size=100 tau=0.01 critic_layer_norm=true "
               "learning_rate_half_life=100000"},
    .summary = "Off-policy actor-critic for continuous actions that tunes its own exploration",
    .source = &rlc_replay_source,
    .family = &(const rlc_off_policy_family){.noise_sets = NOISE_SETS},
    .suit = suit,
    .build = build,
    .phases = {&rlc_draw_phase, &critics, &actor},
    .logs = {"critic_loss", "actor_loss", "alpha_loss", "alpha", "entropy"},
    .settling_updates = 4000,
    .adopt = settle_alpha,
    .value = rlc_q_critic_value,
};
