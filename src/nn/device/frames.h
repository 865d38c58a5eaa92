/* Images on their way to a device. */
#ifndef RLC_NN_DEVICE_FRAMES_H
#define RLC_NN_DEVICE_FRAMES_H

#include "nn/device/layers.h"

typedef struct rlc_frames {
    const rlc_network_input *input;
    const rlc_network_spec *spec;
    bool sent;           /* by an earlier pass on this recording */
    int64_t image_bytes; /* as it travels */
    uint8_t *staged, *arrived;
} rlc_frames;

/* Takes their memory, and that of the pass's first input. */
rlc_frames rlc_frames_plan(rlcore_tape *tape, const rlc_device_pass *pass, const rlc_network_input *input);

/* Sends them in pieces. While the host gathers one, the device runs the first layers on the piece before. Returns how
 * many layers that was. The tape can pause. */
int32_t rlc_frames_send(const rlcore_tape *tape, const rlc_device_pass *pass, const rlc_frames *frames);

#endif
