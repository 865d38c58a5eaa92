/* The fixture's convolutions and pools, as the table words them. */
#include "device/fixture.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

static void run_widen(const command *self)
{
    const uint8_t *bytes = reach(self->a, self->size.columns);
    float *to = reach_floats(self->out, self->size.columns);
    for (int64_t i = 0; i < self->size.columns; i++) to[i] = (float)bytes[i] / 255;
}

static void widen(rlc_queue *queue, int32_t count, const uint8_t *bytes, float *to)
{
    enqueue(queue, (command){run_widen, .size.columns = count, .a = bytes, .out = to});
}

static int64_t plane_in(const rlc_window *w)
{
    return (int64_t)w->height * w->width;
}

static int64_t plane_out(const rlc_window *w)
{
    return (int64_t)w->out_height * w->out_width;
}

/* Where in its plane a place of the window at `position` lies, or -1 in the padding. */
static int32_t pixel_at(const rlc_window *w, int32_t position, int32_t place)
{
    const int32_t row = position / w->out_width * w->stride - w->top + place / w->kernel;
    const int32_t column = position % w->out_width * w->stride - w->left + place % w->kernel;
    return row >= 0 && row < w->height && column >= 0 && column < w->width ? row * w->width + column : -1;
}

/* ---- Convolutions ------------------------------------------------------------------------------------------------ */

/* The product of x, the weight and y has one term for each pixel, tap and filter. A pass adds to one of the three. */
typedef struct terms {
    float *x, *weight, *y;
    enum { TO_Y, TO_X, TO_WEIGHT } into;
} terms;

static void add_pixel_terms(const rlc_device_convolution *layer, terms t, int64_t y_step)
{
    const float x = layer->rectify_input && t.into != TO_X ? fmaxf(*t.x, 0) : *t.x;
    for (ptrdiff_t f = 0; f < layer->filters; f++) {
        if (t.into == TO_Y) t.y[f * y_step] += x * t.weight[f];
        if (t.into == TO_X) *t.x += t.weight[f] * t.y[f * y_step];
        if (t.into == TO_WEIGHT) t.weight[f] += x * t.y[f * y_step];
    }
}

static void add_terms(const rlc_device_convolution *layer, terms t)
{
    const rlc_window *w = &layer->window;
    for (int64_t output = 0; output < layer->images * plane_out(w); output++) {
        const int64_t image = output / plane_out(w), position = output % plane_out(w);
        for (int32_t place = 0; place < w->kernel * w->kernel; place++) {
            const int32_t pixel = pixel_at(w, (int32_t)position, place);
            for (int64_t channel = 0; channel < w->channels && pixel >= 0; channel++)
                add_pixel_terms(layer,
                                (terms){t.x + (image * w->channels + channel) * plane_in(w) + pixel,
                                        t.weight + (place * w->channels + channel) * layer->weight.stride,
                                        t.y + image * layer->filters * plane_out(w) + position, t.into},
                                plane_out(w));
        }
    }
}

static int64_t x_count(const rlc_device_convolution *layer)
{
    return plane_in(&layer->window) * layer->window.channels * layer->images;
}

static int64_t y_count(const rlc_device_convolution *layer)
{
    return plane_out(&layer->window) * layer->filters * layer->images;
}

static int32_t taps_of(const rlc_device_convolution *layer)
{
    return layer->window.kernel * layer->window.kernel * layer->window.channels;
}

static terms reach_terms(const rlc_device_convolution *layer, const float *x, float *weight, const float *y)
{
    return (terms){reach_floats(x, x_count(layer)),
                   reach_rows((rlc_device_rows){weight, layer->weight.stride}, taps_of(layer), layer->filters),
                   reach_floats(y, y_count(layer)), TO_Y};
}

static void run_convolution(const command *self)
{
    const rlc_device_convolution *layer = &self->layer;
    const terms t = reach_terms(layer, layer->x, layer->weight.values, self->out);
    const float *bias = reach_floats(self->a, layer->filters), *addend = reach_floats(self->b, y_count(layer));
    for (int64_t i = 0; i < y_count(layer); i++) t.y[i] = bias[i / plane_out(&layer->window) % layer->filters];
    add_terms(layer, t);
    for (int64_t i = 0; i < y_count(layer) && addend; i++) t.y[i] += addend[i];
}

