#include "algos/progress.h"

rlc_episode rlc_progress_mean(const rlc_progress *progress)
{
    const int64_t count = progress->episodes < RLC_RECENT_EPISODES ? progress->episodes : RLC_RECENT_EPISODES;
    rlc_episode sum = {0};
    for (int64_t i = 0; i < count; i++) {
        sum.reward += progress->recent[i].reward;
        sum.length += progress->recent[i].length;
    }
    return count ? (rlc_episode){sum.reward / (double)count, sum.length / (double)count} : sum;
}

void rlc_progress_visit(rlc_progress *progress, rlc_visitor *visitor)
{
    rlc_visit_counters(visitor, "steps", &progress->steps, 1);
    rlc_visit_counters(visitor, "episodes", &progress->episodes, 1);
    rlc_visit_rows(visitor, "recent_episodes", RLC_F64, progress->recent, RLC_RECENT_EPISODES, 2);
}
