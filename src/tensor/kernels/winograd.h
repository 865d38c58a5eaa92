/* The transforms of Winograd's convolution (Lavin and Gray, 2016). Each takes a square tile of an image to 16 points,
 * or back, where a convolution is one multiplication for each point. In one dimension the points are 0, 1, -1 and
 * infinity. Inputs have tiles of 4 by 4. A weight of 3 by 3 gives outputs of 2 by 2, and the reverse. */
#ifndef RLC_TENSOR_KERNELS_WINOGRAD_H
#define RLC_TENSOR_KERNELS_WINOGRAD_H

#include "tensor/kernels/sets.h"

enum { RLC_TILE_SIDE = 4, RLC_POINTS = RLC_TILE_SIDE * RLC_TILE_SIDE };

/* Some of the tiles over a grid of cells. Cells outside the grid are read as zeros, and not written. */
typedef struct rlc_tiles {
    int32_t height, width, top, left; /* the first tile starts `top` and `left` cells outside */
    int32_t floats;                   /* in a cell, and in a point; whole vectors */
    int64_t row_step, column_step;    /* between cells */
    int32_t step, across;             /* cells from one tile to the next, and tiles in a row */
    int32_t first, count;
    int64_t point_step, tile_step; /* between points */
} rlc_tiles;

/* Each `collect` is the transpose of its `spread`, so one is the other's way back. */
typedef struct rlc_winograd_kernels {
    void (*spread_inputs)(const rlc_tiles *tiles, const float *cells, bool rectify, float *points);
    /* Adds where a tile overlaps an earlier one, and overwrites elsewhere. */
    void (*collect_inputs)(const rlc_tiles *tiles, const float *points, float *cells);
    /* Tiles of `step` by `step`. The points at 1 and -1 count `middle` times: a half for a weight, or else 1. */
    void (*spread)(const rlc_tiles *tiles, const float *cells, float middle, float *points);
    /* Then adds `bias`, which is one cell, and `addend`, which is laid out like `cells`. Either can be NULL. */
    void (*collect)(const rlc_tiles *tiles, const float *points, float middle, const float *bias, const float *addend,
                    float *cells);
} rlc_winograd_kernels;

RLC_DECLARE_IN_SETS(rlc_winograd_kernels, rlc_winograd_kernels);

#endif