static void run_back_to_x(const command *self)
{
    const rlc_device_convolution *layer = &self->layer;
    terms t = reach_terms(layer, self->out, layer->weight.values, self->a);
    const float *x = reach_floats(layer->x, x_count(layer)), *addend = reach_floats(self->b, x_count(layer));
    memset(t.x, 0, (size_t)x_count(layer) * sizeof(float));
    t.into = TO_X;
    add_terms(layer, t);
    for (int64_t i = 0; i < x_count(layer); i++)
        t.x[i] = (layer->rectify_input && x[i] <= 0 ? 0 : t.x[i]) + (addend ? addend[i] : 0);
}

static void run_back_to_weight(const command *self)
{
    const rlc_device_convolution *layer = &self->layer;
    terms t = reach_terms(layer, layer->x, self->out, self->a);
    float *bias = reach_floats(self->second_out, layer->filters);
    const size_t row_bytes = (size_t)layer->filters * sizeof(float);
    if (!self->adds) memset(bias, 0, row_bytes);
    for (ptrdiff_t tap = 0; tap < taps_of(layer) && !self->adds; tap++)
        memset(t.weight + tap * layer->weight.stride, 0, row_bytes);
    for (int64_t i = 0; i < y_count(layer); i++) bias[i / plane_out(&layer->window) % layer->filters] += t.y[i];
    t.into = TO_WEIGHT;
    add_terms(layer, t);
}

static void convolve(rlc_queue *queue, const rlc_device_convolution *layer, const float *bias, const float *addend,
                     float *y)
{
    enqueue(queue, (command){run_convolution, .layer = *layer, .a = bias, .b = addend, .out = y});
}

static void back_to_x(rlc_queue *queue, const rlc_device_convolution *layer, const float *dy, const float *addend,
                      float *dx)
{
    enqueue(queue, (command){run_back_to_x, .layer = *layer, .a = dy, .b = addend, .out = dx});
}

static void back_to_weight(rlc_queue *queue, const rlc_device_convolution *layer, const float *dy,
                           float *weight_gradient, float *bias_gradient, bool adds)
{
    enqueue(queue,
            (command){run_back_to_weight, .layer = *layer, .a = dy, .out = weight_gradient, bias_gradient, adds});
}

/* ---- Pools ------------------------------------------------------------------------------------------------------- */

static void run_pool(const command *self)
{
    const rlc_window *w = &self->pool.window;
    const int64_t planes = (int64_t)self->pool.images * w->channels;
    const float *x = reach_floats(self->a, planes * plane_in(w));
    float *y = reach_floats(self->out, planes * plane_out(w));
    uint8_t *winners = reach(self->pool.winners, planes * plane_out(w));
    for (int64_t i = 0; i < planes * plane_out(w); i++) {
        const float *plane = x + i / plane_out(w) * plane_in(w);
        y[i] = -INFINITY;
        winners[i] = 0;
        for (int32_t place = 0; place < w->kernel * w->kernel; place++) {
            const int32_t pixel = pixel_at(w, (int32_t)(i % plane_out(w)), place);
            if (pixel >= 0 && plane[pixel] > y[i]) y[i] = plane[pixel], winners[i] = (uint8_t)place;
        }
    }
}

static void run_pool_back(const command *self)
{
    const rlc_window *w = &self->pool.window;
    const int64_t planes = (int64_t)self->pool.images * w->channels;
    const float *dy = reach_floats(self->a, planes * plane_out(w));
    const uint8_t *winners = reach(self->pool.winners, planes * plane_out(w));
    float *dx = reach_floats(self->out, planes * plane_in(w));
    memset(dx, 0, (size_t)(planes * plane_in(w)) * sizeof(float));
    for (int64_t i = 0; i < planes * plane_out(w); i++) {
        const int32_t pixel = pixel_at(w, (int32_t)(i % plane_out(w)), winners[i]);
        if (pixel >= 0) dx[i / plane_out(w) * plane_in(w) + pixel] += dy[i];
    }
}

static void max_pool(rlc_queue *queue, const rlc_device_pool *pool, const float *x, float *y)
{
    enqueue(queue, (command){run_pool, .pool = *pool, .a = x, .out = y});
}

static void max_pool_back(rlc_queue *queue, const rlc_device_pool *pool, const float *dy, float *dx)
{
    enqueue(queue, (command){run_pool_back, .pool = *pool, .a = dy, .out = dx});
}

void add_fixture_images(rlc_device_table *table)
{
    table->widen = widen;
    table->convolve = convolve;
    table->convolve_back_to_x = back_to_x;
    table->convolve_back_to_weight = back_to_weight;
    table->max_pool = max_pool;
    table->max_pool_back = max_pool_back;
}
