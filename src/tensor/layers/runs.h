/* Which entries of a list belong to each row of a batch. */
#ifndef RLC_TENSOR_LAYERS_RUNS_H
#define RLC_TENSOR_LAYERS_RUNS_H

#include <stdint.h>

typedef struct rlc_runs {
    int32_t *starts;    /* [rows + 1]; a dry tape does not read them */
    int32_t rows, room; /* the latter is the longest that a run can be */
} rlc_runs;

#endif
