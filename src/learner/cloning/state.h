/* How every learner follows its demonstrations.
 *
 * Each demonstrated step makes some *lessons* due: updates that only clone. It also strengthens the *pull*, a cloning
 * term in the algorithm's own updates. That fades with every update, so the agent can go on to beat its teacher. */
#ifndef RLC_LEARNER_CLONING_STATE_H
#define RLC_LEARNER_CLONING_STATE_H

#include "learner/cloning/store.h"

typedef struct rlc_cloning {
    rlc_demonstrations store;
    int32_t due;     /* lessons */
    int64_t lessons; /* that have run */
    double pull;     /* from 0 to 1 */

    /* Of the current update. Its batch is not copied: each row draws from these, and so gets the same step again. */
    bool in_use;
    float weight; /* of the pull */
    uint64_t seed;
    int64_t first, end; /* numbers of steps */
} rlc_cloning;

/* For an event of any lane; see rlc_demonstrations_add(). */
void rlc_cloning_record(rlc_cloning *self, const rlc_event *event, bool demonstrated);

/* From 0 to 1: how far the demonstrations have taken the place of random play. */
double rlc_cloning_trust(const rlc_cloning *self);

/* The weight of cloning in the algorithm's own updates. */
static inline double rlc_cloning_weight(const rlc_cloning *self)
{
    return self->pull * self->store.settings->cloning_weight;
}

/* One of these comes before each update. The first takes a lesson that is due. */
void rlc_cloning_begin_lesson(rlc_cloning *self, rlc_random *random);
void rlc_cloning_begin_update(rlc_cloning *self, rlc_random *random);

void rlc_cloning_visit(rlc_cloning *self, rlc_visitor *visitor);

#endif
