/* Phases and logs go by name, so that an algorithm can gain more of either. */
#include "learner/state.h"

#include "learner/chunks.h"
#include "learner/phases.h"
#include "learner/schedules.h"
#include "replay/shaping.h"

#include <stdio.h>
#include <string.h>

enum { FORMAT_1_LOGS = 6, FORMAT_1_OPTIMIZERS = 3 };

/* Format 1 gave them by number. */
static const struct numbering {
    const char *algorithm, *phases[6], *logs[FORMAT_1_LOGS];
} format_1[] = {
    {"dqn", {"draw", "learn"}, {"loss", "mean_q"}},
    {"ddpg", {"draw", "learn"}, {"critic_loss", "actor_loss"}},
    {"td3", {"draw", "critics", "actor"}, {"critic_loss", "actor_loss"}},
    {"sac", {"draw", "critics", "actor"}, {"critic_loss", "actor_loss", "alpha_loss", "alpha", "entropy"}},
    {"reinforce", {"list", "advantages", "standardise", "learn"}, {"loss", "policy_loss", "entropy"}},
    {"vpg", {"list", "values", "advantages", "standardise", "learn"}, {"loss", "policy_loss", "entropy", "value_loss"}},
    {"impala", {"list", "learn"}, {"loss", "policy_loss", "value_loss", "entropy"}},
    {"ppo",
     {"list", "values", "advantages", "shuffle", "standardise", "learn"},
     {"loss", "policy_loss", "value_loss", "entropy", "approx_kl", "clip_fraction"}},
};

static bool same(const char *name, const char *other_or_null)
{
    return other_or_null && !strcmp(name, other_or_null);
}

static void load_numbered_logs(rlc_learner *learner, const struct numbering *numbering, rlc_visitor *visitor)
{
    rlc_driver *driver = &learner->driver;
    double sums[FORMAT_1_LOGS] = {0}, logs[FORMAT_1_LOGS] = {0};
    int32_t summed = 0;
    rlc_visit(visitor, "sums", RLC_F64, sums, FORMAT_1_LOGS);
    rlc_visit(visitor, "logs", RLC_F64, logs, FORMAT_1_LOGS);
    rlc_visit_index(visitor, "summed", &summed, 0, (1 << FORMAT_1_LOGS) - 1);
    for (int32_t log = 0; learner->algorithm->logs[log]; log++) {
        for (int32_t old = 0; old < FORMAT_1_LOGS; old++) {
            if (!same(learner->algorithm->logs[log], numbering->logs[old])) continue;
            driver->sums.logs[log] = sums[old];
            driver->logs[log] = logs[old];
            driver->sums.written |= (summed >> old & 1) << log;
        }
    }
}

/* Returns whether the algorithm has the phase. */
static bool load_numbered(rlc_learner *learner, rlc_visitor *visitor)
{
    rlc_driver *driver = &learner->driver;
    const struct numbering *numbering = format_1, *end = format_1 + RLC_COUNT_OF(format_1);
    while (numbering < end && !same(learner->algorithm->schema.kind, numbering->algorithm)) numbering++;
    if (numbering == end) return false;
    load_numbered_logs(learner, numbering, visitor);
    rlc_visit(visitor, "gradient_norms", RLC_F64, driver->gradient_norms, FORMAT_1_OPTIMIZERS);
    rlc_visit_index(visitor, "row", &driver->row, 0, driver->updating ? INT32_MAX : 0);
    int32_t old = 0;
    rlc_visit_index(visitor, "phase", &old, 0, RLC_COUNT_OF(numbering->phases) - 1);
    for (int32_t phase = 0; learner->algorithm->phases[phase]; phase++) {
        if (!same(learner->algorithm->phases[phase]->name, numbering->phases[old])) continue;
        driver->phase = driver->updating ? phase : 0;
        return true;
    }
    return false;
}

/* A log that the file lacks stays at 0. */
static void visit_logs(rlc_learner *learner, rlc_visitor *visitor)
{
    rlc_driver *driver = &learner->driver;
    const size_t entered = rlc_visit_enter(visitor, "log");
    for (int32_t log = 0; learner->algorithm->logs[log]; log++) {
        const char *name = learner->algorithm->logs[log];
        double values[] = {driver->logs[log], driver->sums.logs[log], driver->sums.written >> log & 1};
        if (rlc_visit_holds(visitor, name)) rlc_visit(visitor, name, RLC_F64, values, RLC_COUNT_OF(values));
        if (!visitor->loading) continue;
        driver->logs[log] = values[0];
        driver->sums.logs[log] = values[1];
        driver->sums.written |= (values[2] != 0) << log;
    }
    rlc_visit_leave(visitor, entered);
}

/* The next row, under the name of the phase that it is in. Returns whether the algorithm has that phase. */
static bool visit_cursor(rlc_learner *learner, rlc_visitor *visitor)
{
    rlc_driver *driver = &learner->driver;
    const rlc_phase *const *phases = rlc_current_phases(learner);
    if (!driver->updating) return !driver->lesson;
    const size_t entered = rlc_visit_enter(visitor, "row");
    int32_t phase = driver->phase;
    while (phases[phase] && !rlc_visit_holds(visitor, phases[phase]->name)) phase++;
    if (phases[phase]) rlc_visit_index(visitor, phases[phase]->name, &driver->row, 0, INT32_MAX);
    if (phases[phase] && visitor->loading) driver->phase = phase;
    rlc_visit_leave(visitor, entered);
    rlc_visit_index(visitor, "shard", &driver->shard, 0, learner->shards - 1);
    return phases[phase];
}

