/* The running statistics of a learner's inputs and rewards, and the frozen forms that it acts and learns with. */
#ifndef RLC_LEARNER_SCALING_H
#define RLC_LEARNER_SCALING_H

#include "learner/episode_statistics.h"
#include "learner/settings.h"
#include "policy/encoder.h"
#include "policy/units.h"
#include "replay/reward_normaliser.h"

typedef struct rlc_scaling {
    /* Set these before rlc_scaling_init(). */
    const rlc_agent_settings *settings;
    rlc_encoder *encoder;                 /* holds the inputs' frozen form */
    const rlc_episode_statistics *played; /* by an on-policy learner; else NULL */
    rlcore_network *q, *q_target;         /* NULL unless the acting network gives Q-values */

    rlc_normaliser inputs, entries[RLC_MAX_LISTS];
    rlc_reward_normaliser rewards;
    rlc_reward_shaping shaping;
    rlc_value_units units; /* of the values that the networks give */
    bool held;             /* learning has begun */
    bool adopted;          /* the policy came trained */
    bool taught;           /* it has had demonstrations, and so starts to learn with no warm-up */
    bool foreign_units;    /* an adopted Q-network is still in the units of the agent that trained it */
} rlc_scaling;

/* Free it even if this fails. */
rlcore_status rlc_scaling_init(rlc_scaling *self, const rlcore_context *context, int32_t lanes);
void rlc_scaling_free(rlc_scaling *self, const rlcore_context *context);

rlc_outlier rlc_scaling_record(rlc_scaling *self, const rlc_event *event);

typedef enum rlc_moment {
    RLC_AFTER_ACTING,
    RLC_BEFORE_UPDATE,
    RLC_BETWEEN_BATCHES, /* no experience is laid out for learning, in the old scale */
} rlc_moment;

/* The only way in which the frozen forms follow the statistics. It decides what can change at this moment. */
void rlc_scaling_advance(rlc_scaling *self, rlc_moment moment);

/* Goes on from a policy whose weights and frozen normaliser have been copied in. */
void rlc_scaling_adopt(rlc_scaling *self, rlc_value_units units);

/* Goes on from another learner, whose frozen normaliser has been copied in, and whose policy's weights have if
 * `has_policy`. One that `succeeds` it has its place in the schedules too. Returns whether their values have the same
 * units. */
bool rlc_scaling_take_over(rlc_scaling *self, const rlc_scaling *source, bool has_policy, bool succeeds);

void rlc_scaling_visit(rlc_scaling *self, rlc_visitor *visitor);

/* What a return of shaped rewards is worth in the host's. */
rlc_value_units rlc_units_of(const rlc_reward_shaping *shaping);

#endif
