/* rlcore: deep reinforcement learning inside your own process. SPDX-License-Identifier: MIT
 *
 * These rules hold for every declaration unless it says otherwise.
 *
 * Errors    A function that can fail returns a status and leaves the reason in rlcore_last_error(). A failed call
 *           changes nothing, and its handles stay usable.
 * Handles   A function with a handle as its `out` gives you that handle, or NULL on failure. Destroy functions accept
 *           NULL. A NULL context means the C heap and one thread; any other must outlive what is made from it.
 * Arrays    Row-major and unpadded, with their shape in brackets. No pointer to one is kept after the call.
 * Text      UTF-8. Keys and names ignore letter case. Numbers use a decimal point in every locale.
 * Threads   Use each handle from one thread at a time. Different handles can run on different threads. */
#ifndef RLCORE_H
#define RLCORE_H

#include <stdint.h>

#if defined(_WIN32) && defined(RLCORE_BUILDING)
#define RLCORE_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define RLCORE_API __attribute__((visibility("default")))
#else
#define RLCORE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Status ------------------------------------------------------------------------------------------------------ */

/** RLCORE_OK, or the kind of failure. */
typedef int32_t rlcore_status;
#define RLCORE_OK 0
#define RLCORE_ERROR_ARGUMENT 1 /**< A NULL, a value out of range, a wrong shape or an unknown name. */
#define RLCORE_ERROR_MEMORY 2   /**< The allocator refused, or a size is too large to allocate. */
#define RLCORE_ERROR_ORDER 3    /**< The call came out of turn. */
#define RLCORE_ERROR_NUMERIC 4  /**< A loss, a gradient or a network's output was not finite. */
#define RLCORE_ERROR_SYSTEM 5   /**< The operating system refused a file or a thread. */
#define RLCORE_ERROR_FORMAT 6   /**< A file is damaged, foreign or newer than this library. */
#define RLCORE_ERROR_CALLBACK 7 /**< One of your callbacks reported a failure. */

/** No limit on a count or a time. */
#define RLCORE_NO_LIMIT INT32_MAX

/** A text buffer of this many bytes holds any setting's value or description. */
#define RLCORE_TEXT_CAPACITY 8192

/** Why this thread's latest failed call failed. Valid until the next failure on this thread; never NULL. */
RLCORE_API const char *rlcore_last_error(void);

/** The library's version, as "major.minor.patch". */
RLCORE_API const char *rlcore_version(void);

/* ---- Context ----------------------------------------------------------------------------------------------------- */

/** Where handles get their memory, and how they compute. */
typedef struct rlcore_context rlcore_context;

/** Your allocator. It is called on the thread that creates, saves or destroys a handle. */
typedef struct rlcore_allocator {
    int32_t size; /**< sizeof(rlcore_allocator) */
    void *user;
    /** Returns `bytes` bytes at a multiple of `alignment`, or NULL. `bytes` is a multiple of `alignment`. */
    void *(*allocate)(void *user, int64_t bytes, int32_t alignment);
    /** Takes back a block, with the size that it was allocated with. */
    void (*release)(void *user, void *block, int64_t bytes);
} rlcore_allocator;

/** Creates a context. `allocator` is copied; NULL means the C heap. */
RLCORE_API rlcore_status rlcore_context_create(const rlcore_allocator *allocator, rlcore_context **out);

/** Changes a setting. Do so before you create handles from the context.
 *
 *  - `threads`: how many threads share the work of learning, the caller's included, from 1 (the default) to 64.
 *    Results do not depend on it. The others sleep while there is no work, and acting never uses them.
 *  - `kernels`: `auto` (the default: the variable RLCORE_KERNELS if set, else the fastest), or a set's name.
 *  - `blas`: `off` (the default), `large` (OpenBLAS takes the large products of learning) or `always`. OpenBLAS keeps
 *    its own threads and memory, and its results differ between CPUs. `large` is `off` in a build without it. */
RLCORE_API rlcore_status rlcore_context_set(rlcore_context *context, const char *key, const char *value);

/** Your job system, for a context to use in place of threads of its own. */
typedef struct rlcore_job_system {
    int32_t size; /**< sizeof(rlcore_job_system) */
    void *user;
    /** Arranges for run(argument) to be called once, on any thread. Returns a ticket for `wait`, or NULL if it has
     *  already run. A job that starts late finds its work done and returns at once. */
    void *(*enqueue)(void *user, void (*run)(void *argument), void *argument);
    /** Returns when that job has finished. It is called once for each ticket, on the thread that enqueued it. */
    void (*wait)(void *user, void *ticket);
} rlcore_job_system;

