#include "tensor/kernels/product.h"

#include "tensor/kernels/tile.h"

enum {
    SHALLOW_DEPTH = 4,
    BLOCK_ROWS = 384,
    BLOCK_DEPTH = 128,
    PANEL_DEPTH = TILE_VECTORS > 2 ? 64 : BLOCK_DEPTH, /* at most 16 KiB of stack */
    FAR_STRIDE = 512,                                  /* past this, CPUs no longer prefetch the next row of B */
    SMALL_B = 1 << 15,  /* floats that are likely to be in the second-level cache from their last use */
    SMALL_C = 1 << 15,  /* a larger C under a small B is written in order of address, */
    STREAMED_ROWS = 24, /* this many rows at a time */
};

/* ---- Tiles ------------------------------------------------------------------------------------------------------- */

/* Brings memory into the second-level cache a little at a time. It can run past an array's end, so it holds a number.
 */
typedef struct fetcher {
    uintptr_t address;
    int64_t step; /* bytes for each step of a tile; 0 to fetch nothing */
} fetcher;

/* Computes `count` tiles, one below the other. `next` can be NULL.
 * Unrolling the loop over the depth gains nothing with AVX-512, and makes GCC spill the sums with AVX2. */
RLC_INLINE void run_tiles(const rlc_product *p, int64_t row, int64_t column, int64_t count, int64_t rows,
                          int64_t vectors, fetcher *next)
{
    for (; count > 0; count--, row += rows) {
        vec sums[TILE_SUMS];
        const float *a[TILE_ROWS], *b = p->b + column;
        float *c = p->c + row * p->c_stride + column;
        RLC_UNROLL
        for (int64_t i = 0; i < rows; i++) a[i] = p->a + (row + i) * p->a_row;
        tile_start(sums, rows, vectors, p->start ? p->start + row * p->start_stride + column : NULL, p->start_stride);
        if (next) {
            for (int64_t k = 0; k < p->depth; k++, next->address += next->step) {
                __builtin_prefetch((const void *)next->address, 0, 2);
                tile_step(sums, rows, vectors, a, k * p->a_depth, b + k * p->b_stride);
            }
        } else {
            tile_accumulate(sums, rows, vectors, a, p->a_depth, b, p->b_stride, p->depth);
        }
        if (p->rectify) tile_rectify(sums, rows, vectors, p->slope);
        if (p->gate) tile_gate(sums, rows, vectors, p->gate + row * p->c_stride + column, p->c_stride, p->slope);
        tile_store(sums, rows, vectors, c, p->c_stride, p->columns - column);
    }
}

typedef void tile_function(const rlc_product *p, int64_t row, int64_t column, int64_t count);

#if TILE_ROWS == 6
#define EACH_HEIGHT(X, vectors) X(1, vectors) X(2, vectors) X(3, vectors) X(4, vectors) X(5, vectors) X(6, vectors)
#else
#define EACH_HEIGHT(X, vectors) X(1, vectors) X(2, vectors) X(3, vectors)
#endif
#if TILE_VECTORS == 4
#define EACH_TILE(X) EACH_HEIGHT(X, 1) EACH_HEIGHT(X, 2) EACH_HEIGHT(X, 3) EACH_HEIGHT(X, 4)
#else
#define EACH_TILE(X) EACH_HEIGHT(X, 1)
#endif

#define DEFINE_TILE(rows, vectors)                                                                         \
    static void tiles_##rows##x##vectors(const rlc_product *p, int64_t row, int64_t column, int64_t count) \
    {                                                                                                      \
        run_tiles(p, row, column, count, rows, vectors, NULL);                                             \
    }
#define NAME_TILE(rows, vectors) [(rows)-1][(vectors)-1] = tiles_##rows##x##vectors,

EACH_TILE(DEFINE_TILE)
static tile_function *const tiles[TILE_ROWS][TILE_VECTORS] = {EACH_TILE(NAME_TILE)};

/* Computes up to TILE_COLUMNS columns, from `row` down. */
static inline void run_strip(const rlc_product *p, int32_t row, int32_t column)
{
    const int32_t whole = (p->rows - row) / TILE_ROWS, rest = p->rows % TILE_ROWS;
    const int32_t last_vector = rlc_min(TILE_VECTORS - 1, (p->columns - column - 1) / RLC_LANES);
    if (whole) tiles[TILE_ROWS - 1][last_vector](p, row, column, whole);
    if (rest) tiles[rest - 1][last_vector](p, p->rows - rest, column, 1);
}

static void multiply_plain(const rlc_product *p)
{
    int32_t column = 0;
    /* One row has few sums, so it takes more columns at a time to hide the latency of FMA. */
    for (; p->rows == 1 && p->columns - column > (TILE_WIDE_VECTORS - 1) * RLC_LANES;
         column += TILE_WIDE_VECTORS * RLC_LANES)
        run_tiles(p, 0, column, 1, 1, TILE_WIDE_VECTORS, NULL);

    for (; TILE_VECTORS == 1 && p->rows == 2 && p->columns - column > (TILE_ROWS / 3 - 1) * RLC_LANES;
         column += TILE_ROWS / 3 * RLC_LANES)
        run_tiles(p, 0, column, 1, 2, TILE_ROWS / 3, NULL);

    for (; column < p->columns; column += TILE_COLUMNS) run_strip(p, 0, column);
}

