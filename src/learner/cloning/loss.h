/* The loss that clones demonstrations, for every kind of head. */
#ifndef RLC_LEARNER_CLONING_LOSS_H
#define RLC_LEARNER_CLONING_LOSS_H

#include "learner/cloning/batch.h"

/* What an agent that learns from rewards keeps to explore with, however steady its teacher; in halves of a range. */
#define RLC_PUPILS_DEVIATION 0.25F

/* This chunk's share of the mean over the current update's demonstrations. */
rlcore_tensor *rlc_cloning_loss(const rlc_learner *learner, rlc_workspace *work, int32_t first, int32_t count);

/* A lesson's only phase. */
extern const rlc_phase rlc_lesson_phase;

/* Goes on where the rows of a phase that steps the policy end, and adds to that phase's gradients. */
extern const rlc_phase rlc_pull_phase;

#endif
