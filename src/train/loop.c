/* The loop. It trains in stretches that read no clock and look nothing up; between two, it evaluates, reports, saves
 * and decides whether to stop. Where a stretch ends never changes the order of the agent's calls: every update that is
 * due runs before the next step. */
#include "train/trainer.h"

#include "agent/actors/message.h"
#include "base/maths.h"
#include "base/system/clock.h"
#include "train/actor_threads.h"

enum { REPORT_NANOSECONDS = 20000000, MOST_SLOT_STEPS = 4096, MOST_UPDATES = 64, LEAST_LOG_STEPS = 100 };

typedef struct run {
    rlcore_trainer *trainer;
    rlcore_exchange exchange; /* NULL unless the actors are remote */
    rlcore_progress progress;
    void *user;
    rlc_actor_threads *threads; /* NULL unless actors have threads */
    bool caught_up;             /* whether every update that is due has run */
    bool cancelled;
    int32_t step_pace, update_pace;                  /* the most of each in a stretch, fitted to how long they take */
    int64_t reported_at, saved_at, save_nanoseconds; /* on the clock */
} run;

/* What is left of a stretch. */
typedef struct stretch {
    int32_t slot_steps, updates; /* the first counts steps of every slot at once */
    int64_t last_step, deadline;
} stretch;

/* Whether the run is between two steps. Actors on threads always have more steps waiting, so any moment will do. */
static bool is_between_steps(const run *r)
{
    return r->caught_up || r->threads;
}

