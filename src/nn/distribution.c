#include "nn/distribution.h"

#include "tensor/kernels/kernels.h"

static rlcore_tensor *add_to(rlcore_tape *tape, rlcore_tensor *sum, rlcore_tensor *term)
{
    return sum ? rlcore_op_add(tape, sum, term) : term;
}

rlc_likelihood rlc_distribution_evaluate(rlcore_tape *tape, const rlc_spaces *spaces, rlcore_tensor *parameters,
                                         rlcore_tensor *log_deviation, rlcore_tensor *mask, rlcore_tensor *actions)
{
    rlc_likelihood total = {0};
    for (int32_t choice = 0, first = 0; choice < spaces->choices; choice++) {
        const int32_t count = spaces->settings->discrete_actions.at[choice];
        rlcore_tensor *logits = rlcore_op_columns(tape, parameters, first, count);
        if (mask) logits = rlcore_op_mask(tape, logits, rlcore_op_columns(tape, mask, first, count));
        rlcore_tensor *log_probabilities = rlcore_op_log_softmax(tape, logits);
        rlcore_tensor *chosen = rlcore_op_gather(tape, log_probabilities, rlcore_op_columns(tape, actions, choice, 1));
        total.log_probability = add_to(tape, total.log_probability, chosen);
        total.entropy = add_to(tape, total.entropy, rlcore_op_categorical_entropy(tape, log_probabilities));
        first += count;
    }
    if (!spaces->continuous) return total;

    rlcore_tensor *mean = rlcore_op_columns(tape, parameters, spaces->options, spaces->continuous);
    rlcore_tensor *drawn = rlcore_op_columns(tape, actions, spaces->choices, spaces->continuous);
    total.log_probability =
        add_to(tape, total.log_probability, rlcore_op_gaussian_log_prob(tape, mean, log_deviation, drawn));
    /* The Gaussian's entropy is the same in every row; adding it to a column spreads it over them. */
    if (!total.entropy) total.entropy = rlcore_op_affine(tape, rlcore_op_columns(tape, actions, 0, 1), 0, 0);
    total.entropy = rlcore_op_add(tape, total.entropy, rlcore_op_gaussian_entropy(tape, log_deviation));
    return total;
}

int32_t rlc_best_option(const float *scores, const float *mask, int32_t count)
{
    int32_t best = -1;
    for (int32_t i = 0; i < count; i++)
        if ((!mask || mask[i] != 0) && (best < 0 || scores[i] > scores[best])) best = i;
    return best;
}

int32_t rlc_uniform_option(const float *mask, int32_t count, rlc_random *random)
{
    if (!mask) return rlc_random_below(random, count);
    int32_t allowed = 0, option = 0;
    for (int32_t i = 0; i < count; i++) allowed += mask[i] != 0;
    for (int32_t skip = rlc_random_below(random, allowed); mask[option] == 0 || skip-- > 0;) option++;
    return option;
}

rlcore_status rlc_softmax_init(rlc_softmax *self, const rlcore_context *context, const rlc_spaces *spaces, int32_t rows)
{
    self->spaces = spaces;
    RLC_NEW_BULK(context, self->shifted, rlc_round_up((int64_t)rows * spaces->options, RLC_LANES));
    RLC_NEW_BULK(context, self->probabilities, rlc_round_up((int64_t)rows * spaces->options, RLC_LANES));
    RLC_NEW_BULK(context, self->log_sums, rlc_round_up((int64_t)rows * spaces->choices, RLC_LANES));
    return rlc_kernels_choose(context, &self->kernels);
}

void rlc_softmax_free(rlc_softmax *self, const rlcore_context *context)
{
    rlc_free(context, self->shifted);
    rlc_free(context, self->probabilities);
    rlc_free(context, self->log_sums);
}

