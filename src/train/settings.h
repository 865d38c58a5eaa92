/* The trainer's settings. */
#ifndef RLC_TRAIN_SETTINGS_H
#define RLC_TRAIN_SETTINGS_H

#include "base/config.h"

#define RLC_MAX_EPISODES 1000000
#define RLC_EVAL_STEP_LIMIT 100000

enum { RLC_MARK_NONE, RLC_MARK_EVAL, RLC_MARK_TRAIN };
enum { RLC_KEEP_BEST, RLC_KEEP_LAST };
enum { RLC_EVAL_STEPS, RLC_EVAL_UPDATES };
enum { RLC_ACTORS_THREADS, RLC_ACTORS_TURNS };

typedef struct rlc_trainer_settings {
    char run_name[RLC_SETTING_TEXT_CAPACITY], env[RLC_SETTING_TEXT_CAPACITY];
    int32_t time_limit;
    int64_t max_steps, max_updates, max_episodes;
    double max_seconds;
    int32_t mark_on;
    double mark, mark_margin;
    bool stop_at_mark;
    int32_t window, keep;
    int64_t eval_every;
    int32_t eval_unit, eval_episodes, eval_screen, eval_slots;
    bool eval_sample;
    int32_t final_episodes;
    int64_t log_every;
    double checkpoint_seconds;
    int32_t actor_mode;
} rlc_trainer_settings;

extern const rlc_schema rlc_trainer_schema;

static inline bool rlc_stops_at(const rlc_trainer_settings *settings, int32_t mark_on)
{
    return settings->stop_at_mark && settings->mark_on == mark_on;
}

#endif
