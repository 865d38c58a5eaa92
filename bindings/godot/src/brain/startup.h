/* Gives a brain its agent or its policy, and seats for its characters. A failure is logged, and sets `has_failed`. */
#ifndef BRAIN_STARTUP_H
#define BRAIN_STARTUP_H

#include "brain/brain.h"

/* Opens the roster, unless it must wait for its checkpoint. A brain that is to learn from nothing has no agent yet, for
 * want of an observation's size. */
void startup_begin(brain *self);
/* Makes that agent, with the sizes that this character's script shows. */
void startup_create_agent(brain *self, character *const *seated);
/* Undoes both, except that the agent stays. */
void startup_undo(brain *self);

void startup_set_temperature(const brain *self);

#endif
