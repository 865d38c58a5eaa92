/* Findings about the calls to learn, and about what they have made of the agent. */
#include "agent/advice/finding.h"
#include "agent/values.h"
#include "learner/schedules.h"

enum { QUIET_STEPS = 10000, QUIET_STEPS_PER_LANE = 16 };

/* Calls do not fill their budgets, and the work has to catch up as well as keep up. */
static const double headroom = 1.5;

/* Far above every default. */
static const double high_rate = 0.03;

static void check_not_called(const rlc_case *seen, rlc_text *text)
{
    const rlc_learner *learner = seen->learner;
    const rlc_pace *pace = &seen->agent->pace;
    const double unseen = rlc_intake_unseen_steps(&seen->agent->intake);
    const double steps = rlc_pace_steps(learner) + unseen - pace->quiet_since;
    if (steps < QUIET_STEPS || steps < QUIET_STEPS_PER_LANE * (double)learner->lanes) return;
    if (unseen == 0 && !rlc_learner_is_ready(learner)) return;
    rlc_text_append(text, "no update has run for %s steps, as learn ", rlc_rough_text(steps).text);
    rlc_text_append(text, pace->not_allowed
                              ? "is given a limit of 0; in C its time is in microseconds and not seconds, and an "
                                "unused limit is RLCORE_NO_LIMIT"
                              : "was not called; call it every frame");
}

const rlc_finding rlc_learn_not_called = {"Not learning", check_not_called, .stops_learning = true};

static void check_starved(const rlc_case *seen, rlc_text *text)
{
    const rlc_pace *pace = &seen->agent->pace;
    if (!rlc_pace_is_behind(pace)) return;
    const rlc_pace_counts *window = &pace->latest;
    const double shortfall = rlc_pace_shortfall(pace, seen->learner), *calls = window->calls;
    rlc_text_append(text, "learn ran %s of the %s updates that the last %s steps needed; ",
                    rlc_rough_text(window->updates).text,
                    rlc_rough_text(ceil(shortfall * (window->updates ? window->updates : 1))).text,
                    rlc_rough_text(window->steps).text);
    if (calls[RLC_CALL_OUT_OF_TIME] > calls[RLC_CALL_FINISHED]) {
        const double each = window->nanoseconds / 1000 / (calls[RLC_CALL_OUT_OF_TIME] + calls[RLC_CALL_FINISHED]);
        rlc_text_append(text, "a budget of %s microseconds for each call %s",
                        rlc_rough_text(ceil(headroom * shortfall * each)).text,
                        window->updates ? "would keep up" : "is the least that could keep up");
    } else if (calls[RLC_CALL_OUT_OF_UPDATES] > calls[RLC_CALL_FINISHED]) {
        const double each = window->updates / calls[RLC_CALL_OUT_OF_UPDATES];
        rlc_text_append(text, "a max_updates of %s for each call would keep up",
                        rlc_rough_text(ceil(headroom * shortfall * each)).text);
    } else {
        rlc_text_append(text, "call it more often%s",
                        seen->learner->settings->actors ? ", or let the actors wait for queue_room" : "");
    }
}

const rlc_finding rlc_learn_starved = {"Learning starved", check_starved, .stops_learning = true};

static void check_no_rate(const rlc_case *seen, rlc_text *text)
{
    const rlc_learner *learner = seen->learner;
    /* A run that is meant to end at total_steps passes it by a little. */
    const double past = (double)learner->played.steps - (double)learner->settings->total_steps;
    if (past >= 0 && (past < QUIET_STEPS || past < QUIET_STEPS_PER_LANE * (double)learner->lanes)) return;
    if (rlc_scheduled_value(learner, RLC_RATE_SHARE, 1) == 0)
        rlc_text_append(text, "the learning rate has fallen to 0, and stays there even if total_steps is raised; "
                              "raise learning_rate_end to go on learning");
}

const rlc_finding rlc_no_rate = {"Schedule over", check_no_rate, .stops_learning = true};

