#include "base/maths.h"

#include <string.h>

double rlc_exp(double x)
{
    if (!(x >= -700)) return x < 0 ? 0 : x;
    if (x > 700) return INFINITY;
    /* x = k log 2 + r, with log 2 in two parts so that k times the first is exact. */
    const int64_t k = (int64_t)(x * (1 / RLC_LOG_2) + (x < 0 ? -0.5 : 0.5));
    const double r = (x - (double)k * 0x1.62e42feep-1) - (double)k * 0x1.a39ef35793c76p-33;
    /* The Taylor series to r^11, in independent groups to shorten the dependency chain. */
    const double r2 = r * r, r4 = r2 * r2;
    const double low = (1 + r) + r2 * (1.0 / 2 + r * (1.0 / 6));
    const double middle = (1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720 + r * (1.0 / 5040));
    const double high = (1.0 / 40320 + r * (1.0 / 362880)) + r2 * (1.0 / 3628800 + r * (1.0 / 39916800));
    const uint64_t bits = (uint64_t)(k + 1023) << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return (low + r4 * (middle + r4 * high)) * power;
}

double rlc_log(double x)
{
    /* x = 2^k m with m within a factor sqrt(2) of 1, and log m = 2 atanh((m - 1) / (m + 1)). */
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    const int64_t k = (int64_t)((bits + 0x00095F619980C433U) >> 52) - 1023;
    bits -= (uint64_t)k << 52;
    double m;
    memcpy(&m, &bits, sizeof m);
    const double s = (m - 1) / (m + 1), s2 = s * s, s4 = s2 * s2;
    const double low = (1 + s2 * (1.0 / 3)) + s4 * (1.0 / 5 + s2 * (1.0 / 7));
    const double high = (1.0 / 9 + s2 * (1.0 / 11)) + s4 * (1.0 / 13 + s2 * (1.0 / 15));
    return (double)k * RLC_LOG_2 + 2 * s * (low + s4 * s4 * high);
}

double rlc_tanh(double x)
{
    const double size = fabs(x), x2 = x * x;
    /* Near zero, 1 - exp cancels. */
    if (size < 0.03) return x * (1 + x2 * (-1.0 / 3 + x2 * (2.0 / 15 - x2 * (17.0 / 315))));
    const double decay = rlc_exp(-2 * size), result = (1 - decay) / (1 + decay);
    return x < 0 ? -result : result;
}

double rlc_pow(double base, double exponent)
{
    if (exponent == 0) return 1;
    return base < 1e-300 ? 0 : rlc_exp(exponent * rlc_log(base));
}

static uint32_t exponent_carry(const void *values, int64_t index)
{
    uint32_t bits;
    memcpy(&bits, (const char *)values + index * 4, sizeof bits);
    return (bits & 0x7F800000U) + 0x00800000U; /* reaches the top bit only from an all-ones exponent */
}

int64_t rlc_find_non_finite(const void *values, int64_t count)
{
    uint32_t any = 0;
    for (int64_t i = 0; i < count; i++) any |= exponent_carry(values, i);
    if (!(any >> 31)) return -1;
    int64_t at = 0;
    while (!(exponent_carry(values, at) >> 31)) at++;
    return at;
}
