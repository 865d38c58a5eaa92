#include "algos/off_policy/replay_source.h"

enum { MOST_DUE = 1000000000 };

static rlcore_status create(rlc_learner *learner)
{
    const rlcore_context *context = learner->context;
    const rlc_off_policy_settings *settings = rlc_off_policy_settings_of(learner);
    const rlc_spaces *spaces = &learner->encoder.spaces;
    const int64_t rows = settings->batch_size, prioritised_rows = settings->prioritised_replay ? rows : 0;
    learner->warming_up = settings->warmup_steps > 0 || settings->warmup_episodes > 0;

    rlc_off_policy *self;
    RLC_NEW(context, self, 1);
    learner->experience = self;
    rlc_batch *batch = &self->batch;
    RLC_NEW_BULK(context, batch->frames, 2 * rows * rlc_encoder_stack_bytes(&learner->encoder));
    RLC_NEW_BULK(context, batch->actions, rows * spaces->action_size);
    RLC_NEW_BULK(context, batch->rewards, rows);
    RLC_NEW_BULK(context, batch->discounts, rows);
    RLC_NEW_BULK(context, batch->noise, rlc_noise_sets(learner) * rows * spaces->continuous);
    RLC_NEW_BULK(context, batch->numbers, prioritised_rows);
    RLC_NEW_BULK(context, batch->weights, prioritised_rows);
    RLC_NEW_BULK(context, batch->errors, prioritised_rows);
    const rlc_row_layout layout = {spaces->row_bytes, spaces->action_size, learner->settings->behaviour.frame_stack};
    return rlc_replay_init(&self->replay, context, settings->replay_size, learner->lanes, layout,
                           settings->prioritised_replay);
}

static rlc_update_shape update_shape(const rlc_learner *learner)
{
    const int32_t rows = rlc_off_policy_settings_of(learner)->batch_size;
    return (rlc_update_shape){rows, rows, 1};
}

static void destroy(rlc_learner *learner)
{
    rlc_off_policy *self = learner->experience;
    rlc_replay_free(&self->replay);
    const rlc_batch *batch = &self->batch;
    void *blocks[] = {batch->frames,    batch->actions, batch->rewards,
                      batch->discounts, batch->noise,   batch->numbers,
                      batch->weights,   batch->errors,  self};
    for (int32_t i = 0; i < RLC_COUNT_OF(blocks); i++) rlc_free(learner->context, blocks[i]);
}

static bool ready(const rlc_learner *learner)
{
    const rlc_off_policy *self = learner->experience;
    return (rlc_source_is_updating(learner) || self->due > 0) && self->replay.size > 0 && !self->refill;
}

static void shed_updates(rlc_learner *learner)
{
    rlc_off_policy *self = learner->experience;
    const rlc_off_policy_settings *settings = rlc_off_policy_settings_of(learner);
    const int32_t kept = rlc_min(self->due, rlc_max(settings->max_due_updates, settings->updates_per_interval));
    learner->dropped_updates += self->due - kept;
    self->due = kept;
}

static void add(rlc_learner *learner, const rlc_event *event)
{
    rlc_off_policy *self = learner->experience;
    const rlc_off_policy_settings *settings = rlc_off_policy_settings_of(learner);
    rlc_replay_add(&self->replay, event);
    if (self->replay.size >= self->refill) self->refill = 0;
    if (learner->warming_up) {
        self->warm_steps = learner->played.steps;
        self->warm_episodes = learner->played.episodes;
        learner->warming_up =
            self->warm_steps < settings->warmup_steps || self->warm_episodes < settings->warmup_episodes;
        return;
    }

    const bool ended = event->kind == RLC_TERMINATE || event->kind == RLC_TRUNCATE;
    const bool counts = settings->update_unit == RLC_UNIT_EPISODES ? ended : rlc_kind_acts(event->kind);
    if (!counts || self->refill || ++self->since_burst < settings->update_interval) return;
    self->since_burst = 0;
    self->due = rlc_min(self->due + settings->updates_per_interval, MOST_DUE);
    if (learner->driver.timed) shed_updates(learner);
}

/* Without a time budget, steps wait in the queues until the updates have caught up, which holds the actors back. */
static bool wants_steps(const rlc_learner *learner)
{
    return learner->driver.timed || !ready(learner);
}

static int64_t due_updates(const rlc_learner *learner)
{
    return rlc_off_policy_of(learner)->due + rlc_source_is_updating(learner);
}

static void begin_update(rlc_learner *learner)
{
    rlc_off_policy *self = learner->experience;
    self->due--;
    rlc_scaling_advance(&learner->scaling, RLC_BETWEEN_BATCHES);
}

/* Proportional prioritisation (Schaul et al., 2016): p = |error|^alpha. */
static void end_update(rlc_learner *learner, bool succeeded)
{
    rlc_off_policy *self = learner->experience;
    if (!succeeded || !rlc_off_policy_settings_of(learner)->prioritised_replay) return;
    for (int32_t row = 0; row < rlc_off_policy_settings_of(learner)->batch_size; row++) {
        const double priority =
            rlc_pow(fabsf(self->batch.errors[row]), rlc_off_policy_settings_of(learner)->priority_alpha);
        rlc_replay_prioritise(&self->replay, self->batch.numbers[row],
                              priority > RLC_LEAST_PRIORITY ? rlc_clamp((float)priority, 0, RLC_GREATEST_PRIORITY)
                                                            : RLC_LEAST_PRIORITY);
    }
}

