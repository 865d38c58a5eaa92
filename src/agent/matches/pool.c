#include "agent/matches/pool.h"

#include <string.h>

/* Elo's: a lead of 400 points is odds of ten to one. */
#define POINTS_PER_NAT (400 / 2.302585092994046)

/* A rating is a running mean over between these many matches, and starts again when a member joins. */
enum { LEAST_EVIDENCE = 40, MOST_EVIDENCE = 500 };

enum { FIRST_RATING = 1200, LEAST_INTERVAL = 5000 };

/* For each decided match, so that a rare jackpot does not make every later win look like a draw. */
#define LEAD_DECAY 0.95

static const rlc_match_settings *settings_of(const rlc_past_selves *self)
{
    return &self->learner->settings->matches;
}

static int64_t weight_span(const rlc_learner *learner)
{
    return rlc_network_parameters(rlc_acting_network(learner))->span;
}

rlcore_status rlc_past_selves_init(rlc_past_selves *self, rlc_learner *learner)
{
    const int64_t floats = rlc_round_up(weight_span(learner) + rlc_encoder_normal_size(&learner->encoder), RLC_LANES);
    *self = (rlc_past_selves){learner, .floats_each = floats + RLC_LANES};
    RLC_NEW(learner->context, self->members, settings_of(self)->pool_size);
    RLC_NEW_BULK(learner->context, self->weights, settings_of(self)->pool_size * self->floats_each);
    return RLCORE_OK;
}

void rlc_past_selves_free(rlc_past_selves *self)
{
    if (!self->learner) return;
    rlc_free(self->learner->context, self->weights);
    rlc_free(self->learner->context, self->members);
}

const rlc_member *rlc_member_at(const rlc_past_selves *self, int32_t place)
{
    for (const rlc_member *each = self->members; each < self->members + self->count; each++)
        if (each->place == place) return each;
    return NULL;
}

static bool one_is_due(const rlc_past_selves *self)
{
    const rlc_learner *learner = self->learner;
    const rlc_exploration exploration = rlc_learner_exploration(learner);
    if (rlc_head_is_blind(learner->head, &exploration)) return false;
    if (!self->count) return learner->played.steps > 0;
    const rlc_member *newest = &self->members[self->count - 1];
    const int64_t growing = newest->steps / 8 > LEAST_INTERVAL ? newest->steps / 8 : LEAST_INTERVAL;
    const int64_t interval = settings_of(self)->pool_interval ? settings_of(self)->pool_interval : growing;
    return learner->played.steps - newest->steps >= interval && rlc_learner_updates(learner) > newest->updates;
}

/* The one whose neighbours are closest in strength leaves, so that the pool spans every difficulty. The first stays. */
static int32_t make_room(rlc_past_selves *self)
{
    int32_t leaver = self->count - 1;
    double least_gap = INFINITY;
    for (int32_t i = 1; i < self->count; i++) {
        const double next = i + 1 < self->count ? self->members[i + 1].rating : self->rating;
        const double gap = next - self->members[i - 1].rating;
        if (gap < least_gap) least_gap = gap, leaver = i;
    }
    const int32_t place = self->members[leaver].place;
    memmove(&self->members[leaver], &self->members[leaver + 1],
            sizeof *self->members * (size_t)(--self->count - leaver));
    return place;
}

int32_t rlc_past_selves_admit(rlc_past_selves *self)
{
    const rlc_learner *learner = self->learner;
    rlcore_network *network = rlc_acting_network(learner);
    if (!one_is_due(self) || rlc_network_fetch(network)) return -1;
    const int32_t place = self->count < settings_of(self)->pool_size ? self->count : make_room(self);
    self->members[self->count++] = (rlc_member){self->rating,
                                                learner->played.steps,
                                                rlc_learner_updates(learner),
                                                rlc_learner_exploration(learner),
                                                learner->scaling.units,
                                                place};
    float *weights = rlc_past_weights(self, place);
    memcpy(weights, rlc_network_parameters(network)->values, sizeof(float) * (size_t)weight_span(learner));
    memcpy(weights + weight_span(learner), learner->encoder.normal,
           sizeof(float) * (size_t)rlc_encoder_normal_size(&learner->encoder));
    self->evidence = 0;
    return place;
}