/* For a product of at most TILE_COLUMNS columns. Only full tiles fetch. */
static fetcher multiply_and_fetch(const rlc_product *p, fetcher next)
{
    const int32_t count = next.step && p->columns > TILE_COLUMNS - RLC_LANES ? p->rows / TILE_ROWS : 0;
    run_tiles(p, 0, 0, count, TILE_ROWS, TILE_VECTORS, &next);
    run_strip(p, count * TILE_ROWS, 0);
    return next;
}

/* A first layer, or the way back from a head, is so shallow that B stays in registers while the rows pass. */
RLC_INLINE void run_shallow(const rlc_product *product, int64_t depth, bool gated)
{
    static const float zeros[RLC_LANES];
    const rlc_product p = *product; /* a copy, which the stores cannot alias */
    for (int64_t column = 0; column < p.columns; column += RLC_LANES) {
        vec b[SHALLOW_DEPTH];
        RLC_UNROLL
        for (int64_t k = 0; k < depth; k++) b[k] = vec_load(p.b + k * p.b_stride + column);
        const vec least = vec_set(p.rectify ? 0.0F : -INFINITY);
        const float *a = p.a, *start = p.start ? p.start + column : zeros;
        const int64_t start_stride = p.start ? p.start_stride : 0;
        for (int64_t i = 0, at = column; i < p.rows; i++, at += p.c_stride, a += p.a_row, start += start_stride) {
            vec sum = vec_load(start);
            RLC_UNROLL
            for (int64_t k = 0; k < depth; k++) sum = vec_fma(vec_set(a[k * p.a_depth]), b[k], sum);
            vec_store(p.c + at, gated ? vec_leak(sum, vec_load(p.gate + at), vec_set(p.slope)) : vec_max(least, sum));
        }
    }
}

static bool multiply_shallow(const rlc_product *p)
{
    if (p->b_transposed || p->columns % RLC_LANES || (p->rectify && (p->slope != 0 || p->gate)) ||
        p->rows * p->c_stride > SMALL_C)
        return false;
    switch (p->gate ? -p->depth : p->depth) {
    case -2: run_shallow(p, 2, true); return true;
    case -1: run_shallow(p, 1, true); return true;
    case 1: run_shallow(p, 1, false); return true;
    case 2: run_shallow(p, 2, false); return true;
    case 3: run_shallow(p, 3, false); return true;
    case SHALLOW_DEPTH: run_shallow(p, SHALLOW_DEPTH, false); return true;
    default: return false;
    }
}

/* ---- A transposed B ---------------------------------------------------------------------------------------------- */

static void transpose_square(const float *from, int64_t from_stride, float *to, int64_t to_stride)
{
    vec_transpose(from, from_stride, to, to_stride);
}

static void transpose_edge(int32_t rows, int32_t columns, const float *from, int64_t from_stride, float *to,
                           int64_t to_stride)
{
    _Alignas(64) float square[RLC_LANES][RLC_LANES], flipped[RLC_LANES][RLC_LANES];
    for (int32_t i = 0; i < RLC_LANES; i++)
        vec_store(square[i], i < rows ? vec_load(from + i * from_stride) : vec_zero());
    transpose_square(square[0], RLC_LANES, flipped[0], RLC_LANES);
    for (int32_t j = 0; j < columns; j++) vec_store_up_to(to + j * to_stride, vec_load(flipped[j]), rows);
}

static void transpose(int32_t rows, int32_t columns, const float *from, int64_t from_stride, float *to,
                      int64_t to_stride)
{
    for (int32_t i = 0; i < rows; i += RLC_LANES)
        for (int32_t j = 0; j < columns; j += RLC_LANES) {
            const float *source = from + i * from_stride + j;
            float *target = to + j * to_stride + i;
            if (rows - i >= RLC_LANES && columns - j >= RLC_LANES)
                transpose_square(source, from_stride, target, to_stride);
            else
                transpose_edge(rlc_min(rows - i, RLC_LANES), rlc_min(columns - j, RLC_LANES), source, from_stride,
                               target, to_stride);
        }
}

/* ---- Blocks ------------------------------------------------------------------------------------------------------ */

/* Copies B to where it stays in the first-level cache while every row of A passes over it. */
static void pack_panel(rlc_product *p, float *panel)
{
    if (p->b_transposed)
        transpose(p->columns, p->depth, p->b, p->b_stride, panel, TILE_COLUMNS);
    else
        for (int64_t i = 0; i < p->depth; i++)
            for (int64_t j = 0; j < p->columns; j += RLC_LANES)
                vec_store(panel + i * TILE_COLUMNS + j, vec_load(p->b + i * p->b_stride + j));
    p->b = panel;
    p->b_stride = TILE_COLUMNS;
}

