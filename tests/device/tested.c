#include "device/tested.h"

#include "device/fixture.h"

#include <stdio.h>

device_watch watched;

static rlc_device_table inner, outer;

bool gpu_is_real(void)
{
    return getenv("RLCORE_TEST_GPU");
}

static rlcore_status planted(rlcore_status status, char *text)
{
    (void)snprintf(text, RLC_DEVICE_TEXT, "a planted fault");
    return status;
}

static rlcore_status open_watched(bool urgent, rlc_queue **out, char *text)
{
    const rlcore_status status =
        watched.refuses_to_open ? planted(RLCORE_ERROR_SYSTEM, text) : inner.open(urgent, out, text);
    watched.queues += !status;
    return status;
}

static void close_watched(rlc_queue *queue)
{
    watched.queues--;
    inner.close(queue);
}

static rlcore_status allocate_watched(rlc_queue *queue, int64_t bytes, bool staging, void **out, char *text)
{
    const rlcore_status status = ++watched.allocations == watched.refused_allocation
                                     ? planted(RLCORE_ERROR_MEMORY, text)
                                     : inner.allocate(queue, bytes, staging, out, text);
    watched.blocks += !status;
    return status;
}

static void release_watched(rlc_queue *queue, void *block, bool staging)
{
    watched.blocks--;
    if (watched.first_failed_wait) inner.wait(queue, (char[RLC_DEVICE_TEXT]){0});
    inner.release(queue, block, staging);
}

static rlcore_status wait_watched(rlc_queue *queue, char *text)
{
    const rlcore_status status = inner.wait(queue, text);
    const bool lost = ++watched.waits >= watched.first_failed_wait && watched.first_failed_wait;
    return lost ? planted(RLCORE_ERROR_SYSTEM, text) : status;
}

/* A lost device does no more work, so nothing more reaches the host. */
static bool is_lost(void)
{
    return watched.first_failed_wait && watched.waits + 1 >= watched.first_failed_wait;
}

static void upload_watched(rlc_queue *queue, void *to, const void *host, int64_t bytes)
{
    watched.uploaded_bytes += bytes;
    if (!is_lost()) inner.upload(queue, to, host, bytes);
}

static void download_watched(rlc_queue *queue, void *host, const void *from, int64_t bytes)
{
    watched.downloaded_bytes += bytes;
    if (!is_lost()) inner.download(queue, host, from, bytes);
}

static void back_to_x_watched(rlc_queue *queue, const rlc_device_convolution *layer, const float *dy,
                              const float *addend, float *dx)
{
    inner.convolve_back_to_x(queue, layer, dy, watched.miscalculates ? NULL : addend, dx);
}

const rlc_device_table *tested_table(void)
{
    if (outer.open) return &outer;
    const rlc_device_table *real = NULL;
    if (gpu_is_real()) assert_ok(rlc_find_cuda(&real));
    outer = inner = real ? *real : fixture_table();
    outer.open = open_watched;
    outer.close = close_watched;
    outer.allocate = allocate_watched;
    outer.release = release_watched;
    outer.wait = wait_watched;
    outer.upload = upload_watched;
    outer.download = download_watched;
    outer.convolve_back_to_x = back_to_x_watched;
    return &outer;
}

rlcore_context *device_context(const char *use)
{
    rlcore_context *context;
    watched = (device_watch){0};
    assert_ok(rlcore_context_create(NULL, &context));
    context->device_table = tested_table();
    assert_ok(rlcore_context_set(context, "device", use));
    return context;
}

void close_device_context(rlcore_context *context)
{
    rlcore_context_destroy(context);
    assert_int_equal(watched.blocks, 0);
    assert_int_equal(watched.queues, 0);
}