/** Sends work to `jobs`, which is copied, in up to `threads` - 1 jobs at a time. NULL goes back to own threads. Call it
 *  before you set `threads`, and no thread is ever started. */
RLCORE_API rlcore_status rlcore_context_set_job_system(rlcore_context *context, const rlcore_job_system *jobs);

/** Names the kernel set that handles made from this context compute with. */
RLCORE_API rlcore_status rlcore_context_kernels(const rlcore_context *context, const char **name);

/** Destroys a context, after every handle that was made from it. */
RLCORE_API void rlcore_context_destroy(rlcore_context *context);

/* ---- Settings ---------------------------------------------------------------------------------------------------- */

/** Named settings for an agent, a network, an optimizer or a trainer. Whatever is created from one copies it. */
typedef struct rlcore_config rlcore_config;

/** The name of algorithm number `index`, or NULL past the last. */
RLCORE_API const char *rlcore_algorithm_name(int32_t index);

/** One line on algorithm number `index`, or NULL past the last. */
RLCORE_API const char *rlcore_algorithm_summary(int32_t index);

/** Creates an agent's settings, at the defaults of `algorithm`. */
RLCORE_API rlcore_status rlcore_config_create(rlcore_context *context, const char *algorithm, rlcore_config **out);

/** Creates a copy that can be changed on its own. */
RLCORE_API rlcore_status rlcore_config_copy(rlcore_context *context, const rlcore_config *config, rlcore_config **out);

/** Sets one value. An unknown key is refused with the nearest known one, a bad value with the allowed range. */
RLCORE_API rlcore_status rlcore_config_set(rlcore_config *config, const char *key, const char *value);

/** Sets all of `pairs`, such as "hidden=64,64 gamma=0.9", or none. White space separates the pairs. */
RLCORE_API rlcore_status rlcore_config_set_many(rlcore_config *config, const char *pairs);

/** Writes a value into `text`, in a form that rlcore_config_set() reads back exactly. */
RLCORE_API rlcore_status rlcore_config_get(const rlcore_config *config, const char *key, char *text, int32_t capacity);

/** Reads a numeric setting, or a switch as 0 or 1. */
RLCORE_API rlcore_status rlcore_config_get_number(const rlcore_config *config, const char *key, double *value);

/** What the settings are for: an algorithm's name, "network", "optimizer" or "trainer". NULL for NULL. */
RLCORE_API const char *rlcore_config_kind(const rlcore_config *config);

/** The key of setting number `index`, or NULL past the last. */
RLCORE_API const char *rlcore_config_key(const rlcore_config *config, int32_t index);

/** A column of the settings table. */
typedef int32_t rlcore_setting_field;
#define RLCORE_SETTING_TYPE 0       /**< "integer", "number", "switch", "choice", "integers", "numbers" or "text". */
#define RLCORE_SETTING_DEFAULT 1    /**< The default value. */
#define RLCORE_SETTING_RANGE 2      /**< The allowed values, in words. */
#define RLCORE_SETTING_CHANGEABLE 3 /**< "true" if it can change after creation, else "false". */
#define RLCORE_SETTING_HELP 4       /**< One line on what it does. */

/** Writes one column of a setting's row into `text`. */
RLCORE_API rlcore_status rlcore_config_describe(const rlcore_config *config, const char *key,
                                                rlcore_setting_field field, char *text, int32_t capacity);

/** Destroys settings. */
RLCORE_API void rlcore_config_destroy(rlcore_config *config);

/* ---- Agents ------------------------------------------------------------------------------------------------------ */

/** A learning agent. You own the loop: act, observe, and give it time to learn. None of the three allocates.
 *
 *  A slot is one running episode, such as one character. Any subset of the slots can be in a call, in any order, each
 *  once; NULL for `slots` means 0 to count - 1.
 *
 *  An observation row holds the observation (floats, or bytes padded to a multiple of 4), then `extra_features`
 *  floats, then, with `action_mask`, one float per discrete option: 1 if allowed, 0 if not. An action row holds the
 *  discrete choices as whole numbers, then the continuous values in your units and within your bounds. */
typedef struct rlcore_agent rlcore_agent;

/** Values of `ends`. Both flags together (3) count as terminated. */
#define RLCORE_END_NONE 0       /**< The episode goes on. */
#define RLCORE_END_TERMINATED 1 /**< The task ended it: nothing more could be earned. */
#define RLCORE_END_TRUNCATED 2  /**< Something outside the task ended it, such as a time limit. */

/** Creates an agent and allocates all the memory that it will use. */
RLCORE_API rlcore_status rlcore_agent_create(rlcore_context *context, const rlcore_config *config, rlcore_agent **out);

