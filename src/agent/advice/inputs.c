/* Findings about observations. */
#include "agent/advice/finding.h"

#include <inttypes.h>

enum { MOST_NAMED = 6 };

/* A longer row is likely made by a loop, and to have places that are rarely used. */
enum { LONGEST_HAND_FILLED_ROW = 64 };

typedef bool input_test(const rlc_input_watch *inputs, int32_t index);

static bool is_absent(const rlc_input_watch *inputs, int32_t index)
{
    return index >= inputs->encoder->float_count && !(inputs->seen[index] & RLC_SEEN_ENTRY);
}

static bool is_constant(const rlc_input_watch *inputs, int32_t index)
{
    return !is_absent(inputs, index) && !(inputs->seen[index] & RLC_SEEN_CHANGED);
}

static bool is_always_zero(const rlc_input_watch *inputs, int32_t index)
{
    return !is_absent(inputs, index) && !(inputs->seen[index] & (RLC_SEEN_TINY | RLC_SEEN_ORDINARY));
}

static bool is_only_tiny(const rlc_input_watch *inputs, int32_t index)
{
    return (inputs->seen[index] & (RLC_SEEN_TINY | RLC_SEEN_ORDINARY)) == RLC_SEEN_TINY;
}

static bool is_graded(const rlc_input_watch *inputs, int32_t index)
{
    return inputs->seen[index] & RLC_SEEN_GRADED;
}

static bool is_large(const rlc_input_watch *inputs, int32_t index)
{
    return inputs->seen[index] & RLC_SEEN_LARGE;
}

static int32_t count_inputs(const rlc_case *seen, input_test *test, int32_t first)
{
    int32_t count = 0;
    for (int32_t i = first; i < rlc_input_count(&seen->learner->encoder); i++) count += test(&seen->watch->inputs, i);
    return count;
}

static int32_t first_extra_feature(const rlc_encoder *encoder)
{
    return encoder->spaces.bytes ? 0 : encoder->spaces.observation_count;
}

static void name_input(const rlc_case *seen, int32_t index, rlc_text *text)
{
    const rlc_encoder *encoder = &seen->learner->encoder;
    const int32_t extra = index - first_extra_feature(encoder), list = rlc_list_of_input(encoder, index);
    if (list >= 0)
        rlc_text_append(text, "float %d of list %d", index - rlc_first_entry_input(encoder, list), list);
    else
        rlc_text_append(text, "%s[%d]", extra < 0 ? "observation" : "extra_features", extra < 0 ? index : extra);
}

/* Names the inputs from `first` on that pass, with their verb. Returns whether there are any. */
static bool name_inputs(const rlc_case *seen, input_test *test, int32_t first, rlc_text *text)
{
    const int32_t count = count_inputs(seen, test, first);
    for (int32_t i = first, named = 0; named < count && named < MOST_NAMED; i++) {
        if (!test(&seen->watch->inputs, i)) continue;
        if (named++) rlc_text_append(text, named == count ? " and " : ", ");
        name_input(seen, i, text);
    }
    if (count > MOST_NAMED) rlc_text_append(text, " and %d more", count - MOST_NAMED);
    if (count) rlc_text_append(text, count > 1 ? " have" : " has");
    return count > 0;
}

static bool recent_row_is_tiny(const rlc_case *seen)
{
    const rlc_encoder *encoder = &seen->learner->encoder;
    const float *values = (const float *)(const void *)seen->watch->recent_row + encoder->float_offset;
    bool any = false, all = true;
    for (int32_t i = 0; i < encoder->float_count; i++) {
        any |= rlc_is_tiny(values[i]);
        all &= rlc_is_tiny(values[i]) || !rlc_size_bits(values[i]);
    }
    return any && all;
}

static void check_integers(const rlc_case *seen, rlc_text *text)
{
    if (rlc_has_watched(seen, 1000, 10)) (void)name_inputs(seen, is_only_tiny, 0, text);
    if (!text->length && seen->collapsed && recent_row_is_tiny(seen)) rlc_text_append(text, "a recent row has");
    if (text->length)
        rlc_text_append(text, " held only 0 and sizes below 1e-30, which is how the bits of integers read as floats; "
                              "convert each value to a 32-bit float");
}

