/* The vector as two AVX2 registers. */
#ifndef RLC_TENSOR_KERNELS_VECTOR_VEC_AVX2_H
#define RLC_TENSOR_KERNELS_VECTOR_VEC_AVX2_H

#include "tensor/kernels/vector/vec_x86.h"

#define TILE_ROWS 6
#define TILE_VECTORS 1
#define TILE_WIDE_VECTORS 4
#define SPARSE_ROW_COST 1.45F
#define SPARSE_MOST_COST 0.93F

typedef struct vec {
    __m256 low, high;
} vec;
typedef vec vec_mask;

RLC_INLINE vec vec_set(float x)
{
    return (vec){_mm256_set1_ps(x), _mm256_set1_ps(x)};
}

RLC_INLINE vec vec_load(const float *from)
{
    return (vec){_mm256_loadu_ps(from), _mm256_loadu_ps(from + 8)};
}

RLC_INLINE void vec_store(float *to, vec x)
{
    _mm256_storeu_ps(to, x.low);
    _mm256_storeu_ps(to + 8, x.high);
}

RLC_INLINE vec vec_add(vec a, vec b)
{
    return (vec){_mm256_add_ps(a.low, b.low), _mm256_add_ps(a.high, b.high)};
}

RLC_INLINE vec vec_sub(vec a, vec b)
{
    return (vec){_mm256_sub_ps(a.low, b.low), _mm256_sub_ps(a.high, b.high)};
}

RLC_INLINE vec vec_mul(vec a, vec b)
{
    return (vec){_mm256_mul_ps(a.low, b.low), _mm256_mul_ps(a.high, b.high)};
}

RLC_INLINE vec vec_div(vec a, vec b)
{
    return (vec){_mm256_div_ps(a.low, b.low), _mm256_div_ps(a.high, b.high)};
}

RLC_INLINE vec vec_min(vec a, vec b)
{
    return (vec){_mm256_min_ps(a.low, b.low), _mm256_min_ps(a.high, b.high)};
}

RLC_INLINE vec vec_max(vec a, vec b)
{
    return (vec){_mm256_max_ps(a.low, b.low), _mm256_max_ps(a.high, b.high)};
}

RLC_INLINE vec vec_and(vec a, vec b)
{
    return (vec){_mm256_and_ps(a.low, b.low), _mm256_and_ps(a.high, b.high)};
}

RLC_INLINE vec vec_xor(vec a, vec b)
{
    return (vec){_mm256_xor_ps(a.low, b.low), _mm256_xor_ps(a.high, b.high)};
}

RLC_INLINE vec vec_sqrt(vec x)
{
    return (vec){_mm256_sqrt_ps(x.low), _mm256_sqrt_ps(x.high)};
}

RLC_INLINE vec vec_fma(vec a, vec b, vec c)
{
    return (vec){_mm256_fmadd_ps(a.low, b.low, c.low), _mm256_fmadd_ps(a.high, b.high, c.high)};
}

/* tile_step() for three rows. Twelve sums and three factors leave one register, so B comes half a vector at a time. */
RLC_INLINE void vec_fma_three_rows(vec *sums, int64_t vectors, const float *const *a, int64_t at, const float *b)
{
    const __m256 factors[] = {_mm256_set1_ps(a[0][at]), _mm256_set1_ps(a[1][at]), _mm256_set1_ps(a[2][at])};
    RLC_UNROLL
    for (int64_t half = 0; half < 2 * vectors; half++) {
        const __m256 part = _mm256_loadu_ps(b + 8 * half);
        RLC_UNROLL
        for (int64_t i = 0; i < 3; i++) {
            __m256 *sum = half % 2 ? &sums[i * vectors + half / 2].high : &sums[i * vectors + half / 2].low;
            *sum = _mm256_fmadd_ps(factors[i], part, *sum);
        }
    }
}

RLC_INLINE vec_mask vec_less(vec a, vec b)
{
    return (vec){_mm256_cmp_ps(a.low, b.low, _CMP_LT_OQ), _mm256_cmp_ps(a.high, b.high, _CMP_LT_OQ)};
}

RLC_INLINE vec_mask vec_equal(vec a, vec b)
{
    return (vec){_mm256_cmp_ps(a.low, b.low, _CMP_EQ_OQ), _mm256_cmp_ps(a.high, b.high, _CMP_EQ_OQ)};
}