/** Tells how many bytes an agent with these settings will hold, without allocating its buffers or weights. */
RLCORE_API rlcore_status rlcore_agent_memory(rlcore_context *context, const rlcore_config *config, int64_t *bytes);

/** Chooses an action for each slot, exploring.
 *
 *  @param observations  [count] observation rows, all finite.
 *  @param actions       Receives [count] action rows.
 *  @return RLCORE_ERROR_ORDER if a slot has acted and has not been observed since. */
RLCORE_API rlcore_status rlcore_agent_act(rlcore_agent *agent, int32_t count, const int32_t *slots,
                                          const void *observations, float *actions);

/** Reports what followed each slot's action. The rewards of several calls add up until the slot acts again or ends.
 *
 *  @param rewards             [count], all finite.
 *  @param final_observations  [count] rows, read only where the end is RLCORE_END_TRUNCATED; else it can be NULL.
 *  @param ends                [count] RLCORE_END_* values.
 *  @return RLCORE_ERROR_ORDER if a slot has not acted in this episode. */
RLCORE_API rlcore_status rlcore_agent_observe(rlcore_agent *agent, int32_t count, const int32_t *slots,
                                              const float *rewards, const void *final_observations,
                                              const uint8_t *ends);

/** Runs the updates that are due, up to either limit. Zero or less for either does no work.
 *
 *  Updates run in pieces and can stop between any two. No piece starts unless it is expected to fit in the time that
 *  is left, except that a positive budget always runs one.
 *
 *  @param updates_run  Receives the number of updates finished, also on failure. Can be NULL.
 *  @return RLCORE_ERROR_NUMERIC if a loss or gradient was not finite. That batch is discarded before it moves a
 *          weight, and earlier optimizer steps stand. */
RLCORE_API rlcore_status rlcore_agent_learn(rlcore_agent *agent, int32_t max_updates, int32_t max_microseconds,
                                            int32_t *updates_run);

/** Abandons the slots' episodes without counting them, and clears the slots' memory. */
RLCORE_API rlcore_status rlcore_agent_reset(rlcore_agent *agent, int32_t count, const int32_t *slots);

/** Reads a metric, such as `steps`, `updates`, `episodes` or `episode_return`. Each is 0 until it has a value. */
RLCORE_API rlcore_status rlcore_agent_metric(const rlcore_agent *agent, const char *name, double *value);

/** The name of this agent's metric number `index`, or NULL past the last. */
RLCORE_API const char *rlcore_agent_metric_name(const rlcore_agent *agent, int32_t index);

/** The agent's current settings, which it owns. NULL for NULL. */
RLCORE_API const rlcore_config *rlcore_agent_config(const rlcore_agent *agent);

/** Changes one of the settings that are marked changeable. */
RLCORE_API rlcore_status rlcore_agent_set(rlcore_agent *agent, const char *key, const char *value);

/** Reports the size of an observation row and of an action row. */
RLCORE_API rlcore_status rlcore_agent_row_sizes(const rlcore_agent *agent, int32_t *observation_bytes,
                                                int32_t *action_floats);

/** Predicts the discounted return from each observation, taken as an episode's first. Learning is not affected.
 *
 *  @param values  Receives [count].
 *  @return RLCORE_ERROR_ARGUMENT for an agent that learns no values, or an actor. */
RLCORE_API rlcore_status rlcore_agent_values(rlcore_agent *agent, int32_t count, const void *observations,
                                             float *values);

/** Hashes the weights of all the agent's networks, to compare runs or lockstep peers. */
RLCORE_API rlcore_status rlcore_agent_weights_hash(const rlcore_agent *agent, uint64_t *hash);

/** Creates an actor: an agent with its own slots and weights that plays for `learner` on another thread.
 *
 *  The learner's `actors` setting says how many can exist at once. An actor's act and observe take no lock and make
 *  no system call. Its steps wait in a queue for the learner's next rlcore_agent_learn(), and are dropped while the
 *  queue is full; its metric `queue_room` tells how many more fit. An actor cannot learn or be saved.
 *  Create it on the learner's thread. Destroy it on any thread, before the learner. */
RLCORE_API rlcore_status rlcore_agent_create_actor(rlcore_agent *learner, rlcore_agent **out);

/** Destroys an agent or an actor. */
RLCORE_API void rlcore_agent_destroy(rlcore_agent *agent);

/* ---- Policies ---------------------------------------------------------------------------------------------------- */

/** A frozen copy of what an agent needs to act: weights, normaliser and bounds. Acting does not allocate. */
typedef struct rlcore_policy rlcore_policy;

