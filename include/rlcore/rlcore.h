/* rlcore: deep reinforcement learning inside your own process. SPDX-License-Identifier: MIT
 *
 * These rules hold for every declaration unless it says otherwise.
 *
 * Errors    A function that can fail returns a status and leaves the reason in rlcore_last_error(). A failed call
 *           changes nothing, and its handles stay usable.
 * Handles   A function with a handle as its `out` gives you that handle, or NULL on failure. Destroy functions accept
 *           NULL. A NULL context means the C heap and one thread; any other must outlive what is made from it.
 * Lists     A function that names item number `index` returns NULL past the last, and for a NULL handle. The names stay
 *           valid as long as the handle, or for good where there is none.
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
#define RLCORE_ERROR_SYSTEM 5   /**< The operating system refused a file or a thread, or a GPU failed. */
#define RLCORE_ERROR_FORMAT 6   /**< A file or a message is damaged, foreign or newer than this library. */
#define RLCORE_ERROR_CALLBACK 7 /**< One of your callbacks reported a failure. */

/** No limit on a count or a time. */
#define RLCORE_NO_LIMIT INT32_MAX

/** A text buffer of this many bytes holds any setting's value or description. */
#define RLCORE_TEXT_CAPACITY 8192

/** Why this thread's latest failed call failed. Valid until the next failure on this thread; never NULL. */
RLCORE_API const char *rlcore_last_error(void);

/** This header's version. A library with the same major version, and a minor one at least as high, serves it. */
#define RLCORE_VERSION_MAJOR 1
#define RLCORE_VERSION_MINOR 1
#define RLCORE_VERSION_PATCH 0

/** The version of the library that is running, as "major.minor.patch". */
RLCORE_API const char *rlcore_version(void);

/* ---- Context ----------------------------------------------------------------------------------------------------- */

/** Where handles get their memory, and how they compute. */
typedef struct rlcore_context rlcore_context;

/** Your allocator. It is called only during your own calls, on the thread that makes them. */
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

/** Changes a setting, unless an agent, policy, network, tape or optimizer is using the context.
 *
 *  - `threads`: how many threads share the work of learning, the caller's included, from 1 (the default) to 64.
 *    Results do not depend on it. They also share large calls to act and to step built-in environments, though never
 *    an actor's, and sleep while there is no work.
 *  - `kernels`: `auto` (the default: the variable RLCORE_KERNELS if set, else the fastest), or a set's name.
 *  - `blas`: `off` (the default), `large` (OpenBLAS takes the large products of learning) or `always`. The last two
 *    load OpenBLAS for good. It keeps its own threads and memory, and its results differ between CPUs. `large` is
 *    `off` where the build or the machine lacks it.
 *  - `device`: where agents keep their large layers. It is `cpu` (the default), `cuda` (an NVIDIA GPU, or
 *    RLCORE_ERROR_SYSTEM with the reason) or `auto` (the library's choice: in this release, the CPU). A GPU's driver
 * keeps its own threads and memory, and its results differ from a CPU's by rounding. Policies, and networks that you
 *    create yourself, always use the CPU. */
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

/** What the settings are for: an algorithm's name, "policy", "network", "optimizer" or "trainer". NULL for NULL. */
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
 *  floats, then each list of `entities`, then, with `action_mask`, one float per discrete option: 1 if allowed, 0 if
 *  not. A list is a count, as a float, and room for its most entries; those past the count are never read. An action
 *  row holds the discrete choices as whole numbers, then the continuous values in your units and within your bounds. */
typedef struct rlcore_agent rlcore_agent;

/** Values of `ends`. Both flags together (3) count as terminated. */
#define RLCORE_END_NONE 0       /**< The episode goes on. */
#define RLCORE_END_TERMINATED 1 /**< The task ended it: nothing more could be earned. */
#define RLCORE_END_TRUNCATED 2  /**< Something outside the task ended it, such as a time limit. */

/** Creates an agent and allocates all the memory that it will use. */
RLCORE_API rlcore_status rlcore_agent_create(rlcore_context *context, const rlcore_config *config, rlcore_agent **out);

/** Tells how many bytes an agent with these settings will hold, without allocating its buffers or weights. */
RLCORE_API rlcore_status rlcore_agent_bytes_needed(rlcore_context *context, const rlcore_config *config,
                                                   int64_t *bytes);

/** Chooses an action for each slot, exploring.
 *
 *  @param observations  [count] observation rows, all finite.
 *  @param actions       Receives [count] action rows.
 *  @return RLCORE_ERROR_ORDER if a slot has acted and has not been observed since. */
RLCORE_API rlcore_status rlcore_agent_act(rlcore_agent *agent, int32_t count, const int32_t *slots,
                                          const void *observations, float *actions);

/** Tells which actions were really taken, between act and observe. They are learned from, and not imitated.
 *
 *  An action that equals the slot's own changes nothing, so every slot can be reported on every step.
 *
 *  @param actions  [count] action rows, within the bounds and allowed by the mask that the slot acted on.
 *  @return RLCORE_ERROR_ORDER unless each slot has acted and has not been observed since. */
RLCORE_API rlcore_status rlcore_agent_override(rlcore_agent *agent, int32_t count, const int32_t *slots,
                                               const float *actions);

/** In place of act: someone worth imitating took these actions. Observe follows as usual, and the two calls can take
 *  turns within an episode.
 *
 *  @param observations  [count] observation rows, all finite.
 *  @param actions       [count] action rows, within the bounds and allowed by the masks. */
RLCORE_API rlcore_status rlcore_agent_demonstrate(rlcore_agent *agent, int32_t count, const int32_t *slots,
                                                  const void *observations, const float *actions);

/** Reports what followed each slot's action. The rewards of several calls add up until the slot acts again or ends.
 *
 *  @param rewards             [count], all finite.
 *  @param final_observations  [count] rows, read only where the end is RLCORE_END_TRUNCATED; else it can be NULL.
 *                             A mask here can leave a choice no option, which counts as allowing them all.
 *  @param ends                [count] RLCORE_END_* values.
 *  @return RLCORE_ERROR_ORDER if a slot has not acted in this episode. */
RLCORE_API rlcore_status rlcore_agent_observe(rlcore_agent *agent, int32_t count, const int32_t *slots,
                                              const float *rewards, const void *final_observations,
                                              const uint8_t *ends);

/** In place of observe, where the setting `players` is above 1: reports what followed to every seat of each match. Slot
 *  `match * players + seat` is a seat, and any of them can act in a call.
 *
 *  A seat's rewards add up until its next move, and an end reaches them all. A seat that has not acted in the match,
 *  such as one that you play yourself, is passed over.
 *
 *  @param matches             [count] different matches, or NULL for 0 to count - 1.
 *  @param rewards             [count, players], all finite.
 *  @param final_observations  [count, players] rows, read only where the end is RLCORE_END_TRUNCATED; else it can be
 * NULL.
 *  @param ends                [count] RLCORE_END_* values. */
RLCORE_API rlcore_status rlcore_agent_observe_matches(rlcore_agent *agent, int32_t count, const int32_t *matches,
                                                      const float *rewards, const void *final_observations,
                                                      const uint8_t *ends);

/** Runs the updates that are due, up to either limit. Zero or less for either does no work.
 *
 *  Updates run in pieces and can stop between any two. No piece starts unless it is expected to fit in the time that
 *  is left, except that a positive budget always runs one. The metric `due_updates` tells how much work remains.
 *  Only a call with a time limit drops updates, those past `max_due_updates`. Without one, actors wait instead.
 *
 *  @param updates_run  Receives the number of updates finished, also on failure. Can be NULL.
 *  @return RLCORE_ERROR_NUMERIC if a loss or gradient was not finite. That batch is discarded before it moves a
 *          weight, and earlier optimizer steps stand. */
RLCORE_API rlcore_status rlcore_agent_learn(rlcore_agent *agent, int32_t max_updates, int32_t max_microseconds,
                                            int32_t *updates_run);

/** Abandons the slots' episodes without counting them, and clears the slots' memory. A seat abandons its whole match,
 *  and the next has no past self. */
RLCORE_API rlcore_status rlcore_agent_reset(rlcore_agent *agent, int32_t count, const int32_t *slots);

