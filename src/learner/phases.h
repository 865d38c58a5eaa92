/* The phases of the current update: the algorithm's, with the pull of its demonstrations, or else a lesson's. */
#ifndef RLC_LEARNER_PHASES_H
#define RLC_LEARNER_PHASES_H

#include "learner/cloning/loss.h"

/* The list ends with NULL. */
static inline const rlc_phase *const *rlc_current_phases(const rlc_learner *learner)
{
    static const rlc_phase *const lesson[] = {&rlc_lesson_phase, NULL};
    return learner->driver.lesson ? lesson : learner->algorithm->phases;
}

static inline const rlc_phase *rlc_current_phase(const rlc_learner *learner)
{
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.UndefReturn): the driver stops at the list's end
    return rlc_current_phases(learner)[learner->driver.phase];
}

/* With the pull's, which follow its own. */
static inline int32_t rlc_phase_rows(const rlc_learner *learner, const rlc_phase *phase)
{
    const int32_t own = phase->rows(learner);
    const bool pulled = learner->cloning.in_use && own && (phase->optimizers & RLC_STEP_POLICY) &&
                        !learner->driver.lesson && !learner->algorithm->source->clones;
    return own + (pulled ? rlc_pull_phase.rows(learner) : 0);
}

static inline int32_t rlc_current_rows(const rlc_learner *learner)
{
    return rlc_phase_rows(learner, rlc_current_phase(learner));
}

#endif
