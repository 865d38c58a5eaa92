"""Every declaration of rlcore.h, without its prefix. Written by `python3 -m bindings.generate`: do not edit.

A function whose result is STATUS raises on failure. Any pointer but text is an address, and nothing checks it.
"""
# ruff: noqa: E501
# fmt: off

import ctypes as c
from typing import Final

from ._library import STATUS, declare

OK: Final = 0
ERROR_ARGUMENT: Final = 1
ERROR_MEMORY: Final = 2
ERROR_ORDER: Final = 3
ERROR_NUMERIC: Final = 4
ERROR_SYSTEM: Final = 5
ERROR_FORMAT: Final = 6
ERROR_CALLBACK: Final = 7
NO_LIMIT: Final = 2147483647
TEXT_CAPACITY: Final = 8192
VERSION_MAJOR: Final = 1
VERSION_MINOR: Final = 1
VERSION_PATCH: Final = 0
SETTING_TYPE: Final = 0
SETTING_DEFAULT: Final = 1
SETTING_RANGE: Final = 2
SETTING_CHANGEABLE: Final = 3
SETTING_HELP: Final = 4
END_NONE: Final = 0
END_TERMINATED: Final = 1
END_TRUNCATED: Final = 2
SAVE_WITHOUT_REPLAY: Final = 1
FILE_MAX_RANK: Final = 8
ENV_COUNT: Final = 0
ENV_TIME_LIMIT: Final = 1
ENV_STATE_SIZE: Final = 2
ENV_FRAME_WIDTH: Final = 3
ENV_FRAME_HEIGHT: Final = 4
ENV_FRAMES_PER_SECOND: Final = 5
ENV_PLAYERS: Final = 6
RUN_SETTINGS: Final = "settings.json"
RUN_CHECKPOINT: Final = "checkpoint.safetensors"
RUN_POLICY: Final = "policy.safetensors"
PADDING_VALID: Final = 0
PADDING_SAME: Final = 1
EnqueueRun = c.CFUNCTYPE(None, c.c_void_p)
Progress = c.CFUNCTYPE(c.c_int32, c.c_void_p, c.c_void_p)
Exchange = c.CFUNCTYPE(c.c_int32, c.c_void_p, c.c_void_p)


class Allocator(c.Structure):
    _fields_ = (
        ("size", c.c_int32),
        ("user", c.c_void_p),
        ("allocate", c.CFUNCTYPE(c.c_void_p, c.c_void_p, c.c_int64, c.c_int32)),
        ("release", c.CFUNCTYPE(None, c.c_void_p, c.c_void_p, c.c_int64)),
    )


class JobSystem(c.Structure):
    _fields_ = (
        ("size", c.c_int32),
        ("user", c.c_void_p),
        ("enqueue", c.CFUNCTYPE(c.c_void_p, c.c_void_p, EnqueueRun, c.c_void_p)),
        ("wait", c.CFUNCTYPE(None, c.c_void_p, c.c_void_p)),
    )


class EnvCallbacks(c.Structure):
    _fields_ = (
        ("size", c.c_int32),
        ("time_limit", c.c_int32),
        ("user", c.c_void_p),
        ("name", c.c_char_p),
        ("spaces", c.c_char_p),
        ("create", c.CFUNCTYPE(c.c_int32, c.c_void_p, c.c_void_p)),
        ("destroy", c.CFUNCTYPE(None, c.c_void_p, c.c_void_p)),
        ("reset", c.CFUNCTYPE(c.c_int32, c.c_void_p, c.c_uint64, c.c_void_p)),
        ("step", c.CFUNCTYPE(c.c_int32, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)),
        ("state_size", c.c_int32),
        ("get_state", c.CFUNCTYPE(c.c_int32, c.c_void_p, c.c_void_p)),
        ("set_state", c.CFUNCTYPE(c.c_int32, c.c_void_p, c.c_void_p, c.c_void_p)),
        ("frame_width", c.c_int32),
        ("frame_height", c.c_int32),
        ("frames_per_second", c.c_int32),
        ("render", c.CFUNCTYPE(c.c_int32, c.c_void_p, c.c_void_p)),
        ("players", c.c_int32),
        ("get_movers", c.CFUNCTYPE(c.c_int32, c.c_void_p, c.c_void_p)),
    )


