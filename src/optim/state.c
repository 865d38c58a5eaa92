/* What a checkpoint keeps of an optimizer. */
#include "optim/groups.h"

#include <stdio.h>

/* No run of allowed steps takes a moment past these. */
#define MAX_FIRST_MOMENT 1e30F
#define MAX_SECOND_MOMENT 2e38F

static void visit_flat(const rlc_group *each, const char *name, float *flat, rlc_visitor *visitor)
{
    const size_t entered = rlc_visit_enter(visitor, name);
    rlc_network_visit(each->network, flat, visitor);
    rlc_visit_leave(visitor, entered);
}

static void visit_moment(const rlc_group *each, const char *name, float *moment, float low, float high,
                         rlc_visitor *visitor)
{
    if (!moment) return;
    visit_flat(each, name, moment, visitor);
    for (int64_t i = 0; i < each->parameters->span && rlc_visit_loaded(visitor); i++)
        if (!(moment[i] >= low && moment[i] <= high)) rlc_visit_refuse(visitor, name);
}

/* Which gradients have been written is state too: adding to a zero would turn a -0 into a 0. */
static void visit_gradients(const rlc_group *each, const rlc_parameters *shard, rlc_visitor *visitor)
{
    rlc_zero_unwritten_gradients(shard);
    rlc_resident_open_to(shard->resident_gradients, visitor);
    visit_flat(each, "gradient", shard->gradients, visitor);
    const size_t entered = rlc_visit_enter(visitor, "has_gradient");
    for (int32_t i = 0; i < shard->count; i++)
        rlc_visit_flag(visitor, rlcore_network_parameter_name(each->network, i), &shard->tensors[i].has_gradient);
    rlc_visit_leave(visitor, entered);
}

/* A further shard has arrays only once it has had a chunk. */
static void visit_shards(const rlc_group *each, rlc_visitor *visitor)
{
    visit_gradients(each, each->parameters, visitor);
    int32_t number = 1;
    for (const rlc_parameters *shard = each->parameters->next_shard; shard; shard = shard->next_shard, number++) {
        char name[32];
        (void)snprintf(name, sizeof name, "shard.%d", number);
        const size_t entered = rlc_visit_enter(visitor, name);
        bool used = rlc_has_any_gradient(shard);
        rlc_visit_flag(visitor, "used", &used);
        if (used) visit_gradients(each, shard, visitor);
        rlc_visit_leave(visitor, entered);
    }
}

static void visit_step_under_way(rlcore_optimizer *optimizer, rlc_visitor *visitor)
{
    if (rlc_visit_predates(visitor, 2)) return;
    rlc_visit_counters(visitor, "gathered", &optimizer->gathered, 1);
    rlc_visit_counters(visitor, "moved", &optimizer->moved, 1);
    rlc_visit(visitor, "squares", RLC_F64, &optimizer->squares, 1);
    if (!rlc_visit_loaded(visitor)) return;
    if (optimizer->gathered > optimizer->blocks) rlc_visit_refuse(visitor, "gathered");
    if (optimizer->moved > (optimizer->gathered == optimizer->blocks ? optimizer->blocks : 0))
        rlc_visit_refuse(visitor, "moved");
}

bool rlc_optimizer_is_stepping(const rlcore_optimizer *optimizer)
{
    return optimizer->gathered > 0;
}

void rlc_optimizer_visit(rlcore_optimizer *optimizer, bool with_gradients, rlc_visitor *visitor)
{
    rlc_visit_counters(visitor, "steps", &optimizer->steps, 1);
    for (const rlc_group *each = optimizer->groups; each; each = each->next) {
        const size_t entered = rlc_visit_enter(visitor, each->name);
        rlc_resident_open_to(each->resident_first, visitor);
        rlc_resident_open_to(each->resident_second, visitor);
        visit_moment(each, "first_moment", each->first, -MAX_FIRST_MOMENT, MAX_FIRST_MOMENT, visitor);
        visit_moment(each, "second_moment", each->second, 0, MAX_SECOND_MOMENT, visitor);
        if (with_gradients) visit_shards(each, visitor);
        rlc_visit_leave(visitor, entered);
    }
    if (with_gradients) visit_step_under_way(optimizer, visitor);
    if (optimizer->device && rlc_visit_loaded(visitor)) rlc_merge_loaded_shards(optimizer);
}
