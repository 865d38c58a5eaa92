#include "learner/learner.h"

#include "policy/decision.h"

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
    rlc_network_spec spec = rlc_encoder_network(&learner->encoder, true);
    spec.body.lstm_size = 0;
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

rlcore_status rlc_learner_fetch(const rlc_learner *learner)
{
    for (const rlc_model *model = learner->models; model < learner->models + learner->model_count; model++) {
        RLC_TRY(rlc_network_fetch(model->online));
        if (model->target) RLC_TRY(rlc_network_fetch(model->target));
    }
    return RLCORE_OK;
}

static void note_teacher(rlc_learner *learner)
{
    /* Examples of its earlier play would drown a teacher out. */
    rlc_replay_forget_before(&learner->cloning.store.replay, learner->cloning.store.first_taught);
    learner->scaling.taught = true;
    rlc_watch_start_scores_again(&learner->watch);
}

void rlc_learner_record(rlc_learner *learner, const rlc_event *event, rlc_episode episode)
{
    const bool demonstrated = event->decision && rlc_is_demonstrated(&learner->encoder, event->decision);
    if (event->kind == RLC_OVERRIDE) {
        learner->overridden_steps++;
    } else {
        rlc_episode_statistics_record(&learner->played, event, episode);
        const rlc_outlier outlier = rlc_scaling_record(&learner->scaling, event);
        rlc_watch_record(&learner->watch, event, episode, outlier, learner->updates > 0);
    }
    if (demonstrated) note_teacher(learner);
    if (demonstrated || !rlc_demonstrations_ignore(&learner->cloning.store, event->lane))
        rlc_cloning_record(&learner->cloning, event, demonstrated);
    if (learner->experience) learner->algorithm->source->add(learner, event);
}

void rlc_learner_study(rlc_learner *learner, rlc_event event)
{
    event.lane = rlc_recording_lane(&learner->cloning.store);
    rlc_scaling_record(&learner->scaling, &event);
    note_teacher(learner);
    rlc_cloning_record(&learner->cloning, &event, event.decision);
}

bool rlc_learner_admit(rlc_learner *learner, int64_t chosen_at)
{
    const int64_t lag = rlc_learner_updates(learner) - chosen_at;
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
    const rlc_model *model = &learner->models[0];
    rlcore_network *acting = rlc_acting_network(learner);
    rlc_head_bound_deviations(learner->head, acting);
    if (model->target) rlc_network_blend(acting == model->online ? model->target : model->online, acting, 1);
    rlc_scaling_adopt(&learner->scaling, units);
    learner->watch.came_trained = true;
    if (learner->algorithm->adopt) learner->algorithm->adopt(learner);
}

double rlc_learner_epsilon(const rlc_learner *learner, double scheduled, double last)
{
    const double trust = learner->scaling.adopted ? 1 : rlc_cloning_trust(&learner->cloning);
    return (1 - trust) * scheduled + trust * last;
}

rlc_exploration rlc_learner_exploration(const rlc_learner *learner)
{
    const rlc_algorithm *algorithm = learner->algorithm;
    const double at_random = rlc_learner_epsilon(learner, learner->warming_up, 0);
    rlc_exploration exploration = {.sample = true,
                                   .epsilon = (float)(algorithm->epsilon ? algorithm->epsilon(learner) : at_random)};
    if (algorithm->add_noise) algorithm->add_noise(learner, &exploration);
    return exploration;
}
