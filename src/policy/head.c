#include "policy/head.h"

rlcore_status rlc_head_check(rlc_head head, const char *algorithm, const rlc_encoder *encoder)
{
    const rlc_spaces *spaces = &encoder->spaces;
    const char *others = "ppo";
    const bool remembers = rlc_encoder_memory_size(encoder);
    if (!spaces->choices && !remembers) others = "sac, td3 or ppo";
    if (spaces->choices == 1 && !spaces->continuous) others = remembers ? "pqn or ppo" : "dqn, pqn or ppo";
    const bool suits = head == RLC_HEAD_Q ? spaces->choices == 1 && !spaces->continuous : !spaces->choices;
    if (head == RLC_HEAD_DISTRIBUTION || suits) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ARGUMENT,
                    "%s takes %s, but discrete_actions gives %d choices and action_low %d continuous values; use %s",
                    algorithm, head == RLC_HEAD_Q ? "one discrete choice" : "continuous actions only", spaces->choices,
                    spaces->continuous, others);
}

int32_t rlc_head_outputs_of(const rlc_spaces *spaces, int32_t choice)
{
    return rlc_spaces_plain_options(spaces, choice) + (rlc_spaces_list_of(spaces, choice) >= 0);
}

/* Returns the head's outputs for all the choices. */
static int32_t add_entity_choices(const rlc_spaces *spaces, rlc_lists_spec *lists)
{
    int32_t outputs = 0;
    for (int32_t choice = 0; choice < spaces->choices; choice++) {
        outputs += rlc_head_outputs_of(spaces, choice);
        if (rlc_spaces_list_of(spaces, choice) < 0) continue;
        lists->choices[lists->choice_count].column = outputs - 1;
        lists->choices[lists->choice_count++].list = rlc_spaces_list_of(spaces, choice);
    }
    return outputs;
}

rlc_network_spec rlc_head_network(rlc_head head, const rlc_encoder *encoder)
{
    /* A policy that starts nearly uniform explores best. But behind so faint a head, an LSTM forgets a cue before it
     * finds a use for it. */
    const rlc_spaces *spaces = &encoder->spaces;
    rlc_network_spec spec = rlc_encoder_network(encoder, false);
    const int32_t options = add_entity_choices(spaces, &spec.lists);
    const float policy_gain = spec.body.lstm_size ? 1 : 0.01F;
    switch (head) {
    case RLC_HEAD_Q:
        spec.heads[0] = (rlc_head_spec){"q", options, 1};
        spec.heads[1] = (rlc_head_spec){"state_value", encoder->settings->dueling, 1};
        break;
    case RLC_HEAD_DETERMINISTIC: spec.heads[0] = (rlc_head_spec){"action", spaces->continuous, policy_gain}; break;
    case RLC_HEAD_SQUASHED:
        spec.heads[0] = (rlc_head_spec){"action", spaces->continuous, policy_gain};
        spec.heads[1] = (rlc_head_spec){"log_std", spaces->continuous, policy_gain};
        break;
    case RLC_HEAD_DISTRIBUTION:
        spec.heads[0] = (rlc_head_spec){"action", options + spaces->continuous, policy_gain};
        spec.free_name = "log_std";
        spec.free_size = spaces->continuous;
        break;
    }
    return spec;
}

void rlc_head_bound_deviations(rlc_head head, rlcore_network *network)
{
    const rlc_network_spec *spec = rlc_network_spec_of(network);
    if (head != RLC_HEAD_DISTRIBUTION || !spec->free_size) return;
    /* Of 0.01 and 2, in halves of an action's range. A first value beyond either is the bound on that side. */
    const float least = -4.6051702F, greatest = 0.69314718F, first = spec->free_value;
    const rlc_parameters *parameters = rlc_network_parameters(network);
    float *values = parameters->tensors[parameters->count - 1].data;
    for (int32_t i = 0; i < spec->free_size; i++)
        values[i] = rlc_clamp(values[i], first < least ? first : least, first > greatest ? first : greatest);
}

/* Dueling (Wang et al., 2016): Q = V + A - mean A. */
rlcore_tensor *rlc_head_q_values(rlcore_tape *tape, rlc_network_output output)
{
    rlcore_tensor *advantages = output.heads[0], *value = output.heads[1];
    if (!value || !advantages) return advantages;
    rlcore_tensor *mean =
        rlcore_op_affine(tape, rlcore_op_row_sum(tape, advantages), 1 / (float)advantages->columns, 0);
    return rlcore_op_add(tape, advantages, rlcore_op_subtract(tape, value, mean));
}

rlcore_tensor *rlc_head_best_options(rlcore_tape *tape, rlcore_tensor *q, rlcore_tensor *mask)
{
    return rlcore_op_row_argmax(tape, mask ? rlcore_op_mask(tape, q, mask) : q);
}

rlcore_tensor *rlc_head_best_values(rlcore_tape *tape, rlcore_tensor *q, rlcore_tensor *mask)
{
    return rlcore_op_gather(tape, q, rlc_head_best_options(tape, q, mask));
}

rlcore_tensor *rlc_head_shortfalls(rlcore_tape *tape, rlcore_tensor *q, rlcore_tensor *mask, rlcore_tensor *actions)
{
    rlcore_tensor *fixed = rlcore_op_detach(tape, q), *taken = rlcore_op_gather(tape, fixed, actions);
    return rlcore_op_subtract(tape, rlc_head_best_values(tape, fixed, mask), taken);
}

