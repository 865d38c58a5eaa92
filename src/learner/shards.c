#include "learner/shards.h"

#include "base/workers.h"
#include "learner/chunks.h"
#include "nn/device/placement.h"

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

/* A device does best with a whole update at once, and a little room for one that runs over. The limits are its memory,
 * and the floats that the host writes again whenever a paused chunk goes on. */
static int32_t default_device_chunk(const rlc_learner *learner, rlc_update_shape shape)
{
    enum { DEVICE_FLOATS = 1 << 29, HOST_FLOATS = 1 << 21, LEAST_ROWS = 256, MOST_ROWS = 8192 };
    const rlc_encoder *encoder = &learner->encoder;
    const int32_t image_floats = encoder->spaces.bytes ? 0 : encoder->channels * encoder->height * encoder->width;
    int64_t device_floats = 0;
    for (int32_t i = 0; i < learner->model_count; i++)
        device_floats += rlc_network_device_floats(learner->models[i].online);
    const int32_t fitting =
        rlc_min((int32_t)(DEVICE_FLOATS / device_floats), HOST_FLOATS / (encoder->features + image_floats + 1));
    const int32_t most = rlc_min(fitting + 1, MOST_ROWS), usual = rlc_max(shape.usual_rows, LEAST_ROWS);
    const int32_t even = (usual - 1) / ((usual - 1) / most + 1) + 1;
    return even + even / 8 + shape.unit - 1;
}

static int32_t fitted_chunk(const rlc_learner *learner, rlc_update_shape shape, int32_t by_default)
{
    const int32_t wanted = learner->settings->chunk_size ? learner->settings->chunk_size : by_default;
    return rlc_max(rlc_min(wanted, shape.most_rows), shape.unit);
}

rlcore_status rlc_shards_create(rlc_learner *learner)
{
    const rlc_agent_settings *settings = learner->settings;
    const rlc_update_shape shape = learner->algorithm->source->update_shape(learner);
    learner->shards = settings->shards ? settings->shards : default_shards(learner, shape.usual_rows);
    learner->chunk = learner->piece_rows = fitted_chunk(learner, shape, default_chunk(learner, shape));
    if (learner->device) learner->chunk = fitted_chunk(learner, shape, default_device_chunk(learner, shape));
    for (rlc_model *model = learner->models; model < learner->models + learner->model_count; model++) {
        model->shards[0] = model->online;
        for (int32_t i = 1; i < learner->shards; i++)
            RLC_TRY(rlc_network_add_shard(model->shards[i - 1], &model->shards[i]));
    }
    return RLCORE_OK;
}

/* A dry run of every phase sizes the tape. */
static rlcore_status add_workspace(rlc_learner *learner, rlc_workspace *work)
{
    RLC_TRY(rlc_workspace_init(work, learner->context, learner->chunk));
    rlc_tape_begin_sizing_on(work->tape, learner->chunk_queue);
    for (const rlc_phase *const *phase = learner->algorithm->phases; *phase; phase++) {
        rlcore_tape_reset(work->tape);
        if (!(*phase)->prepare) RLC_TRY(rlc_record_chunk(learner, work, *phase, (rlc_range){0, learner->chunk}, 0));
    }
    return rlc_tape_end_sizing(work->tape);
}

rlcore_status rlc_shards_add_workspaces(rlc_learner *learner)
{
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
