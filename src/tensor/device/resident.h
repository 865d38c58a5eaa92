/* The start of a host's array that also lives on a device. It is copied only when the side that needs it is behind. */
#ifndef RLC_TENSOR_DEVICE_RESIDENT_H
#define RLC_TENSOR_DEVICE_RESIDENT_H

#include "tensor/device/device.h"
#include "tensor/tensor.h"

struct rlc_resident {
    rlc_device *device;
    float *host, *there;
    int32_t count;
    enum { RLC_HOST_IS_AHEAD, RLC_DEVICE_IS_AHEAD, RLC_BOTH_AGREE } state;
};

/* Gives NULL for a NULL `host`. Safe while measuring. Destroy it even if this fails. */
rlcore_status rlc_resident_create(rlc_device *device, float *host, int32_t count, rlc_resident **out);
void rlc_resident_destroy(rlc_resident *resident);

/* The device's copy, up to date for any queue. */
float *rlc_resident_to_read(rlc_resident *resident);
float *rlc_resident_to_change(rlc_resident *resident);

rlcore_status rlc_resident_download(rlc_resident *resident);

/* The rest take NULL for an array that only the host has. */

static inline int64_t rlc_resident_count(const rlc_resident *resident)
{
    return resident ? resident->count : 0;
}

/* Brings the host's copy up to date. No other queue may be changing the device's. */
static inline rlcore_status rlc_resident_fetch(rlc_resident *resident)
{
    return RLC_HAVE_DEVICES && resident ? rlc_resident_download(resident) : RLCORE_OK;
}

/* The host has changed its copy, after a fetch, or has overwritten all of it. */
static inline void rlc_resident_touch(rlc_resident *resident)
{
    if (resident) resident->state = RLC_HOST_IS_AHEAD;
}

/* Call it before a visit to the host's copy. */
static inline void rlc_resident_open_to(rlc_resident *resident, rlc_visitor *visitor)
{
    if (!visitor->status) visitor->status = rlc_resident_fetch(resident);
    if (rlc_visit_loaded(visitor)) rlc_resident_touch(resident);
}

#endif
