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
 *  version), `kind` ("checkpoint" or "policy"), `algorithm`, `settings` (as JSON) and `checksum`. */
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
 *
 *  @param names  Pairs of our name and the file's, separated by white space, such as "policy.hidden.0=net.0".
 *                Ours are those of a policy file. A pair names one array, or all whose names start with it and a dot;
 *                the longest match wins. Any other array is looked up under our own name. Can be NULL. */
RLCORE_API rlcore_status rlcore_policy_import(rlcore_policy *policy, const rlcore_file *file, const char *names);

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

/** Continues a folder's log, dropping whatever it holds past `step`. If there is none, it starts one. */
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