/** Copies an agent's current behaviour. The policy starts with the agent's slot count and seed. */
RLCORE_API rlcore_status rlcore_policy_create(rlcore_context *context, const rlcore_agent *agent, rlcore_policy **out);

/** Copies a policy's weights and settings. The copy's slots start fresh. */
RLCORE_API rlcore_status rlcore_policy_copy(rlcore_context *context, const rlcore_policy *policy, rlcore_policy **out);

/** Chooses an action for each observation: the best one, unless `sample` is set.
 *
 *  With NULL for `slots`, a policy that neither remembers nor samples takes any `count`.
 *
 *  @param observations  [count] observation rows, all finite.
 *  @param actions       Receives [count] action rows. */
RLCORE_API rlcore_status rlcore_policy_act(rlcore_policy *policy, int32_t count, const int32_t *slots,
                                           const void *observations, float *actions);

/** Acts as rlcore_policy_act() does, and also scores every discrete option.
 *
 *  @param scores  Receives [count, the sum of `discrete_actions`]: Q-values for DQN, otherwise probabilities.
 *                 A masked option has the Q-value -FLT_MAX or the probability 0. */
RLCORE_API rlcore_status rlcore_policy_act_with_scores(rlcore_policy *policy, int32_t count, const int32_t *slots,
                                                       const void *observations, float *actions, float *scores);

/** Clears the slots' memory and stacked frames. Call it at the end of every episode. */
RLCORE_API rlcore_status rlcore_policy_reset(rlcore_policy *policy, int32_t count, const int32_t *slots);

/** The policy's settings, which it owns: the spaces, the network's shape, and the changeable ones. NULL for NULL. */
RLCORE_API const rlcore_config *rlcore_policy_config(const rlcore_policy *policy);

/** Changes `slots` (which allocates, and resets every slot), `seed`, `sample`, or how much a sampling DQN, DDPG or TD3
 *  policy explores: `sample_epsilon` and `sample_noise`. */
RLCORE_API rlcore_status rlcore_policy_set(rlcore_policy *policy, const char *key, const char *value);

/** Reports the size of an observation row and of an action row. */
RLCORE_API rlcore_status rlcore_policy_row_sizes(const rlcore_policy *policy, int32_t *observation_bytes,
                                                 int32_t *action_floats);

/** Hashes the policy's weights. */
RLCORE_API rlcore_status rlcore_policy_weights_hash(const rlcore_policy *policy, uint64_t *hash);

/** Gives an agent a policy's weights and normaliser, to train on from there. Their spaces and networks must match. */
RLCORE_API rlcore_status rlcore_agent_adopt_policy(rlcore_agent *agent, const rlcore_policy *policy);

/** Destroys a policy. */
RLCORE_API void rlcore_policy_destroy(rlcore_policy *policy);

/* ---- Random numbers ---------------------------------------------------------------------------------------------- */

/** A seeded random stream that is the same on every platform. */
typedef struct rlcore_random rlcore_random;

/** Creates a stream. Different values of `stream` give independent numbers from one seed. */
RLCORE_API rlcore_status rlcore_random_create(rlcore_context *context, uint64_t seed, uint64_t stream,
                                              rlcore_random **out);

/** Fills `values` [count] uniformly from [0, 1). */
RLCORE_API rlcore_status rlcore_random_uniform(rlcore_random *random, int32_t count, float *values);

/** Fills `values` [count] from the standard normal distribution. */
RLCORE_API rlcore_status rlcore_random_normal(rlcore_random *random, int32_t count, float *values);

/** Destroys a stream. */
RLCORE_API void rlcore_random_destroy(rlcore_random *random);

/* ---- Buffers ----------------------------------------------------------------------------------------------------- */

/** The most recent transitions of any number of interleaved slots. Each observation is stored once. */
typedef struct rlcore_replay rlcore_replay;

/** Creates a replay buffer of `capacity` transitions, with sizes in floats. A truncation's final observation takes
 *  the room of one transition. */
RLCORE_API rlcore_status rlcore_replay_create(rlcore_context *context, int32_t capacity, int32_t slots,
                                              int32_t observation_size, int32_t action_size, rlcore_replay **out);

/** Records that a slot saw `observation` and took `action`. This completes the slot's previous transition. */
RLCORE_API rlcore_status rlcore_replay_act(rlcore_replay *replay, int32_t slot, const float *observation,
                                           const float *action);

/** Records what followed a slot's action, by the rules of rlcore_agent_observe(). */
RLCORE_API rlcore_status rlcore_replay_observe(rlcore_replay *replay, int32_t slot, float reward,
                                               const float *final_observation, uint8_t end);