static int64_t earlier(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t limit_or_never(int64_t limit)
{
    return limit ? limit : INT64_MAX;
}

static int64_t next_multiple(int64_t after, int64_t interval)
{
    return interval ? (after / interval + 1) * interval : INT64_MAX;
}

static int64_t next_evaluation(const rlcore_trainer *trainer, int32_t unit)
{
    const rlc_trainer_settings *settings = trainer->settings;
    return settings->eval_unit == unit ? next_multiple(trainer->evaluated_at, settings->eval_every) : INT64_MAX;
}

static int64_t next_log(const rlcore_trainer *trainer)
{
    const int64_t last = trainer->logged_at;
    if (!trainer->folder) return INT64_MAX;
    if (trainer->evaluation_unlogged) return 0;
    if (trainer->settings->log_every) return next_multiple(last, trainer->settings->log_every);
    return last + (last / 100 > LEAST_LOG_STEPS ? last / 100 : LEAST_LOG_STEPS);
}

static bool episodes_end_run(const rlcore_trainer *trainer)
{
    return trainer->tally.episodes >= limit_or_never(trainer->settings->max_episodes) || rlc_selection_stops(trainer);
}

static rlcore_status learn(run *r, stretch *left)
{
    /* Woken once their queues have been emptied, the actors play on during the update. */
    if (r->threads) {
        rlc_agent_take_steps(r->trainer->agent);
        rlc_actor_threads_wake(r->threads);
    }
    int32_t ran = 0;
    const rlcore_status status = rlcore_agent_learn(r->trainer->agent, left->updates, RLCORE_NO_LIMIT, &ran);
    if (r->threads) rlc_actor_threads_wake(r->threads);
    r->trainer->updates += ran;
    left->updates -= ran;
    r->caught_up = left->updates > 0;
    RLC_TRY(status);
    return r->threads && !r->caught_up ? rlc_actor_threads_collect(r->threads, &r->trainer->tally, 0) : RLCORE_OK;
}

/* Steps that were played elsewhere count once the agent takes them in. */
static void tally_remote_event(void *user, const rlc_event *event, rlc_episode episode)
{
    rlc_tally *tally = user;
    tally->steps += rlc_kind_acts(event->kind);
    if (rlc_kind_ends(event->kind)) rlc_tally_add_episodes(tally, 1, &episode.reward);
}

static rlcore_status exchange_messages(const run *r, rlc_float_mode host_mode)
{
    rlc_float_leave(host_mode);
    const int32_t result = r->exchange(r->user, r->trainer->agent);
    (void)rlc_float_enter();
    return result ? rlc_fail(RLCORE_ERROR_CALLBACK, "the exchange callback returned %d", result) : RLCORE_OK;
}

static rlcore_status play_step(run *r, const stretch *left, rlc_float_mode host_mode)
{
    rlcore_trainer *trainer = r->trainer;
    r->caught_up = false;
    if (r->exchange) return exchange_messages(r, host_mode);
    if (r->threads) return rlc_actor_threads_collect(r->threads, &trainer->tally, left->deadline);
    for (rlc_runner *runner = trainer->runners; runner < trainer->runners + trainer->runner_count; runner++) {
        RLC_TRY(rlc_runner_step(runner, host_mode));
        trainer->tally.steps += runner->steps;
        if (!runner->finished_count) continue;
        rlc_tally_add_episodes(&trainer->tally, runner->finished_count, runner->finished);
        runner->finished_count = 0;
    }
    return RLCORE_OK;
}

static rlcore_status train(run *r, stretch *left, rlc_float_mode host_mode)
{
    const rlc_tally *tally = &r->trainer->tally;
    for (int64_t checked_episodes = -1;; left->slot_steps--) {
        if (!r->caught_up) RLC_TRY(learn(r, left));
        if (!r->caught_up || !left->slot_steps || tally->steps >= left->last_step) return RLCORE_OK;
        if (tally->episodes != checked_episodes && episodes_end_run(r->trainer)) return RLCORE_OK;
        /* An exchange can take any time, whatever the pace of the earlier ones. */
        if (r->exchange && rlc_clock_nanoseconds() >= left->deadline) return RLCORE_OK;
        checked_episodes = tally->episodes;
        RLC_TRY(play_step(r, left, host_mode));
    }
}

static void fit_pace(int32_t *pace, int32_t most, bool used_up, int64_t nanoseconds)
{
    if (nanoseconds >= REPORT_NANOSECONDS)
        *pace = rlc_max(*pace / 2, 1);
    else if (used_up && nanoseconds < REPORT_NANOSECONDS / 4)
        *pace = rlc_min(*pace * 2, most);
}

static rlcore_status train_stretch(run *r)
{
    rlcore_trainer *trainer = r->trainer;
    const int64_t last_update =
        earlier(limit_or_never(trainer->settings->max_updates), next_evaluation(trainer, RLC_EVAL_UPDATES));
    const int64_t last_step =
        earlier(rlc_trainer_step_limit(trainer), earlier(next_evaluation(trainer, RLC_EVAL_STEPS), next_log(trainer)));
    if (last_update <= trainer->updates) return RLCORE_OK;
    const int64_t start = rlc_clock_nanoseconds();
    stretch left = {.slot_steps = r->step_pace,
                    .updates = (int32_t)earlier(r->update_pace, last_update - trainer->updates),
                    .last_step = last_step,
                    .deadline = start + REPORT_NANOSECONDS};

    const rlc_float_mode host_mode = rlc_float_enter();
    const rlcore_status status = train(r, &left, host_mode);
    rlc_float_leave(host_mode);

    const int64_t taken = rlc_clock_nanoseconds() - start;
    trainer->train_nanoseconds += taken;
    fit_pace(&r->step_pace, MOST_SLOT_STEPS, !left.slot_steps, taken);
    fit_pace(&r->update_pace, MOST_UPDATES, !left.updates, taken);
    return status;
}

static void report(run *r)
{
    if (r->progress && !r->cancelled) r->cancelled = r->progress(r->user, r->trainer) != 0;
    r->reported_at = rlc_clock_nanoseconds();
}

static bool report_if_due(void *user)
{
    run *r = user;
    if (r->progress && rlc_clock_nanoseconds() - r->reported_at >= REPORT_NANOSECONDS) report(r);
    return r->cancelled;
}

static rlcore_status time_evaluation(run *r, rlcore_status (*job)(rlcore_trainer *, const rlc_watcher *))
{
    const int64_t start = rlc_clock_nanoseconds();
    const rlcore_status status = job(r->trainer, &(rlc_watcher){report_if_due, r});
    r->trainer->eval_nanoseconds += rlc_clock_nanoseconds() - start;
    return status;
}

static rlcore_status evaluate_if_due(run *r)
{
    rlcore_trainer *trainer = r->trainer;
    const int32_t unit = trainer->settings->eval_unit;
    const int64_t count = unit == RLC_EVAL_STEPS ? trainer->tally.steps : trainer->updates;
    if (count < next_evaluation(trainer, unit) || (unit == RLC_EVAL_STEPS && !is_between_steps(r))) return RLCORE_OK;
    const bool changed = trainer->updates != trainer->selection.evaluated_updates;
    if (changed) RLC_TRY(time_evaluation(r, rlc_selection_evaluate));
    if (r->cancelled) return RLCORE_OK; /* it is still due */
    trainer->evaluated_at = count;
    if (changed) report(r);
    return RLCORE_OK;
}

static const char *outcome_of(const run *r)
{
    const rlcore_trainer *trainer = r->trainer;
    const rlc_trainer_settings *settings = trainer->settings;
    const bool mark_can_stop = is_between_steps(r) || settings->mark_on == RLC_MARK_EVAL;
    const double spent = (double)(trainer->train_nanoseconds + trainer->eval_nanoseconds);
    if (r->cancelled) return "cancelled";
    if (mark_can_stop && rlc_selection_stops(trainer)) return "mark";
    if (trainer->updates >= limit_or_never(settings->max_updates)) return "updates";
    if (r->caught_up && trainer->tally.steps >= rlc_trainer_step_limit(trainer)) return "steps";
    if (is_between_steps(r) && trainer->tally.episodes >= limit_or_never(settings->max_episodes)) return "episodes";
    return settings->max_seconds > 0 && spent >= settings->max_seconds * 1e9 ? "seconds" : NULL;
}

/* Saving takes a twentieth of the time at most, even if each checkpoint is twice the size of the last. */
enum { WAIT_PER_SAVE = 40 };

/* A step's log entry is written last, just before the next step. So a checkpoint never covers part of one, and a
 * resumed run drops the log from the checkpoint's step on. */
static rlcore_status record_if_due(run *r)
{
    rlcore_trainer *trainer = r->trainer;
    if (!trainer->folder) return RLCORE_OK;
    const int64_t now = rlc_clock_nanoseconds(), waited = now - r->saved_at;
    const double seconds = trainer->settings->checkpoint_seconds;
    if (seconds == 0 || ((double)waited >= seconds * 1e9 && waited >= WAIT_PER_SAVE * r->save_nanoseconds)) {
        RLC_TRY(rlc_folder_checkpoint(trainer));
        r->saved_at = rlc_clock_nanoseconds();
        r->save_nanoseconds = r->saved_at - now;
    }
    return is_between_steps(r) && trainer->tally.steps >= next_log(trainer) ? rlc_folder_log(trainer) : RLCORE_OK;
}

static rlcore_status train_to_outcome(run *r, const char **outcome)
{
    while (!(*outcome = outcome_of(r))) {
        RLC_TRY(record_if_due(r));
        RLC_TRY(train_stretch(r));
        RLC_TRY(evaluate_if_due(r));
        (void)report_if_due(r);
    }
    return RLCORE_OK;
}

static rlcore_status start(run *r)
{
    rlcore_trainer *trainer = r->trainer;
    if (r->exchange)
        rlc_trainer_remove_runners(trainer);
    else
        RLC_TRY(rlc_trainer_add_runners(trainer));
    RLC_TRY(rlc_folder_start_run(trainer));
    for (int32_t i = 0; i < trainer->runner_count; i++) RLC_TRY(rlc_runner_start(&trainer->runners[i]));
    /* One that was cancelled at the very update where the run now stops. */
    RLC_TRY(evaluate_if_due(r));
    if (r->exchange || !trainer->agent_settings->actors || trainer->settings->actor_mode == RLC_ACTORS_TURNS)
        return RLCORE_OK;
    return rlc_actor_threads_start(trainer->context, trainer->runners, trainer->runner_count,
                                   rlc_trainer_step_limit(trainer) - trainer->tally.steps,
                                   rlc_agent_lead(trainer->agent), &r->threads);
}

static rlcore_status run_to_end(run *r)
{
    rlcore_trainer *trainer = r->trainer;
    const char *outcome;
    RLC_TRY(start(r));
    const rlcore_status status = train_to_outcome(r, &outcome);
    RLC_TRY(r->threads ? rlc_actor_threads_stop(r->threads, &trainer->tally, status) : status);

    RLC_TRY(rlc_folder_checkpoint(trainer));
    RLC_TRY(time_evaluation(r, rlc_selection_conclude));
    if (!r->cancelled) RLC_TRY(rlc_folder_log(trainer));
    RLC_TRY(rlc_folder_save_policy(trainer));
    trainer->outcome = r->cancelled ? "cancelled" : outcome;
    return RLCORE_OK;
}

static rlcore_status run_anew(run r)
{
    rlcore_trainer *trainer = r.trainer;
    const rlc_learner *learner = trainer->agent->learner;
    if (learner->algorithm->source->clones && !learner->cloning.store.replay.added)
        return rlc_fail(RLCORE_ERROR_ORDER,
                        "bc learns only from demonstrations, and has none; give its agent a recording");
    rlcore_policy_destroy(trainer->policy);
    rlc_config_forget_choices(trainer->config);
    trainer->policy = NULL;
    trainer->outcome = NULL;
    trainer->scored = false;
    r.step_pace = r.update_pace = 1;
    r.reported_at = r.saved_at = rlc_clock_nanoseconds();
    trainer->running = true;
    const rlcore_status status = run_to_end(&r);
    trainer->running = false;
    return status;
}

rlcore_status rlcore_trainer_run(rlcore_trainer *trainer, rlcore_progress progress, void *user)
{
    RLC_TRY(rlc_trainer_expect_ready(trainer));
    return run_anew((run){.trainer = trainer, .progress = progress, .user = user});
}

rlcore_status rlcore_trainer_run_remote(rlcore_trainer *trainer, rlcore_exchange exchange, rlcore_progress progress,
                                        void *user)
{
    RLC_TRY(rlc_trainer_expect_ready(trainer));
    RLC_REQUIRE(exchange);
    RLC_TRY(rlc_message_expect_learner(trainer->agent));
    rlc_agent_listen(trainer->agent, (rlc_listener){tally_remote_event, &trainer->tally});
    return run_anew((run){.trainer = trainer, .exchange = exchange, .progress = progress, .user = user});
}
