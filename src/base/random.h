/* Seeded random streams: xoshiro256++ (Blackman and Vigna, 2021), seeded through SplitMix64. */
#ifndef RLC_BASE_RANDOM_H
#define RLC_BASE_RANDOM_H

#include "base/context.h"

typedef struct rlc_random {
    uint64_t state[4];
} rlc_random;

struct rlcore_random {
    const rlcore_context *context;
    rlc_random stream;
};

/* Keeps the streams of one seed apart: pass one of these plus a slot's or a network's number. */
#define RLC_STREAM_WEIGHTS ((uint64_t)1 << 48)
#define RLC_STREAM_LEARNING ((uint64_t)2 << 48)
#define RLC_STREAM_ACTING ((uint64_t)3 << 48)
#define RLC_STREAM_POLICY ((uint64_t)4 << 48)
#define RLC_STREAM_ENVIRONMENT ((uint64_t)5 << 48)
#define RLC_STREAM_SEATING ((uint64_t)6 << 48)

rlc_random rlc_random_seeded(uint64_t seed, uint64_t stream);

static inline uint64_t rlc_random_next(rlc_random *random)
{
    uint64_t *s = random->state;
    const uint64_t sum = s[0] + s[3], result = (sum << 23 | sum >> 41) + s[0], shifted = s[1] << 17;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = s[3] << 45 | s[3] >> 19;
    return result;
}

/* In [0, 1). */
static inline float rlc_random_float(rlc_random *random)
{
    return (float)(int32_t)(rlc_random_next(random) >> 40) * 0x1p-24F;
}

static inline double rlc_random_double(rlc_random *random)
{
    return (double)(int64_t)(rlc_random_next(random) >> 11) * 0x1p-53;
}

/* From 0 to bound - 1. Scaling 64 random bits leaves a bias below 2^-33. */
static inline int32_t rlc_random_below(rlc_random *random, int32_t bound)
{
    const uint64_t bits = rlc_random_next(random), range = (uint64_t)bound;
    return (int32_t)(((bits >> 32) * range + ((bits & 0xFFFFFFFFU) * range >> 32)) >> 32);
}

void rlc_random_normals(rlc_random *random, int64_t count, float *values);

#endif
