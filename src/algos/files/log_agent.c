#include "base/status.h"

#include <math.h>

enum { MOST_METRICS = 64 };

rlcore_status rlcore_log_agent(rlcore_log *log, const rlcore_agent *agent)
{
    double steps, values[MOST_METRICS];
    RLC_TRY(rlcore_agent_metric(agent, "steps", &steps));
    const char *names[MOST_METRICS];
    int32_t count = 0;
    for (int32_t i = 0; i < MOST_METRICS && (names[count] = rlcore_agent_metric_name(agent, i)); i++) {
        RLC_TRY(rlcore_agent_metric(agent, names[count], &values[count]));
        if (isfinite(values[count])) count++;
    }
    return rlcore_log_write(log, (int64_t)steps, count, names, values);
}
