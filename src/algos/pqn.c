/* Parallelised Q-learning (Gallici et al., 2024). Fresh steps from many slots and layer normalisation keep it stable,
 * with no replay and no target network: the learner's "target" is only an average to act with. */
#include "algos/on_policy/minibatches.h"
#include "algos/on_policy/policy_gradient.h"
#include "algos/on_policy/round_phases.h"
#include "learner/schedules.h"

enum { LOSS, MEAN_Q };

/* Normalised layers learn ever more slowly as their weights grow, and this holds them back. */
#define WEIGHT_DECAY 0.06

typedef struct pqn_settings {
    rlc_minibatch_settings minibatches;
    double tau, action_gap, epsilon_start, epsilon_end;
    int64_t epsilon_duration;
    int32_t epsilon_hold;
} pqn_settings;

#define SETTING(...) RLC_SETTING(pqn_settings, __VA_ARGS__)
static const rlc_setting table[] = {
    RLC_SETTING(rlc_minibatch_settings, rollout_steps, RLC_INTEGER, "0", 0, RLC_MOST_ROLLOUT_STEPS,
                "Steps in a round, summed over slots; 0 for 32 per slot, and at least 2048, or 4096 with one slot"),
    RLC_SETTING(rlc_minibatch_settings, epochs, RLC_INTEGER, "3", 1, 1000, "Passes over each round"),
    RLC_SETTING(rlc_minibatch_settings, batch_size, RLC_INTEGER, "0", 0, RLC_MAX_BATCH,
                "Most steps in an update; 0 for 2 per slot, and at least 128"),
    RLC_SETTING(rlc_on_policy_settings, lambda, RLC_NUMBER, "0.82", 0, 1,
                "Decay of the trace: 0 trusts the best Q-value, 1 the rewards"),
    RLC_SETTING(rlc_on_policy_settings, unroll_length, RLC_INTEGER, "20", 1, 4096,
                "Most steps in an unroll, for an LSTM"),
    SETTING(tau, RLC_NUMBER, "0.002", 1e-6, 1, "How far the weights that act move towards the latest in an update",
            .changeable = true),
    SETTING(action_gap, RLC_NUMBER, "0.92", 0, 0.999,
            "Share of an action's shortfall from the best that is taken off its target; 0 for plain Q-values",
            .changeable = true),
    SETTING(epsilon_start, RLC_NUMBER, "1", 0, 1, "Chance of a random action at the start", .changeable = true),
    SETTING(epsilon_end, RLC_NUMBER, "0.35", 0, 1, "Chance that it falls evenly to", .changeable = true),
    SETTING(epsilon_duration, RLC_COUNT, "0", 0, RLC_MAX_COUNT,
            "Steps of the fall; 0 for a tenth of total_steps, and at least 20 rounds", .changeable = true),
    SETTING(epsilon_hold, RLC_INTEGER, "0", 0, RLC_LONGEST_HOLD,
            "Most steps that a random action is kept up; 0 for 20 with entities, else 1"),
    {0},
};

static const pqn_settings *settings_of(const rlc_learner *learner)
{
    return (const pqn_settings *)learner->settings;
}

/* With no replay, a round is all the variety that the network sees, and few slots take long to show any. */
static void suit(rlc_agent_settings *agent)
{
    rlc_minibatch_settings *settings = (rlc_minibatch_settings *)agent;
    const int32_t slots = rlc_playing_slots(agent);
    if (!settings->batch_size) settings->batch_size = rlc_min(rlc_max(2 * slots, 128), RLC_MAX_BATCH);
    int32_t *hold = &((pqn_settings *)agent)->epsilon_hold;
    if (!*hold) *hold = *agent->behaviour.spaces.entities ? RLC_ENTITIES_HOLD : 1;
    /* The entries of a list share a value already. */
    const rlc_integers *chosen = &agent->behaviour.spaces.entity_choices;
    if (chosen->count && chosen->at[0] >= 0) agent->behaviour.dueling = false;
    rlc_suit_minibatches(agent, rlc_max(4096 / slots, 2048));
    /* Other optimizers add the decay to the gradient, which this much would swamp. */
    if (agent->optimizer.weight_decay < 0)
        agent->optimizer.weight_decay = agent->optimizer.optimizer == RLC_ADAMW ? WEIGHT_DECAY : 0;
}

static void add_hold(const rlc_learner *learner, rlc_exploration *exploration)
{
    exploration->hold = settings_of(learner)->epsilon_hold;
}

static rlcore_status build(rlc_learner *learner)
{
    return rlc_learner_add_model(learner, "policy", rlc_head_network(RLC_HEAD_Q, &learner->encoder), 0, true);
}

