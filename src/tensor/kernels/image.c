#include "tensor/kernels/image.h"

#include "tensor/kernels/tile.h"

/* ---- Products of patches ----------------------------------------------------------------------------------------- */

enum { MOST_ROWS = 12 };

/* Walks through the upcoming memory, a little with each step of a tile: a burst of fetches would stall the CPU. It can
 * run past an array's end, so addresses are kept as numbers. */
typedef struct fetcher {
    uintptr_t at, end;
    int32_t next; /* index of the upcoming array after this one */
    float pace;   /* bytes for each FMA */
} fetcher;

static fetcher start_fetching(const rlc_patch_product *p, int32_t vectors)
{
    float bytes = 0;
    for (int32_t i = 0; i < RLC_MAX_UPCOMING; i++) bytes += (float)p->upcoming[i].count * sizeof(float);
    return (fetcher){.pace = bytes / ((float)p->rows * (float)vectors * (float)p->runs * (float)p->depth)};
}

static void keep_fetching(const rlc_patch_product *p, fetcher *ahead)
{
    for (; ahead->at >= ahead->end && ahead->next < RLC_MAX_UPCOMING; ahead->next++) {
        ahead->at = (uintptr_t)p->upcoming[ahead->next].values;
        ahead->end = ahead->at + (size_t)p->upcoming[ahead->next].count * sizeof(float);
    }
    if (ahead->at >= ahead->end) *ahead = (fetcher){.at = (uintptr_t)p->b, .next = RLC_MAX_UPCOMING}; /* idles there */
}

RLC_INLINE void accumulate(vec *sums, const rlc_patch_product *p, int64_t row, int64_t column, int64_t rows,
                           int64_t vectors, int64_t spacing, fetcher *ahead)
{
    int64_t offsets[MOST_ROWS];
    RLC_UNROLL
    for (int64_t i = 0; i < rows; i++) offsets[i] = spacing ? i * spacing : p->a_rows[row + i] - p->a_rows[row];
    const float *b = p->b + column;
    const uintptr_t pace =
        ahead->end ? 1 + (uintptr_t)rlc_clamp(ahead->pace * (float)(rows * vectors), 0, sizeof(vec) - 1) : 0;
    uintptr_t fetched = ahead->at;
    for (int64_t run = 0; run < p->runs; run++) {
        const float *first = p->a + p->a_rows[row] + run * p->a_run, *end = b + p->depth * p->b_stride;
        /* A step at a time, or compilers give each row a register even where the offsets are constants. */
        for (; b != end; first += p->a_depth, b += p->b_stride, fetched += pace) {
            __builtin_prefetch((const void *)fetched, 0, 2);
            const float *a[MOST_ROWS];
            RLC_UNROLL
            for (int64_t i = 0; i < rows; i++) a[i] = first + offsets[i];
            tile_accumulate(sums, rows, vectors, a, 0, b, 0, 1);
        }
    }
    ahead->at = fetched;
}

/* `columns` are left of C's rows. */
RLC_INLINE void finish(vec *sums, const rlc_patch_product *p, int64_t row, int64_t column, int64_t rows,
                       int64_t vectors, int64_t columns)
{
    float *c = p->c + column;
    const int32_t *c_rows = p->c_rows;
    if (!c_rows) {
        if (p->addend) tile_add(sums, rows, vectors, p->addend + row * p->c_stride + column, p->c_stride);
        tile_store(sums, rows, vectors, c + row * p->c_stride, p->c_stride, columns);
        return;
    }
    RLC_UNROLL
    for (int64_t i = 0; i < rows; i++) {
        float *to = c + c_rows[row + i];
        tile_add(sums + i * vectors, 1, vectors, to, 0);
        tile_store(sums + i * vectors, 1, vectors, to, 0, columns);
    }
}

RLC_INLINE void run_tile(const rlc_patch_product *p, int64_t row, int64_t column, int64_t rows, int64_t vectors,
                         int64_t spacing, fetcher *ahead)
{
    vec sums[TILE_SUMS];
    tile_start(sums, rows, vectors, p->start ? p->start + row * p->start_stride + column : NULL, p->start_stride);
    accumulate(sums, p, row, column, rows, vectors, spacing, ahead);
    if (p->columns - column >= vectors * RLC_LANES)
        finish(sums, p, row, column, rows, vectors, vectors * RLC_LANES);
    else
        finish(sums, p, row, column, rows, vectors, p->columns - column);
}

/* Computes a tile if it fits at `row`, and returns the next row to do. With a `spacing`, a tile fits only where A's
 * rows are that far apart: one register then addresses them all, and each FMA can load its own factor. */
RLC_INLINE int64_t try_tile(const rlc_patch_product *p, int64_t row, int64_t column, int64_t rows, int64_t vectors,
                            int64_t spacing, fetcher *ahead)
{
    if (row + rows > p->rows || (spacing && p->a_rows[row + rows - 1] - p->a_rows[row] != (rows - 1) * spacing))
        return row;
    run_tile(p, row, column, rows, vectors, spacing, ahead);
    return row + rows;
}

