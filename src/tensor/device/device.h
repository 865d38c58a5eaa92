/* One open queue of a device, and its memory. */
#ifndef RLC_TENSOR_DEVICE_DEVICE_H
#define RLC_TENSOR_DEVICE_DEVICE_H

#include "base/context.h"
#include "tensor/device/table.h"

/* So that the compiler drops all of this from the library that only acts. */
#if defined(RLC_ACTING_ONLY)
#define RLC_HAVE_DEVICES 0
#else
#define RLC_HAVE_DEVICES 1
#endif

typedef struct rlc_device {
    const rlcore_context *context;
    const rlc_device_table *table;
    rlc_queue *queue; /* NULL while measuring */
    bool lost;
    char name[RLC_DEVICE_TEXT], failure[RLC_DEVICE_TEXT];
} rlc_device;

/* Makes a call from the table. */
#define RLC_QUEUE(device, call, ...) (device)->table->call((device)->queue, __VA_ARGS__)

/* Safe while measuring. */
rlcore_status rlc_device_open(const rlcore_context *context, const rlc_device_table *table, bool urgent,
                              rlc_device **out);
void rlc_device_close(rlc_device *device);

/* Gives NULL for no bytes, and while measuring. The memory holds anything. */
rlcore_status rlc_device_allocate(const rlc_device *device, int64_t bytes, bool staging, void **out);
void rlc_device_release(rlc_device *device, void *block, bool staging);

/* These two take NULL for no device. After one failure they always fail. The first only tells what a wait has found. */
rlcore_status rlc_device_status(const rlc_device *device);
rlcore_status rlc_device_wait(rlc_device *device);

#endif
