#include "tensor/layers/convolving.h"

#include <string.h>

void rlc_fill_offsets(int32_t *table, int32_t rows, int32_t columns, int64_t row_step, int64_t column_step)
{
    for (int32_t i = 0; table && i < rows; i++)
        for (int32_t j = 0; j < columns; j++) *table++ = (int32_t)(i * row_step + j * column_step);
}

const float *rlc_paint_image(const rlc_convolving *c, int32_t lane, int32_t image)
{
    if (!c->canvases) return rlc_tensor_row(c->x, image);
    const rlc_window *w = &c->window;
    float *canvas = c->canvases + lane * c->canvas_floats, *origin = canvas + rlc_canvas_origin(c);
    if (!c->x) {
        c->kernels->image->paint_bytes(w, c->planes + (int64_t)image * w->channels, origin, c->pitch);
        return canvas;
    }
    const int32_t line = w->width * w->channels;
    const rlc_matrix lines = {rlc_tensor_row(c->x, image), w->height, line, line};
    if (c->rectify_input)
        c->kernels->image->rectify(&lines, origin, c->pitch);
    else
        c->kernels->rows->copy(&lines, false, origin, c->pitch, false);
    return canvas;
}

rlc_upcoming rlc_upcoming_image(const rlcore_tensor *x, bool gradient, int32_t image, int32_t share, int32_t shares)
{
    if (!x || image >= x->rows) return (rlc_upcoming){0};
    const int32_t first = rlc_part_start(x->columns, share, shares);
    return (rlc_upcoming){(gradient ? x->gradient : x->data) + (int64_t)image * x->stride + first,
                          rlc_part_start(x->columns, share + 1, shares) - first};
}

float *rlc_image_result(const rlc_convolving *c, int32_t lane, int32_t image)
{
    return c->unpooled ? c->unpooled + lane * c->unpooled_floats : rlc_tensor_row(c->y, image);
}

void rlc_pool_result(const rlc_convolving *c, int32_t lane, int32_t image)
{
    if (c->unpooled)
        c->kernels->image->max_pool(&c->pool, rlc_image_result(c, lane, image), rlc_tensor_row(c->y, image),
                                    c->winners ? c->winners + (int64_t)image * c->y->columns : NULL);
}

static float *gradient_row(const rlcore_tensor *x, int32_t image)
{
    return x->gradient + (int64_t)image * x->stride;
}

void rlc_back_from_canvas(const rlc_convolving *c, const float *canvas, int32_t image)
{
    const int32_t line = c->window.width * c->window.channels;
    const rlc_matrix lines = {canvas + rlc_canvas_origin(c), c->window.height, line, c->pitch};
    if (c->rectify_input)
        c->kernels->image->rectify_back(&lines, rlc_tensor_row(c->x, image), gradient_row(c->x, image), line,
                                        c->adds[RLC_CONVOLUTION_X]);
    else
        c->kernels->rows->copy(&lines, false, gradient_row(c->x, image), line, c->adds[RLC_CONVOLUTION_X]);
}

const float *rlc_result_gradient(const rlc_convolving *c, int32_t lane, int32_t image)
{
    if (!c->unpooled) return gradient_row(c->y, image);
    float *gradient = memset(c->unpooled + lane * c->unpooled_floats, 0, (size_t)c->unpooled_floats * sizeof(float));
    c->kernels->image->max_pool_back(&c->pool, gradient_row(c->y, image), c->winners + (int64_t)image * c->y->columns,
                                     gradient);
    return gradient;
}

const float *rlc_back_to_result(const rlc_convolving *c, int32_t lane, int32_t image)
{
    const float *gradient = rlc_result_gradient(c, lane, image);
    const rlc_matrix whole = {gradient, 1, c->y->columns, c->y->stride};
    const rlc_matrix by_position = {gradient, rlc_window_positions(&c->window), c->filters, c->filters};
    const int32_t bundle = image / rlc_bundle_size(c);
    if (c->wanted[RLC_CONVOLUTION_BIAS])
        c->kernels->rows->sum_each_column(&by_position, c->sums + bundle % c->groups * c->sum_floats,
                                          bundle >= c->groups || image % rlc_bundle_size(c));
    if (c->wanted[RLC_CONVOLUTION_ADDEND])
        c->kernels->rows->copy(&whole, false, gradient_row(c->addend, image), c->y->stride,
                               c->adds[RLC_CONVOLUTION_ADDEND]);
    return gradient;
}
