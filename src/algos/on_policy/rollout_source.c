#include "algos/on_policy/rollout_source.h"

#include "policy/decision.h"

#include <assert.h>

static bool is_recurrent(const rlc_learner *learner)
{
    return learner->settings->behaviour.body.lstm_size > 0;
}

/* Room for a round being learned from, the next being collected, and every lane's open segment. */
static int64_t rows_needed(const rlc_learner *learner, const rlc_round_plan *plan)
{
    const int64_t stack = learner->settings->behaviour.frame_stack, lanes = learner->lanes;
    if (plan->episodes) {
        /* Many slots rarely all run their longest episodes at once. */
        const int64_t longest = plan->longest + 1;
        return (plan->episodes + 1) * longest + lanes * (longest < 1024 ? longest : 1024);
    }
    assert(plan->longest > 0);
    const int64_t open_steps = plan->cuts_open_segments ? 2 : plan->longest;
    return 3 * (int64_t)plan->steps + 2 * stack * plan->steps / plan->longest + 2 * lanes * (open_steps + stack);
}

static rlcore_status create(rlc_learner *learner)
{
    const rlcore_context *context = learner->context;
    const rlc_on_policy_settings *settings = rlc_on_policy_settings_of(learner);
    const rlc_spaces *spaces = &learner->encoder.spaces;
    const rlc_on_policy_family *family = learner->algorithm->family;
    rlc_on_policy *self;
    RLC_NEW(context, self, 1);
    learner->experience = self;
    self->plan = family->plan(learner->settings);
    const int64_t rows = rows_needed(learner, &self->plan) + settings->extra_buffer_steps;
    const rlc_row_layout layout = {spaces->row_bytes, rlc_decision_size(&learner->encoder),
                                   learner->settings->behaviour.frame_stack};
    RLC_TRY(rlc_rollout_init(&self->rollout, context, rows, learner->lanes, self->plan.longest, layout));
    self->rollout.needs_returns = self->plan.episodes > 0;
    rlc_round *round = &self->round;
    RLC_NEW_BULK(context, round->rows, rows);
    RLC_NEW_BULK(context, round->ends, rows);
    RLC_NEW_BULK(context, round->own, rows);
    RLC_NEW_BULK(context, round->rewards, rows);
    RLC_NEW_BULK(context, round->values, rows);
    RLC_NEW_BULK(context, round->advantages, rows);
    RLC_NEW_BULK(context, round->targets, rows);
    RLC_NEW_BULK(context, round->order, rows);
    RLC_NEW_BULK(context, round->starts, rows);
    return RLCORE_OK;
}

static rlc_update_shape update_shape(const rlc_learner *learner)
{
    enum { USUAL_EPISODE = 128 };
    const rlc_round_plan *plan = &rlc_on_policy_of(learner)->plan;
    if (plan->episodes) return (rlc_update_shape){rlc_min(plan->batch_episodes, 64) * USUAL_EPISODE, INT32_MAX, 1};
    /* An unroll goes through the network whole, with its final observation. */
    if (!plan->cuts_open_segments)
        return (rlc_update_shape){plan->steps + plan->steps / plan->longest, INT32_MAX, plan->longest + 1};
    const int32_t unit = is_recurrent(learner) ? plan->longest + 1 : 1;
    return (rlc_update_shape){rlc_min(plan->batch_steps, plan->steps), INT32_MAX, unit};
}

static void destroy(rlc_learner *learner)
{
    rlc_on_policy *self = learner->experience;
    rlc_rollout_free(&self->rollout);
    const rlc_round *round = &self->round;
    void *blocks[] = {round->rows,       round->ends,    round->own,   round->rewards, round->values,
                      round->advantages, round->targets, round->order, round->starts,  self};
    for (int32_t i = 0; i < RLC_COUNT_OF(blocks); i++) rlc_free(learner->context, blocks[i]);
}

static void add(rlc_learner *learner, const rlc_event *event)
{
    rlc_rollout_add(&rlc_on_policy_to_change(learner)->rollout, event);
}

/* Long episodes have filled the buffer, but for the rows that one more step and a cut would take. */
static bool is_full_of_open_episodes(const rlc_learner *learner)
{
    const rlc_rollout *rollout = &rlc_on_policy_of(learner)->rollout;
    return rollout->needs_returns && rollout->open_steps && !rollout->closed_count && !rollout->taken_count &&
           rollout->pool.room < (int64_t)rollout->lanes * (1 + rollout->pool.layout.frame_stack);
}

static bool has_enough(const rlc_learner *learner)
{
    const rlc_rollout *rollout = &rlc_on_policy_of(learner)->rollout;
    const rlc_round_plan *plan = &rlc_on_policy_of(learner)->plan;
    /* A buffer that is about to overflow would never reach the count. */
    if (rollout->closed_count && !rollout->taken_count && rollout->pool.room < rollout->lanes) return true;
    if (plan->episodes) return rollout->closed_count >= plan->episodes || is_full_of_open_episodes(learner);
    return rollout->closed_steps + (plan->cuts_open_segments ? rollout->open_steps : 0) >= plan->steps;
}

