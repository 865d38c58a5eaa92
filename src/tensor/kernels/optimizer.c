#include "tensor/kernels/optimizer.h"

#include "tensor/kernels/vector/vec.h"

RLC_INLINE vec zero_if_tiny(vec x, vec size)
{
    return vec_select(vec_less(size, vec_set(RLC_LEAST_MOMENT)), vec_zero(), x);
}

RLC_INLINE vec limited(vec x, float limit)
{
    return vec_clamp(x, vec_set(-limit), vec_set(limit));
}

RLC_INLINE vec blended(vec target, vec source, float tau)
{
    return vec_fma(vec_set(tau), vec_sub(source, target), target);
}

/* sqrt(x) + eps for x >= 0. The CPU's own root would queue behind the step's division for the same slow unit, so this
 * refines a guess at 1 / sqrt(x) with two Newton steps. The first has Kadlec's constants, which suit that guess, and
 * leaves its factor for the last multiplication. */
RLC_INLINE vec root_plus(vec x, float eps)
{
    const double factor = 0.703952253;
    const vec guess = vec_guess_inverse_root(x), rough = vec_mul(x, vec_negate(guess));
    const vec first = vec_fma(rough, guess, vec_set(2.38924456F)), minus_root = vec_mul(rough, first);
    const vec second = vec_fma(minus_root, vec_mul(guess, first), vec_set((float)(3 / (factor * factor))));
    return vec_fma(vec_mul(minus_root, vec_set((float)(-0.5 * factor * factor * factor))), second, vec_set(eps));
}

/* Which parts of a step apply. `plain` leaves out the settings that are rarely used. */
typedef struct variant {
    bool has_first, has_second, plain;
} variant;

/* A vector's move, on its way to the weights. */
typedef struct fraction {
    vec numerator, denominator;
} fraction;

/* The denominator is left as the second moment. */
RLC_INLINE fraction update_moments(const rlc_step *s, variant v, int64_t i)
{
    vec gradient = vec_mul(vec_load(s->gradients + i), vec_set(s->gradient_scale));
    if (!v.plain)
        gradient = limited(vec_fma(vec_set(s->penalty), vec_load(s->weights + i), gradient), RLC_MAX_GRADIENT);
    vec first = gradient, second = vec_zero();
    if (v.has_first) {
        first = vec_fma(vec_set(s->first_decay), vec_load(s->first + i), vec_mul(vec_set(s->first_share), gradient));
        vec_store(s->first + i, zero_if_tiny(first, vec_abs(first)));
    }
    if (v.has_second) {
        const vec kept = vec_mul(vec_set(s->second_decay), vec_load(s->second + i));
        second = vec_fma(vec_mul(vec_set(s->second_share), gradient), gradient, kept);
        vec_store(s->second + i, zero_if_tiny(second, second));
    }
    return (fraction){vec_mul(vec_set(s->rate), first), v.plain ? second : vec_add(second, vec_set(s->inner_eps))};
}

RLC_INLINE fraction take_root(const rlc_step *s, variant v, fraction move)
{
    if (v.has_second) move.denominator = root_plus(move.denominator, s->outer_eps);
    return move;
}

RLC_INLINE vec divide(variant v, fraction move)
{
    return v.has_second ? vec_div(move.numerator, move.denominator) : move.numerator;
}

RLC_INLINE void move_weights(const rlc_step *s, variant v, int64_t i, vec move)
{
    vec weight = vec_load(s->weights + i);
    if (!v.plain) weight = vec_mul(weight, vec_set(s->keep));
    weight = limited(vec_sub(weight, move), RLC_MAX_WEIGHT);
    vec_store(s->weights + i, weight);
    if (s->target) vec_store(s->target + i, blended(vec_load(s->target + i), weight, s->tau));
}

/* One vector's chain of operations is too long for a CPU to overlap with the next, so four vectors are under way at
 * once, each at another stage. */
RLC_INLINE void run_step(const rlc_step *step, variant v)
{
    const rlc_step s = *step; /* a copy, which the stores cannot alias */
    const int64_t lag = 3 * (int64_t)RLC_LANES;
    fraction fresh = {vec_zero(), vec_zero()}, rooted = {vec_zero(), vec_set(1.0F)};
    vec move = vec_zero();
    for (int64_t i = 0; i < s.count + lag; i += RLC_LANES) {
        if (i >= lag) move_weights(&s, v, i - lag, move);
        move = divide(v, rooted);
        rooted = take_root(&s, v, fresh);
        if (i < s.count) fresh = update_moments(&s, v, i);
    }
}

static void take_step(const rlc_step *step)
{
    if (step->first && step->second && step->penalty == 0 && step->keep == 1 && step->inner_eps == 0)
        run_step(step, (variant){true, true, true});
    else
        run_step(step, (variant){step->first != NULL, step->second != NULL, false});
}

static void blend(int64_t count, float *target, const float *source, float tau)
{
    for (int64_t i = 0; i < count; i += RLC_LANES)
        vec_store(target + i, blended(vec_load(target + i), vec_load(source + i), tau));
}

static void add_up(int64_t first, int64_t count, float *total, const float *const *arrays, int32_t array_count)
{
    for (int64_t i = first; i < first + count; i += RLC_LANES) {
        vec sum = vec_load(total + i);
        for (int32_t j = 0; j < array_count; j++) sum = vec_add(sum, vec_load(arrays[j] + i));
        vec_store(total + i, sum);
    }
}

RLC_INLINE vec add_square(vec sum, const float *values)
{
    const vec x = vec_load(values);
    return vec_fma(x, x, sum);
}

/* Several chains of sums hide the latency of FMA. Moving on to a double after each block keeps the error small. */
static double sum_of_squares(int64_t count, const float *values)
{
    enum { CHAINS = 4, ROUND = CHAINS * RLC_LANES, BLOCK = 64 * ROUND };
    double total = 0;
    for (int64_t i = 0; i < count;) {
        const int64_t end = count - i < BLOCK ? count : i + BLOCK;
        vec sums[CHAINS] = {vec_zero(), vec_zero(), vec_zero(), vec_zero()};
        for (; i + ROUND <= end; i += ROUND) {
            RLC_UNROLL
            for (int64_t j = 0; j < CHAINS; j++) sums[j] = add_square(sums[j], values + i + j * RLC_LANES);
        }
        for (; i < end; i += RLC_LANES) sums[0] = add_square(sums[0], values + i);
        total += vec_sum(vec_add(vec_add(sums[0], sums[1]), vec_add(sums[2], sums[3])));
    }
    return total;
}

const rlc_optimizer_kernels RLC_IN_SET(rlc_optimizer_kernels) = {.step = RLC_FOR_LEARNING(take_step),
                                                                 .blend = RLC_FOR_LEARNING(blend),
                                                                 .add_up = RLC_FOR_LEARNING(add_up),
                                                                 .sum_of_squares = RLC_FOR_LEARNING(sum_of_squares)};
