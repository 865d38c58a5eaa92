/* A word of bits says which of up to 64 rows of B a tile adds up. A tile is one row, which skips all its zeros but has
 * to load a value for each FMA, or a group of rows, which runs at full speed but skips only the zeros that they share.
 */
#include "tensor/kernels/sparse.h"

#include "tensor/kernels/tile.h"

#include <string.h>

enum {
    VECTORS = TILE_WIDE_VECTORS < 4 ? TILE_WIDE_VECTORS : 4,
    STRIP = VECTORS * RLC_LANES, /* so that a word's rows of B fit the first-level cache */
    GROUP = 3,
    GROUP_VECTORS = TILE_SUMS / GROUP < VECTORS ? TILE_SUMS / GROUP : VECTORS,
    BLOCK_ROWS = 128,
    STREAMED_ROWS = 32, /* at a time, where C is too large for the caches */
    LARGE = 1 << 16,    /* floats */
};

/* ---- Finding the zeros ------------------------------------------------------------------------------------------- */

/* A word for each of RLC_LANES columns, with a bit for each of up to WORD_BITS rows that is not zero there. */
static void find_non_zeros_down(const float *x, int64_t stride, int32_t rows, uint64_t *words)
{
    uint32_t halves[2][RLC_LANES];
    for (int32_t half = 0; half < 2; half++) {
        vec found = vec_zero();
        uint32_t bit = 1;
        for (int32_t row = 32 * half; row < rlc_min(rows, 32 * half + 32); row++, bit <<= 1) {
            float pattern;
            memcpy(&pattern, &bit, sizeof bit);
            found = vec_xor(
                found, vec_select(vec_equal(vec_load(x + row * stride), vec_zero()), vec_zero(), vec_set(pattern)));
        }
        float lanes[RLC_LANES];
        vec_store(lanes, found);
        memcpy(halves[half], lanes, sizeof lanes);
    }
    for (int32_t j = 0; j < RLC_LANES; j++) words[j] = halves[0][j] | (uint64_t)halves[1][j] << 32;
}

/* Shares of a matrix's values that are not zero. */
typedef struct density {
    float alone;
    float in_group;   /* in their own row or a neighbour's, unless that is all zeros */
    float in_columns; /* anywhere in their column */
} density;

/* From a few runs of up to WORD_BITS values. `starts` can be NULL, or gives each row's offset. */
static density sample_density(rlc_matrix x, const int32_t *starts)
{
    enum { SAMPLES = 3 };
    const int32_t run = rlc_min(x.columns, WORD_BITS), group = rlc_min(x.rows, GROUP);
    const float *middle = x.values + (x.columns - run) / 2;
    int32_t alone = 0, in_group = 0;
    uint64_t in_columns = 0;
    for (int64_t i = 0; i < SAMPLES; i++) {
        uint64_t any = 0;
        int32_t rows = 0;
        for (int64_t row = (x.rows - group) * (i + 1) / (SAMPLES + 1), end = row + group; row < end; row++) {
            const uint64_t word = find_non_zeros(middle + (starts ? starts[row] : row * x.stride), run);
            alone += __builtin_popcountll(word);
            rows += word != 0;
            any |= word;
        }
        in_group += rows * __builtin_popcountll(any);
        in_columns |= any;
    }
    const float share = 1 / (float)(SAMPLES * group * run);
    return (density){(float)alone * share, (float)in_group * share,
                     (float)__builtin_popcountll(in_columns) / (float)run};
}

/* How to skip zeros, and the time that it takes as a share of the dense product's. */
typedef struct plan {
    bool grouped;
    float cost;
} plan;

static plan cheaper_of(float alone, float grouped)
{
    return grouped < SPARSE_ROW_COST * alone ? (plan){true, grouped} : (plan){false, SPARSE_ROW_COST * alone};
}

/* Where part `index` starts, of the fewest equal ones that have at most `most`. */
static int32_t even_start(int32_t total, int32_t most, int32_t index)
{
    return (int32_t)((int64_t)total * index / ((total + most - 1) / most));
}

/* ---- Blocks ------------------------------------------------------------------------------------------------------ */

/* Memory to bring into the second-level cache, a few lines with each row. It can run past an array's end. */
typedef struct fetcher {
    uintptr_t address;
    int64_t lines;
} fetcher;