/* Steps that wait in the actors' queues hold the actors back, which keeps their policy fresh. */
static bool wants_steps(const rlc_learner *learner)
{
    return !rlc_on_policy_of(learner)->rollout.taken_count && !has_enough(learner);
}

static bool ready(const rlc_learner *learner)
{
    return !wants_steps(learner);
}

static int32_t updates_per_epoch(const rlc_learner *learner)
{
    const rlc_rollout *rollout = &rlc_on_policy_of(learner)->rollout;
    const rlc_round_plan *plan = &rlc_on_policy_of(learner)->plan;
    if (plan->batch_episodes) return (rollout->taken_count + plan->batch_episodes - 1) / plan->batch_episodes;
    if (!plan->batch_steps) return 1;
    /* Only the policy's own actions give it a gradient, so batches grow as those get rare. */
    const double steps = rollout->taken.steps, own = steps - rlc_on_policy_of(learner)->round.all_foreign_steps;
    const int32_t counted = own < steps ? (int32_t)sqrt(steps * own) + 1 : rollout->taken.steps;
    const int32_t batches = (counted + plan->batch_steps - 1) / plan->batch_steps;
    /* Each batch of unrolls needs the start of one. */
    return is_recurrent(learner) ? rlc_min(batches, rlc_max(rollout->taken.steps / plan->longest, 1)) : batches;
}

static int64_t due_updates(const rlc_learner *learner)
{
    const rlc_on_policy *self = learner->experience;
    if (!self->rollout.taken_count) return has_enough(learner);
    return (int64_t)(self->plan.epochs - self->round.epoch) * updates_per_epoch(learner) - self->round.batch;
}

void rlc_round_stop(rlc_learner *learner)
{
    rlc_on_policy *self = learner->experience;
    self->round.epoch = self->plan.epochs;
}

/* Where batch number `batch` of `batches` starts in the order. Steps are shared evenly, so no batch is tiny. */
static int32_t batch_start(const rlc_learner *learner, int32_t batch, int32_t batches)
{
    const rlc_round *round = &rlc_on_policy_of(learner)->round;
    const int32_t episodes = rlc_on_policy_of(learner)->plan.batch_episodes;
    if (batch == batches) return round->listed.steps;
    if (episodes) return round->starts[(int64_t)batch * episodes].step;
    int32_t start = (int32_t)((int64_t)round->listed.steps * batch / batches);
    while (is_recurrent(learner) && start > 0 && start < round->listed.steps && !round->ends[round->order[start - 1]])
        start++;
    return start;
}

rlc_range rlc_round_batch(const rlc_learner *learner)
{
    const int32_t batches = updates_per_epoch(learner), batch = rlc_on_policy_of(learner)->round.batch;
    const int32_t first = batch_start(learner, batch, batches);
    return (rlc_range){first, batch_start(learner, batch + 1, batches) - first};
}

static void begin_update(rlc_learner *learner)
{
    rlc_on_policy *self = learner->experience;
    const rlc_round_plan *plan = &self->plan;
    if (self->rollout.taken_count) return;
    if ((plan->cuts_open_segments && self->rollout.closed_steps < plan->steps) || is_full_of_open_episodes(learner))
        rlc_rollout_cut(&self->rollout);
    rlc_round_take(learner);
}

static void close_round(rlc_learner *learner)
{
    rlc_on_policy *self = learner->experience;
    rlc_rollout_release(&self->rollout);
    self->round.epoch = self->round.batch = self->round.all_foreign_steps = 0;
    rlc_round_restart_listing(self);
    rlc_scaling_advance(&learner->scaling, RLC_BETWEEN_BATCHES);
}

static void end_update(rlc_learner *learner, bool succeeded)
{
    rlc_on_policy *self = learner->experience;
    rlc_round *round = &self->round;
    if (++round->batch >= updates_per_epoch(learner)) {
        round->batch = 0;
        round->epoch++;
    }
    if (!succeeded || round->epoch >= self->plan.epochs) close_round(learner);
}

/* Every step so far was chosen with another policy's probabilities. */
static void change_policy(rlc_learner *learner, rlc_feed *feed)
{
    if (rlc_on_policy_of(learner)->rollout.taken_count) close_round(learner);
    feed->drop(feed);
    rlc_rollout_clear(&rlc_on_policy_to_change(learner)->rollout);
}

/* The magnet never lags by more than a quarter of the updates so far. Against the host there is no cycle to damp. */
static float target_step(const rlc_learner *learner)
{
    if (learner->hosted_matches == RLC_STEADY_HOST_MATCHES) return 1;
    const float least = (float)rlc_on_policy_settings_of(learner)->magnet_step;
    return rlc_clamp(3 / (3 + (float)learner->updates), least, 1);
}

