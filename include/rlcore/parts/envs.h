/* ---- Environments ------------------------------------------------------------------------------------------------ */

/** Copies of one environment, built in or your own, that step together. Each copy has its own random stream.
 *  Observation and action rows are those of an agent, and copy i goes with slot i. Stepping does not allocate. */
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

/** Reads one of the facts above. */
RLCORE_API rlcore_status rlcore_env_get(const rlcore_env *env, rlcore_env_property property, int32_t *value);

/** Reports the size of an observation row and of an action row. */
RLCORE_API rlcore_status rlcore_env_row_sizes(const rlcore_env *env, int32_t *observation_bytes,
                                              int32_t *action_floats);

/** Writes the environment's spaces into an agent's settings. It leaves `slots` to you. */
RLCORE_API rlcore_status rlcore_env_write_spaces(const rlcore_env *env, rlcore_config *config);

/** Fails, naming the first difference, unless an agent's or a policy's settings have the environment's spaces. */
RLCORE_API rlcore_status rlcore_env_check_spaces(const rlcore_env *env, const rlcore_config *config);

/** Truncates episodes after `steps` steps (1 or more), running ones included. RLCORE_NO_LIMIT lifts the limit. */
RLCORE_API rlcore_status rlcore_env_set_time_limit(rlcore_env *env, int32_t steps);

/** Restarts the random streams, so that the next reset plays as a new handle with this seed would. */
RLCORE_API rlcore_status rlcore_env_seed(rlcore_env *env, uint64_t seed);

/** Starts a new episode in every copy.
 *
 *  @param observations  Receives [count] observation rows. */
RLCORE_API rlcore_status rlcore_env_reset(rlcore_env *env, void *observations);

/** Steps every copy. A copy whose episode ends starts its next one at once. Pass `rewards`, `final_observations` and
 *  `ends` to rlcore_agent_observe(), and `observations` to the next rlcore_agent_act().
 *
 *  @param actions             [count] action rows. Continuous values need only be finite.
 *  @param rewards             Receives [count].
 *  @param final_observations  [count] rows, written only where an episode ended, with its last observation. Can be
 * NULL.
 *  @param ends                Receives [count] RLCORE_END_* values; both flags if it terminated at the time limit.
 *  @param observations        Receives [count] rows; where an episode ended, the first of the next.
 *  @return RLCORE_ERROR_CALLBACK if a callback fails or writes a value that an agent would refuse. The outputs are then
 *          undefined, and RLCORE_ERROR_ORDER follows until the next reset. */
RLCORE_API rlcore_status rlcore_env_step(rlcore_env *env, const float *actions, float *rewards,
                                         void *final_observations, uint8_t *ends, void *observations);

/** Steps only the copies in `indices` [count], or 0 to count - 1 for NULL. Row i of each array is for indices[i]. */
RLCORE_API rlcore_status rlcore_env_step_some(rlcore_env *env, int32_t count, const int32_t *indices,
                                              const float *actions, float *rewards, void *final_observations,
                                              uint8_t *ends, void *observations);

/** Reads the state of copy `index` into `state` [RLCORE_ENV_STATE_SIZE]. */
RLCORE_API rlcore_status rlcore_env_get_state(const rlcore_env *env, int32_t index, double *state);

/** Puts the running episode of copy `index` in `state`. Its steps so far still count towards the time limit.
 *
 *  @param observation  Receives the state's observation row. Can be NULL. */
RLCORE_API rlcore_status rlcore_env_set_state(rlcore_env *env, int32_t index, const double *state, void *observation);

/** Draws copy `index` into `rgb` [RLCORE_ENV_FRAME_HEIGHT, RLCORE_ENV_FRAME_WIDTH, 3], top row first. */
RLCORE_API rlcore_status rlcore_env_render(const rlcore_env *env, int32_t index, uint8_t *rgb);

/** Destroys the copies. */
RLCORE_API void rlcore_env_destroy(rlcore_env *env);
