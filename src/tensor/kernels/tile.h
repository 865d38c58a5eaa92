/* The register tile of a product: `rows` x `vectors` running sums. Both must be constants where these are inlined,
 * and their product at most TILE_SUMS. A tile is started, accumulated over any number of runs of depth, and finished.
 */
#ifndef RLC_TENSOR_KERNELS_TILE_H
#define RLC_TENSOR_KERNELS_TILE_H

#include "tensor/kernels/vector/vec.h"

#define TILE_SUMS (TILE_ROWS * TILE_VECTORS)
#define TILE_COLUMNS (TILE_VECTORS * RLC_LANES)

/* Starts from zero if `start` is NULL. A stride of 0 repeats one row. */
RLC_INLINE void tile_start(vec *sums, int64_t rows, int64_t vectors, const float *start, int64_t stride)
{
    if (start) {
        RLC_UNROLL
        for (int64_t i = 0; i < rows; i++) {
            RLC_UNROLL
            for (int64_t j = 0; j < vectors; j++) sums[i * vectors + j] = vec_load(start + i * stride + j * RLC_LANES);
        }
    } else {
        RLC_UNROLL
        for (int64_t i = 0; i < rows; i++) {
            RLC_UNROLL
            for (int64_t j = 0; j < vectors; j++) sums[i * vectors + j] = vec_zero();
        }
    }
}

/* Row i gains a[i][at] times the row `b`. */
RLC_INLINE void tile_step(vec *sums, int64_t rows, int64_t vectors, const float *const *a, int64_t at, const float *b)
{
    vec b_row[TILE_WIDE_VECTORS];
    RLC_UNROLL
    for (int64_t j = 0; j < vectors; j++) b_row[j] = vec_load(b + j * RLC_LANES);
    RLC_UNROLL
    for (int64_t i = 0; i < rows; i++) {
        const vec factor = vec_set(a[i][at]);
        RLC_UNROLL
        for (int64_t j = 0; j < vectors; j++) sums[i * vectors + j] = vec_fma(factor, b_row[j], sums[i * vectors + j]);
    }
}

/* Row i gains a[i][k * a_depth] times row k of B, for each k below `depth`. */
RLC_INLINE void tile_accumulate(vec *sums, int64_t rows, int64_t vectors, const float *const *a, int64_t a_depth,
                                const float *b, int64_t b_stride, int64_t depth)
{
    for (int64_t k = 0, at = 0; k < depth; k++, at += a_depth, b += b_stride) tile_step(sums, rows, vectors, a, at, b);
}

enum { WORD_BITS = 64 };

/* A bit for each of up to WORD_BITS values that is not zero. */
RLC_INLINE uint64_t find_non_zeros(const float *x, int64_t count)
{
    uint64_t zeros = count < WORD_BITS ? ~(uint64_t)0 << count : 0;
#if defined(RLC_SET_AVX2)
    if (count > WORD_BITS - RLC_LANES) {
        RLC_UNROLL
        for (int64_t i = 0; i < WORD_BITS; i += 2 * (int64_t)RLC_LANES)
            zeros |= (uint64_t)vec_mask_bits_of_two(vec_equal(vec_load(x + i), vec_zero()),
                                                    vec_equal(vec_load(x + i + RLC_LANES), vec_zero()))
                     << i;
        return ~zeros;
    }
#endif
    RLC_UNROLL
    for (int64_t i = 0; i < WORD_BITS; i += RLC_LANES)
        if (i < count) zeros |= (uint64_t)vec_mask_bits(vec_equal(vec_load(x + i), vec_zero())) << i;
    return ~zeros;
}

/* tile_accumulate() for only each k whose bit is in `word`. */
RLC_INLINE void tile_accumulate_some(vec *sums, int64_t rows, int64_t vectors, uint64_t word, const float *const *a,
                                     int64_t a_depth, const float *b, int64_t b_stride)
{
    /* As a number, since GCC turns a pointer here into a sum for each vector. */
    const uintptr_t row_bytes = (uintptr_t)b_stride * sizeof(float);
    for (; word; word &= word - 1) {
        const uint32_t k = (uint32_t)__builtin_ctzll(word);
        const float *b_row = (const float *)((uintptr_t)b + k * row_bytes);
#if defined(RLC_SET_AVX2)
        if (rows == 3) {
            vec_fma_three_rows(sums, vectors, a, k * a_depth, b_row);
            continue;
        }
#endif
        tile_step(sums, rows, vectors, a, k * a_depth, b_row);
    }
}

RLC_INLINE void tile_add(vec *sums, int64_t rows, int64_t vectors, const float *addend, int64_t stride)
{
    RLC_UNROLL
    for (int64_t i = 0; i < rows; i++) {
        RLC_UNROLL
        for (int64_t j = 0; j < vectors; j++)
            sums[i * vectors + j] = vec_add(sums[i * vectors + j], vec_load(addend + i * stride + j * RLC_LANES));
    }
}

/* Multiplies negative sums by `slope`. */
RLC_INLINE void tile_rectify(vec *sums, int64_t rows, int64_t vectors, float slope)
{
    if (slope == 0) {
        RLC_UNROLL
        for (int64_t i = 0; i < rows; i++) {
            RLC_UNROLL
            for (int64_t j = 0; j < vectors; j++) sums[i * vectors + j] = vec_relu(sums[i * vectors + j]);
        }
    } else {
        RLC_UNROLL
        for (int64_t i = 0; i < rows; i++) {
            RLC_UNROLL
            for (int64_t j = 0; j < vectors; j++)
                sums[i * vectors + j] = vec_leak(sums[i * vectors + j], sums[i * vectors + j], vec_set(slope));
        }
    }
}

/* Multiplies sums by `slope` where `gate` is not positive. */
RLC_INLINE void tile_gate(vec *sums, int64_t rows, int64_t vectors, const float *gate, int64_t stride, float slope)
{
    RLC_UNROLL
    for (int64_t i = 0; i < rows; i++) {
        RLC_UNROLL
        for (int64_t j = 0; j < vectors; j++)
            sums[i * vectors + j] =
                vec_leak(sums[i * vectors + j], vec_load(gate + i * stride + j * RLC_LANES), vec_set(slope));
    }
}

/* Stores the tile's part of rows that have `columns` floats left. Only the last vector may be partial. */
RLC_INLINE void tile_store(const vec *sums, int64_t rows, int64_t vectors, float *c, int64_t stride, int64_t columns)
{
    const int64_t last = (vectors - 1) * RLC_LANES;
    RLC_UNROLL
    for (int64_t i = 0; i < rows; i++) {
        RLC_UNROLL
        for (int64_t j = 0; j < vectors - 1; j++) vec_store(c + i * stride + j * RLC_LANES, sums[i * vectors + j]);
        vec_store_up_to(c + i * stride + last, sums[i * vectors + vectors - 1], columns - last);
    }
}

#endif
