#include "learner/device/choice.h"

#include "nn/device/check.h"
#include "nn/device/placement.h"

/* Multiply-adds that a core does in the time that a small pass takes to come back from a GPU. */
#define ROUND_TRIP_WORK 2e6

/* A smaller gain is not worth the GPU's start, or results that differ from every CPU's. */
#define LEAST_GAIN 2

/* Forward, backward, the target or the values, and the step. */
#define TRIPS_PER_MODEL 4

/* Measuring assumes that there is one, since looking would start CUDA. */
static rlcore_status open_and_check(const rlcore_context *context, rlc_device **out)
{
    const rlc_device_table *table = context->device_table;
    if (rlc_measuring(context)) return rlc_device_open(context, table, true, out);
    if (!table) RLC_TRY(rlc_find_cuda(&table));
    RLC_TRY(rlc_device_open(context, table, true, out));
    return rlc_device_check(*out);
}

/* Leaves `out` NULL where a context that can do without a device finds none that works. */
static rlcore_status open_if_there_is_one(const rlcore_context *context, rlc_device **out)
{
    const rlcore_status status = open_and_check(context, out);
    if (!status) return RLCORE_OK;
    rlc_device_close(*out);
    *out = NULL;
    return context->device_use == RLC_DEVICE_ALWAYS ? status : RLCORE_OK;
}

/* In multiply-adds: all of some passes, and the part that a device would take over. */
typedef struct workload {
    double all, moved;
} workload;

static void add_passes(workload *work, const rlcore_network *network, double rows)
{
    work->all += rows * (double)rlc_network_work(network);
    work->moved += rows * (double)rlc_network_device_work(network);
}

/* Small passes gain less from threads than their number. Beside a device, one thread does what is left. */
static bool device_gains(workload work, double trips, int32_t threads)
{
    return work.all / sqrt(threads) >= LEAST_GAIN * (trips * ROUND_TRIP_WORK + work.all - work.moved);
}

/* Over one update and the acting that leads to it. */
static bool learner_wants_device(const rlc_learner *learner)
{
    const rlcore_context *context = rlc_context_or_default(learner->context);
    if (context->device_use == RLC_DEVICE_NEVER) return false;
    const rlc_source *source = learner->algorithm->source;
    const double rows = source->update_shape(learner).usual_rows, per_update = source->steps_per_update(learner);
    const double steps = learner->settings->actors ? 0 : isfinite(per_update) ? per_update : rows;
    workload work = {0};
    for (int32_t i = 0; i < learner->model_count; i++) add_passes(&work, learner->models[i].online, 3 * rows);
    add_passes(&work, rlc_acting_network(learner), steps);
    const double trips = TRIPS_PER_MODEL * learner->model_count + steps / learner->settings->slots;
    return context->device_use == RLC_DEVICE_ALWAYS ? work.moved > 0 : device_gains(work, trips, context->threads);
}

rlcore_status rlc_learner_choose_device(rlc_learner *learner)
{
    if (learner_wants_device(learner)) RLC_TRY(open_if_there_is_one(learner->context, &learner->device));
    if (!learner->device) return RLCORE_OK;
    RLC_TRY(rlc_device_open(learner->context, learner->device->table, false, &learner->chunk_queue));
    for (const rlc_model *model = learner->models; model < learner->models + learner->model_count; model++) {
        RLC_TRY(rlc_network_place(model->online, learner->device));
        if (model->target) RLC_TRY(rlc_network_place(model->target, learner->device));
    }
    for (int32_t i = 0; i < RLC_MAX_OPTIMIZERS; i++)
        if (learner->optimizers[i]) RLC_TRY(rlc_optimizer_place(learner->optimizers[i]));
    return RLCORE_OK;
}

rlcore_status rlc_actor_choose_device(const rlcore_context *context, rlcore_network *network, int32_t slots,
                                      rlc_device **out)
{
    workload work = {0};
    add_passes(&work, network, slots);
    if (rlc_context_or_default(context)->device_use == RLC_DEVICE_NEVER || !device_gains(work, 1, 1)) return RLCORE_OK;
    RLC_TRY(open_if_there_is_one(context, out));
    return *out ? rlc_network_place(network, *out) : RLCORE_OK;
}
