#include "learner/driver.h"

#include "base/system/clock.h"
#include "learner/chunks.h"
#include "learner/phases.h"

#include <inttypes.h>

enum { NO_PIECE = -1, INTAKE, BEGIN, FIRST_PHASE };

/* Floats that an optimizer touches in one piece under a time budget: about a tenth of a millisecond. */
enum { STEP_ALLOWANCE = 1 << 18 };

static rlcore_status not_finite(const rlc_learner *learner, const char *what)
{
    return rlc_fail(RLCORE_ERROR_NUMERIC,
                    "the %s of update %" PRId64
                    " is not finite, so its batch was discarded; try a lower learning_rate, "
                    "or smaller rewards and observations",
                    what, rlc_learner_updates(learner) + 1);
}

static void clear_phase(rlc_learner *learner)
{
    rlc_driver *driver = &learner->driver;
    driver->row = driver->shard = 0;
    driver->sums = (rlc_sums){0};
    driver->slices = (rlc_slices){.expected = driver->slices.expected};
}

static void end_update(rlc_learner *learner, bool succeeded)
{
    const bool lesson = learner->driver.lesson;
    clear_phase(learner);
    learner->driver.updating = learner->driver.lesson = false;
    learner->driver.phase = 0;
    *(lesson ? &learner->cloning.lessons : &learner->updates) += succeeded;
    if (lesson) return;
    learner->ramp_left -= succeeded && learner->ramp_left > 0;
    if (learner->experience) learner->algorithm->source->end_update(learner, succeeded);
}

/* Moves to the first phase from `phase` on that has rows, or ends the update. */
static void enter_phase(rlc_learner *learner, int32_t phase)
{
    const rlc_phase *const *phases = rlc_current_phases(learner);
    while (phases[phase] && phases[phase]->rows(learner) == 0) phase++;
    clear_phase(learner);
    learner->driver.updating = true;
    learner->driver.phase = phase;
    if (!phases[phase]) end_update(learner, true);
}

/* A round has to be learned from with the policy that played it, so lessons wait for that. */
static void begin_update(rlc_learner *learner)
{
    const rlc_source *source = learner->algorithm->source;
    learner->driver.lesson = rlc_lessons_due(learner) && !(source->on_policy && source->ready(learner));
    rlc_scaling_advance(&learner->scaling, RLC_BEFORE_UPDATE);
    if (learner->driver.lesson) {
        rlc_cloning_begin_lesson(&learner->cloning, &learner->random);
        rlc_scaling_advance(&learner->scaling, RLC_BETWEEN_BATCHES);
    } else {
        rlc_cloning_begin_update(&learner->cloning, &learner->random);
        source->begin_update(learner);
    }
    enter_phase(learner, 0);
}

void rlc_driver_restart_forward(rlc_learner *learner)
{
    rlc_slices *slices = &learner->driver.slices;
    if (slices->next) return;
    (void)rlc_device_wait(learner->chunk_queue);
    *slices = (rlc_slices){.expected = slices->expected};
}

void rlc_driver_abandon_update(rlc_learner *learner)
{
    if (!learner->driver.updating) return;
    (void)rlc_device_wait(learner->chunk_queue);
    for (int32_t i = 0; i < RLC_MAX_OPTIMIZERS; i++)
        if (learner->optimizers[i]) rlc_optimizer_clear(learner->optimizers[i]);
    rlc_head_bound_deviations(learner->head, learner->models[0].online);
    end_update(learner, false);
}

static rlcore_status run_chunks(rlc_learner *learner, int64_t deadline)
{
    const rlcore_status status = rlc_chunks_run(learner, deadline);
    return status == RLCORE_ERROR_NUMERIC ? not_finite(learner, "loss") : status;
}

static float target_step_of(const rlc_learner *learner)
{
    const rlc_algorithm *algorithm = learner->algorithm;
    if (learner->driver.lesson) return 1;
    if (algorithm->average_step) return algorithm->average_step(learner);
    return algorithm->source->target_step ? algorithm->source->target_step(learner) : 0;
}

/* Under a time budget, large networks take several calls. No weight moves until every gradient is known to be finite.
 */
static rlcore_status step_optimizers(rlc_learner *learner, uint32_t chosen, bool *finished)
{
    rlcore_optimizer *optimizers[RLC_MAX_OPTIMIZERS];
    for (int32_t i = 0; i < RLC_MAX_OPTIMIZERS; i++) optimizers[i] = chosen >> i & 1 ? learner->optimizers[i] : NULL;
    int64_t allowance = learner->driver.timed ? STEP_ALLOWANCE : INT64_MAX;
    *finished = false;
    if (!isfinite(learner->driver.sums.loss)) return not_finite(learner, "loss");
    for (int32_t i = 0; i < RLC_MAX_OPTIMIZERS; i++) {
        if (!optimizers[i]) continue;
        if (!rlc_optimizer_gather(optimizers[i], &allowance)) return RLCORE_OK;
        RLC_TRY(rlc_device_status(learner->device));
        if (!isfinite(rlc_optimizer_gradient_norm(optimizers[i]))) return not_finite(learner, "gradient");
    }
    const float target_step = target_step_of(learner);
    for (int32_t i = 0; i < RLC_MAX_OPTIMIZERS; i++) {
        if (!optimizers[i]) continue;
        const bool lesson = learner->driver.lesson;
        const double rate = lesson ? learner->settings->cloning.cloning_rate : rlc_learner_rate(learner, i);
        rlc_optimizer_slow_first(optimizers[i], lesson || i == RLC_CRITIC_OPTIMIZER ? 1 : rlc_learner_ramp(learner));
        if (!rlc_optimizer_apply(optimizers[i], rate, target_step, &allowance)) return RLCORE_OK;
    }
    for (int32_t i = 0; i < RLC_MAX_OPTIMIZERS; i++) {
        if (!optimizers[i]) continue;
        learner->driver.gradient_norms[i] = rlc_optimizer_gradient_norm(optimizers[i]);
        rlc_optimizer_clear(optimizers[i]);
    }
    rlc_head_bound_deviations(learner->head, learner->models[0].online);
    *finished = true;
    return RLCORE_OK;
}

