/* The vector in plain C. What each function does here, the other sets do to the bit. */
#ifndef RLC_TENSOR_KERNELS_VECTOR_VEC_PORTABLE_H
#define RLC_TENSOR_KERNELS_VECTOR_VEC_PORTABLE_H

#include <string.h>

/* The product tile's rows and vectors, and the vectors of the tile for a single row. */
#define TILE_ROWS 3
#define TILE_VECTORS 1
#define TILE_WIDE_VECTORS 2

/* The time of an FMA in a tile of one row, against a full tile's; and the share of a product's time below which an
 * estimate for skipping its zeros is believed. */
#define SPARSE_ROW_COST 1.45F
#define SPARSE_MOST_COST 0.9F

typedef union vec {
    float lane[RLC_LANES];
    uint32_t bits[RLC_LANES];
} vec;

/* A truth value per lane. */
typedef vec vec_mask;

/* A function body that computes lane i of its result. Left as a loop, compilers vectorise it. */
#define EACH_LANE(member, value)                                                            \
    vec result;                                                                             \
    _Pragma("GCC unroll 2") for (int i = 0; i < RLC_LANES; i++) result.member[i] = (value); \
    return result

RLC_LANEWISE vec vec_set(float x)
{
    EACH_LANE(lane, x);
}

/* Loads and stores need no alignment. */
RLC_LANEWISE vec vec_load(const float *from)
{
    EACH_LANE(lane, from[i]);
}

RLC_LANEWISE void vec_store(float *to, vec x)
{
    for (int i = 0; i < RLC_LANES; i++) to[i] = x.lane[i];
}

/* `count` is from 0 to RLC_LANES, here and in vec_first_lanes(). */
RLC_LANEWISE void vec_store_first(float *to, vec x, int32_t count)
{
    memcpy(to, x.lane, (size_t)count * sizeof(float));
}

RLC_LANEWISE vec vec_add(vec a, vec b)
{
    EACH_LANE(lane, a.lane[i] + b.lane[i]);
}

RLC_LANEWISE vec vec_sub(vec a, vec b)
{
    EACH_LANE(lane, a.lane[i] - b.lane[i]);
}

RLC_LANEWISE vec vec_mul(vec a, vec b)
{
    EACH_LANE(lane, a.lane[i] * b.lane[i]);
}

RLC_LANEWISE vec vec_div(vec a, vec b)
{
    EACH_LANE(lane, a.lane[i] / b.lane[i]);
}

RLC_LANEWISE vec vec_sqrt(vec x)
{
    EACH_LANE(lane, sqrtf(x.lane[i]));
}

/* a * b + c */
RLC_LANEWISE vec vec_fma(vec a, vec b, vec c)
{
#if defined(RLC_SET_UNFUSED)
    EACH_LANE(lane, a.lane[i] * b.lane[i] + c.lane[i]);
#else
    EACH_LANE(lane, fmaf(a.lane[i], b.lane[i], c.lane[i]));
#endif
}

RLC_LANEWISE vec vec_and(vec a, vec b)
{
    EACH_LANE(bits, a.bits[i] & b.bits[i]);
}

RLC_LANEWISE vec vec_xor(vec a, vec b)
{
    EACH_LANE(bits, a.bits[i] ^ b.bits[i]);
}

/* Comparisons with NaN are false. */
RLC_LANEWISE vec_mask vec_less(vec a, vec b)
{
    EACH_LANE(bits, a.lane[i] < b.lane[i] ? UINT32_MAX : 0);
}

RLC_LANEWISE vec_mask vec_equal(vec a, vec b)
{
    EACH_LANE(bits, a.lane[i] == b.lane[i] ? UINT32_MAX : 0);
}

/* Bit i is lane i. */
RLC_LANEWISE uint32_t vec_mask_bits(vec_mask mask)
{
    uint32_t bits = 0;
    for (int i = 0; i < RLC_LANES; i++) bits |= mask.bits[i] & 1U << i;
    return bits;
}

RLC_LANEWISE vec_mask vec_first_lanes(int32_t count)
{
    EACH_LANE(bits, i < count ? UINT32_MAX : 0);
}

RLC_LANEWISE vec vec_select(vec_mask mask, vec if_true, vec if_false)
{
    EACH_LANE(bits, (mask.bits[i] & if_true.bits[i]) | (~mask.bits[i] & if_false.bits[i]));
}

/* Where the floating-point mode takes subnormals for zero, makes them zero, as a vector unit's minimum does. */
RLC_LANEWISE vec flushed(vec x)
{
    EACH_LANE(bits, x.bits[i] & (x.lane[i] == 0 ? 0x80000000U : UINT32_MAX));
}

/* Both give `b` if either is NaN. */
RLC_LANEWISE vec vec_min(vec a, vec b)
{
    return flushed(vec_select(vec_less(a, b), a, b));
}

RLC_LANEWISE vec vec_max(vec a, vec b)
{
    return flushed(vec_select(vec_less(b, a), a, b));
}

/* Moves each lane's low bits into its exponent field. */
RLC_LANEWISE vec vec_bits_to_exponent(vec x)
{
    EACH_LANE(bits, x.bits[i] << 23);
}

/* The biased exponent field of a positive x, as a number. */
RLC_LANEWISE vec vec_exponent(vec x)
{
    EACH_LANE(lane, (float)(int32_t)(x.bits[i] >> 23));
}

/* For x >= 0, roughly 1 / sqrt(x), from integer arithmetic on its bits. */
RLC_LANEWISE vec vec_guess_inverse_root(vec x)
{
    EACH_LANE(bits, INVERSE_ROOT_BITS - (x.bits[i] >> 1));
}

/* Adds the upper half to the lower until one lane is left. */
RLC_LANEWISE float vec_sum(vec x)
{
    for (int half = RLC_LANES / 2; half > 0; half /= 2)
        for (int i = 0; i < half; i++) x.lane[i] += x.lane[i + half];
    return x.lane[0];
}

RLC_LANEWISE void vec_sum_four(const vec *x, float *sums)
{
    for (int i = 0; i < 4; i++) sums[i] = vec_sum(x[i]);
}

/* Copies a square of RLC_LANES rows, transposed. */
RLC_LANEWISE void vec_transpose(const float *from, int64_t from_stride, float *to, int64_t to_stride)
{
    for (int row = 0; row < RLC_LANES; row++)
        for (int i = 0; i < RLC_LANES; i++) to[i * to_stride + row] = from[row * from_stride + i];
}

#endif