static void check_high_rate(const rlc_case *seen, rlc_text *text)
{
    const double rate = seen->learner->settings->optimizer.learning_rate;
    if (seen->no_better && rate >= high_rate)
        rlc_text_append(text,
                        "play is no better with a learning rate of %s; start again with a "
                        "lower learning_rate, such as the default",
                        rlc_rough_text(rate).text);
}

const rlc_finding rlc_high_rate = {"High learning rate", check_high_rate, .stops_learning = true};

/* The most that the rewards so far could add up to, as a distance from the networks' zero. */
static double greatest_value(const rlc_case *seen)
{
    const rlc_learner *learner = seen->learner;
    const rlc_outcome_watch *outcomes = &seen->watch->outcomes;
    const rlc_value_units units = learner->scaling.units;
    const double gamma = learner->settings->gamma, longest = outcomes->longest ? (double)outcomes->longest : 1000;
    const double horizon = (1 - gamma) * longest > 1e-3 ? 1 / (1 - gamma) : longest;
    /* A step's worth of one unit leaves room for untrained weights and for SAC's entropy. */
    const double allowance = 1 + (learner->head == RLC_HEAD_SQUASHED ? learner->encoder.spaces.continuous : 0);
    return (fabsf(rlc_outcome_watch_extreme(outcomes)) + allowance * units.size) * horizon + fabsf(units.offset);
}

static void check_diverging(const rlc_case *seen, rlc_text *text)
{
    const rlc_learner *learner = seen->learner;
    const rlc_pace *pace = &seen->agent->pace;
    const double discarded =
        (double)learner->discarded_updates - pace->start.discarded_updates + pace->latest.discarded_updates;
    float value;
    if (discarded > 0) {
        rlc_text_append(text, "%s recent update%s discarded for a loss or gradient that was not finite",
                        rlc_rough_text(discarded).text, discarded > 1 ? "s were" : " was");
    } else if (seen->watch->has_recent_row && learner->updates && rlc_has_seen_the_game(seen, 2000) &&
               !learner->scaling.adopted && rlc_predict_value(seen->agent->learner, seen->watch->recent_row, &value) &&
               !(fabs((double)value - learner->scaling.units.offset) < 2 * greatest_value(seen))) {
        rlc_text_append(text, "the agent expects a return of %s, though no reward has been larger than %s",
                        rlc_rough_text(value).text,
                        rlc_rough_text(fabsf(rlc_outcome_watch_extreme(&seen->watch->outcomes))).text);
    } else {
        return;
    }
    /* Nothing anchors the value of a state that is only ever the last. */
    const rlc_outcome_watch *outcomes = &seen->watch->outcomes;
    const bool cut_at_will = !outcomes->terminations && outcomes->shortest < outcomes->longest;
    rlc_text_append(text, "; %sstart again with a lower learning_rate%s%s",
                    cut_at_will ? "report a win or a loss as a termination and not a truncation, or else " : "",
                    learner->settings->critic_learning_rate > 0 ? " and critic_learning_rate" : "",
                    learner->settings->gamma > 0.999 ? " or gamma" : "");
}

const rlc_finding rlc_values_diverge = {"Values diverge", check_diverging, .stops_learning = true};

static void check_collapsed(const rlc_case *seen, rlc_text *text)
{
    const rlc_trend *trend = rlc_score_trend(seen->watch);
    if (!seen->collapsed) return;
    if (trend == &seen->watch->returns)
        rlc_text_append(text, "the return");
    else
        rlc_text_append(text, "the reward in %d steps", RLC_STRETCH);
    rlc_text_append(text, " has fallen to %s from its best of %s near step %s; ",
                    rlc_rough_text(trend->latest.mean).text, rlc_rough_text(trend->best.mean).text,
                    rlc_rough_text(trend->best.step).text);
    if (trend->latest.mean == 0 && trend->latest.variance == 0)
        rlc_text_append(text, "check that rewards still reach observe, or else ");
    else
        rlc_text_append(text, "unless the game has changed, ");
    rlc_text_append(text, "go back to a checkpoint from then and lower learning_rate");
}

const rlc_finding rlc_return_collapsed = {"Return collapsed", check_collapsed, .stops_learning = false};
