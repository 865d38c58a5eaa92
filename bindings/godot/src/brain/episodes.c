#include "brain/episodes.h"

static void report(brain *self, int32_t index, uint8_t end)
{
    const int32_t players = self->roster.players;
    const bool has_moves = roster_has_moves(&self->roster, index);
    float rewards[MAX_PLAYERS];
    for (int32_t place = 0; place < players; place++) {
        seat *each = &self->roster.seats[index * players + place];
        rewards[place] = has_moves ? (float)each->reward : 0;
        each->episode_reward += rewards[place];
        each->reward = 0;
    }
    if (!has_moves || self->player) return;
    self->saver.has_news = true;
    const float *last_rows = rows_observation(&self->rows, index * players);
    if (players > 1 ? rlcore_agent_observe_matches(self->agent, 1, &index, rewards, last_rows, &end)
                    : rlcore_agent_observe(self->agent, 1, &index, rewards, last_rows, &end)) {
        brain_warn_once(self, gd_format("An episode was dropped: %s.", rlcore_last_error()));
        rlcore_agent_reset(self->agent, 1, &(int32_t){index * players});
        self->roster.matches[index].end = END_ABANDONED;
    }
}

void episodes_report_rewards(brain *self, int32_t index)
{
    report(self, index, RLCORE_END_NONE);
}

static void report_end(brain *self, int32_t index)
{
    const episode_end end = self->roster.matches[index].end;
    const int32_t first = index * self->roster.players;
    if (end != END_ABANDONED)
        report(self, index, end == END_TRUNCATED ? RLCORE_END_TRUNCATED : RLCORE_END_TERMINATED);
    else if (self->agent && !self->player)
        rlcore_agent_reset(self->agent, 1, &first);
    for (int32_t slot = first; self->player && slot < first + self->roster.players; slot++)
        rlcore_policy_reset(self->player, 1, &slot);
}

static void announce(brain *self, const seat *ended)
{
    const gd_value *signal = gd_name("episode_ended"), *total = gd_float(ended->episode_reward);
    const gd_value *owner = gd_object_with_id(ended->character_id);
    if (gd_is_true(owner)) gd_call(owner, "emit_signal", GD_ARGS(signal, total));
    if (self->instance.object)
        gd_call(gd_self(self), "emit_signal", GD_ARGS(signal, gd_object_with_id(ended->character_id), total));
}

static void close_match(brain *self, int32_t index)
{
    const int32_t players = self->roster.players;
    match *ended = &self->roster.matches[index];
    seat *seats = &self->roster.seats[index * players], past[MAX_PLAYERS];
    /* A seat that cannot say what it sees keeps its last row. */
    for (int32_t place = 0; place < players && ended->end == END_TRUNCATED && !self->player; place++)
        if (seats[place].character && seats[place].has_moved) rows_observe(&self->rows, &seats[place].character);
    report_end(self, index);

    const bool counts = ended->end != END_ABANDONED && roster_has_moves(&self->roster, index);
    *ended = (match){.arena = ended->arena, .occupants = ended->occupants};
    for (int32_t place = 0; place < players; place++) {
        character *stays = seats[place].character;
        past[place] = seats[place];
        seats[place] = (seat){.character = stays, .character_id = stays ? past[place].character_id : 0};
        if (stays) stays->has_begun = false;
    }
    for (int32_t place = 0; counts && place < players; place++)
        if (past[place].character_id) announce(self, &past[place]);
    for (int32_t place = 0; place < players; place++)
        if (seats[place].character && character_leave_if_doomed(seats[place].character)) seats[place] = (seat){0};
}

/* Only when the next decision is due, since until then the last one can still earn a reward, or win. */
static void apply_limit(brain *self, int32_t index)
{
    match *each = &self->roster.matches[index];
    if (each->end || !self->max_episode_decisions || each->decisions < self->max_episode_decisions) return;
    const bool is_time = self->decision_interval && each->ticks_to_wait == 0;
    if (!is_time && !roster_has_requests(&self->roster, index)) return;
    each->end = END_TRUNCATED;
    /* A new match may start with another seat, but a lone character still waits for its answer. */
    if (self->roster.players > 1) roster_drop_requests(&self->roster, index);
}

void episodes_close(brain *self)
{
    for (int32_t index = 0; index < self->roster.match_count; index++) {
        apply_limit(self, index);
        if (self->roster.matches[index].end) close_match(self, index);
    }
}

void episodes_begin(brain *self)
{
    for (int32_t slot = 0; slot < self->roster.slot_count; slot++) {
        character *seated = self->roster.seats[slot].character;
        if (!seated || seated->has_begun) continue;
        seated->has_begun = true;
        if (gd_script_has(seated->instance.object, "_begin_episode"))
            character_call(seated, "_begin_episode", NULL, MISTAKE_BEGIN);
    }
}

void episodes_settle(brain *self)
{
    for (int32_t index = 0; index < self->roster.match_count; index++) {
        match *each = &self->roster.matches[index];
        if (each->end != END_TERMINATED && each->end != END_TRUNCATED) continue;
        report_end(self, index);
        each->end = END_ABANDONED;
    }
}
