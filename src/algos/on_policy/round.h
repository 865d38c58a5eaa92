/* A round is the updates that learn from one rollout. It lays the segments out by following the rollout's chain of
 * rows. */
#ifndef RLC_ALGOS_ON_POLICY_ROUND_H
#define RLC_ALGOS_ON_POLICY_ROUND_H

#include "algos/on_policy/settings.h"
#include "replay/rollout.h"

/* How steps are gathered into rounds. */
typedef struct rlc_round_plan {
    int32_t steps, episodes; /* one of them is the count that starts a round */
    int32_t longest;         /* steps in a segment */
    bool cuts_open_segments; /* whether their steps count and are taken too */
    /* A round is `epochs` passes, each split into updates by one of these counts; with neither, it is one update. */
    int32_t epochs, batch_steps, batch_episodes;
    bool centres_episodes; /* whether each episode's mean return is taken off its advantages */
} rlc_round_plan;

typedef struct rlc_segment_start {
    int32_t position, step;
} rlc_segment_start;

/* A place in the rollout's chain of taken rows, and what comes before it. */
typedef struct rlc_listing {
    int32_t walked, next_row;
    int32_t positions, steps, segments;
    bool in_segment; /* whether the latest position left one open */
} rlc_listing;

enum { RLC_MOST_LANDMARKS = 16 };

/* The taken segments, laid out back to back. A position is a step or a final observation, so the value that a step
 * bootstraps from is always at the next position. */
typedef struct rlc_round {
    int32_t epoch, batch; /* of the current update, from 0 */
    rlc_listing listed;
    int32_t all_foreign_steps; /* that a policy gradient leaves out; 0 until the listing is whole */

    /* Places from which other threads can list. They are noted as the segments are taken, and not saved. */
    rlc_listing landmarks[RLC_MOST_LANDMARKS];
    int32_t landmark_count;

    /* Per position. */
    int32_t *rows;
    uint8_t *ends;
    bool *own; /* whether the policy chose the action */
    float *rewards, *values, *advantages, *targets;

    int32_t *order; /* the positions of the steps, in the order that the updates take them */
    rlc_segment_start *starts;
    int32_t shuffled_steps;
    /* Of the current update: the advantages of the policy's own actions and their squares, and how many others it has.
     */
    double advantage_sums[2];
    int32_t foreign_steps;
} rlc_round;

typedef struct rlc_on_policy {
    rlc_rollout rollout;
    rlc_round_plan plan;
    rlc_round round;
} rlc_on_policy;

static inline const rlc_on_policy *rlc_on_policy_of(const rlc_learner *learner)
{
    return learner->experience;
}

static inline rlc_on_policy *rlc_on_policy_to_change(rlc_learner *learner)
{
    return learner->experience;
}

/* Whether a segment's last position has this end. */
static inline bool rlc_closes_segment(uint8_t end)
{
    return end == RLCORE_END_TERMINATED || end == RLC_ROW_FINAL;
}

/* Takes a round's worth of closed segments from the rollout, and starts their listing. */
void rlc_round_take(rlc_learner *learner);

void rlc_round_restart_listing(rlc_on_policy *self);

/* Lists the next `count` rows of the taken chain, which start at number `first`. */
void rlc_round_list(rlc_learner *learner, int32_t first, int32_t count);

#endif
