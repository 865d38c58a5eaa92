#include "agent/transfer/weights.h"

#include "learner/cloning/loss.h"
#include "nn/transfer.h"

#include <string.h>

static void graft_policy(const rlc_learner *learner, rlcore_network *to, const rlcore_network *from,
                         const rlc_space_maps *maps)
{
    const int32_t *second_head = learner->head == RLC_HEAD_SQUASHED ? maps->values : NULL;
    rlc_network_graft(
        to, from, &(rlc_graft){maps->channels, maps->features, {maps->head, second_head}, maps->values, maps->lists});
}

/* A clone has no need to explore, and has forgotten how. */
static void restore_deviations(const rlc_learner *learner)
{
    const rlc_parameters *parameters = rlc_network_parameters(learner->models[0].online);
    float *values = parameters->tensors[parameters->count - 1].data;
    for (int32_t i = 0; i < learner->encoder.spaces.continuous; i++)
        values[i] = rlc_clamp(values[i], (float)rlc_log(RLC_PUPILS_DEVIATION), INFINITY);
}

void rlc_carry_policy(rlc_learner *to, const rlc_learner *from, const rlc_space_maps *maps)
{
    const rlc_model *ours = &to->models[0], *theirs = &from->models[0];
    const bool same = to->algorithm == from->algorithm;
    const bool both_have_targets = same && ours->target && theirs->target;
    graft_policy(to, ours->online, both_have_targets ? theirs->online : rlc_exported_network(from), maps);
    if (ours->target)
        graft_policy(to, ours->target, both_have_targets ? theirs->target : rlc_exported_network(from), maps);
    if (!same && from->algorithm->source->clones) restore_deviations(to);
    rlc_head_bound_deviations(to->head, ours->online);
}

static bool takes_actions(const rlc_learner *learner)
{
    return learner->head == RLC_HEAD_SQUASHED || learner->head == RLC_HEAD_DETERMINISTIC;
}

static const rlc_model *counterpart(const rlc_learner *to, const rlc_model *ours, const rlc_learner *from)
{
    for (const rlc_model *theirs = from->models + 1; theirs < from->models + from->model_count; theirs++)
        if (!strcmp(ours->name, theirs->name) && takes_actions(to) == takes_actions(from) &&
            rlc_same_body(&rlc_network_spec_of(ours->online)->body, &rlc_network_spec_of(theirs->online)->body))
            return theirs;
    return NULL;
}

static bool has_value_head(const rlc_learner *learner)
{
    return learner->head == RLC_HEAD_DISTRIBUTION && rlc_network_spec_of(learner->models[0].online)->heads[1].size;
}

bool rlc_carry_critics(rlc_learner *to, const rlc_learner *from, const rlc_space_maps *maps)
{
    const rlc_behaviour_settings *here = &to->settings->behaviour, *there = &from->settings->behaviour;
    const bool same_inputs = here->frame_stack == there->frame_stack && here->entity_width == there->entity_width &&
                             here->entity_attention == there->entity_attention &&
                             (maps->same_bounds || !takes_actions(to));
    const rlc_graft graft = {maps->channels, .features = maps->features, .lists = maps->lists};
    bool all = !has_value_head(to) || has_value_head(from);
    for (const rlc_model *ours = to->models + 1; ours < to->models + to->model_count; ours++) {
        const rlc_model *theirs = same_inputs ? counterpart(to, ours, from) : NULL;
        all &= theirs || !rlc_network_spec_of(ours->online)->heads[0].size;
        if (!theirs) continue;
        rlc_network_graft(ours->online, theirs->online, &graft);
        if (ours->target) rlc_network_graft(ours->target, theirs->target, &graft);
    }
    return all;
}
