#include "brain/roster.h"

bool roster_open(roster *self, int32_t players, int32_t slot_count)
{
    self->seats = gd_allocate((size_t)slot_count * sizeof *self->seats);
    self->matches = gd_allocate((size_t)(slot_count / players) * sizeof *self->matches);
    if (!self->seats || !self->matches) return false;
    self->players = players;
    self->match_count = slot_count / players;
    self->slot_count = slot_count;
    return true;
}

void roster_close(roster *self)
{
    for (int32_t slot = self->slot_count - 1; slot >= 0; slot--) {
        character *seated = self->seats[slot].character;
        if (!seated) continue;
        seated->slot = NO_SLOT;
        seated->next = self->queue;
        self->queue = seated;
    }
    gd_free(self->seats);
    gd_free(self->matches);
    *self = (roster){.queue = self->queue};
}

static character **link_to(roster *self, const character *target)
{
    character **link = &self->queue;
    while (*link != target) link = &(*link)->next;
    return link;
}

void roster_enqueue(roster *self, character *newcomer)
{
    newcomer->next = NULL;
    *link_to(self, NULL) = newcomer;
}

void roster_remove(roster *self, character *leaver, episode_end end)
{
    if (leaver->slot == NO_SLOT) {
        *link_to(self, leaver) = leaver->next;
        return;
    }
    match *left = &self->matches[leaver->slot / self->players];
    if (--left->occupants == 0 && !left->end) left->end = end;
    self->seats[leaver->slot].character = NULL;
    leaver->slot = NO_SLOT;
}

static void dismiss(roster *self, character *member)
{
    roster_remove(self, member, END_ABANDONED);
    member->brain = NULL;
    character_seek_brain(member);
}

void roster_dismiss(roster *self)
{
    for (int32_t slot = 0; slot < self->slot_count; slot++)
        if (self->seats[slot].character) dismiss(self, self->seats[slot].character);
    while (self->queue) dismiss(self, self->queue);
}

/* The arena's match, or else an empty one, or else -1. */
static int32_t find_match(const roster *self, uint64_t arena)
{
    for (int32_t i = 0; self->players > 1 && i < self->match_count; i++)
        if (self->matches[i].occupants && self->matches[i].arena == arena) return i;
    for (int32_t i = 0; i < self->match_count; i++)
        if (!self->matches[i].occupants && !self->matches[i].end) return i;
    return -1;
}

static bool take_seat(roster *self, character *newcomer, int32_t index)
{
    for (int32_t place = 0; place < self->players; place++) {
        const int32_t slot = index * self->players + place;
        if (self->seats[slot].character || (newcomer->seat >= 0 && newcomer->seat != place)) continue;
        self->seats[slot].character = newcomer;
        self->seats[slot].character_id = gd.object_get_instance_id(newcomer->instance.object);
        self->matches[index].arena = newcomer->arena;
        self->matches[index].occupants++;
        newcomer->slot = slot;
        newcomer->has_begun = false;
        return true;
    }
    return character_complain(newcomer, MISTAKE_SEAT,
                              gd_format("Its seat is taken, or its match is full: the brain's players is %d. Give the "
                                        "characters of each match an arena of their own.",
                                        self->players));
}

bool roster_seat_queue(roster *self, int64_t ticks)
{
    bool has_room = true;
    /* Those who ask for a certain seat go first. */
    for (int64_t lowest_seat = 0; lowest_seat >= -1; lowest_seat--)
        for (character **link = &self->queue; *link;) {
            character *newcomer = *link;
            const int32_t index = find_match(self, newcomer->arena);
            has_room &= index >= 0;
            if (index >= 0 && ticks && !self->matches[index].occupants)
                self->matches[index].ticks_to_wait = index % ticks;
            if (index >= 0 && newcomer->seat >= lowest_seat && take_seat(self, newcomer, index))
                *link = newcomer->next;
            else
                link = &newcomer->next;
        }
    return has_room;
}

int32_t roster_slots_wanted(const roster *self, int32_t players)
{
    int32_t match_count = 0;
    for (const character *each = self->queue; each; each = each->next) {
        const character *first = players > 1 ? self->queue : each;
        while (first->arena != each->arena) first = first->next;
        match_count += first == each;
    }
    return match_count * players;
}

int32_t roster_slot_of(const roster *self, uint64_t character_id)
{
    for (int32_t slot = 0; slot < self->slot_count; slot++)
        if (self->seats[slot].character_id == character_id) return slot;
    return NO_SLOT;
}

void roster_end(roster *self, int32_t slot, episode_end end)
{
    match *ended = &self->matches[slot / self->players];
    if (!ended->end) roster_drop_requests(self, slot / self->players);
    if (end > ended->end) ended->end = end;
}

void roster_drop_requests(roster *self, int32_t index)
{
    for (int32_t slot = index * self->players; slot < (index + 1) * self->players; slot++)
        if (self->seats[slot].character) self->seats[slot].character->wants_decision = false;
}

bool roster_has_requests(const roster *self, int32_t index)
{
    for (int32_t slot = index * self->players; slot < (index + 1) * self->players; slot++)
        if (self->seats[slot].character && self->seats[slot].character->wants_decision) return true;
    return false;
}

bool roster_has_moves(const roster *self, int32_t index)
{
    for (int32_t place = 0; place < self->players; place++)
        if (self->seats[index * self->players + place].has_moved) return true;
    return false;
}
