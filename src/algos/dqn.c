/* Deep Q-learning (Mnih et al., 2015), with double Q-learning, dueling, n-step targets and prioritised replay. */
#include "algos/off_policy/batch.h"
#include "learner/schedules.h"

enum { LOSS, MEAN_Q };

enum { MSE, HUBER };
static const char *const losses[] = {"mse", "huber", NULL};
static const char *const epsilon_units[] = {"steps", "episodes", "updates", NULL};

typedef struct dqn_settings {
    rlc_off_policy_settings off_policy;
    bool double_q;
    int32_t loss;
    double huber_delta, action_gap;
    double warmup_epsilon, epsilon_start, epsilon_end, epsilon_decay;
    int32_t epsilon_schedule, epsilon_unit, epsilon_hold;
    int64_t epsilon_duration;
} dqn_settings;

#define SETTING(...) RLC_SETTING(dqn_settings, __VA_ARGS__)
static const rlc_setting table[] = {
    SETTING(double_q, RLC_SWITCH, "true", 0, 0, "Choose the next action with the online network"),
    SETTING(loss, RLC_CHOICE, "mse", 0, 0, "Penalty on the error", .choices = losses),
    SETTING(huber_delta, RLC_NUMBER, "1", 1e-9, 1e9, "Error beyond which the Huber loss is linear",
            .needs = "loss=huber"),
    SETTING(
        action_gap, RLC_NUMBER, "-1", -1, 0.999,
        "Share of an action's shortfall from the best that is taken off its target; -1 for 0.9 with entities, else 0",
        .before = "0"),
    RLC_SETTING(rlc_off_policy_settings, recent_replay, RLC_SWITCH, "true", 0, 0,
                "Without prioritised_replay, replay newer transitions more often", .before = "false"),
    RLC_SETTING(rlc_off_policy_settings, prioritised_replay, RLC_SWITCH, "false", 0, 0,
                "Replay transitions with large errors more often"),
    RLC_SETTING(rlc_off_policy_settings, priority_alpha, RLC_NUMBER, "0.6", 0, 1,
                "Power of the error that gives a priority", .needs = "prioritised_replay=true"),
    RLC_SETTING(rlc_off_policy_settings, priority_beta, RLC_NUMBER, "0.4", 0, 1,
                "Strength of importance weights; it rises to 1 at total_steps", .needs = "prioritised_replay=true"),
    SETTING(warmup_epsilon, RLC_NUMBER, "1", 0, 1, "Chance of a random action in the warm-up", .changeable = true),
    SETTING(epsilon_start, RLC_NUMBER, "1", 0, 1, "Chance of a random action just after the warm-up",
            .changeable = true),
    SETTING(epsilon_end, RLC_NUMBER, "0.05", 0, 1, "Chance that the schedule ends at", .changeable = true),
    SETTING(epsilon_schedule, RLC_CHOICE, "linear", 0, 0,
            "Fall evenly over epsilon_duration, or by epsilon_decay after each", .choices = rlc_schedule_names,
            .changeable = true),
    SETTING(epsilon_duration, RLC_COUNT, "0", 0, RLC_MAX_COUNT,
            "Length of the fall or of each stage, in epsilon_unit; 0 for a tenth of total_steps, and at "
            "least 100 steps per slot",
            .changeable = true),
    SETTING(epsilon_unit, RLC_CHOICE, "steps", 0, 0, "Unit of epsilon_duration, counted from the warm-up's end",
            .choices = epsilon_units, .needs = "epsilon_duration!=0"),
    SETTING(epsilon_decay, RLC_NUMBER, "0.5", 0, 1, "Factor per stage of the exponential schedule", .changeable = true,
            .needs = "epsilon_schedule=exponential"),
    SETTING(epsilon_hold, RLC_INTEGER, "0", 0, RLC_LONGEST_HOLD,
            "Most steps that a random action is kept up; 0 for 20 with entities, else 1", .before = "1"),
    {0},
};

