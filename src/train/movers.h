/* The seats that have a move, gathered out of an environment's rows for one call that acts. */
#ifndef RLC_TRAIN_MOVERS_H
#define RLC_TRAIN_MOVERS_H

#include "base/context.h"

typedef struct rlc_movers {
    int32_t count; /* zero it to start again */
    int32_t row_bytes, action_size;
    int32_t *slots, *rows; /* of the agent or the policy, and among the environment's */
    uint8_t *observations;
    float *actions;
} rlc_movers;

/* Release them even if this fails. */
rlcore_status rlc_movers_init(rlc_movers *movers, const rlcore_context *context, const rlcore_env *env, int32_t most);
void rlc_movers_release(rlc_movers *movers, const rlcore_context *context);

void rlc_movers_add(rlc_movers *movers, int32_t slot, int32_t row, const uint8_t *observations);

/* Puts each mover's action in its row. */
void rlc_movers_scatter(const rlc_movers *movers, float *actions);

#endif
