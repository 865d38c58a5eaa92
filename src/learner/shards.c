#include "learner/shards.h"

#include "base/workers.h"
#include "learner/chunks.h"
#include "learner/device/sizing.h"

/* Multiply-adds in a forward pass over a shard's rows. Below this, recording the ops and handing over cost too much. */
enum { LEAST_SHARD_WORK = 1 << 19 };

/* Parameters past which a shard's gradients no longer stay in a core's cache. */
enum { CACHED_PARAMETERS = 1 << 18 };

/* Every chunk and every shard pays for some passes over the weights. This many rows do one multiply-add with each. */
static double rows_per_pass(const rlc_learner *learner, int64_t *parameters)
{
    *parameters = 0;
    for (int32_t i = 0; i < learner->model_count; i++)
        *parameters += rlc_network_parameters(learner->models[i].online)->span;
    const double rows = (double)*parameters / (double)rlc_learner_cost(learner);
    return rows < 1 ? rows : 1;
}

/* Every machine pays for more shards and few have the cores for them, so each doubling has to cost less. Threads that
 * get no shard share the products and convolutions inside one. */
static int32_t default_shards(const rlc_learner *learner, int32_t rows)
{
    static const int32_t least_passes[] = {48, 96, 128, 256};
    int64_t parameters;
    const double unit = rows_per_pass(learner, &parameters) * (parameters > CACHED_PARAMETERS ? 4 : 1);
    const int32_t least_rows = rlc_max(learner->settings->chunk_size, 16);
    int32_t shards = 1;
    for (int32_t i = 0; i < RLC_COUNT_OF(least_passes); i++, shards *= 2) {
        const int32_t each = rows / (2 * shards);
        if (each < least_rows || each < least_passes[i] * unit || each * rlc_learner_cost(learner) < LEAST_SHARD_WORK)
            break;
    }
    return shards;
}

/* Even chunks, as small as fit the caches but large enough to pay for their passes over the weights. */
static int32_t default_chunk(const rlc_learner *learner, rlc_update_shape shape)
{
    int64_t parameters;
    const int32_t paying = (int32_t)(384 * rows_per_pass(learner, &parameters));
    const int32_t most = rlc_min(rlc_max(rlc_max((int32_t)((1 << 25) / rlc_learner_cost(learner)), paying), 32), 256);
    const int32_t per_shard = (shape.usual_rows - 1) / learner->shards + 1, chunks = (per_shard - 1) / most + 1;
    return (int32_t)rlc_round_up((per_shard - 1) / chunks + 1, shape.unit);
}

rlcore_status rlc_shards_create(rlc_learner *learner)
{
    const rlc_agent_settings *settings = learner->settings;
    const rlc_update_shape shape = learner->algorithm->source->update_shape(learner);
    learner->shards = settings->shards ? settings->shards : default_shards(learner, shape.usual_rows);
    const int32_t wanted = settings->chunk_size ? settings->chunk_size : default_chunk(learner, shape);
    learner->chunk = rlc_max(rlc_min(wanted, shape.most_rows), shape.unit);
    learner->sliced_chunk = learner->piece_rows = learner->chunk;
    for (rlc_model *model = learner->models; model < learner->models + learner->model_count; model++) {
        model->shards[0] = model->online;
        for (int32_t i = 1; i < learner->shards; i++)
            RLC_TRY(rlc_network_add_shard(model->shards[i - 1], &model->shards[i]));
    }
    return RLCORE_OK;
}

static rlcore_status add_workspace(rlc_learner *learner, rlc_workspace *work)
{
    RLC_TRY(rlc_workspace_init(work, learner->context, learner->chunk));
    RLC_TRY(rlc_record_every_phase(learner, work, learner->chunk));
    return rlc_tape_end_sizing(work->tape);
}

rlcore_status rlc_shards_add_workspaces(rlc_learner *learner)
{
    if (learner->device && !learner->settings->chunk_size) RLC_TRY(rlc_widen_chunks_for_device(learner));
    const int32_t count =
        rlc_min(rlc_workers_threads(rlc_context_workers(learner->context)), rlc_shards_in_use(learner));
    RLC_NEW(learner->context, learner->workspaces, count);
    learner->workspace_count = count;
    for (int32_t i = 0; i < count; i++) RLC_TRY(add_workspace(learner, &learner->workspaces[i]));
    return RLCORE_OK;
}

void rlc_shards_destroy(rlc_learner *learner)
{
    for (int32_t i = 0; i < learner->workspace_count; i++)
        rlc_workspace_free(&learner->workspaces[i], learner->context);
    rlc_free(learner->context, learner->workspaces);
    for (rlc_model *model = learner->models; model < learner->models + learner->model_count; model++)
        for (int32_t i = 1; i < learner->shards; i++) rlcore_network_destroy(model->shards[i]);
}
