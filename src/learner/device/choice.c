#include "learner/device/choice.h"

#include "base/workers.h"
#include "nn/device/check.h"
#include "nn/device/placement.h"

/* Multiply-adds that a core does in the time that a small pass takes to come back from a GPU. */
#define ROUND_TRIP_WORK 2e6

/* A smaller gain is not worth the GPU's start, or results that differ from every CPU's. */
#define LEAST_GAIN 2

/* Forward, backward, the target or the values, and the step. */
#define TRIPS_PER_MODEL 4

static rlcore_status open_and_check(const rlcore_context *context, rlc_device **out)
{
    const rlc_device_table *table = context->device_table;
    if (!table) RLC_TRY(rlc_find_cuda(&table));
    RLC_TRY(rlc_device_open(context, table, true, out));
    return rlc_measuring(context) ? RLCORE_OK : rlc_device_check(*out);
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

/* Over one update and the acting that leads to it. The threads can share neither a small pass nor the trips. */
static bool learner_gains(const rlc_learner *learner)
{
    const rlc_source *source = learner->algorithm->source;
    const double rows = source->update_shape(learner).usual_rows, per_update = source->steps_per_update(learner);
    const double steps = learner->settings->actors ? 0 : isfinite(per_update) ? per_update : rows;
    const double work =
        3 * rows * (double)rlc_learner_cost(learner) + steps * (double)rlc_network_work(rlc_acting_network(learner));
    const double trips = TRIPS_PER_MODEL * learner->model_count + steps / learner->settings->slots;
    return work / sqrt(rlc_workers_threads(learner->context->workers)) >= LEAST_GAIN * trips * ROUND_TRIP_WORK;
}

static bool learner_wants_device(const rlc_learner *learner)
{
    const rlc_device_use use = rlc_context_or_default(learner->context)->device_use;
    bool suits = false;
    for (int32_t i = 0; i < learner->model_count; i++) suits |= rlc_network_suits_device(learner->models[i].online);
    return suits && (use == RLC_DEVICE_ALWAYS || (use == RLC_DEVICE_IF_IT_GAINS && learner_gains(learner)));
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
    const bool gains = slots * (double)rlc_network_work(network) >= LEAST_GAIN * ROUND_TRIP_WORK;
    if (!gains || rlc_context_or_default(context)->device_use == RLC_DEVICE_NEVER || !rlc_network_suits_device(network))
        return RLCORE_OK;
    RLC_TRY(open_if_there_is_one(context, out));
    return *out ? rlc_network_place(network, *out) : RLCORE_OK;
}
