#include "brain/decisions.h"

#include "brain/episodes.h"
#include "brain/startup.h"
#include "numbers.h"

#include <string.h>

static bool is_pass(const gd_value *answer)
{
    return gd_type(answer) == GD_TYPE(NIL) || (numbers_is_list(answer) && !gd_element(answer, 0));
}

static void observe(brain *self, int32_t slot)
{
    seat *due = &self->roster.seats[slot];
    due->character->wants_decision = false;
    if (!self->rows.observations && !self->has_failed) startup_create_agent(self, &due->character);
    if (!self->rows.observations || !rows_observe(&self->rows, &due->character)) return;

    const gd_value *shown = gd_null();
    if (gd_script_has(due->character->instance.object, "_demonstrate"))
        shown = character_call(due->character, "_demonstrate", NULL, MISTAKE_DEMONSTRATION);
    if (!shown || !due->character) return;
    if (is_pass(shown))
        due->stage = DECIDING;
    else if (rows_read_action(&self->rows, due->character, shown, MISTAKE_DEMONSTRATION, "_demonstrate() returned",
                              rows_action(&self->rows, slot)))
        due->stage = DEMONSTRATING;
}

static void observe_match(brain *self, int32_t index, bool time_passes)
{
    match *each = &self->roster.matches[index];
    const bool is_time = time_passes && self->decision_interval && each->ticks_to_wait == 0;
    if (is_time) each->ticks_to_wait = self->decision_interval;
    if (time_passes && each->ticks_to_wait) each->ticks_to_wait--;
    for (int32_t slot = index * self->roster.players; slot < (index + 1) * self->roster.players; slot++) {
        const character *seated = self->roster.seats[slot].character;
        if (!seated || each->end || !(is_time || seated->wants_decision)) continue;
        gd_scope scope = gd_enter();
        if (gd_is_true(gd_call(gd_self(seated), "can_process", NULL))) observe(self, slot);
        gd_leave(scope);
    }
}

/* A script may have ended a match, or freed a character, after it was observed. */
static void confirm_match(brain *self, int32_t index)
{
    match *each = &self->roster.matches[index];
    seat *seats = &self->roster.seats[index * self->roster.players];
    bool moves = false;
    for (int32_t place = 0; place < self->roster.players; place++) moves |= seats[place].stage != RESTING;
    if (!moves) return;
    if (!each->end) episodes_report_rewards(self, index);
    each->decisions++;
    for (int32_t place = 0; place < self->roster.players; place++)
        if (each->end || !seats[place].character) seats[place].stage = RESTING;
}

static rlcore_status choose(brain *self, int32_t count, const int32_t *slots, const float *seen, float *actions)
{
    return self->player ? rlcore_policy_act(self->player, count, slots, seen, actions)
                        : rlcore_agent_act(self->agent, count, slots, seen, actions);
}

/* One bad row fails a batch, and then all stay at their stage. */
static void decide_together(brain *self)
{
    rows *all = &self->rows;
    int32_t count = 0;
    for (int32_t slot = 0; slot < self->roster.slot_count; slot++) {
        if (self->roster.seats[slot].stage != DECIDING) continue;
        memcpy(all->batch_observations + (int64_t)count * all->row_size, rows_observation(all, slot),
               (size_t)all->row_size * sizeof(float));
        all->batch_slots[count++] = slot;
    }
    if (!count || choose(self, count, all->batch_slots, all->batch_observations, all->batch_actions)) return;
    for (int32_t i = 0; i < count; i++) {
        memcpy(rows_action(all, all->batch_slots[i]), all->batch_actions + (int64_t)i * all->action_size,
               (size_t)all->action_size * sizeof(float));
        self->roster.seats[all->batch_slots[i]].stage = ACTING;
    }
}

static void decide_alone(brain *self, int32_t slot)
{
    seat *due = &self->roster.seats[slot];
    const float *seen = rows_observation(&self->rows, slot);
    float *action = rows_action(&self->rows, slot);
    const bool is_shown = due->stage == DEMONSTRATING;
    rlcore_status status = RLCORE_OK;
    if (!is_shown)
        status = choose(self, 1, &slot, seen, action);
    else if (!self->player)
        status = rlcore_agent_demonstrate(self->agent, 1, &slot, seen, action);
    due->stage = status ? RESTING : ACTING;
    if (status && due->character)
        character_complain(due->character, is_shown ? MISTAKE_DEMONSTRATION : MISTAKE_DECISION,
                           gd_format("Cannot %s: %s.", is_shown ? "demonstrate" : "decide", rlcore_last_error()));
}

static void act(brain *self, int32_t slot)
{
    seat *due = &self->roster.seats[slot];
    due->stage = RESTING;
    if (!due->character) return;
    gd_scope scope = gd_enter();
    character_call(due->character, "_act", rows_action_array(&self->rows, slot), MISTAKE_ACT);
    gd_leave(scope);
}

void decisions_make(brain *self)
{
    seat *seats = self->roster.seats;
    /* Godot goes on ticking in a game that is frozen this way. */
    const bool time_passes = gd_to_float(gd_call(gd_singleton("Engine"), "get_time_scale", NULL)) > 0;
    for (int32_t index = 0; index < self->roster.match_count; index++)
        if (self->roster.matches[index].occupants) observe_match(self, index, time_passes);
    for (int32_t index = 0; index < self->roster.match_count; index++) confirm_match(self, index);

    decide_together(self);
    for (int32_t slot = 0; slot < self->roster.slot_count; slot++) {
        if (seats[slot].stage == DECIDING || seats[slot].stage == DEMONSTRATING) decide_alone(self, slot);
        if (seats[slot].stage != ACTING) continue;
        seats[slot].has_moved = true;
        self->saver.has_news |= !self->player;
    }
    for (int32_t slot = 0; slot < self->roster.slot_count; slot++)
        if (seats[slot].stage == ACTING) act(self, slot);
}
