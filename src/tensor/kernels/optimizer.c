#include "tensor/kernels/optimizer.h"

#include "tensor/kernels/vec.h"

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

/* `plain` leaves out the settings that are rarely used. The flags are constants where this is inlined. */
RLC_INLINE void run_step(const rlc_step *step, bool has_first, bool has_second, bool plain)
{
    const rlc_step s = *step; /* a copy, which the stores cannot alias */
    for (int64_t i = 0; i < s.count; i += RLC_LANES) {
        vec weight = vec_load(s.weights + i);
        vec gradient = vec_mul(vec_load(s.gradients + i), vec_set(s.gradient_scale));
        if (!plain) {
            gradient = limited(vec_fma(vec_set(s.penalty), weight, gradient), RLC_MAX_GRADIENT);
            weight = vec_mul(weight, vec_set(s.keep));
        }
        vec first = gradient;
        if (has_first) {
            first = vec_fma(vec_set(s.first_decay), vec_load(s.first + i), vec_mul(vec_set(s.first_share), gradient));
            vec_store(s.first + i, zero_if_tiny(first, vec_abs(first)));
        }
        vec move = vec_mul(vec_set(s.rate), first);
        if (has_second) {
            const vec kept = vec_mul(vec_set(s.second_decay), vec_load(s.second + i));
            const vec second = vec_fma(vec_mul(vec_set(s.second_share), gradient), gradient, kept);
            vec_store(s.second + i, zero_if_tiny(second, second));
            move = vec_div(move, root_plus(plain ? second : vec_add(second, vec_set(s.inner_eps)), s.outer_eps));
        }
        weight = limited(vec_sub(weight, move), RLC_MAX_WEIGHT);
        vec_store(s.weights + i, weight);
        if (s.target) vec_store(s.target + i, blended(vec_load(s.target + i), weight, s.tau));
    }
}

static void take_step(const rlc_step *step)
{
    if (step->first && step->second && step->penalty == 0 && step->keep == 1 && step->inner_eps == 0)
        run_step(step, true, true, true);
    else
        run_step(step, step->first != NULL, step->second != NULL, false);
}

static void blend(int64_t count, float *target, const float *source, float tau)
{
    for (int64_t i = 0; i < count; i += RLC_LANES)
        vec_store(target + i, blended(vec_load(target + i), vec_load(source + i), tau));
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

const rlc_optimizer_kernels RLC_IN_SET(rlc_optimizer_kernels) = {
    .step = take_step, .blend = blend, .sum_of_squares = sum_of_squares};