/* Up to BLOCK_ROWS rows of a product, over one word of depth. The three arrays are as in rlc_patch_product, or NULL. */
typedef struct block {
    rlc_product p;
    const int32_t *a_rows, *c_rows;
    const float *addend;
    bool grouped;
    fetcher *ahead;
} block;

RLC_INLINE const float *row_of_a(const block *s, int64_t row)
{
    return s->p.a + (s->a_rows ? s->a_rows[row] : row * s->p.a_row);
}

RLC_INLINE void finish_row(const block *s, vec *sums, int64_t vectors, int64_t row, int64_t column)
{
    const int64_t at = (s->c_rows ? s->c_rows[row] : row * s->p.c_stride) + column;
    if (s->addend) tile_add(sums, 1, vectors, s->addend + at, 0);
    if (s->p.rectify) tile_rectify(sums, 1, vectors, s->p.slope);
    if (s->p.gate) tile_gate(sums, 1, vectors, s->p.gate + at, 0, s->p.slope);
    tile_store(sums, 1, vectors, s->p.c + at, 0, s->p.columns - column);
}

/* The listed rows of one strip. Columns go from right to left, as the dense kernel adds rows that overlap. */
RLC_INLINE void run_tiles(const block *strip, const uint64_t *words, const uint8_t *rows, int64_t count, int64_t height,
                          int64_t vectors)
{
    const block s = *strip; /* a copy, which the stores cannot alias */
    for (const uint8_t *end = rows + count; rows < end; rows += height) {
        for (int64_t line = 0; line < height * s.ahead->lines; line++, s.ahead->address += RLC_ALIGNMENT)
            __builtin_prefetch((const void *)s.ahead->address, 0, 2);
        const float *a[GROUP];
        uint64_t word = 0;
        RLC_UNROLL
        for (int64_t i = 0; i < height; i++) {
            a[i] = row_of_a(&s, rows[i]);
            word |= words[rows[i]];
        }
        for (int64_t column = STRIP - vectors * RLC_LANES; column >= 0; column -= vectors * RLC_LANES) {
            vec sums[GROUP * VECTORS];
            RLC_UNROLL
            for (int64_t i = 0; i < height; i++)
                tile_start(sums + i * vectors, 1, vectors,
                           s.p.start ? s.p.start + rows[i] * s.p.start_stride + column : NULL, 0);
            tile_accumulate_some(sums, height, vectors, word, a, s.p.a_depth, s.p.b + column, s.p.b_stride);
            RLC_UNROLL
            for (int64_t i = 0; i < height; i++) finish_row(&s, sums + i * vectors, vectors, rows[i], column);
        }
    }
}

static void run_groups(const block *strip, const uint64_t *words, const uint8_t *rows, int64_t count)
{
    run_tiles(strip, words, rows, count, GROUP, GROUP_VECTORS);
}

static void run_rows(const block *strip, const uint64_t *words, const uint8_t *rows, int64_t count)
{
    run_tiles(strip, words, rows, count, 1, VECTORS);
}

static void find_words(const block *s, uint64_t *words)
{
    if (s->p.a_depth == 1)
        for (int64_t i = 0; i < s->p.rows; i++) words[i] = find_non_zeros(row_of_a(s, i), s->p.depth);
    else
        for (int64_t i = 0; i < s->p.rows; i += RLC_LANES)
            find_non_zeros_down(s->p.a + i, s->p.a_depth, s->p.depth, words + i);
}

/* Puts the rows of zeros last, and returns how many others there are. */
static int32_t list_rows(const uint64_t *words, int32_t count, uint8_t *rows)
{
    int32_t found = 0;
    for (int32_t i = 0; i < count; i++) {
        rows[found] = rows[count - 1 - (i - found)] = (uint8_t)i;
        found += words[i] != 0;
    }
    return found;
}

static void run_block(const block *whole)
{
    _Alignas(64) float panel[WORD_BITS * STRIP];
    uint64_t words[BLOCK_ROWS];
    uint8_t rows[BLOCK_ROWS];
    const rlc_product *p = &whole->p;
    find_words(whole, words);
    const int32_t found = list_rows(words, p->rows, rows), grouped = whole->grouped ? found / GROUP * GROUP : 0;
    for (int32_t column = (p->columns - 1) / STRIP * STRIP; column >= 0; column -= STRIP) {
        block strip = *whole;
        strip.p = rlc_product_part(p, 0, p->rows, column, STRIP, 0, p->depth);
        if (strip.addend) strip.addend += column;
        if (p->b_transposed) {
            RLC_IN_SET(rlc_product_kernels).transpose(strip.p.columns, p->depth, strip.p.b, p->b_stride, panel, STRIP);
            strip.p.b = panel;
            strip.p.b_stride = STRIP;
        }
        if (grouped) run_groups(&strip, words, rows, grouped);
        run_rows(&strip, words, rows + grouped, p->rows - grouped);
    }
}