/** Reports how many complete transitions the buffer holds. */
RLCORE_API rlcore_status rlcore_replay_size(const rlcore_replay *replay, int32_t *size);

/** Draws `count` transitions uniformly, each spanning up to `n_step` steps of its episode.
 *
 *  Every output has `count` rows. The target of row i is rewards[i] + discounts[i] * value(next_observations[i]).
 *  @return RLCORE_ERROR_ORDER if the buffer is empty. */
RLCORE_API rlcore_status rlcore_replay_sample(const rlcore_replay *replay, rlcore_random *random, int32_t count,
                                              int32_t n_step, float gamma, float *observations, float *actions,
                                              float *rewards, float *discounts, float *next_observations);

/** Destroys a replay buffer. */
RLCORE_API void rlcore_replay_destroy(rlcore_replay *replay);

/** On-policy steps, kept in order per slot however the slots interleave. */
typedef struct rlcore_rollout rlcore_rollout;

/** Creates a rollout buffer of `capacity` steps, with sizes in floats. On overflow it drops its oldest segments. */
RLCORE_API rlcore_status rlcore_rollout_create(rlcore_context *context, int32_t capacity, int32_t slots,
                                               int32_t observation_size, int32_t action_size, rlcore_rollout **out);

/** Records that a slot saw `observation` and took `action`. This completes the slot's previous step. */
RLCORE_API rlcore_status rlcore_rollout_act(rlcore_rollout *rollout, int32_t slot, const float *observation,
                                            const float *action, float log_probability);

/** Records what followed a slot's action, by the rules of rlcore_agent_observe(). */
RLCORE_API rlcore_status rlcore_rollout_observe(rlcore_rollout *rollout, int32_t slot, float reward,
                                                const float *final_observation, uint8_t end);

/** Reports how many complete steps the buffer holds. */
RLCORE_API rlcore_status rlcore_rollout_size(const rlcore_rollout *rollout, int32_t *size);

/** Removes every complete step and writes them out segment after segment, ready for the functions below.
 *
 *  A segment is consecutive steps of one episode. Its last step has an end; where the episode is still running, that
 *  is RLCORE_END_TRUNCATED. Every output has room for `capacity` rows, which must be rlcore_rollout_size() or more. */
RLCORE_API rlcore_status rlcore_rollout_take(rlcore_rollout *rollout, int32_t capacity, float *observations,
                                             float *actions, float *log_probabilities, float *rewards, uint8_t *ends,
                                             float *next_observations);

/** Destroys a rollout buffer. */
RLCORE_API void rlcore_rollout_destroy(rlcore_rollout *rollout);

/* ---- Returns ----------------------------------------------------------------------------------------------------- */

/* Pure functions of `count` consecutive steps; every array is [count]. `ends[t]` says how the episode ended with step
 * t, and any end stops every trace. `next_values[t]` is the value of the observation after step t, and is ignored
 * where the episode terminated. */

/** Discounted returns. They bootstrap from `next_values` at a truncation and at the last step; NULL means zeros. */
RLCORE_API rlcore_status rlcore_discounted_returns(int32_t count, const float *rewards, const uint8_t *ends,
                                                   const float *next_values, float gamma, float *returns);

/** Generalised advantage estimates (Schulman et al., 2016). */
RLCORE_API rlcore_status rlcore_gae(int32_t count, const float *rewards, const uint8_t *ends, const float *values,
                                    const float *next_values, float gamma, float lambda, float *advantages);

/** Targets that sum up to `n_step` rewards and then bootstrap. */
RLCORE_API rlcore_status rlcore_n_step_targets(int32_t count, const float *rewards, const uint8_t *ends,
                                               const float *next_values, float gamma, int32_t n_step, float *targets);

/** V-trace value targets and policy-gradient advantages (Espeholt et al., 2018).
 *
 *  @param ratios     Each action's probability now, divided by its probability when it was taken.
 *  @param unclipped  Non-zero fixes the trace coefficient at 1 and leaves the ratio of the targets unclipped, which is
 *                    not the paper's form. */
RLCORE_API rlcore_status rlcore_vtrace(int32_t count, const float *rewards, const uint8_t *ends, const float *values,
                                       const float *next_values, const float *ratios, float gamma, float lambda,
                                       float clip_rho, float clip_pg_rho, int32_t unclipped, float *targets,
                                       float *advantages);

#include "parts/tensor.h"

#include "parts/nn.h"

#include "parts/envs.h"

#include "parts/io.h"

#include "parts/train.h"

#ifdef __cplusplus
}
#endif

#endif
