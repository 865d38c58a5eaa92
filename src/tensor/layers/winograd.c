#include "tensor/layers/winograd.h"

#include <string.h>

enum {
    LEAST_TILES = 24,      /* in a product, to pay for loading the weight's points */
    LEAST_ALL_TILES = 64,  /* to pay for making them */
    BAND_FLOATS = 1 << 16, /* a band's points should stay in the second-level cache */
    BAND_UNIT = 6,         /* the rows that a product's kernel takes at once */
    MOST_WEIGHT_FLOATS = 1 << 16,
};

/* ---- Layout ------------------------------------------------------------------------------------------------------ */

/* Floats from one point's matrix to the next: an odd number of vectors, so that they do not meet in the cache. */
static int64_t point_step(int32_t rows, int32_t columns)
{
    return (int64_t)rows * rlc_stride_for(columns) | RLC_LANES;
}

static float *take_points(rlcore_tape *tape, int32_t lanes, int32_t rows, int32_t columns)
{
    return rlc_tape_scratch(tape, point_step(rows, columns) * RLC_POINTS * lanes * (int64_t)sizeof(float));
}

static int32_t most_rows(const rlc_winograd *g)
{
    return g->bundle * g->band;
}

/* Values in one row of a cell's pixels. */
static int32_t cell_line(const rlc_convolving *c)
{
    return c->window.stride * c->window.channels;
}

static int32_t kernel_cells(const rlc_convolving *c)
{
    return c->window.kernel / c->window.stride;
}

static bool fits(const rlc_convolving *c)
{
    const rlc_window *w = &c->window;
    return (w->kernel == 2 * w->stride || w->kernel == 3 * w->stride) && (w->stride == 1 || !w->same) &&
           cell_line(c) % RLC_LANES == 0 && c->filters % RLC_LANES == 0 &&
           (int64_t)cell_line(c) * w->stride * c->filters <= MOST_WEIGHT_FLOATS;
}

void rlc_winograd_plan(rlcore_tape *tape, rlc_convolving *c)
{
    if (tape->for_acting || !fits(c)) return;
    const rlc_window *w = &c->window;
    rlc_winograd g = {.step = RLC_TILE_SIDE + 1 - kernel_cells(c), .depth = cell_line(c) * w->stride, .bundle = 1};
    g.across = (w->out_width + g.step - 1) / g.step;
    g.tiles = g.across * ((w->out_height + g.step - 1) / g.step);
    /* Tiles that overhang a small image use up the gain. */
    const int64_t direct = (int64_t)rlc_window_positions(w) * kernel_cells(c) * kernel_cells(c);
    if ((int64_t)g.tiles * RLC_POINTS * 3 > direct * 2 || (int64_t)g.tiles * c->images < LEAST_ALL_TILES) return;
    while (g.bundle * g.tiles < LEAST_TILES) g.bundle *= 2;
    const int32_t bands = g.tiles / rlc_max(BAND_FLOATS / RLC_POINTS / (g.depth + c->filters), LEAST_TILES);
    g.band = bands > 1 ? (int32_t)rlc_round_up((g.tiles - 1) / bands + 1, BAND_UNIT) : g.tiles;

    g.weight = take_points(tape, 1, g.depth, c->filters);
    g.inputs = take_points(tape, c->lanes, most_rows(&g), g.depth);
    g.outputs = take_points(tape, c->lanes, most_rows(&g), c->filters);
    if (c->weight->needs_gradient) g.weight_sums = take_points(tape, c->lanes, g.depth, c->filters);
    if (c->x && c->x->needs_gradient) g.transposed_weight = take_points(tape, 1, c->filters, g.depth);
    c->winograd = g;
    while (c->groups > rlc_bundles(c)) c->groups /= 2;
}

/* The same tiles of each image in a bundle, and one lane's matrices for them. */
typedef struct band {
    int32_t lane, first_image, end_image, first, count;
    float *inputs, *outputs;
} band;

static band first_band(const rlc_convolving *c, int32_t lane, int32_t bundle)
{
    const rlc_winograd *g = &c->winograd;
    return (band){lane,
                  bundle * g->bundle,
                  rlc_min((bundle + 1) * g->bundle, c->images),
                  0,
                  g->band,
                  g->inputs + point_step(most_rows(g), g->depth) * RLC_POINTS * lane,
                  g->outputs + point_step(most_rows(g), c->filters) * RLC_POINTS * lane};
}

static void next_band(const rlc_convolving *c, band *b)
{
    b->first += b->count;
    b->count = rlc_min(b->count, c->winograd.tiles - b->first);
}

static bool is_last(const rlc_convolving *c, const band *b)
{
    return b->first + b->count == c->winograd.tiles;
}

static int32_t rows_of(const band *b)
{
    return (b->end_image - b->first_image) * b->count;
}

/* Where an image's rows start in a matrix of this width. */
static int64_t image_start(const band *b, int32_t image, int32_t columns)
{
    return (int64_t)(image - b->first_image) * b->count * rlc_stride_for(columns);
}

