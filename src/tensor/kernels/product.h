/* Matrix products. */
#ifndef RLC_TENSOR_KERNELS_PRODUCT_H
#define RLC_TENSOR_KERNELS_PRODUCT_H

#include "tensor/kernels/sets.h"

/* The side of a product that is known to be nearly all zeros. */
typedef enum rlc_sparse_side { RLC_SPARSE_UNKNOWN, RLC_SPARSE_A, RLC_SPARSE_B } rlc_sparse_side;

/* C = rectify(start + A B), where A is [rows, depth] and B is [depth, columns].
 *
 * Whole vectors are read from the rows of every matrix, but what lies past a row's end never reaches the result, and
 * nothing is written there. A row of C depends only on the same row of A and of `start`. */
typedef struct rlc_product {
    int32_t rows, columns, depth;
    const float *a; /* A[i][k] is a[i * a_row + k * a_depth] */
    int64_t a_row, a_depth;
    const float *b; /* B[k][j] is b[k * b_stride + j] or, if `b_transposed`, b[j * b_stride + k] */
    int64_t b_stride;
    const float *start; /* NULL for zeros, a bias with a stride of 0, or C itself to add to it */
    int64_t start_stride;
    float *c;
    int64_t c_stride;
    const float *gate; /* NULL, or laid out like C: where it is not positive, the result is multiplied by `slope` */
    bool b_transposed; /* needs an `a_depth` of 1 */
    bool rectify;      /* multiplies negative results by `slope` */
    float slope;
    rlc_sparse_side sparse; /* only a hint */
} rlc_product;

/* Up to `rows`, `columns` and `depth` of a product, from the given place. Each part of the depth starts from what the
 * one before it stored, so an output is still one chain. */
static inline rlc_product rlc_product_part(const rlc_product *p, int32_t row, int32_t rows, int32_t column,
                                           int32_t columns, int32_t k, int32_t depth)
{
    rlc_product part = *p;
    part.rows = rlc_min(rows, p->rows - row);
    part.columns = rlc_min(columns, p->columns - column);
    part.depth = rlc_min(depth, p->depth - k);
    part.a += row * p->a_row + k * p->a_depth;
    part.b += p->b_transposed ? column * p->b_stride + k : k * p->b_stride + column;
    part.c += row * p->c_stride + column;
    if (part.gate) part.gate += row * p->c_stride + column;
    if (part.start) part.start += row * p->start_stride + column;
    if (k > 0) {
        part.start = part.c;
        part.start_stride = part.c_stride;
    }
    if (k + part.depth < p->depth) {
        part.rectify = false;
        part.gate = NULL;
    }
    return part;
}

typedef struct rlc_product_kernels {
    /* Each output is one chain of FMAs in order of depth, except that a transposed B of up to RLC_NARROW columns is
     * summed lane by lane, then across the lanes. */
    void (*gemm)(const rlc_product *product);
    /* Copies [rows, columns] to [columns, rows]. Writes no padding. */
    void (*transpose)(int32_t rows, int32_t columns, const float *from, int64_t from_stride, float *to,
                      int64_t to_stride);
} rlc_product_kernels;

RLC_DECLARE_IN_SETS(rlc_product_kernels, rlc_product_kernels);

#endif