static double expected_score(const rlc_past_selves *self, const rlc_member *member)
{
    return 1 / (1 + rlc_exp(rlc_limit_size((member->rating - self->rating) / POINTS_PER_NAT, 30)));
}

/* A close match tells most, and a weak player leads into positions that good ones never would. */
static double appeal(const rlc_past_selves *self, const rlc_member *member)
{
    const double score = expected_score(self, member);
    return score * (1 - score) + 0.1;
}

int32_t rlc_past_selves_draw(const rlc_past_selves *self, rlc_random *random)
{
    double total = 0;
    for (int32_t i = 0; i < self->count; i++) total += appeal(self, &self->members[i]);
    int32_t drawn = 0;
    for (double rest = total * rlc_random_double(random); drawn < self->count - 1; drawn++)
        if ((rest -= appeal(self, &self->members[drawn])) < 0) break;
    return self->members[drawn].place;
}

static void start_ratings(rlc_past_selves *self, double rating)
{
    self->rating = rating;
    for (int32_t i = 0; i < self->count; i++) self->members[i].rating = rating;
}

void rlc_past_selves_take_rating(rlc_past_selves *self, double rating)
{
    if (self->rating == 0) start_ratings(self, rating);
    if (rating != 0) self->rating = rating;
    self->evidence = 0;
}

void rlc_past_selves_rate(rlc_past_selves *self, const rlc_member *member, double lead)
{
    if (lead == 0 && self->rating == 0) return;
    if (self->rating == 0) start_ratings(self, FIRST_RATING);
    if (lead != 0) self->largest_lead *= LEAD_DECAY;
    if (fabs(lead) > self->largest_lead) self->largest_lead = fabs(lead);
    const double score = 0.5 + (lead != 0 ? 0.5 * lead / self->largest_lead : 0);
    if (self->evidence < MOST_EVIDENCE) self->evidence++;
    self->rating += 4 * POINTS_PER_NAT / (LEAST_EVIDENCE + self->evidence) * (score - expected_score(self, member));
}

static void visit_member(rlc_past_selves *self, rlc_member *member, rlc_visitor *visitor)
{
    const rlc_learner *learner = self->learner;
    rlc_exploration *exploration = &member->exploration;
    rlc_visit_finite(visitor, "rating", &member->rating, 1);
    rlc_visit_counters(visitor, "steps", &member->steps, 1);
    rlc_visit_counters(visitor, "updates", &member->updates, 1);
    rlc_visit_flag(visitor, "drifting", &exploration->drifting);
    rlc_visit(visitor, "epsilon_noise_theta", RLC_F32, &exploration->epsilon, 3);
    if (visitor->loading) exploration->sample = true;
    rlc_visit_units(&member->units, visitor);
    rlc_visit_index(visitor, "place", &member->place, 0, self->count - 1);
    if (visitor->status) return;
    if (rlc_member_at(self, member->place) != member) rlc_visit_refuse(visitor, "place");
    float *weights = rlc_past_weights(self, member->place);
    rlc_network_visit(rlc_acting_network(learner), weights, visitor);
    rlc_visit(visitor, "normaliser", RLC_F32, weights + weight_span(learner),
              rlc_encoder_normal_size(&learner->encoder));
}

void rlc_past_selves_visit(rlc_past_selves *self, rlc_visitor *visitor)
{
    const size_t entered = rlc_visit_enter(visitor, "pool");
    rlc_visit_finite(visitor, "rating", &self->rating, 1);
    rlc_visit_finite(visitor, "evidence", &self->evidence, 1);
    rlc_visit_finite(visitor, "largest_lead", &self->largest_lead, 1);
    if (rlc_visit_loaded(visitor) && self->evidence < 0) rlc_visit_refuse(visitor, "evidence");
    rlc_visit_index(visitor, "count", &self->count, 0, settings_of(self)->pool_size);
    for (int32_t i = 0; i < self->count && !visitor->status; i++) {
        const size_t outer = rlc_visit_enter(visitor, rlc_number_text(i).text);
        visit_member(self, &self->members[i], visitor);
        rlc_visit_leave(visitor, outer);
    }
    rlc_visit_leave(visitor, entered);
}