static void apply(const rlc_softmax *self, rlc_function function, int64_t count, const float *values, float *out)
{
    const rlc_kernels *kernels = count > RLC_SHORT_ROW ? self->kernels : rlc_kernels_for_one_row(self->kernels);
    kernels->elementwise->of[function].forward(
        &(rlc_elements){rlc_round_up(count, RLC_LANES), values, values, values, .out = out});
}

static inline void shift(int32_t count, const float *logits, const float *mask, float *shifted)
{
    float highest = -INFINITY;
    for (int32_t i = 0; i < count; i++) {
        shifted[i] = mask && mask[i] == 0 ? -INFINITY : logits[i];
        highest = shifted[i] > highest ? shifted[i] : highest;
    }
    for (int32_t i = 0; i < count; i++) shifted[i] -= highest;
}

/* Returns what they added up to. */
static inline float normalise(int32_t count, float *values)
{
    double sum = 0;
    for (int32_t i = 0; i < count; i++) sum += values[i];
    const float scale = 1 / (float)sum;
    for (int32_t i = 0; i < count; i++) values[i] *= scale;
    return (float)sum;
}

void rlc_softmax_run(const rlc_softmax *self, int32_t rows, const float *logits, int64_t stride, const float *masks,
                     int64_t mask_stride)
{
    const int64_t choices = self->spaces->choices, options = self->spaces->options;
    const int32_t *counts = self->spaces->settings->discrete_actions.at;
    if (!choices) return;
    for (int64_t choice = 0, first = 0; choice < choices; first += counts[choice++])
        for (int64_t row = 0; row < rows; row++)
            shift(counts[choice], logits + row * stride + first, masks ? masks + row * mask_stride + first : NULL,
                  self->shifted + row * options + first);
    apply(self, RLC_FUNCTION_EXP, rows * options, self->shifted, self->probabilities);
    for (int64_t choice = 0, first = 0; choice < choices; first += counts[choice++])
        for (int64_t row = 0; row < rows; row++)
            self->log_sums[row * choices + choice] =
                normalise(counts[choice], self->probabilities + row * options + first);
    apply(self, RLC_FUNCTION_LOG, rows * choices, self->log_sums, self->log_sums);
}

/* Never returns an option of probability 0, even if rounding leaves the sum short of the draw. */
static int32_t draw_option(const float *probabilities, int32_t count, rlc_random *random)
{
    double rest = rlc_random_double(random);
    int32_t drawn = 0;
    for (int32_t i = 0; i < count; i++) {
        drawn += (i - drawn) * ((rest >= 0) & (probabilities[i] > 0)); /* a branch here could not be predicted */
        rest -= probabilities[i];
    }
    return drawn;
}

float rlc_distribution_sample(const rlc_softmax *softmax, int32_t row, const float *parameters, rlc_random *random,
                              float *action)
{
    const rlc_spaces *spaces = softmax->spaces;
    double log_probability = 0;
    for (int64_t choice = 0, first = (int64_t)row * spaces->options; choice < spaces->choices; choice++) {
        const int32_t count = spaces->settings->discrete_actions.at[choice];
        const int32_t option = draw_option(softmax->probabilities + first, count, random);
        log_probability +=
            softmax->shifted[first + option] - softmax->log_sums[(int64_t)row * spaces->choices + choice];
        *action++ = (float)option;
        first += count;
    }
    if (!spaces->continuous) return (float)log_probability;
    const float *mean = parameters + spaces->options, *log_deviation = mean + spaces->continuous;
    rlc_random_normals(random, spaces->continuous, action);
    for (int32_t i = 0; i < spaces->continuous; i++) {
        const double noise = action[i];
        /* Training keeps it far within these, but a file can hold anything. */
        const double bounded = rlc_clamp(log_deviation[i], -20, 5);
        log_probability -= 0.5 * noise * noise + bounded + RLC_HALF_LOG_2_PI;
        action[i] = (float)(mean[i] + rlc_exp(bounded) * noise);
    }
    return (float)log_probability;
}
