/* The convolution op and its forward pass. */
#include "tensor/layers/convolution_backward.h"
#include "tensor/layers/winograd.h"

#include <string.h>

static void *take_words(rlcore_tape *tape, int64_t count)
{
    return rlc_tape_scratch(tape, count * 4);
}

static void take_scratch(rlcore_tape *tape, rlc_convolving *c)
{
    const rlc_window *w = &c->window;
    const int32_t rows = rlc_max(w->top + w->height, (w->out_height - 1) * w->stride + w->kernel);
    c->lanes = rlc_min(rlc_workers_threads(rlc_tape_workers(tape)), c->images);
    c->pitch = rlc_max(w->left + w->width, (w->out_width - 1) * w->stride + w->kernel) * w->channels;
    /* A vector apart, since kernels read past a row's end. */
    c->canvas_floats = rlc_round_up((int64_t)rows * c->pitch, RLC_LANES) + RLC_LANES;
    c->unpooled_floats = rlc_round_up(rlc_window_inputs(&c->pool), RLC_LANES) + RLC_LANES;
    if (w->same || c->rectify_input || !c->x) c->canvases = take_words(tape, c->lanes * c->canvas_floats);
    c->corners = take_words(tape, rlc_window_positions(w));
    if (c->pool.kernel) c->unpooled = take_words(tape, c->lanes * c->unpooled_floats);
    const bool trains = (c->x && c->x->needs_gradient) || c->weight->needs_gradient || c->bias->needs_gradient;
    if (c->pool.kernel && trains)
        c->winners = take_words(tape, (int64_t)c->images * rlc_window_positions(&c->pool) * c->filters);
    rlc_convolution_reserve_backward(tape, c);
    if (RLC_HAS_SHORTCUTS) rlc_winograd_plan(tape, c);
}

static void convolve_image(const rlc_convolving *c, int32_t lane, int32_t image)
{
    c->kernels->sparse->multiply_patches(&(rlc_patch_product){
        .rows = rlc_window_positions(&c->window),
        .columns = c->filters,
        .runs = c->window.kernel,
        .depth = c->window.kernel * c->window.channels,
        .a = rlc_paint_image(c, lane, image),
        .a_rows = c->corners,
        .a_spacing = rlc_window_step(c),
        .a_run = c->pitch,
        .a_depth = 1,
        .b = c->weight->data,
        .b_stride = c->weight->stride,
        .start = c->bias->data,
        .addend = c->addend ? rlc_tensor_row(c->addend, image) : NULL,
        .c = rlc_image_result(c, lane, image),
        .c_stride = c->filters,
        .upcoming = {rlc_upcoming_image(c->x, false, image + 1, 0, 1),
                     rlc_upcoming_image(c->addend, false, image + 1, 0, 1)},
    });
}

static void convolve_images(const void *argument, rlc_share share)
{
    const rlc_convolving *c = argument;
    const rlc_share own = rlc_own_units(share);
    for (int32_t image = own.first; image < own.first + own.count; image++) {
        convolve_image(c, own.lane, image);
        rlc_pool_result(c, own.lane, image);
    }
}

static void run_forward(const rlcore_tape *tape, const rlc_convolving *c)
{
    const rlc_window *w = &c->window;
    if (rlc_is_winograd(c)) {
        rlc_winograd_forward(tape, c);
        return;
    }
    if (rlc_tape_step_is_due(tape)) {
        if (w->same) memset(c->canvases, 0, (size_t)(c->lanes * c->canvas_floats) * sizeof(float));
        rlc_fill_offsets(c->corners, w->out_height, w->out_width, rlc_window_row_step(c), rlc_window_step(c));
    }
    rlc_job_run(tape, &(rlc_job){convolve_images, c, c->images, c->lanes, rlc_bundle_work(c)});
}

static bool shapes_fit(rlcore_tape *tape, const char *name, const rlc_convolving *c, int32_t outputs)
{
    if ((c->x && !rlc_op_check_shape(tape, name, "x", c->x, c->images, rlc_window_inputs(&c->window))) ||
        !rlc_op_check_shape(tape, name, "weight", c->weight, rlc_window_taps(&c->window), c->filters) ||
        !rlc_op_check_shape(tape, name, "bias", c->bias, 1, c->filters) ||
        (c->addend && !rlc_op_check_shape(tape, name, "addend", c->addend, c->images, outputs)))
        return false;
    if (c->x != c->weight && c->x != c->bias && c->weight != c->bias) return true;
    rlc_op_fail(tape, name, rlc_fail(RLCORE_ERROR_ARGUMENT, "x, weight and bias must be three different tensors"));
    return false;
}

/* `c` has its tensors, and either `x` or the planes and their number. */
static rlcore_tensor *convolve(rlcore_tape *tape, rlc_convolving c, int32_t inputs, const rlc_convolution *layer)
{
    const rlc_op op = {"convolve", RLC_FOR_LEARNING(rlc_convolution_backward), inputs,
                       .inputs = {c.weight, c.bias, c.x, c.addend}};
    if (!rlc_op_accepts(tape, &op)) return NULL;
    c.window = layer->window;
    c.pool = layer->pool;
    c.rectify_input = layer->rectify_input;
    c.filters = c.weight->columns;
    if (c.x) c.images = c.x->rows;
    const int32_t outputs = rlc_window_positions(rlc_last_window(layer)) * c.filters;
    if (!shapes_fit(tape, op.name, &c, outputs)) return NULL;
    take_scratch(tape, &c);
    c.y = rlc_op_output(tape, &op, c.images, outputs, &c, sizeof c);
    if (!c.y || !c.y->data) return c.y;

    c.kernels = tape->kernels;
    const rlc_float_mode host_mode = rlc_float_enter();
    run_forward(tape, &c);
    rlc_float_leave(host_mode);
    return rlc_op_unless_paused(tape, c.y);
}

rlcore_tensor *rlc_op_convolve(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *weight, rlcore_tensor *bias,
                               rlcore_tensor *addend, const rlc_convolution *layer)
{
    const rlc_convolving c = {.weight = weight, .bias = bias, .x = x, .addend = addend};
    return convolve(tape, c, addend ? RLC_CONVOLUTION_INPUTS : RLC_CONVOLUTION_ADDEND, layer);
}

rlcore_tensor *rlc_op_convolve_bytes(rlcore_tape *tape, rlc_byte_images images, rlcore_tensor *weight,
                                     rlcore_tensor *bias, const rlc_convolution *layer)
{
    const rlc_convolving c = {.images = images.count, .weight = weight, .bias = bias, .planes = images.planes};
    return convolve(tape, c, RLC_CONVOLUTION_X, layer);
}

rlcore_tensor *rlcore_op_convolve(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *weight, rlcore_tensor *bias,
                                  int32_t height, int32_t width, int32_t kernel, int32_t stride, rlcore_padding padding)
{
    const rlc_op op = {.name = "convolve", .count = 3, .inputs = {x, weight, bias}};
    if (!rlc_op_accepts(tape, &op)) return NULL;
    rlc_convolution layer = {.window = {.height = height, .width = width, .kernel = kernel, .stride = stride}};
    const rlcore_status status = rlc_window_over(x, padding, weight->columns, &layer.window);
    return status ? rlc_op_fail(tape, op.name, status) : rlc_op_convolve(tape, x, weight, bias, NULL, &layer);
}
