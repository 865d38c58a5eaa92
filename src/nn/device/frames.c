#include "nn/device/frames.h"

#include "tensor/job.h"

#include <string.h>

enum { PIECE_BYTES = 1 << 22 };

/* A convolution with fewer positions leaves much of a large GPU idle, so it waits for all the pieces. */
enum { FILLING_POSITIONS = 1 << 17 };

rlc_frames rlc_frames_plan(rlcore_tape *tape, const rlc_device_pass *pass, const rlc_network_input *input)
{
    rlc_tape_memory *memory = &tape->device_memory;
    const void *source = input->image ? (const void *)input->image : (const void *)input->bytes.planes;
    const int64_t width = pass->inputs->width, float_bytes = pass->rows * width * (int64_t)sizeof(float);
    rlc_frames frames = {input, &pass->network->spec, .sent = source && source == memory->sent.source,
                         .image_bytes = input->image ? width * (int64_t)sizeof(float) : width};
    if (!frames.sent) {
        memory->sent = (rlc_sent_images){source, rlc_tape_memory_take(memory, RLC_KEPT, float_bytes)};
        frames.staged = rlc_tape_memory_take(memory, RLC_STAGING, pass->rows * frames.image_bytes);
        frames.arrived = input->image ? (uint8_t *)memory->sent.values
                                      : rlc_tape_memory_take(memory, RLC_PASSING, pass->rows * width);
    }
    pass->inputs->values = memory->sent.values;
    return frames;
}

typedef struct frames_piece {
    const rlc_frames *frames;
    int32_t first;
} frames_piece;

static void stage_image(const rlc_frames *frames, int32_t row)
{
    const int64_t channels = frames->spec->channels, plane = (int64_t)frames->spec->height * frames->spec->width;
    uint8_t *bytes = frames->staged + row * frames->image_bytes;
    if (!frames->input->image) {
        for (int64_t channel = 0; channel < channels; channel++)
            memcpy(bytes + channel * plane, frames->input->bytes.planes[row * channels + channel], (size_t)plane);
        return;
    }
    const float *channels_last = rlc_tensor_row(frames->input->image, row);
    float *channels_first = (float *)bytes;
    for (int64_t channel = 0; channel < channels; channel++)
        for (int64_t i = 0; i < plane; i++) channels_first[channel * plane + i] = channels_last[i * channels + channel];
}

static void stage_images(const void *argument, rlc_share share)
{
    const frames_piece *piece = argument;
    const rlc_share own = rlc_own_units(share);
    for (int32_t i = 0; i < own.count; i++) stage_image(piece->frames, piece->first + own.first + i);
}

static bool fills_device(const rlc_layer *layer, int32_t images)
{
    return layer->kind == RLC_LAYER_CONVOLUTION &&
           (int64_t)images * rlc_window_positions(&layer->stage->layer.window) >= FILLING_POSITIONS;
}

int32_t rlc_frames_send(const rlcore_tape *tape, const rlc_device_pass *pass, const rlc_frames *frames)
{
    if (frames->sent) return 0;
    const int64_t wanted = (pass->rows * frames->image_bytes - 1) / PIECE_BYTES + 1;
    const int32_t pieces = wanted < pass->rows ? (int32_t)wanted : pass->rows, width = pass->inputs->width;
    int32_t layers = 0;
    while (fills_device(&pass->network->layers[layers], pass->rows / pieces)) layers++;
    for (int32_t piece = 0; piece < pieces; piece++) {
        const int32_t first = rlc_part_start(pass->rows, piece, pieces);
        const int32_t count = rlc_part_start(pass->rows, piece + 1, pieces) - first;
        rlc_job_run(tape, &(rlc_job){stage_images, &(frames_piece){frames, first}, count, RLC_MAX_THREADS,
                                     RLC_WORK_TO_MOVE * frames->image_bytes / (int64_t)sizeof(float)});
        if (!rlc_tape_step_is_due(tape)) continue;
        const int64_t at = first * frames->image_bytes;
        RLC_QUEUE(pass->device, upload, frames->arrived + at, frames->staged + at, count * frames->image_bytes);
        if (!frames->input->image)
            RLC_QUEUE(pass->device, widen, count * width, frames->arrived + at, pass->inputs->values + at);
        for (int32_t index = 0; index < layers; index++) rlc_device_convolve(pass, index, first, count);
    }
    return layers;
}
