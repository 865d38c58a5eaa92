/* Kernels for images with their channels last. None writes past a row's end. */
#ifndef RLC_TENSOR_KERNELS_IMAGE_H
#define RLC_TENSOR_KERNELS_IMAGE_H

#include "tensor/kernels/rows.h"

/* Memory that is needed next. A product fetches it bit by bit, which hides the wait behind its arithmetic. */
typedef struct rlc_upcoming {
    const float *values;
    int32_t count;
} rlc_upcoming;

#define RLC_MAX_UPCOMING 3

/* C = start + A B, then plus `addend`, where A's rows are gathered from an image and never copied out.
 *
 * The depth comes in `runs` of `depth` values: in run r, A[i][k] is a[a_rows[i] + r * a_run + k * a_depth]. Each output
 * is one chain of FMAs in that order. Whole vectors are read from the rows of B, `start` and `addend`. */
typedef struct rlc_patch_product {
    int32_t rows, columns, runs, depth;
    const float *a;
    const int32_t *a_rows;
    int32_t a_spacing; /* the least, and usual, rise from one of `a_rows` to the next */
    int64_t a_run, a_depth;
    const float *b;
    int64_t b_stride;
    const float *start; /* NULL for zeros, a bias with a stride of 0, or C itself */
    int64_t start_stride;
    const float *addend; /* NULL, or laid out like C */
    float *c;
    int64_t c_stride;
    /* If set, row i is instead added to what is at c + c_rows[i]. These rise, and rows that overlap add in order. */
    const int32_t *c_rows;
    rlc_upcoming upcoming[RLC_MAX_UPCOMING];
} rlc_patch_product;

static inline float rlc_byte_value(uint8_t byte)
{
    return (float)byte * (1.0F / 255);
}

typedef struct rlc_image_kernels {
    void (*multiply_patches)(const rlc_patch_product *product);
    /* Writes an image from a plane of bytes for each channel, with its rows `pitch` floats apart. */
    void (*paint_bytes)(const rlc_window *window, const uint8_t *const *planes, float *out, int64_t pitch);
    /* Copies `x` through a ReLU. */
    void (*rectify)(const rlc_matrix *x, float *out, int64_t out_stride);
    /* Copies or adds `gradient` to `out` where `x`, which is laid out like `out`, is positive. */
    void (*rectify_back)(const rlc_matrix *gradient, const float *x, float *out, int64_t out_stride, bool add);
    /* One image. `winners`, which is laid out like `out` and can be NULL, receives each maximum's place in its window.
     */
    void (*max_pool)(const rlc_window *window, const float *image, float *out, float *winners);
    void (*max_pool_back)(const rlc_window *window, const float *gradient, const float *winners, float *add_to);
} rlc_image_kernels;

RLC_DECLARE_IN_SETS(rlc_image_kernels, rlc_image_kernels);

#endif
