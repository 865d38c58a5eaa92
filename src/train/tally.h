/* The count of a run's steps and episodes, and the mean return of its latest episodes. */
#ifndef RLC_TRAIN_TALLY_H
#define RLC_TRAIN_TALLY_H

#include "base/state.h"

typedef struct rlc_tally {
    int64_t steps, episodes;
    int32_t window;
    double *returns; /* [window], a ring */
    double sum, mean;
    double best_mean; /* of any full window; until the first is full, the mean so far */
} rlc_tally;

void rlc_tally_add_episodes(rlc_tally *tally, int32_t count, const double *returns);
void rlc_tally_visit(rlc_tally *tally, rlc_visitor *visitor);

#endif
