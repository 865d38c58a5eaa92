/* Convolution, one image at a time. The image is copied onto a padded canvas. With the channels last, each row of a
 * window is then contiguous, so all three products read their patches straight from the canvas. */
#include "tensor/layers/image.h"

#include "tensor/op.h"

#include <string.h>

enum { X, WEIGHT, BIAS, ADDEND };

/* The floats that a backward product goes over again and again, which should stay in the first-level cache. */
enum { BAND_FLOATS = 5120 };

typedef struct convolution {
    rlc_window window;
    int32_t filters;
    bool rectify_input;
    int32_t pitch;        /* floats in a row of the canvas */
    int64_t canvas_bytes; /* of each canvas */
    float *canvas;
    int32_t *corners; /* where each position's window starts on the canvas */
    /* For the weight's gradient. */
    int32_t *taps; /* where each value of a window is, from its start */
    /* For the gradient of x. */
    float *gradient_canvas, *transposed_weight;
    int32_t *outputs; /* where each position is in the output */
} convolution;

static int32_t *take_table(rlcore_tape *tape, int32_t count)
{
    return rlc_tape_scratch(tape, count * (int64_t)sizeof(int32_t));
}

static void take_scratch(rlcore_tape *tape, const rlc_op *op, convolution *c)
{
    const rlc_window *w = &c->window;
    const int32_t rows = rlc_max(w->top + w->height, (w->out_height - 1) * w->stride + w->kernel);
    c->pitch = rlc_max(w->left + w->width, (w->out_width - 1) * w->stride + w->kernel) * w->channels;
    c->canvas_bytes = (int64_t)rows * c->pitch * (int64_t)sizeof(float);
    c->canvas = rlc_tape_scratch(tape, c->canvas_bytes);
    c->corners = take_table(tape, rlc_window_positions(w));
    if (op->inputs[WEIGHT]->needs_gradient) c->taps = take_table(tape, rlc_window_taps(w));
    if (!op->inputs[X]->needs_gradient) return;
    c->gradient_canvas = rlc_tape_scratch(tape, c->canvas_bytes);
    c->transposed_weight =
        rlc_tape_scratch(tape, (int64_t)c->filters * rlc_stride_for(rlc_window_taps(w)) * (int64_t)sizeof(float));
    c->outputs = take_table(tape, rlc_window_positions(w));
}

/* Fills `table` [rows, columns] with offsets, unless it is NULL. */
static void fill_table(int32_t *table, int32_t rows, int32_t columns, int64_t row_step, int64_t column_step)
{
    for (int32_t i = 0; table && i < rows; i++)
        for (int32_t j = 0; j < columns; j++) *table++ = (int32_t)(i * row_step + j * column_step);
}

/* How far a window moves on the canvas, to the next position and to the next row of positions. */
static int32_t corner_spacing(const convolution *c)
{
    return c->window.out_width > 1 ? c->window.stride * c->window.channels : 0;
}

static int64_t window_row_step(const convolution *c)
{
    return (int64_t)c->window.stride * c->pitch;
}

static void prepare(const convolution *c)
{
    const rlc_window *w = &c->window;
    if (w->same) memset(c->canvas, 0, (size_t)c->canvas_bytes);
    fill_table(c->corners, w->out_height, w->out_width, window_row_step(c), corner_spacing(c));
    fill_table(c->taps, w->kernel, w->kernel * w->channels, c->pitch, 1);
    fill_table(c->outputs, 1, rlc_window_positions(w), 0, c->filters);
}

/* Where the image starts on a canvas. */
static int32_t origin_of(const convolution *c)
{
    return c->window.top * c->pitch + c->window.left * c->window.channels;
}

/* The image as the products see it: on the canvas, unless it needs neither padding nor a ReLU. */
static const float *paint(const rlcore_tape *tape, const convolution *c, const float *image)
{
    if (!c->window.same && !c->rectify_input) return image;
    const int32_t line = c->window.width * c->window.channels;
    const rlc_matrix lines = {image, c->window.height, line, line};
    if (c->rectify_input)
        tape->kernels->image->rectify(&lines, c->canvas + origin_of(c), c->pitch);
    else
        tape->kernels->rows->copy(&lines, false, c->canvas + origin_of(c), c->pitch, false);
    return c->canvas;
}

