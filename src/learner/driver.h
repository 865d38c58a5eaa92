/* Runs every algorithm's updates as a series of pieces, and can stop between any two. Settings fix the pieces, never
 * the clock, so a time budget decides when work is done and not what it computes. */
#ifndef RLC_LEARNER_DRIVER_H
#define RLC_LEARNER_DRIVER_H

#include "learner/learner.h"

/* Whether there is surely nothing to do. Most calls to learn find this, so it is cheap. */
bool rlc_driver_is_idle(const rlc_learner *learner);

/* rlcore_agent_learn(), for limits above zero. */
rlcore_status rlc_driver_run(rlc_learner *learner, rlc_feed *feed, int32_t max_updates, int32_t max_microseconds,
                             int32_t *updates_run);

/* Takes in the feed's steps that the next update waits for, and runs none. */
void rlc_driver_take_steps(const rlc_learner *learner, rlc_feed *feed);

/* A forward pass that is paused has used the settings as they were, so after a change it starts again. */
void rlc_driver_restart_forward(rlc_learner *learner);

/* Gives up a half-done update, if there is one. */
void rlc_driver_abandon_update(rlc_learner *learner);

#endif
