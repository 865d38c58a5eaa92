#include "learner/cloning/loss.h"

/* Q-values are cloned as logits, in units of this. Normalised returns have a size of about 1. */
#define Q_TEMPERATURE 0.1F

/* The error in a continuous value that costs half a nat. */
#define TOLERANCE 0.3F

/* A tanh never reaches its bounds, and the weights would grow for ever in trying. */
#define SQUASHED_REACH 0.98F

/* The weight that is spread over all the options, so that one which the teacher never takes is still tried. */
#define PUPILS_DOUBT 0.03F

#define CLONES_DEVIATION 0.03F

/* -log p(option), summed over the choices. */
static rlcore_tensor *option_loss(const rlc_learner *learner, rlcore_tape *tape, rlcore_tensor *logits,
                                  const rlc_cloning_batch *batch)
{
    const rlc_spaces *spaces = &learner->encoder.spaces;
    const float doubt = learner->algorithm->source->clones ? 0 : PUPILS_DOUBT;
    rlcore_tensor *sum = NULL;
    for (int32_t choice = 0, first = 0; choice < spaces->choices; choice++) {
        const int32_t count = spaces->settings->discrete_actions.at[choice];
        rlcore_tensor *mask =
            batch->observations.mask ? rlcore_op_columns(tape, batch->observations.mask, first, count) : NULL;
        rlcore_tensor *own = rlcore_op_columns(tape, logits, first, count);
        rlcore_tensor *logs = rlcore_op_log_softmax(tape, mask ? rlcore_op_mask(tape, own, mask) : own);
        rlcore_tensor *taken = rlcore_op_gather(tape, logs, rlcore_op_columns(tape, batch->actions, choice, 1));
        rlcore_tensor *allowed = mask ? rlcore_op_multiply(tape, rlcore_op_clamp(tape, logs, -1e6F, 0), mask) : logs;
        rlcore_tensor *others = rlcore_op_affine(tape, rlcore_op_row_sum(tape, allowed), -doubt / (float)count, 0);
        rlcore_tensor *loss = rlcore_op_subtract(tape, others, taken);
        sum = choice ? rlcore_op_add(tape, sum, loss) : loss;
        first += count;
    }
    return sum;
}

/* A Gaussian's draws are clipped, so a mean beyond the bound that the teacher chose is no error. */
static rlcore_tensor *clipped_errors(rlcore_tape *tape, rlcore_tensor *means, rlcore_tensor *values)
{
    rlcore_tensor *errors = rlcore_op_subtract(tape, means, values);
    rlcore_tensor *counted = errors ? rlc_tape_blank(tape, errors->rows, errors->columns) : NULL;
    for (int32_t row = 0; counted && rlc_tape_live(tape) && row < errors->rows; row++) {
        const float *error = rlc_tensor_row(errors, row), *value = rlc_tensor_row(values, row);
        for (int32_t i = 0; i < errors->columns; i++)
            rlc_tensor_row(counted, row)[i] = fabsf(value[i]) < 1 || error[i] * value[i] < 0;
    }
    return rlcore_op_multiply(tape, errors, counted);
}

/* A Gaussian's likelihood would let a deviation that shrinks magnify the means' gradients without limit. So the means
 * minimise a squared error, and the deviations fit what is left of it. */
static rlcore_tensor *value_loss(const rlc_learner *learner, rlcore_tape *tape, rlc_network_output output,
                                 rlcore_tensor *actions)
{
    const rlc_spaces *spaces = &learner->encoder.spaces;
    rlcore_tensor *means = rlcore_op_columns(tape, output.heads[0], spaces->options, spaces->continuous);
    rlcore_tensor *values = rlcore_op_columns(tape, actions, spaces->choices, spaces->continuous);
    rlcore_tensor *errors = learner->head == RLC_HEAD_DISTRIBUTION
                                ? clipped_errors(tape, means, values)
                                : rlcore_op_subtract(tape, rlcore_op_tanh(tape, means),
                                                     rlcore_op_clamp(tape, values, -SQUASHED_REACH, SQUASHED_REACH));
    rlcore_tensor *squares = rlcore_op_square(tape, errors);
    rlcore_tensor *loss = rlcore_op_affine(tape, squares, 0.5F / (TOLERANCE * TOLERANCE), 0);
    if (learner->head == RLC_HEAD_DETERMINISTIC) return rlcore_op_row_sum(tape, loss);

    const float least = learner->algorithm->source->clones ? CLONES_DEVIATION : RLC_PUPILS_DEVIATION;
    rlcore_tensor *log_deviation =
        learner->head == RLC_HEAD_SQUASHED
            ? rlcore_op_clamp(tape, output.heads[1], RLC_LEAST_LOG_DEVIATION, RLC_GREATEST_LOG_DEVIATION)
            : output.free;
    rlcore_tensor *half_variance = rlcore_op_affine(tape, rlcore_op_detach(tape, squares), 0.5F, 0.5F * least * least);
    rlcore_tensor *precision =
        rlcore_op_exp(tape, rlcore_op_clamp(tape, rlcore_op_affine(tape, log_deviation, -2, 0), -80, 10));
    rlcore_tensor *fit = rlcore_op_add(tape, rlcore_op_multiply(tape, half_variance, precision), log_deviation);
    return rlcore_op_row_sum(tape, rlcore_op_add(tape, loss, rlcore_op_affine(tape, fit, 0.1F, 0)));
}

rlcore_tensor *rlc_cloning_loss(const rlc_learner *learner, rlc_workspace *work, int32_t first, int32_t count)
{
    rlcore_tape *tape = work->tape;
    const rlc_spaces *spaces = &learner->encoder.spaces;
    const rlc_cloning_batch batch = rlc_load_cloning_batch(learner, work, first, count, false);
    const rlc_network_output output = rlc_network_forward(work->networks[0], tape, &batch.observations.input, false);
    rlcore_tensor *loss = NULL;
    if (learner->head == RLC_HEAD_Q) {
        /* A dueling state value would get only rounding for a gradient, of which Adam makes whole steps. */
        rlcore_tensor *logits = rlcore_op_affine(tape, output.heads[0], 1 / Q_TEMPERATURE, 0);
        loss = rlcore_op_affine(tape, option_loss(learner, tape, logits, &batch), Q_TEMPERATURE, 0);
    } else if (spaces->choices) {
        loss = option_loss(learner, tape, output.heads[0], &batch);
    }
    if (spaces->continuous) {
        rlcore_tensor *of_values = value_loss(learner, tape, output, batch.actions);
        loss = spaces->choices ? rlcore_op_add(tape, loss, of_values) : of_values;
    }
    const float scale = learner->algorithm->loss_scale ? learner->algorithm->loss_scale(learner) : 1;
    return rlcore_op_affine(tape, rlcore_op_sum(tape, rlcore_op_multiply(tape, loss, batch.weights)),
                            scale / (float)rlc_max(rlc_cloning_rows(learner), 1), 0);
}

const rlc_phase rlc_lesson_phase = {.name = "lesson",
                                    .rows = rlc_cloning_rows,
                                    .align = rlc_align_cloning,
                                    .loss = rlc_cloning_loss,
                                    .optimizers = RLC_STEP_POLICY};

static rlcore_tensor *pull(const rlc_learner *learner, rlc_workspace *work, int32_t first, int32_t count)
{
    return rlcore_op_affine(work->tape, rlc_cloning_loss(learner, work, first, count), learner->cloning.weight, 0);
}

const rlc_phase rlc_pull_phase = {.name = "pull", .rows = rlc_cloning_rows, .align = rlc_align_cloning, .loss = pull};
