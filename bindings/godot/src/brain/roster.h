/* Who sits in which of the agent's slots. A character that plays alone is a match with one seat. */
#ifndef BRAIN_ROSTER_H
#define BRAIN_ROSTER_H

#include "brain/character.h"

enum { MAX_PLAYERS = 8 };

/* A later one replaces an earlier, except that the last two are only for a match that nothing else has ended. */
typedef enum episode_end { END_NONE, END_TRUNCATED, END_TERMINATED, END_VANISHED, END_ABANDONED } episode_end;

/* What is pending is kept here, so that it outlives a character that is freed. */
typedef struct seat {
    character *character;
    uint64_t character_id;
    double reward, episode_reward;                           /* since the last report, and before it */
    bool has_moved;                                          /* in this episode */
    enum { RESTING, DECIDING, DEMONSTRATING, ACTING } stage; /* within a tick */
} seat;

typedef struct match {
    uint64_t arena;
    int32_t occupants;
    int64_t ticks_to_wait, decisions;
    episode_end end;
} match;

typedef struct roster {
    character *queue;
    int32_t players, match_count, slot_count;
    seat *seats;
    match *matches;
} roster;

/* False if there is no memory. */
bool roster_open(roster *self, int32_t players, int32_t slot_count);
/* Sends every seated character back to the queue, and frees the seats. */
void roster_close(roster *self);

void roster_enqueue(roster *self, character *newcomer);
/* `end` is what becomes of its match, if it was the last one there. */
void roster_remove(roster *self, character *leaver, episode_end end);
/* Makes every character look for another brain. */
void roster_dismiss(roster *self);
/* Seats whom it can, and spreads new matches' first decisions over `ticks` so that no tick has them all. False if
 * someone waits because every match is taken. */
bool roster_seat_queue(roster *self, int64_t ticks);
/* The slots that those in the queue would take. */
int32_t roster_slots_wanted(const roster *self, int32_t players);
/* The slot that the character with this id has had in an episode that is still open, or NO_SLOT. */
int32_t roster_slot_of(const roster *self, uint64_t character_id);

/* Drops the match's requests for a decision. Any that come later are for its next episode. */
void roster_end(roster *self, int32_t slot, episode_end end);
void roster_drop_requests(roster *self, int32_t index);
bool roster_has_requests(const roster *self, int32_t index);
bool roster_has_moves(const roster *self, int32_t index);

#endif
