/* An agent or an actor, playing one copy of an environment in each of its slots, or each of its matches. */
#ifndef RLC_TRAIN_RUNNER_H
#define RLC_TRAIN_RUNNER_H

#include "base/state.h"
#include "base/system/float_mode.h"
#include "train/movers.h"

/* Finished episodes that a runner can hold beyond one for each slot. */
#define RLC_RUNNER_BACKLOG 64

typedef struct rlc_runner {
    rlcore_context *context;
    rlcore_agent *agent; /* not owned */
    rlcore_env *env;
    int32_t slots, row_bytes;
    int32_t players, copies; /* whose product is slots */
    bool playing;            /* false before the first episodes start, and once they are lost */
    uint8_t *observations, *final_observations, *ends;
    float *actions, *rewards;
    rlc_movers movers; /* with several players */
    int32_t steps;     /* that the latest call added to the agent's */
    double *returns;   /* [copies], of the running episodes; in a match, the first seat's */
    double *finished;  /* [slots + RLC_RUNNER_BACKLOG] returns, which the caller takes by zeroing the count */
    int32_t finished_count;
} rlc_runner;

/* Set `context`, `agent` and `slots` first. Release the runner even if this fails. */
rlcore_status rlc_runner_init(rlc_runner *runner, const rlcore_env *model, uint64_t seed);
void rlc_runner_release(rlc_runner *runner);

/* Starts fresh episodes, unless it is playing. */
rlcore_status rlc_runner_start(rlc_runner *runner);

/* Takes one step in every copy. Call it inside rlc_float_enter, with what that returned. */
rlcore_status rlc_runner_step(rlc_runner *runner, rlc_float_mode host_mode);

void rlc_runner_visit(rlc_runner *runner, rlc_visitor *visitor);

#endif