/** Reads a metric, such as `steps`, `updates`, `episodes` or `episode_return`. Each is 0 until it has a value. */
RLCORE_API rlcore_status rlcore_agent_metric(const rlcore_agent *agent, const char *name, double *value);

/** The name of this agent's metric number `index`, or NULL past the last. */
RLCORE_API const char *rlcore_agent_metric_name(const rlcore_agent *agent, int32_t index);

/** Finding number `index` about why this agent may not be learning, as a sentence; NULL past the last, and for an
 *  actor.
 *
 *  The words before the colon name its kind, and stay the same while its figures change. The agent owns the text, and
 *  a later call may update it. Asking allocates nothing, and does not change how the agent learns. */
RLCORE_API const char *rlcore_agent_advice(rlcore_agent *agent, int32_t index);

/** The agent's current settings, which it owns. One that was left open has the value chosen for it. NULL for NULL. */
RLCORE_API const rlcore_config *rlcore_agent_config(const rlcore_agent *agent);

/** Where the agent computes: "cpu", or its GPU's name. The agent owns the text. NULL for NULL. */
RLCORE_API const char *rlcore_agent_device(const rlcore_agent *agent);

/** Changes one of the settings that are marked changeable. */
RLCORE_API rlcore_status rlcore_agent_set(rlcore_agent *agent, const char *key, const char *value);

/** Records what the spaces mean, such as the inputs' names, so that a program can tell whether a file suits it. The
 *  text goes unchanged to the actors, policies and files that are made from the agent afterwards.
 *
 *  @param text  Any UTF-8 of up to 512 KiB; "" clears it. */
RLCORE_API rlcore_status rlcore_agent_set_space_description(rlcore_agent *agent, const char *text);

/** That text, which the agent owns until it changes; "" without one. */
RLCORE_API const char *rlcore_agent_space_description(const rlcore_agent *agent);

/** Reports the size of an observation row and of an action row. */
RLCORE_API rlcore_status rlcore_agent_row_sizes(const rlcore_agent *agent, int32_t *observation_bytes,
                                                int32_t *action_floats);

/** Predicts the discounted return, in the host's rewards, from each observation, taken as an episode's first. Learning
 *  is not affected.
 *
 *  @param values  Receives [count]; undefined on failure.
 *  @return RLCORE_ERROR_ARGUMENT for an agent that learns no values, or an actor; RLCORE_ERROR_NUMERIC if a value is
 *          not finite. */
RLCORE_API rlcore_status rlcore_agent_values(rlcore_agent *agent, int32_t count, const void *observations,
                                             float *values);

/** Hashes the weights of all the agent's networks, to compare runs or lockstep peers. */
RLCORE_API rlcore_status rlcore_agent_weights_hash(const rlcore_agent *agent, uint64_t *hash);

/** Carries what `source` has learned into a fresh `agent`, which can have other inputs, actions or slots, or another
 *  algorithm. The agent acts as the source did: new inputs have no effect yet, and new actions are only tried.
 *
 *  Where the policy's weights do not fit, the agent learns to copy the source's play, which takes a few thousand
 *  updates in this call. It also takes the source's demonstrations and `normalise_observations`. Lists of `entities`
 *  are not mapped: each keeps its floats and can gain room, and new ones come last among the policy's or the critic's.
 *
 *  @param observation_map  For each of the agent's inputs (the observation's values, then the extra features), the
 *                          source's index for it, or -1 for a new one. NULL keeps the order of each, new ones last.
 *  @param action_map       The same for the options of each choice in turn, then the continuous values.
 *  @return RLCORE_ERROR_ORDER if the agent has already played or been taught. */
RLCORE_API rlcore_status rlcore_agent_transfer(rlcore_agent *agent, const rlcore_agent *source,
                                               const int32_t *observation_map, const int32_t *action_map);

/** Creates an actor: an agent with its own slots and weights that plays for `learner` on another thread.
 *
 *  The learner's `actors` setting says how many can exist at once. An actor's act and observe take no lock and make
 *  no system call. Its steps wait in a queue for the learner's next rlcore_agent_learn(), and are dropped while the
 *  queue is full; its metric `queue_room` tells how many more fit. An actor cannot learn, change settings or be
 *  saved. Create it on the learner's thread. Destroy it on any thread, before the learner. */
RLCORE_API rlcore_status rlcore_agent_create_actor(rlcore_agent *learner, rlcore_agent **out);

/** Destroys an agent or an actor. */
RLCORE_API void rlcore_agent_destroy(rlcore_agent *agent);

/* ---- Remote actors ----------------------------------------------------------------------------------------------- */

/* An actor in another process gets its weights, and sends its steps, as messages that you carry by any transport.
 * Packing and unpacking do not allocate, and `bytes` need not be aligned. Unpacking checks the whole message first: it
 * gives RLCORE_ERROR_FORMAT for one that is damaged, foreign or made with other settings, and RLCORE_ERROR_ORDER for
 * one that a newer one has overtaken. Messages can be lost, repeated or reordered; no episode is joined across a gap.
 */

/** Creates an actor that needs no learner in its process. It acts and observes as rlcore_agent_create_actor()'s do.
 *
 *  @param config  The learner's settings.
 *  @param number  From 0 to the setting `actors` - 1, and not that of another actor. In-process actors take the lowest.
 *  @param bytes   [size], a recent message from rlcore_agent_pack_weights(). */
RLCORE_API rlcore_status rlcore_agent_create_remote_actor(rlcore_context *context, const rlcore_config *config,
                                                          int32_t number, const void *bytes, int64_t size,
                                                          rlcore_agent **out);

/** Reports the size of a message of weights, and the largest size of a message of steps, for a learner or an actor. */
RLCORE_API rlcore_status rlcore_agent_message_sizes(const rlcore_agent *agent, int64_t *weights_bytes,
                                                    int64_t *steps_bytes);

/** Writes what acting needs of a learner, for any of its remote actors, into `bytes` [capacity].
 *
 *  @param size  Receives the message's size, also when `capacity` is too small. */
RLCORE_API rlcore_status rlcore_agent_pack_weights(const rlcore_agent *learner, void *bytes, int64_t capacity,
                                                   int64_t *size);

/** Gives a remote actor the weights in `bytes` [size]. Its episodes go on. */
RLCORE_API rlcore_status rlcore_agent_unpack_weights(rlcore_agent *actor, const void *bytes, int64_t size);

/** Moves all that waits in a remote actor's queue into `bytes` [capacity].
 *
 *  @param size  Receives the message's size, also when `capacity` is too small. */
RLCORE_API rlcore_status rlcore_agent_pack_steps(rlcore_agent *actor, void *bytes, int64_t capacity, int64_t *size);

/** Queues the steps in `bytes` [size] for a learner's next rlcore_agent_learn().
 *
 *  @return RLCORE_ERROR_ORDER also if that actor's earlier steps leave no room. Learning without a limit makes room, so
 *          a message that is still refused after that is to be discarded. */
RLCORE_API rlcore_status rlcore_agent_unpack_steps(rlcore_agent *learner, const void *bytes, int64_t size);

/* ---- Policies ---------------------------------------------------------------------------------------------------- */

/** A frozen copy of what an agent needs to act: weights, normaliser and bounds. Acting does not allocate. */
typedef struct rlcore_policy rlcore_policy;

/** Copies an agent's current behaviour; from PPO with several `players`, a recent average. The policy starts with the
 *  agent's slot count and seed, and takes the best action until you set `sample`, as a game of bluff needs. */
RLCORE_API rlcore_status rlcore_policy_create(rlcore_context *context, const rlcore_agent *agent, rlcore_policy **out);

/** Copies one of the past selves of an agent with several `players`. It samples as it did in its matches, and its
 * setting `rating` tells its strength.
 *
 *  @param index  From 0, the oldest, to the agent's metric `pool_members` - 1. */
RLCORE_API rlcore_status rlcore_policy_create_from_pool(rlcore_context *context, const rlcore_agent *agent,
                                                        int32_t index, rlcore_policy **out);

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
 *  @param scores  Receives [count] rows of rlcore_policy_score_size(): Q-values for DQN and PQN, else probabilities.
 *                 A masked option has the Q-value -FLT_MAX or the probability 0. */
RLCORE_API rlcore_status rlcore_policy_act_with_scores(rlcore_policy *policy, int32_t count, const int32_t *slots,
                                                       const void *observations, float *actions, float *scores);

