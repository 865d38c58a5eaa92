#include "agent/matches/seating.h"

#include "policy/decision.h"

#include <float.h>
#include <string.h>

rlcore_status rlc_seating_create(rlc_learner *learner, rlc_seating **out)
{
    const rlcore_context *context = learner->context;
    const rlc_spaces *spaces = &learner->encoder.spaces;
    const int32_t slots = learner->settings->slots;
    RLC_NEW(context, *out, 1);
    rlc_seating *self = *out;
    self->settings = &learner->settings->matches;
    self->match_count = slots / self->settings->players;
    self->random = rlc_random_seeded(learner->settings->seed, RLC_STREAM_SEATING);
    self->encoder = learner->encoder;
    RLC_TRY(rlc_past_selves_init(&self->pool, learner));
    RLC_NEW(context, self->matches, self->match_count);
    RLC_NEW(context, self->indices, slots);
    RLC_NEW(context, self->slots, slots);
    RLC_NEW_BULK(context, self->observations, (int64_t)slots * spaces->row_bytes);
    RLC_NEW_BULK(context, self->actions, (int64_t)slots * spaces->action_size);
    rlc_network_spec spec = *rlc_network_spec_of(rlc_acting_network(learner));
    spec.trainable = false;
    RLC_TRY(rlc_network_create(context, &spec, &self->network));
    RLC_TRY(rlc_selector_init(&self->selector, context, &self->encoder, self->network, learner->head, slots, true));
    rlc_selector_seed(&self->selector, learner->settings->seed, RLC_STREAM_SEATING + 1);
    return RLCORE_OK;
}

void rlc_seating_destroy(const rlcore_context *context, rlc_seating *self)
{
    if (!self) return;
    rlc_selector_free(&self->selector);
    rlcore_network_destroy(self->network);
    rlc_past_selves_free(&self->pool);
    void *blocks[] = {self->matches, self->indices, self->slots, self->observations, self->actions, self};
    for (int32_t i = 0; i < RLC_COUNT_OF(blocks); i++) rlc_free(context, blocks[i]);
}

void rlc_seating_note_host(rlc_seating *self, int32_t slot, bool takes_seat)
{
    if (!self) return;
    rlc_match *match = &self->matches[slot / self->settings->players];
    match->hosted = 1;
    if (takes_seat) match->past_seats &= ~(1 << slot % self->settings->players);
}

static int32_t team_of(const rlc_match_settings *settings, int32_t seat)
{
    int32_t seats = 1 << seat;
    for (int32_t other = 0; other < settings->teams.count; other++)
        seats |= (settings->teams.at[other] == settings->teams.at[seat]) << other;
    return seats;
}

void rlc_seating_restart(rlc_seating *self, int32_t number, bool finished)
{
    if (!self) return;
    const int32_t players = self->settings->players, everyone = (1 << players) - 1;
    rlc_match *match = &self->matches[number];
    /* A match can be over before a seat's first turn, but not before either side's. */
    const bool contested = (match->acted & match->past_seats) && (match->acted & ~match->past_seats);
    if (finished && contested && !match->hosted && !match->unrated)
        rlc_past_selves_rate(&self->pool, rlc_member_at(&self->pool, match->place), match->lead);
    const bool played_alone = finished && match->acted == everyone && !match->hosted;
    int32_t *streak = &self->pool.learner->hosted_matches;
    if (finished) *streak = match->acted == everyone ? 0 : rlc_min(*streak + 1, RLC_STEADY_HOST_MATCHES);
    *match = (rlc_match){0};
    if (!played_alone || !self->pool.count || rlc_random_double(&self->random) >= self->settings->pool_share) return;
    const int32_t team = team_of(self->settings, rlc_random_below(&self->random, players));
    /* Where all are one team, a past self is a partner. */
    match->past_seats = team == everyone ? 1 << rlc_random_below(&self->random, players) : team;
    match->place = rlc_past_selves_draw(&self->pool, &self->random);
    for (int32_t seat = 0; seat < players; seat++) rlc_selector_reset(&self->selector, number * players + seat);
}

rlc_acting rlc_seating_gather(rlc_seating *self, const rlc_acting *call, int32_t place)
{
    const rlc_spaces *spaces = &self->encoder.spaces;
    int32_t count = 0;
    for (int32_t i = 0; i < call->count; i++) {
        const int32_t slot = rlc_slot_at(call->slots, i);
        if ((rlc_is_past_seat(self, slot) ? self->matches[slot / self->settings->players].place : -1) != place)
            continue;
        rlc_spaces_copy_present(spaces, self->observations + (int64_t)count * spaces->row_bytes,
                                rlc_row_at(spaces, call->observations, i));
        self->indices[count] = i;
        self->slots[count++] = slot;
    }
    return (rlc_acting){count, self->slots, self->observations, call->exploration, self->actions, NULL};
}