const rlc_finding rlc_integer_inputs = {"Integer inputs", check_integers, .stops_learning = true};

/* A bandit has nothing to see, and good play can come to rest. */
static void check_frozen(const rlc_case *seen, rlc_text *text)
{
    const rlc_watch *watch = seen->watch;
    const int64_t repeats = watch->staleness.repeats;
    const bool may_be_sound = watch->staleness.ever_changed || watch->outcomes.longest == 1;
    if (repeats >= 2000 && repeats >= 50 * (int64_t)watch->lanes && (!may_be_sound || seen->stalled || seen->collapsed))
        rlc_text_append(text,
                        "no slot's observation has changed in %" PRId64
                        " steps, so the agent plays blind; fill in each slot's row before every act",
                        repeats);
}

const rlc_finding rlc_frozen_inputs = {"Frozen observations", check_frozen, .stops_learning = true};

/* A critic's lists are left empty by algorithms without one. */
static void check_empty(const rlc_case *seen, rlc_text *text)
{
    const rlc_encoder *encoder = &seen->learner->encoder;
    const int32_t lists = encoder->spaces.lists.count - encoder->spaces.settings->critic_lists;
    for (int32_t list = 0; list < lists && !text->length && rlc_has_seen_the_game(seen, 16000); list++)
        if (is_absent(&seen->watch->inputs, rlc_first_entry_input(encoder, list)))
            rlc_text_append(text,
                            "list %d of entities has had a count of 0 in all %" PRId64
                            " steps; write each list's count before its entries",
                            list, seen->watch->steps);
}

const rlc_finding rlc_empty_list = {"Empty list", check_empty, .stops_learning = false};

/* A few constants do no harm, but a 0 among measurements has probably been forgotten. Among flags it may be rare. */
static void check_constant(const rlc_case *seen, rlc_text *text)
{
    const rlc_encoder *encoder = &seen->learner->encoder;
    if (!rlc_has_seen_the_game(seen, 16000) || !seen->watch->staleness.ever_changed) return;
    const int32_t first = encoder->channels ? first_extra_feature(encoder) : 0,
                  count = rlc_input_count(encoder) - first;
    const int32_t constant = count_inputs(seen, is_constant, first);
    const bool hand_filled =
        count <= LONGEST_HAND_FILLED_ROW && 2 * count_inputs(seen, is_graded, first) > count - constant;
    if (seen->stalled && 2 * constant >= count && name_inputs(seen, is_constant, first, text))
        rlc_text_append(text, " never changed in %" PRId64 " steps, and play is no better", seen->watch->steps);
    else if (hand_filled && name_inputs(seen, is_always_zero, first, text))
        rlc_text_append(text, " never changed from 0 in %" PRId64 " steps", seen->watch->steps);
    if (text->length) rlc_text_append(text, "; fill in every input before each act, or leave out what is not used");
}

const rlc_finding rlc_constant_inputs = {"Constant inputs", check_constant, .stops_learning = false};

static void check_large(const rlc_case *seen, rlc_text *text)
{
    if (!rlc_encoder_normalises(&seen->learner->encoder) && name_inputs(seen, is_large, 0, text))
        rlc_text_append(text,
                        " passed %d in size, and a network learns badly from such units; scale inputs to about 1, or "
                        "start again with normalise_observations=true",
                        RLC_LARGE_INPUT);
}

const rlc_finding rlc_large_inputs = {"Large inputs", check_large, .stops_learning = false};

static void check_outliers(const rlc_case *seen, rlc_text *text)
{
    const rlc_watch *watch = seen->watch;
    if (!watch->outliers) return;
    name_input(seen, watch->outlier_input, text);
    rlc_text_append(text, " was %s at step %" PRId64 ", over %d deviations from its mean, and was limited",
                    rlc_rough_text(watch->outlier_value).text, watch->outlier_step, RLC_OUTLIER_DEVIATIONS);
    if (watch->outliers > 1) rlc_text_append(text, ", the latest of %" PRId64 " such steps", watch->outliers);
    rlc_text_append(text, "; look for a glitch, or for a special value such as a huge distance to nothing");
}

const rlc_finding rlc_input_outliers = {"Input outliers", check_outliers, .stops_learning = false};