/** Reports the floats in a row of scores: the sum of `discrete_actions`, or 0 without any. */
RLCORE_API rlcore_status rlcore_policy_score_size(const rlcore_policy *policy, int32_t *score_floats);

/** Clears the slots' memory and stacked frames. Call it at the end of every episode. */
RLCORE_API rlcore_status rlcore_policy_reset(rlcore_policy *policy, int32_t count, const int32_t *slots);

/** The policy's settings, which it owns: the spaces, the network's shape, and the changeable ones. NULL for NULL. */
RLCORE_API const rlcore_config *rlcore_policy_config(const rlcore_policy *policy);

/** Changes `seed`, `sample`, `temperature` (any but 1 samples too), or how much a sampling DQN, PQN, DDPG or TD3 policy
 *  explores: `sample_epsilon` and `sample_noise`. Changing `slots`, or the room of the lists in `entities`, allocates
 * and resets every slot. The room changes the size of a row, and of a choice among a list's entries. */
RLCORE_API rlcore_status rlcore_policy_set(rlcore_policy *policy, const char *key, const char *value);

/** Creates settings with the keys of rlcore_policy_config(), at their defaults. */
RLCORE_API rlcore_status rlcore_policy_config_create(rlcore_context *context, rlcore_config **out);

/** As rlcore_agent_set_space_description(). */
RLCORE_API rlcore_status rlcore_policy_set_space_description(rlcore_policy *policy, const char *text);

/** As rlcore_agent_space_description(). */
RLCORE_API const char *rlcore_policy_space_description(const rlcore_policy *policy);

/** Reports the size of an observation row and of an action row. */
RLCORE_API rlcore_status rlcore_policy_row_sizes(const rlcore_policy *policy, int32_t *observation_bytes,
                                                 int32_t *action_floats);

/** Hashes the policy's weights. */
RLCORE_API rlcore_status rlcore_policy_weights_hash(const rlcore_policy *policy, uint64_t *hash);

/** Gives an agent a policy's weights and normaliser, to train on from there. Their spaces and networks must match,
 *  and so must their space descriptions if both have one. An agent without one takes the policy's.
 *
 *  The agent takes the policy's `normalise_observations` too, and never again plays a random warm-up. A half-done
 *  update is discarded, and so are the steps that an on-policy algorithm has collected. */
RLCORE_API rlcore_status rlcore_agent_adopt_policy(rlcore_agent *agent, const rlcore_policy *policy);

/** Destroys a policy. */
RLCORE_API void rlcore_policy_destroy(rlcore_policy *policy);

/* ---- Saving and loading ------------------------------------------------------------------------------------------ */

/* A checkpoint holds a whole agent, and a policy file holds a policy. Both are safetensors files, and equal state gives
 * equal bytes. Saving to a path is atomic and durable: whatever happens, the old file or the new one is whole. Loading
 * gives RLCORE_ERROR_FORMAT for a damaged, foreign or newer file, before any large allocation. */

/** What to leave out of a checkpoint, or 0 for nothing. */
typedef int32_t rlcore_save_flags;
#define RLCORE_SAVE_WITHOUT_REPLAY 1 /**< The loaded agent has to fill its replay buffer again. */

/** Saves everything, down to a half-done update: the loaded agent goes on with the same bits as this one. */
RLCORE_API rlcore_status rlcore_agent_save(const rlcore_agent *agent, const char *path);

/** Saves as rlcore_agent_save() does, leaving out what `flags` name. */
RLCORE_API rlcore_status rlcore_agent_save_with(const rlcore_agent *agent, rlcore_save_flags flags, const char *path);

/** Writes a checkpoint into `bytes` [capacity]. With NULL for `bytes`, it only reports the size.
 *
 *  @param size  Receives the checkpoint's size, also when `capacity` is too small. */
RLCORE_API rlcore_status rlcore_agent_save_memory(const rlcore_agent *agent, rlcore_save_flags flags, void *bytes,
                                                  int64_t capacity, int64_t *size);

/** Creates an agent from a checkpoint. Its slots are where they were; reset those whose episodes you cannot resume. */
RLCORE_API rlcore_status rlcore_agent_load(rlcore_context *context, const char *path, rlcore_agent **out);

/** Creates an agent from a checkpoint in `bytes` [size], which need not be aligned. */
RLCORE_API rlcore_status rlcore_agent_load_memory(rlcore_context *context, const void *bytes, int64_t size,
                                                  rlcore_agent **out);

/** Saves a policy's settings, weights and normaliser. The slots of a loaded policy start fresh. */
RLCORE_API rlcore_status rlcore_policy_save(const rlcore_policy *policy, const char *path);

/** Writes a policy file into memory, by the rules of rlcore_agent_save_memory(). */
RLCORE_API rlcore_status rlcore_policy_save_memory(const rlcore_policy *policy, void *bytes, int64_t capacity,
                                                   int64_t *size);

/** Creates a policy from a policy file, or from a checkpoint. */
RLCORE_API rlcore_status rlcore_policy_load(rlcore_context *context, const char *path, rlcore_policy **out);

/** Creates a policy from a policy file or a checkpoint in `bytes` [size], which need not be aligned. */
RLCORE_API rlcore_status rlcore_policy_load_memory(rlcore_context *context, const void *bytes, int64_t size,
                                                   rlcore_policy **out);

/** An open safetensors file, written by rlcore or by anything else. Its names keep their letter case. */
typedef struct rlcore_file rlcore_file;

/** The most axes that an array in a file can have. */
#define RLCORE_FILE_MAX_RANK 8

/** Opens a file and checks its layout; if rlcore wrote it, also its version and checksum. */
RLCORE_API rlcore_status rlcore_file_open(rlcore_context *context, const char *path, rlcore_file **out);

/** Opens a file in `bytes` [size]. They are not copied, and must outlive the handle. */
RLCORE_API rlcore_status rlcore_file_open_memory(rlcore_context *context, const void *bytes, int64_t size,
                                                 rlcore_file **out);

/** The key of metadata entry number `index`, or NULL past the last. */
RLCORE_API const char *rlcore_file_metadata_key(const rlcore_file *file, int32_t index);

/** A metadata value, which the handle owns, or NULL if there is none. rlcore's files have `rlcore_format` (the format's
 *  version), `kind` ("checkpoint" or "policy"), `algorithm`, `settings` (as JSON), `checksum`, and any
 *  `space_description`. */
RLCORE_API const char *rlcore_file_metadata(const rlcore_file *file, const char *key);

/** The name of array number `index`, in the order of their names, or NULL past the last. */
RLCORE_API const char *rlcore_file_array_name(const rlcore_file *file, int32_t index);

/** Describes an array.
 *
 *  @param type   Receives its safetensors type, such as "F32".
 *  @param shape  Receives [rank] sizes; it needs room for RLCORE_FILE_MAX_RANK. */
RLCORE_API rlcore_status rlcore_file_array_shape(const rlcore_file *file, const char *name, const char **type,
                                                 int32_t *rank, int64_t *shape);

/** Reads an array of type F16, BF16, F32 or F64 into `values` [count]. `count` must be the array's. */
RLCORE_API rlcore_status rlcore_file_read(const rlcore_file *file, const char *name, int64_t count, float *values);

/** Closes a file. */
RLCORE_API void rlcore_file_destroy(rlcore_file *file);

/** Replaces a policy's weights with ones trained elsewhere, in PyTorch's layouts and any type of rlcore_file_read().
 *  A file without a normaliser turns the policy's `normalise_observations` off.
 *
 *  @param names  Pairs of our name and the file's, separated by white space, such as "policy.hidden.0=net.0".
 *                Ours are those of a policy file. A pair names one array, or all whose names start with it and a dot;
 *                the longest match wins. Any other array is looked up under our own name. Can be NULL. */
RLCORE_API rlcore_status rlcore_policy_import(rlcore_policy *policy, const rlcore_file *file, const char *names);

/* ---- Recordings -------------------------------------------------------------------------------------------------- */

/** Demonstrated episodes, kept apart from any agent. It grows as it is filled. An episode that has not ended counts as
 *  truncated at its latest observation. */
typedef struct rlcore_recording rlcore_recording;

/** Creates an empty recording with the spaces in `config`, which can be an agent's, a policy's or a recording's. */
RLCORE_API rlcore_status rlcore_recording_create(rlcore_context *context, const rlcore_config *config,
                                                 rlcore_recording **out);

