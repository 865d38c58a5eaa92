/* A host's loop around a built-in environment, with a copy for each of the agent's slots. */
#ifndef BENCHMARKS_HOST_LOOP_H
#define BENCHMARKS_HOST_LOOP_H

#include <rlcore/rlcore.h>

typedef struct host_loop {
    rlcore_agent *agent;
    rlcore_env *env;
    int32_t slots;
    void *observations, *finals;
    float *actions, *rewards;
    uint8_t *ends;
} host_loop;

/* Only the agent is made from `context`. */
host_loop loop_start(rlcore_context *context, const char *algorithm, const char *env, int32_t slots,
                     const char *settings);

void loop_act(host_loop *loop);
void loop_play(host_loop *loop);
void loop_observe(host_loop *loop);
void loop_end(host_loop *loop);

#endif
