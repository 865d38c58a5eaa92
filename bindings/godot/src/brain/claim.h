/* Keeps a brain from saving over a checkpoint that it did not resume from. */
#ifndef BRAIN_CLAIM_H
#define BRAIN_CLAIM_H

#include "brain/brain.h"

/* For a brain in the tree that is about to learn. False while another has its file, and so has a last save to come. */
bool claim_take(brain *self);
/* Whether another brain has had the file since this one did, and so has left later work in it. */
bool claim_was_lost(const brain *self);
void claim_drop(brain *self);
/* Changes checkpoint_path, or logs why it cannot. */
void claim_move(brain *self, const gd_value *path);

#endif