static void discard_lane(rlc_learner *learner, int32_t lane)
{
    rlc_rollout_discard(&rlc_on_policy_to_change(learner)->rollout, lane);
}

static int64_t dropped_steps(const rlc_learner *learner)
{
    return rlc_on_policy_of(learner)->rollout.dropped_steps;
}

static double steps_per_update(const rlc_learner *learner)
{
    const rlc_round_plan *plan = &rlc_on_policy_of(learner)->plan;
    if (!plan->steps) return INFINITY;
    return (double)(plan->batch_steps ? rlc_min(plan->batch_steps, plan->steps) : plan->steps) / plan->epochs;
}

static int64_t held_steps(const rlc_learner *learner)
{
    const rlc_rollout *rollout = &rlc_on_policy_of(learner)->rollout;
    return rollout->open_steps + rollout->closed_steps + rollout->taken.steps;
}

static const rlc_pool *pool(const rlc_learner *learner)
{
    return &rlc_on_policy_of(learner)->rollout.pool;
}

/* A load lists the round again from the rollout, and then reads only what was computed from it. */
static void visit_round(rlc_learner *learner, rlc_visitor *visitor)
{
    rlc_on_policy *self = learner->experience;
    rlc_round *round = &self->round;
    if (rlc_source_is_updating(learner) && !self->rollout.taken_count) rlc_visit_refuse(visitor, "batch");
    if (visitor->status) return;
    const bool open = self->rollout.taken_count > 0;
    if (!rlc_visit_predates(visitor, 2))
        rlc_visit_index(visitor, "all_foreign_steps", &round->all_foreign_steps, 0, self->rollout.taken.steps);
    rlc_visit_index(visitor, "epoch", &round->epoch, 0, open ? self->plan.epochs - 1 : 0);
    rlc_visit_index(visitor, "batch", &round->batch, 0, open ? updates_per_epoch(learner) - 1 : 0);
    int32_t walked = round->listed.walked;
    rlc_visit_index(visitor, "walked", &walked, rlc_round_is_new(round) ? 0 : self->rollout.taken.rows,
                    self->rollout.taken.rows);
    if (rlc_visit_loaded(visitor)) {
        rlc_round_restart_listing(self);
        rlc_round_list(learner, 0, walked);
    }
    rlc_visit(visitor, "values", RLC_F32, round->values, round->listed.positions);
    rlc_visit(visitor, "advantages", RLC_F32, round->advantages, round->listed.positions);
    rlc_visit(visitor, "targets", RLC_F32, round->targets, round->listed.positions);
    rlc_visit_indices(visitor, "order", round->order, round->listed.steps, 0, round->listed.positions - 1);
    if (is_recurrent(learner))
        rlc_visit_indices(visitor, "starts", &round->starts->position, 2 * (int64_t)round->listed.segments, 0,
                          round->listed.positions - 1);
    rlc_visit_index(visitor, "shuffled_steps", &round->shuffled_steps, 0, round->listed.steps);
    rlc_visit(visitor, "advantage_sums", RLC_F64, round->advantage_sums, 2);
    if (!rlc_visit_predates(visitor, 2))
        rlc_visit_index(visitor, "foreign_steps", &round->foreign_steps, 0, RLC_MAX_BUFFER_ROWS);
}

static void visit(rlc_learner *learner, bool with_replay, rlc_visitor *visitor)
{
    (void)with_replay;
    size_t entered = rlc_visit_enter(visitor, "rollout");
    rlc_rollout_visit(&rlc_on_policy_to_change(learner)->rollout, visitor);
    rlc_visit_leave(visitor, entered);
    entered = rlc_visit_enter(visitor, "round");
    visit_round(learner, visitor);
    rlc_visit_leave(visitor, entered);
}

/* The listing is every round's first phase, and the others need it whole. */
static bool allows_cursor(const rlc_learner *learner)
{
    const rlc_on_policy *self = learner->experience;
    const rlc_driver *driver = &learner->driver;
    if (!rlc_source_is_updating(learner)) return !self->rollout.taken_count || !rlc_round_is_new(&self->round);
    return driver->phase == 0 ? rlc_round_is_new(&self->round) && driver->row == self->round.listed.walked
                              : self->round.listed.walked == self->rollout.taken.rows;
}

const rlc_source rlc_rollout_source = {
    .on_policy = true,
    .create = create,
    .update_shape = update_shape,
    .destroy = destroy,
    .add = add,
    .wants_steps = wants_steps,
    .due_updates = due_updates,
    .ready = ready,
    .begin_update = begin_update,
    .end_update = end_update,
    .change_policy = change_policy,
    .steps_per_update = steps_per_update,
    .held_steps = held_steps,
    .pool = pool,
    .visit = visit,
    .target_step = target_step,
    .discard_lane = discard_lane,
    .dropped_steps = dropped_steps,
    .allows_cursor = allows_cursor,
};
