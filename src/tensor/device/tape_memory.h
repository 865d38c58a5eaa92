/* A tape's memory on a device. Like the tape's own, a dry run sizes it.
 *
 * An op waits for the device before it returns, forward and backward, unless the tape pauses. So the next op can reuse
 * its passing and staging memory. */
#ifndef RLC_TENSOR_DEVICE_TAPE_MEMORY_H
#define RLC_TENSOR_DEVICE_TAPE_MEMORY_H

#include "tensor/device/device.h"

typedef enum rlc_region {
    RLC_KEPT, /* until the tape is reset */
    RLC_PASSING,
    RLC_STAGING,
    RLC_REGION_COUNT
} rlc_region;

/* Images that are on the device, which a second network need not send again. */
typedef struct rlc_sent_images {
    const void *source;
    float *values;
} rlc_sent_images;

typedef struct rlc_tape_memory {
    rlc_device *device; /* NULL for a tape that only uses the CPU */
    struct {
        void *start;
        int64_t used, most;
    } regions[RLC_REGION_COUNT];
    rlc_sent_images sent;
} rlc_tape_memory;

static inline void rlc_tape_memory_reset(rlc_tape_memory *memory)
{
    memory->regions[RLC_KEPT].used = 0;
    memory->sent.source = NULL;
}

static inline void rlc_tape_memory_begin_op(rlc_tape_memory *memory)
{
    memory->regions[RLC_PASSING].used = memory->regions[RLC_STAGING].used = 0;
}

/* NULL until the memory is allocated, and only counted. */
void *rlc_tape_memory_take(rlc_tape_memory *memory, rlc_region region, int64_t bytes);

/* As much as has been counted. */
rlcore_status rlc_tape_memory_allocate(rlc_tape_memory *memory);
void rlc_tape_memory_release(rlc_tape_memory *memory);

#endif
