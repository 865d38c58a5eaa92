#include "algos/on_policy/round.h"

#include "base/workers.h"
#include "policy/decision.h"

/* Rows that are worth handing to another thread. */
enum { LEAST_SHARE = 512 };

void rlc_round_restart_listing(rlc_on_policy *self)
{
    rlc_round *round = &self->round;
    round->listed = (rlc_listing){.next_row = self->rollout.taken.first};
    round->shuffled_steps = round->landmark_count = 0;
}

void rlc_round_take(rlc_learner *learner)
{
    rlc_on_policy *self = learner->experience;
    rlc_rollout *rollout = &self->rollout;
    rlc_round *round = &self->round;
    const int32_t steps = self->plan.episodes ? INT32_MAX : self->plan.steps;
    const int32_t segments = self->plan.episodes ? self->plan.episodes : INT32_MAX;
    const int32_t expected = rlc_min(steps, rollout->closed_steps);
    const int32_t parts =
        rlc_min(rlc_workers_parts(rlc_context_workers(learner->context), expected, LEAST_SHARE), RLC_MOST_LANDMARKS);
    int32_t finals = 0, landmarks = 0;
    for (int32_t part = 1; part <= parts; part++) {
        const rlc_segment before = rollout->taken;
        const rlc_listing place = {before.rows, .positions = before.steps + finals, before.steps, rollout->taken_count};
        finals += rlc_rollout_take(rollout, part < parts ? rlc_part_start(expected, part, parts) : steps, segments);
        if (!before.rows || rollout->taken.rows == before.rows) continue;
        round->landmarks[landmarks] = place;
        round->landmarks[landmarks++].next_row = rlc_pool_row(&rollout->pool, before.last)->next;
    }
    rlc_round_restart_listing(self);
    round->landmark_count = landmarks;
}

/* Lists from `at` up to row number `end`, and returns that place. */
static rlc_listing walk(const rlc_learner *learner, rlc_listing at, int32_t end)
{
    /* Copies, which the stores below cannot alias. */
    const rlc_pool pool = rlc_on_policy_of(learner)->rollout.pool;
    const rlc_round round = rlc_on_policy_of(learner)->round;
    const rlc_reward_shaping shaping = learner->scaling.shaping;
    const int32_t log_probability_at = rlc_decision_log_probability_at(&learner->encoder);
    for (; at.walked < end; at.walked++) {
        const int32_t row = at.next_row, position = at.positions;
        const rlc_row step = *rlc_pool_row(&pool, row);
        at.next_row = step.next;
        if (step.end == RLC_ROW_HISTORY) continue;
        if (!at.in_segment) round.starts[at.segments++] = (rlc_segment_start){position, at.steps};
        at.in_segment = !rlc_closes_segment((uint8_t)step.end);
        if (step.end != RLC_ROW_FINAL) round.order[at.steps++] = position;
        round.rows[position] = row;
        round.ends[position] = (uint8_t)step.end;
        round.own[position] = rlc_pool_decision(&pool, row)[log_probability_at] < RLC_OVERRIDDEN;
        round.rewards[position] =
            step.end == RLC_ROW_FINAL ? 0 : rlc_shape_reward(&shaping, step.reward, step.end == RLCORE_END_TERMINATED);
        round.values[position] = round.advantages[position] = round.targets[position] = 0;
        at.positions++;
    }
    return at;
}

typedef struct stretches {
    const rlc_learner *learner;
    rlc_listing places[RLC_MOST_LANDMARKS]; /* where each starts, and then where it ended */
    int32_t ends[RLC_MOST_LANDMARKS];
} stretches;

static void walk_stretch(void *argument, int32_t index)
{
    stretches *all = argument;
    all->places[index] = walk(all->learner, all->places[index], all->ends[index]);
}

void rlc_round_list(rlc_learner *learner, int32_t first, int32_t count)
{
    rlc_round *round = &rlc_on_policy_to_change(learner)->round;
    stretches all = {learner, .places = {round->listed}};
    int32_t last = 0;
    for (const rlc_listing *mark = round->landmarks; mark < round->landmarks + round->landmark_count; mark++) {
        if (mark->walked <= first || mark->walked >= first + count) continue;
        all.ends[last++] = mark->walked;
        all.places[last] = *mark;
    }
    all.ends[last] = first + count;
    rlc_workers_run(rlc_context_workers(learner->context), last + 1, walk_stretch, &all);
    round->listed = all.places[last];
}
