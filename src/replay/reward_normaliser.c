#include "replay/reward_normaliser.h"

#include <string.h>

/* A reward this many times the largest usual one is a glitch, until it has come often enough to be usual itself. */
static const double glitch_ratio = 3000;

/* A spread below this share of the mean reward is rounding. */
static const double resolution = 1e-7;

static const double least_size = 1e-30;

static void add_sample(rlc_fading_mean *mean, double sample)
{
    const int64_t filled = mean->window.count;
    if (rlc_fading_advance(&mean->window)) {
        mean->earlier = mean->sum / (double)filled;
        mean->sum = 0;
    }
    mean->window.count++;
    mean->sum += sample;
}

static double mean_of(const rlc_fading_mean *mean)
{
    if (!mean->window.count) return mean->earlier;
    const double share = rlc_fading_share(&mean->window);
    return share * mean->sum / (double)mean->window.count + (1 - share) * mean->earlier;
}

static void forget_means(rlc_reward_normaliser *normaliser)
{
    const rlc_fading_mean empty = {.window = rlc_fading_for(normaliser->lane_count)};
    normaliser->reward = normaliser->baseline_share = normaliser->squared_return = empty;
}

rlcore_status rlc_reward_normaliser_init(rlc_reward_normaliser *normaliser, const rlcore_context *context,
                                         int32_t lanes, bool centres)
{
    *normaliser = (rlc_reward_normaliser){.centres = centres, .lane_count = lanes};
    forget_means(normaliser);
    RLC_NEW_BULK(context, normaliser->lanes, lanes + 1);
    return RLCORE_OK;
}

/* The largest usual size. Until there is one, the least that was seen; 0 if every reward was. */
static double usual_size(const rlc_reward_normaliser *normaliser)
{
    int32_t rank = RLC_USUAL_AFTER - 1;
    while (rank > 0 && normaliser->largest[0][rank] == 0) rank--;
    return normaliser->largest[0][rank];
}

static void insert(double *largest, double size)
{
    for (int32_t rank = RLC_USUAL_AFTER - 1; rank >= 0 && size > largest[rank]; rank--) {
        if (rank < RLC_USUAL_AFTER - 1) largest[rank + 1] = largest[rank];
        largest[rank] = size;
    }
}

static void note_size(rlc_reward_normaliser *normaliser, double size)
{
    const double usual_before = usual_size(normaliser);
    const bool odd = size > glitch_ratio * usual_before;
    if (normaliser->wait && (odd || size == normaliser->largest[0][0])) return;
    if (odd) normaliser->wait = normaliser->lane_count;
    if (++normaliser->nonzero > 2 * normaliser->reward.window.longest) {
        memcpy(normaliser->largest[0], normaliser->largest[1], sizeof normaliser->largest[0]);
        memset(normaliser->largest[1], 0, sizeof normaliser->largest[1]);
        normaliser->nonzero = 1;
    }
    for (int32_t i = 0; i < 2; i++) insert(normaliser->largest[i], size);
    if (usual_before <= glitch_ratio * usual_size(normaliser)) return;
    /* What was counted now looks like a glitch, as when the very first reward was one. */
    forget_means(normaliser);
    memset(normaliser->lanes, 0, sizeof *normaliser->lanes * ((size_t)normaliser->lane_count + 1));
}

/* The constant value whose temporal differences average zero. */
static double baseline_of(const rlc_reward_normaliser *normaliser)
{
    const double share = normaliser->centres ? mean_of(&normaliser->baseline_share) : 0;
    return share > 0 ? mean_of(&normaliser->reward) / share : 0;
}

static void add_step(rlc_reward_normaliser *normaliser, rlc_lane_return *lane, double reward, double gamma,
                     bool terminated)
{
    if (reward != 0) note_size(normaliser, fabs(reward));
    normaliser->wait -= normaliser->wait > 0;
    reward = rlc_limit_size(reward, usual_size(normaliser));
    const double share = rlc_baseline_share(gamma, terminated);
    add_sample(&normaliser->reward, reward);
    add_sample(&normaliser->baseline_share, share);
    lane->sum = gamma * lane->sum + reward - baseline_of(normaliser) * share;
    /* Only steps where something happens count. Otherwise rare rewards would be blown up, and so would the one failure
     * of an agent that has long been perfect. */
    if (terminated || reward != lane->latest) add_sample(&normaliser->squared_return, lane->sum * lane->sum);
    lane->latest = reward;
}

