/* Rewards and ends, on their way to the agent and to the signals. */
#ifndef BRAIN_EPISODES_H
#define BRAIN_EPISODES_H

#include "brain/brain.h"

/* Hands over a match's rewards, before any of its seats moves again. Calls no script. */
void episodes_report_rewards(brain *self, int32_t index);
/* Reports each match that has ended, and emits its signals. */
void episodes_close(brain *self);
/* Calls _begin_episode() on each character that is new to its episode. */
void episodes_begin(brain *self);
/* Before a save or a restart: reports the matches that scripts have ended. Those that only lost their characters are
 * left out, since a scene that closes does that to them all. Calls no script. */
void episodes_settle(brain *self);

#endif
