/* A matrix of floats, and where it lives in memory. */
#ifndef RLC_TENSOR_TENSOR_H
#define RLC_TENSOR_TENSOR_H

#include "base/maths.h"
#include "base/state.h"

/* Every kernel works on this many floats at a time, whatever the CPU's vectors hold. */
#define RLC_LANES 16

/* Up to this many columns, rows lie side by side, so that a column of values is one dense vector. */
#define RLC_NARROW 8

typedef struct rlc_relu_layer rlc_relu_layer;
typedef struct rlc_resident rlc_resident;

/* The stride follows from the columns alone, so tensors of one shape can be walked together as flat arrays.
 *
 * Data starts on a 64-byte boundary and owns rlc_tensor_span() floats; RLC_LANES more may be read. Padding, between
 * rows and after them, holds anything in a tape's tensors and never reaches a result. In the values and gradients of
 * parameters it is always zero, so that an optimizer can walk them flat. */
struct rlcore_tensor {
    float *data;     /* NULL on a dry tape */
    float *gradient; /* in the layout of `data` */
    int32_t rows, columns, stride;
    bool needs_gradient;
    bool has_gradient;       /* whether `gradient` has been written: the first write overwrites, later ones add */
    bool standalone;         /* made by rlcore_tensor_create() */
    const rlcore_tape *tape; /* its owner; NULL for a parameter, which leaves the rest zero too */
    int32_t uses;            /* by recorded ops */
    bool rectified;          /* by a dense layer, with `slope`, whose derivative is yet to be applied */
    float slope;
    rlc_relu_layer *relu; /* see ops/split.h; usually NULL */
};

/* Wide rows are padded to whole vectors and kept off multiples of 512 bytes, which would crowd a few cache sets. */
static inline int32_t rlc_stride_for(int32_t columns)
{
    if (columns <= RLC_NARROW) return columns;
    const int32_t padded = (columns + RLC_LANES - 1) & -RLC_LANES;
    return padded % 128 ? padded : padded + RLC_LANES;
}

static inline int64_t rlc_tensor_span(const rlcore_tensor *tensor)
{
    return ((int64_t)tensor->rows * tensor->stride + RLC_LANES - 1) & -(int64_t)RLC_LANES;
}

static inline float *rlc_tensor_row(const rlcore_tensor *tensor, int32_t row)
{
    return tensor->data + (int64_t)row * tensor->stride;
}

/* The limits of a tensor's shape. */
#define RLC_MAX_TENSOR_SIDE (1 << 28)
#define RLC_MAX_TENSOR_FLOATS INT32_MAX

static inline bool rlc_shape_fits(int32_t rows, int32_t columns)
{
    return rows > 0 && columns > 0 && rows <= RLC_MAX_TENSOR_SIDE && columns <= RLC_MAX_TENSOR_SIDE &&
           (int64_t)rows * columns <= RLC_MAX_TENSOR_FLOATS;
}

/* Fails, saying why a shape does not fit. */
rlcore_status rlc_refuse_shape(int32_t rows, int32_t columns);

/* Copies `rows` rows of `columns` floats. The arrays need no alignment, and nothing past a row's end is touched. */
void rlc_copy_rows(int32_t rows, int32_t columns, const float *from, int64_t from_stride, float *to, int64_t to_stride);

/* What an optimizer moves: trainable tensors whose values and gradients lie back to back in two flat arrays. */
typedef struct rlc_parameters {
    float *values, *gradients; /* `gradients` is NULL for a copy that is never trained */
    int64_t span;              /* floats in each, a multiple of RLC_LANES */
    rlcore_tensor *tensors;
    int32_t count;
    struct rlc_parameters *next_shard; /* the same values with further gradients, which a step adds up */
    rlc_resident *resident_values, *resident_gradients; /* see device/resident.h; NULL on the CPU */
} rlc_parameters;

/* The parameters of a trainable tensor from rlcore_tensor_create(); NULL for any other tensor. */
rlc_parameters *rlc_tensor_parameters(rlcore_tensor *tensor);

#endif
