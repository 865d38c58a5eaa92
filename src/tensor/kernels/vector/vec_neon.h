/* The vector as four NEON registers. */
#ifndef RLC_TENSOR_KERNELS_VECTOR_VEC_NEON_H
#define RLC_TENSOR_KERNELS_VECTOR_VEC_NEON_H

#include <arm_neon.h>

/* A tile's sums take 24 of the 32 registers, and a row of B four more. */
#define TILE_ROWS 6
#define TILE_VECTORS 1
#define TILE_WIDE_VECTORS 4
#define SPARSE_ROW_COST 2.0F
#define SPARSE_MOST_COST 0.7F

typedef float32x4_t quad;

RLC_INLINE quad quad_load(const float *from)
{
    return vld1q_f32(from);
}

RLC_INLINE void quad_store(float *to, quad x)
{
    vst1q_f32(to, x);
}

RLC_INLINE quad quad_sqrt(quad x)
{
    return vsqrtq_f32(x);
}

RLC_INLINE quad quad_fma(quad a, quad b, quad c)
{
    return vfmaq_f32(c, a, b);
}

/* The instructions alone treat NaNs and signed zeros otherwise. After the selection, all they do is flush. */
RLC_INLINE quad quad_min(quad a, quad b)
{
    return vminq_f32(vbslq_f32(vcltq_f32(a, b), a, b), b);
}

RLC_INLINE quad quad_max(quad a, quad b)
{
    return vmaxq_f32(vbslq_f32(vcltq_f32(b, a), a, b), b);
}

RLC_INLINE quad quad_zip_low(quad a, quad b)
{
    return vzip1q_f32(a, b);
}

RLC_INLINE quad quad_zip_high(quad a, quad b)
{
    return vzip2q_f32(a, b);
}

#include "tensor/kernels/vector/vec_quads.h"

#endif
