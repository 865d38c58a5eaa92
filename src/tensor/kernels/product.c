#include "tensor/kernels/product.h"

#include "tensor/kernels/tile.h"

/* ---- Tiles ------------------------------------------------------------------------------------------------------- */

/* Computes `count` tiles, one below the other. */
RLC_INLINE void run_tiles(const rlc_product *p, int64_t row, int64_t column, int64_t count, int64_t rows,
                          int64_t vectors)
{
    for (; count > 0; count--, row += rows) {
        vec sums[TILE_SUMS];
        const float *a[TILE_ROWS];
        RLC_UNROLL
        for (int64_t i = 0; i < rows; i++) a[i] = p->a + (row + i) * p->a_row;
        tile_start(sums, rows, vectors, p->start ? p->start + row * p->start_stride + column : NULL, p->start_stride);
        tile_accumulate(sums, rows, vectors, a, p->a_depth, p->b + column, p->b_stride, p->depth);
        if (p->rectify) tile_rectify(sums, rows, vectors, p->slope);
        if (p->gate) tile_gate(sums, rows, vectors, p->gate + row * p->c_stride + column, p->c_stride, p->slope);
        tile_store(sums, rows, vectors, p->c + row * p->c_stride + column, p->c_stride, p->columns - column);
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
        run_tiles(p, row, column, count, rows, vectors);                                                   \
    }
#define NAME_TILE(rows, vectors) [(rows)-1][(vectors)-1] = tiles_##rows##x##vectors,

EACH_TILE(DEFINE_TILE)
static tile_function *const tiles[TILE_ROWS][TILE_VECTORS] = {EACH_TILE(NAME_TILE)};

static void multiply_plain(const rlc_product *p)
{
    int32_t column = 0;
    /* One row has few sums, so it takes more columns at a time to hide the latency of FMA. */
    for (; p->rows == 1 && p->columns - column > (TILE_WIDE_VECTORS - 1) * RLC_LANES;
         column += TILE_WIDE_VECTORS * RLC_LANES)
        run_tiles(p, 0, column, 1, 1, TILE_WIDE_VECTORS);

    const int32_t whole = p->rows / TILE_ROWS, rest = p->rows % TILE_ROWS;
    for (; column < p->columns; column += TILE_COLUMNS) {
        const int32_t last_vector = rlc_min(TILE_VECTORS - 1, (p->columns - column - 1) / RLC_LANES);
        if (whole) tiles[TILE_ROWS - 1][last_vector](p, 0, column, whole);
        if (rest) tiles[rest - 1][last_vector](p, p->rows - rest, column, 1);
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

/* Transposes B a panel at a time. The panel stays in the first-level cache while every row of A passes over it. */
static void multiply_by_panels(const rlc_product *p)
{
    enum { PANEL_FLOATS = 4096, PANEL_DEPTH = PANEL_FLOATS / TILE_COLUMNS };
    _Alignas(64) float panel[PANEL_FLOATS];
    for (int32_t column = 0; column < p->columns; column += TILE_COLUMNS) {
        rlc_product part = *p;
        part.columns = rlc_min(TILE_COLUMNS, p->columns - column);
        part.b = panel;
        part.b_stride = TILE_COLUMNS;
        part.c += column;
        if (part.start) part.start += column;
        for (int32_t k = 0; k < p->depth; k += PANEL_DEPTH) {
            part.depth = rlc_min(PANEL_DEPTH, p->depth - k);
            part.a = p->a + k;
            part.gate = p->gate && k + part.depth == p->depth ? p->gate + column : NULL;
            part.rectify = p->rectify && k + part.depth == p->depth;
            transpose(part.columns, part.depth, p->b + column * p->b_stride + k, p->b_stride, panel, TILE_COLUMNS);
            multiply_plain(&part);
            part.start = part.c;
            part.start_stride = part.c_stride;
        }
    }
}

/* A tile would leave most lanes idle on a few columns, so here the lanes run along the depth. */
static void multiply_by_dots(const rlc_product *p)
{
    const int32_t whole = p->depth & -RLC_LANES, rest = p->depth - whole;
    for (int32_t i = 0; i < p->rows; i++)
        for (int32_t j = 0; j < p->columns; j++) {
            const float *a = p->a + i * p->a_row, *b = p->b + j * p->b_stride;
            vec sums = vec_zero();
            for (int32_t k = 0; k < whole; k += RLC_LANES) sums = vec_fma(vec_load(a + k), vec_load(b + k), sums);
            if (rest) sums = vec_fma(vec_load_up_to(a + whole, rest), vec_load_up_to(b + whole, rest), sums);
            float sum = vec_sum(sums);
            if (p->start) sum += p->start[i * p->start_stride + j];
            if (p->rectify && sum < 0) sum = p->slope == 0 ? 0 : p->slope * sum;
            if (p->gate && !(p->gate[i * p->c_stride + j] > 0)) sum *= p->slope;
            p->c[i * p->c_stride + j] = sum;
        }
}

static void gemm(const rlc_product *p)
{
    if (!p->b_transposed)
        multiply_plain(p);
    else if (p->columns <= RLC_NARROW)
        multiply_by_dots(p);
    else
        multiply_by_panels(p);
}

const rlc_product_kernels RLC_IN_SET(rlc_product_kernels) = {.gemm = gemm, .transpose = transpose};