static void convolve_image(const rlcore_tape *tape, const rlc_op *op, const convolution *c, int32_t row, float *out)
{
    const rlc_window *w = &c->window;
    tape->kernels->image->multiply_patches(&(rlc_patch_product){
        .rows = rlc_window_positions(w),
        .columns = c->filters,
        .runs = w->kernel,
        .depth = w->kernel * w->channels,
        .a = paint(tape, c, rlc_tensor_row(op->inputs[X], row)),
        .a_rows = c->corners,
        .a_spacing = corner_spacing(c),
        .a_run = c->pitch,
        .a_depth = 1,
        .b = op->inputs[WEIGHT]->data,
        .b_stride = op->inputs[WEIGHT]->stride,
        .start = op->inputs[BIAS]->data,
        .addend = op->inputs[ADDEND] ? rlc_tensor_row(op->inputs[ADDEND], row) : NULL,
        .c = out,
        .c_stride = c->filters,
    });
}

/* ---- The backward pass ------------------------------------------------------------------------------------------- */

/* How many rows of positions a backward product takes at a time. */
static int32_t band_height(const convolution *c)
{
    return rlc_max(1, (int32_t)(BAND_FLOATS / ((int64_t)c->window.out_width * c->filters + window_row_step(c))));
}

/* Each tap's row gains the sum, over positions, of that tap's value times the position's gradient. */
static void back_to_weight(const rlcore_tape *tape, const convolution *c, const float *image, const float *gradient,
                           rlcore_tensor *weight)
{
    const rlc_window *w = &c->window;
    const float *canvas = paint(tape, c, image);
    for (int32_t row = 0, band = band_height(c); row < w->out_height; row += band)
        tape->kernels->image->multiply_patches(&(rlc_patch_product){
            .rows = weight->rows,
            .columns = c->filters,
            .runs = rlc_min(band, w->out_height - row),
            .depth = w->out_width,
            .a = canvas + row * window_row_step(c),
            .a_rows = c->taps,
            .a_spacing = 1,
            .a_run = window_row_step(c),
            .a_depth = corner_spacing(c),
            .b = gradient + (int64_t)row * w->out_width * c->filters,
            .b_stride = c->filters,
            .start = rlc_gradient_adds(weight) ? weight->gradient : NULL,
            .start_stride = weight->stride,
            .c = weight->gradient,
            .c_stride = weight->stride,
        });
}

/* Each position adds its window's gradient to the canvas, a row of the window at a time. */
static void back_to_canvas(const rlcore_tape *tape, const convolution *c, const float *gradient)
{
    const rlc_window *w = &c->window;
    const int32_t positions = rlc_window_positions(w), band = band_height(c) * w->out_width;
    const int32_t line = w->kernel * w->channels;
    memset(c->gradient_canvas, 0, (size_t)c->canvas_bytes);
    for (int32_t first = 0; first < positions; first += band)
        for (int64_t i = 0; i < w->kernel; i++)
            tape->kernels->image->multiply_patches(&(rlc_patch_product){
                .rows = rlc_min(band, positions - first),
                .columns = line,
                .runs = 1,
                .depth = c->filters,
                .a = gradient,
                .a_rows = c->outputs + first,
                .a_spacing = c->filters,
                .a_depth = 1,
                .b = c->transposed_weight + i * line,
                .b_stride = rlc_stride_for(rlc_window_taps(w)),
                .c = c->gradient_canvas + i * c->pitch,
                .c_rows = c->corners + first,
            });
}

static void back_to_image(const rlcore_tape *tape, const convolution *c, const float *image, float *out, bool add)
{
    const int32_t line = c->window.width * c->window.channels;
    const rlc_matrix lines = {c->gradient_canvas + origin_of(c), c->window.height, line, c->pitch};
    if (c->rectify_input)
        tape->kernels->image->rectify_back(&lines, image, out, line, add);
    else
        tape->kernels->rows->copy(&lines, false, out, line, add);
}

