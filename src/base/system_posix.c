/* The clock and the heap on POSIX systems. */
#include "base/clock.h"
#include "base/heap.h"

#include <stdlib.h>
#include <time.h>

int64_t rlc_clock_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

void *rlc_heap_allocate(size_t bytes, size_t alignment)
{
    void *block;
    return posix_memalign(&block, alignment, bytes) ? NULL : block;
}

void rlc_heap_release(void *block)
{
    free(block);
}
