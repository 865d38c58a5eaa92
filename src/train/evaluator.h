/* Plays whole episodes with a policy, many at once. In a match it has one seat, and fixed opponents the rest. */
#ifndef RLC_TRAIN_EVALUATOR_H
#define RLC_TRAIN_EVALUATOR_H

#include "base/context.h"

typedef struct rlc_evaluator rlc_evaluator;

/* Makes `lanes` copies of `model`. */
rlcore_status rlc_evaluator_create(rlcore_context *context, const rlcore_env *model, int32_t lanes,
                                   rlc_evaluator **out);
void rlc_evaluator_destroy(rlc_evaluator *evaluator);

/* Makes a copy of `policy` the one that plays. */
rlcore_status rlc_evaluator_take(rlc_evaluator *evaluator, const rlcore_policy *policy);

/* Starts the episodes of `seed`, and shows their first observations [lanes] until the evaluator's next use. */
rlcore_status rlc_evaluator_reset(rlc_evaluator *evaluator, uint64_t seed, const void **observations);

typedef struct rlc_episodes {
    uint64_t seed;
    int32_t count;
    double *returns; /* receives [count] */
    /* Optional, and asked before every step. If it says so, playing ends without a failure and `returns` is void. */
    bool (*cancelled)(void *user);
    void *user;
} rlc_episodes;

rlcore_status rlc_evaluator_play(rlc_evaluator *evaluator, const rlc_episodes *episodes);

#endif
