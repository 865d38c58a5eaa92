/* Decides who computes a product. */
#include "tensor/op.h"

#if RLC_HAVE_BLAS
#include <cblas.h>

/* Multiply-adds from which OpenBLAS is faster, and the shortest side on which it can be. */
#define LARGE_PRODUCT ((int64_t)1 << 27)
#define LARGE_SIDE 256

static bool goes_to_blas(const rlcore_tape *tape, const rlc_product *p)
{
    if (tape->blas == RLC_BLAS_OFF) return false;
    /* BLAS takes neither overlapping rows nor two strides. */
    const bool by_rows = p->a_depth == 1 && p->a_row >= p->depth, by_columns = p->a_row == 1 && p->a_depth >= p->rows;
    if (p->depth < 1 || !(by_rows || by_columns) || p->b_stride < (p->b_transposed ? p->depth : p->columns) ||
        p->c_stride < p->columns)
        return false;
    if (tape->blas == RLC_BLAS_ALWAYS) return true;
    return rlc_min(rlc_min(p->rows, p->columns), p->depth) >= LARGE_SIDE &&
           (int64_t)p->rows * p->columns * p->depth >= LARGE_PRODUCT;
}

static void multiply_with_blas(const rlcore_tape *tape, const rlc_product *p)
{
    /* A product of no depth does what BLAS does not: it copies the start, or rectifies and gates. */
    rlc_product edge = *p;
    edge.depth = 0;
    edge.b_transposed = edge.rectify = false;
    edge.gate = NULL;
    if (p->start && p->start != p->c) tape->kernels->product->gemm(&edge);

    const bool by_rows = p->a_depth == 1 && p->a_row >= p->depth;
    cblas_sgemm(CblasRowMajor, by_rows ? CblasNoTrans : CblasTrans, p->b_transposed ? CblasTrans : CblasNoTrans,
                p->rows, p->columns, p->depth, 1, p->a, (blasint)(by_rows ? p->a_row : p->a_depth), p->b,
                (blasint)p->b_stride, p->start ? 1.0F : 0.0F, p->c, (blasint)p->c_stride);

    edge.start = p->c;
    edge.start_stride = p->c_stride;
    edge.rectify = p->rectify;
    edge.gate = p->gate;
    if (p->rectify || p->gate) tape->kernels->product->gemm(&edge);
}
#endif

void rlc_multiply(const rlcore_tape *tape, const rlc_product *product)
{
#if RLC_HAVE_BLAS
    if (goes_to_blas(tape, product)) {
        multiply_with_blas(tape, product);
        return;
    }
#endif
    tape->kernels->product->gemm(product);
}
