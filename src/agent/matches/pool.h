/* An agent's past selves, and the ratings that its matches against them give. */
#ifndef RLC_AGENT_MATCHES_POOL_H
#define RLC_AGENT_MATCHES_POOL_H

#include "learner/learner.h"

typedef struct rlc_member {
    double rating; /* the agent's when it joined, which then stays */
    int64_t steps, updates;
    rlc_exploration exploration;
    rlc_value_units units;
    int32_t place; /* of its weights */
} rlc_member;

typedef struct rlc_past_selves {
    rlc_learner *learner;
    rlc_member *members; /* oldest first */
    int32_t count;
    float *weights; /* for each place, the acting network's and then the frozen normaliser */
    int64_t floats_each;

    double rating;       /* 0, as are the members', until a match against one is decided */
    double evidence;     /* the matches that it rests on, in effect */
    double largest_lead; /* of the recent matches, which counts as a full win */
} rlc_past_selves;

/* Free it even if this fails. */
rlcore_status rlc_past_selves_init(rlc_past_selves *self, rlc_learner *learner);
void rlc_past_selves_free(rlc_past_selves *self);

static inline float *rlc_past_weights(const rlc_past_selves *self, int32_t place)
{
    return self->weights + place * self->floats_each;
}

/* NULL if no member has that place. */
const rlc_member *rlc_member_at(const rlc_past_selves *self, int32_t place);

/* Adds the agent as it is now, if that is due. Returns the new member's place, which can have been another's, or -1. */
int32_t rlc_past_selves_admit(rlc_past_selves *self);

/* The place of an opponent. There must be a member. */
int32_t rlc_past_selves_draw(const rlc_past_selves *self, rlc_random *random);

/* For a match in which the agent's return was `lead` above that of the member. */
void rlc_past_selves_rate(rlc_past_selves *self, const rlc_member *member, double lead);

/* For weights that come from elsewhere, with that rating or 0. */
void rlc_past_selves_take_rating(rlc_past_selves *self, double rating);

void rlc_past_selves_visit(rlc_past_selves *self, rlc_visitor *visitor);

#endif
