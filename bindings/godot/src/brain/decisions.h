#ifndef BRAIN_DECISIONS_H
#define BRAIN_DECISIONS_H

#include "brain/brain.h"

/* Observes each character that is due, decides for all of them in one batch, and has them act. */
void decisions_make(brain *self);

#endif
