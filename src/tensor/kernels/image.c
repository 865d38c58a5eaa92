#include "tensor/kernels/image.h"

#include "tensor/kernels/tile.h"

/* ---- Products of patches ----------------------------------------------------------------------------------------- */

/* With few filters a tile takes more rows, if there are registers for them, to hide the latency of FMA. */
enum { TALL_ROWS = TILE_SUMS >= 24 ? 8 : TILE_ROWS };

RLC_INLINE void add_rows(vec *sums, int64_t rows, int64_t vectors, const float *addend, int64_t stride)
{
    RLC_UNROLL
    for (int64_t i = 0; i < rows; i++) {
        RLC_UNROLL
        for (int64_t j = 0; j < vectors; j++)
            sums[i * vectors + j] = vec_add(sums[i * vectors + j], vec_load(addend + i * stride + j * RLC_LANES));
    }
}

RLC_INLINE void run_tile(const rlc_patch_product *p, int64_t row, int64_t column, int64_t rows, int64_t vectors)
{
    vec sums[TILE_SUMS];
    tile_start(sums, rows, vectors, p->start ? p->start + row * p->start_stride + column : NULL, p->start_stride);
    for (int64_t run = 0; run < p->runs; run++) {
        const float *a[TALL_ROWS];
        RLC_UNROLL
        for (int64_t i = 0; i < rows; i++) a[i] = p->a + run * p->a_run + p->a_rows[row + i];
        tile_accumulate(sums, rows, vectors, a, p->a_depth, p->b + run * p->depth * p->b_stride + column, p->b_stride,
                        p->depth);
    }
    const int64_t columns = p->columns - column;
    if (p->c_rows) {
        RLC_UNROLL
        for (int64_t i = 0; i < rows; i++) {
            float *c = p->c + p->c_rows[row + i] + column;
            add_rows(sums + i * vectors, 1, vectors, c, 0);
            tile_store(sums + i * vectors, 1, vectors, c, 0, columns);
        }
        return;
    }
    if (p->addend) add_rows(sums, rows, vectors, p->addend + row * p->c_stride + column, p->c_stride);
    tile_store(sums, rows, vectors, p->c + row * p->c_stride + column, p->c_stride, columns);
}

/* All rows of `vectors` vectors of columns. */
RLC_INLINE void run_strip(const rlc_patch_product *product, int64_t column, int64_t vectors)
{
    const rlc_patch_product p = *product; /* a copy, which the stores cannot alias */
    const int64_t height = vectors * TALL_ROWS <= TILE_SUMS ? TALL_ROWS : TILE_ROWS;
    int64_t row = 0;
    for (; row + height <= p.rows; row += height) run_tile(&p, row, column, height, vectors);
    for (; row + 3 <= p.rows; row += 3) run_tile(&p, row, column, 3, vectors);
    for (; row < p.rows; row++) run_tile(&p, row, column, 1, vectors);
}

/* Strips go from right to left, so that overlapping rows add in the same order whatever a strip's width. */
static void multiply_patches(const rlc_patch_product *p)
{
    for (int32_t column = (p->columns - 1) / TILE_COLUMNS * TILE_COLUMNS; column >= 0; column -= TILE_COLUMNS) {
#if TILE_VECTORS == 4
        switch ((p->columns - column - 1) / RLC_LANES) {
        case 0: run_strip(p, column, 1); continue;
        case 1: run_strip(p, column, 2); continue;
        case 2: run_strip(p, column, 3); continue;
        default: break;
        }
#endif
        run_strip(p, column, TILE_VECTORS);
    }
}

/* ---- Copies through a ReLU --------------------------------------------------------------------------------------- */

static void rectify(const rlc_matrix *x, float *out, int64_t out_stride)
{
    const rlc_matrix from = *x;
    for (int64_t i = 0; i < from.rows; i++)
        for (int64_t j = 0; j < from.columns; j += RLC_LANES)
            vec_store_up_to(out + i * out_stride + j, vec_relu(vec_load(from.values + i * from.stride + j)),
                            from.columns - j);
}