/** Records as rlcore_agent_demonstrate() teaches, for any slots below 65536. */
RLCORE_API rlcore_status rlcore_recording_demonstrate(rlcore_recording *recording, int32_t count, const int32_t *slots,
                                                      const void *observations, const float *actions);

/** Follows rlcore_recording_demonstrate(), as rlcore_agent_observe() does. */
RLCORE_API rlcore_status rlcore_recording_observe(rlcore_recording *recording, int32_t count, const int32_t *slots,
                                                  const float *rewards, const void *final_observations,
                                                  const uint8_t *ends);

/** Ends the slots' episodes at their latest observations, as when the player hands back. */
RLCORE_API rlcore_status rlcore_recording_reset(rlcore_recording *recording, int32_t count, const int32_t *slots);

/** Adds a whole episode.
 *
 *  @param observations  [steps] rows, and a final one if the episode was truncated.
 *  @param actions       [steps] rows.
 *  @param rewards       [steps].
 *  @param end           RLCORE_END_TERMINATED or RLCORE_END_TRUNCATED. */
RLCORE_API rlcore_status rlcore_recording_add_episode(rlcore_recording *recording, int32_t steps,
                                                      const void *observations, const float *actions,
                                                      const float *rewards, uint8_t end);

/** Adds all the episodes of `other`, which must have the same spaces. */
RLCORE_API rlcore_status rlcore_recording_append(rlcore_recording *recording, const rlcore_recording *other);

/** Reports how many episodes it has, and their steps in all. */
RLCORE_API rlcore_status rlcore_recording_size(const rlcore_recording *recording, int32_t *episodes, int64_t *steps);

/** Reports the steps and the end of episode number `index`. */
RLCORE_API rlcore_status rlcore_recording_episode_size(const rlcore_recording *recording, int32_t index, int32_t *steps,
                                                       uint8_t *end);

/** Copies episode number `index` out, into arrays like those of rlcore_recording_add_episode(). */
RLCORE_API rlcore_status rlcore_recording_read_episode(const rlcore_recording *recording, int32_t index,
                                                       void *observations, float *actions, float *rewards);

/** As rlcore_agent_set_space_description(). Where both have one, an agent or a recording refuses it if they differ. */
RLCORE_API rlcore_status rlcore_recording_set_space_description(rlcore_recording *recording, const char *text);

/** That text, which the recording owns until it changes; "" without one. */
RLCORE_API const char *rlcore_recording_space_description(const rlcore_recording *recording);

/** The recording's spaces, as settings that it owns. NULL for NULL. */
RLCORE_API const rlcore_config *rlcore_recording_config(const rlcore_recording *recording);

/** Reports the size of an observation row and of an action row. */
RLCORE_API rlcore_status rlcore_recording_row_sizes(const rlcore_recording *recording, int32_t *observation_bytes,
                                                    int32_t *action_floats);

/** Saves it as a safetensors file, as rlcore_agent_save() does. To append across runs, load it, go on and save. */
RLCORE_API rlcore_status rlcore_recording_save(const rlcore_recording *recording, const char *path);

/** Saves into `bytes` [capacity], by the rules of rlcore_agent_save_memory(). */
RLCORE_API rlcore_status rlcore_recording_save_memory(const rlcore_recording *recording, void *bytes, int64_t capacity,
                                                      int64_t *size);

/** Loads a recording from a file. */
RLCORE_API rlcore_status rlcore_recording_load(rlcore_context *context, const char *path, rlcore_recording **out);

/** Loads a recording from `bytes` [size]. */
RLCORE_API rlcore_status rlcore_recording_load_memory(rlcore_context *context, const void *bytes, int64_t size,
                                                      rlcore_recording **out);

/** Copies a recording's episodes into an agent's demonstrations. They do not count as steps that it has played.
 *
 *  @return RLCORE_ERROR_ARGUMENT if the spaces differ, or the setting `demonstration_size` leaves too little room. */
RLCORE_API rlcore_status rlcore_agent_add_recording(rlcore_agent *agent, const rlcore_recording *recording);

/** Destroys a recording. */
RLCORE_API void rlcore_recording_destroy(rlcore_recording *recording);

/* ---- Saving during play ------------------------------------------------------------------------------------------ */

/** A checkpoint that is taken in slices while play and learning go on. It holds the agent as it was when the last
 *  slice ended, and allocates about as much memory as the agent. */
typedef struct rlcore_snapshot rlcore_snapshot;

/** Begins a snapshot, which changes nothing in the agent. The agent must exist until the last step, and its context
 *  until the snapshot is destroyed. */
RLCORE_API rlcore_status rlcore_snapshot_create(const rlcore_agent *agent, rlcore_save_flags flags,
                                                rlcore_snapshot **out);

/** Copies for up to `max_microseconds`, or to the end with RLCORE_NO_LIMIT. It counts as a use of the agent.
 *
 *  The last slice takes the networks, optimizers and slots whole, so large ones overrun a small budget. Slices also
 *  grow if play changes more between them than they copy.
 *
 *  @param is_complete  Receives 1 from the last slice on, and 0 before it. */
RLCORE_API rlcore_status rlcore_snapshot_step(rlcore_snapshot *snapshot, int32_t max_microseconds,
                                              int32_t *is_complete);

/** Writes a complete snapshot as rlcore_agent_save() would have. It does not use the agent, so any thread can call it.
 *  After a failure it can be tried again. */
RLCORE_API rlcore_status rlcore_snapshot_save(const rlcore_snapshot *snapshot, const char *path);

/** The same into memory, by the rules of rlcore_agent_save_memory(). */
RLCORE_API rlcore_status rlcore_snapshot_save_memory(const rlcore_snapshot *snapshot, void *bytes, int64_t capacity,
                                                     int64_t *size);

/** Works on any thread, and on a snapshot that is not complete. Giving back a large one takes milliseconds. */
RLCORE_API void rlcore_snapshot_destroy(rlcore_snapshot *snapshot);

/* ---- Settings files ---------------------------------------------------------------------------------------------- */

/* A settings file is one JSON object of keys and values. A value is a number, true or false, an array for a list, or
 * any text that rlcore_config_set() takes. The key "algorithm" holds what rlcore_config_kind() gives, unless it is a
 * setting. Bad syntax (RLCORE_ERROR_FORMAT), an unknown or repeated key and a bad value are refused with their line. */

/** Creates an agent's settings from a file that names its "algorithm", such as the one in a run's folder. */
RLCORE_API rlcore_status rlcore_config_load(rlcore_context *context, const char *path, rlcore_config **out);

/** Sets all the values in a file, or none. */
RLCORE_API rlcore_status rlcore_config_set_file(rlcore_config *config, const char *path);

/** Sets all the values in the text of a file, or none. */
RLCORE_API rlcore_status rlcore_config_set_json(rlcore_config *config, const char *json);

/** Writes every setting to a file, atomically. Reading it gives back exactly the same values. */
RLCORE_API rlcore_status rlcore_config_save(const rlcore_config *config, const char *path);

/** Writes the text of that file into `json` [capacity]. With NULL for `json`, it only reports the size.
 *
 *  @param size  Receives the bytes needed, the final zero included, also when `capacity` is too small. */
RLCORE_API rlcore_status rlcore_config_get_json(const rlcore_config *config, char *json, int32_t capacity,
                                                int32_t *size);

/** A settings file that describes a whole run: keys of your own, and the settings of several configs. Each config's
 *  keys are in a section, as in {"env": "cartpole", "agent": {"gamma": 0.9}}, or stand beside your own. */
typedef struct rlcore_run_file rlcore_run_file;

/** Reads a file and checks its syntax. */
RLCORE_API rlcore_status rlcore_run_file_load(rlcore_context *context, const char *path, rlcore_run_file **out);

/** Claims a key or a section as your own, so that rlcore_run_file_apply() passes over it.
 *
 *  @param value  Receives the value as text, which the handle owns, or NULL if the file has no such key. Pass NULL to
 *                claim a section. */
RLCORE_API rlcore_status rlcore_run_file_take(rlcore_run_file *file, const char *key, const char **value);