last_error = declare("rlcore_last_error", c.c_char_p)
version = declare("rlcore_version", c.c_char_p)
context_create = declare("rlcore_context_create", STATUS, c.c_void_p, c.c_void_p)
context_set = declare("rlcore_context_set", STATUS, c.c_void_p, c.c_char_p, c.c_char_p)
context_set_job_system = declare("rlcore_context_set_job_system", STATUS, c.c_void_p, c.c_void_p)
context_kernels = declare("rlcore_context_kernels", STATUS, c.c_void_p, c.c_void_p)
context_destroy = declare("rlcore_context_destroy", None, c.c_void_p)
algorithm_name = declare("rlcore_algorithm_name", c.c_char_p, c.c_int32)
algorithm_summary = declare("rlcore_algorithm_summary", c.c_char_p, c.c_int32)
config_create = declare("rlcore_config_create", STATUS, c.c_void_p, c.c_char_p, c.c_void_p)
config_copy = declare("rlcore_config_copy", STATUS, c.c_void_p, c.c_void_p, c.c_void_p)
config_set = declare("rlcore_config_set", STATUS, c.c_void_p, c.c_char_p, c.c_char_p)
config_set_many = declare("rlcore_config_set_many", STATUS, c.c_void_p, c.c_char_p)
config_get = declare("rlcore_config_get", STATUS, c.c_void_p, c.c_char_p, c.c_char_p, c.c_int32)
config_get_number = declare("rlcore_config_get_number", STATUS, c.c_void_p, c.c_char_p, c.c_void_p)
config_kind = declare("rlcore_config_kind", c.c_char_p, c.c_void_p)
config_key = declare("rlcore_config_key", c.c_char_p, c.c_void_p, c.c_int32)
config_describe = declare("rlcore_config_describe", STATUS, c.c_void_p, c.c_char_p, c.c_int32, c.c_char_p, c.c_int32)
config_destroy = declare("rlcore_config_destroy", None, c.c_void_p)
agent_create = declare("rlcore_agent_create", STATUS, c.c_void_p, c.c_void_p, c.c_void_p)
agent_bytes_needed = declare("rlcore_agent_bytes_needed", STATUS, c.c_void_p, c.c_void_p, c.c_void_p)
agent_act = declare("rlcore_agent_act", STATUS, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p, c.c_void_p)
agent_override = declare("rlcore_agent_override", STATUS, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p)
agent_demonstrate = declare("rlcore_agent_demonstrate", STATUS, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p, c.c_void_p)
agent_observe = declare("rlcore_agent_observe", STATUS, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)
agent_observe_matches = declare("rlcore_agent_observe_matches", STATUS, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)
agent_learn = declare("rlcore_agent_learn", STATUS, c.c_void_p, c.c_int32, c.c_int32, c.c_void_p)
agent_reset = declare("rlcore_agent_reset", STATUS, c.c_void_p, c.c_int32, c.c_void_p)
agent_metric = declare("rlcore_agent_metric", STATUS, c.c_void_p, c.c_char_p, c.c_void_p)
agent_metric_name = declare("rlcore_agent_metric_name", c.c_char_p, c.c_void_p, c.c_int32)
agent_advice = declare("rlcore_agent_advice", c.c_char_p, c.c_void_p, c.c_int32)
agent_config = declare("rlcore_agent_config", c.c_void_p, c.c_void_p)
agent_device = declare("rlcore_agent_device", c.c_char_p, c.c_void_p)
agent_set = declare("rlcore_agent_set", STATUS, c.c_void_p, c.c_char_p, c.c_char_p)
agent_set_space_description = declare("rlcore_agent_set_space_description", STATUS, c.c_void_p, c.c_char_p)
agent_space_description = declare("rlcore_agent_space_description", c.c_char_p, c.c_void_p)
agent_row_sizes = declare("rlcore_agent_row_sizes", STATUS, c.c_void_p, c.c_void_p, c.c_void_p)
agent_values = declare("rlcore_agent_values", STATUS, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p)
agent_weights_hash = declare("rlcore_agent_weights_hash", STATUS, c.c_void_p, c.c_void_p)
agent_transfer = declare("rlcore_agent_transfer", STATUS, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)
agent_create_actor = declare("rlcore_agent_create_actor", STATUS, c.c_void_p, c.c_void_p)
agent_destroy = declare("rlcore_agent_destroy", None, c.c_void_p)
agent_create_remote_actor = declare("rlcore_agent_create_remote_actor", STATUS, c.c_void_p, c.c_void_p, c.c_int32, c.c_void_p, c.c_int64, c.c_void_p)
agent_message_sizes = declare("rlcore_agent_message_sizes", STATUS, c.c_void_p, c.c_void_p, c.c_void_p)
agent_pack_weights = declare("rlcore_agent_pack_weights", STATUS, c.c_void_p, c.c_void_p, c.c_int64, c.c_void_p)
agent_unpack_weights = declare("rlcore_agent_unpack_weights", STATUS, c.c_void_p, c.c_void_p, c.c_int64)
agent_pack_steps = declare("rlcore_agent_pack_steps", STATUS, c.c_void_p, c.c_void_p, c.c_int64, c.c_void_p)
agent_unpack_steps = declare("rlcore_agent_unpack_steps", STATUS, c.c_void_p, c.c_void_p, c.c_int64)
policy_create = declare("rlcore_policy_create", STATUS, c.c_void_p, c.c_void_p, c.c_void_p)
policy_create_from_pool = declare("rlcore_policy_create_from_pool", STATUS, c.c_void_p, c.c_void_p, c.c_int32, c.c_void_p)
policy_copy = declare("rlcore_policy_copy", STATUS, c.c_void_p, c.c_void_p, c.c_void_p)
policy_act = declare("rlcore_policy_act", STATUS, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p, c.c_void_p)
policy_act_with_scores = declare("rlcore_policy_act_with_scores", STATUS, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)
policy_score_size = declare("rlcore_policy_score_size", STATUS, c.c_void_p, c.c_void_p)
policy_reset = declare("rlcore_policy_reset", STATUS, c.c_void_p, c.c_int32, c.c_void_p)
policy_config = declare("rlcore_policy_config", c.c_void_p, c.c_void_p)
policy_set = declare("rlcore_policy_set", STATUS, c.c_void_p, c.c_char_p, c.c_char_p)
policy_config_create = declare("rlcore_policy_config_create", STATUS, c.c_void_p, c.c_void_p)
policy_set_space_description = declare("rlcore_policy_set_space_description", STATUS, c.c_void_p, c.c_char_p)
policy_space_description = declare("rlcore_policy_space_description", c.c_char_p, c.c_void_p)
policy_row_sizes = declare("rlcore_policy_row_sizes", STATUS, c.c_void_p, c.c_void_p, c.c_void_p)
policy_weights_hash = declare("rlcore_policy_weights_hash", STATUS, c.c_void_p, c.c_void_p)
agent_adopt_policy = declare("rlcore_agent_adopt_policy", STATUS, c.c_void_p, c.c_void_p)
policy_destroy = declare("rlcore_policy_destroy", None, c.c_void_p)
agent_save = declare("rlcore_agent_save", STATUS, c.c_void_p, c.c_char_p)
agent_save_with = declare("rlcore_agent_save_with", STATUS, c.c_void_p, c.c_int32, c.c_char_p)
agent_save_memory = declare("rlcore_agent_save_memory", STATUS, c.c_void_p, c.c_int32, c.c_void_p, c.c_int64, c.c_void_p)
agent_load = declare("rlcore_agent_load", STATUS, c.c_void_p, c.c_char_p, c.c_void_p)
agent_load_memory = declare("rlcore_agent_load_memory", STATUS, c.c_void_p, c.c_void_p, c.c_int64, c.c_void_p)
policy_save = declare("rlcore_policy_save", STATUS, c.c_void_p, c.c_char_p)
policy_save_memory = declare("rlcore_policy_save_memory", STATUS, c.c_void_p, c.c_void_p, c.c_int64, c.c_void_p)
policy_load = declare("rlcore_policy_load", STATUS, c.c_void_p, c.c_char_p, c.c_void_p)
policy_load_memory = declare("rlcore_policy_load_memory", STATUS, c.c_void_p, c.c_void_p, c.c_int64, c.c_void_p)
file_open = declare("rlcore_file_open", STATUS, c.c_void_p, c.c_char_p, c.c_void_p)
file_open_memory = declare("rlcore_file_open_memory", STATUS, c.c_void_p, c.c_void_p, c.c_int64, c.c_void_p)
file_metadata_key = declare("rlcore_file_metadata_key", c.c_char_p, c.c_void_p, c.c_int32)
file_metadata = declare("rlcore_file_metadata", c.c_char_p, c.c_void_p, c.c_char_p)
file_array_name = declare("rlcore_file_array_name", c.c_char_p, c.c_void_p, c.c_int32)
file_array_shape = declare("rlcore_file_array_shape", STATUS, c.c_void_p, c.c_char_p, c.c_void_p, c.c_void_p, c.c_void_p)
file_read = declare("rlcore_file_read", STATUS, c.c_void_p, c.c_char_p, c.c_int64, c.c_void_p)
file_destroy = declare("rlcore_file_destroy", None, c.c_void_p)
policy_import = declare("rlcore_policy_import", STATUS, c.c_void_p, c.c_void_p, c.c_char_p)
recording_create = declare("rlcore_recording_create", STATUS, c.c_void_p, c.c_void_p, c.c_void_p)
recording_demonstrate = declare("rlcore_recording_demonstrate", STATUS, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p, c.c_void_p)
recording_observe = declare("rlcore_recording_observe", STATUS, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)
recording_reset = declare("rlcore_recording_reset", STATUS, c.c_void_p, c.c_int32, c.c_void_p)
recording_add_episode = declare("rlcore_recording_add_episode", STATUS, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p, c.c_void_p, c.c_uint8)
recording_append = declare("rlcore_recording_append", STATUS, c.c_void_p, c.c_void_p)
recording_size = declare("rlcore_recording_size", STATUS, c.c_void_p, c.c_void_p, c.c_void_p)
recording_episode_size = declare("rlcore_recording_episode_size", STATUS, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p)
recording_read_episode = declare("rlcore_recording_read_episode", STATUS, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p, c.c_void_p)
recording_set_space_description = declare("rlcore_recording_set_space_description", STATUS, c.c_void_p, c.c_char_p)
recording_space_description = declare("rlcore_recording_space_description", c.c_char_p, c.c_void_p)
recording_config = declare("rlcore_recording_config", c.c_void_p, c.c_void_p)
recording_row_sizes = declare("rlcore_recording_row_sizes", STATUS, c.c_void_p, c.c_void_p, c.c_void_p)
recording_save = declare("rlcore_recording_save", STATUS, c.c_void_p, c.c_char_p)
recording_save_memory = declare("rlcore_recording_save_memory", STATUS, c.c_void_p, c.c_void_p, c.c_int64, c.c_void_p)
recording_load = declare("rlcore_recording_load", STATUS, c.c_void_p, c.c_char_p, c.c_void_p)
recording_load_memory = declare("rlcore_recording_load_memory", STATUS, c.c_void_p, c.c_void_p, c.c_int64, c.c_void_p)
agent_add_recording = declare("rlcore_agent_add_recording", STATUS, c.c_void_p, c.c_void_p)
recording_destroy = declare("rlcore_recording_destroy", None, c.c_void_p)
snapshot_create = declare("rlcore_snapshot_create", STATUS, c.c_void_p, c.c_int32, c.c_void_p)
snapshot_step = declare("rlcore_snapshot_step", STATUS, c.c_void_p, c.c_int32, c.c_void_p)
snapshot_save = declare("rlcore_snapshot_save", STATUS, c.c_void_p, c.c_char_p)
snapshot_save_memory = declare("rlcore_snapshot_save_memory", STATUS, c.c_void_p, c.c_void_p, c.c_int64, c.c_void_p)
snapshot_destroy = declare("rlcore_snapshot_destroy", None, c.c_void_p)
config_load = declare("rlcore_config_load", STATUS, c.c_void_p, c.c_char_p, c.c_void_p)
config_set_file = declare("rlcore_config_set_file", STATUS, c.c_void_p, c.c_char_p)
config_set_json = declare("rlcore_config_set_json", STATUS, c.c_void_p, c.c_char_p)
config_save = declare("rlcore_config_save", STATUS, c.c_void_p, c.c_char_p)
config_get_json = declare("rlcore_config_get_json", STATUS, c.c_void_p, c.c_char_p, c.c_int32, c.c_void_p)
run_file_load = declare("rlcore_run_file_load", STATUS, c.c_void_p, c.c_char_p, c.c_void_p)
run_file_take = declare("rlcore_run_file_take", STATUS, c.c_void_p, c.c_char_p, c.c_void_p)
run_file_line = declare("rlcore_run_file_line", STATUS, c.c_void_p, c.c_char_p, c.c_void_p)
run_file_apply = declare("rlcore_run_file_apply", STATUS, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p)
run_file_destroy = declare("rlcore_run_file_destroy", None, c.c_void_p)
run_file_save = declare("rlcore_run_file_save", STATUS, c.c_char_p, c.c_int32, c.c_void_p, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p)
log_create = declare("rlcore_log_create", STATUS, c.c_void_p, c.c_char_p, c.c_void_p)
log_resume = declare("rlcore_log_resume", STATUS, c.c_void_p, c.c_char_p, c.c_int64, c.c_void_p)
log_write = declare("rlcore_log_write", STATUS, c.c_void_p, c.c_int64, c.c_int32, c.c_void_p, c.c_void_p)
log_agent = declare("rlcore_log_agent", STATUS, c.c_void_p, c.c_void_p)
log_destroy = declare("rlcore_log_destroy", None, c.c_void_p)
env_name = declare("rlcore_env_name", c.c_char_p, c.c_int32)
env_summary = declare("rlcore_env_summary", c.c_char_p, c.c_int32)
env_create = declare("rlcore_env_create", STATUS, c.c_void_p, c.c_char_p, c.c_int32, c.c_uint64, c.c_void_p)
env_create_custom = declare("rlcore_env_create_custom", STATUS, c.c_void_p, c.c_void_p, c.c_int32, c.c_uint64, c.c_void_p)
env_create_like = declare("rlcore_env_create_like", STATUS, c.c_void_p, c.c_void_p, c.c_int32, c.c_uint64, c.c_void_p)
env_kind = declare("rlcore_env_kind", c.c_char_p, c.c_void_p)
env_get = declare("rlcore_env_get", STATUS, c.c_void_p, c.c_int32, c.c_void_p)
env_row_sizes = declare("rlcore_env_row_sizes", STATUS, c.c_void_p, c.c_void_p, c.c_void_p)
env_write_spaces = declare("rlcore_env_write_spaces", STATUS, c.c_void_p, c.c_void_p)
env_check_spaces = declare("rlcore_env_check_spaces", STATUS, c.c_void_p, c.c_void_p)
env_set_time_limit = declare("rlcore_env_set_time_limit", STATUS, c.c_void_p, c.c_int32)
env_seed = declare("rlcore_env_seed", STATUS, c.c_void_p, c.c_uint64)
env_reset = declare("rlcore_env_reset", STATUS, c.c_void_p, c.c_void_p)
env_reset_matches = declare("rlcore_env_reset_matches", STATUS, c.c_void_p, c.c_int32, c.c_void_p)
env_step = declare("rlcore_env_step", STATUS, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)
env_step_some = declare("rlcore_env_step_some", STATUS, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)
env_get_movers = declare("rlcore_env_get_movers", STATUS, c.c_void_p, c.c_int32, c.c_void_p)
env_opponent_name = declare("rlcore_env_opponent_name", c.c_char_p, c.c_void_p, c.c_int32)
env_get_state = declare("rlcore_env_get_state", STATUS, c.c_void_p, c.c_int32, c.c_void_p)
env_set_state = declare("rlcore_env_set_state", STATUS, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p)
env_render = declare("rlcore_env_render", STATUS, c.c_void_p, c.c_int32, c.c_void_p)
env_destroy = declare("rlcore_env_destroy", None, c.c_void_p)
trainer_config_create = declare("rlcore_trainer_config_create", STATUS, c.c_void_p, c.c_void_p)
trainer_create = declare("rlcore_trainer_create", STATUS, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)
trainer_record = declare("rlcore_trainer_record", STATUS, c.c_void_p, c.c_char_p)
trainer_resume = declare("rlcore_trainer_resume", STATUS, c.c_void_p, c.c_char_p, c.c_void_p, c.c_void_p)
trainer_run = declare("rlcore_trainer_run", STATUS, c.c_void_p, Progress, c.c_void_p)
trainer_run_remote = declare("rlcore_trainer_run_remote", STATUS, c.c_void_p, Exchange, Progress, c.c_void_p)
trainer_outcome = declare("rlcore_trainer_outcome", c.c_char_p, c.c_void_p)
trainer_policy = declare("rlcore_trainer_policy", c.c_void_p, c.c_void_p)
trainer_metric = declare("rlcore_trainer_metric", STATUS, c.c_void_p, c.c_char_p, c.c_void_p)
trainer_metric_name = declare("rlcore_trainer_metric_name", c.c_char_p, c.c_void_p, c.c_int32)
trainer_agent = declare("rlcore_trainer_agent", c.c_void_p, c.c_void_p)
trainer_env = declare("rlcore_trainer_env", c.c_void_p, c.c_void_p)
trainer_config = declare("rlcore_trainer_config", c.c_void_p, c.c_void_p)
trainer_set = declare("rlcore_trainer_set", STATUS, c.c_void_p, c.c_char_p, c.c_char_p)
trainer_destroy = declare("rlcore_trainer_destroy", None, c.c_void_p)
policy_evaluate = declare("rlcore_policy_evaluate", STATUS, c.c_void_p, c.c_void_p, c.c_void_p, c.c_int32, c.c_uint64, c.c_void_p)
preset_name = declare("rlcore_preset_name", c.c_char_p, c.c_int32)
preset_summary = declare("rlcore_preset_summary", c.c_char_p, c.c_int32)
preset_load = declare("rlcore_preset_load", STATUS, c.c_void_p, c.c_char_p, c.c_void_p, c.c_void_p)
tensor_create = declare("rlcore_tensor_create", STATUS, c.c_void_p, c.c_int32, c.c_int32, c.c_int32, c.c_void_p)
tensor_shape = declare("rlcore_tensor_shape", STATUS, c.c_void_p, c.c_void_p, c.c_void_p)
tensor_write = declare("rlcore_tensor_write", STATUS, c.c_void_p, c.c_int32, c.c_void_p)
tensor_read = declare("rlcore_tensor_read", STATUS, c.c_void_p, c.c_int32, c.c_void_p)
tensor_read_gradient = declare("rlcore_tensor_read_gradient", STATUS, c.c_void_p, c.c_int32, c.c_void_p)
tensor_destroy = declare("rlcore_tensor_destroy", None, c.c_void_p)
tape_create = declare("rlcore_tape_create", STATUS, c.c_void_p, c.c_void_p)
tape_reset = declare("rlcore_tape_reset", STATUS, c.c_void_p)
tape_status = declare("rlcore_tape_status", STATUS, c.c_void_p)
tape_backward = declare("rlcore_tape_backward", STATUS, c.c_void_p, c.c_void_p)
tape_destroy = declare("rlcore_tape_destroy", None, c.c_void_p)
op_input = declare("rlcore_op_input", c.c_void_p, c.c_void_p, c.c_int32, c.c_int32, c.c_void_p)
op_detach = declare("rlcore_op_detach", c.c_void_p, c.c_void_p, c.c_void_p)
op_linear = declare("rlcore_op_linear", c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)
op_layer_norm = declare("rlcore_op_layer_norm", c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_float)
op_relu = declare("rlcore_op_relu", c.c_void_p, c.c_void_p, c.c_void_p)
op_leaky_relu = declare("rlcore_op_leaky_relu", c.c_void_p, c.c_void_p, c.c_void_p, c.c_float)
op_tanh = declare("rlcore_op_tanh", c.c_void_p, c.c_void_p, c.c_void_p)
op_sigmoid = declare("rlcore_op_sigmoid", c.c_void_p, c.c_void_p, c.c_void_p)
op_exp = declare("rlcore_op_exp", c.c_void_p, c.c_void_p, c.c_void_p)
op_square = declare("rlcore_op_square", c.c_void_p, c.c_void_p, c.c_void_p)
op_huber = declare("rlcore_op_huber", c.c_void_p, c.c_void_p, c.c_void_p, c.c_float)
op_affine = declare("rlcore_op_affine", c.c_void_p, c.c_void_p, c.c_void_p, c.c_float, c.c_float)
op_clamp = declare("rlcore_op_clamp", c.c_void_p, c.c_void_p, c.c_void_p, c.c_float, c.c_float)
op_add = declare("rlcore_op_add", c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)
op_subtract = declare("rlcore_op_subtract", c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)
op_multiply = declare("rlcore_op_multiply", c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)
op_minimum = declare("rlcore_op_minimum", c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)
op_sum = declare("rlcore_op_sum", c.c_void_p, c.c_void_p, c.c_void_p)
op_mean = declare("rlcore_op_mean", c.c_void_p, c.c_void_p, c.c_void_p)
op_row_sum = declare("rlcore_op_row_sum", c.c_void_p, c.c_void_p, c.c_void_p)
op_row_argmax = declare("rlcore_op_row_argmax", c.c_void_p, c.c_void_p, c.c_void_p)
op_gather = declare("rlcore_op_gather", c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)
op_concat = declare("rlcore_op_concat", c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)
op_columns = declare("rlcore_op_columns", c.c_void_p, c.c_void_p, c.c_void_p, c.c_int32, c.c_int32)
op_mask = declare("rlcore_op_mask", c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)
op_softmax = declare("rlcore_op_softmax", c.c_void_p, c.c_void_p, c.c_void_p)
op_log_softmax = declare("rlcore_op_log_softmax", c.c_void_p, c.c_void_p, c.c_void_p)
op_categorical_entropy = declare("rlcore_op_categorical_entropy", c.c_void_p, c.c_void_p, c.c_void_p)
op_gaussian_log_prob = declare("rlcore_op_gaussian_log_prob", c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)
op_gaussian_entropy = declare("rlcore_op_gaussian_entropy", c.c_void_p, c.c_void_p, c.c_void_p)
op_squashed_log_prob = declare("rlcore_op_squashed_log_prob", c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)
op_channels_last = declare("rlcore_op_channels_last", c.c_void_p, c.c_void_p, c.c_void_p, c.c_int32)
op_channels_first = declare("rlcore_op_channels_first", c.c_void_p, c.c_void_p, c.c_void_p, c.c_int32)
op_convolve = declare("rlcore_op_convolve", c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_int32, c.c_int32, c.c_int32, c.c_int32, c.c_int32)
op_max_pool = declare("rlcore_op_max_pool", c.c_void_p, c.c_void_p, c.c_void_p, c.c_int32, c.c_int32, c.c_int32, c.c_int32, c.c_int32)
op_lstm = declare("rlcore_op_lstm", c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)
network_config_create = declare("rlcore_network_config_create", STATUS, c.c_void_p, c.c_void_p)
network_create = declare("rlcore_network_create", STATUS, c.c_void_p, c.c_void_p, c.c_void_p)
network_forward = declare("rlcore_network_forward", c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)
network_forward_frozen = declare("rlcore_network_forward_frozen", c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)
network_forward_sequences = declare("rlcore_network_forward_sequences", c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)
network_blend = declare("rlcore_network_blend", STATUS, c.c_void_p, c.c_void_p, c.c_float)
network_parameter_name = declare("rlcore_network_parameter_name", c.c_char_p, c.c_void_p, c.c_int32)
network_parameter_shape = declare("rlcore_network_parameter_shape", STATUS, c.c_void_p, c.c_char_p, c.c_void_p, c.c_void_p)
network_read = declare("rlcore_network_read", STATUS, c.c_void_p, c.c_char_p, c.c_int32, c.c_void_p)
network_read_gradient = declare("rlcore_network_read_gradient", STATUS, c.c_void_p, c.c_char_p, c.c_int32, c.c_void_p)
network_write = declare("rlcore_network_write", STATUS, c.c_void_p, c.c_char_p, c.c_int32, c.c_void_p)
network_destroy = declare("rlcore_network_destroy", None, c.c_void_p)
optimizer_config_create = declare("rlcore_optimizer_config_create", STATUS, c.c_void_p, c.c_void_p)
optimizer_create = declare("rlcore_optimizer_create", STATUS, c.c_void_p, c.c_void_p, c.c_void_p)
optimizer_add_network = declare("rlcore_optimizer_add_network", STATUS, c.c_void_p, c.c_void_p)
optimizer_add_tensor = declare("rlcore_optimizer_add_tensor", STATUS, c.c_void_p, c.c_void_p)
optimizer_step = declare("rlcore_optimizer_step", STATUS, c.c_void_p, c.c_void_p)
optimizer_clear = declare("rlcore_optimizer_clear", STATUS, c.c_void_p)
optimizer_set = declare("rlcore_optimizer_set", STATUS, c.c_void_p, c.c_char_p, c.c_char_p)
optimizer_set_learning_rate = declare("rlcore_optimizer_set_learning_rate", STATUS, c.c_void_p, c.c_double)
optimizer_destroy = declare("rlcore_optimizer_destroy", None, c.c_void_p)
schedule_linear = declare("rlcore_schedule_linear", STATUS, c.c_double, c.c_double, c.c_int64, c.c_int64, c.c_void_p)
schedule_exponential = declare("rlcore_schedule_exponential", STATUS, c.c_double, c.c_double, c.c_double, c.c_int64, c.c_int64, c.c_void_p)
random_create = declare("rlcore_random_create", STATUS, c.c_void_p, c.c_uint64, c.c_uint64, c.c_void_p)
random_uniform = declare("rlcore_random_uniform", STATUS, c.c_void_p, c.c_int32, c.c_void_p)
random_normal = declare("rlcore_random_normal", STATUS, c.c_void_p, c.c_int32, c.c_void_p)
random_destroy = declare("rlcore_random_destroy", None, c.c_void_p)
replay_create = declare("rlcore_replay_create", STATUS, c.c_void_p, c.c_int32, c.c_int32, c.c_int32, c.c_int32, c.c_void_p)
replay_act = declare("rlcore_replay_act", STATUS, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p)
replay_observe = declare("rlcore_replay_observe", STATUS, c.c_void_p, c.c_int32, c.c_float, c.c_void_p, c.c_uint8)
replay_size = declare("rlcore_replay_size", STATUS, c.c_void_p, c.c_void_p)
replay_sample = declare("rlcore_replay_sample", STATUS, c.c_void_p, c.c_void_p, c.c_int32, c.c_int32, c.c_float, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)
replay_destroy = declare("rlcore_replay_destroy", None, c.c_void_p)
rollout_create = declare("rlcore_rollout_create", STATUS, c.c_void_p, c.c_int32, c.c_int32, c.c_int32, c.c_int32, c.c_void_p)
rollout_act = declare("rlcore_rollout_act", STATUS, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p, c.c_float)
rollout_observe = declare("rlcore_rollout_observe", STATUS, c.c_void_p, c.c_int32, c.c_float, c.c_void_p, c.c_uint8)
rollout_size = declare("rlcore_rollout_size", STATUS, c.c_void_p, c.c_void_p)
rollout_take = declare("rlcore_rollout_take", STATUS, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)
rollout_destroy = declare("rlcore_rollout_destroy", None, c.c_void_p)
discounted_returns = declare("rlcore_discounted_returns", STATUS, c.c_int32, c.c_void_p, c.c_void_p, c.c_void_p, c.c_float, c.c_void_p)
gae = declare("rlcore_gae", STATUS, c.c_int32, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_float, c.c_float, c.c_void_p)
n_step_targets = declare("rlcore_n_step_targets", STATUS, c.c_int32, c.c_void_p, c.c_void_p, c.c_void_p, c.c_float, c.c_int32, c.c_void_p)
vtrace = declare("rlcore_vtrace", STATUS, c.c_int32, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_float, c.c_float, c.c_float, c.c_float, c.c_void_p, c.c_void_p)
