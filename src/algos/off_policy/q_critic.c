#include "algos/off_policy/q_critic.h"

enum { GAUSSIAN, ORNSTEIN_UHLENBECK };
static const char *const noise_types[] = {"gaussian", "ornstein_uhlenbeck", NULL};

#define SETTING(...) RLC_SETTING(rlc_deterministic_settings, __VA_ARGS__)
const rlc_setting rlc_noise_table[] = {
    SETTING(noise, RLC_NUMBER, "0.2", 0, 100, "Deviation of exploration noise, in halves of an action's range",
            .changeable = true),
    SETTING(noise_type, RLC_CHOICE, "gaussian", 0, 0, "Fresh noise at each step, or noise that drifts",
            .choices = noise_types),
    SETTING(noise_theta, RLC_NUMBER, "0.15", 0, 1, "Share of Ornstein-Uhlenbeck noise that fades each step",
            .changeable = true, .needs = "noise_type=ornstein_uhlenbeck"),
    {0},
};

void rlc_add_action_noise(const rlc_learner *learner, rlc_exploration *exploration)
{
    const rlc_deterministic_settings *settings = (const rlc_deterministic_settings *)learner->settings;
    exploration->drifting = settings->noise_type == ORNSTEIN_UHLENBECK;
    exploration->noise = (float)settings->noise;
    exploration->theta = (float)settings->noise_theta;
}

rlcore_status rlc_add_actor_and_critics(rlc_learner *learner, bool actor_has_target, int32_t critics)
{
    const rlc_network_spec actor = rlc_head_network(learner->head, &learner->encoder);
    const rlc_network_spec critic = rlc_learner_critic(learner, learner->encoder.spaces.continuous);
    RLC_TRY(rlc_learner_add_model(learner, "policy", actor, 0, actor_has_target));
    RLC_TRY(rlc_learner_add_model(learner, "critic", critic, RLC_CRITIC_OPTIMIZER, true));
    return critics > 1 ? rlc_learner_add_model(learner, "second_critic", critic, RLC_CRITIC_OPTIMIZER, true)
                       : RLCORE_OK;
}

rlcore_tensor *rlc_actor_action(rlcore_tape *tape, rlcore_network *actor, const rlc_observations *observations,
                                bool frozen)
{
    return rlcore_op_tanh(tape, rlc_network_forward(actor, tape, &observations->input, frozen).heads[0]);
}

rlc_network_input rlc_state_action(rlcore_tape *tape, const rlc_observations *observations, rlcore_tensor *action)
{
    rlc_network_input input = observations->input;
    input.features = input.features ? rlcore_op_concat(tape, input.features, action) : action;
    return input;
}

rlcore_tensor *rlc_frozen_q(rlcore_tape *tape, rlcore_network *critic, const rlc_network_input *input)
{
    return rlc_network_forward(critic, tape, input, true).heads[0];
}

rlcore_tensor *rlc_lesser_q(const rlc_learner *learner, rlcore_tape *tape, const rlc_network_input *input, bool targets)
{
    const rlc_model *first = &learner->models[RLC_CRITIC], *second = &learner->models[RLC_SECOND_CRITIC];
    rlcore_tensor *q = rlc_frozen_q(tape, targets ? first->target : first->online, input);
    return rlcore_op_minimum(tape, q, rlc_frozen_q(tape, targets ? second->target : second->online, input));
}

static rlcore_tensor *squared_error(rlcore_tape *tape, rlcore_network *critic, const rlc_network_input *input,
                                    rlcore_tensor *y)
{
    return rlcore_op_square(tape,
                            rlcore_op_subtract(tape, rlc_network_forward(critic, tape, input, false).heads[0], y));
}

rlcore_tensor *rlc_critic_error(const rlc_learner *learner, rlc_workspace *work, const rlc_observations *observations,
                                rlcore_tensor *actions, rlcore_tensor *y)
{
    rlcore_tape *tape = work->tape;
    const rlc_network_input input = rlc_state_action(tape, observations, actions);
    rlcore_network *second = work->networks[RLC_SECOND_CRITIC];
    rlcore_tensor *errors = squared_error(tape, work->networks[RLC_CRITIC], &input, y);
    if (second) errors = rlcore_op_add(tape, errors, squared_error(tape, second, &input, y));
    return rlc_batch_mean(learner, tape, errors);
}

static rlcore_tensor *first_q(const rlc_learner *learner, rlcore_tape *tape, const rlc_observations *observations,
                              rlcore_tensor *action)
{
    const rlc_network_input input = rlc_state_action(tape, observations, action);
    return rlc_frozen_q(tape, learner->models[RLC_CRITIC].online, &input);
}

rlcore_tensor *rlc_deterministic_actor_loss(const rlc_learner *learner, rlc_workspace *work,
                                            const rlc_observations *observations)
{
    rlcore_tape *tape = work->tape;
    rlcore_tensor *action = rlc_actor_action(tape, work->networks[RLC_ACTOR], observations, false);
    return rlcore_op_affine(tape, rlc_batch_mean(learner, tape, first_q(learner, tape, observations, action)), -1, 0);
}

rlcore_tensor *rlc_q_critic_value(const rlc_learner *learner, rlcore_tape *tape, const rlc_observations *observations)
{
    return first_q(learner, tape, observations,
                   rlc_actor_action(tape, learner->models[RLC_ACTOR].online, observations, true));
}