/** Tells which line a key outside the sections is on, for your own messages: from 1, or 0 if there is no such key. */
RLCORE_API rlcore_status rlcore_run_file_line(const rlcore_run_file *file, const char *key, int32_t *line);

/** Sets every value that was not taken, or none. A key outside the sections goes to each config that has it.
 *  An "algorithm" that was not taken must be the kind of one of the configs.
 *
 *  @param sections  [count] names, one for each of `configs` [count]. */
RLCORE_API rlcore_status rlcore_run_file_apply(const rlcore_run_file *file, int32_t count, const char *const *sections,
                                               rlcore_config *const *configs);

/** Destroys a run file's handle. */
RLCORE_API void rlcore_run_file_destroy(rlcore_run_file *file);

/** Writes a run file, atomically: `keys` with their `values` [key_count], then each of `configs` in the section that
 *  `sections` [config_count] names. A key whose value is NULL is left out. */
RLCORE_API rlcore_status rlcore_run_file_save(const char *path, int32_t key_count, const char *const *keys,
                                              const char *const *values, int32_t config_count,
                                              const char *const *sections, const rlcore_config *const *configs);

/* ---- Logs -------------------------------------------------------------------------------------------------------- */

/** A folder's metrics.csv, with the columns step, name and value, and its TensorBoard event file. Each write reaches
 *  both files before it returns, so that they can be watched live. One handle at a time can have a folder. */
typedef struct rlcore_log rlcore_log;

/** Starts a log, making the folder and its parents if need be. A folder that has logged values is refused. */
RLCORE_API rlcore_status rlcore_log_create(rlcore_context *context, const char *folder, rlcore_log **out);

/** Continues a folder's log in a new event file, dropping whatever it holds past `step`. If there is none, it starts
 *  one. */
RLCORE_API rlcore_status rlcore_log_resume(rlcore_context *context, const char *folder, int64_t step, rlcore_log **out);

/** Logs values at a step, which must not be below the previous one. Does not allocate.
 *
 *  @param names   [count], each 1 to 127 bytes without control characters. TensorBoard groups them by what precedes
 *                 a slash.
 *  @param values  [count], all finite.
 *  @return RLCORE_ERROR_SYSTEM if a write failed; then neither file keeps any of the values. */
RLCORE_API rlcore_status rlcore_log_write(rlcore_log *log, int64_t step, int32_t count, const char *const *names,
                                          const double *values);

/** Logs all of an agent's finite metrics, at the step that its metric `steps` gives. */
RLCORE_API rlcore_status rlcore_log_agent(rlcore_log *log, const rlcore_agent *agent);

/** Closes a log. */
RLCORE_API void rlcore_log_destroy(rlcore_log *log);

/* ---- Environments ------------------------------------------------------------------------------------------------ */

/** Copies of one environment, built in or your own, that step together. Each copy has its own random stream.
 *  Observation and action rows are those of an agent, and copy i goes with slot i. Stepping does not allocate.
 *
 *  With several players, a copy is a match. Wherever a call or a callback has one observation row, action row or reward
 *  for a copy, it then has one for each seat. Only the actions of the seats that have a move are read. */
typedef struct rlcore_env rlcore_env;

/** The name of built-in environment number `index`, or NULL past the last. */
RLCORE_API const char *rlcore_env_name(int32_t index);

/** One line on built-in environment number `index`, or NULL past the last. */
RLCORE_API const char *rlcore_env_summary(int32_t index);

/** Creates `count` copies (1 to 2^20) of a built-in environment, such as "CartPole-v1". Reset them before stepping. */
RLCORE_API rlcore_status rlcore_env_create(rlcore_context *context, const char *name, int32_t count, uint64_t seed,
                                           rlcore_env **out);

/** Your own environment. Zero the table, then fill in what you have; `create`, `reset` and `step` are required.
 *
 *  A callback returns 0, or any other value to fail the call with RLCORE_ERROR_CALLBACK. It runs in your floating-point
 *  mode. Instances of different handles can be called on different threads at once. */
typedef struct rlcore_env_callbacks {
    int32_t size;       /**< sizeof(rlcore_env_callbacks) */
    int32_t time_limit; /**< Steps after which an episode is truncated, or 0 for no limit. */
    void *user;         /**< Passed to `create` and `destroy`. */
    const char *name;   /**< Up to 255 bytes; NULL means "custom". */
    /** An agent's space settings, such as "observation_shape=4 discrete_actions=2". */
    const char *spaces;

    /** Makes one copy. The other callbacks get it as `instance`. */
    int32_t (*create)(void *user, void **instance);
    void (*destroy)(void *user, void *instance);
    /** Starts an episode and writes its first observation row. Take all of the episode's randomness from `seed`. */
    int32_t (*reset)(void *instance, uint64_t seed, void *observation);
    /** Takes an action row, and writes the next observation row. `reward` and `end` (RLCORE_END_*) start at 0. */
    int32_t (*step)(void *instance, const float *action, void *observation, float *reward, uint8_t *end);

    /** With these three, a saved run resumes mid-episode. `set_state` also writes the state's observation row. */
    int32_t state_size; /**< In doubles, up to 2^20. */
    int32_t (*get_state)(void *instance, double *state);
    int32_t (*set_state)(void *instance, const double *state, void *observation);

    /** With these four, it can be watched. `render` fills [frame_height, frame_width, 3] RGB bytes, top row first. */
    int32_t frame_width, frame_height; /**< Up to 4096 each. */
    int32_t frames_per_second;         /**< Steps in a second of real time, up to 1000. */
    int32_t (*render)(void *instance, uint8_t *rgb);

    int32_t players; /**< Seats in a match, up to 8; 0 means 1. */
    /** Sets `moving[seat]`, which starts at 0, to 1 for each seat that moves next, and at least one. NULL if all always
     *  do. The mask of any other seat can be empty. */
    int32_t (*get_movers)(void *instance, uint8_t *moving);
} rlcore_env_callbacks;

/** Creates `count` copies of your own environment. The table and its text are copied. */
RLCORE_API rlcore_status rlcore_env_create_custom(rlcore_context *context, const rlcore_env_callbacks *callbacks,
                                                  int32_t count, uint64_t seed, rlcore_env **out);

/** Creates fresh copies of the same environment as `env`, with its time limit. They can outlive `env`. */
RLCORE_API rlcore_status rlcore_env_create_like(rlcore_context *context, const rlcore_env *env, int32_t count,
                                                uint64_t seed, rlcore_env **out);

/** The environment's name, which it owns. NULL for NULL. */
RLCORE_API const char *rlcore_env_kind(const rlcore_env *env);

/** A fact about an environment. */
typedef int32_t rlcore_env_property;
#define RLCORE_ENV_COUNT 0             /**< The number of copies. */
#define RLCORE_ENV_TIME_LIMIT 1        /**< In steps, or RLCORE_NO_LIMIT. */
#define RLCORE_ENV_STATE_SIZE 2        /**< Doubles in one copy's state; 0 if it cannot be read and set. */
#define RLCORE_ENV_FRAME_WIDTH 3       /**< In pixels; 0 if it cannot render. */
#define RLCORE_ENV_FRAME_HEIGHT 4      /**< In pixels; 0 if it cannot render. */
#define RLCORE_ENV_FRAMES_PER_SECOND 5 /**< Steps in a second of real time; 0 if it cannot render. */
#define RLCORE_ENV_PLAYERS 6           /**< Seats in a copy; 1 unless it is a match. */

/** Reads one of the facts above. */
RLCORE_API rlcore_status rlcore_env_get(const rlcore_env *env, rlcore_env_property property, int32_t *value);

/** Reports the size of an observation row and of an action row. */
RLCORE_API rlcore_status rlcore_env_row_sizes(const rlcore_env *env, int32_t *observation_bytes,
                                              int32_t *action_floats);

/** Writes the environment's spaces into an agent's settings, with `players` if it has several, but not `slots`. */
RLCORE_API rlcore_status rlcore_env_write_spaces(const rlcore_env *env, rlcore_config *config);

/** Fails, naming the first difference, unless an agent's or a policy's settings have the environment's spaces,
 *  and an agent's its `players`. */
RLCORE_API rlcore_status rlcore_env_check_spaces(const rlcore_env *env, const rlcore_config *config);

/** Truncates episodes after `steps` steps (1 or more), running ones included. RLCORE_NO_LIMIT lifts the limit. */
RLCORE_API rlcore_status rlcore_env_set_time_limit(rlcore_env *env, int32_t steps);

