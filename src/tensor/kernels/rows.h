/* Kernels that know where rows begin and end. None writes padding, or lets it reach a result. */
#ifndef RLC_TENSOR_KERNELS_ROWS_H
#define RLC_TENSOR_KERNELS_ROWS_H

#include "tensor/kernels/sets.h"

/* A matrix to read. RLC_LANES floats past the end of any row must be readable. */
typedef struct rlc_matrix {
    const float *values;
    int32_t rows, columns;
    int64_t stride;
} rlc_matrix;

/* Layer normalisation of the rows of x. Every array of x's shape has x's stride. */
typedef struct rlc_layer_norm {
    rlc_matrix x;
    const float *weight;
    float *means, *inverse_deviations; /* [rows]: written forward, read backward */
} rlc_layer_norm;

#define RLC_HALF_CROWD 8

/* Where `add` is set, results are added to `out` instead of overwriting it. */
typedef struct rlc_row_kernels {
    float (*sum)(const rlc_matrix *x);
    void (*sum_each_row)(const rlc_matrix *x, float *out, bool add);
    void (*sum_each_column)(const rlc_matrix *x, float *out, bool add);
    /* Fills `out` in the shape of `x`. A stride of 0 repeats one row; `repeat_column` repeats each row's first value.
     */
    void (*copy)(const rlc_matrix *x, bool repeat_column, float *out, int64_t out_stride, bool add);

    void (*layer_norm)(const rlc_layer_norm *norm, const float *bias, float eps, float *out);
    void (*layer_norm_back_to_x)(const rlc_layer_norm *norm, const float *gradient, float *out, bool add);
    void (*layer_norm_back_to_weight)(const rlc_layer_norm *norm, const float *gradient, float *out, bool add);

    /* Writes the highest of each column, the mean of each, and rows / (rows + RLC_HALF_CROWD); zeros for no rows. */
    void (*pool)(const rlc_matrix *x, float *pooled);
    /* `out` has x's stride. Of rows that tie for the highest, the first takes its gradient. */
    void (*pool_back)(const rlc_matrix *x, const float *pooled, const float *gradient, float *out, bool add);
} rlc_row_kernels;

RLC_DECLARE_IN_SETS(rlc_row_kernels, rlc_row_kernels);

#endif
