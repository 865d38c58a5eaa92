/* ---- The ready-made loop ----------------------------------------------------------------------------------------- */

/** An agent, its environments, and the loop that trains it: it evaluates, keeps the best policy, stops at a mark or a
 *  limit, and can write a folder that resumes. Evaluation, logs and checkpoints never change what the agent learns. */
typedef struct rlcore_trainer rlcore_trainer;

/** Creates a trainer's settings, at their defaults. None of their keys is also an agent's. */
RLCORE_API rlcore_status rlcore_trainer_config_create(rlcore_context *context, rlcore_config **out);

/** Creates a trainer, with one copy of the environment for each of the agent's slots.
 *
 *  If the agent's `actors` is above 0, each actor gets that many copies and, unless `actor_mode` is `turns`, a thread.
 *
 *  @param agent_config    If it sets no spaces, the agent gets the environment's.
 *  @param trainer_config  NULL for the defaults.
 *  @param env             The environment to make copies of, which is not kept; NULL for the built-in one that the
 *                         setting `env` names. */
RLCORE_API rlcore_status rlcore_trainer_create(rlcore_context *context, const rlcore_config *agent_config,
                                               const rlcore_config *trainer_config, const rlcore_env *env,
                                               rlcore_trainer **out);

/** The files in a run's folder, beside those of its rlcore_log. */
#define RLCORE_RUN_SETTINGS "settings.json"
#define RLCORE_RUN_CHECKPOINT "checkpoint.safetensors"
#define RLCORE_RUN_POLICY "policy.safetensors"

/** Makes the trainer write its settings and a checkpoint to `folder` now, logs and checkpoints as it runs, and its
 *  policy when it stops. The folder and its parents are made if need be; one that holds a run is refused. */
RLCORE_API rlcore_status rlcore_trainer_record(rlcore_trainer *trainer, const char *folder);

/** Creates a trainer from the latest checkpoint in a run's folder, and goes on recording there.
 *
 *  It continues with the same bits as an unbroken run, unless it has actors or an environment without a state: then
 *  the episodes that were running start again.
 *
 *  @param env  As for rlcore_trainer_create(): NULL if the run's environment is built in. */
RLCORE_API rlcore_status rlcore_trainer_resume(rlcore_context *context, const char *folder, const rlcore_env *env,
                                               rlcore_trainer **out);

/** Hears of a run's progress, on the thread that runs it: after each evaluation, and otherwise about every 20 ms where
 *  a step and an update are shorter than that. Return 0 to go on, or any other value to cancel. */
typedef int32_t (*rlcore_progress)(void *user, const rlcore_trainer *trainer);

/** Trains until the mark or a limit is reached, then scores the policy on `final_episodes` fresh episodes.
 *
 *  Cancelling is not a failure: it leaves a policy and a checkpoint, but no score. Run again to go on after it, after a
 *  failure, or after raising a limit. What was learned before a failure stands.
 *
 *  @param progress  Can be NULL. */
RLCORE_API rlcore_status rlcore_trainer_run(rlcore_trainer *trainer, rlcore_progress progress, void *user);

/** What ended the latest run: "mark", "steps", "updates", "episodes", "seconds" or "cancelled". NULL if nothing has. */
RLCORE_API const char *rlcore_trainer_outcome(const rlcore_trainer *trainer);

/** The policy that the latest run handed back, which the trainer owns until it runs again. NULL without an outcome. */
RLCORE_API const rlcore_policy *rlcore_trainer_policy(const rlcore_trainer *trainer);

/** Reads a metric, such as `steps`, `train_return`, `eval_return` or `reached`. Each is 0 until it has a value. */
RLCORE_API rlcore_status rlcore_trainer_metric(const rlcore_trainer *trainer, const char *name, double *value);

/** The name of a trainer's metric number `index`, or NULL past the last. */
RLCORE_API const char *rlcore_trainer_metric_name(int32_t index);

/** The trainer's agent. Read it, change its settings or give it a policy, but leave acting to the trainer. */
RLCORE_API rlcore_agent *rlcore_trainer_agent(const rlcore_trainer *trainer);

/** The trainer's environment, with its time limit, to make copies of or to evaluate on. NULL for NULL. */
RLCORE_API const rlcore_env *rlcore_trainer_env(const rlcore_trainer *trainer);

/** The trainer's current settings, which it owns. NULL for NULL. */
RLCORE_API const rlcore_config *rlcore_trainer_config(const rlcore_trainer *trainer);

/** Changes one of the settings that are marked changeable, such as a limit or the mark, between runs. */
RLCORE_API rlcore_status rlcore_trainer_set(rlcore_trainer *trainer, const char *key, const char *value);

/** Destroys a trainer, with its agent and its policy. */
RLCORE_API void rlcore_trainer_destroy(rlcore_trainer *trainer);

/** Plays whole episodes with a copy of `policy`, on up to 100 fresh copies of `env`. Where the environment has no time
 *  limit, an episode is cut off after 100,000 steps.
 *
 *  @param episodes  From 1 to 1,000,000.
 *  @param seed      Of the episodes, and of the policy if it samples.
 *  @param returns   Receives [episodes] sums of rewards; undefined on failure. */
RLCORE_API rlcore_status rlcore_policy_evaluate(rlcore_context *context, const rlcore_policy *policy,
                                                const rlcore_env *env, int32_t episodes, uint64_t seed,
                                                double *returns);

/* ---- Presets ----------------------------------------------------------------------------------------------------- */

/** The name of preset number `index`, or NULL past the last. A preset is nothing but settings. */
RLCORE_API const char *rlcore_preset_name(int32_t index);

/** One line on preset number `index`, or NULL past the last. */
RLCORE_API const char *rlcore_preset_summary(int32_t index);

/** Creates a preset's two configs, ready for rlcore_trainer_create(). The trainer's holds its `env` and its `mark`; the
 *  agent's has no spaces yet. */
RLCORE_API rlcore_status rlcore_preset_load(rlcore_context *context, const char *name, rlcore_config **agent_config,
                                            rlcore_config **trainer_config);
