/* One thread does all of an image, while its gradient is in the cache. */
#include "tensor/layers/convolution_backward.h"

#include "tensor/layers/winograd.h"

#include <string.h>

enum {
    WEIGHT = RLC_CONVOLUTION_WEIGHT,
    BIAS = RLC_CONVOLUTION_BIAS,
    X = RLC_CONVOLUTION_X,
    ADDEND = RLC_CONVOLUTION_ADDEND,
};

enum {
    BAND_FLOATS = 5120,  /* what a product rereads should stay in the first-level cache */
    BAND_POSITIONS = 96, /* but fewer than these do not pay for loading the weight or its gradient */
    MOST_GROUPS = 16,
    GROUP_POSITIONS = 192, /* at least, so that adding the groups up costs little */
    MOST_SUM_FLOATS = 1 << 22,
};

static int32_t line_of(const rlc_convolving *c)
{
    return c->window.kernel * c->window.channels;
}

static int32_t vectors_in_line(const rlc_convolving *c)
{
    return (line_of(c) + RLC_LANES - 1) / RLC_LANES;
}

/* A power of two, which threads share evenly. */
static int32_t count_groups(const rlc_convolving *c)
{
    int64_t groups = 1;
    while (2 * groups <= rlc_min(MOST_GROUPS, c->images) && 2 * groups * c->sum_floats <= MOST_SUM_FLOATS &&
           2 * groups * GROUP_POSITIONS <= (int64_t)c->images * rlc_window_positions(&c->window) &&
           2 * groups * RLC_LEAST_SHARE <= c->images * rlc_bundle_work(c))
        groups *= 2;
    return (int32_t)groups;
}

void rlc_convolution_reserve_backward(rlcore_tape *tape, rlc_convolving *c)
{
    const int32_t taps = rlc_window_taps(&c->window);
    const int64_t word = sizeof(float), plain = rlc_tensor_span(c->weight);
    const int64_t transposed = (int64_t)c->filters * rlc_correlation_stride(c->window.kernel, line_of(c));
    c->sum_floats = rlc_bias_floats(c) + (plain > transposed ? plain : transposed) + RLC_LANES;
    c->groups = count_groups(c);
    if (c->weight->needs_gradient || c->bias->needs_gradient)
        c->sums = rlc_tape_scratch(tape, c->groups * c->sum_floats * word);
    if (c->weight->needs_gradient) c->taps = rlc_tape_scratch(tape, taps * word);
    if (!c->x || !c->x->needs_gradient) return;
    c->gradient_canvases = rlc_tape_scratch(tape, c->lanes * c->canvas_floats * word);
    c->transposed_weight = rlc_tape_scratch(tape, (int64_t)c->filters * rlc_stride_for(taps) * word);
    c->outputs = rlc_tape_scratch(tape, rlc_window_positions(&c->window) * word);
}

/* ---- One image --------------------------------------------------------------------------------------------------- */

/* Products take a band of rows of positions at a time. */
static int32_t band_count(const rlc_convolving *c)
{
    const rlc_window *w = &c->window;
    const int32_t cached = (int32_t)(BAND_FLOATS / ((int64_t)w->out_width * c->filters + rlc_window_row_step(c)));
    return rlc_max(1, w->out_height / rlc_max(cached, (BAND_POSITIONS + w->out_width - 1) / w->out_width));
}

static rlc_correlation correlation_of(const rlc_convolving *c, const float *gradient)
{
    return (rlc_correlation){{gradient, rlc_window_positions(&c->window), c->filters, c->filters},
                             .corners = c->corners,
                             .lines = c->window.kernel,
                             .line = line_of(c),
                             .pitch = c->pitch};
}

