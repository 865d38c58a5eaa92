/* What a convolution's two passes share. They take one image at a time, and copy it onto a padded canvas. With the
 * channels last, each row of a window is then contiguous, so all three products read their patches from the canvas. */
#ifndef RLC_TENSOR_LAYERS_CONVOLUTION_H
#define RLC_TENSOR_LAYERS_CONVOLUTION_H

#include "tensor/job.h"
#include "tensor/layers/image.h"

/* The op's inputs. Images of bytes have no tensor. */
enum {
    RLC_CONVOLUTION_WEIGHT,
    RLC_CONVOLUTION_BIAS,
    RLC_CONVOLUTION_X,
    RLC_CONVOLUTION_ADDEND,
    RLC_CONVOLUTION_INPUTS
};

typedef struct rlc_convolving {
    const rlc_kernels *kernels;
    rlc_window window, pool;
    int32_t images, filters;
    bool rectify_input;
    rlcore_tensor *weight, *bias, *x, *addend, *y;
    const uint8_t *const *planes; /* in place of `x` */

    int32_t lanes; /* each has its own canvases */
    int32_t pitch; /* floats in a row of a canvas */
    int64_t canvas_floats, unpooled_floats;
    float *canvases;  /* NULL if the products can read `x` itself */
    int32_t *corners; /* where each position's window starts on a canvas */
    /* With a pool. */
    float *unpooled; /* for each lane, one image's result or its gradient */
    float *winners;  /* for each image; NULL if nothing needs a gradient */

    /* For the parameters' gradients. Image i adds to the sums of group i mod `groups`, which the shapes alone fix. */
    int32_t groups;
    int64_t sum_floats;
    float *sums;   /* for each group: the bias's, and then the weight's */
    int32_t *taps; /* where each value of a window is, from its start */
    /* For the gradient of x. */
    float *gradient_canvases, *transposed_weight;
    int32_t *outputs; /* where each position is in the output */

    /* Set as the backward pass starts. */
    bool wanted[RLC_CONVOLUTION_INPUTS], adds[RLC_CONVOLUTION_INPUTS];
    bool correlates; /* whether the weight's sums are an rlc_correlation's */
} rlc_convolving;

/* How far a window moves on the canvas, to the next position and to the next row of positions. */
static inline int32_t rlc_window_step(const rlc_convolving *c)
{
    return c->window.out_width > 1 ? c->window.stride * c->window.channels : 0;
}

static inline int64_t rlc_window_row_step(const rlc_convolving *c)
{
    return (int64_t)c->window.stride * c->pitch;
}

/* Where the image starts on a canvas. */
static inline int32_t rlc_canvas_origin(const rlc_convolving *c)
{
    return c->window.top * c->pitch + c->window.left * c->window.channels;
}

/* Of one of the three products. */
static inline int64_t rlc_image_work(const rlc_convolving *c)
{
    return (int64_t)rlc_window_positions(&c->window) * c->filters * rlc_window_taps(&c->window);
}

/* An image as the products see it. */
const float *rlc_paint_image(const rlc_convolving *c, int32_t lane, int32_t image);

/* One share of an image's values or gradient in `x`; nothing if there is no such tensor or image. */
rlc_upcoming rlc_upcoming_image(const rlcore_tensor *x, bool gradient, int32_t image, int32_t share, int32_t shares);

/* Fills `table` [rows, columns] with offsets, unless it is NULL. */
void rlc_fill_offsets(int32_t *table, int32_t rows, int32_t columns, int64_t row_step, int64_t column_step);

/* Takes what the backward pass will need. */
void rlc_convolution_reserve_backward(rlcore_tape *tape, rlc_convolving *c);
void rlc_convolution_backward(const rlcore_tape *tape, const rlc_node *node);

#endif
