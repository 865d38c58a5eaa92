-- Every declaration of rlcore.h. Written by `python3 -m bindings.generate`: do not edit.
-- luacheck: no max line length
local ffi = require("ffi")

ffi.cdef([[
typedef int32_t rlcore_status;
typedef int32_t rlcore_setting_field;
typedef int32_t rlcore_save_flags;
typedef int32_t rlcore_env_property;
typedef int32_t rlcore_padding;
typedef struct rlcore_context rlcore_context;
typedef struct rlcore_config rlcore_config;
typedef struct rlcore_agent rlcore_agent;
typedef struct rlcore_policy rlcore_policy;
typedef struct rlcore_file rlcore_file;
typedef struct rlcore_recording rlcore_recording;
typedef struct rlcore_snapshot rlcore_snapshot;
typedef struct rlcore_run_file rlcore_run_file;
typedef struct rlcore_log rlcore_log;
typedef struct rlcore_env rlcore_env;
typedef struct rlcore_trainer rlcore_trainer;
typedef struct rlcore_tensor rlcore_tensor;
typedef struct rlcore_tape rlcore_tape;
typedef struct rlcore_network rlcore_network;
typedef struct rlcore_optimizer rlcore_optimizer;
typedef struct rlcore_random rlcore_random;
typedef struct rlcore_replay rlcore_replay;
typedef struct rlcore_rollout rlcore_rollout;
typedef void (*rlcore_enqueue_run)(void *argument);
typedef int32_t (*rlcore_progress)(void *user, const rlcore_trainer *trainer);
typedef int32_t (*rlcore_exchange)(void *user, rlcore_agent *learner);
typedef struct rlcore_allocator {
    int32_t size;
    void *user;
    void *(*allocate)(void *user, int64_t bytes, int32_t alignment);
    void (*release)(void *user, void *block, int64_t bytes);
} rlcore_allocator;
typedef struct rlcore_job_system {
    int32_t size;
    void *user;
    void *(*enqueue)(void *user, rlcore_enqueue_run run, void *argument);
    void (*wait)(void *user, void *ticket);
} rlcore_job_system;
typedef struct rlcore_env_callbacks {
    int32_t size;
    int32_t time_limit;
    void *user;
    const char *name;
    const char *spaces;
    int32_t (*create)(void *user, void **instance);
    void (*destroy)(void *user, void *instance);
    int32_t (*reset)(void *instance, uint64_t seed, void *observation);
    int32_t (*step)(void *instance, const float *action, void *observation, float *reward, uint8_t *end);
    int32_t state_size;
    int32_t (*get_state)(void *instance, double *state);
    int32_t (*set_state)(void *instance, const double *state, void *observation);
    int32_t frame_width;
    int32_t frame_height;
    int32_t frames_per_second;
    int32_t (*render)(void *instance, uint8_t *rgb);
    int32_t players;
    int32_t (*get_movers)(void *instance, uint8_t *moving);
} rlcore_env_callbacks;
const char *rlcore_last_error(void);
const char *rlcore_version(void);
rlcore_status rlcore_context_create(const rlcore_allocator *allocator, rlcore_context **out);
rlcore_status rlcore_context_set(rlcore_context *context, const char *key, const char *value);
rlcore_status rlcore_context_set_job_system(rlcore_context *context, const rlcore_job_system *jobs);
rlcore_status rlcore_context_kernels(const rlcore_context *context, const char **name);
void rlcore_context_destroy(rlcore_context *context);
const char *rlcore_algorithm_name(int32_t index);
const char *rlcore_algorithm_summary(int32_t index);
rlcore_status rlcore_config_create(rlcore_context *context, const char *algorithm, rlcore_config **out);
rlcore_status rlcore_config_copy(rlcore_context *context, const rlcore_config *config, rlcore_config **out);
rlcore_status rlcore_config_set(rlcore_config *config, const char *key, const char *value);
rlcore_status rlcore_config_set_many(rlcore_config *config, const char *pairs);
rlcore_status rlcore_config_get(const rlcore_config *config, const char *key, char *text, int32_t capacity);
rlcore_status rlcore_config_get_number(const rlcore_config *config, const char *key, double *value);
const char *rlcore_config_kind(const rlcore_config *config);
const char *rlcore_config_key(const rlcore_config *config, int32_t index);
rlcore_status rlcore_config_describe(const rlcore_config *config, const char *key, rlcore_setting_field field, char *text, int32_t capacity);
void rlcore_config_destroy(rlcore_config *config);
rlcore_status rlcore_agent_create(rlcore_context *context, const rlcore_config *config, rlcore_agent **out);
rlcore_status rlcore_agent_bytes_needed(rlcore_context *context, const rlcore_config *config, int64_t *bytes);
rlcore_status rlcore_agent_act(rlcore_agent *agent, int32_t count, const int32_t *slots, const void *observations, float *actions);
rlcore_status rlcore_agent_override(rlcore_agent *agent, int32_t count, const int32_t *slots, const float *actions);
rlcore_status rlcore_agent_demonstrate(rlcore_agent *agent, int32_t count, const int32_t *slots, const void *observations, const float *actions);
rlcore_status rlcore_agent_observe(rlcore_agent *agent, int32_t count, const int32_t *slots, const float *rewards, const void *final_observations, const uint8_t *ends);
rlcore_status rlcore_agent_observe_matches(rlcore_agent *agent, int32_t count, const int32_t *matches, const float *rewards, const void *final_observations, const uint8_t *ends);
rlcore_status rlcore_agent_learn(rlcore_agent *agent, int32_t max_updates, int32_t max_microseconds, int32_t *updates_run);
rlcore_status rlcore_agent_reset(rlcore_agent *agent, int32_t count, const int32_t *slots);
rlcore_status rlcore_agent_metric(const rlcore_agent *agent, const char *name, double *value);
const char *rlcore_agent_metric_name(const rlcore_agent *agent, int32_t index);
const char *rlcore_agent_advice(rlcore_agent *agent, int32_t index);
const rlcore_config *rlcore_agent_config(const rlcore_agent *agent);
const char *rlcore_agent_device(const rlcore_agent *agent);
rlcore_status rlcore_agent_set(rlcore_agent *agent, const char *key, const char *value);
rlcore_status rlcore_agent_set_space_description(rlcore_agent *agent, const char *text);
const char *rlcore_agent_space_description(const rlcore_agent *agent);
rlcore_status rlcore_agent_row_sizes(const rlcore_agent *agent, int32_t *observation_bytes, int32_t *action_floats);
rlcore_status rlcore_agent_values(rlcore_agent *agent, int32_t count, const void *observations, float *values);
rlcore_status rlcore_agent_weights_hash(const rlcore_agent *agent, uint64_t *hash);
rlcore_status rlcore_agent_transfer(rlcore_agent *agent, const rlcore_agent *source, const int32_t *observation_map, const int32_t *action_map);
rlcore_status rlcore_agent_create_actor(rlcore_agent *learner, rlcore_agent **out);
void rlcore_agent_destroy(rlcore_agent *agent);
rlcore_status rlcore_agent_create_remote_actor(rlcore_context *context, const rlcore_config *config, int32_t number, const void *bytes, int64_t size, rlcore_agent **out);
rlcore_status rlcore_agent_message_sizes(const rlcore_agent *agent, int64_t *weights_bytes, int64_t *steps_bytes);
rlcore_status rlcore_agent_pack_weights(const rlcore_agent *learner, void *bytes, int64_t capacity, int64_t *size);
rlcore_status rlcore_agent_unpack_weights(rlcore_agent *actor, const void *bytes, int64_t size);
rlcore_status rlcore_agent_pack_steps(rlcore_agent *actor, void *bytes, int64_t capacity, int64_t *size);
rlcore_status rlcore_agent_unpack_steps(rlcore_agent *learner, const void *bytes, int64_t size);
rlcore_status rlcore_policy_create(rlcore_context *context, const rlcore_agent *agent, rlcore_policy **out);
rlcore_status rlcore_policy_create_from_pool(rlcore_context *context, const rlcore_agent *agent, int32_t index, rlcore_policy **out);
rlcore_status rlcore_policy_copy(rlcore_context *context, const rlcore_policy *policy, rlcore_policy **out);
rlcore_status rlcore_policy_act(rlcore_policy *policy, int32_t count, const int32_t *slots, const void *observations, float *actions);
rlcore_status rlcore_policy_act_with_scores(rlcore_policy *policy, int32_t count, const int32_t *slots, const void *observations, float *actions, float *scores);
rlcore_status rlcore_policy_score_size(const rlcore_policy *policy, int32_t *score_floats);
rlcore_status rlcore_policy_reset(rlcore_policy *policy, int32_t count, const int32_t *slots);
const rlcore_config *rlcore_policy_config(const rlcore_policy *policy);
rlcore_status rlcore_policy_set(rlcore_policy *policy, const char *key, const char *value);
rlcore_status rlcore_policy_config_create(rlcore_context *context, rlcore_config **out);
rlcore_status rlcore_policy_set_space_description(rlcore_policy *policy, const char *text);
const char *rlcore_policy_space_description(const rlcore_policy *policy);
rlcore_status rlcore_policy_row_sizes(const rlcore_policy *policy, int32_t *observation_bytes, int32_t *action_floats);
rlcore_status rlcore_policy_weights_hash(const rlcore_policy *policy, uint64_t *hash);
rlcore_status rlcore_agent_adopt_policy(rlcore_agent *agent, const rlcore_policy *policy);
void rlcore_policy_destroy(rlcore_policy *policy);
rlcore_status rlcore_agent_save(const rlcore_agent *agent, const char *path);
rlcore_status rlcore_agent_save_with(const rlcore_agent *agent, rlcore_save_flags flags, const char *path);
rlcore_status rlcore_agent_save_memory(const rlcore_agent *agent, rlcore_save_flags flags, void *bytes, int64_t capacity, int64_t *size);
rlcore_status rlcore_agent_load(rlcore_context *context, const char *path, rlcore_agent **out);
rlcore_status rlcore_agent_load_memory(rlcore_context *context, const void *bytes, int64_t size, rlcore_agent **out);
rlcore_status rlcore_policy_save(const rlcore_policy *policy, const char *path);
rlcore_status rlcore_policy_save_memory(const rlcore_policy *policy, void *bytes, int64_t capacity, int64_t *size);
rlcore_status rlcore_policy_load(rlcore_context *context, const char *path, rlcore_policy **out);
rlcore_status rlcore_policy_load_memory(rlcore_context *context, const void *bytes, int64_t size, rlcore_policy **out);
rlcore_status rlcore_file_open(rlcore_context *context, const char *path, rlcore_file **out);
rlcore_status rlcore_file_open_memory(rlcore_context *context, const void *bytes, int64_t size, rlcore_file **out);
const char *rlcore_file_metadata_key(const rlcore_file *file, int32_t index);
const char *rlcore_file_metadata(const rlcore_file *file, const char *key);
const char *rlcore_file_array_name(const rlcore_file *file, int32_t index);
rlcore_status rlcore_file_array_shape(const rlcore_file *file, const char *name, const char **type, int32_t *rank, int64_t *shape);
rlcore_status rlcore_file_read(const rlcore_file *file, const char *name, int64_t count, float *values);
void rlcore_file_destroy(rlcore_file *file);
rlcore_status rlcore_policy_import(rlcore_policy *policy, const rlcore_file *file, const char *names);
rlcore_status rlcore_recording_create(rlcore_context *context, const rlcore_config *config, rlcore_recording **out);
rlcore_status rlcore_recording_demonstrate(rlcore_recording *recording, int32_t count, const int32_t *slots, const void *observations, const float *actions);
rlcore_status rlcore_recording_observe(rlcore_recording *recording, int32_t count, const int32_t *slots, const float *rewards, const void *final_observations, const uint8_t *ends);
rlcore_status rlcore_recording_reset(rlcore_recording *recording, int32_t count, const int32_t *slots);
rlcore_status rlcore_recording_add_episode(rlcore_recording *recording, int32_t steps, const void *observations, const float *actions, const float *rewards, uint8_t end);
rlcore_status rlcore_recording_append(rlcore_recording *recording, const rlcore_recording *other);
rlcore_status rlcore_recording_size(const rlcore_recording *recording, int32_t *episodes, int64_t *steps);
rlcore_status rlcore_recording_episode_size(const rlcore_recording *recording, int32_t index, int32_t *steps, uint8_t *end);
rlcore_status rlcore_recording_read_episode(const rlcore_recording *recording, int32_t index, void *observations, float *actions, float *rewards);
rlcore_status rlcore_recording_set_space_description(rlcore_recording *recording, const char *text);
const char *rlcore_recording_space_description(const rlcore_recording *recording);
const rlcore_config *rlcore_recording_config(const rlcore_recording *recording);
rlcore_status rlcore_recording_row_sizes(const rlcore_recording *recording, int32_t *observation_bytes, int32_t *action_floats);
rlcore_status rlcore_recording_save(const rlcore_recording *recording, const char *path);
rlcore_status rlcore_recording_save_memory(const rlcore_recording *recording, void *bytes, int64_t capacity, int64_t *size);
rlcore_status rlcore_recording_load(rlcore_context *context, const char *path, rlcore_recording **out);
rlcore_status rlcore_recording_load_memory(rlcore_context *context, const void *bytes, int64_t size, rlcore_recording **out);
rlcore_status rlcore_agent_add_recording(rlcore_agent *agent, const rlcore_recording *recording);
void rlcore_recording_destroy(rlcore_recording *recording);
rlcore_status rlcore_snapshot_create(const rlcore_agent *agent, rlcore_save_flags flags, rlcore_snapshot **out);
rlcore_status rlcore_snapshot_step(rlcore_snapshot *snapshot, int32_t max_microseconds, int32_t *is_complete);
rlcore_status rlcore_snapshot_save(const rlcore_snapshot *snapshot, const char *path);
rlcore_status rlcore_snapshot_save_memory(const rlcore_snapshot *snapshot, void *bytes, int64_t capacity, int64_t *size);
void rlcore_snapshot_destroy(rlcore_snapshot *snapshot);
rlcore_status rlcore_config_load(rlcore_context *context, const char *path, rlcore_config **out);
rlcore_status rlcore_config_set_file(rlcore_config *config, const char *path);
rlcore_status rlcore_config_set_json(rlcore_config *config, const char *json);
rlcore_status rlcore_config_save(const rlcore_config *config, const char *path);
rlcore_status rlcore_config_get_json(const rlcore_config *config, char *json, int32_t capacity, int32_t *size);
rlcore_status rlcore_run_file_load(rlcore_context *context, const char *path, rlcore_run_file **out);
rlcore_status rlcore_run_file_take(rlcore_run_file *file, const char *key, const char **value);
rlcore_status rlcore_run_file_line(const rlcore_run_file *file, const char *key, int32_t *line);
rlcore_status rlcore_run_file_apply(const rlcore_run_file *file, int32_t count, const char **sections, rlcore_config **configs);
void rlcore_run_file_destroy(rlcore_run_file *file);
rlcore_status rlcore_run_file_save(const char *path, int32_t key_count, const char **keys, const char **values, int32_t config_count, const char **sections, const rlcore_config **configs);
rlcore_status rlcore_log_create(rlcore_context *context, const char *folder, rlcore_log **out);
rlcore_status rlcore_log_resume(rlcore_context *context, const char *folder, int64_t step, rlcore_log **out);
rlcore_status rlcore_log_write(rlcore_log *log, int64_t step, int32_t count, const char **names, const double *values);
rlcore_status rlcore_log_agent(rlcore_log *log, const rlcore_agent *agent);
void rlcore_log_destroy(rlcore_log *log);
const char *rlcore_env_name(int32_t index);
const char *rlcore_env_summary(int32_t index);
rlcore_status rlcore_env_create(rlcore_context *context, const char *name, int32_t count, uint64_t seed, rlcore_env **out);
rlcore_status rlcore_env_create_custom(rlcore_context *context, const rlcore_env_callbacks *callbacks, int32_t count, uint64_t seed, rlcore_env **out);
rlcore_status rlcore_env_create_like(rlcore_context *context, const rlcore_env *env, int32_t count, uint64_t seed, rlcore_env **out);
const char *rlcore_env_kind(const rlcore_env *env);
rlcore_status rlcore_env_get(const rlcore_env *env, rlcore_env_property property, int32_t *value);
rlcore_status rlcore_env_row_sizes(const rlcore_env *env, int32_t *observation_bytes, int32_t *action_floats);
rlcore_status rlcore_env_write_spaces(const rlcore_env *env, rlcore_config *config);
rlcore_status rlcore_env_check_spaces(const rlcore_env *env, const rlcore_config *config);
rlcore_status rlcore_env_set_time_limit(rlcore_env *env, int32_t steps);
rlcore_status rlcore_env_seed(rlcore_env *env, uint64_t seed);
rlcore_status rlcore_env_reset(rlcore_env *env, void *observations);
rlcore_status rlcore_env_reset_matches(rlcore_env *env, int32_t players, void *observations);
rlcore_status rlcore_env_step(rlcore_env *env, const float *actions, float *rewards, void *final_observations, uint8_t *ends, void *observations);
rlcore_status rlcore_env_step_some(rlcore_env *env, int32_t count, const int32_t *indices, const float *actions, float *rewards, void *final_observations, uint8_t *ends, void *observations);
rlcore_status rlcore_env_get_movers(const rlcore_env *env, int32_t index, uint8_t *moving);
const char *rlcore_env_opponent_name(const rlcore_env *env, int32_t index);
rlcore_status rlcore_env_get_state(const rlcore_env *env, int32_t index, double *state);
rlcore_status rlcore_env_set_state(rlcore_env *env, int32_t index, const double *state, void *observation);
rlcore_status rlcore_env_render(const rlcore_env *env, int32_t index, uint8_t *rgb);
void rlcore_env_destroy(rlcore_env *env);
rlcore_status rlcore_trainer_config_create(rlcore_context *context, rlcore_config **out);
rlcore_status rlcore_trainer_create(rlcore_context *context, const rlcore_config *agent_config, const rlcore_config *trainer_config, const rlcore_env *env, rlcore_trainer **out);
rlcore_status rlcore_trainer_record(rlcore_trainer *trainer, const char *folder);
rlcore_status rlcore_trainer_resume(rlcore_context *context, const char *folder, const rlcore_env *env, rlcore_trainer **out);
rlcore_status rlcore_trainer_run(rlcore_trainer *trainer, rlcore_progress progress, void *user);
rlcore_status rlcore_trainer_run_remote(rlcore_trainer *trainer, rlcore_exchange exchange, rlcore_progress progress, void *user);
const char *rlcore_trainer_outcome(const rlcore_trainer *trainer);
const rlcore_policy *rlcore_trainer_policy(const rlcore_trainer *trainer);
rlcore_status rlcore_trainer_metric(const rlcore_trainer *trainer, const char *name, double *value);
const char *rlcore_trainer_metric_name(const rlcore_trainer *trainer, int32_t index);
rlcore_agent *rlcore_trainer_agent(const rlcore_trainer *trainer);
const rlcore_env *rlcore_trainer_env(const rlcore_trainer *trainer);
const rlcore_config *rlcore_trainer_config(const rlcore_trainer *trainer);
rlcore_status rlcore_trainer_set(rlcore_trainer *trainer, const char *key, const char *value);
void rlcore_trainer_destroy(rlcore_trainer *trainer);
rlcore_status rlcore_policy_evaluate(rlcore_context *context, const rlcore_policy *policy, const rlcore_env *env, int32_t episodes, uint64_t seed, double *returns);
const char *rlcore_preset_name(int32_t index);
const char *rlcore_preset_summary(int32_t index);
rlcore_status rlcore_preset_load(rlcore_context *context, const char *name, rlcore_config **agent_config, rlcore_config **trainer_config);
rlcore_status rlcore_tensor_create(rlcore_context *context, int32_t rows, int32_t columns, int32_t trainable, rlcore_tensor **out);
rlcore_status rlcore_tensor_shape(const rlcore_tensor *tensor, int32_t *rows, int32_t *columns);
rlcore_status rlcore_tensor_write(rlcore_tensor *tensor, int32_t count, const float *values);
rlcore_status rlcore_tensor_read(const rlcore_tensor *tensor, int32_t count, float *values);
rlcore_status rlcore_tensor_read_gradient(const rlcore_tensor *tensor, int32_t count, float *values);
void rlcore_tensor_destroy(rlcore_tensor *tensor);
rlcore_status rlcore_tape_create(rlcore_context *context, rlcore_tape **out);
rlcore_status rlcore_tape_reset(rlcore_tape *tape);
rlcore_status rlcore_tape_status(const rlcore_tape *tape);
rlcore_status rlcore_tape_backward(rlcore_tape *tape, rlcore_tensor *loss);
void rlcore_tape_destroy(rlcore_tape *tape);
rlcore_tensor *rlcore_op_input(rlcore_tape *tape, int32_t rows, int32_t columns, const float *values);
rlcore_tensor *rlcore_op_detach(rlcore_tape *tape, rlcore_tensor *x);
rlcore_tensor *rlcore_op_linear(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *weight, rlcore_tensor *bias);
rlcore_tensor *rlcore_op_layer_norm(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *weight, rlcore_tensor *bias, float eps);
rlcore_tensor *rlcore_op_relu(rlcore_tape *tape, rlcore_tensor *x);
rlcore_tensor *rlcore_op_leaky_relu(rlcore_tape *tape, rlcore_tensor *x, float slope);
rlcore_tensor *rlcore_op_tanh(rlcore_tape *tape, rlcore_tensor *x);
rlcore_tensor *rlcore_op_sigmoid(rlcore_tape *tape, rlcore_tensor *x);
rlcore_tensor *rlcore_op_exp(rlcore_tape *tape, rlcore_tensor *x);
rlcore_tensor *rlcore_op_square(rlcore_tape *tape, rlcore_tensor *x);
rlcore_tensor *rlcore_op_huber(rlcore_tape *tape, rlcore_tensor *x, float delta);
rlcore_tensor *rlcore_op_affine(rlcore_tape *tape, rlcore_tensor *x, float scale, float shift);
rlcore_tensor *rlcore_op_clamp(rlcore_tape *tape, rlcore_tensor *x, float low, float high);
rlcore_tensor *rlcore_op_add(rlcore_tape *tape, rlcore_tensor *a, rlcore_tensor *b);
rlcore_tensor *rlcore_op_subtract(rlcore_tape *tape, rlcore_tensor *a, rlcore_tensor *b);
rlcore_tensor *rlcore_op_multiply(rlcore_tape *tape, rlcore_tensor *a, rlcore_tensor *b);
rlcore_tensor *rlcore_op_minimum(rlcore_tape *tape, rlcore_tensor *a, rlcore_tensor *b);
rlcore_tensor *rlcore_op_sum(rlcore_tape *tape, rlcore_tensor *x);
rlcore_tensor *rlcore_op_mean(rlcore_tape *tape, rlcore_tensor *x);
rlcore_tensor *rlcore_op_row_sum(rlcore_tape *tape, rlcore_tensor *x);
rlcore_tensor *rlcore_op_row_argmax(rlcore_tape *tape, rlcore_tensor *x);
rlcore_tensor *rlcore_op_gather(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *index);
rlcore_tensor *rlcore_op_concat(rlcore_tape *tape, rlcore_tensor *a, rlcore_tensor *b);
rlcore_tensor *rlcore_op_columns(rlcore_tape *tape, rlcore_tensor *x, int32_t first, int32_t count);
rlcore_tensor *rlcore_op_mask(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *mask);
rlcore_tensor *rlcore_op_softmax(rlcore_tape *tape, rlcore_tensor *x);
rlcore_tensor *rlcore_op_log_softmax(rlcore_tape *tape, rlcore_tensor *x);
rlcore_tensor *rlcore_op_categorical_entropy(rlcore_tape *tape, rlcore_tensor *log_probabilities);
rlcore_tensor *rlcore_op_gaussian_log_prob(rlcore_tape *tape, rlcore_tensor *mean, rlcore_tensor *log_std, rlcore_tensor *action);
rlcore_tensor *rlcore_op_gaussian_entropy(rlcore_tape *tape, rlcore_tensor *log_std);
rlcore_tensor *rlcore_op_squashed_log_prob(rlcore_tape *tape, rlcore_tensor *u, rlcore_tensor *log_std, rlcore_tensor *noise);
rlcore_tensor *rlcore_op_channels_last(rlcore_tape *tape, rlcore_tensor *x, int32_t channels);
rlcore_tensor *rlcore_op_channels_first(rlcore_tape *tape, rlcore_tensor *x, int32_t channels);
rlcore_tensor *rlcore_op_convolve(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *weight, rlcore_tensor *bias, int32_t height, int32_t width, int32_t kernel, int32_t stride, rlcore_padding padding);
rlcore_tensor *rlcore_op_max_pool(rlcore_tape *tape, rlcore_tensor *x, int32_t height, int32_t width, int32_t kernel, int32_t stride, rlcore_padding padding);
rlcore_tensor *rlcore_op_lstm(rlcore_tape *tape, rlcore_tensor *gates, rlcore_tensor *weight, rlcore_tensor *memory, const int32_t *lengths, const uint8_t *resets);
rlcore_status rlcore_network_config_create(rlcore_context *context, rlcore_config **out);
rlcore_status rlcore_network_create(rlcore_context *context, const rlcore_config *config, rlcore_network **out);
rlcore_tensor *rlcore_network_forward(rlcore_network *network, rlcore_tape *tape, rlcore_tensor *x);
rlcore_tensor *rlcore_network_forward_frozen(rlcore_network *network, rlcore_tape *tape, rlcore_tensor *x);
rlcore_tensor *rlcore_network_forward_sequences(rlcore_network *network, rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *memory, const int32_t *lengths, rlcore_tensor **memory_after);
rlcore_status rlcore_network_blend(rlcore_network *target, const rlcore_network *source, float tau);
const char *rlcore_network_parameter_name(const rlcore_network *network, int32_t index);
rlcore_status rlcore_network_parameter_shape(const rlcore_network *network, const char *name, int32_t *shape, int32_t *count);
rlcore_status rlcore_network_read(const rlcore_network *network, const char *name, int32_t count, float *values);
rlcore_status rlcore_network_read_gradient(const rlcore_network *network, const char *name, int32_t count, float *values);
rlcore_status rlcore_network_write(rlcore_network *network, const char *name, int32_t count, const float *values);
void rlcore_network_destroy(rlcore_network *network);
rlcore_status rlcore_optimizer_config_create(rlcore_context *context, rlcore_config **out);
rlcore_status rlcore_optimizer_create(rlcore_context *context, const rlcore_config *config, rlcore_optimizer **out);
rlcore_status rlcore_optimizer_add_network(rlcore_optimizer *optimizer, rlcore_network *network);
rlcore_status rlcore_optimizer_add_tensor(rlcore_optimizer *optimizer, rlcore_tensor *tensor);
rlcore_status rlcore_optimizer_step(rlcore_optimizer *optimizer, double *gradient_norm);
rlcore_status rlcore_optimizer_clear(rlcore_optimizer *optimizer);
rlcore_status rlcore_optimizer_set(rlcore_optimizer *optimizer, const char *key, const char *value);
rlcore_status rlcore_optimizer_set_learning_rate(rlcore_optimizer *optimizer, double learning_rate);
void rlcore_optimizer_destroy(rlcore_optimizer *optimizer);
rlcore_status rlcore_schedule_linear(double start, double end, int64_t elapsed, int64_t duration, double *value);
rlcore_status rlcore_schedule_exponential(double start, double end, double decay, int64_t elapsed, int64_t duration, double *value);
rlcore_status rlcore_random_create(rlcore_context *context, uint64_t seed, uint64_t stream, rlcore_random **out);
rlcore_status rlcore_random_uniform(rlcore_random *random, int32_t count, float *values);
rlcore_status rlcore_random_normal(rlcore_random *random, int32_t count, float *values);
void rlcore_random_destroy(rlcore_random *random);
rlcore_status rlcore_replay_create(rlcore_context *context, int32_t capacity, int32_t slots, int32_t observation_size, int32_t action_size, rlcore_replay **out);
rlcore_status rlcore_replay_act(rlcore_replay *replay, int32_t slot, const float *observation, const float *action);
rlcore_status rlcore_replay_observe(rlcore_replay *replay, int32_t slot, float reward, const float *final_observation, uint8_t end);
rlcore_status rlcore_replay_size(const rlcore_replay *replay, int32_t *size);
rlcore_status rlcore_replay_sample(const rlcore_replay *replay, rlcore_random *random, int32_t count, int32_t n_step, float gamma, float *observations, float *actions, float *rewards, float *discounts, float *next_observations);
void rlcore_replay_destroy(rlcore_replay *replay);
rlcore_status rlcore_rollout_create(rlcore_context *context, int32_t capacity, int32_t slots, int32_t observation_size, int32_t action_size, rlcore_rollout **out);
rlcore_status rlcore_rollout_act(rlcore_rollout *rollout, int32_t slot, const float *observation, const float *action, float log_probability);
rlcore_status rlcore_rollout_observe(rlcore_rollout *rollout, int32_t slot, float reward, const float *final_observation, uint8_t end);
rlcore_status rlcore_rollout_size(const rlcore_rollout *rollout, int32_t *size);
rlcore_status rlcore_rollout_take(rlcore_rollout *rollout, int32_t capacity, float *observations, float *actions, float *log_probabilities, float *rewards, uint8_t *ends, float *next_observations);
void rlcore_rollout_destroy(rlcore_rollout *rollout);
rlcore_status rlcore_discounted_returns(int32_t count, const float *rewards, const uint8_t *ends, const float *next_values, float gamma, float *returns);
rlcore_status rlcore_gae(int32_t count, const float *rewards, const uint8_t *ends, const float *values, const float *next_values, float gamma, float lambda, float *advantages);
rlcore_status rlcore_n_step_targets(int32_t count, const float *rewards, const uint8_t *ends, const float *next_values, float gamma, int32_t n_step, float *targets);
rlcore_status rlcore_vtrace(int32_t count, const float *rewards, const uint8_t *ends, const float *values, const float *next_values, const float *ratios, float gamma, float lambda, float clip_rho, float clip_pg_rho, float *targets, float *advantages);
]])

