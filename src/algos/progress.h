/* How much has been played, and how well. */
#ifndef RLC_ALGOS_PROGRESS_H
#define RLC_ALGOS_PROGRESS_H

#include "base/state.h"
#include "replay/event.h"

#define RLC_RECENT_EPISODES 100

/* An episode's totals so far, in the host's own rewards. */
typedef struct rlc_episode {
    double reward, length;
} rlc_episode;

typedef struct rlc_progress {
    int64_t steps, episodes;
    rlc_episode recent[RLC_RECENT_EPISODES]; /* episode n is at n % RLC_RECENT_EPISODES */
} rlc_progress;

/* `episode` is that of the event's slot, and is read only if the event ends it. */
static inline void rlc_progress_record(rlc_progress *progress, const rlc_event *event, rlc_episode episode)
{
    if (rlc_kind_acts(event->kind))
        progress->steps++;
    else if (rlc_kind_ends(event->kind))
        progress->recent[progress->episodes++ % RLC_RECENT_EPISODES] = episode;
}

/* The mean of the recent episodes, or zeros if there are none. */
rlc_episode rlc_progress_mean(const rlc_progress *progress);

void rlc_progress_visit(rlc_progress *progress, rlc_visitor *visitor);

#endif