/* Vectors, rows and spacing, from the most to the least efficient. Taps are 1 apart, and positions by the channels. */
#if TILE_VECTORS == 4
/* clang-format off */
#define EACH_TILE(X) \
    X(1, 12, 1) X(1, 12, 4) X(1, 12, 16) X(1, 8, 0) X(1, 3, 0) X(1, 1, 0) \
    X(2, 12, 1) X(2, 8, 1) X(2, 12, 16) X(2, 12, 32) X(2, 8, 0) X(2, 3, 0) X(2, 1, 0) \
    X(3, 8, 16) X(3, 8, 32) X(3, 8, 0) X(3, 3, 0) X(3, 1, 0) \
    X(4, 6, 1) X(4, 6, 0) X(4, 3, 0) X(4, 1, 0)
/* clang-format on */
#elif TILE_ROWS == 6
#define EACH_TILE(X) X(1, 6, 1) X(1, 6, 0) X(1, 3, 0) X(1, 1, 0)
#else
#define EACH_TILE(X) X(1, 3, 0) X(1, 1, 0)
#endif

#define DEFINE_TILE(vectors, rows, spacing)                                                                     \
    static int64_t tile_##rows##x##vectors##_##spacing(const rlc_patch_product *p, int64_t row, int64_t column, \
                                                       fetcher *ahead)                                          \
    {                                                                                                           \
        return try_tile(p, row, column, rows, vectors, spacing, ahead);                                         \
    }
#define LIST_TILE(vectors, rows, spacing) {vectors, spacing, tile_##rows##x##vectors##_##spacing},

EACH_TILE(DEFINE_TILE)

static const struct tile {
    int32_t vectors, spacing;
    int64_t (*run)(const rlc_patch_product *p, int64_t row, int64_t column, fetcher *ahead);
} tiles[] = {EACH_TILE(LIST_TILE)};

static void run_strip(const rlc_patch_product *p, int32_t column, int32_t vectors, fetcher *ahead)
{
    const struct tile *usable[RLC_COUNT_OF(tiles)];
    int32_t count = 0;
    for (const struct tile *tile = tiles; tile < tiles + RLC_COUNT_OF(tiles); tile++)
        if (tile->vectors == vectors && (!tile->spacing || tile->spacing == p->a_spacing)) usable[count++] = tile;
    for (int64_t row = 0, next = 0; row < p->rows; row = next) {
        keep_fetching(p, ahead);
        for (int32_t i = 0; i < count && next == row; i++) next = usable[i]->run(p, row, column, ahead);
    }
}

/* Strips go from right to left, so that overlapping rows add in the same order whatever a strip's width. */
static void multiply_patches(const rlc_patch_product *p)
{
    int32_t left = (p->columns + RLC_LANES - 1) / RLC_LANES;
    fetcher ahead = start_fetching(p, left);
    while (left > 0) {
        const int32_t vectors = left / ((left + TILE_VECTORS - 1) / TILE_VECTORS); /* even shares */
        left -= vectors;
        run_strip(p, left * RLC_LANES, vectors, &ahead);
    }
}

/* ---- Copies ------------------------------------------------------------------------------------------------------ */

/* Compilers vectorise both loops for a stack of four frames, the usual case. */
static void paint_four(const uint8_t *const *planes, int64_t first, int64_t count, float *restrict out)
{
    enum { RUN = 128 };
    for (int64_t end = first + count, run; first < end; first += run, out += 4 * run) {
        const uint8_t *a = planes[0] + first, *b = planes[1] + first, *c = planes[2] + first, *d = planes[3] + first;
        uint8_t pixels[4 * RUN];
        run = end - first < RUN ? end - first : RUN;
        for (int64_t i = 0; i < run; i++)
            pixels[4 * i] = a[i], pixels[4 * i + 1] = b[i], pixels[4 * i + 2] = c[i], pixels[4 * i + 3] = d[i];
        for (int64_t i = 0; i < 4 * run; i++) out[i] = rlc_byte_value(pixels[i]);
    }
}

static void paint_bytes(const rlc_window *window, const uint8_t *const *planes, float *out, int64_t pitch)
{
    const int64_t channels = window->channels;
    const bool unpadded = pitch == window->width * channels;
    const int64_t rows = unpadded ? 1 : window->height,
                  width = (int64_t)window->width * (unpadded ? window->height : 1);
    for (int64_t row = 0; row < rows; row++, out += pitch) {
        if (channels == 4) paint_four(planes, row * width, width, out);
        for (int64_t channel = 0; channel < channels && channels != 4; channel++) {
            const uint8_t *restrict bytes = planes[channel] + row * width;
            for (int64_t i = 0; i < width; i++) out[i * channels + channel] = rlc_byte_value(bytes[i]);
        }
    }
}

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
                                                         .paint_bytes = paint_bytes,
                                                         .rectify = rectify,
                                                         .rectify_back = RLC_FOR_LEARNING(rectify_back),
                                                         .max_pool = max_pool,
                                                         .max_pool_back = RLC_FOR_LEARNING(max_pool_back)};
