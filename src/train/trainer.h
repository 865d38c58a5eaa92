/* The trainer: trainer.c makes it, loop.c runs it, model_selection.c evaluates, folder.c records and metrics.c reports.
 */
#ifndef RLC_TRAIN_TRAINER_H
#define RLC_TRAIN_TRAINER_H

#include "learner/settings.h"
#include "train/evaluator.h"
#include "train/runner.h"
#include "train/settings.h"
#include "train/tally.h"

#define RLC_INITIAL_STATES 16

typedef struct rlc_score {
    double mean, error; /* the standard error of the mean */
} rlc_score;

/* What evaluation has found so far. */
typedef struct rlc_model_selection {
    int64_t evaluations;
    int64_t evaluated_updates; /* the agent's count at the latest evaluation */
    double latest_return;
    rlcore_policy *best; /* NULL before the first evaluation; with keep = last, only one that held the mark */
    rlc_score best_score;
    bool best_is_final; /* whether best_score is a final score that held the mark */
} rlc_model_selection;

typedef struct rlc_folder rlc_folder;

struct rlcore_trainer {
    rlcore_context *context;
    rlcore_config *config;
    const rlc_trainer_settings *settings;
    rlcore_agent *agent;
    const rlc_agent_settings *agent_settings;
    rlcore_env *model;
    rlc_runner *runners; /* the agent itself, or its actors in this process */
    int32_t runner_count;
    rlc_evaluator *evaluator;
    uint8_t *initial_observations;
    int32_t initial_count; /* 0 if the agent learns no values, or plays matches */
    rlc_folder *folder;    /* NULL unless it records */

    /* What a checkpoint holds, beside the agent and its runner. */
    rlc_tally tally;
    rlc_model_selection selection;
    int64_t updates;
    int64_t evaluated_at, logged_at; /* in eval_unit, and in steps */
    bool evaluation_unlogged;
    int64_t train_nanoseconds, eval_nanoseconds;

    /* The latest run. */
    bool running;
    const char *outcome;
    rlcore_policy *policy;
    bool scored;
    rlc_score final_score;
};

/* Builds a trainer around `agent`, which it takes over even if it fails. `config` can be NULL. */
rlcore_status rlc_trainer_around(rlcore_context *context, rlcore_agent *agent, const rlcore_config *config,
                                 const rlcore_env *env, rlcore_trainer **out);

/* Each does nothing if it has been done. */
rlcore_status rlc_trainer_add_runners(rlcore_trainer *trainer);
void rlc_trainer_remove_runners(rlcore_trainer *trainer);

/* Fails for NULL, from inside the trainer's own callbacks, and for settings that no run can follow. */
rlcore_status rlc_trainer_expect_ready(const rlcore_trainer *trainer);

/* The step at which the run stops, or INT64_MAX. */
int64_t rlc_trainer_step_limit(const rlcore_trainer *trainer);

/* The seed of job number `index` of some kind. */
typedef enum rlc_seed_use {
    RLC_SEED_ACTOR,
    RLC_SEED_INITIAL,
    RLC_SEED_SCREEN,
    RLC_SEED_REST,
    RLC_SEED_FINAL,
    RLC_SEED_CONFIRM
} rlc_seed_use;
uint64_t rlc_trainer_seed(const rlcore_trainer *trainer, rlc_seed_use use, int64_t index);

/* Lets a long evaluation be cancelled. Once `cancelled` has said true, it must go on doing so. */
typedef struct rlc_watcher {
    bool (*cancelled)(void *user);
    void *user;
} rlc_watcher;

/* Evaluates the agent as it is now, and keeps its policy if it is the best or holds the mark. If the watcher cancels,
 * nothing changes. */
rlcore_status rlc_selection_evaluate(rlcore_trainer *trainer, const rlc_watcher *watcher);

/* Whether an evaluation or the training return has reached the mark, so that the run stops. */
bool rlc_selection_stops(const rlcore_trainer *trainer);

/* Sets the policy to hand back and, unless the watcher cancels, its final score. The selection does not change, so a
 * run that is taken further goes on as if it had never stopped. */
rlcore_status rlc_selection_conclude(rlcore_trainer *trainer, const rlc_watcher *watcher);

bool rlc_selection_reached(const rlcore_trainer *trainer);

/* Creates the agent's policy, acting as evaluations do. */
rlcore_status rlc_selection_snapshot(const rlcore_trainer *trainer, rlcore_policy **out);

/* Logs the agent's metrics and the trainer's. */
rlcore_status rlc_trainer_log(const rlcore_trainer *trainer, rlcore_log *log);

/* These do nothing unless the trainer records. */
rlcore_status rlc_folder_start_run(rlcore_trainer *trainer);
rlcore_status rlc_folder_log(rlcore_trainer *trainer);
rlcore_status rlc_folder_checkpoint(rlcore_trainer *trainer);
rlcore_status rlc_folder_save_policy(const rlcore_trainer *trainer);
void rlc_folder_destroy(const rlcore_context *context, rlc_folder *folder);

#endif
