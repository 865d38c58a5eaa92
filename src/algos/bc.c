/* Behaviour cloning: supervised learning of the demonstrated actions, with no use for rewards. */
#include "learner/cloning/loss.h"

enum { LOSS, AGREEMENT };

/* Updates from one look at the steps that are held back to the next, and that look's share in the metric. */
enum { CHECK_INTERVAL = 8 };
#define CHECK_SHARE 0.1

/* A continuous value agrees within a tenth of its range. */
#define CLOSE_ENOUGH 0.2F

#define LEAST_AVERAGE_STEP 0.01F

static const rlc_setting table[] = {
    {.name = "batch_size",
     .offset = offsetof(rlc_cloning_settings, cloning_batch_size),
     .type = RLC_INTEGER,
     .initial = "64",
     .low = 1,
     .high = 65536,
     .help = "Demonstrated steps in an update"},
    RLC_SETTING(rlc_cloning_settings, held_back, RLC_NUMBER, "0.1", 0, 0.5,
                "Share of the demonstrated steps that is not learned from, and gives the metric agreement"),
    {0},
};

/* ---- The source, which leaves the steps to the learner's own store ----------------------------------------------- */

static rlc_update_shape update_shape(const rlc_learner *learner)
{
    const int32_t rows = learner->settings->cloning.cloning_batch_size;
    if (!rlc_encoder_memory_size(&learner->encoder)) return (rlc_update_shape){rows, rows, 1};
    const int32_t whole = (int32_t)rlc_round_up(2 * (int64_t)rows, RLC_CLONING_WINDOW);
    return (rlc_update_shape){whole, whole, RLC_CLONING_WINDOW};
}

static int64_t due_updates(const rlc_learner *learner)
{
    return learner->cloning.due + learner->driver.updating;
}

static bool ready(const rlc_learner *learner)
{
    return due_updates(learner) > 0;
}

static bool wants_steps(const rlc_learner *learner)
{
    return learner->driver.timed || !ready(learner);
}

static void begin_update(rlc_learner *learner)
{
    rlc_cloning_begin_lesson(&learner->cloning, &learner->random);
    rlc_scaling_advance(&learner->scaling, RLC_BETWEEN_BATCHES);
}

static double steps_per_update(const rlc_learner *learner)
{
    (void)learner;
    return INFINITY;
}

static int64_t held_steps(const rlc_learner *learner)
{
    return learner->cloning.store.replay.size;
}

static const rlc_source source = {
    .clones = true,
    .update_shape = update_shape,
    .wants_steps = wants_steps,
    .due_updates = due_updates,
    .ready = ready,
    .begin_update = begin_update,
    .steps_per_update = steps_per_update,
    .held_steps = held_steps,
};

/* ---- The algorithm ----------------------------------------------------------------------------------------------- */

static void suit(rlc_agent_settings *agent)
{
    rlc_suit_cloning(&agent->cloning, &agent->behaviour.spaces, 4);
    if (agent->max_policy_lag < 0) agent->max_policy_lag = 0;
}

static rlcore_status build(rlc_learner *learner)
{
    rlc_network_spec spec = rlc_head_network(RLC_HEAD_DISTRIBUTION, &learner->encoder);
    spec.free_value = (float)rlc_log(RLC_PUPILS_DEVIATION);
    return rlc_learner_add_model(learner, "policy", spec, 0, true);
}

/* An average of recent weights acts, since each small batch shakes them. */
static float average_step(const rlc_learner *learner)
{
    return rlc_clamp((float)(4 / (4 + (double)learner->updates)), LEAST_AVERAGE_STEP, 1);
}

static rlcore_tensor *loss(const rlc_learner *learner, rlc_workspace *work, int32_t first, int32_t count)
{
    return rlc_log_term(work, LOSS, rlc_cloning_loss(learner, work, first, count));
}

/* The share of an action's parts in which the best one is the teacher's. */
static float agreement_of(const rlc_spaces *spaces, const float *outputs, const float *mask, const float *taught)
{
    float best[RLC_MAX_ACTION_SIZE] = {0};
    rlc_head_best(RLC_HEAD_DISTRIBUTION, spaces, outputs, mask, best);
    int32_t agreed = 0;
    for (int32_t i = 0; i < spaces->action_size; i++)
        agreed += fabsf((i < spaces->choices ? best[i] : rlc_clamp(best[i], -1, 1)) - taught[i]) <= CLOSE_ENOUGH;
    return (float)agreed / (float)spaces->action_size;
}

static int32_t rows_to_check(const rlc_learner *learner)
{
    return learner->cloning.store.held_back && learner->updates % CHECK_INTERVAL == 0 ? rlc_cloning_rows(learner) : 0;
}

static void check(const rlc_learner *learner, rlc_workspace *work, int32_t first, int32_t count)
{
    const rlc_cloning_batch batch = rlc_load_cloning_batch(learner, work, first, count, true);
    const rlcore_tensor *mask = batch.observations.mask;
    const rlcore_tensor *outputs =
        rlc_network_forward(rlc_acting_network(learner), work->tape, &batch.observations.input, true).heads[0];
    if (!rlc_tape_live(work->tape)) return;
    double agreed = 0, counted = 0;
    for (int32_t row = 0; row < count; row++) {
        if (batch.weights->data[row] == 0) continue;
        agreed += agreement_of(&learner->encoder.spaces, rlc_tensor_row(outputs, row),
                               mask ? rlc_tensor_row(mask, row) : NULL, rlc_tensor_row(batch.actions, row));
        counted++;
    }
    const double before = learner->driver.logs[AGREEMENT], share = !counted ? 0 : before ? CHECK_SHARE : 1;
    const double after = before + share * (agreed / (counted ? counted : 1) - before);
    rlc_log_value(work, AGREEMENT, after * count / rlc_cloning_rows(learner));
}

static const rlc_phase learn = {
    .name = "learn", .rows = rlc_cloning_rows, .align = rlc_align_cloning, .loss = loss, .optimizers = RLC_STEP_POLICY};
static const rlc_phase agreement = {
    .name = "agreement", .rows = rows_to_check, .align = rlc_align_cloning, .predict = check};

const rlc_algorithm rlc_bc = {
    .schema = {"bc",
               sizeof(rlc_agent_settings),
               {RLC_LEARNER_TABLES, {table, offsetof(rlc_agent_settings, cloning)}},
               "activation=tanh initialiser=orthogonal max_gradient_norm=10 learning_rate=2e-3 cloning_updates=4 "
               "learning_rate_half_life=20000 normalise_rewards=false"},
    .summary = "Copies the actions that it is shown, with no need for rewards",
    .source = &source,
    .suit = suit,
    .build = build,
    .phases = {&learn, &agreement},
    .logs = {"loss", "agreement"},
    .average_step = average_step,
};
