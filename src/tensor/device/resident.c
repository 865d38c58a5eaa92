#include "tensor/device/resident.h"

static int64_t resident_bytes(const rlc_resident *resident)
{
    return resident->count * (int64_t)sizeof(float);
}

rlcore_status rlc_resident_create(rlc_device *device, float *host, int32_t count, rlc_resident **out)
{
    if (!host) return RLCORE_OK;
    RLC_NEW(device->context, *out, 1);
    **out = (rlc_resident){.device = device, .host = host, .count = count, .state = RLC_HOST_IS_AHEAD};
    void *there;
    RLC_TRY(rlc_device_allocate(device, resident_bytes(*out), false, &there));
    (*out)->there = there;
    return RLCORE_OK;
}

void rlc_resident_destroy(rlc_resident *resident)
{
    if (!resident) return;
    rlc_device_release(resident->device, resident->there, false);
    rlc_free(resident->device->context, resident);
}

float *rlc_resident_to_read(rlc_resident *resident)
{
    if (resident->state != RLC_HOST_IS_AHEAD) return resident->there;
    RLC_QUEUE(resident->device, upload, resident->there, resident->host, resident_bytes(resident));
    if (!rlc_device_wait(resident->device)) resident->state = RLC_BOTH_AGREE;
    return resident->there;
}

float *rlc_resident_to_change(rlc_resident *resident)
{
    float *there = rlc_resident_to_read(resident);
    resident->state = RLC_DEVICE_IS_AHEAD;
    return there;
}

rlcore_status rlc_resident_download(rlc_resident *resident)
{
    if (resident->state != RLC_DEVICE_IS_AHEAD) return RLCORE_OK;
    RLC_QUEUE(resident->device, download, resident->host, resident->there, resident_bytes(resident));
    RLC_TRY(rlc_device_wait(resident->device));
    resident->state = RLC_BOTH_AGREE;
    return RLCORE_OK;
}
