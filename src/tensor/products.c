/* Decides who computes a product. */
#include "tensor/job.h"

#if RLC_HAVE_BLAS
#include <cblas.h>

typedef void sgemm(enum CBLAS_ORDER order, enum CBLAS_TRANSPOSE a_form, enum CBLAS_TRANSPOSE b_form, blasint rows,
                   blasint columns, blasint depth, float scale, const float *a, blasint a_stride, const float *b,
                   blasint b_stride, float kept, float *c, blasint c_stride);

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
    ((sgemm *)tape->context->sgemm)(CblasRowMajor, by_rows ? CblasNoTrans : CblasTrans,
                                    p->b_transposed ? CblasTrans : CblasNoTrans, p->rows, p->columns, p->depth, 1, p->a,
                                    (blasint)(by_rows ? p->a_row : p->a_depth), p->b, (blasint)p->b_stride,
                                    p->start ? 1.0F : 0.0F, p->c, (blasint)p->c_stride);

    edge.start = p->c;
    edge.start_stride = p->c_stride;
    edge.rectify = p->rectify;
    edge.gate = p->gate;
    if (p->rectify || p->gate) tape->kernels->product->gemm(&edge);
}
#endif

typedef struct shared_product {
    const rlc_sparse_kernels *kernels;
    const rlc_product *whole;
    bool by_columns;
    int32_t unit, units; /* rows or columns in each; the last takes the remainder too */
} shared_product;

/* Splits the longer side of the output, never the depth, so each sum keeps its order. No part has fewer columns than a
 * vector unless the whole has, since a narrow product is summed in another order. */
static void multiply_part(const void *argument, rlc_share share)
{
    const shared_product *shared = argument;
    const rlc_product *p = shared->whole;
    const rlc_share own = rlc_own_units(share);
    const int32_t first = own.first * shared->unit;
    const int32_t size = own.first + own.count == shared->units ? INT32_MAX : own.count * shared->unit;
    const rlc_product part = shared->by_columns ? rlc_product_part(p, 0, p->rows, first, size, 0, p->depth)
                                                : rlc_product_part(p, first, size, 0, p->columns, 0, p->depth);
    shared->kernels->gemm(&part);
}

static void multiply(const rlcore_tape *tape, const rlc_product *p, bool can_pause)
{
    const int64_t work = (int64_t)p->rows * p->columns * p->depth;
#if RLC_HAVE_BLAS
    if (goes_to_blas(tape, p)) {
        if (!can_pause || rlc_tape_step_is_due(tape)) multiply_with_blas(tape, p);
        return;
    }
#endif
    if (!can_pause && (!rlc_tape_workers(tape) || work < 2 * RLC_LEAST_SHARE)) {
        tape->kernels->sparse->gemm(p);
        return;
    }
    /* The kernels are fastest on strips of four vectors. */
    const int32_t side = rlc_max(p->rows, p->columns), unit = side >= 8 * RLC_LANES ? 4 * RLC_LANES : RLC_LANES;
    const shared_product shared = {tape->kernels->sparse, p, p->columns > p->rows, unit, rlc_max(side / unit, 1)};
    const rlc_job job = {multiply_part, &shared, shared.units, RLC_MAX_THREADS, work / shared.units};
    (can_pause ? rlc_job_run : rlc_job_run_whole)(tape, &job);
}

void rlc_multiply(const rlcore_tape *tape, const rlc_product *product)
{
    multiply(tape, product, false);
}

void rlc_multiply_as_job(const rlcore_tape *tape, const rlc_product *product)
{
    multiply(tape, product, tape->slices != NULL);
}
