/* Twin delayed DDPG (Fujimoto et al., 2018). */
#include "algos/off_policy/q_critic.h"

enum { CRITIC_LOSS, ACTOR_LOSS };

typedef struct td3_settings {
    rlc_deterministic_settings deterministic;
    double target_noise, target_noise_clip;
} td3_settings;

#define SETTING(...) RLC_SETTING(td3_settings, __VA_ARGS__)
static const rlc_setting table[] = {
    /* The actor and the targets move together, so one field serves both. */
    {.name = "policy_delay",
     .offset = offsetof(rlc_off_policy_settings, target_interval),
     .type = RLC_INTEGER,
     .initial = "2",
     .low = 1,
     .high = 1000,
     .help = "Updates from one move of the actor and the targets to the next"},
    SETTING(target_noise, RLC_NUMBER, "0.2", 0, 100, "Deviation of the noise on the target's action",
            .changeable = true),
    SETTING(target_noise_clip, RLC_NUMBER, "0.5", 0, 100, "Largest size of that noise", .changeable = true),
    {0},
};

static const td3_settings *settings_of(const rlc_learner *learner)
{
    return (const td3_settings *)learner->settings;
}

static rlcore_status build(rlc_learner *learner)
{
    return rlc_add_actor_and_critics(learner, true, 2);
}

/* a' = clip(actor_target(s') + clip(noise)) and y = r + discount min_i Q_i_target(s', a').
 * Each critic minimises (Q_i(s, a) - y)^2. */
static rlcore_tensor *critic_loss(const rlc_learner *learner, rlc_workspace *work, int32_t first, int32_t count)
{
    rlcore_tape *tape = work->tape;
    const float deviation = (float)settings_of(learner)->target_noise,
                limit = (float)settings_of(learner)->target_noise_clip;
    const rlc_observations next = rlc_batch_next_observations(learner, tape, first, count);
    rlcore_tensor *noise = rlcore_op_affine(tape, rlc_batch_noise(learner, tape, 0, first, count), deviation, 0);
    rlcore_tensor *next_action = rlc_actor_action(tape, learner->models[RLC_ACTOR].target, &next, true);
    next_action = rlcore_op_add(tape, next_action, rlcore_op_clamp(tape, noise, -limit, limit));
    const rlc_network_input next_input = rlc_state_action(tape, &next, rlcore_op_clamp(tape, next_action, -1, 1));
    rlcore_tensor *y = rlc_batch_target(learner, tape, first, count, rlc_lesser_q(learner, tape, &next_input, true));

    const rlc_observations now = rlc_batch_observations(learner, tape, first, count);
    rlcore_tensor *actions = rlc_batch_actions(learner, tape, first, count);
    return rlc_log_term(work, CRITIC_LOSS, rlc_critic_error(learner, work, &now, actions, y));
}

static int32_t actor_rows(const rlc_learner *learner)
{
    return (learner->updates + 1) % rlc_off_policy_settings_of(learner)->target_interval ? 0 : rlc_batch_rows(learner);
}

/* The actor maximises Q_1(s, actor(s)), by the critic that has just been updated. */
static rlcore_tensor *actor_loss(const rlc_learner *learner, rlc_workspace *work, int32_t first, int32_t count)
{
    const rlc_observations now = rlc_batch_observations(learner, work->tape, first, count);
    return rlc_log_term(work, ACTOR_LOSS, rlc_deterministic_actor_loss(learner, work, &now));
}

static const rlc_phase critics = {
    .name = "critics", .rows = rlc_batch_rows, .loss = critic_loss, .optimizers = RLC_STEP_CRITICS};
static const rlc_phase actor = {.name = "actor", .rows = actor_rows, .loss = actor_loss, .optimizers = RLC_STEP_POLICY};

const rlc_algorithm rlc_td3 = {
    .schema = {"td3",
               sizeof(td3_settings),
               {RLC_AGENT_TABLES,
                {rlc_off_policy_table, 0},
                {rlc_critic_table, 0},
                {rlc_critic_rate_table, 0},
                {rlc_noise_table, 0},
                {table, 0}},
               "cloning_half_life=1200 max_gradient_norm=10 batch_size=100 tau=0.01 critic_layer_norm=true "
               "learning_rate_half_life=100000 n_step=3"},
    .summary = "Off-policy actor-critic for continuous actions, steadier than DDPG",
    .source = &rlc_replay_source,
    .family = &(const rlc_off_policy_family){.noise_sets = 1},
    .suit = rlc_suit_off_policy,
    .build = build,
    .phases = {&rlc_draw_phase, &critics, &actor},
    .logs = {"critic_loss", "actor_loss"},
    .settling_updates = 4000,
    .value = rlc_q_critic_value,
    .add_noise = rlc_add_action_noise,
};