static void rectify_back(const rlc_matrix *gradient, const float *x, float *out, int64_t out_stride, bool add)
{
    const rlc_matrix from = *gradient;
    for (int64_t i = 0; i < from.rows; i++)
        for (int64_t j = 0; j < from.columns; j += RLC_LANES) {
            const int64_t at = i * out_stride + j;
            const vec_mask passes = vec_less(vec_zero(), vec_load(x + at));
            const vec passed = vec_select(passes, vec_load(from.values + i * from.stride + j), vec_zero());
            vec_store_up_to(out + at, add ? vec_add(vec_load(out + at), passed) : passed, from.columns - j);
        }
}

/* ---- Max-pool ---------------------------------------------------------------------------------------------------- */

/* The part of a window that lies on the image. */
typedef struct area {
    int64_t first; /* the offset of its first pixel */
    int32_t rows, columns;
} area;

RLC_INLINE area area_at(const rlc_window *w, int32_t out_row, int32_t out_column)
{
    const int32_t top = out_row * w->stride - w->top, left = out_column * w->stride - w->left;
    const int32_t row = rlc_max(top, 0), column = rlc_max(left, 0);
    return (area){((int64_t)row * w->width + column) * w->channels, rlc_min(top + w->kernel, w->height) - row,
                  rlc_min(left + w->kernel, w->width) - column};
}

/* NaN wins, so that a diverged network is noticed. */
RLC_INLINE vec maximum_of(const rlc_window *w, area part, const float *first, vec *winner)
{
    vec best = vec_load(first), place = vec_zero();
    *winner = place;
    for (int64_t i = 0; i < part.rows; i++)
        for (int64_t j = 0; j < part.columns; j++, place = vec_add(place, vec_set(1.0F))) {
            const vec value = vec_load(first + (i * w->width + j) * w->channels);
            *winner = vec_select(vec_less(best, value), place, *winner);
            best = vec_select(vec_equal(value, value), vec_max(value, best), value);
        }
    return best;
}

static void max_pool(const rlc_window *window, const float *image, float *out, float *winners)
{
    const rlc_window w = *window;
    for (int32_t row = 0, at = 0; row < w.out_height; row++)
        for (int32_t column = 0; column < w.out_width; column++, at += w.channels) {
            const area part = area_at(&w, row, column);
            for (int32_t c = 0; c < w.channels; c += RLC_LANES) {
                vec winner;
                vec_store_up_to(out + at + c, maximum_of(&w, part, image + part.first + c, &winner), w.channels - c);
                if (winners) vec_store_up_to(winners + at + c, winner, w.channels - c);
            }
        }
}

RLC_INLINE void add_to_winner(const rlc_window *w, area part, vec gradient, vec winner, float *first, int32_t remaining)
{
    vec place = vec_zero();
    for (int64_t i = 0; i < part.rows; i++)
        for (int64_t j = 0; j < part.columns; j++, place = vec_add(place, vec_set(1.0F))) {
            float *to = first + (i * w->width + j) * w->channels;
            const vec before = vec_load(to);
            vec_store_up_to(to, vec_select(vec_equal(winner, place), vec_add(before, gradient), before), remaining);
        }
}

static void max_pool_back(const rlc_window *window, const float *gradient, const float *winners, float *add_to)
{
    const rlc_window w = *window;
    for (int32_t row = 0, at = 0; row < w.out_height; row++)
        for (int32_t column = 0; column < w.out_width; column++, at += w.channels) {
            const area part = area_at(&w, row, column);
            for (int32_t c = 0; c < w.channels; c += RLC_LANES)
                add_to_winner(&w, part, vec_load(gradient + at + c), vec_load(winners + at + c),
                              add_to + part.first + c, w.channels - c);
        }
}

const rlc_image_kernels RLC_IN_SET(rlc_image_kernels) = {.multiply_patches = multiply_patches,
                                                         .rectify = rectify,
                                                         .rectify_back = rectify_back,
                                                         .max_pool = max_pool,
                                                         .max_pool_back = max_pool_back};