return {
    library = ffi.load("rlcore"),
    OK = 0,
    ERROR_ARGUMENT = 1,
    ERROR_MEMORY = 2,
    ERROR_ORDER = 3,
    ERROR_NUMERIC = 4,
    ERROR_SYSTEM = 5,
    ERROR_FORMAT = 6,
    ERROR_CALLBACK = 7,
    NO_LIMIT = 2147483647,
    TEXT_CAPACITY = 8192,
    VERSION_MAJOR = 1,
    VERSION_MINOR = 1,
    VERSION_PATCH = 0,
    SETTING_TYPE = 0,
    SETTING_DEFAULT = 1,
    SETTING_RANGE = 2,
    SETTING_CHANGEABLE = 3,
    SETTING_HELP = 4,
    END_NONE = 0,
    END_TERMINATED = 1,
    END_TRUNCATED = 2,
    SAVE_WITHOUT_REPLAY = 1,
    FILE_MAX_RANK = 8,
    ENV_COUNT = 0,
    ENV_TIME_LIMIT = 1,
    ENV_STATE_SIZE = 2,
    ENV_FRAME_WIDTH = 3,
    ENV_FRAME_HEIGHT = 4,
    ENV_FRAMES_PER_SECOND = 5,
    ENV_PLAYERS = 6,
    RUN_SETTINGS = "settings.json",
    RUN_CHECKPOINT = "checkpoint.safetensors",
    RUN_POLICY = "policy.safetensors",
    PADDING_VALID = 0,
    PADDING_SAME = 1,
}