/* Each tap gains the sum, over positions, of that tap's value times the position's gradient. */
static void back_to_weight(const rlc_convolving *c, int32_t lane, int32_t image, int32_t next, const float *gradient)
{
    const rlc_window *w = &c->window;
    const float *canvas = rlc_paint_image(c, lane, image);
    float *sums = rlc_weight_sums(c, image % c->groups);
    if (c->correlates) {
        rlc_correlation correlation = correlation_of(c, gradient);
        correlation.canvas = canvas;
        correlation.out = sums;
        correlation.add = image >= c->groups;
        c->kernels->sparse->correlate(&correlation);
        return;
    }
    for (int32_t band = 0, bands = band_count(c); band < bands; band++) {
        const int32_t row = rlc_part_start(w->out_height, band, bands);
        c->kernels->sparse->multiply_patches(&(rlc_patch_product){
            .rows = c->weight->rows,
            .columns = c->filters,
            .runs = rlc_part_start(w->out_height, band + 1, bands) - row,
            .depth = w->out_width,
            .a = canvas + row * rlc_window_row_step(c),
            .a_rows = c->taps,
            .a_spacing = 1,
            .a_run = rlc_window_row_step(c),
            .a_depth = rlc_window_step(c),
            .b = gradient + (int64_t)row * w->out_width * c->filters,
            .b_stride = c->filters,
            .start = image >= c->groups || band ? sums : NULL,
            .start_stride = c->weight->stride,
            .c = sums,
            .c_stride = c->weight->stride,
            .upcoming = {rlc_upcoming_image(c->x, false, next, band, bands),
                         rlc_upcoming_image(c->wanted[X] ? NULL : c->y, true, next, band, bands)},
        });
    }
}

/* Each position adds its window's gradient to a canvas, a row of the window at a time. */
static void back_to_canvas(const rlc_convolving *c, int32_t image, int32_t next, const float *gradient, float *canvas)
{
    const rlc_window *w = &c->window;
    const int32_t positions = rlc_window_positions(w), bands = band_count(c), shares = bands * w->kernel;
    memset(canvas, 0, (size_t)c->canvas_floats * sizeof *canvas);
    for (int32_t share = 0; share < shares; share++) {
        const int32_t band = share / w->kernel, first = rlc_part_start(positions, band, bands);
        const int64_t window_row = share % w->kernel;
        c->kernels->sparse->multiply_patches(&(rlc_patch_product){
            .rows = rlc_part_start(positions, band + 1, bands) - first,
            .columns = line_of(c),
            .runs = 1,
            .depth = c->filters,
            .a = gradient,
            .a_rows = c->outputs + first,
            .a_spacing = c->filters,
            .a_depth = 1,
            .b = c->transposed_weight + window_row * line_of(c),
            .b_stride = rlc_stride_for(rlc_window_taps(w)),
            .c = canvas + window_row * c->pitch,
            .c_rows = c->corners + first,
            .upcoming = {rlc_upcoming_image(c->y, true, next, share, shares),
                         rlc_upcoming_image(c->x, true, image, share, shares),
                         rlc_upcoming_image(c->wanted[ADDEND] ? c->addend : NULL, true, next, share, shares)},
        });
    }
}

static void back_from_image(const rlc_convolving *c, int32_t lane, int32_t image, int32_t next)
{
    const float *gradient = rlc_back_to_result(c, lane, image);
    if (c->wanted[WEIGHT]) back_to_weight(c, lane, image, next, gradient);
    if (!c->wanted[X]) return;
    float *canvas = c->gradient_canvases + lane * c->canvas_floats;
    back_to_canvas(c, image, next, gradient, canvas);
    rlc_back_from_canvas(c, canvas, image);
}

/* A group at a time, whose sums then stay in the cache. */
static void back_from_bundles(const void *argument, rlc_share share)
{
    const rlc_convolving *c = argument;
    const int32_t groups = rlc_min(c->groups, share.count), end = share.first + share.count;
    for (int32_t i = rlc_part_start(groups, share.lane, share.lanes);
         i < rlc_part_start(groups, share.lane + 1, share.lanes); i++)
        for (int32_t bundle = share.first + i; bundle < end; bundle += c->groups)
            if (rlc_is_winograd(c))
                rlc_winograd_back_from_bundle(c, share.lane, bundle);
            else
                back_from_image(c, share.lane, bundle,
                                bundle + c->groups < end ? bundle + c->groups : share.first + i + 1);
}

/* ---- Adding the groups up ---------------------------------------------------------------------------------------- */

/* Adds a part of every other group's sums to the first group's. */
static void add_to_first_group(const rlc_convolving *c, float *first, rlc_matrix part)
{
    for (int32_t group = 1; group < c->groups; group++) {
        part.values = first + group * c->sum_floats;
        c->kernels->rows->copy(&part, false, first, part.stride, true);
    }
}