/** Restarts the random streams, so that the next reset plays as a new handle with this seed would. */
RLCORE_API rlcore_status rlcore_env_seed(rlcore_env *env, uint64_t seed);

/** Starts a new episode in every copy.
 *
 *  @param observations  Receives [count] observation rows. */
RLCORE_API rlcore_status rlcore_env_reset(rlcore_env *env, void *observations);

/** The same, and the only reset that an environment with several players takes: it would overrun arrays for one.
 *
 *  @param players  The seats that your arrays have for each copy. It must equal RLCORE_ENV_PLAYERS. */
RLCORE_API rlcore_status rlcore_env_reset_matches(rlcore_env *env, int32_t players, void *observations);

/** Steps every copy. A copy whose episode ends starts its next one at once. Pass `rewards`, `final_observations` and
 *  `ends` to rlcore_agent_observe(), and `observations` to the next rlcore_agent_act().
 *
 *  @param actions             [count] action rows. Continuous values need only be finite.
 *  @param rewards             Receives [count].
 *  @param final_observations  [count] rows, written only with an ended episode's last observation. Can be NULL.
 *  @param ends                Receives [count] RLCORE_END_* values; both flags if it terminated at the time limit.
 *  @param observations        Receives [count] rows; where an episode ended, the first of the next.
 *  @return RLCORE_ERROR_CALLBACK if a callback fails or writes a value that an agent would refuse. The outputs are then
 *          undefined, and RLCORE_ERROR_ORDER follows until the next reset. */
RLCORE_API rlcore_status rlcore_env_step(rlcore_env *env, const float *actions, float *rewards,
                                         void *final_observations, uint8_t *ends, void *observations);

/** Steps only the copies in `indices` [count], or 0 to count - 1 for NULL. Row i of each array is for indices[i].
 *  A match can be named only once. */
RLCORE_API rlcore_status rlcore_env_step_some(rlcore_env *env, int32_t count, const int32_t *indices,
                                              const float *actions, float *rewards, void *final_observations,
                                              uint8_t *ends, void *observations);

/** Tells which seats of copy `index` have a move: `moving` [RLCORE_ENV_PLAYERS] receives 1 for those, else 0. */
RLCORE_API rlcore_status rlcore_env_get_movers(const rlcore_env *env, int32_t index, uint8_t *moving);

/** The name of fixed opponent number `index`, or NULL past the last. Every environment with several players has
 *  "random", and a built-in game has stronger ones after it. See rlcore_policy_evaluate(). */
RLCORE_API const char *rlcore_env_opponent_name(const rlcore_env *env, int32_t index);

/** Reads the state of copy `index` into `state` [RLCORE_ENV_STATE_SIZE]. */
RLCORE_API rlcore_status rlcore_env_get_state(const rlcore_env *env, int32_t index, double *state);

/** Puts the running episode of copy `index` in `state`. Its steps so far still count towards the time limit.
 *
 *  @param observation  Receives the state's observation row. Can be NULL. */
RLCORE_API rlcore_status rlcore_env_set_state(rlcore_env *env, int32_t index, const double *state, void *observation);

/** Draws copy `index` into `rgb` [RLCORE_ENV_FRAME_HEIGHT, RLCORE_ENV_FRAME_WIDTH, 3], top row first. A built-in
 *  game goes on showing how a match ended until the next one's first move. */
RLCORE_API rlcore_status rlcore_env_render(const rlcore_env *env, int32_t index, uint8_t *rgb);

/** Destroys the copies. */
RLCORE_API void rlcore_env_destroy(rlcore_env *env);

/* ---- The ready-made loop ----------------------------------------------------------------------------------------- */

/** An agent, its environments, and the loop that trains it: it evaluates, keeps the best policy, stops at a mark or a
 *  limit, and can write a folder that resumes. Evaluation, logs and checkpoints never change what the agent learns. */
typedef struct rlcore_trainer rlcore_trainer;

/** Creates a trainer's settings, at their defaults. None of their keys is also an agent's. */
RLCORE_API rlcore_status rlcore_trainer_config_create(rlcore_context *context, rlcore_config **out);

/** Creates a trainer, with one copy of the environment for each of the agent's slots, or each of its matches.
 *
 *  If the agent's `actors` is above 0, the first run gives each actor that many copies. Each also gets a thread,
 *  unless `actor_mode` is `turns`.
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

/** Carries messages between a trainer's agent and its remote actors. It is called whenever every update that is due has
 *  run, so there is room for one message from each actor. Unpack some steps, or return after waiting about 20 ms for
 *  them, and leave learning to the trainer. Return 0, or any other value to fail the run with RLCORE_ERROR_CALLBACK. */
typedef int32_t (*rlcore_exchange)(void *user, rlcore_agent *learner);

/** Runs as rlcore_trainer_run() does, but remote actors do all the playing. The agent's `actors` must be above 0.
 *
 *  @param user  Passed to both callbacks. */
RLCORE_API rlcore_status rlcore_trainer_run_remote(rlcore_trainer *trainer, rlcore_exchange exchange,
                                                   rlcore_progress progress, void *user);

/** What ended the latest run: "mark", "steps", "updates", "episodes", "seconds" or "cancelled". NULL if nothing has. */
RLCORE_API const char *rlcore_trainer_outcome(const rlcore_trainer *trainer);

/** The policy that the latest run handed back, which the trainer owns until it runs again. NULL without an outcome. */
RLCORE_API const rlcore_policy *rlcore_trainer_policy(const rlcore_trainer *trainer);

/** Reads a metric, such as `steps`, `train_return`, `eval_return` or `reached`. Each is 0 until it has a value. */
RLCORE_API rlcore_status rlcore_trainer_metric(const rlcore_trainer *trainer, const char *name, double *value);

/** The name of this trainer's metric number `index`, or NULL past the last. */
RLCORE_API const char *rlcore_trainer_metric_name(const rlcore_trainer *trainer, int32_t index);

/** The trainer's agent. Read it, change its settings or give it a policy or a recording, but leave acting and learning
 * to the trainer. NULL for NULL. */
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
 *  With several players, the policy has seat i % players in episode i. The other seats go to fixed opponent number
 *  i / players, counted round and round those of rlcore_env_opponent_name().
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

/* ---- Tensors and the tape ---------------------------------------------------------------------------------------- */

/** A matrix of floats, whose rows are samples. It has at most 2^28 rows or columns, and INT32_MAX values. */
typedef struct rlcore_tensor rlcore_tensor;

/** Creates a tensor of zeros that lives outside any tape. A `trainable` one collects a gradient. */
RLCORE_API rlcore_status rlcore_tensor_create(rlcore_context *context, int32_t rows, int32_t columns, int32_t trainable,
                                              rlcore_tensor **out);

/** Tells a tensor's shape. `rows` or `columns` can be NULL. */
RLCORE_API rlcore_status rlcore_tensor_shape(const rlcore_tensor *tensor, int32_t *rows, int32_t *columns);

/** Sets a tensor that you created to `count` = rows x columns finite values. */
RLCORE_API rlcore_status rlcore_tensor_write(rlcore_tensor *tensor, int32_t count, const float *values);

/** Copies out the `count` = rows x columns values of any tensor. */
RLCORE_API rlcore_status rlcore_tensor_read(const rlcore_tensor *tensor, int32_t count, float *values);

/** Copies out a trainable tensor's gradient: the sum of the backward passes since an optimizer last cleared it. */
RLCORE_API rlcore_status rlcore_tensor_read_gradient(const rlcore_tensor *tensor, int32_t count, float *values);

/** Destroys a tensor that you created. It does nothing to an op's result, which belongs to its tape. */
RLCORE_API void rlcore_tensor_destroy(rlcore_tensor *tensor);

/** Computes ops as they are called and records them, so that gradients can flow back.
 *
 *  An op returns a tensor that the tape owns until its next reset, or NULL on failure. Its arguments are results from
 *  the same tape, or tensors that you created, which must stay alive and unchanged until the backward pass. The tape
 *  keeps its first failure and later ops do nothing, so a loss is checked once, by rlcore_tape_backward() or
 *  rlcore_tape_status(). */
typedef struct rlcore_tape rlcore_tape;