/* ---- Plain products ---------------------------------------------------------------------------------------------- */

/* Spreads the fetching of `floats` over `blocks` blocks of this size. */
static fetcher fetch_during(const rlc_product *p, int64_t blocks, const float *next, int64_t floats)
{
    const int64_t lines = floats / RLC_LANES / (blocks * p->rows * ((p->columns + STRIP - 1) / STRIP)) + 1;
    return (fetcher){(uintptr_t)next, lines < 16 ? lines : 16};
}

/* Takes a large B or C in order of address, and fetches what comes next. */
static void multiply_by_blocks(const rlc_product *p, bool grouped)
{
    const bool large_b = (int64_t)p->depth * p->columns > LARGE;
    const bool large_c = p->rows * p->c_stride > LARGE && !large_b && !p->b_transposed;
    const int32_t rows = large_c ? STREAMED_ROWS : BLOCK_ROWS,
                  columns = large_b && p->b_transposed ? STRIP : p->columns;
    const int32_t words = (p->depth + WORD_BITS - 1) / WORD_BITS;
    for (int32_t row = 0; row < p->rows; row += rows)
        for (int32_t column = 0; column < p->columns; column += columns) {
            const rlc_product band = rlc_product_part(p, row, rows, column, columns, 0, p->depth);
            fetcher ahead = {0};
            if (large_c) ahead = fetch_during(&band, words, band.c + rows * p->c_stride, rows * p->c_stride);
            if (large_b && p->b_transposed)
                ahead = fetch_during(&band, words, band.b + STRIP * p->b_stride, STRIP * p->b_stride);
            for (int32_t i = 0, k = 0, end; k < p->depth; k = end) {
                end = even_start(p->depth, WORD_BITS, ++i);
                const block s = {rlc_product_part(&band, 0, rows, 0, columns, k, end - k), .grouped = grouped, &ahead};
                if (large_b && !p->b_transposed)
                    ahead = fetch_during(&s.p, 1, s.p.b + s.p.depth * p->b_stride, s.p.depth * p->b_stride);
                run_block(&s);
            }
        }
}

/* C' = B' A', a square at a time, for a transposed A and the zeros of B. */
static void multiply_swapped(const rlc_product *p, bool grouped)
{
    _Alignas(64) float square[STRIP * STRIP];
    for (int32_t row = 0; row < p->rows; row += STRIP)
        for (int32_t column = 0; column < p->columns; column += STRIP) {
            const rlc_product part = rlc_product_part(p, row, STRIP, column, STRIP, 0, p->depth);
            if (part.start)
                RLC_IN_SET(rlc_product_kernels)
                    .transpose(part.rows, part.columns, part.start, p->start_stride, square, STRIP);
            multiply_by_blocks(&(rlc_product){part.columns, part.rows, p->depth, part.b, 1, p->b_stride, part.a,
                                              p->a_depth, .start = part.start ? square : NULL, STRIP, square, STRIP},
                               grouped);
            RLC_IN_SET(rlc_product_kernels).transpose(part.columns, part.rows, square, STRIP, part.c, p->c_stride);
        }
}

/* Whole strips, but for the end of the last vector. */
static int32_t in_strips(int32_t columns)
{
    return rlc_min(columns, (columns + RLC_LANES - 1) / STRIP * STRIP);
}

static plan plan_by_rows(rlc_matrix x, const int32_t *starts)
{
    const density found = sample_density(x, starts);
    return cheaper_of(found.alone, found.in_group);
}

/* For the side of a product whose columns, in memory, are the result's rows. */
static plan plan_by_columns(rlc_matrix x)
{
    const density found = sample_density(x, NULL);
    return cheaper_of(found.alone, found.in_columns);
}

