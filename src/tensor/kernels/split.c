#include "tensor/kernels/split.h"

#include "tensor/kernels/vector/vec.h"

static rlc_habits find_habits(const rlc_matrix *values, float *usually_on)
{
    enum { SAMPLES = 9 };
    const vec zero = vec_zero(), one = vec_set(1.0F);
    vec on = zero, exceptions = zero;
    for (int64_t j = 0; j < values->columns; j += RLC_LANES) {
        vec count = zero;
        for (int64_t i = 0; i < SAMPLES; i++) {
            const vec value = vec_load(values->values + i * values->rows / SAMPLES * values->stride + j);
            count = vec_add(count, vec_select(vec_less(zero, value), one, zero));
        }
        const vec usually = vec_select(vec_less(vec_set(0.5F * SAMPLES), count), one, zero);
        vec_store(usually_on + j, usually);
        on = vec_add(on, usually);
        exceptions = vec_add(exceptions, vec_min(count, vec_sub(vec_set(SAMPLES), count)));
    }
    return (rlc_habits){vec_sum(on) / (float)values->columns, vec_sum(exceptions) / (float)(SAMPLES * values->columns)};
}

RLC_INLINE void split_of_rank(const rlc_head_gradient *gradient, int64_t rank)
{
    const rlc_head_gradient g = *gradient; /* a copy, which the stores cannot alias */
    for (int64_t j = 0; j < g.values.columns; j += RLC_LANES) {
        vec right[RLC_MOST_RANK], sums = vec_zero();
        RLC_UNROLL
        for (int64_t k = 0; k < rank; k++) right[k] = vec_load(g.right.values + k * g.right.stride + j);
        const vec_mask usually = vec_less(vec_zero(), vec_load(g.usually_on + j));
        for (int64_t i = 0, at = j; i < g.values.rows; i++, at += g.values.stride) {
            vec linear = vec_zero();
            RLC_UNROLL
            for (int64_t k = 0; k < rank; k++) linear = vec_fma(vec_set(g.left.values[i * rank + k]), right[k], linear);
            const vec whole = vec_select(vec_less(vec_zero(), vec_load(g.values.values + at)), linear, vec_zero());
            sums = vec_add(sums, whole);
            vec_store(g.rest + at, vec_sub(whole, vec_select(usually, linear, vec_zero())));
        }
        vec_store(g.sums + j, sums);
    }
}

static void split_gradient(const rlc_head_gradient *gradient)
{
    switch (gradient->left.columns) {
    case 1: split_of_rank(gradient, 1); break;
    case 2: split_of_rank(gradient, 2); break;
    case 3: split_of_rank(gradient, 3); break;
    default: split_of_rank(gradient, RLC_MOST_RANK);
    }
}

const rlc_split_kernels RLC_IN_SET(rlc_split_kernels) = {.find_habits = RLC_FOR_LEARNING(find_habits),
                                                         .split_gradient = RLC_FOR_LEARNING(split_gradient)};
