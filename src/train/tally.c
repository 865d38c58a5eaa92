#include "train/tally.h"

static void add_episode(rlc_tally *tally, double episode_return)
{
    const int64_t place = tally->episodes++ % tally->window;
    tally->sum += episode_return - tally->returns[place];
    tally->returns[place] = episode_return;
    if (place == tally->window - 1) { /* so that rounding errors do not pile up */
        tally->sum = 0;
        for (int32_t i = 0; i < tally->window; i++) tally->sum += tally->returns[i];
    }
    const bool filling = tally->episodes <= tally->window;
    tally->mean = tally->sum / (double)(filling ? tally->episodes : tally->window);
    if (filling || tally->mean > tally->best_mean) tally->best_mean = tally->mean;
}

void rlc_tally_add_episodes(rlc_tally *tally, int32_t count, const double *returns)
{
    for (int32_t i = 0; i < count; i++) add_episode(tally, returns[i]);
}

void rlc_tally_visit(rlc_tally *tally, rlc_visitor *visitor)
{
    rlc_visit_counters(visitor, "steps", &tally->steps, 1);
    rlc_visit_counters(visitor, "episodes", &tally->episodes, 1);
    rlc_visit_finite(visitor, "window", tally->returns, tally->window);
    rlc_visit_finite(visitor, "window_sum", &tally->sum, 1);
    rlc_visit_finite(visitor, "train_return", &tally->mean, 1);
    rlc_visit_finite(visitor, "best_train_return", &tally->best_mean, 1);
}