void rlc_reward_normaliser_add(rlc_reward_normaliser *normaliser, const rlc_reward_shaping *shaping,
                               const rlc_event *event)
{
    rlc_lane_return *lane = &normaliser->lanes[event->lane];
    if (event->kind != RLC_BEGIN && event->kind != RLC_ABANDON)
        add_step(normaliser, lane, rlc_reward_as_asked(shaping, event->reward), shaping->gamma,
                 event->kind == RLC_TERMINATE);
    if (event->kind != RLC_CONTINUE) lane->sum = 0;
    if (event->kind == RLC_BEGIN && event->lane == normaliser->lane_count) lane->latest = 0; /* it is not saved */
}

void rlc_reward_normaliser_freeze(const rlc_reward_normaliser *normaliser, rlc_reward_shaping *shaping)
{
    shaping->usual = usual_size(normaliser);
    shaping->glitch = shaping->usual > 0 ? glitch_ratio * shaping->usual : INFINITY;
    shaping->baseline = baseline_of(normaliser);
    double size = sqrt(mean_of(&normaliser->squared_return));
    /* While every step has paid the same, all that can happen is an end, which forfeits the baseline. */
    if (size <= resolution * fabs(mean_of(&normaliser->reward))) size = fabs(shaping->baseline);
    shaping->scale = size > least_size ? 1 / size : 1;
}

void rlc_reward_normaliser_thaw(rlc_reward_normaliser *normaliser, double size, int64_t count)
{
    rlc_fading_mean *squares = &normaliser->squared_return;
    squares->window.earlier = count < squares->window.longest ? count : squares->window.longest;
    squares->earlier = size * size;
}

static void copy_mean(rlc_fading_mean *mean, const rlc_fading_mean *source)
{
    const int64_t count = source->window.earlier + source->window.count;
    mean->window.earlier = count < mean->window.longest ? count : mean->window.longest;
    mean->earlier = mean_of(source);
}

void rlc_reward_normaliser_copy(rlc_reward_normaliser *normaliser, const rlc_reward_normaliser *source)
{
    copy_mean(&normaliser->reward, &source->reward);
    copy_mean(&normaliser->baseline_share, &source->baseline_share);
    copy_mean(&normaliser->squared_return, &source->squared_return);
    memcpy(normaliser->largest, source->largest, sizeof source->largest);
}

static void visit_mean(rlc_fading_mean *mean, const char *name, rlc_visitor *visitor)
{
    const size_t entered = rlc_visit_enter(visitor, name);
    rlc_visit_counters(visitor, "earlier_count", &mean->window.earlier, 1);
    rlc_visit_counters(visitor, "count", &mean->window.count, 1);
    rlc_visit_finite(visitor, "earlier", &mean->earlier, 1);
    rlc_visit_finite(visitor, "sum", &mean->sum, 1);
    rlc_visit_leave(visitor, entered);
}

void rlc_reward_normaliser_visit(rlc_reward_normaliser *normaliser, rlc_visitor *visitor)
{
    const size_t entered = rlc_visit_enter(visitor, "reward_normaliser");
    visit_mean(&normaliser->reward, "reward", visitor);
    visit_mean(&normaliser->baseline_share, "baseline_share", visitor);
    visit_mean(&normaliser->squared_return, "squared_return", visitor);
    rlc_visit_finite(visitor, "largest", normaliser->largest[0], RLC_USUAL_AFTER);
    rlc_visit_finite(visitor, "largest_of_block", normaliser->largest[1], RLC_USUAL_AFTER);
    rlc_visit_counters(visitor, "nonzero", &normaliser->nonzero, 1);
    rlc_visit_index(visitor, "wait", &normaliser->wait, 0, normaliser->lane_count);
    rlc_visit_rows(visitor, "lanes", RLC_F64, normaliser->lanes, normaliser->lane_count, 2);
    for (int32_t i = 0; i < normaliser->lane_count && rlc_visit_loaded(visitor); i++)
        if (!isfinite(normaliser->lanes[i].sum + normaliser->lanes[i].latest)) rlc_visit_refuse(visitor, "lanes");
    rlc_visit_leave(visitor, entered);
}
