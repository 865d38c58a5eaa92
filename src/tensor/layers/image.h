/* Ops on images, one per row with the channels last, as the layers above use them. */
#ifndef RLC_TENSOR_LAYERS_IMAGE_H
#define RLC_TENSOR_LAYERS_IMAGE_H

#include "tensor/kernels/image.h"
#include "tensor/tape.h"

/* The largest side of a window, and its largest stride. */
#define RLC_MAX_KERNEL 64

/* The most values in an image, before or after an op, padding included. */
#define RLC_MAX_IMAGE (1 << 27)

/* Checks a window's first six members, and fills in the rest. */
rlcore_status rlc_window_fit(rlc_window *window, int32_t out_channels);

/* The same from a public op's arguments. The channels follow from the width of `x`; 0 `out_channels` keeps them. */
rlcore_status rlc_window_over(const rlcore_tensor *x, rlcore_padding padding, int32_t out_channels, rlc_window *window);

/* Values in one window. */
static inline int32_t rlc_window_taps(const rlc_window *window)
{
    return window->kernel * window->kernel * window->channels;
}

static inline int32_t rlc_window_positions(const rlc_window *window)
{
    return window->out_height * window->out_width;
}

/* Values in the image. */
static inline int32_t rlc_window_inputs(const rlc_window *window)
{
    return window->height * window->width * window->channels;
}

/* A convolution and what is done along with it, which saves passes over memory. Its windows are fitted. */
typedef struct rlc_convolution {
    rlc_window window;
    rlc_window pool; /* a max-pool of the result, or none if its kernel is 0 */
    bool rectify_input;
} rlc_convolution;

/* The window that gives the op's output. */
static inline const rlc_window *rlc_last_window(const rlc_convolution *layer)
{
    return layer->pool.kernel ? &layer->pool : &layer->window;
}

/* `addend` is NULL, or is added to the result of a convolution without a pool. */
rlcore_tensor *rlc_op_convolve(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *weight, rlcore_tensor *bias,
                               rlcore_tensor *addend, const rlc_convolution *layer);

/* Images that are read where they lie, as bytes that stand for 0 to 1. They must stay until the backward pass is over.
 */
typedef struct rlc_byte_images {
    int32_t count;
    const uint8_t **planes; /* [count, channels], each of height x width bytes; a dry tape does not read it */
} rlc_byte_images;

rlcore_tensor *rlc_op_convolve_bytes(rlcore_tape *tape, rlc_byte_images images, rlcore_tensor *weight,
                                     rlcore_tensor *bias, const rlc_convolution *layer);

/* rlcore_op_channels_first() and a ReLU. */
rlcore_tensor *rlc_op_flatten(rlcore_tape *tape, rlcore_tensor *x, int32_t channels);

#endif