/* A weight's gradient can skip the zeros of the layer's input, or those of its output, where many units are dead. */
static int32_t multiply_transposed(const rlc_product *p, const rlc_product *strips)
{
    const bool can_swap = in_strips(p->rows) == p->rows && !p->rectify && !p->gate;
    if (can_swap && p->sparse == RLC_SPARSE_B) {
        multiply_swapped(p, false);
        return p->columns;
    }
    const plan by_a = plan_by_columns((rlc_matrix){p->a, p->depth, p->rows, p->a_depth});
    if (can_swap) {
        plan by_b = plan_by_columns((rlc_matrix){p->b, p->depth, p->columns, p->b_stride});
        by_b.cost += (p->start ? 8.0F : 4.0F) / (float)p->depth; /* for transposing */
        if (by_b.cost < by_a.cost && by_b.cost < SPARSE_MOST_COST) {
            multiply_swapped(p, by_b.grouped);
            return p->columns;
        }
    }
    if (by_a.cost > SPARSE_MOST_COST) return 0;
    multiply_by_blocks(strips, by_a.grouped);
    return strips->columns;
}

/* Returns how many columns it did: none unless it gains, and never a narrow remainder. */
static int32_t try_product(const rlc_product *p)
{
    const int32_t columns = in_strips(p->columns);
    if (!columns || p->depth < RLC_LANES || (p->a_depth != 1 && (p->a_row != 1 || p->rows < RLC_LANES))) return 0;
    /* By itself, such a remainder would be summed in another order. */
    if (p->b_transposed && columns < p->columns && p->columns - columns <= RLC_NARROW) return 0;
    const rlc_product strips = rlc_product_part(p, 0, p->rows, 0, columns, 0, p->depth);
    if (p->a_depth != 1) return multiply_transposed(p, &strips);
    const plan chosen =
        p->sparse == RLC_SPARSE_A ? (plan){0} : plan_by_rows((rlc_matrix){p->a, p->rows, p->depth, p->a_row}, NULL);
    if (chosen.cost > SPARSE_MOST_COST) return 0;
    multiply_by_blocks(&strips, chosen.grouped);
    return columns;
}

static void gemm(const rlc_product *p)
{
    const int32_t done = RLC_HAS_SHORTCUTS ? try_product(p) : 0;
    if (done == 0) RLC_IN_SET(rlc_product_kernels).gemm(p);
    if (done == 0 || done == p->columns) return;
    const rlc_product rest = rlc_product_part(p, 0, p->rows, done, p->columns, 0, p->depth);
    RLC_IN_SET(rlc_product_kernels).gemm(&rest);
}

/* ---- Products of patches ----------------------------------------------------------------------------------------- */

static block patch_block(const rlc_patch_product *p, int32_t row, int32_t run, int32_t k, int32_t depth)
{
    const int64_t at = p->c_rows ? 0 : row * p->c_stride;
    block s = {.p = {rlc_min(BLOCK_ROWS, p->rows - row), p->columns, depth, p->a + run * p->a_run + k, 0, 1,
                     p->b + ((int64_t)run * p->depth + k) * p->b_stride, p->b_stride, .c = p->c + at, p->c_stride},
               .a_rows = p->a_rows + row};
    s.p.start = run || k ? s.p.c : p->start ? p->start + row * p->start_stride : NULL;
    s.p.start_stride = run || k ? p->c_stride : p->start_stride;
    if (p->addend && run == p->runs - 1 && k + depth == p->depth) s.addend = p->addend + at;
    if (p->c_rows) s.c_rows = p->c_rows + row, s.addend = p->c;
    return s;
}

static bool try_patches(const rlc_patch_product *p)
{
    /* Rows that overlap have nowhere to keep a sum between two words. */
    if (p->columns % STRIP || p->a_depth != 1 || p->depth < 2 * RLC_LANES ||
        (p->c_rows && (p->depth > WORD_BITS || p->runs > 1)))
        return false;
    const plan chosen = plan_by_rows((rlc_matrix){p->a + p->runs / 2 * p->a_run, p->rows, p->depth, 0}, p->a_rows);
    if (chosen.cost > SPARSE_MOST_COST) return false;
    for (int32_t row = 0; row < p->rows; row += BLOCK_ROWS)
        for (int32_t run = 0; run < p->runs; run++)
            for (int32_t i = 0, k = 0, end; k < p->depth; k = end) {
                end = even_start(p->depth, WORD_BITS, ++i);
                block s = patch_block(p, row, run, k, end - k);
                s.grouped = chosen.grouped;
                s.ahead = &(fetcher){0};
                run_block(&s);
            }
    return true;
}