/** Creates a tape. Ops allocate as its recording grows, and reuse that memory after a reset. */
RLCORE_API rlcore_status rlcore_tape_create(rlcore_context *context, rlcore_tape **out);

/** Starts a new recording and forgets any failure. Every tensor that the tape has returned becomes invalid. */
RLCORE_API rlcore_status rlcore_tape_reset(rlcore_tape *tape);

/** The status of the first op that failed since the last reset; its reason is put back in rlcore_last_error(). */
RLCORE_API rlcore_status rlcore_tape_status(const rlcore_tape *tape);

/** Adds the gradient of a [1, 1] `loss` to every trainable tensor that it depends on. Does not allocate.
 *
 *  @return The first failed op's status; RLCORE_ERROR_NUMERIC if the loss is not finite; RLCORE_ERROR_ORDER for a
 *          second pass over one recording. */
RLCORE_API rlcore_status rlcore_tape_backward(rlcore_tape *tape, rlcore_tensor *loss);

/** Destroys a tape and the tensors that it has returned. */
RLCORE_API void rlcore_tape_destroy(rlcore_tape *tape);

/** A constant: a copy of `values` [rows, columns], all finite. */
RLCORE_API rlcore_tensor *rlcore_op_input(rlcore_tape *tape, int32_t rows, int32_t columns, const float *values);

/** A copy of `x` that passes no gradient back. */
RLCORE_API rlcore_tensor *rlcore_op_detach(rlcore_tape *tape, rlcore_tensor *x);

/** [rows, out]: `x` [rows, in] times the transpose of `weight` [out, in], plus `bias` [1, out]. */
RLCORE_API rlcore_tensor *rlcore_op_linear(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *weight,
                                           rlcore_tensor *bias);

/** (x - mean) / sqrt(variance + eps) * weight + bias along each row. `weight` and `bias` are [1, columns]; eps > 0. */
RLCORE_API rlcore_tensor *rlcore_op_layer_norm(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *weight,
                                               rlcore_tensor *bias, float eps);

/** max(x, 0) of each element. Its slope at 0 is 0. */
RLCORE_API rlcore_tensor *rlcore_op_relu(rlcore_tape *tape, rlcore_tensor *x);

/** Each element where it is positive, else `slope` times it. */
RLCORE_API rlcore_tensor *rlcore_op_leaky_relu(rlcore_tape *tape, rlcore_tensor *x, float slope);

/** tanh(x) of each element. */
RLCORE_API rlcore_tensor *rlcore_op_tanh(rlcore_tape *tape, rlcore_tensor *x);

/** 1 / (1 + exp(-x)) of each element. */
RLCORE_API rlcore_tensor *rlcore_op_sigmoid(rlcore_tape *tape, rlcore_tensor *x);

/** exp(x) of each element; exactly 0 below -87. */
RLCORE_API rlcore_tensor *rlcore_op_exp(rlcore_tape *tape, rlcore_tensor *x);

/** x * x of each element. */
RLCORE_API rlcore_tensor *rlcore_op_square(rlcore_tape *tape, rlcore_tensor *x);

/** Each element's Huber loss: x^2 / 2 within `delta` of zero, delta (|x| - delta / 2) beyond. */
RLCORE_API rlcore_tensor *rlcore_op_huber(rlcore_tape *tape, rlcore_tensor *x, float delta);

/** scale * x + shift of each element. */
RLCORE_API rlcore_tensor *rlcore_op_affine(rlcore_tape *tape, rlcore_tensor *x, float scale, float shift);

/** Each element held from `low` to `high`, which can be -INFINITY and INFINITY. One that moves has no gradient. */
RLCORE_API rlcore_tensor *rlcore_op_clamp(rlcore_tape *tape, rlcore_tensor *x, float low, float high);

/** a + b of each element. `b` has the shape of `a`, or one row, one column or both, which are repeated. */
RLCORE_API rlcore_tensor *rlcore_op_add(rlcore_tape *tape, rlcore_tensor *a, rlcore_tensor *b);

/** a - b of each element, with shapes as for rlcore_op_add(). */
RLCORE_API rlcore_tensor *rlcore_op_subtract(rlcore_tape *tape, rlcore_tensor *a, rlcore_tensor *b);

/** a * b of each element, with shapes as for rlcore_op_add(). */
RLCORE_API rlcore_tensor *rlcore_op_multiply(rlcore_tape *tape, rlcore_tensor *a, rlcore_tensor *b);

/** min(a, b) of each element, with shapes as for rlcore_op_add(). A tie sends the gradient to `a`. */
RLCORE_API rlcore_tensor *rlcore_op_minimum(rlcore_tape *tape, rlcore_tensor *a, rlcore_tensor *b);

/** [1, 1]: the sum of all elements. */
RLCORE_API rlcore_tensor *rlcore_op_sum(rlcore_tape *tape, rlcore_tensor *x);

/** [1, 1]: the mean of all elements. */
RLCORE_API rlcore_tensor *rlcore_op_mean(rlcore_tape *tape, rlcore_tensor *x);

/** [rows, 1]: the sum of each row. */
RLCORE_API rlcore_tensor *rlcore_op_row_sum(rlcore_tape *tape, rlcore_tensor *x);

/** [rows, 1]: the column of each row's first maximum, among at most 2^24. It has no gradient. */
RLCORE_API rlcore_tensor *rlcore_op_row_argmax(rlcore_tape *tape, rlcore_tensor *x);

/** [rows, 1]: x[row, index[row]], where `index` [rows, 1] holds whole numbers below the number of columns. */
RLCORE_API rlcore_tensor *rlcore_op_gather(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *index);

/** The columns of `a`, then those of `b`, which has as many rows. */
RLCORE_API rlcore_tensor *rlcore_op_concat(rlcore_tape *tape, rlcore_tensor *a, rlcore_tensor *b);

/** Columns `first` to first + count - 1; `x` itself if that is all of them. */
RLCORE_API rlcore_tensor *rlcore_op_columns(rlcore_tape *tape, rlcore_tensor *x, int32_t first, int32_t count);

/** `x` where `mask` is not zero; elsewhere -1e30, which is never a maximum and has probability 0 unless the whole row
 *  is masked. Shapes are as for rlcore_op_add(). */
RLCORE_API rlcore_tensor *rlcore_op_mask(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *mask);

/** Each row of logits as probabilities. */
RLCORE_API rlcore_tensor *rlcore_op_softmax(rlcore_tape *tape, rlcore_tensor *x);

/** Each row of logits as log-probabilities. */
RLCORE_API rlcore_tensor *rlcore_op_log_softmax(rlcore_tape *tape, rlcore_tensor *x);

/** [rows, 1]: the entropy of each row of log-probabilities. */
RLCORE_API rlcore_tensor *rlcore_op_categorical_entropy(rlcore_tape *tape, rlcore_tensor *log_probabilities);

/** [rows, 1]: the log-density of `action`, summed over columns. `log_std` has the shape of `mean`, or one row. */
RLCORE_API rlcore_tensor *rlcore_op_gaussian_log_prob(rlcore_tape *tape, rlcore_tensor *mean, rlcore_tensor *log_std,
                                                      rlcore_tensor *action);

/** [rows of log_std, 1]: a Gaussian's entropy, summed over columns. */
RLCORE_API rlcore_tensor *rlcore_op_gaussian_entropy(rlcore_tape *tape, rlcore_tensor *log_std);

/** [rows, 1]: the log-density of tanh(u), for u = mean + exp(log_std) * noise. Exact where tanh saturates. `log_std`
 *  has the shape of `u`, or one row. */
RLCORE_API rlcore_tensor *rlcore_op_squashed_log_prob(rlcore_tape *tape, rlcore_tensor *u, rlcore_tensor *log_std,
                                                      rlcore_tensor *noise);

/* ---- Ops for images and memory ----------------------------------------------------------------------------------- */

/* These ops take one image per row, channels last: [height, width, channels]. */

/** How a window treats an image's edge. */
typedef int32_t rlcore_padding;
#define RLCORE_PADDING_VALID 0 /**< It stays inside: a side becomes (side - kernel) / stride + 1. */
#define RLCORE_PADDING_SAME 1  /**< A side becomes side / stride, rounded up. Odd padding has more at the far end. */

/** Reorders each row from [channels, pixels] to [pixels, channels]. */
RLCORE_API rlcore_tensor *rlcore_op_channels_last(rlcore_tape *tape, rlcore_tensor *x, int32_t channels);

