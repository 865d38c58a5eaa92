#include "algos/on_policy/round_phases.h"

#include "algos/on_policy/policy_gradient.h"
#include "replay/returns.h"

static int32_t rows_to_list(const rlc_learner *learner)
{
    return rlc_round_is_new(&rlc_on_policy_of(learner)->round) ? rlc_on_policy_of(learner)->rollout.taken.rows : 0;
}

static void count_foreign_steps(rlc_learner *learner)
{
    rlc_round *round = &rlc_on_policy_to_change(learner)->round;
    if (learner->head == RLC_HEAD_Q) return;
    int32_t count = 0;
    for (int32_t i = 0; i < round->listed.positions; i++) count += !round->own[i] & (round->ends[i] != RLC_ROW_FINAL);
    round->all_foreign_steps = count;
}

const rlc_phase rlc_list_phase = {
    .name = "list", .rows = rows_to_list, .prepare = rlc_round_list, .finish = count_foreign_steps};

int32_t rlc_round_positions(const rlc_learner *learner)
{
    return rlc_round_is_new(&rlc_on_policy_of(learner)->round) ? rlc_on_policy_of(learner)->round.listed.positions : 0;
}

/* Takes as many whole segments as fit, or the first alone if it is longer. */
int32_t rlc_align_to_segments(const rlc_learner *learner, int32_t first, int32_t count)
{
    const uint8_t *ends = rlc_on_policy_of(learner)->round.ends + first;
    for (int32_t fewer = count; fewer > 0; fewer--)
        if (rlc_closes_segment(ends[fewer - 1])) return fewer;
    while (!rlc_closes_segment(ends[count - 1])) count++;
    return count;
}

static bool learns_values(const rlc_learner *learner)
{
    return learner->head == RLC_HEAD_Q || rlc_has_critic(learner);
}

static int32_t rows_to_value(const rlc_learner *learner)
{
    return learns_values(learner) ? rlc_round_positions(learner) : 0;
}

static int32_t align_values(const rlc_learner *learner, int32_t first, int32_t count)
{
    return rlc_encoder_memory_size(&learner->encoder) ? rlc_align_to_segments(learner, first, count) : count;
}

static void predict_values(const rlc_learner *learner, rlc_workspace *work, int32_t first, int32_t count)
{
    const rlc_observations observations = rlc_load_observations(learner, work, (rlc_chunk){NULL, first, count});
    rlc_write_results(work, learner->algorithm->value(learner, work->tape, &observations));
}

static float *round_values(const rlc_learner *learner)
{
    return rlc_on_policy_of(learner)->round.values;
}

const rlc_phase rlc_value_phase = {
    .name = "values", .rows = rows_to_value, .align = align_values, .predict = predict_values, .results = round_values};

static void subtract_episode_means(const rlc_steps *steps, float *returns)
{
    double sum = 0;
    for (int32_t t = 0, start = 0; t < steps->count; t++) {
        sum += returns[t]; /* a final observation's return is 0 */
        if (!rlc_closes_segment(steps->ends[t])) continue;
        const double mean = sum / rlc_max(t - start + (steps->ends[t] != RLC_ROW_FINAL), 1);
        for (; start <= t; start++) returns[start] = (float)(returns[start] - mean);
        sum = 0;
    }
}

/* The rewards of actions that someone else chose are mostly noise to the action before them, and the critic knows their
 * mean. So the trace fades faster through them, but only where they change: a rare reward has no other way back. */
static void shorten_foreign_traces(const rlc_steps *steps, const bool *own, float decay, float *advantages)
{
    const float kept = 0.3F;
    float lost = 0; /* of the next step's advantage */
    for (int32_t t = steps->count - 1; t >= 0; t--) {
        lost = steps->ends[t] == RLCORE_END_NONE ? decay * lost : 0;
        advantages[t] -= lost;
        if (own[t] || t == 0 || steps->ends[t] != RLCORE_END_NONE) continue;
        if (steps->rewards[t] != steps->rewards[t - 1]) lost += (1 - kept) * advantages[t];
    }
}

