/* Deep deterministic policy gradient (Lillicrap et al., 2016). */
#include "algos/off_policy/q_critic.h"

enum { CRITIC_LOSS, ACTOR_LOSS };

static rlcore_status build(rlc_learner *learner)
{
    return rlc_add_actor_and_critics(learner, true, 1);
}

/* y = r + discount Q_target(s', actor_target(s')). The critic minimises (Q(s, a) - y)^2 and the actor maximises
 * Q(s, actor(s)). They share a phase, so that both see the weights from before the step. */
static rlcore_tensor *loss(const rlc_learner *learner, rlc_workspace *work, int32_t first, int32_t count)
{
    rlcore_tape *tape = work->tape;
    const rlc_observations next = rlc_batch_next_observations(learner, tape, first, count);
    rlcore_tensor *next_action = rlc_actor_action(tape, learner->models[RLC_ACTOR].target, &next, true);
    const rlc_network_input next_input = rlc_state_action(tape, &next, next_action);
    rlcore_tensor *next_value = rlc_frozen_q(tape, learner->models[RLC_CRITIC].target, &next_input);
    rlcore_tensor *y = rlc_batch_target(learner, tape, first, count, next_value);

    const rlc_observations now = rlc_batch_observations(learner, tape, first, count);
    rlcore_tensor *actions = rlc_batch_actions(learner, tape, first, count);
    rlcore_tensor *critic_loss = rlc_log_term(work, CRITIC_LOSS, rlc_critic_error(learner, work, &now, actions, y));
    rlcore_tensor *actor_loss = rlc_log_term(work, ACTOR_LOSS, rlc_deterministic_actor_loss(learner, work, &now));
    return rlcore_op_add(tape, critic_loss, actor_loss);
}

static const rlc_phase learn = {
    .name = "learn", .rows = rlc_batch_rows, .loss = loss, .optimizers = RLC_STEP_POLICY | RLC_STEP_CRITICS};

const rlc_algorithm rlc_ddpg = {
    .schema = {"ddpg",
               sizeof(rlc_deterministic_settings),
               {RLC_AGENT_TABLES,
                {rlc_off_policy_table, 0},
                {rlc_target_table, 0},
                {rlc_critic_table, 0},
                {rlc_critic_rate_table, 0},
                {rlc_noise_table, 0}},
               "cloning_half_life=1200 max_gradient_norm=10 batch_size=100 tau=0.01 critic_layer_norm=true "
               "learning_rate_half_life=100000 n_step=3"},
    .summary = "Off-policy actor-critic for continuous actions, with one critic",
    .source = &rlc_replay_source,
    .suit = rlc_suit_off_policy,
    .build = build,
    .phases = {&rlc_draw_phase, &learn},
    .logs = {"critic_loss", "actor_loss"},
    .settling_updates = 4000,
    .value = rlc_q_critic_value,
    .add_noise = rlc_add_action_noise,
};
