/* RLCharacter: what a brain decides for. */
#ifndef BRAIN_CHARACTER_H
#define BRAIN_CHARACTER_H

#include "engine/class.h"

/* What a character can get wrong. Each is logged once, since it would come back at every tick. */
typedef enum mistake {
    MISTAKE_BRAIN,
    MISTAKE_SEAT,
    MISTAKE_BEGIN,
    MISTAKE_OBSERVATION,
    MISTAKE_ENTITIES,
    MISTAKE_MASK,
    MISTAKE_DEMONSTRATION,
    MISTAKE_DECISION,
    MISTAKE_ACT,
    MISTAKE_OVERRIDE,
    MISTAKE_REWARD,
} mistake;

enum { NO_SLOT = -1 };

typedef struct character {
    gd_instance instance;

    /* Properties */
    uint64_t chosen_brain, arena;
    int64_t seat;

    struct brain *brain;    /* that it has joined */
    uint64_t former_brain;  /* where it last had a seat */
    int32_t slot;           /* NO_SLOT until it has a seat */
    struct character *next; /* in the brain's queue for a seat */
    bool has_begun, wants_decision;
    uint32_t mistakes;
} character;

extern const gd_class character_class;

/* Logs an error, the first time. Returns false. */
bool character_complain(character *self, mistake kind, const char *message);
/* Calls a method of its script. NULL if the call was refused, which is logged, or if the character was freed. */
const gd_value *character_call(character *self, const char *method, const gd_value *argument, mistake kind);
/* Between episodes. Godot frees it only after the tick, which is time enough to begin one that it will never play. */
bool character_leave_if_doomed(character *self);
/* Has it look for a brain at each tick, until it finds one. */
void character_seek_brain(character *self);

#endif
