/* The state of a recording that a time budget has cut short; see job.h. */
#ifndef RLC_TENSOR_SLICES_H
#define RLC_TENSOR_SLICES_H

#include <stdbool.h>
#include <stdint.h>

typedef struct rlc_node rlc_node;

/* The status of a tape whose time is up. It never leaves the library. */
#define RLC_PAUSED (-1)

/* How far a recording that runs in slices has got. Zero all but `expected` for a new one. */
typedef struct rlc_slices {
    int64_t done;          /* units of jobs */
    int64_t passed;        /* those that this pass has come by */
    const rlc_node *next;  /* where the backward pass goes on; NULL before it has paused */
    int64_t expected;      /* nanoseconds for a slice */
    int64_t deadline;      /* on the clock */
    bool advanced, paused; /* in this pass */
} rlc_slices;

#endif
