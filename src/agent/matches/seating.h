/* Who sits where in each match, and the acting of the past selves that have seats.
 *
 * The host takes a seat by never asking the agent to act for it. So a past self is seated only where the agent played
 * every seat of the match before. */
#ifndef RLC_AGENT_MATCHES_SEATING_H
#define RLC_AGENT_MATCHES_SEATING_H

#include "agent/matches/pool.h"
#include "policy/selector.h"

/* Sets of seats have a bit for each. */
typedef struct rlc_match {
    int32_t place;      /* in the pool, of the member that has `past_seats` */
    int32_t past_seats; /* 0 if it has none */
    int32_t acted;      /* the seats that the agent has chosen for */
    int32_t hosted;     /* 1 once the host has overridden or demonstrated */
    int32_t unrated;    /* 1 if the member has been replaced meanwhile */
    float lead;         /* of the agent's mean return over the member's */
} rlc_match;

typedef struct rlc_seating {
    const rlc_match_settings *settings;
    rlc_past_selves pool;
    rlc_match *matches;
    int32_t match_count;
    rlc_random random;

    /* These act for one member at a time. */
    rlc_encoder encoder;
    rlcore_network *network;
    rlc_selector selector;

    /* Scratch, for the rows of a call that one player has. */
    int32_t *indices, *slots;
    char *observations;
    float *actions;
} rlc_seating;

/* Safe while measuring. On failure, the half-built one in `out` must still be destroyed. */
rlcore_status rlc_seating_create(rlc_learner *learner, rlc_seating **out);
void rlc_seating_destroy(const rlcore_context *context, rlc_seating *self);

/* `self` can be NULL in these three. */
static inline bool rlc_is_past_seat(const rlc_seating *self, int32_t slot)
{
    return self && self->matches[slot / self->settings->players].past_seats >> slot % self->settings->players & 1;
}

/* The host has had a say in this slot's action. With `takes_seat`, any past self leaves it. */
void rlc_seating_note_host(rlc_seating *self, int32_t slot, bool takes_seat);

/* Seats the next match of that number. Only one that is `finished` counts for the rating. */
void rlc_seating_restart(rlc_seating *self, int32_t number, bool finished);

/* The part of a call that one player has: the member at `place`, or the agent for -1. It lasts until the next. */
rlc_acting rlc_seating_gather(rlc_seating *self, const rlc_acting *call, int32_t place);

/* Hands that part's actions to the call, and notes that its seats have acted. */
void rlc_seating_scatter(rlc_seating *self, const rlc_acting *part, const rlc_acting *call);

/* Gives the selector the weights of the member at `place`. */
void rlc_seating_bind(rlc_seating *self, int32_t place);

/* Has the member at `place` act on its part, and leaves the decisions in the seating's selector. */
void rlc_seating_act(rlc_seating *self, const rlc_acting *part, int32_t place);

/* `rewards` has one for each seat. */
void rlc_seating_add_rewards(rlc_seating *self, int32_t number, const float *rewards);

/* Lets the agent join the pool, if that is due. */
void rlc_seating_grow_pool(rlc_seating *self);

void rlc_seating_visit(rlc_seating *self, rlc_visitor *visitor);

#endif
