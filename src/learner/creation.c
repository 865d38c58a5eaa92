/* Builds a learner from its parts, and takes it down. */
#include "learner/device/choice.h"
#include "learner/shards.h"
#include "policy/kind.h"

#include <assert.h>

static rlcore_status add_scaling(rlc_learner *learner)
{
    const rlc_model q = learner->head == RLC_HEAD_Q ? learner->models[0] : (rlc_model){0};
    learner->scaling = (rlc_scaling){
        .settings = learner->settings,
        .encoder = &learner->encoder,
        .played = learner->algorithm->source->on_policy ? &learner->played : NULL,
        .q = q.online,
        .q_target = q.target,
    };
    return rlc_scaling_init(&learner->scaling, learner->context, learner->lanes);
}

static rlcore_status add_value_tape(rlc_learner *learner)
{
    RLC_TRY(rlc_tape_create(learner->context, false, &learner->value_tape));
    rlcore_tape *tape = learner->value_tape;
    rlc_tape_begin_sizing_on(tape, learner->device);
    const rlc_observations blank = rlc_encoder_blank(&learner->encoder, tape, RLC_VALUE_ROWS, RLC_VALUE_ROWS, true);
    if (learner->algorithm->value) learner->algorithm->value(learner, tape, &blank);
    return rlc_tape_end_sizing(tape);
}

static rlcore_status initialise(rlc_learner *learner)
{
    for (int32_t i = 0; i < learner->model_count; i++) {
        const rlc_model *model = &learner->models[i];
        rlc_random random = rlc_random_seeded(learner->settings->seed, RLC_STREAM_WEIGHTS + (uint64_t)i);
        RLC_TRY(rlc_network_initialise(model->online, &random));
        if (model->target) rlc_network_blend(model->target, model->online, 1);
    }
    learner->random = rlc_random_seeded(learner->settings->seed, RLC_STREAM_LEARNING);
    rlc_scaling_advance(&learner->scaling, RLC_BETWEEN_BATCHES);
    return RLCORE_OK;
}

rlcore_status rlc_learner_create(const rlcore_context *context, const rlc_algorithm *algorithm,
                                 const rlc_agent_settings *settings, rlc_learner **out)
{
    assert(!algorithm->logs[RLC_MAX_LOGS] && !algorithm->phases[RLC_MAX_PHASES]);
    RLC_NEW(context, *out, 1);
    rlc_learner *learner = *out;
    learner->context = context;
    learner->algorithm = algorithm;
    learner->settings = settings;
    learner->lanes = settings->slots * (1 + settings->actors);
    RLC_TRY(rlc_prepare_acting(algorithm->schema.kind, &settings->behaviour, &learner->encoder, &learner->head));
    RLC_TRY(algorithm->build(learner));
    if (!algorithm->source->clones) RLC_TRY(algorithm->source->create(learner));
    RLC_TRY(rlc_demonstrations_init(&learner->cloning.store, context, &learner->encoder, &settings->cloning,
                                    learner->lanes));
    RLC_TRY(rlc_learner_choose_device(learner));
    RLC_TRY(rlc_shards_create(learner));
    RLC_TRY(add_scaling(learner));
    RLC_TRY(rlc_watch_init(&learner->watch, context, &learner->encoder, learner->lanes));
    RLC_TRY(rlc_shards_add_workspaces(learner));
    RLC_TRY(add_value_tape(learner));
    return rlc_measuring(context) ? RLCORE_OK : initialise(learner);
}

void rlc_learner_destroy(rlc_learner *learner)
{
    if (!learner) return;
    rlcore_tape_destroy(learner->value_tape);
    rlc_shards_destroy(learner);
    rlc_scaling_free(&learner->scaling, learner->context);
    rlc_watch_free(&learner->watch, learner->context);
    rlc_demonstrations_free(&learner->cloning.store, learner->context);
    if (learner->experience) learner->algorithm->source->destroy(learner);
    for (int32_t i = 0; i < RLC_MAX_OPTIMIZERS; i++) rlcore_optimizer_destroy(learner->optimizers[i]);
    for (int32_t i = 0; i < learner->model_count; i++) {
        rlcore_network_destroy(learner->models[i].online);
        rlcore_network_destroy(learner->models[i].target);
    }
    rlc_device_close(learner->chunk_queue);
    rlc_device_close(learner->device);
    rlc_free(learner->context, learner);
}
