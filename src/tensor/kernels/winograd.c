#include "tensor/kernels/winograd.h"

#include "tensor/kernels/tile.h"

enum { SIDE = RLC_TILE_SIDE, LINE = (1 << SIDE) - 1 };

/* Walks through the tiles, and the vectors of each. With two loops, compilers work out every address for each tile. */
typedef struct place {
    int32_t tile, row, column; /* the last two are of its first cell */
    uint32_t inside;           /* a bit for each of its cells that is on the grid */
    int64_t vector;            /* in floats, as are the offsets of its first cell and point */
    int64_t cell, point;
} place;

/* A bit for each of SIDE cells from `first` on that is from 0 to `size` - 1. */
static uint32_t within(int32_t first, int32_t size)
{
    return (LINE << rlc_max(-first, 0)) & (LINE >> rlc_max(first + SIDE - size, 0));
}

RLC_INLINE place place_at(const rlc_tiles *t, int32_t tile, int32_t row, int32_t column)
{
    const uint32_t rows = within(row, t->height),
                   starts = (rows & 1) | (rows & 2) << 3 | (rows & 4) << 6 | (rows & 8) << 9;
    return (place){tile,
                   row,
                   column,
                   starts * within(column, t->width),
                   0,
                   row * t->row_step + column * t->column_step,
                   tile * t->tile_step};
}

RLC_INLINE place first_place(const rlc_tiles *t)
{
    return place_at(t, 0, t->first / t->across * t->step - t->top, t->first % t->across * t->step - t->left);
}

RLC_INLINE place next_place(const rlc_tiles *t, place at)
{
    at.vector += RLC_LANES, at.cell += RLC_LANES, at.point += RLC_LANES;
    if (at.vector < t->floats) return at;
    const bool wraps = at.column + t->left == (t->across - 1) * t->step;
    return place_at(t, at.tile + 1, at.row + (wraps ? t->step : 0), wraps ? -t->left : at.column + t->step);
}

RLC_INLINE bool is_inside(place at, int64_t i, int64_t j)
{
    return at.inside >> (i * SIDE + j) & 1;
}

RLC_INLINE int64_t cell_of(const rlc_tiles *t, place at, int64_t i, int64_t j)
{
    return at.cell + i * t->row_step + j * t->column_step;
}

RLC_INLINE int64_t point_of(const rlc_tiles *t, place at, int64_t i, int64_t j)
{
    return at.point + (i * SIDE + j) * t->point_step;
}

#define EACH(i, count) RLC_UNROLL for (int64_t i = 0; (i) < (count); (i)++)

/* Fetches `side` by `side` cells from `rows` further down, which can be in the next image or past all of them. */
RLC_INLINE void fetch_below(const rlc_tiles *t, place at, const float *cells, int64_t rows, int64_t side)
{
    EACH(i, side) {
        EACH(j, side)
            __builtin_prefetch((const void *)((uintptr_t)cells + sizeof(float) * cell_of(t, at, rows + i, j)), 0, 2);
    }
}

/* ---- In one dimension -------------------------------------------------------------------------------------------- */

RLC_INLINE vec input_at_point(const vec *d, int64_t point)
{
    switch (point) {
    case 0: return vec_sub(d[0], d[2]);
    case 1: return vec_add(d[1], d[2]);
    case 2: return vec_sub(d[2], d[1]);
    default: return vec_sub(d[3], d[1]);
    }
}

RLC_INLINE vec input_from_points(const vec *p, int64_t cell)
{
    switch (cell) {
    case 0: return p[0];
    case 1: return vec_sub(vec_sub(p[1], p[2]), p[3]);
    case 2: return vec_sub(vec_add(p[1], p[2]), p[0]);
    default: return p[3];
    }
}

/* The polynomial with the `side` coefficients in `g`. */
RLC_INLINE vec value_at_point(const vec *g, int64_t side, vec middle, int64_t point)
{
    if (point == 0 || point == SIDE - 1) return g[point ? side - 1 : 0];
    const vec even = side == 3 ? vec_add(g[0], g[2]) : g[0];
    return vec_mul(point == 1 ? vec_add(even, g[1]) : vec_sub(even, g[1]), middle);
}

RLC_INLINE vec value_from_points(const vec *p, int64_t side, vec middle, int64_t cell)
{
    const vec pair = cell == 1 ? vec_sub(p[1], p[2]) : vec_add(p[1], p[2]);
    if (cell == 0 || cell == side - 1) return vec_fma(pair, middle, p[cell ? SIDE - 1 : 0]);
    return vec_mul(pair, middle);
}

/* ---- Tiles. Each goes a row at a time, which loads more but keeps to the registers. ------------------------------ */