int32_t rlc_head_width(rlc_head head, const rlc_spaces *spaces)
{
    return spaces->options + spaces->continuous * (head == RLC_HEAD_DETERMINISTIC ? 1 : 2);
}

void rlc_head_read(rlc_head head, rlcore_tape *tape, rlc_network_output output, float *rows)
{
    const rlcore_tensor *first = head == RLC_HEAD_Q ? rlc_head_q_values(tape, output) : output.heads[0];
    const rlcore_tensor *log_deviation = head == RLC_HEAD_SQUASHED ? output.heads[1] : output.free;
    if (!rlc_tape_live(tape)) return;
    for (int32_t row = 0; row < first->rows; row++) {
        const float *values = rlc_tensor_row(first, row);
        for (int32_t i = 0; i < first->columns; i++) *rows++ = values[i];
        if (!log_deviation) continue;
        values = rlc_tensor_row(log_deviation, head == RLC_HEAD_SQUASHED ? row : 0);
        for (int32_t i = 0; i < log_deviation->columns; i++) *rows++ = values[i];
    }
}

void rlc_head_temper(rlc_head head, const rlc_spaces *spaces, float temperature, int32_t count, float *rows)
{
    if (head != RLC_HEAD_DISTRIBUTION && head != RLC_HEAD_SQUASHED) return;
    const float log_temperature = (float)rlc_log(temperature);
    for (int32_t row = 0; row < count; row++) {
        for (int32_t i = 0; i < spaces->options; i++, rows++) *rows = rlc_clamp(*rows / temperature, -1e37F, 1e37F);
        rows += spaces->continuous;
        for (int32_t i = 0; i < spaces->continuous; i++) *rows++ += log_temperature;
    }
}

bool rlc_head_is_blind(rlc_head head, const rlc_exploration *exploration)
{
    return head != RLC_HEAD_DISTRIBUTION && exploration->sample && exploration->epsilon >= 1;
}

static void choose_uniformly(const rlc_spaces *spaces, const float *mask, rlc_random *random, float *action)
{
    if (spaces->choices) action[0] = (float)rlc_uniform_option(mask, spaces->options, random);
    for (int32_t i = 0; i < spaces->continuous; i++) action[i] = 2 * rlc_random_float(random) - 1;
}

/* Random steps that cancel each other out stay in one place; kept up, they get somewhere (Dabney et al., 2021). */
static void choose_with_holds(const rlc_spaces *spaces, const rlc_exploration *exploration, const float *outputs,
                              const float *mask, rlc_choice_state state, float *action)
{
    rlc_held_option *held = state.held;
    const float share = exploration->epsilon, mean_length = 0.5F * (float)(exploration->hold + 1);
    if (held->steps_left && mask && mask[held->option] == 0) held->steps_left = 0;
    if (!held->steps_left && rlc_random_float(state.random) < share / (share + mean_length * (1 - share))) {
        held->option = rlc_uniform_option(mask, spaces->options, state.random);
        held->steps_left = 1 + rlc_random_below(state.random, exploration->hold);
    }
    *action = (float)(held->steps_left ? held->option : rlc_best_option(outputs, mask, spaces->options));
    held->steps_left -= held->steps_left > 0;
}

static void choose_with_noise(int32_t count, const rlc_exploration *exploration, const float *outputs,
                              rlc_choice_state state, float *action)
{
    rlc_random_normals(state.random, count, action);
    const float kept = exploration->drifting ? 1 - exploration->theta : 0;
    for (int32_t i = 0; i < count; i++) {
        state.drift[i] = kept * state.drift[i] + exploration->noise * action[i];
        action[i] = rlc_clamp((float)rlc_tanh(outputs[i]) + state.drift[i], -1, 1);
    }
}

static void choose_squashed(int32_t count, const float *outputs, rlc_random *random, float *action)
{
    rlc_random_normals(random, count, action);
    for (int32_t i = 0; i < count; i++) {
        const float log_deviation = rlc_clamp(outputs[count + i], RLC_LEAST_LOG_DEVIATION, RLC_GREATEST_LOG_DEVIATION);
        action[i] = (float)rlc_tanh(outputs[i] + rlc_exp(log_deviation) * action[i]);
    }
}

void rlc_head_choose(rlc_head head, const rlc_spaces *spaces, const rlc_exploration *exploration, const float *outputs,
                     const float *mask, rlc_choice_state state, float *action)
{
    if (exploration->sample && exploration->hold > 1)
        choose_with_holds(spaces, exploration, outputs, mask, state, action);
    else if (exploration->sample && exploration->epsilon > 0 && rlc_random_float(state.random) < exploration->epsilon)
        choose_uniformly(spaces, mask, state.random, action);
    else if (exploration->sample && head == RLC_HEAD_DETERMINISTIC)
        choose_with_noise(spaces->continuous, exploration, outputs, state, action);
    else if (exploration->sample && head == RLC_HEAD_SQUASHED)
        choose_squashed(spaces->continuous, outputs, state.random, action);
    else
        rlc_head_best(head, spaces, outputs, mask, action);
}
