#include "learner/device/choice.h"

#include "nn/device/check.h"
#include "nn/device/placement.h"

/* Multiply-adds that a core does in the time that a small pass takes to come back from a GPU. */
#define ROUND_TRIP_WORK 2e6

/* A smaller gain is not worth waiting for the driver. */
#define LEAST_GAIN 2

static bool wants_device(const rlcore_context *context)
{
    return rlc_context_or_default(context)->uses_device;
}

static rlcore_status open_and_check(const rlcore_context *context, rlc_device **out)
{
    RLC_TRY(rlc_device_open(context, context->device_table, true, out));
    return rlc_measuring(context) ? RLCORE_OK : rlc_device_check(*out);
}

static bool has_work_for_a_device(const rlc_learner *learner)
{
    for (int32_t i = 0; i < learner->model_count; i++)
        if (rlc_network_device_work(learner->models[i].online)) return true;
    return false;
}

rlcore_status rlc_learner_choose_device(rlc_learner *learner)
{
    if (!wants_device(learner->context) || !has_work_for_a_device(learner)) return RLCORE_OK;
    RLC_TRY(open_and_check(learner->context, &learner->device));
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
    const double all = (double)slots * (double)rlc_network_work(network);
    const double moved = (double)slots * (double)rlc_network_device_work(network);
    if (!wants_device(context) || all < LEAST_GAIN * (ROUND_TRIP_WORK + all - moved)) return RLCORE_OK;
    RLC_TRY(open_and_check(context, out));
    return rlc_network_place(network, *out);
}
