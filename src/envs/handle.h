/* The environment handle. A built-in environment is a table of callbacks like any other. */
#ifndef RLC_ENVS_HANDLE_H
#define RLC_ENVS_HANDLE_H

#include "base/config.h"
#include "base/spaces.h"
#include "base/system/float_mode.h"
#include "envs/task.h"

/* The instance of a built-in environment's callbacks. */
typedef struct rlc_task_instance {
    const rlc_task *task;
    double *state;
    /* A match restarts within the step that ends it, so its last move would never be drawn without these. */
    bool shows_ending;
    double *ending; /* NULL for one player */
} rlc_task_instance;

struct rlcore_env {
    const rlcore_context *context;
    rlcore_env_callbacks calls; /* without its text */
    const rlc_task *task;       /* NULL unless built in */
    char name[RLC_SETTING_TEXT_CAPACITY];
    rlcore_config *space_config;
    rlc_spaces spaces;
    int32_t count, time_limit, players;
    int64_t copy_bytes; /* of one copy's observation rows */
    int32_t created;    /* instances that the host has made */
    bool running;       /* whether every copy is in an episode */

    /* [count] */
    void **instances;
    rlc_task_instance *task_instances;
    rlc_random *streams;
    int32_t *steps;
    bool *named; /* scratch, for finding a copy that a call names twice */

    double *task_states; /* what the task instances point into */
    uint8_t *moving;     /* [count, players] */
    double *states;      /* [count, state size], for visiting */
    char *spare_row;     /* a copy's observations that nobody asked for */
};

rlcore_status rlc_task_find(const char *name, const rlc_task **task);

/* Leaves out create and destroy: the handle holds the instances itself. */
rlcore_env_callbacks rlc_task_callbacks(const rlc_task *task);

rlcore_status rlc_task_check_state(const rlc_task *task, const double *state);

/* Turns a callback's result into a status. */
rlcore_status rlc_env_callback_failed(const rlcore_env *env, const char *callback, int32_t index, int32_t result);

#endif