/** Reorders each row from [pixels, channels] to [channels, pixels]. */
RLCORE_API rlcore_tensor *rlcore_op_channels_first(rlcore_tape *tape, rlcore_tensor *x, int32_t channels);

/** Convolves each image with square filters, without flipping them. `kernel` and `stride` are from 1 to 64.
 *
 *  @param weight  [kernel x kernel x channels, filters], with the rows in that order.
 *  @param bias    [1, filters]. */
RLCORE_API rlcore_tensor *rlcore_op_convolve(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *weight,
                                             rlcore_tensor *bias, int32_t height, int32_t width, int32_t kernel,
                                             int32_t stride, rlcore_padding padding);

/** Each channel's maximum in each square window. Padding never wins, and a tie goes to the first in row-major order. */
RLCORE_API rlcore_tensor *rlcore_op_max_pool(rlcore_tape *tape, rlcore_tensor *x, int32_t height, int32_t width,
                                             int32_t kernel, int32_t stride, rlcore_padding padding);

/** [rows, 2 x size]: an LSTM's h, then its c, after each row. The rows are sequences back to back, each in time order.
 *
 *  @param gates    [rows, 4 x size]: the inputs' part of the gates i, f, g and o, as from rlcore_op_linear().
 *  @param weight   [size, 4 x size]: what h adds to the gates.
 *  @param memory   [sequences, 2 x size]: h and c before each sequence's first row.
 *  @param lengths  [sequences] row counts that add up to `rows`, or NULL if each row is a sequence.
 *  @param resets   [rows], or NULL. Non-zero marks an episode's first row: h and c are zeroed before it. */
RLCORE_API rlcore_tensor *rlcore_op_lstm(rlcore_tape *tape, rlcore_tensor *gates, rlcore_tensor *weight,
                                         rlcore_tensor *memory, const int32_t *lengths, const uint8_t *resets);

/* ---- Networks ---------------------------------------------------------------------------------------------------- */

/** An optional image torso, dense layers, an optional LSTM, and a linear output layer.
 *
 *  An input row holds the values of `input_shape` (an image's channels first), then `extra_features` floats. The
 *  forward functions are ops: the tape owns their result, and keeps their failure. */
typedef struct rlcore_network rlcore_network;

/** Creates a network's settings, at their defaults. Set at least `input_shape` and `outputs`. */
RLCORE_API rlcore_status rlcore_network_config_create(rlcore_context *context, rlcore_config **out);

/** Creates a network, with weights drawn from its `seed`. */
RLCORE_API rlcore_status rlcore_network_create(rlcore_context *context, const rlcore_config *config,
                                               rlcore_network **out);

/** [rows, outputs]: the network's outputs for the input rows `x`. An LSTM takes each row as an episode's first. */
RLCORE_API rlcore_tensor *rlcore_network_forward(rlcore_network *network, rlcore_tape *tape, rlcore_tensor *x);

/** As rlcore_network_forward(), but gradients flow only to `x`, as through a critic when its actor trains. */
RLCORE_API rlcore_tensor *rlcore_network_forward_frozen(rlcore_network *network, rlcore_tape *tape, rlcore_tensor *x);

/** As rlcore_network_forward(), for a network with an LSTM. `memory` and `lengths` are those of rlcore_op_lstm().
 *
 *  @param memory_after  Receives the tape's tensor [rows, 2 x lstm_size] of h and c after each row. Can be NULL. */
RLCORE_API rlcore_tensor *rlcore_network_forward_sequences(rlcore_network *network, rlcore_tape *tape, rlcore_tensor *x,
                                                           rlcore_tensor *memory, const int32_t *lengths,
                                                           rlcore_tensor **memory_after);

/** Moves `target` the fraction `tau` of the way to `source`, a network of the same shape. 1 copies exactly. */
RLCORE_API rlcore_status rlcore_network_blend(rlcore_network *target, const rlcore_network *source, float tau);

/** The name of parameter number `index`, such as "hidden.0.weight", or NULL past the last. */
RLCORE_API const char *rlcore_network_parameter_name(const rlcore_network *network, int32_t index);

/** Reports a parameter's shape, which is PyTorch's, and its number of values.
 *
 *  @param shape  Receives [4] sizes, with 0 for the axes that it does not have. Can be NULL. */
RLCORE_API rlcore_status rlcore_network_parameter_shape(const rlcore_network *network, const char *name, int32_t *shape,
                                                        int32_t *count);

/** Copies all `count` values of a parameter out. */
RLCORE_API rlcore_status rlcore_network_read(const rlcore_network *network, const char *name, int32_t count,
                                             float *values);

/** Copies out the gradient that a parameter has collected since the last optimizer step. */
RLCORE_API rlcore_status rlcore_network_read_gradient(const rlcore_network *network, const char *name, int32_t count,
                                                      float *values);

/** Replaces all `count` values of a parameter with finite ones. */
RLCORE_API rlcore_status rlcore_network_write(rlcore_network *network, const char *name, int32_t count,
                                              const float *values);

/** Destroys a network. */
RLCORE_API void rlcore_network_destroy(rlcore_network *network);

/* ---- Optimizers -------------------------------------------------------------------------------------------------- */

/** Adam, AdamW, SGD or RMSprop over any networks and tensors, which must exist whenever it is used. */
typedef struct rlcore_optimizer rlcore_optimizer;

/** Creates an optimizer's settings, at their defaults. */
RLCORE_API rlcore_status rlcore_optimizer_config_create(rlcore_context *context, rlcore_config **out);

/** Creates an optimizer with nothing to move yet. */
RLCORE_API rlcore_status rlcore_optimizer_create(rlcore_context *context, const rlcore_config *config,
                                                 rlcore_optimizer **out);

/** Adds the weights of a trainable network. @return RLCORE_ERROR_ORDER after the first step. */
RLCORE_API rlcore_status rlcore_optimizer_add_network(rlcore_optimizer *optimizer, rlcore_network *network);

/** Adds a trainable tensor from rlcore_tensor_create(). @return RLCORE_ERROR_ORDER after the first step. */
RLCORE_API rlcore_status rlcore_optimizer_add_tensor(rlcore_optimizer *optimizer, rlcore_tensor *tensor);

/** Clips the collected gradients, moves the weights by them, and clears them. Does not allocate.
 *
 *  @param gradient_norm  Receives the norm of all gradients before clipping. Can be NULL.
 *  @return RLCORE_ERROR_NUMERIC if that norm is not finite or is past 1e19. The gradients are then cleared, and no
 *          weight moves. */
RLCORE_API rlcore_status rlcore_optimizer_step(rlcore_optimizer *optimizer, double *gradient_norm);

/** Clears the collected gradients without a step. */
RLCORE_API rlcore_status rlcore_optimizer_clear(rlcore_optimizer *optimizer);

/** Changes `learning_rate`, `max_gradient_norm` or `weight_decay`. */
RLCORE_API rlcore_status rlcore_optimizer_set(rlcore_optimizer *optimizer, const char *key, const char *value);

/** Changes `learning_rate` to a number, such as a schedule's. */
RLCORE_API rlcore_status rlcore_optimizer_set_learning_rate(rlcore_optimizer *optimizer, double learning_rate);

/** Destroys an optimizer. */
RLCORE_API void rlcore_optimizer_destroy(rlcore_optimizer *optimizer);

/** A value that goes from `start` to `end` in a straight line over `duration`, and then stays. */
RLCORE_API rlcore_status rlcore_schedule_linear(double start, double end, int64_t elapsed, int64_t duration,
                                                double *value);

/** `start`, multiplied by `decay` (0 to 1) after each whole `duration`, and never below `end`. */
RLCORE_API rlcore_status rlcore_schedule_exponential(double start, double end, double decay, int64_t elapsed,
                                                     int64_t duration, double *value);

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
 *  @param ratios  Each action's probability now, divided by its probability when it was taken. */
RLCORE_API rlcore_status rlcore_vtrace(int32_t count, const float *rewards, const uint8_t *ends, const float *values,
                                       const float *next_values, const float *ratios, float gamma, float lambda,
                                       float clip_rho, float clip_pg_rho, float *targets, float *advantages);

#ifdef __cplusplus
}
#endif

#endif