static const dqn_settings *settings_of(const rlc_learner *learner)
{
    return (const dqn_settings *)learner->settings;
}

static void suit(rlc_agent_settings *agent)
{
    dqn_settings *settings = (dqn_settings *)agent;
    const bool has_lists = *agent->behaviour.spaces.entities;
    /* Among entities a reward is many moves away, and one move changes a value by less than its error. */
    if (settings->action_gap < 0) settings->action_gap = has_lists ? 0.9 : 0;
    if (!settings->epsilon_hold) settings->epsilon_hold = has_lists ? RLC_ENTITIES_HOLD : 1;
    /* No two crowds are alike, so a network that replays each as often as usual learns them by heart. */
    if (has_lists && !settings->off_policy.update_interval && settings->off_policy.update_unit == RLC_UNIT_STEPS)
        settings->off_policy.update_interval = rlc_max(rlc_playing_slots(agent) / 64, 8);
    rlc_suit_off_policy(agent);
}

static void add_hold(const rlc_learner *learner, rlc_exploration *exploration)
{
    exploration->hold = settings_of(learner)->epsilon_hold;
}

static rlcore_status build(rlc_learner *learner)
{
    return rlc_learner_add_model(learner, "policy", rlc_head_network(RLC_HEAD_Q, &learner->encoder), 0, true);
}

static int64_t tenth_of_the_run(const rlc_agent_settings *agent)
{
    return (agent->total_steps + 9) / 10;
}

static int64_t default_duration(const rlc_agent_settings *agent)
{
    const int64_t tenth = tenth_of_the_run(agent), least = 100 * (int64_t)rlc_playing_slots(agent);
    return tenth > least ? tenth : least;
}

/* The default duration had no lower limit. */
static void restate_format_1(rlc_agent_settings *agent)
{
    dqn_settings *settings = (dqn_settings *)agent;
    if (settings->epsilon_duration || default_duration(agent) == tenth_of_the_run(agent)) return;
    settings->epsilon_duration = tenth_of_the_run(agent);
    settings->epsilon_unit = RLC_UNIT_STEPS;
}

static rlc_curve epsilon_curve(const rlc_learner *learner)
{
    const dqn_settings *settings = settings_of(learner);
    const int64_t counts[] = {
        [RLC_UNIT_STEPS] = learner->played.steps - rlc_off_policy_of(learner)->warm_steps,
        [RLC_UNIT_EPISODES] = learner->played.episodes - rlc_off_policy_of(learner)->warm_episodes,
        [RLC_UNIT_UPDATES] = learner->updates,
    };
    const int64_t elapsed = counts[settings->epsilon_duration ? settings->epsilon_unit : RLC_UNIT_STEPS];
    return (rlc_curve){
        .shape = settings->epsilon_schedule == RLC_SCHEDULE_LINEAR ? RLC_CURVE_LINEAR : RLC_CURVE_STAGED,
        .start = settings->epsilon_start,
        .end = settings->epsilon_end,
        .decay = settings->epsilon_decay,
        .elapsed = learner->warming_up || elapsed < 0 ? 0 : elapsed,
        .duration = settings->epsilon_duration ? settings->epsilon_duration : default_duration(learner->settings),
    };
}

static rlc_curve priority_beta_curve(const rlc_learner *learner)
{
    return (rlc_curve){.shape = RLC_CURVE_LINEAR,
                       .start = settings_of(learner)->off_policy.priority_beta,
                       .end = 1,
                       .elapsed = learner->played.steps,
                       .duration = learner->settings->total_steps};
}

static double epsilon(const rlc_learner *learner)
{
    const dqn_settings *settings = settings_of(learner);
    const double scheduled =
        learner->warming_up ? settings->warmup_epsilon : rlc_scheduled_value(learner, RLC_EPSILON, 1);
    return rlc_learner_epsilon(learner, scheduled, settings->epsilon_end);
}