static void multiply_patches(const rlc_patch_product *p)
{
    if (!RLC_HAS_SHORTCUTS || !try_patches(p)) RLC_IN_SET(rlc_image_kernels).multiply_patches(p);
}

/* ---- Correlation ------------------------------------------------------------------------------------------------- */

enum { WORDS = 2 }; /* of positions at a time */

static int32_t vectors_in_line(const rlc_correlation *c)
{
    return (c->line + RLC_LANES - 1) / RLC_LANES;
}

static bool suits(const rlc_correlation *c)
{
    const int64_t padded = rlc_round_up((int64_t)c->lines * vectors_in_line(c), VECTORS) * RLC_LANES;
    return c->gradient.rows >= 2 * RLC_LANES &&
           SPARSE_ROW_COST * sample_density(c->gradient, NULL).alone * (float)padded <
               SPARSE_MOST_COST * (float)c->lines * (float)c->line;
}

/* One strip of taps, from vector `first` of the window on, for up to RLC_LANES filters. */
static void correlate_strip(const rlc_correlation *correlation, const uint64_t *words, int32_t first)
{
    const rlc_correlation c = *correlation;
    const int32_t in_line = vectors_in_line(&c), stride = rlc_correlation_stride(c.lines, c.line);
    const float *taps[VECTORS];
    for (int32_t j = 0; j < VECTORS; j++) {
        const int32_t vector = rlc_min(first + j, c.lines * in_line - 1);
        taps[j] = c.canvas + (int64_t)(vector / in_line) * c.pitch + (int64_t)(vector % in_line) * RLC_LANES;
    }
    float *out = c.out + (int64_t)first * RLC_LANES;
    for (int32_t filter = 0; filter < c.gradient.columns; filter++, out += stride) {
        vec sums[VECTORS];
        tile_start(sums, 1, VECTORS, c.add ? out : NULL, 0);
        for (int64_t word = 0; word < WORDS; word++) {
            const float *gradient = c.gradient.values + word * WORD_BITS * c.gradient.stride + filter;
            const int32_t *corners = c.corners + word * WORD_BITS;
            for (uint64_t left = words[word * RLC_LANES + filter]; left; left &= left - 1) {
                const uint32_t position = (uint32_t)__builtin_ctzll(left);
                const vec factor = vec_set(gradient[position * c.gradient.stride]);
                RLC_UNROLL
                for (int64_t j = 0; j < VECTORS; j++)
                    sums[j] = vec_fma(factor, vec_load(taps[j] + corners[position]), sums[j]);
            }
        }
        tile_store(sums, 1, VECTORS, out, 0, STRIP);
    }
}

static void correlate(const rlc_correlation *whole)
{
    const rlc_matrix all = whole->gradient;
    for (int32_t i = 0, first = 0, end; first < all.rows; first = end) {
        end = even_start(all.rows, WORDS * WORD_BITS, ++i);
        for (int32_t filter = 0; filter < all.columns; filter += RLC_LANES) {
            rlc_correlation c = *whole;
            c.gradient = (rlc_matrix){all.values + first * all.stride + filter, end - first,
                                      rlc_min(all.columns - filter, RLC_LANES), all.stride};
            c.corners += first;
            c.out += (int64_t)filter * rlc_correlation_stride(c.lines, c.line);
            c.add |= first > 0;
            uint64_t words[WORDS * RLC_LANES] = {0};
            for (int32_t word = 0; word * WORD_BITS < end - first; word++)
                find_non_zeros_down(c.gradient.values + (int64_t)word * WORD_BITS * all.stride, all.stride,
                                    end - first - word * WORD_BITS, words + (int64_t)word * RLC_LANES);
            for (int32_t vector = 0; vector < c.lines * vectors_in_line(&c); vector += VECTORS)
                correlate_strip(&c, words, vector);
        }
    }
}

const rlc_sparse_kernels RLC_IN_SET(rlc_sparse_kernels) = {.gemm = gemm,
                                                           .multiply_patches = multiply_patches,
                                                           .suits = RLC_FOR_LEARNING(suits),
                                                           .correlate = RLC_FOR_LEARNING(correlate)};
