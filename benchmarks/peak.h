/* The most arithmetic that one core can do at the width of a kernel set. */
#ifndef BENCHMARKS_PEAK_H
#define BENCHMARKS_PEAK_H

#include "tensor/kernels/sets.h"

typedef struct peak_loop {
    const char *set;
    void (*run)(void *unused, int32_t repeats);
    double flop; /* in one repeat */
} peak_loop;

RLC_DECLARE_IN_SETS(peak_loop, peak_loop);

/* The sets that are worth timing, widest first. */
#if defined(__x86_64__) || defined(__i386__)
#define PEAK_LOOPS &peak_loop_avx512, &peak_loop_avx2
#else
#define PEAK_LOOPS &peak_loop_portable
#endif

#endif
