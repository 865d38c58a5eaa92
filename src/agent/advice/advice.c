/* Why an agent may not be learning: causes first, and then symptoms. */
#include "agent/advice/finding.h"
#include "base/system/float_mode.h"

static const rlc_finding *const findings[] = {
    &rlc_learn_not_called, &rlc_learn_starved,    &rlc_no_rate,           &rlc_integer_inputs,
    &rlc_empty_list,       &rlc_frozen_inputs,    &rlc_no_demonstrations, &rlc_demonstrations_forgotten,
    &rlc_no_reward,        &rlc_values_diverge,   &rlc_one_step_episodes, &rlc_no_ends,
    &rlc_time_limit,       &rlc_high_rate,        &rlc_constant_inputs,   &rlc_large_inputs,
    &rlc_input_outliers,   &rlc_reward_outliers,  &rlc_action_at_bound,   &rlc_no_exploration,
    &rlc_constant_reward,  &rlc_return_collapsed,
};

/* The later ones are about rewards, or about play that has not improved. */
enum { KINDS_FOR_A_CLONE = 8 };

_Static_assert(RLC_COUNT_OF(findings) == RLC_FINDING_KINDS, "an agent has room for a sentence of each kind");

/* By then, every algorithm has got better at every small game in the benchmarks. A large game can take longer, so a
 * stall is no finding by itself. */
enum { PATIENCE_STEPS = 15000, PATIENCE_STEPS_PER_LANE = 300, PATIENCE_UPDATES = 500 };

static bool is_no_better(const rlc_case *seen)
{
    const rlc_watch *watch = seen->watch;
    /* Scores say little about an agent that is often overridden, or that plays against itself. */
    if (seen->learner->overridden_steps > watch->steps / 4 || seen->agent->seating) return false;
    return watch->learning_steps >= PATIENCE_STEPS && rlc_has_watched(seen, 0, PATIENCE_STEPS_PER_LANE) &&
           seen->learner->updates >= PATIENCE_UPDATES && !watch->returns.rose && !watch->stretches.rose;
}

static const char *find(rlcore_agent *agent, int32_t index)
{
    rlc_case seen = {.agent = agent, .learner = agent->learner, .watch = &agent->learner->watch};
    seen.no_better = is_no_better(&seen);
    seen.stalled = seen.no_better && !seen.watch->came_trained;
    seen.collapsed = !agent->seating && rlc_trend_collapsed(rlc_score_trend(seen.watch));
    const int32_t kinds = agent->algorithm->source->clones ? KINDS_FOR_A_CLONE : RLC_FINDING_KINDS;
    for (int32_t kind = 0; kind < kinds; kind++) {
        char rest[RLC_SENTENCE_CAPACITY];
        rlc_text text = {rest, sizeof rest, 0};
        findings[kind]->check(&seen, &text);
        if (!text.length) continue;
        seen.stalled &= !findings[kind]->stops_learning;
        if (index-- > 0) continue;
        rlc_text sentence = {agent->sentences[kind], sizeof *agent->sentences, 0};
        rlc_text_append(&sentence, "%s: %s.", findings[kind]->kind, rest);
        return sentence.buffer;
    }
    return NULL;
}

const char *rlcore_agent_advice(rlcore_agent *agent, int32_t index)
{
    if (!agent || !agent->learner || index < 0) return NULL;
    const rlc_float_mode host_mode = rlc_float_enter();
    const char *sentence = find(agent, index);
    rlc_float_leave(host_mode);
    return sentence;
}
