/* Values that change as training goes on. `elapsed` and `duration` share a unit; a duration is positive. */
#ifndef RLC_OPTIM_SCHEDULE_H
#define RLC_OPTIM_SCHEDULE_H

#include <stdint.h>

/* From `start` to `end` in a straight line over `duration`, then constant. */
double rlc_schedule_linear(double start, double end, int64_t elapsed, int64_t duration);

/* `start`, multiplied by `decay` after each whole `duration`, and never below `end`. */
double rlc_schedule_exponential(double start, double end, double decay, int64_t elapsed, int64_t duration);

#endif