/* Old steps serve any policy. A host that adopts often must still learn, so only the first starts the ramp. */
static void change_policy(rlc_learner *learner, rlc_feed *feed)
{
    (void)feed;
    if (!learner->scaling.adopted) rlc_learner_start_ramp(learner, RLC_ADOPTION_RAMP);
}

static float target_step(const rlc_learner *learner)
{
    const rlc_off_policy_settings *settings = rlc_off_policy_settings_of(learner);
    return (learner->updates + 1) % settings->target_interval ? 0 : (float)settings->tau;
}

static double steps_per_update(const rlc_learner *learner)
{
    const rlc_off_policy_settings *settings = rlc_off_policy_settings_of(learner);
    if (settings->update_unit != RLC_UNIT_STEPS || !settings->updates_per_interval) return INFINITY;
    return (double)settings->update_interval / settings->updates_per_interval;
}

static int64_t held_steps(const rlc_learner *learner)
{
    return rlc_off_policy_of(learner)->replay.size;
}

static void visit_batch(rlc_learner *learner, rlc_visitor *visitor)
{
    const rlc_batch *batch = &rlc_off_policy_of(learner)->batch;
    const rlc_spaces *spaces = &learner->encoder.spaces;
    const int64_t rows = rlc_off_policy_settings_of(learner)->batch_size;
    const size_t entered = rlc_visit_enter(visitor, "batch");
    rlc_visit_rows(visitor, "frames", RLC_U8, batch->frames, rows, 2 * rlc_encoder_stack_bytes(&learner->encoder));
    rlc_visit_rows(visitor, "actions", RLC_F32, batch->actions, rows, spaces->action_size);
    rlc_visit(visitor, "rewards", RLC_F32, batch->rewards, rows);
    rlc_visit(visitor, "discounts", RLC_F32, batch->discounts, rows);
    rlc_visit_rows(visitor, "noise", RLC_F32, batch->noise, rlc_noise_sets(learner) * rows, spaces->continuous);
    if (rlc_off_policy_settings_of(learner)->prioritised_replay) {
        rlc_visit(visitor, "numbers", RLC_I64, batch->numbers, rows);
        rlc_visit(visitor, "weights", RLC_F32, batch->weights, rows);
        rlc_visit(visitor, "errors", RLC_F32, batch->errors, rows);
    }
    rlc_visit_leave(visitor, entered);
}

/* Learning from the first few steps in an empty buffer would undo the training, so it waits for a warm-up's worth. */
static void wait_for_refill(rlc_learner *learner)
{
    const rlc_off_policy_settings *settings = rlc_off_policy_settings_of(learner);
    const int64_t wanted =
        settings->warmup_steps > settings->batch_size ? settings->warmup_steps : settings->batch_size;
    const int32_t sure_to_fit = settings->replay_size / (learner->settings->behaviour.frame_stack + 1);
    rlc_off_policy *self = learner->experience;
    self->refill = wanted < sure_to_fit ? (int32_t)wanted : sure_to_fit;
}

static void succeed(rlc_learner *learner, const rlc_learner *source)
{
    rlc_off_policy *self = learner->experience;
    self->warm_steps = rlc_off_policy_of(source)->warm_steps;
    self->warm_episodes = rlc_off_policy_of(source)->warm_episodes;
    learner->warming_up = source->warming_up;
    wait_for_refill(learner);
}

static const rlc_pool *pool(const rlc_learner *learner)
{
    return &rlc_off_policy_of(learner)->replay.pool;
}

static void visit(rlc_learner *learner, bool with_replay, rlc_visitor *visitor)
{
    rlc_off_policy *self = learner->experience;
    rlc_visit_counters(visitor, "warm_steps", &self->warm_steps, 1);
    rlc_visit_counters(visitor, "warm_episodes", &self->warm_episodes, 1);
    rlc_visit_index(visitor, "since_burst", &self->since_burst, 0, 1000000000);
    rlc_visit_index(visitor, "due", &self->due, 0, MOST_DUE);
    rlc_visit_index(visitor, "refill", &self->refill, 0, rlc_off_policy_settings_of(learner)->replay_size);
    if (rlc_source_is_updating(learner)) visit_batch(learner, visitor);
    const size_t entered = rlc_visit_enter(visitor, "replay");
    rlc_visit_flag(visitor, "saved", &with_replay);
    if (with_replay) rlc_replay_visit(&self->replay, visitor);
    if (!with_replay && visitor->loading) wait_for_refill(learner);
    rlc_visit_leave(visitor, entered);
}

const rlc_source rlc_replay_source = {
    .create = create,
    .update_shape = update_shape,
    .destroy = destroy,
    .add = add,
    .wants_steps = wants_steps,
    .due_updates = due_updates,
    .ready = ready,
    .begin_update = begin_update,
    .end_update = end_update,
    .shed_updates = shed_updates,
    .change_policy = change_policy,
    .steps_per_update = steps_per_update,
    .held_steps = held_steps,
    .pool = pool,
    .visit = visit,
    .succeed = succeed,
    .target_step = target_step,
};
