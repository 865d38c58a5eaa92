/* A finding is a check that, where it sees its symptom, says what it saw and what to do. */
#ifndef RLC_AGENT_ADVICE_FINDING_H
#define RLC_AGENT_ADVICE_FINDING_H

#include "agent/agent.h"
#include "base/format.h"

typedef struct rlc_case {
    rlcore_agent *agent;
    const rlc_learner *learner;
    const rlc_watch *watch;
    bool no_better; /* though it has learned for long enough */
    bool collapsed;
    /* It should have got better by now, has not, and no earlier finding says why. Only then is a symptom that a sound
     * game can have worth a word. */
    bool stalled;
} rlc_case;

typedef struct rlc_finding {
    const char *kind; /* the sentence's first words */
    /* Appends the rest of the sentence, or nothing. */
    void (*check)(const rlc_case *seen, rlc_text *text);
    bool stops_learning; /* so that it explains a stall by itself */
} rlc_finding;

extern const rlc_finding rlc_learn_not_called, rlc_learn_starved, rlc_no_rate, rlc_high_rate, rlc_values_diverge,
    rlc_no_exploration, rlc_action_at_bound, rlc_return_collapsed;
extern const rlc_finding rlc_integer_inputs, rlc_frozen_inputs, rlc_empty_list, rlc_constant_inputs, rlc_large_inputs,
    rlc_input_outliers;
extern const rlc_finding rlc_no_demonstrations, rlc_demonstrations_forgotten;
extern const rlc_finding rlc_no_reward, rlc_constant_reward, rlc_reward_outliers, rlc_no_ends, rlc_one_step_episodes,
    rlc_time_limit;

/* Whether at least these steps have been watched, in all and for each lane. */
static inline bool rlc_has_watched(const rlc_case *seen, int64_t steps, int64_t per_lane)
{
    return seen->watch->steps >= steps && seen->watch->steps >= per_lane * seen->watch->lanes;
}

/* Whether that many steps have been watched, and the lanes have got well into their episodes or through them. */
static inline bool rlc_has_seen_the_game(const rlc_case *seen, int64_t steps)
{
    const rlc_outcome_watch *outcomes = &seen->watch->outcomes;
    const bool through = (double)outcomes->terminations + (double)outcomes->truncations > 2 * seen->watch->lanes;
    return rlc_has_watched(seen, steps, through ? 0 : 300);
}

/* Of the returns, or of stretches of play where no episode ends. */
static inline const rlc_trend *rlc_score_trend(const rlc_watch *watch)
{
    return watch->returns.latest.step > 0 ? &watch->returns : &watch->stretches;
}

/* To three significant digits, or all the whole ones. */
rlc_short_text rlc_rough_text(double value);

#endif
