/* Findings about rewards and the ends of episodes. */
#include "agent/advice/finding.h"

#include <inttypes.h>

/* A cost for each step looks the same until the goal is first found, so a reward that is not 0 gets longer. */
enum { STEPS_FOR_NO_REWARD = 8000, STEPS_FOR_ONE_REWARD = 19000, STEPS_FOR_A_SEARCH = 100000 };

enum { EPISODES_FOR_A_PATTERN = 10, LONG_EPISODE = 1000 };

static bool pays_the_same(const rlc_outcome_watch *outcomes)
{
    return outcomes->rewards && outcomes->least_reward == outcomes->greatest_reward;
}

static void check_no_reward(const rlc_case *seen, rlc_text *text)
{
    const rlc_outcome_watch *outcomes = &seen->watch->outcomes;
    if (rlc_has_seen_the_game(seen, STEPS_FOR_NO_REWARD) && rlc_outcome_watch_extreme(outcomes) == 0)
        rlc_text_append(text,
                        "every reward in %" PRId64
                        " steps was 0, so there is nothing to learn from; check that rewards "
                        "reach observe as floats, and if random play never scores, reward progress or start some "
                        "episodes near the goal",
                        seen->watch->steps);
}

const rlc_finding rlc_no_reward = {"No reward", check_no_reward, .stops_learning = true};

/* With one reward for every step, only a termination that comes sooner or later can tell good play from bad. */
static bool all_play_is_alike(const rlc_case *seen)
{
    const rlc_outcome_watch *outcomes = &seen->watch->outcomes;
    const bool length_counts =
        outcomes->terminations && (outcomes->shortest < outcomes->longest || outcomes->truncations);
    return rlc_has_seen_the_game(seen, STEPS_FOR_ONE_REWARD) && pays_the_same(outcomes) &&
           outcomes->least_reward != 0 && !length_counts;
}

static void check_constant_reward(const rlc_case *seen, rlc_text *text)
{
    const rlc_outcome_watch *outcomes = &seen->watch->outcomes;
    /* Under a cost, whatever Q-learning has not tried looks best, so it searches for the goal by itself. */
    if (seen->learner->head == RLC_HEAD_Q && outcomes->greatest_reward < 0 && seen->watch->steps < STEPS_FOR_A_SEARCH)
        return;
    if ((all_play_is_alike(seen) && !seen->watch->came_trained) || (seen->stalled && pays_the_same(outcomes)))
        rlc_text_append(text,
                        "every reward in %" PRId64 " steps was the same, %s, and no play has proved better; make it "
                        "depend on what the agent does, or end episodes with a termination at a win or a loss that "
                        "random play can reach",
                        seen->watch->steps, rlc_float_text(outcomes->least_reward).text);
}

const rlc_finding rlc_constant_reward = {"Constant reward", check_constant_reward, .stops_learning = false};

/* It goes by the present bound, so a large reward that has since become usual is no longer named. */
static void check_reward_outliers(const rlc_case *seen, rlc_text *text)
{
    const rlc_reward_shaping *shaping = &seen->learner->scaling.shaping;
    const float extreme = rlc_outcome_watch_extreme(&seen->watch->outcomes);
    const rlc_reward_normaliser *normaliser = &seen->learner->scaling.rewards;
    if (!seen->learner->settings->normalise_rewards) return;
    rlc_reward_shaping now = *shaping;
    rlc_reward_normaliser_freeze(normaliser, &now);
    if (rlc_has_watched(seen, 1000, 64) && fabs(rlc_reward_as_asked(shaping, extreme)) > now.glitch)
        rlc_text_append(text,
                        "a reward of %s was thousands of times the usual size, and was limited to %s; look for a "
                        "glitch, or make a real prize smaller",
                        rlc_rough_text(extreme).text, rlc_rough_text(copysign(now.usual, extreme) / now.factor).text);
}

const rlc_finding rlc_reward_outliers = {"Reward outliers", check_reward_outliers, .stops_learning = false};

static void check_no_ends(const rlc_case *seen, rlc_text *text)
{
    if (!seen->watch->outcomes.longest && rlc_has_watched(seen, 0, LONG_EPISODE) &&
        (seen->stalled || all_play_is_alike(seen)))
        rlc_text_append(text,
                        "no episode has ended in %" PRId64 " steps, and play is no better; tell observe of a win or a "
                        "loss as a termination, and restart a slot that is stuck with a truncation",
                        seen->watch->steps);
}

const rlc_finding rlc_no_ends = {"No ends", check_no_ends, .stops_learning = true};

static void check_one_step(const rlc_case *seen, rlc_text *text)
{
    if (seen->watch->outcomes.longest == 1 && (seen->stalled || all_play_is_alike(seen)))
        rlc_text_append(text,
                        "every episode has lasted one step, so the agent cannot look ahead, and play is no better; "
                        "give observe an end only on an episode's last step");
}

const rlc_finding rlc_one_step_episodes = {"One-step episodes", check_one_step, .stops_learning = true};

/* A game that pays only at its end does end there, and so does one that shows the time. */
static void check_time_limit(const rlc_case *seen, rlc_text *text)
{
    const rlc_outcome_watch *outcomes = &seen->watch->outcomes;
    if (outcomes->truncations || !outcomes->paid_before_an_end || outcomes->longest < 2) return;
    if (rlc_input_watch_has_clock(&seen->watch->inputs)) return;
    if (outcomes->at_longest >= EPISODES_FOR_A_PATTERN && outcomes->at_longest >= outcomes->since_longest / 4 &&
        rlc_has_watched(seen, 2000, outcomes->longest < 1000 ? 2 * outcomes->longest : 1000))
        rlc_text_append(
            text,
            "%" PRId64 " episodes terminated after exactly %" PRId64
            " steps and none ran longer; show the agent the time that is left if the game really ends there, "
            "or else report it as a truncation, so that ordinary states do not seem fatal",
            outcomes->at_longest, outcomes->longest);
}

const rlc_finding rlc_time_limit = {"Time limit", check_time_limit, .stops_learning = false};
