/* A brain's work in each physics tick. */
#ifndef BRAIN_TICK_H
#define BRAIN_TICK_H

#include "brain/brain.h"

/* For a brain that is entering the tree, and one that is leaving it. */
void tick_connect(brain *self);
void tick_disconnect(brain *self);

#endif
