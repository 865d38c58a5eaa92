/* What the layers below need from an environment beyond the public functions.
 * A host's callbacks run in the caller's floating-point mode, so call environments outside rlc_float_enter. */
#ifndef RLC_ENVS_ENV_H
#define RLC_ENVS_ENV_H

#include "base/random.h"
#include "base/state.h"

/* Visits the time limit, and each copy's random stream, step count and state. It does not hold the observations that
 * the caller has yet to act on. Load into a handle of the same kind and count; it need not have been reset.
 * Where RLCORE_ENV_STATE_SIZE is 0, or a load fails, the episodes are lost and the handle needs a reset. */
void rlc_env_visit(rlcore_env *env, rlc_visitor *visitor);

int32_t rlc_env_players(const rlcore_env *env);

/* Zeroes the unused room of the lists in all copies' rows: whatever a host left there must reach no file. */
void rlc_env_clear_past_counts(const rlcore_env *env, void *observations);

/* Whether a seat of a running copy has a move. */
bool rlc_env_moves(const rlcore_env *env, int32_t index, int32_t seat);

/* How many fixed opponents it has. */
int32_t rlc_env_opponents(const rlcore_env *env);

/* Has one of them choose for a seat of copy `index` that has a move, and whose observation is `row`. */
void rlc_env_opponent_act(const rlcore_env *env, int32_t opponent, int32_t index, int32_t seat, const void *row,
                          rlc_random *random, float *action);

#endif