static void spread_inputs(const rlc_tiles *tiles, const float *cells, bool rectify, float *points)
{
    const rlc_tiles t = *tiles; /* a copy, which the stores cannot alias */
    const vec least = vec_set(rectify ? 0.0F : -INFINITY);
    for (place at = first_place(&t); at.tile < t.count; at = next_place(&t, at)) {
        fetch_below(&t, at, cells, 2 * t.step + 1, 3);
        EACH(i, SIDE) {
            vec row[SIDE], column[SIDE];
            EACH(j, SIDE) {
                EACH(k, SIDE)
                    column[k] =
                        is_inside(at, k, j) ? vec_max(least, vec_load(cells + cell_of(&t, at, k, j))) : vec_zero();
                row[j] = input_at_point(column, i);
            }
            EACH(j, SIDE) vec_store(points + point_of(&t, at, i, j), input_at_point(row, j));
        }
    }
}

static void collect_inputs(const rlc_tiles *tiles, const float *points, float *cells)
{
    const rlc_tiles t = *tiles;
    for (place at = first_place(&t); at.tile < t.count; at = next_place(&t, at)) {
        const int64_t old_rows = at.row > -t.top ? SIDE - t.step : 0;
        const int64_t old_columns = at.column > -t.left ? SIDE - t.step : 0;
        EACH(i, SIDE) {
            vec row[SIDE], column[SIDE];
            EACH(j, SIDE) {
                EACH(k, SIDE) column[k] = vec_load(points + point_of(&t, at, k, j));
                row[j] = input_from_points(column, i);
            }
            EACH(j, SIDE) {
                if (!is_inside(at, i, j)) continue;
                float *cell = cells + cell_of(&t, at, i, j);
                const vec value = input_from_points(row, j);
                const bool overlaps = (i < SIDE / 2 && i < old_rows) || (j < SIDE / 2 && j < old_columns);
                vec_store(cell, overlaps ? vec_add(vec_load(cell), value) : value);
            }
        }
    }
}

RLC_INLINE void spread_squares(const rlc_tiles *tiles, int64_t side, const float *cells, vec middle, float *points)
{
    const rlc_tiles t = *tiles;
    for (place at = first_place(&t); at.tile < t.count; at = next_place(&t, at)) {
        fetch_below(&t, at, cells, 2 * side, side);
        EACH(i, SIDE) {
            vec row[SIDE], column[SIDE];
            EACH(j, side) {
                EACH(k, side) column[k] = is_inside(at, k, j) ? vec_load(cells + cell_of(&t, at, k, j)) : vec_zero();
                row[j] = value_at_point(column, side, middle, i);
            }
            EACH(j, SIDE) vec_store(points + point_of(&t, at, i, j), value_at_point(row, side, middle, j));
        }
    }
}

static void spread(const rlc_tiles *tiles, const float *cells, float middle, float *points)
{
    if (tiles->step == 2)
        spread_squares(tiles, 2, cells, vec_set(middle), points);
    else
        spread_squares(tiles, 3, cells, vec_set(middle), points);
}

RLC_INLINE void collect_squares(const rlc_tiles *tiles, int64_t side, const float *points, vec middle,
                                const float *bias, const float *addend, float *cells)
{
    const rlc_tiles t = *tiles;
    for (place at = first_place(&t); at.tile < t.count; at = next_place(&t, at)) {
        fetch_below(&t, at, cells, 2 * side, side);
        if (addend) fetch_below(&t, at, addend, 2 * side, side);
        EACH(i, side) {
            vec row[SIDE], column[SIDE];
            EACH(j, SIDE) {
                EACH(k, SIDE) column[k] = vec_load(points + point_of(&t, at, k, j));
                row[j] = value_from_points(column, side, middle, i);
            }
            EACH(j, side) {
                if (!is_inside(at, i, j)) continue;
                const int64_t cell = cell_of(&t, at, i, j);
                vec value = value_from_points(row, side, middle, j);
                if (bias) value = vec_add(value, vec_load(bias + at.vector));
                vec_store(cells + cell, addend ? vec_add(value, vec_load(addend + cell)) : value);
            }
        }
    }
}

static void collect(const rlc_tiles *tiles, const float *points, float middle, const float *bias, const float *addend,
                    float *cells)
{
    if (tiles->step == 2)
        collect_squares(tiles, 2, points, vec_set(middle), bias, addend, cells);
    else
        collect_squares(tiles, 3, points, vec_set(middle), bias, addend, cells);
}

const rlc_winograd_kernels RLC_IN_SET(rlc_winograd_kernels) = {.spread_inputs = RLC_FOR_LEARNING(spread_inputs),
                                                               .collect_inputs = RLC_FOR_LEARNING(collect_inputs),
                                                               .spread = RLC_FOR_LEARNING(spread),
                                                               .collect = RLC_FOR_LEARNING(collect)};
