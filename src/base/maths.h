/* Scalar maths with the same bits on every platform. Of libm, only the exactly rounded sqrt is used. */
#ifndef RLC_BASE_MATHS_H
#define RLC_BASE_MATHS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define RLC_PI 3.14159265358979323846
#define RLC_LOG_2 0.69314718055994530942
#define RLC_HALF_LOG_2_PI 0.91893853320467274178

#define RLC_COUNT_OF(array) ((int32_t)(sizeof(array) / sizeof(array)[0]))

/* Relative error below 1e-13. rlc_exp gives 0 below -700 and infinity above 700; rlc_log needs a normal x > 0. */
double rlc_exp(double x);
double rlc_log(double x);
double rlc_tanh(double x);
/* base >= 0; a zero exponent gives 1. */
double rlc_pow(double base, double exponent);

/* The index of the first NaN or infinity, or -1. `values` need not be aligned. */
int64_t rlc_find_non_finite(const void *values, int64_t count);

static inline int32_t rlc_min(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline int32_t rlc_max(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static inline float rlc_clamp(float x, float low, float high)
{
    const float raised = x < low ? low : x;
    return raised > high ? high : raised;
}

static inline int64_t rlc_round_up(int64_t value, int64_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

static inline double rlc_clip(double x, double low, double high)
{
    const double raised = x < low ? low : x;
    return raised > high ? high : raised;
}

static inline double rlc_limit_size(double value, double size)
{
    const double raised = value < -size ? -size : value;
    return raised > size ? size : raised;
}

/* The bits of a float's size, which order as the sizes do, and which no floating-point mode flushes to zero. */
static inline int32_t rlc_size_bits(float value)
{
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits & INT32_MAX;
}

/* What the bits of any integer from 1 to 200 million give when they are read as a float. */
static inline bool rlc_is_tiny(float value)
{
    const int32_t size = rlc_size_bits(value), limit = rlc_size_bits(1e-30F);
    return (size > 0) & (size < limit);
}

#endif
