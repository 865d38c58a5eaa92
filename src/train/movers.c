#include "train/movers.h"

#include <string.h>

rlcore_status rlc_movers_init(rlc_movers *movers, const rlcore_context *context, const rlcore_env *env, int32_t most)
{
    RLC_TRY(rlcore_env_row_sizes(env, &movers->row_bytes, &movers->action_size));
    RLC_NEW(context, movers->slots, most);
    RLC_NEW(context, movers->rows, most);
    RLC_NEW(context, movers->observations, (int64_t)most * movers->row_bytes);
    RLC_NEW(context, movers->actions, (int64_t)most * movers->action_size);
    return RLCORE_OK;
}

void rlc_movers_release(rlc_movers *movers, const rlcore_context *context)
{
    rlc_free(context, movers->slots);
    rlc_free(context, movers->rows);
    rlc_free(context, movers->observations);
    rlc_free(context, movers->actions);
}

void rlc_movers_add(rlc_movers *movers, int32_t slot, int32_t row, const uint8_t *observations)
{
    const int64_t bytes = movers->row_bytes;
    memcpy(movers->observations + movers->count * bytes, observations + row * bytes, (size_t)bytes);
    movers->slots[movers->count] = slot;
    movers->rows[movers->count++] = row;
}

void rlc_movers_scatter(const rlc_movers *movers, float *actions)
{
    const int64_t size = movers->action_size;
    for (int32_t i = 0; i < movers->count; i++)
        memcpy(actions + movers->rows[i] * size, movers->actions + i * size, (size_t)size * sizeof *actions);
}
