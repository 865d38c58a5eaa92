/* The device under test: the fixture or, with RLCORE_TEST_GPU set, the real one. Either is watched, and can be made
 * to fail. */
#ifndef TESTS_DEVICE_TESTED_H
#define TESTS_DEVICE_TESTED_H

#include "support/checks.h"
#include "tensor/device/device.h"

typedef struct device_watch {
    atomic_llong queues, blocks; /* that are open and allocated */
    atomic_llong allocations, waits, uploaded_bytes, downloaded_bytes;

    /* Faults. Numbers count from 1, and 0 is none. */
    int64_t refused_allocation, first_failed_wait;
    bool refuses_to_open, miscalculates;
} device_watch;

extern device_watch watched;

bool gpu_is_real(void);
const rlc_device_table *tested_table(void);

/* A context with this setting of `device`. It clears the watch. */
rlcore_context *device_context(const char *use);

/* Fails if anything is left on the device. */
void close_device_context(rlcore_context *context);

#endif
