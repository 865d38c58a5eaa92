/* How a device is found. C++ reads it too. */
#ifndef RLC_BASE_DEVICE_CHOICE_H
#define RLC_BASE_DEVICE_CHOICE_H

#include <rlcore/rlcore.h>

/* Bytes in the `text` that a device writes its name or a failure to. */
#define RLC_DEVICE_TEXT 400

/* See tensor/device/table.h. */
typedef struct rlc_device_table rlc_device_table;

/* All that librlcore_cuda exports, as rlcore_cuda_find. The table is private, so it serves only its own `version`. */
typedef rlcore_status rlc_device_finder(const char *version, const rlc_device_table **out, char *text);

/* Loads librlcore_cuda for good, and fails unless that finds a GPU. */
rlcore_status rlc_find_cuda(const rlc_device_table **out);

#endif
