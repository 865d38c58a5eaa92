#include "learner/learner.h"

#include "learner/shards.h"
#include "policy/kind.h"

#include <assert.h>

rlcore_status rlc_learner_add_model(rlc_learner *learner, const char *name, rlc_network_spec spec, int32_t optimizer,
                                    bool with_target)
{
    assert(learner->model_count < RLC_MAX_MODELS && optimizer < RLC_MAX_OPTIMIZERS);
    rlc_model *model = &learner->models[learner->model_count++];
    model->name = name;
    spec.trainable = true;
    RLC_TRY(rlc_network_create(learner->context, &spec, &model->online));
    spec.trainable = false;
    if (with_target) RLC_TRY(rlc_network_create(learner->context, &spec, &model->target));
    if (!learner->optimizers[optimizer])
        RLC_TRY(rlc_optimizer_create(learner->context, &learner->settings->optimizer, &learner->optimizers[optimizer]));
    return rlc_optimizer_add(learner->optimizers[optimizer], name, model->online, model->target);
}

rlc_network_spec rlc_learner_critic(const rlc_learner *learner, int32_t extra_inputs)
{
    const rlc_agent_settings *settings = learner->settings;
    rlc_network_spec spec = rlc_encoder_network(&learner->encoder);
    spec.features += extra_inputs;
    spec.heads[0] = (rlc_head_spec){"value", 1, 1};
    if (settings->critic_hidden.count) spec.body.hidden = settings->critic_hidden;
    spec.body.layer_norm |= settings->critic_layer_norm;
    if (settings->critic_activation) spec.body.activation = settings->critic_activation - 1;
    return spec;
}

int64_t rlc_learner_cost(const rlc_learner *learner)
{
    int64_t work = 1;
    for (int32_t i = 0; i < learner->model_count; i++) work += rlc_network_work(learner->models[i].online);
    return work;
}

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
    rlc_tape_begin_sizing(tape);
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
    RLC_TRY(algorithm->source->create(learner));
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
    if (learner->experience) learner->algorithm->source->destroy(learner);
    for (int32_t i = 0; i < RLC_MAX_OPTIMIZERS; i++) rlcore_optimizer_destroy(learner->optimizers[i]);
    for (int32_t i = 0; i < learner->model_count; i++) {
        rlcore_network_destroy(learner->models[i].online);
        rlcore_network_destroy(learner->models[i].target);
    }
    rlc_free(learner->context, learner);
}

void rlc_learner_record(rlc_learner *learner, const rlc_event *event, rlc_episode episode)
{
    rlc_episode_statistics_record(&learner->played, event, episode);
    const int32_t outlier = rlc_scaling_record(&learner->scaling, event);
    rlc_watch_record(&learner->watch, event, episode, outlier, learner->updates > 0);
    learner->algorithm->source->add(learner, event);
}

bool rlc_learner_admit(rlc_learner *learner, int64_t chosen_at)
{
    const int64_t lag = learner->updates - chosen_at;
    if (learner->settings->max_policy_lag && lag > learner->settings->max_policy_lag) return false;
    learner->lag.steps++;
    learner->lag.sum += lag;
    if (lag > learner->lag.worst) learner->lag.worst = lag;
    return true;
}

void rlc_learner_drop_step(rlc_learner *learner, int32_t lane)
{
    learner->dropped_steps++;
    if (learner->algorithm->source->discard_lane) learner->algorithm->source->discard_lane(learner, lane);
}

int64_t rlc_learner_dropped_steps(const rlc_learner *learner)
{
    const rlc_source *source = learner->algorithm->source;
    const int64_t overflowed = source->dropped_steps ? source->dropped_steps(learner) : 0;
    return overflowed < INT64_MAX - learner->dropped_steps ? learner->dropped_steps + overflowed : INT64_MAX;
}

void rlc_learner_adopt(rlc_learner *learner, rlc_value_units units)
{
    const rlc_model *acting = &learner->models[0];
    rlc_head_bound_deviations(learner->head, acting->online);
    if (acting->target) rlc_network_blend(acting->target, acting->online, 1);
    rlc_scaling_adopt(&learner->scaling, units);
    learner->watch.came_trained = true;
    if (learner->algorithm->adopt) learner->algorithm->adopt(learner);
}

rlc_exploration rlc_learner_exploration(const rlc_learner *learner)
{
    const rlc_algorithm *algorithm = learner->algorithm;
    /* A policy that came trained never plays at random. */
    const bool at_random = learner->warming_up && !learner->scaling.adopted;
    rlc_exploration exploration = {.sample = true,
                                   .epsilon = (float)(algorithm->epsilon ? algorithm->epsilon(learner) : at_random)};
    if (algorithm->add_noise) algorithm->add_noise(learner, &exploration);
    return exploration;
}
