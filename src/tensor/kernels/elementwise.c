#include "tensor/kernels/elementwise.h"

#include "tensor/kernels/vector/vec_maths.h"

/* Defines a kernel from an expression in a, b, the gradient g and the constants p and q. */
#define KERNEL(name, expression)                                                                                      \
    static void name(const rlc_elements *elements)                                                                    \
    {                                                                                                                 \
        const rlc_elements e = *elements;                                                                             \
        __attribute__((unused)) const vec p = vec_set(e.p), q = vec_set(e.q), zero = vec_zero(), one = vec_set(1.0F); \
        for (int64_t i = 0; i < e.count; i += RLC_LANES) {                                                            \
            __attribute__((unused)) const vec a = vec_load(e.a + i), b = vec_load(e.b + i),                           \
                                              g = vec_load(e.gradient + i);                                           \
            const vec result = (expression);                                                                          \
            vec_store(e.out + i, e.add ? vec_add(vec_load(e.out + i), result) : result);                              \
        }                                                                                                             \
    }

KERNEL(copy, a)
KERNEL(pass_back, g)

KERNEL(relu, vec_relu(a))
KERNEL(relu_back, vec_select(vec_less(zero, a), g, zero))

KERNEL(leaky_relu, vec_leak(a, a, p))
KERNEL(leaky_relu_back, vec_leak(g, a, p))

KERNEL(hyperbolic_tangent, vec_tanh(a))
KERNEL(hyperbolic_tangent_back, vec_mul(g, vec_fma(vec_negate(b), b, one)))

KERNEL(sigmoid, vec_sigmoid(a))
KERNEL(sigmoid_back, vec_mul(g, vec_mul(b, vec_sub(one, b))))

KERNEL(exponential, vec_exp(a))
KERNEL(times_b, vec_mul(g, b))

KERNEL(logarithm, vec_log(a))
KERNEL(logarithm_back, vec_div(g, a))

KERNEL(square, vec_mul(a, a))
KERNEL(square_back, vec_mul(g, vec_add(a, a)))

/* With c = a clamped to +-delta, both pieces of the Huber loss are c (a - c / 2), and c is its slope. */
RLC_INLINE vec huber_slope(vec a, vec delta)
{
    return vec_clamp(a, vec_negate(delta), delta);
}
KERNEL(huber, vec_mul(huber_slope(a, p), vec_fma(huber_slope(a, p), vec_set(-0.5F), a)))
KERNEL(huber_back, vec_mul(g, huber_slope(a, p)))

KERNEL(affine, vec_fma(p, a, q))
KERNEL(affine_back, vec_mul(g, p))

KERNEL(clamp, vec_clamp(a, p, q))
KERNEL(clamp_back, vec_select(vec_equal(a, b), g, zero))

/* e^a is already 0 at this floor, which keeps 0 from meeting an infinite logarithm. */
RLC_INLINE vec floored(vec log_probability)
{
    return vec_max(vec_set(-100.0F), log_probability);
}
KERNEL(entropy, vec_mul(vec_exp(a), vec_negate(floored(a))))
KERNEL(entropy_back, vec_mul(g, vec_sub(b, vec_exp(a))))

/* 2 (log 2 - |a| - softplus(-2|a|)) does not round to log 0 where tanh saturates. */
RLC_INLINE vec half_log_tanh_slope(vec size)
{
    return vec_sub(vec_sub(vec_set((float)RLC_LOG_2), size), vec_softplus(vec_mul(size, vec_set(-2.0F))));
}
KERNEL(log_tanh_slope, vec_mul(vec_set(2.0F), half_log_tanh_slope(vec_abs(a))))
KERNEL(log_tanh_slope_back, vec_mul(g, vec_mul(vec_set(-2.0F), vec_tanh(a))))

KERNEL(add, vec_add(a, b))

KERNEL(subtract, vec_sub(a, b))
KERNEL(negate_back, vec_negate(g))

KERNEL(multiply, vec_mul(a, b))
KERNEL(times_a, vec_mul(g, a))

/* NaN on either side gives NaN. */
KERNEL(minimum, vec_select(vec_equal(b, b), vec_min(b, a), b))
KERNEL(minimum_back_to_a, vec_select(vec_less(b, a), zero, g))
KERNEL(minimum_back_to_b, vec_select(vec_less(b, a), g, zero))

KERNEL(mask, vec_select(vec_equal(b, zero), p, a))
KERNEL(mask_back, vec_select(vec_equal(b, zero), zero, g))

const rlc_elementwise_kernels RLC_IN_SET(rlc_elementwise_kernels) = {{
    [RLC_FUNCTION_RELU] = {relu, {RLC_FOR_LEARNING(relu_back)}},
    [RLC_FUNCTION_LEAKY_RELU] = {leaky_relu, {RLC_FOR_LEARNING(leaky_relu_back)}},
    [RLC_FUNCTION_TANH] = {hyperbolic_tangent, {RLC_FOR_LEARNING(hyperbolic_tangent_back)}},
    [RLC_FUNCTION_SIGMOID] = {sigmoid, {RLC_FOR_LEARNING(sigmoid_back)}},
    [RLC_FUNCTION_COPY] = {copy, {RLC_FOR_LEARNING(pass_back)}},
    [RLC_FUNCTION_EXP] = {exponential, {RLC_FOR_LEARNING(times_b)}},
    [RLC_FUNCTION_LOG] = {logarithm, {RLC_FOR_LEARNING(logarithm_back)}},
    [RLC_FUNCTION_SQUARE] = {RLC_FOR_LEARNING(square), {RLC_FOR_LEARNING(square_back)}},
    [RLC_FUNCTION_HUBER] = {RLC_FOR_LEARNING(huber), {RLC_FOR_LEARNING(huber_back)}},
    [RLC_FUNCTION_AFFINE] = {affine, {RLC_FOR_LEARNING(affine_back)}},
    [RLC_FUNCTION_CLAMP] = {clamp, {RLC_FOR_LEARNING(clamp_back)}},
    [RLC_FUNCTION_ENTROPY] = {RLC_FOR_LEARNING(entropy), {RLC_FOR_LEARNING(entropy_back)}},
    [RLC_FUNCTION_LOG_TANH_SLOPE] = {RLC_FOR_LEARNING(log_tanh_slope), {RLC_FOR_LEARNING(log_tanh_slope_back)}},
    [RLC_FUNCTION_ADD] = {add, {RLC_FOR_LEARNING(pass_back, pass_back)}},
    [RLC_FUNCTION_SUBTRACT] = {subtract, {RLC_FOR_LEARNING(pass_back, negate_back)}},
    [RLC_FUNCTION_MULTIPLY] = {multiply, {RLC_FOR_LEARNING(times_b, times_a)}},
    [RLC_FUNCTION_MINIMUM] = {RLC_FOR_LEARNING(minimum), {RLC_FOR_LEARNING(minimum_back_to_a, minimum_back_to_b)}},
    [RLC_FUNCTION_MASK] = {mask, {RLC_FOR_LEARNING(mask_back)}},
}};