static bool cursor_fits(const rlc_learner *learner)
{
    const rlc_source *source = learner->algorithm->source;
    if (source->allows_cursor && !source->allows_cursor(learner)) return false;
    if (!learner->driver.updating) return true;
    const int32_t rows = rlc_current_rows(learner);
    return rows > 0 && learner->driver.row <= rows;
}

static void visit_optimizers(rlc_learner *learner, rlc_visitor *visitor)
{
    rlc_driver *driver = &learner->driver;
    const uint32_t with_gradients = driver->row ? rlc_current_phase(learner)->optimizers : 0;
    for (int32_t i = 0; i < RLC_MAX_OPTIMIZERS; i++) {
        if (!learner->optimizers[i]) continue;
        char name[32];
        (void)snprintf(name, sizeof name, "optimizer.%d", i);
        const size_t entered = rlc_visit_enter(visitor, name);
        rlc_optimizer_visit(learner->optimizers[i], with_gradients >> i & 1, visitor);
        if (rlc_visit_loaded(visitor) && rlc_optimizer_is_stepping(learner->optimizers[i]) &&
            driver->row < rlc_current_rows(learner))
            rlc_visit_refuse(visitor, "gathered");
        if (!rlc_visit_predates(visitor, 2))
            rlc_visit(visitor, "gradient_norm", RLC_F64, &driver->gradient_norms[i], 1);
        rlc_visit_leave(visitor, entered);
    }
}

static void visit_driver(rlc_learner *learner, rlc_visitor *visitor)
{
    const size_t entered = rlc_visit_enter(visitor, "driver");
    const bool numbered = rlc_visit_predates(visitor, 2);
    if (!numbered) visit_logs(learner, visitor);
    if (!(numbered ? load_numbered : visit_cursor)(learner, visitor)) rlc_visit_refuse(visitor, "phase");
    if (rlc_visit_loaded(visitor) && !cursor_fits(learner)) rlc_visit_refuse(visitor, "row");
    rlc_visit(visitor, "loss", RLC_F64, &learner->driver.sums.loss, 1);
    rlc_visit_leave(visitor, entered);
    visit_optimizers(learner, visitor);
}

void rlc_learner_visit_weights(const rlc_learner *learner, rlc_visitor *visitor)
{
    for (const rlc_model *model = learner->models; model < learner->models + learner->model_count; model++) {
        const bool averaged = model->target == rlc_exported_network(learner);
        char other_name[RLC_NAME_CAPACITY];
        (void)snprintf(other_name, sizeof other_name, "%s_%s", model->name, averaged ? "latest" : "target");
        rlc_visit_network(averaged ? model->target : model->online, model->name, visitor);
        if (model->target) rlc_visit_network(averaged ? model->online : model->target, other_name, visitor);
    }
}

void rlc_learner_visit(rlc_learner *learner, bool with_replay, rlc_visitor *visitor)
{
    rlc_chunks_settle(learner);
    if (!visitor->status) visitor->status = rlc_device_status(learner->chunk_queue);
    rlc_learner_visit_weights(learner, visitor);
    rlc_scaling_visit(&learner->scaling, visitor);
    rlc_cloning_visit(&learner->cloning, visitor);
    if (!rlc_visit_predates(visitor, 2)) {
        rlc_visit_index(visitor, "ramp_length", &learner->ramp_length, 0, INT32_MAX);
        rlc_visit_index(visitor, "ramp_left", &learner->ramp_left, 0, learner->ramp_length);
        rlc_visit_counters(visitor, "overridden_steps", &learner->overridden_steps, 1);
        rlc_visit_flag(visitor, "in_lesson", &learner->driver.lesson);
    }
    rlc_schedules_visit(learner, visitor);
    rlc_visit_flag(visitor, "warming_up", &learner->warming_up);
    rlc_visit_random(visitor, "random", &learner->random, 1);
    rlc_episode_statistics_visit(&learner->played, visitor);
    rlc_watch_visit(&learner->watch, visitor);
    rlc_visit_counters(visitor, "updates", &learner->updates, 1);
    rlc_visit_counters(visitor, "dropped_updates", &learner->dropped_updates, 1);
    rlc_visit_counters(visitor, "discarded_updates", &learner->discarded_updates, 1);
    rlc_visit_counters(visitor, "dropped_steps", &learner->dropped_steps, 1);
    rlc_visit_counters(visitor, "actor_steps", &learner->lag.steps, 1);
    rlc_visit_counters(visitor, "actor_lag_sum", &learner->lag.sum, 1);
    rlc_visit_counters(visitor, "actor_worst_lag", &learner->lag.worst, 1);
    rlc_visit_flag(visitor, "updating", &learner->driver.updating);
    if (learner->experience) learner->algorithm->source->visit(learner, with_replay, visitor);
    visit_driver(learner, visitor);
}

void rlc_learner_restate_format_1(rlc_learner *learner, rlc_agent_settings *settings)
{
    rlc_reward_shaping *shaping = &learner->scaling.shaping;
    if (settings->normalise_rewards && settings->reward_clip > 0) /* it came after the normaliser */
        shaping->clip = settings->reward_clip = rlc_limit_size(settings->reward_clip / shaping->scale, 1e30);
    if (learner->algorithm->restate_format_1) learner->algorithm->restate_format_1(settings);
}