/* Q(s, .) without gradients. */
static rlcore_tensor *online_q(const rlc_learner *learner, rlcore_tape *tape, const rlc_observations *observations)
{
    return rlc_head_q_values(tape, rlc_network_forward(learner->models[0].online, tape, &observations->input, true));
}

/* y = r + discount Q_target(s', a'), where a' maximises Q_target(s', .) or, with double_q, Q(s', .).
 * The loss is the mean penalty on Q(s, a) - y. `action_gap` lowers y as in pqn.c. */
static rlcore_tensor *loss(const rlc_learner *learner, rlc_workspace *work, int32_t first, int32_t count)
{
    rlcore_tape *tape = work->tape;
    const dqn_settings *settings = settings_of(learner);
    const rlc_observations now = rlc_batch_observations(learner, tape, first, count);
    const rlc_observations next = rlc_batch_next_observations(learner, tape, first, count);
    rlcore_tensor *next_q =
        rlc_head_q_values(tape, rlc_network_forward(learner->models[0].target, tape, &next.input, true));
    rlcore_tensor *chooser = settings->double_q ? online_q(learner, tape, &next) : next_q;
    rlcore_tensor *next_value = rlcore_op_gather(tape, next_q, rlc_head_best_options(tape, chooser, next.mask));
    rlcore_tensor *y = rlc_batch_target(learner, tape, first, count, next_value);

    rlcore_tensor *actions = rlc_batch_actions(learner, tape, first, count);
    const rlc_network_output output = rlc_network_forward(work->networks[0], tape, &now.input, false);
    rlcore_tensor *all = rlc_head_q_values(tape, output), *q = rlcore_op_gather(tape, all, actions);
    if (settings->action_gap > 0)
        y = rlcore_op_add(
            tape, y,
            rlcore_op_affine(tape, rlc_head_shortfalls(tape, all, now.mask, actions), -(float)settings->action_gap, 0));
    rlcore_tensor *error = rlcore_op_subtract(tape, q, y);
    rlcore_tensor *penalty = settings->loss == HUBER ? rlcore_op_huber(tape, error, (float)settings->huber_delta)
                                                     : rlcore_op_square(tape, error);
    if (settings->off_policy.prioritised_replay) {
        const rlc_batch *batch = &rlc_off_policy_of(learner)->batch;
        rlc_write_results(work, error);
        penalty = rlcore_op_multiply(tape, penalty, rlc_op_load(tape, count, 1, batch->weights + first));
    }
    rlc_log_term(work, MEAN_Q, rlc_batch_mean(learner, tape, rlcore_op_detach(tape, q)));
    return rlc_log_term(work, LOSS, rlc_batch_mean(learner, tape, penalty));
}

static rlcore_tensor *value(const rlc_learner *learner, rlcore_tape *tape, const rlc_observations *observations)
{
    return rlc_head_best_values(tape, online_q(learner, tape, observations), observations->mask);
}

static const rlc_phase learn = {
    .name = "learn", .rows = rlc_batch_rows, .loss = loss, .results = rlc_batch_errors, .optimizers = RLC_STEP_POLICY};

const rlc_algorithm rlc_dqn = {
    .schema = {"dqn",
               sizeof(dqn_settings),
               {RLC_AGENT_TABLES, {rlc_off_policy_table, 0}, {rlc_target_table, 0}, {rlc_dueling_table, 0}, {table, 0}},
               "cloning_half_life=500 cloning_weight=5 max_gradient_norm=10 n_step=3 learning_rate=5e-4 tau=0.01 "
               "learning_rate_half_life=20000"},
    .summary = "Off-policy Q-learning for one discrete choice",
    .source = &rlc_replay_source,
    .suit = suit,
    .build = build,
    .phases = {&rlc_draw_phase, &learn},
    .logs = {"loss", "mean_q"},
    .settling_updates = 4000,
    .epsilon = epsilon,
    .add_noise = add_hold,
    .curves = {[RLC_EPSILON] = epsilon_curve, [RLC_PRIORITY_BETA] = priority_beta_curve},
    .value = value,
    .restate_format_1 = restate_format_1,
};