RLC_INLINE uint32_t vec_mask_bits(vec_mask mask)
{
    return (uint32_t)(_mm256_movemask_ps(mask.low) | _mm256_movemask_ps(mask.high) << 8);
}

/* vec_mask_bits() for two masks. Packing them first leaves fewer bits to move out of the vector registers. */
RLC_INLINE uint32_t vec_mask_bits_of_two(vec_mask first, vec_mask second)
{
    const __m256i bytes =
        _mm256_packs_epi16(_mm256_packs_epi32(_mm256_castps_si256(first.low), _mm256_castps_si256(first.high)),
                           _mm256_packs_epi32(_mm256_castps_si256(second.low), _mm256_castps_si256(second.high)));
    return (uint32_t)_mm256_movemask_epi8(
        _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
}

RLC_INLINE vec_mask vec_first_lanes(int32_t count)
{
    const vec numbers = {_mm256_setr_ps(0, 1, 2, 3, 4, 5, 6, 7), _mm256_setr_ps(8, 9, 10, 11, 12, 13, 14, 15)};
    return vec_less(numbers, vec_set((float)count));
}

RLC_INLINE void vec_store_first(float *to, vec x, int32_t count)
{
    const vec_mask mask = vec_first_lanes(count);
    _mm256_maskstore_ps(to, _mm256_castps_si256(mask.low), x.low);
    if (count > 8) _mm256_maskstore_ps(to + 8, _mm256_castps_si256(mask.high), x.high);
}

RLC_INLINE vec vec_select(vec_mask mask, vec if_true, vec if_false)
{
    return (vec){_mm256_blendv_ps(if_false.low, if_true.low, mask.low),
                 _mm256_blendv_ps(if_false.high, if_true.high, mask.high)};
}

RLC_INLINE vec vec_bits_to_exponent(vec x)
{
    return (vec){_mm256_castsi256_ps(_mm256_slli_epi32(_mm256_castps_si256(x.low), 23)),
                 _mm256_castsi256_ps(_mm256_slli_epi32(_mm256_castps_si256(x.high), 23))};
}

RLC_INLINE vec vec_exponent(vec x)
{
    return (vec){_mm256_cvtepi32_ps(_mm256_srli_epi32(_mm256_castps_si256(x.low), 23)),
                 _mm256_cvtepi32_ps(_mm256_srli_epi32(_mm256_castps_si256(x.high), 23))};
}

RLC_INLINE vec vec_guess_inverse_root(vec x)
{
    const __m256i bits = _mm256_set1_epi32(INVERSE_ROOT_BITS);
    return (vec){_mm256_castsi256_ps(_mm256_sub_epi32(bits, _mm256_srli_epi32(_mm256_castps_si256(x.low), 1))),
                 _mm256_castsi256_ps(_mm256_sub_epi32(bits, _mm256_srli_epi32(_mm256_castps_si256(x.high), 1)))};
}

RLC_INLINE float vec_sum(vec x)
{
    return sum_of_eight(_mm256_add_ps(x.low, x.high));
}

RLC_INLINE void vec_sum_four(const vec *x, float *sums)
{
    __m128 fours[4];
    RLC_UNROLL
    for (int i = 0; i < 4; i++) fours[i] = sum_of_halves(_mm256_add_ps(x[i].low, x[i].high));
    const __m128 twos01 = _mm_add_ps(_mm_movelh_ps(fours[0], fours[1]), _mm_movehl_ps(fours[1], fours[0]));
    const __m128 twos23 = _mm_add_ps(_mm_movelh_ps(fours[2], fours[3]), _mm_movehl_ps(fours[3], fours[2]));
    _mm_storeu_ps(sums, _mm_hadd_ps(twos01, twos23));
}

/* Loads gather four columns of rows i and i + 4, which leaves only 4 x 4 squares to shuffle. */
RLC_INLINE void vec_transpose(const float *from, int64_t from_stride, float *to, int64_t to_stride)
{
    for (int64_t row = 0; row < RLC_LANES; row += 8) {
        RLC_UNROLL
        for (int64_t column = 0; column < RLC_LANES; column += 4) {
            __m256 rows[4];
            RLC_UNROLL
            for (int64_t i = 0; i < 4; i++) {
                const float *first = from + (row + i) * from_stride + column;
                rows[i] = _mm256_loadu2_m128(first + 4 * from_stride, first);
            }
            STORE_FOUR_TRANSPOSED(_mm256, rows, to + column * to_stride + row, to_stride);
        }
    }
}

#endif
