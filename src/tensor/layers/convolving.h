/* What a convolution's passes share. The direct ones copy one image at a time onto a padded canvas. With the
 * channels last, each row of a window is then contiguous, so all three products read their patches from the canvas. */
#ifndef RLC_TENSOR_LAYERS_CONVOLVING_H
#define RLC_TENSOR_LAYERS_CONVOLVING_H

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

/* See winograd.h. */
typedef struct rlc_winograd {
    int32_t step;          /* outputs along a tile's side; 0 if the convolution is direct */
    int32_t across, tiles; /* in an image */
    int32_t depth;         /* values in a cell */
    /* The products take a bundle of small images at once, or a band of a large one's tiles. */
    int32_t bundle, band;
    /* Matrices, one for each point. */
    float *weight, *transposed_weight;
    float *inputs, *outputs, *weight_sums; /* for each lane */
} rlc_winograd;

typedef struct rlc_convolving {
    const rlc_kernels *kernels;
    rlc_window window, pool;
    int32_t images, filters;
    bool rectify_input;
    rlcore_tensor *weight, *bias, *x, *addend, *y;
    const uint8_t *const *planes; /* in place of `x` */

    rlc_winograd winograd;

    int32_t lanes; /* each has its own canvases */
    int32_t pitch; /* floats in a row of a canvas */
    int64_t canvas_floats, unpooled_floats;
    float *canvases;  /* NULL if the products can read `x` itself */
    int32_t *corners; /* where each position's window starts on a canvas */
    /* With a pool. */
    float *unpooled; /* for each lane, one image's result or its gradient */
    float *winners;  /* for each image; NULL if nothing needs a gradient */

    /* For the parameters' gradients. Bundle i adds to the sums of group i mod `groups`, which the shapes alone fix. */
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

static inline bool rlc_is_winograd(const rlc_convolving *c)
{
    return RLC_HAS_SHORTCUTS && c->winograd.step;
}

/* A bundle is the images that a thread takes at once. */
static inline int32_t rlc_bundle_size(const rlc_convolving *c)
{
    return rlc_is_winograd(c) ? c->winograd.bundle : 1;
}

static inline int32_t rlc_bundles(const rlc_convolving *c)
{
    return (c->images - 1) / rlc_bundle_size(c) + 1;
}

/* Of one of the three products, done directly. */
static inline int64_t rlc_bundle_work(const rlc_convolving *c)
{
    return (int64_t)rlc_window_positions(&c->window) * c->filters * rlc_window_taps(&c->window) * rlc_bundle_size(c);
}

static inline int64_t rlc_bias_floats(const rlc_convolving *c)
{
    return rlc_round_up(c->filters, RLC_LANES);
}

static inline float *rlc_weight_sums(const rlc_convolving *c, int32_t group)
{
    return c->sums + group * c->sum_floats + rlc_bias_floats(c);
}

/* Where an image's result goes. Once it is whole, rlc_pool_result() takes it through any pool. */
float *rlc_image_result(const rlc_convolving *c, int32_t lane, int32_t image);
void rlc_pool_result(const rlc_convolving *c, int32_t lane, int32_t image);

/* The gradient of an image's result, before any pool. The second also passes it on to the bias and the addend. */
const float *rlc_result_gradient(const rlc_convolving *c, int32_t lane, int32_t image);
const float *rlc_back_to_result(const rlc_convolving *c, int32_t lane, int32_t image);

/* Passes the gradient that has been summed on a canvas on to that image of x. */
void rlc_back_from_canvas(const rlc_convolving *c, const float *canvas, int32_t image);

/* An image as the products see it. */
const float *rlc_paint_image(const rlc_convolving *c, int32_t lane, int32_t image);

/* One share of an image's values or gradient in `x`; nothing if there is no such tensor or image. */
rlc_upcoming rlc_upcoming_image(const rlcore_tensor *x, bool gradient, int32_t image, int32_t share, int32_t shares);

/* Fills `table` [rows, columns] with offsets, unless it is NULL. */
void rlc_fill_offsets(int32_t *table, int32_t rows, int32_t columns, int64_t row_step, int64_t column_step);

#endif
