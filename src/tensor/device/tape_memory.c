#include "tensor/device/tape_memory.h"

#include "base/maths.h"

#include <assert.h>

/* cuBLAS's fastest kernels need it. */
enum { DEVICE_ALIGNMENT = 256 };

void *rlc_tape_memory_take(rlc_tape_memory *memory, rlc_region region, int64_t bytes)
{
    char *start = memory->regions[region].start;
    const int64_t offset = memory->regions[region].used, end = offset + rlc_round_up(bytes, DEVICE_ALIGNMENT);
    memory->regions[region].used = end;
    assert(!start || end <= memory->regions[region].most);
    if (end > memory->regions[region].most) memory->regions[region].most = end;
    return start ? start + offset : NULL;
}

rlcore_status rlc_tape_memory_allocate(rlc_tape_memory *memory)
{
    for (int32_t i = 0; i < RLC_REGION_COUNT; i++)
        RLC_TRY(
            rlc_device_allocate(memory->device, memory->regions[i].most, i == RLC_STAGING, &memory->regions[i].start));
    return RLCORE_OK;
}

void rlc_tape_memory_release(rlc_tape_memory *memory)
{
    for (int32_t i = 0; i < RLC_REGION_COUNT; i++)
        rlc_device_release(memory->device, memory->regions[i].start, i == RLC_STAGING);
}