/* Multiplies by a band of B's rows in memory, a panel at a time, and meanwhile fetches the band after it. */
static void multiply_band(const rlc_product *band, bool fetches)
{
    _Alignas(64) float panel[PANEL_DEPTH * TILE_COLUMNS];
    const int64_t bytes = (band->b_transposed ? band->columns : band->depth) * band->b_stride * (int64_t)sizeof(float);
    const int64_t steps = (int64_t)(band->rows / TILE_ROWS) * (band->columns / TILE_COLUMNS) * band->depth;
    fetcher next = {(uintptr_t)band->b + bytes, fetches && steps ? bytes / steps + 1 : 0};
    if (next.step > 64) next.step = 64;

    const bool packs = band->b_transposed || (band->b_stride > FAR_STRIDE && band->rows > STREAMED_ROWS);
    const int32_t depth = packs ? PANEL_DEPTH : band->depth;
    for (int32_t column = 0; column < band->columns; column += TILE_COLUMNS)
        for (int32_t k = 0; k < band->depth; k += depth) {
            rlc_product part = rlc_product_part(band, 0, band->rows, column, TILE_COLUMNS, k, depth);
            if (packs) pack_panel(&part, panel);
            next = multiply_and_fetch(&part, next);
        }
}

/* Takes A a block at a time, so that it stays in the second-level cache while B passes under it. */
static void multiply_by_blocks(const rlc_product *p)
{
    const bool cached = (int64_t)p->depth * p->columns < SMALL_B;
    int32_t rows = BLOCK_ROWS, columns = p->columns, depth = BLOCK_DEPTH;
    if (p->b_transposed) {
        columns = TILE_COLUMNS;
        depth *= 4;
    } else if (!cached) {
        depth /= 2; /* nothing fetches the first band, so keep it short */
    } else if (p->depth <= BLOCK_DEPTH) {
        rows = STREAMED_ROWS;
    }
    for (int32_t row = 0; row < p->rows; row += rows)
        for (int32_t k = 0; k < p->depth; k += depth)
            for (int32_t column = 0; column < p->columns; column += columns) {
                const rlc_product band = rlc_product_part(p, row, rows, column, columns, k, depth);
                multiply_band(&band,
                              !cached && (p->b_transposed ? column + columns < p->columns : k + depth < p->depth));
            }
}

/* ---- A few columns ----------------------------------------------------------------------------------------------- */

/* A tile would leave most lanes idle on a few columns, so here the lanes run along the depth. */
RLC_INLINE void run_dots(const rlc_product *p, int64_t row, int64_t rows, int64_t column)
{
    const float *a = p->a + row * p->a_row, *b = p->b + column * p->b_stride;
    vec sums[4] = {vec_zero(), vec_zero(), vec_zero(), vec_zero()};
    int64_t k = 0;
    for (; k + RLC_LANES <= p->depth; k += RLC_LANES) {
        RLC_UNROLL
        for (int64_t i = 0; i < rows; i++) sums[i] = vec_fma(vec_load(a + i * p->a_row + k), vec_load(b + k), sums[i]);
    }
    if (k < p->depth) {
        const int32_t rest = p->depth % RLC_LANES;
        RLC_UNROLL
        for (int64_t i = 0; i < rows; i++)
            sums[i] = vec_fma(vec_keep_first(vec_load(a + i * p->a_row + k), rest),
                              vec_keep_first(vec_load(b + k), rest), sums[i]);
    }
    float totals[4];
    if (rows == 1)
        totals[0] = vec_sum(sums[0]);
    else
        vec_sum_four(sums, totals);
    RLC_UNROLL
    for (int64_t i = 0; i < rows; i++)
        p->c[(row + i) * p->c_stride + column] =
            p->start ? totals[i] + p->start[(row + i) * p->start_stride + column] : totals[i];
}

static void multiply_by_dots(const rlc_product *product)
{
    rlc_product p = *product;
    int64_t row = 0;
    for (; row + 4 <= p.rows; row += 4)
        for (int64_t column = 0; column < p.columns; column++) run_dots(&p, row, 4, column);
    for (; row < p.rows; row++)
        for (int64_t column = 0; column < p.columns; column++) run_dots(&p, row, 1, column);
    if (!p.rectify && !p.gate) return;
    /* A product of no depth does the rest. */
    rlc_product finish = *product;
    finish.depth = 0;
    finish.start = p.c;
    finish.start_stride = p.c_stride;
    multiply_plain(&finish);
}

static void gemm(const rlc_product *p)
{
    if (RLC_HAS_SHORTCUTS && multiply_shallow(p)) return;
    if (p->b_transposed && p->columns <= RLC_NARROW)
        multiply_by_dots(p);
    else if (p->b_transposed ||
             (p->rows > TILE_ROWS && p->depth > 0 &&
              (p->rows * p->c_stride > SMALL_C || p->depth > BLOCK_DEPTH || p->b_stride > FAR_STRIDE)))
        multiply_by_blocks(p);
    else
        multiply_plain(p);
}

const rlc_product_kernels RLC_IN_SET(rlc_product_kernels) = {.gemm = gemm, .transpose = transpose};
