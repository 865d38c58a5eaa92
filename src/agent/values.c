#include "agent/values.h"

#include "agent/agent.h"
#include "base/system/float_mode.h"
#include "policy/encoder.h"

/* Returns false if the learner predicts no values, or its tape has failed. */
static bool predict(rlc_learner *learner, int32_t count, const void *observations, float *values)
{
    const rlc_encoder *encoder = &learner->encoder;
    rlcore_tape *tape = learner->value_tape;
    rlcore_tape_reset(tape);
    const rlc_observations batch = rlc_encoder_blank(encoder, tape, count, count, true);
    if (!rlc_tape_live(tape)) return false;
    for (int32_t row = 0; row < count; row++) {
        const void *frames[RLC_MAX_FRAME_STACK] = {rlc_row_at(&encoder->spaces, observations, row)};
        for (int32_t frame = 1; frame < encoder->settings->frame_stack; frame++) frames[frame] = frames[0];
        rlc_encoder_write(encoder, &batch, row, frames);
        rlc_encoder_write_memory(&batch, row, NULL);
    }
    rlc_entries_pack(encoder, &batch);
    const rlcore_tensor *predicted =
        learner->algorithm->value ? learner->algorithm->value(learner, tape, &batch) : NULL;
    if (!predicted || !rlc_tape_live(tape)) return false;
    const rlc_value_units units = learner->scaling.units;
    for (int32_t row = 0; row < count; row++) values[row] = units.offset + units.size * predicted->data[row];
    return true;
}

bool rlc_predict_value(rlc_learner *learner, const void *observation, float *value)
{
    return predict(learner, 1, observation, value);
}

static rlcore_status predict_values(rlc_learner *learner, int32_t count, const void *observations, float *values)
{
    if (predict(learner, count, observations, values)) return RLCORE_OK;
    RLC_TRY(rlcore_tape_status(learner->value_tape));
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "%s learns no values with these settings", learner->algorithm->schema.kind);
}

rlcore_status rlcore_agent_values(rlcore_agent *agent, int32_t count, const void *observations, float *values)
{
    RLC_TRY(rlc_agent_require_learner(agent, "predict values"));
    rlc_learner *learner = agent->learner;
    const rlc_spaces *spaces = &learner->encoder.spaces;
    RLC_TRY(rlc_check_integer("count", count, 0, INT32_MAX));
    RLC_TRY(rlc_check_observations(spaces, count, NULL, observations));
    RLC_REQUIRE(values);
    rlcore_status status = RLCORE_OK;
    const rlc_float_mode host_mode = rlc_float_enter();
    for (int32_t first = 0, rows; first < count && !status; first += rows) {
        rows = rlc_min(RLC_VALUE_ROWS, count - first);
        status = predict_values(learner, rows, rlc_row_at(spaces, observations, first), values + first);
    }
    rlc_float_leave(host_mode);
    RLC_TRY(status);
    const int64_t bad = rlc_find_non_finite(values, count);
    if (bad < 0) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_NUMERIC,
                    "the value of observations[%d] is not finite: the observation or the weights are too large",
                    (int32_t)bad);
}