/* Over one row of each cell's pixels, in an image whose rows are `pitch` apart. */
static rlc_tiles input_tiles(const rlc_convolving *c, const band *b, int64_t pitch)
{
    const rlc_window *w = &c->window;
    const rlc_winograd *g = &c->winograd;
    return (rlc_tiles){w->height / w->stride,
                       w->width / w->stride,
                       w->top,
                       w->left,
                       cell_line(c),
                       w->stride * pitch,
                       cell_line(c),
                       g->step,
                       g->across,
                       b->first,
                       b->count,
                       point_step(most_rows(g), g->depth),
                       rlc_stride_for(g->depth)};
}

static rlc_tiles output_tiles(const rlc_convolving *c, const band *b)
{
    const rlc_window *w = &c->window;
    const rlc_winograd *g = &c->winograd;
    return (rlc_tiles){w->out_height,
                       w->out_width,
                       0,
                       0,
                       c->filters,
                       (int64_t)w->out_width * c->filters,
                       c->filters,
                       g->step,
                       g->across,
                       b->first,
                       b->count,
                       point_step(most_rows(g), c->filters),
                       rlc_stride_for(c->filters)};
}

/* The weight is one tile. This covers RLC_LANES values of its depth. */
static rlc_tiles weight_tile(const rlc_convolving *c)
{
    const int32_t side = kernel_cells(c), stride = c->weight->stride;
    const int64_t column_step = (int64_t)cell_line(c) * stride;
    return (rlc_tiles){side,
                       side,
                       0,
                       0,
                       RLC_LANES * stride,
                       column_step * c->window.kernel,
                       column_step,
                       side,
                       1,
                       0,
                       1,
                       point_step(c->winograd.depth, c->filters),
                       0};
}

/* Where the weight's first cell has that value of the depth. */
static int64_t weight_start(const rlc_convolving *c, int32_t value)
{
    return ((int64_t)(value / cell_line(c)) * cell_line(c) * kernel_cells(c) + value % cell_line(c)) *
           c->weight->stride;
}

/* ---- Both passes ------------------------------------------------------------------------------------------------- */

static void spread_image(const rlc_convolving *c, const band *b, int32_t image)
{
    if (!c->x && b->first == 0) rlc_paint_image(c, b->lane, image);
    const float *pixels =
        c->x ? rlc_tensor_row(c->x, image) : c->canvases + b->lane * c->canvas_floats + rlc_canvas_origin(c);
    const int64_t pitch = c->x ? c->window.width * c->window.channels : c->pitch;
    const rlc_tiles tiles = input_tiles(c, b, pitch);
    float *points = b->inputs + image_start(b, image, c->winograd.depth);
    for (int64_t row = 0; row < c->window.stride; row++)
        c->kernels->winograd->spread_inputs(&tiles, pixels + row * pitch, c->rectify_input,
                                            points + row * cell_line(c));
}

/* `to` [rows, columns] = `from` [rows, depth] times `weight`, for each point. */
static void multiply_points(const rlc_convolving *c, const band *b, const float *from, int32_t depth,
                            const float *weight, int32_t columns, float *to)
{
    const int32_t rows = most_rows(&c->winograd);
    for (int32_t i = 0; i < RLC_POINTS; i++)
        c->kernels->product->gemm(&(rlc_product){rows_of(b), columns, depth, from + i * point_step(rows, depth),
                                                 rlc_stride_for(depth), 1, weight + i * point_step(depth, columns),
                                                 rlc_stride_for(columns), .c = to + i * point_step(rows, columns),
                                                 rlc_stride_for(columns)});
}

/* ---- Forward ----------------------------------------------------------------------------------------------------- */

static void spread_weight(const void *argument, rlc_share share)
{
    const rlc_convolving *c = argument;
    const rlc_share own = rlc_own_units(share);
    const rlc_tiles tile = weight_tile(c);
    for (int32_t unit = own.first; unit < own.first + own.count; unit++)
        c->kernels->winograd->spread(&tile, c->weight->data + weight_start(c, unit * RLC_LANES), 0.5F,
                                     c->winograd.weight + (int64_t)unit * tile.floats);
}

static void convolve_band(const rlc_convolving *c, const band *b)
{
    for (int32_t image = b->first_image; image < b->end_image; image++) spread_image(c, b, image);
    multiply_points(c, b, b->inputs, c->winograd.depth, c->winograd.weight, c->filters, b->outputs);
    const rlc_tiles tiles = output_tiles(c, b);
    for (int32_t image = b->first_image; image < b->end_image; image++) {
        c->kernels->winograd->collect(&tiles, b->outputs + image_start(b, image, c->filters), 1, c->bias->data,
                                      c->addend ? rlc_tensor_row(c->addend, image) : NULL,
                                      rlc_image_result(c, b->lane, image));
        if (is_last(c, b)) rlc_pool_result(c, b->lane, image);
    }
}