static rlcore_status close_phase(rlc_learner *learner)
{
    const rlc_phase *phase = rlc_current_phase(learner);
    rlc_driver *driver = &learner->driver;
    bool finished = true;
    if (phase->loss) RLC_TRY(step_optimizers(learner, phase->optimizers, &finished));
    RLC_TRY(rlc_device_status(learner->device));
    if (!finished) return RLCORE_OK;
    for (int32_t log = 0; log < RLC_MAX_LOGS; log++)
        if (driver->sums.written >> log & 1) driver->logs[log] = driver->sums.logs[log];
    if (phase->finish) phase->finish(learner);
    enter_phase(learner, driver->phase + 1);
    return RLCORE_OK;
}

static int32_t next_piece(const rlc_learner *learner, const rlc_feed *feed)
{
    const rlc_source *source = learner->algorithm->source;
    const rlc_driver *driver = &learner->driver;
    const bool ready = rlc_learner_is_ready(learner);
    if (feed->waiting && source->wants_steps(learner) && !(ready && driver->starved)) return INTAKE;
    if (!ready) return NO_PIECE;
    if (!driver->updating) return BEGIN;
    return FIRST_PHASE + 2 * (driver->lesson ? RLC_MAX_PHASES : driver->phase) +
           (driver->row >= rlc_current_rows(learner));
}

static bool runs_chunks(int32_t piece)
{
    return piece >= FIRST_PHASE && (piece - FIRST_PHASE) % 2 == 0;
}

static rlcore_status run_piece(rlc_learner *learner, rlc_feed *feed, int32_t piece, int64_t deadline)
{
    if (piece == INTAKE) {
        feed->take(feed);
        return RLCORE_OK;
    }
    if (piece == BEGIN) {
        begin_update(learner);
        return RLCORE_OK;
    }
    const rlcore_status status = runs_chunks(piece) ? run_chunks(learner, deadline) : close_phase(learner);
    if (!status) return RLCORE_OK;
    learner->discarded_updates++;
    rlc_driver_abandon_update(learner);
    return status;
}

/* Slices stop by themselves, but a chunk is recorded again before its next. Until a kind of piece has been timed,
 * expect a whole chunk on a slow CPU. */
static int64_t expected_time(const rlc_learner *learner, int32_t piece)
{
    if (runs_chunks(piece) && rlc_chunks_come_in_slices(learner)) return 50000 + 2 * learner->driver.slices.expected;
    const int64_t timed = learner->driver.expected[piece].nanoseconds;
    return timed ? timed : 50000 + rlc_learner_cost(learner) * (learner->piece_rows + 4);
}

/* A phase's last chunk can be nearly empty, so its time says nothing about the others'. */
static bool ran_remainder(const rlc_learner *learner, int32_t row_before)
{
    return row_before > 0 && learner->driver.row > row_before &&
           learner->driver.row >= rlc_current_phase(learner)->rows(learner);
}

bool rlc_driver_is_idle(const rlc_learner *learner)
{
    return !learner->settings->actors && !rlc_learner_is_ready(learner);
}

void rlc_driver_take_steps(const rlc_learner *learner, rlc_feed *feed)
{
    feed->look(feed);
    while (feed->waiting && learner->algorithm->source->wants_steps(learner)) feed->take(feed);
}

static rlcore_status run_pieces(rlc_learner *learner, rlc_feed *feed, int32_t max_updates, int32_t max_microseconds,
                                int32_t *updates_run)
{
    const bool timed = learner->driver.timed;
    int64_t now = timed ? rlc_clock_nanoseconds() : 0;
    const int64_t deadline = now + 1000 * (int64_t)max_microseconds, updates_before = rlc_learner_updates(learner);
    feed->look(feed);
    for (int32_t latest = NO_PIECE; *updates_run < max_updates;) {
        const int32_t piece = next_piece(learner, feed);
        if (piece == NO_PIECE) break;
        const bool late = timed && latest != NO_PIECE && now + expected_time(learner, piece) > deadline;
        learner->driver.starved = late && latest == INTAKE;
        if (late) break;
        latest = piece;
        const int32_t row = learner->driver.row;
        RLC_TRY(run_piece(learner, feed, piece, deadline));
        if (rlc_learner_updates(learner) > updates_before + *updates_run) feed->publish(feed);
        *updates_run = (int32_t)(rlc_learner_updates(learner) - updates_before);
        if (!timed) continue;
        const int64_t started = now;
        now = rlc_clock_nanoseconds();
        learner->driver.nanoseconds += now - started;
        if (!ran_remainder(learner, row)) rlc_piece_timing_note(&learner->driver.expected[piece], now - started);
    }
    return RLCORE_OK;
}

rlcore_status rlc_driver_run(rlc_learner *learner, rlc_feed *feed, int32_t max_updates, int32_t max_microseconds,
                             int32_t *updates_run)
{
    const rlc_source *source = learner->algorithm->source;
    learner->driver.timed = max_microseconds != RLCORE_NO_LIMIT;
    if (learner->driver.timed && source->shed_updates) source->shed_updates(learner);
    const rlcore_status status = run_pieces(learner, feed, max_updates, max_microseconds, updates_run);
    learner->driver.timed = false;
    return status;
}