/* A unit is the taps of one vector, in one line of the window. */
static void add_up_taps(const void *argument, rlc_share share)
{
    const rlc_convolving *c = argument;
    const rlc_share own = rlc_own_units(share);
    const int32_t stride = c->weight->stride, transposed_stride = rlc_correlation_stride(c->window.kernel, line_of(c));
    for (int32_t unit = own.first; unit < own.first + own.count; unit++) {
        const int32_t in_line = unit % vectors_in_line(c) * RLC_LANES, taps = rlc_min(line_of(c) - in_line, RLC_LANES);
        const int64_t at = ((int64_t)(unit / vectors_in_line(c)) * line_of(c) + in_line) * stride;
        float *sums = rlc_weight_sums(c, 0) + (c->correlates ? (int64_t)unit * RLC_LANES : at);
        if (!c->correlates) {
            const rlc_matrix part = {sums, taps, c->filters, stride};
            add_to_first_group(c, sums, part);
            c->kernels->rows->copy(&part, false, c->weight->gradient + at, stride, c->adds[WEIGHT]);
            continue;
        }
        add_to_first_group(c, sums, (rlc_matrix){sums, c->filters, RLC_LANES, transposed_stride});
        for (int64_t filter = 0; filter < c->filters; filter += RLC_LANES) {
            float square[RLC_LANES * RLC_LANES] = {0};
            const rlc_matrix part = {square, taps, rlc_min(c->filters - (int32_t)filter, RLC_LANES), RLC_LANES};
            c->kernels->product->transpose(part.columns, taps, sums + filter * transposed_stride, transposed_stride,
                                           square, RLC_LANES);
            c->kernels->rows->copy(&part, false, c->weight->gradient + at + filter, stride, c->adds[WEIGHT]);
        }
    }
}

/* ---- The pass ---------------------------------------------------------------------------------------------------- */

static void start_pass(const rlcore_tape *tape, const rlc_node *node, rlc_convolving *c)
{
    const rlc_window *w = &c->window;
    c->kernels = tape->kernels;
    c->y = node->output;
    for (int32_t i = RLC_CONVOLUTION_INPUTS - 1; i >= 0; i--) { /* the addend is written before x, which it can be */
        c->wanted[i] = node->wanted[i];
        c->adds[i] = c->wanted[i] && rlc_gradient_adds(node->op.inputs[i]);
    }
    /* An addend's first gradient is the output's, which nothing needs after this pass. */
    if (c->wanted[ADDEND] && !c->adds[ADDEND] && c->addend->tape && c->addend != c->x) {
        c->addend->gradient = c->y->gradient;
        c->wanted[ADDEND] = false;
    }
    if (rlc_is_winograd(c)) return;
    rlc_fill_offsets(c->taps, w->kernel, line_of(c), c->pitch, 1);
    rlc_fill_offsets(c->outputs, 1, rlc_window_positions(w), 0, c->filters);
    if (c->wanted[X])
        c->kernels->product->transpose(c->weight->rows, c->filters, c->weight->data, c->weight->stride,
                                       c->transposed_weight, rlc_stride_for(c->weight->rows));
    if (!c->wanted[WEIGHT]) return;
    const rlc_correlation first = correlation_of(c, rlc_result_gradient(c, 0, 0));
    c->correlates = c->kernels->sparse->suits(&first);
}

void rlc_convolution_backward(const rlcore_tape *tape, const rlc_node *node)
{
    rlc_convolving *c = node->saved;
    if (rlc_tape_step_is_due(tape)) start_pass(tape, node, c);
    if (rlc_is_winograd(c) && c->wanted[X]) rlc_winograd_transpose(tape, c);
    /* Kernels read whole vectors, so threads share only those rows of a gradient that whole vectors do not overrun. */
    const bool narrow = c->filters <= RLC_NARROW;
    const bool overruns = narrow || (c->wanted[X] && c->window.width * c->window.channels % RLC_LANES);
    rlc_job_run(tape, &(rlc_job){back_from_bundles, c, rlc_bundles(c), overruns ? 1 : rlc_min(c->lanes, c->groups),
                                 rlc_bundle_work(c) * (c->wanted[WEIGHT] + c->wanted[X])});
    if (c->wanted[WEIGHT])
        rlc_job_run(tape, &(rlc_job){add_up_taps, c, c->window.kernel * vectors_in_line(c), narrow ? 1 : c->lanes,
                                     RLC_WORK_TO_MOVE * RLC_LANES * c->filters * c->groups});
    if (!c->wanted[BIAS] || !rlc_tape_step_is_due(tape)) return;
    const rlc_matrix bias = {c->sums, 1, c->filters, rlc_bias_floats(c)};
    add_to_first_group(c, c->sums, bias);
    c->kernels->rows->copy(&bias, false, c->bias->gradient, c->bias->stride, c->adds[BIAS]);
}