/* With values, GAE. Without, they are zero, so the same sum gives the discounted return. */
static void estimate_advantages(rlc_learner *learner, int32_t first, int32_t count)
{
    const rlc_on_policy_settings *settings = rlc_on_policy_settings_of(learner);
    const rlc_round *round = &rlc_on_policy_of(learner)->round;
    const float *values = round->values + first;
    const rlc_steps steps = {count, round->rewards + first, round->ends + first, values, values + 1};
    float *advantages = round->advantages + first;
    rlc_gae(&steps, (float)learner->settings->gamma, learns_values(learner) ? (float)settings->lambda : 1, advantages);
    if (rlc_on_policy_of(learner)->plan.centres_episodes) subtract_episode_means(&steps, advantages);
    for (int32_t t = 0; t < count; t++) round->targets[first + t] = advantages[t] + values[t];
    if (learns_values(learner) && round->all_foreign_steps)
        shorten_foreign_traces(&steps, round->own + first, (float)(learner->settings->gamma * settings->lambda),
                               advantages);
}

const rlc_phase rlc_advantage_phase = {
    .name = "advantages", .rows = rlc_round_positions, .align = rlc_align_to_segments, .prepare = estimate_advantages};

static int32_t rows_to_shuffle(const rlc_learner *learner)
{
    const rlc_round *round = &rlc_on_policy_of(learner)->round;
    if (round->batch > 0) return 0;
    return rlc_encoder_memory_size(&learner->encoder) ? round->listed.segments : round->listed.steps;
}

static void shuffle_steps(rlc_round *round, rlc_random *random, int32_t first, int32_t count)
{
    for (int32_t i = first; i < first + count; i++) {
        const int32_t other = i + rlc_random_below(random, round->listed.steps - i), position = round->order[other];
        round->order[other] = round->order[i];
        round->order[i] = position;
    }
}

/* An LSTM needs each unroll's steps together and in order. */
static void shuffle_segments(rlc_round *round, rlc_random *random, int32_t first, int32_t count)
{
    if (first == 0) round->shuffled_steps = 0;
    for (int32_t i = first; i < first + count; i++) {
        const int32_t other = i + rlc_random_below(random, round->listed.segments - i);
        const rlc_segment_start start = round->starts[other];
        round->starts[other] = round->starts[i];
        round->starts[i] = start;
        for (int32_t position = start.position; round->shuffled_steps < round->listed.steps; position++) {
            round->order[round->shuffled_steps++] = position;
            if (round->ends[position] != RLCORE_END_NONE) break;
        }
    }
}

static void shuffle(rlc_learner *learner, int32_t first, int32_t count)
{
    const bool recurrent = rlc_encoder_memory_size(&learner->encoder);
    (recurrent ? shuffle_segments : shuffle_steps)(&rlc_on_policy_to_change(learner)->round, &learner->random, first,
                                                   count);
}

const rlc_phase rlc_shuffle_phase = {.name = "shuffle", .rows = rows_to_shuffle, .prepare = shuffle};

int32_t rlc_round_batch_rows(const rlc_learner *learner)
{
    return rlc_round_batch(learner).count;
}

int32_t rlc_align_batch(const rlc_learner *learner, int32_t first, int32_t count)
{
    if (!rlc_encoder_memory_size(&learner->encoder)) return count;
    const rlc_round *round = &rlc_on_policy_of(learner)->round;
    const int32_t *positions = round->order + rlc_round_batch(learner).first + first;
    for (int32_t fewer = count; fewer > 0; fewer--)
        if (round->ends[positions[fewer - 1]] != RLCORE_END_NONE) return fewer;
    return count;
}

static int32_t rows_to_standardise(const rlc_learner *learner)
{
    return rlc_on_policy_settings_of(learner)->normalise_advantages ? rlc_round_batch_rows(learner) : 0;
}

static void sum_advantages(rlc_learner *learner, int32_t first, int32_t count)
{
    rlc_round *round = &rlc_on_policy_to_change(learner)->round;
    const int32_t *positions = round->order + rlc_round_batch(learner).first + first;
    double sum = first ? round->advantage_sums[0] : 0, squares = first ? round->advantage_sums[1] : 0;
    int32_t foreign = first ? round->foreign_steps : 0;
    for (int32_t i = 0; i < count; i++) {
        const bool own = round->own[positions[i]];
        const double advantage = own ? round->advantages[positions[i]] : 0;
        foreign += !own;
        sum += advantage;
        squares += advantage * advantage;
    }
    round->advantage_sums[0] = sum;
    round->advantage_sums[1] = squares;
    round->foreign_steps = foreign;
}

const rlc_phase rlc_standardise_phase = {.name = "standardise", .rows = rows_to_standardise, .prepare = sum_advantages};