static void convolve_backward(const rlcore_tape *tape, const rlc_node *node)
{
    const convolution *c = node->saved;
    const rlcore_tensor *y = node->output;
    rlcore_tensor *x = node->op.inputs[X], *weight = node->op.inputs[WEIGHT], *bias = node->op.inputs[BIAS];
    rlcore_tensor *addend = node->op.inputs[ADDEND];
    const bool adds_to_addend = node->wanted[ADDEND] && rlc_gradient_adds(addend);
    const bool adds_to_x = node->wanted[X] && rlc_gradient_adds(x);
    if (node->wanted[X])
        tape->kernels->product->transpose(weight->rows, c->filters, weight->data, weight->stride, c->transposed_weight,
                                          rlc_stride_for(weight->rows));

    for (int32_t row = 0; row < y->rows; row++) {
        const float *image = rlc_tensor_row(x, row), *gradient = y->gradient + (int64_t)row * y->stride;
        if (node->wanted[ADDEND])
            tape->kernels->rows->copy(&(rlc_matrix){gradient, 1, y->columns, y->stride}, false,
                                      addend->gradient + (int64_t)row * y->stride, y->stride, adds_to_addend);
        if (node->wanted[BIAS])
            tape->kernels->rows->sum_each_column(
                &(rlc_matrix){gradient, rlc_window_positions(&c->window), c->filters, c->filters}, bias->gradient,
                rlc_gradient_adds(bias));
        if (node->wanted[WEIGHT]) back_to_weight(tape, c, image, gradient, weight);
        if (!node->wanted[X]) continue;
        back_to_canvas(tape, c, gradient);
        back_to_image(tape, c, image, x->gradient + (int64_t)row * x->stride, adds_to_x);
    }
}

/* ---- The op ------------------------------------------------------------------------------------------------------ */

rlcore_tensor *rlc_op_convolve(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *weight, rlcore_tensor *bias,
                               rlcore_tensor *addend, const rlc_window *window, bool rectify_input)
{
    const rlc_op op = {.name = "convolve",
                       .backward = convolve_backward,
                       .count = addend ? 4 : 3,
                       .inputs = {x, weight, bias, addend}};
    if (!rlc_op_accepts(tape, &op)) return NULL;
    convolution c = {.window = *window, .filters = weight->columns, .rectify_input = rectify_input};
    const int32_t outputs = rlc_window_positions(window) * c.filters;
    if (!rlc_op_check_shape(tape, op.name, "x", x, x->rows, rlc_window_inputs(window)) ||
        !rlc_op_check_shape(tape, op.name, "weight", weight, rlc_window_taps(window), c.filters) ||
        !rlc_op_check_shape(tape, op.name, "bias", bias, 1, c.filters) ||
        (addend && !rlc_op_check_shape(tape, op.name, "addend", addend, x->rows, outputs)))
        return NULL;
    take_scratch(tape, &op, &c);
    rlcore_tensor *y = rlc_op_output(tape, &op, x->rows, outputs, &c, sizeof c);
    if (!y || !y->data) return y;

    const rlc_float_mode host_mode = rlc_float_enter();
    prepare(&c);
    for (int32_t row = 0; row < x->rows; row++) convolve_image(tape, &op, &c, row, rlc_tensor_row(y, row));
    rlc_float_leave(host_mode);
    return y;
}

rlcore_tensor *rlcore_op_convolve(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *weight, rlcore_tensor *bias,
                                  int32_t height, int32_t width, int32_t kernel, int32_t stride, rlcore_padding padding)
{
    const rlc_op op = {.name = "convolve", .count = 3, .inputs = {x, weight, bias}};
    if (!rlc_op_accepts(tape, &op)) return NULL;
    rlc_window window = {.height = height, .width = width, .kernel = kernel, .stride = stride};
    const rlcore_status status = rlc_window_over(x, padding, weight->columns, &window);
    return status ? rlc_op_fail(tape, op.name, status) : rlc_op_convolve(tape, x, weight, bias, NULL, &window, false);
}
