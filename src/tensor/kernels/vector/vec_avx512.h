/* The vector as one AVX-512 register. */
#ifndef RLC_TENSOR_KERNELS_VECTOR_VEC_AVX512_H
#define RLC_TENSOR_KERNELS_VECTOR_VEC_AVX512_H

#include "tensor/kernels/vector/vec_x86.h"

#define TILE_ROWS 6
#define TILE_VECTORS 4
#define TILE_WIDE_VECTORS 8
#define SPARSE_ROW_COST 2.6F
#define SPARSE_MOST_COST 0.7F

typedef __m512 vec;
typedef __mmask16 vec_mask;

RLC_INLINE vec vec_set(float x)
{
    return _mm512_set1_ps(x);
}

RLC_INLINE vec vec_load(const float *from)
{
    return _mm512_loadu_ps(from);
}

RLC_INLINE void vec_store(float *to, vec x)
{
    _mm512_storeu_ps(to, x);
}

RLC_INLINE vec_mask vec_first_lanes(int32_t count)
{
    return (vec_mask)((1U << count) - 1);
}

RLC_INLINE void vec_store_first(float *to, vec x, int32_t count)
{
    _mm512_mask_storeu_ps(to, vec_first_lanes(count), x);
}

RLC_INLINE vec vec_add(vec a, vec b)
{
    return _mm512_add_ps(a, b);
}

RLC_INLINE vec vec_sub(vec a, vec b)
{
    return _mm512_sub_ps(a, b);
}

RLC_INLINE vec vec_mul(vec a, vec b)
{
    return _mm512_mul_ps(a, b);
}

RLC_INLINE vec vec_div(vec a, vec b)
{
    return _mm512_div_ps(a, b);
}

RLC_INLINE vec vec_min(vec a, vec b)
{
    return _mm512_min_ps(a, b);
}

RLC_INLINE vec vec_max(vec a, vec b)
{
    return _mm512_max_ps(a, b);
}

RLC_INLINE vec vec_and(vec a, vec b)
{
    return _mm512_and_ps(a, b);
}

RLC_INLINE vec vec_xor(vec a, vec b)
{
    return _mm512_xor_ps(a, b);
}

RLC_INLINE vec vec_sqrt(vec x)
{
    return _mm512_sqrt_ps(x);
}

RLC_INLINE vec vec_fma(vec a, vec b, vec c)
{
    return _mm512_fmadd_ps(a, b, c);
}

RLC_INLINE vec_mask vec_less(vec a, vec b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

RLC_INLINE vec_mask vec_equal(vec a, vec b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ);
}

RLC_INLINE uint32_t vec_mask_bits(vec_mask mask)
{
    return mask;
}

RLC_INLINE vec vec_select(vec_mask mask, vec if_true, vec if_false)
{
    return _mm512_mask_blend_ps(mask, if_false, if_true);
}

RLC_INLINE vec vec_bits_to_exponent(vec x)
{
    return _mm512_castsi512_ps(_mm512_slli_epi32(_mm512_castps_si512(x), 23));
}

RLC_INLINE vec vec_exponent(vec x)
{
    return _mm512_cvtepi32_ps(_mm512_srli_epi32(_mm512_castps_si512(x), 23));
}

RLC_INLINE vec vec_guess_inverse_root(vec x)
{
    const __m512i half = _mm512_srli_epi32(_mm512_castps_si512(x), 1);
    return _mm512_castsi512_ps(_mm512_sub_epi32(_mm512_set1_epi32(INVERSE_ROOT_BITS), half));
}

RLC_INLINE float vec_sum(vec x)
{
    return sum_of_eight(_mm256_add_ps(_mm512_castps512_ps256(x), _mm512_extractf32x8_ps(x, 1)));
}

RLC_INLINE void vec_sum_four(const vec *x, float *sums)
{
    const vec eights01 = vec_add(_mm512_shuffle_f32x4(x[0], x[1], 0x44), _mm512_shuffle_f32x4(x[0], x[1], 0xEE));
    const vec eights23 = vec_add(_mm512_shuffle_f32x4(x[2], x[3], 0x44), _mm512_shuffle_f32x4(x[2], x[3], 0xEE));
    const vec fours =
        vec_add(_mm512_shuffle_f32x4(eights01, eights23, 0x88), _mm512_shuffle_f32x4(eights01, eights23, 0xDD));
    const vec by_lane =
        _mm512_permutexvar_ps(_mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15), fours);
    const __m256 twos = _mm256_add_ps(_mm512_castps512_ps256(by_lane), _mm512_extractf32x8_ps(by_lane, 1));
    _mm_storeu_ps(sums, sum_of_halves(twos));
}

/* Loads gather four columns of rows i, i + 4, i + 8 and i + 12, which leaves only 4 x 4 squares to shuffle. */
RLC_INLINE void vec_transpose(const float *from, int64_t from_stride, float *to, int64_t to_stride)
{
    for (int64_t column = 0; column < RLC_LANES; column += 4) {
        vec rows[4];
        RLC_UNROLL
        for (int64_t i = 0; i < 4; i++) {
            const float *first = from + i * from_stride + column;
            rows[i] = _mm512_broadcast_f32x4(_mm_loadu_ps(first));
            RLC_UNROLL
            for (int64_t part = 1; part < 4; part++)
                rows[i] = _mm512_mask_broadcast_f32x4(rows[i], (vec_mask)(0xFU << 4 * part),
                                                      _mm_loadu_ps(first + 4 * part * from_stride));
        }
        STORE_FOUR_TRANSPOSED(_mm512, rows, to + column * to_stride, to_stride);
    }
}

#endif
