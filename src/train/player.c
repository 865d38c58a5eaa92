#include "train/player.h"

#include "envs/env.h"

#include <string.h>

rlcore_status rlc_player_init(rlc_player *player, const rlcore_env *model, uint64_t seed)
{
    rlcore_context *context = player->context;
    const int64_t slots = player->slots;
    int32_t action_size;
    RLC_TRY(rlcore_env_create_like(context, model, player->slots, seed, &player->env));
    RLC_TRY(rlcore_env_row_sizes(player->env, &player->row_bytes, &action_size));
    RLC_NEW(context, player->observations, slots * player->row_bytes);
    RLC_NEW(context, player->final_observations, slots * player->row_bytes);
    RLC_NEW(context, player->ends, slots);
    RLC_NEW(context, player->actions, slots * action_size);
    RLC_NEW(context, player->rewards, slots);
    RLC_NEW(context, player->returns, slots);
    RLC_NEW(context, player->finished, slots + RLC_PLAYER_BACKLOG);
    return RLCORE_OK;
}

void rlc_player_release(rlc_player *player)
{
    rlcore_env_destroy(player->env);
    rlc_free(player->context, player->observations);
    rlc_free(player->context, player->final_observations);
    rlc_free(player->context, player->ends);
    rlc_free(player->context, player->actions);
    rlc_free(player->context, player->rewards);
    rlc_free(player->context, player->returns);
    rlc_free(player->context, player->finished);
}

rlcore_status rlc_player_start(rlc_player *player)
{
    if (player->playing) return RLCORE_OK;
    RLC_TRY(rlcore_agent_reset(player->agent, player->slots, NULL));
    RLC_TRY(rlcore_env_reset(player->env, player->observations));
    memset(player->returns, 0, (size_t)player->slots * sizeof *player->returns);
    player->playing = true;
    return RLCORE_OK;
}

rlcore_status rlc_player_step(rlc_player *player, rlc_float_mode host_mode)
{
    player->playing = false; /* if the step fails half way, the agent and the environment are out of step */
    RLC_TRY(rlcore_agent_act(player->agent, player->slots, NULL, player->observations, player->actions));
    rlc_float_leave(host_mode);
    const rlcore_status stepped = rlcore_env_step(player->env, player->actions, player->rewards,
                                                  player->final_observations, player->ends, player->observations);
    (void)rlc_float_enter();
    RLC_TRY(stepped);
    RLC_TRY(rlcore_agent_observe(player->agent, player->slots, NULL, player->rewards, player->final_observations,
                                 player->ends));
    player->playing = true;

    for (int32_t slot = 0; slot < player->slots; slot++) {
        player->returns[slot] += player->rewards[slot];
        if (!player->ends[slot]) continue;
        player->finished[player->finished_count++] = player->returns[slot];
        player->returns[slot] = 0;
    }
    return RLCORE_OK;
}

void rlc_player_visit(rlc_player *player, rlc_visitor *visitor)
{
    rlc_visit_flag(visitor, "playing", &player->playing);
    rlc_visit_rows(visitor, "observations", RLC_U8, player->observations, player->slots, player->row_bytes);
    rlc_visit_finite(visitor, "returns", player->returns, player->slots);
    const size_t entered = rlc_visit_enter(visitor, "env");
    rlc_env_visit(player->env, visitor);
    rlc_visit_leave(visitor, entered);

    int32_t state_size = 0;
    (void)rlcore_env_get(player->env, RLCORE_ENV_STATE_SIZE, &state_size);
    if (visitor->loading && !state_size) player->playing = false;
}