static void convolve_bundles(const void *argument, rlc_share share)
{
    const rlc_convolving *c = argument;
    const rlc_share own = rlc_own_units(share);
    for (int32_t bundle = own.first; bundle < own.first + own.count; bundle++)
        for (band b = first_band(c, own.lane, bundle); b.count; next_band(c, &b)) convolve_band(c, &b);
}

void rlc_winograd_forward(const rlcore_tape *tape, const rlc_convolving *c)
{
    rlc_job_run(tape, &(rlc_job){spread_weight, c, c->winograd.depth / RLC_LANES, c->lanes,
                                 RLC_WORK_TO_MOVE * RLC_POINTS * RLC_LANES * c->filters});
    rlc_job_run(tape, &(rlc_job){convolve_bundles, c, rlc_bundles(c), c->lanes, rlc_bundle_work(c)});
}

/* ---- Backward ---------------------------------------------------------------------------------------------------- */

static void transpose_points(const void *argument, rlc_share share)
{
    const rlc_convolving *c = argument;
    const rlc_winograd *g = &c->winograd;
    const rlc_share own = rlc_own_units(share);
    for (int32_t i = own.first; i < own.first + own.count; i++)
        c->kernels->product->transpose(g->depth, c->filters, g->weight + i * point_step(g->depth, c->filters),
                                       c->weight->stride, g->transposed_weight + i * point_step(c->filters, g->depth),
                                       rlc_stride_for(g->depth));
}

void rlc_winograd_transpose(const rlcore_tape *tape, const rlc_convolving *c)
{
    rlc_job_run(
        tape, &(rlc_job){transpose_points, c, RLC_POINTS, c->lanes, RLC_WORK_TO_MOVE * c->winograd.depth * c->filters});
}

static void back_to_weight(const rlc_convolving *c, const band *b, int32_t bundle)
{
    const rlc_winograd *g = &c->winograd;
    const rlc_tiles tile = weight_tile(c);
    float *points = g->weight_sums + tile.point_step * RLC_POINTS * b->lane;
    for (int32_t image = b->first_image; image < b->end_image; image++) spread_image(c, b, image);
    for (int32_t i = 0; i < RLC_POINTS; i++) {
        float *sum = points + i * tile.point_step;
        c->kernels->product->gemm(&(rlc_product){
            g->depth, c->filters, rows_of(b), b->inputs + i * point_step(most_rows(g), g->depth), 1,
            rlc_stride_for(g->depth), b->outputs + i * point_step(most_rows(g), c->filters), c->weight->stride,
            .start = b->first ? sum : NULL, c->weight->stride, sum, c->weight->stride});
    }
    for (int32_t value = 0; value < g->depth && is_last(c, b); value += RLC_LANES) {
        float *sums = rlc_weight_sums(c, bundle % c->groups) + weight_start(c, value);
        c->kernels->winograd->collect(&tile, points + (int64_t)value * c->weight->stride, 0.5F, NULL,
                                      bundle >= c->groups ? sums : NULL, sums);
    }
}

static void back_to_images(const rlc_convolving *c, const band *b)
{
    const rlc_winograd *g = &c->winograd;
    const rlc_tiles tiles = input_tiles(c, b, c->pitch);
    float *canvas = c->gradient_canvases + b->lane * c->canvas_floats;
    const bool has_spare_pixels = c->window.height % c->window.stride || c->window.width % c->window.stride;
    multiply_points(c, b, b->outputs, c->filters, g->transposed_weight, g->depth, b->inputs);
    for (int32_t image = b->first_image; image < b->end_image; image++) {
        if (b->first == 0 && has_spare_pixels) memset(canvas, 0, (size_t)c->canvas_floats * sizeof *canvas);
        for (int64_t row = 0; row < c->window.stride; row++)
            c->kernels->winograd->collect_inputs(&tiles,
                                                 b->inputs + image_start(b, image, g->depth) + row * cell_line(c),
                                                 canvas + rlc_canvas_origin(c) + row * c->pitch);
        if (is_last(c, b)) rlc_back_from_canvas(c, canvas, image);
    }
}

void rlc_winograd_back_from_bundle(const rlc_convolving *c, int32_t lane, int32_t bundle)
{
    const float *gradient = NULL;
    for (band b = first_band(c, lane, bundle); b.count; next_band(c, &b)) {
        const rlc_tiles tiles = output_tiles(c, &b);
        for (int32_t image = b.first_image; image < b.end_image; image++) {
            if (b.first == 0) gradient = rlc_back_to_result(c, lane, image);
            c->kernels->winograd->spread(&tiles, gradient, 1, b.outputs + image_start(&b, image, c->filters));
        }
        if (c->wanted[RLC_CONVOLUTION_WEIGHT]) back_to_weight(c, &b, bundle);
        if (c->wanted[RLC_CONVOLUTION_X]) back_to_images(c, &b);
    }
}
