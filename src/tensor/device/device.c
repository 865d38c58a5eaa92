#include "tensor/device/device.h"

#include <inttypes.h>

rlcore_status rlc_device_open(const rlcore_context *context, const rlc_device_table *table, bool urgent,
                              rlc_device **out)
{
    rlc_device *device;
    RLC_NEW(context, device, 1);
    device->context = context;
    device->table = table;
    const rlcore_status status = rlc_measuring(context) ? RLCORE_OK : table->open(urgent, &device->queue, device->name);
    if (status) {
        rlc_set_message("%s", device->name);
        rlc_free(context, device);
    } else {
        *out = device;
    }
    return status;
}

void rlc_device_close(rlc_device *device)
{
    if (!device) return;
    if (device->queue) device->table->close(device->queue);
    rlc_free(device->context, device);
}

rlcore_status rlc_device_allocate(const rlc_device *device, int64_t bytes, bool staging, void **out)
{
    *out = NULL;
    if (!device->queue || !bytes) return RLCORE_OK;
    char text[RLC_DEVICE_TEXT];
    const rlcore_status status = RLC_QUEUE(device, allocate, bytes, staging, out, text);
    if (!status) return RLCORE_OK;
    *out = NULL;
    return rlc_fail(status,
                    "%s refused %" PRId64 " MiB more of %s: %s; try a smaller chunk_size or network, or the device cpu",
                    device->name, (bytes - 1) / (1 << 20) + 1, staging ? "the host's memory" : "its memory", text);
}

/* It leaves the thread's message alone, since a failed creation cleans up through it. */
static void wait_quietly(rlc_device *device)
{
    if (device && device->queue && !device->lost) device->lost = RLC_QUEUE(device, wait, device->failure) != RLCORE_OK;
}

void rlc_device_release(rlc_device *device, void *block, bool staging)
{
    if (!block) return;
    wait_quietly(device);
    RLC_QUEUE(device, release, block, staging);
}

rlcore_status rlc_device_status(const rlc_device *device)
{
    if (!device || !device->lost) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_SYSTEM,
                    "%s is lost: %s; go on from the last checkpoint, in a new process or on the CPU", device->name,
                    device->failure);
}

rlcore_status rlc_device_wait(rlc_device *device)
{
    wait_quietly(device);
    return rlc_device_status(device);
}
