#include "brain/brain.h"

#include <string.h>

static const char own_metric[] = "tick_usec";

const char *monitors_name(const brain *self, int32_t index)
{
    return index == 0 ? own_metric : rlcore_agent_metric_name(self->agent, index - 1);
}

double monitors_read(const brain *self, const char *name)
{
    double value = 0;
    if (!strcmp(name, own_metric)) return (double)self->tick_usec;
    if (self->agent && rlcore_agent_metric(self->agent, name, &value)) brain_report(self, "Cannot read a metric");
    return value;
}

static gd_value *id_of(const char *category, const char *metric)
{
    return gd_name(gd_format("%s/%s", category, metric));
}

void monitors_add(brain *self)
{
    const gd_value *performance = gd_singleton("Performance"), *node = gd_self(self);
    const char *name = gd_to_text(gd_call(node, "get_name", NULL)), *category = name, *metric;
    for (int32_t twin = 2; gd_is_true(gd_call(performance, "has_custom_monitor", GD_ARGS(id_of(category, own_metric))));
         twin++)
        category = gd_format("%s %d", name, twin);

    const gd_value *getter = gd_construct(GD_TYPE(CALLABLE), GD_ARGS(node, gd_name("get_metric")));
    gd_assign(&self->monitors.ids, gd_construct(GD_TYPE(ARRAY), NULL));
    for (int32_t i = 0; (metric = monitors_name(self, i)); i++) {
        const gd_value *id = id_of(category, metric);
        gd_call(performance, "add_custom_monitor", GD_ARGS(id, gd_call(getter, "bind", GD_ARGS(gd_string(metric)))));
        gd_call(&self->monitors.ids, "append", GD_ARGS(id));
    }
}

void monitors_remove(brain *self)
{
    const gd_value *id;
    for (int64_t i = 0; (id = gd_element(&self->monitors.ids, i)); i++)
        gd_call(gd_singleton("Performance"), "remove_custom_monitor", GD_ARGS(id));
    gd_assign(&self->monitors.ids, NULL);
}
