/* The clock and the heap on Windows. */
#include "base/clock.h"
#include "base/heap.h"

#include <malloc.h>
#include <windows.h>

int64_t rlc_clock_nanoseconds(void)
{
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    /* Whole seconds apart, or the product would overflow within the hour. */
    return ticks.QuadPart / rate.QuadPart * 1000000000 + ticks.QuadPart % rate.QuadPart * 1000000000 / rate.QuadPart;
}

void *rlc_heap_allocate(size_t bytes, size_t alignment)
{
    return _aligned_malloc(bytes, alignment);
}

void rlc_heap_release(void *block)
{
    _aligned_free(block);
}
