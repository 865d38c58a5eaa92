#include "algos/on_policy/minibatches.h"

/* Bounds the work of one piece. A trace has long faded by then. */
enum { LONGEST_SEGMENT = 4096 };

void rlc_suit_minibatches(rlc_agent_settings *agent, int32_t least_steps)
{
    rlc_minibatch_settings *settings = (rlc_minibatch_settings *)agent;
    /* Shorter stretches of each slot would leave the targets to the predicted values alone. */
    if (!settings->rollout_steps)
        settings->rollout_steps = rlc_min(
            rlc_max(rlc_max(32 * rlc_playing_slots(agent), least_steps), settings->batch_size), RLC_MOST_ROLLOUT_STEPS);
    if (!settings->batch_size)
        settings->batch_size = rlc_min(rlc_max(settings->rollout_steps / 16, 128), RLC_MAX_BATCH);
    if (agent->max_policy_lag >= 0) return;
    const int64_t three_rounds =
        3 * (int64_t)settings->epochs * ((settings->rollout_steps - 1) / settings->batch_size + 1);
    agent->max_policy_lag = three_rounds < RLC_MAX_POLICY_LAG ? (int32_t)three_rounds : RLC_MAX_POLICY_LAG;
}

static rlc_round_plan plan(const rlc_agent_settings *agent)
{
    const rlc_minibatch_settings *settings = (const rlc_minibatch_settings *)agent;
    /* No longer than a round, so that an overflow drops the old steps of a long episode and keeps the new. */
    const int32_t longest = rlc_min(settings->rollout_steps, LONGEST_SEGMENT);
    return (rlc_round_plan){.steps = settings->rollout_steps,
                            .longest = agent->behaviour.body.lstm_size ? settings->on_policy.unroll_length : longest,
                            .cuts_open_segments = true,
                            .epochs = settings->epochs,
                            .batch_steps = settings->batch_size};
}

const rlc_on_policy_family rlc_minibatch_family = {plan};