/* The best action follows every small error in the values, and an average of recent weights has fewer. */
static float average_step(const rlc_learner *learner)
{
    const double early = 2 / (2 + (double)learner->updates); /* soon forgets the first, random ones */
    return rlc_clamp((float)early, (float)settings_of(learner)->tau, 1);
}

static rlc_curve epsilon_curve(const rlc_learner *learner)
{
    const pqn_settings *settings = settings_of(learner);
    const int64_t tenth = (learner->settings->total_steps + 9) / 10;
    const int64_t least = 20 * (int64_t)settings->minibatches.rollout_steps;
    return (rlc_curve){.shape = RLC_CURVE_LINEAR,
                       .start = settings->epsilon_start,
                       .end = settings->epsilon_end,
                       .elapsed = learner->played.steps,
                       .duration = settings->epsilon_duration ? settings->epsilon_duration
                                   : tenth > least            ? tenth
                                                              : least};
}

static double epsilon(const rlc_learner *learner)
{
    return rlc_learner_epsilon(learner, rlc_scheduled_value(learner, RLC_EPSILON, 1),
                               settings_of(learner)->epsilon_end);
}

/* V(s) = max Q(s, .), by the latest weights in a round, and for the host by those that act. */
static rlcore_tensor *value(const rlc_learner *learner, rlcore_tape *tape, const rlc_observations *observations)
{
    rlcore_network *network = tape == learner->value_tape ? rlc_acting_network(learner) : learner->models[0].online;
    const rlc_network_output output = rlc_network_forward(network, tape, &observations->input, true);
    return rlc_head_best_values(tape, rlc_head_q_values(tape, output), observations->mask);
}

/* mean (Q(s, a) - y)^2 / 2. The round's phases give G = r + gamma ((1 - lambda) V(s') + lambda G'), which is V(s) plus
 * the generalised advantage. Where a step is one small move of many, the actions differ by less than the network's
 * errors. So y = G - action_gap (V(s) - Q(s, a)), which widens those differences and keeps the best (Bellemare et al.,
 * 2016). */
static rlcore_tensor *loss(const rlc_learner *learner, rlc_workspace *work, int32_t first, int32_t count)
{
    rlcore_tape *tape = work->tape;
    const rlc_chunk chunk = rlc_batch_chunk(learner, tape, first, count);
    const rlc_observations observations = rlc_load_observations(learner, work, chunk);
    rlcore_tensor *all =
        rlc_head_q_values(tape, rlc_network_forward(work->networks[0], tape, &observations.input, false));
    rlcore_tensor *actions = rlc_load_decisions(learner, tape, chunk, 0, 1), *q = rlcore_op_gather(tape, all, actions);
    rlcore_tensor *shortfall = rlc_head_shortfalls(tape, all, observations.mask, actions);
    rlcore_tensor *returns = rlc_load_column(tape, chunk, rlc_on_policy_of(learner)->round.targets);
    rlcore_tensor *y = rlc_add_weighted(tape, returns, -settings_of(learner)->action_gap, shortfall);
    rlc_log_term(work, MEAN_Q, rlc_update_mean(learner, tape, rlcore_op_detach(tape, q), 1));
    rlcore_tensor *squared = rlcore_op_square(tape, rlcore_op_subtract(tape, q, y));
    return rlc_log_term(work, LOSS, rlc_update_mean(learner, tape, squared, 0.5F));
}

static const rlc_phase learn = {.name = "learn",
                                .rows = rlc_round_batch_rows,
                                .align = rlc_align_batch,
                                .loss = loss,
                                .optimizers = RLC_STEP_POLICY};

const rlc_algorithm rlc_pqn = {
    .schema = {"pqn",
               sizeof(pqn_settings),
               {RLC_AGENT_TABLES, {rlc_rollout_table, 0}, {rlc_dueling_table, 0}, {table, 0}},
               "layer_norm=true dueling=true gamma=0.98 max_gradient_norm=10 learning_rate=2e-3 "
               "learning_rate_half_life=10000 optimizer=adamw weight_decay=-1"},
    .summary = "On-policy Q-learning for one discrete choice; cheap on pixels and with many slots",
    .source = &rlc_rollout_source,
    .family = &rlc_minibatch_family,
    .suit = suit,
    .build = build,
    .phases = {&rlc_list_phase, &rlc_value_phase, &rlc_advantage_phase, &rlc_shuffle_phase, &learn},
    .logs = {"loss", "mean_q"},
    .settling_updates = 400,
    .epsilon = epsilon,
    .add_noise = add_hold,
    .average_step = average_step,
    .curves = {[RLC_EPSILON] = epsilon_curve},
    .value = value,
};
