/* The vector as four WebAssembly SIMD values. They have no FMA, so this set computes as `unfused` does. */
#ifndef RLC_TENSOR_KERNELS_VECTOR_VEC_SIMD128_H
#define RLC_TENSOR_KERNELS_VECTOR_VEC_SIMD128_H

#include <wasm_simd128.h>

/* The machine underneath may have only 16 registers. */
#define TILE_ROWS 3
#define TILE_VECTORS 1
#define TILE_WIDE_VECTORS 2
#define SPARSE_ROW_COST 2.0F
#define SPARSE_MOST_COST 0.7F

typedef float quad __attribute__((vector_size(16)));

RLC_INLINE quad quad_load(const float *from)
{
    return (quad)wasm_v128_load(from);
}

RLC_INLINE void quad_store(float *to, quad x)
{
    wasm_v128_store(to, (v128_t)x);
}

RLC_INLINE quad quad_sqrt(quad x)
{
    return (quad)wasm_f32x4_sqrt((v128_t)x);
}

RLC_INLINE quad quad_fma(quad a, quad b, quad c)
{
    return a * b + c;
}

/* These instructions give their first operand unless the second is beyond it. */
RLC_INLINE quad quad_min(quad a, quad b)
{
    return (quad)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
}

RLC_INLINE quad quad_max(quad a, quad b)
{
    return (quad)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
}

RLC_INLINE quad quad_zip_low(quad a, quad b)
{
    return __builtin_shufflevector(a, b, 0, 4, 1, 5);
}

RLC_INLINE quad quad_zip_high(quad a, quad b)
{
    return __builtin_shufflevector(a, b, 2, 6, 3, 7);
}

#include "tensor/kernels/vector/vec_quads.h"

#endif