void rlc_seating_scatter(rlc_seating *self, const rlc_acting *part, const rlc_acting *call)
{
    const int32_t size = self->encoder.spaces.action_size, players = self->settings->players;
    for (int32_t i = 0; i < part->count; i++) {
        rlc_copy_words(call->actions + (int64_t)self->indices[i] * size, part->actions + (int64_t)i * size, size);
        self->matches[part->slots[i] / players].acted |= 1 << part->slots[i] % players;
    }
}

/* The agent has acted by now, so the call must not fail. */
static void take_first_options(rlc_seating *self, const rlc_acting *part)
{
    const rlc_spaces *spaces = &self->encoder.spaces;
    for (int32_t i = 0; i < part->count; i++) {
        float *decision = self->selector.decisions + (int64_t)i * rlc_decision_size(&self->encoder);
        memset(decision, 0, sizeof(float) * (size_t)spaces->action_size);
        for (int32_t choice = 0, first = 0; choice < spaces->choices;
             first += spaces->settings->discrete_actions.at[choice++])
            while (!rlc_spaces_allows(spaces, rlc_row_at(spaces, part->observations, i), choice, first,
                                      (int32_t)decision[choice]))
                decision[choice]++;
        rlc_spaces_scale_action(spaces, decision, part->actions + (int64_t)i * spaces->action_size);
    }
}

void rlc_seating_bind(rlc_seating *self, int32_t place)
{
    float *weights = rlc_past_weights(&self->pool, place);
    rlc_network_bind(self->network, weights);
    self->encoder.normal = weights + rlc_network_parameters(self->network)->span;
}

void rlc_seating_act(rlc_seating *self, const rlc_acting *part, int32_t place)
{
    rlc_seating_bind(self, place);
    rlc_acting own = *part;
    own.exploration = rlc_member_at(&self->pool, place)->exploration;
    if (rlc_selector_act(&self->selector, &own)) take_first_options(self, part);
}

void rlc_seating_add_rewards(rlc_seating *self, int32_t number, const float *rewards)
{
    rlc_match *match = &self->matches[number];
    if (!match->past_seats) return;
    double sums[2] = {0}, counts[2] = {0};
    for (int32_t seat = 0; seat < self->settings->players; seat++) {
        sums[match->past_seats >> seat & 1] += rewards[seat];
        counts[match->past_seats >> seat & 1]++;
    }
    match->lead = (float)rlc_limit_size(match->lead + sums[0] / counts[0] - sums[1] / counts[1], FLT_MAX);
}

void rlc_seating_grow_pool(rlc_seating *self)
{
    const int32_t place = rlc_past_selves_admit(&self->pool);
    for (int32_t i = 0; place >= 0 && i < self->match_count; i++)
        self->matches[i].unrated |= self->matches[i].past_seats && self->matches[i].place == place;
}

void rlc_seating_visit(rlc_seating *self, rlc_visitor *visitor)
{
    enum { WORDS = sizeof(rlc_match) / 4 };
    const int32_t everyone = (1 << self->settings->players) - 1;
    rlc_past_selves_visit(&self->pool, visitor);
    const size_t entered = rlc_visit_enter(visitor, "seating");
    rlc_visit_array(visitor, "matches",
                    &(rlc_array){RLC_I32, self->matches, 2, {self->match_count, WORDS - 1}, {WORDS, 1}});
    rlc_visit_array(visitor, "leads", &(rlc_array){RLC_F32, &self->matches->lead, 1, {self->match_count}, {WORDS}});
    for (const rlc_match *each = self->matches; each < self->matches + self->match_count && rlc_visit_loaded(visitor);
         each++)
        if (each->past_seats < 0 || each->past_seats >= everyone || !isfinite(each->lead) ||
            (each->past_seats && !rlc_member_at(&self->pool, each->place)))
            rlc_visit_refuse(visitor, "matches");
    rlc_visit_index(visitor, "hosted_matches", &self->pool.learner->hosted_matches, 0, RLC_STEADY_HOST_MATCHES);
    rlc_visit_random(visitor, "draws", &self->random, 1);
    rlc_selector_visit(&self->selector, visitor);
    rlc_visit_leave(visitor, entered);
}
