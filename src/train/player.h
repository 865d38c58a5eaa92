/* An agent or an actor, playing one copy of an environment in each of its slots. */
#ifndef RLC_TRAIN_PLAYER_H
#define RLC_TRAIN_PLAYER_H

#include "base/float_mode.h"
#include "base/state.h"

/* Finished episodes that a player can hold beyond one for each slot. */
#define RLC_PLAYER_BACKLOG 64

typedef struct rlc_player {
    rlcore_context *context;
    rlcore_agent *agent; /* not owned */
    rlcore_env *env;
    int32_t slots, row_bytes;
    bool playing; /* false before the first episodes start, and once they are lost */
    uint8_t *observations, *final_observations, *ends;
    float *actions, *rewards;
    double *returns;  /* [slots], of the running episodes */
    double *finished; /* [slots + RLC_PLAYER_BACKLOG] returns, which the caller takes by zeroing the count */
    int32_t finished_count;
} rlc_player;

/* Set `context`, `agent` and `slots` first. Release the player even if this fails. */
rlcore_status rlc_player_init(rlc_player *player, const rlcore_env *model, uint64_t seed);
void rlc_player_release(rlc_player *player);

/* Starts fresh episodes, unless it is playing. */
rlcore_status rlc_player_start(rlc_player *player);

/* Takes one step in every slot. Call it inside rlc_float_enter, with what that returned. */
rlcore_status rlc_player_step(rlc_player *player, rlc_float_mode host_mode);

void rlc_player_visit(rlc_player *player, rlc_visitor *visitor);

#endif
